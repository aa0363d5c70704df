#include "image/jars.h"

#include "base/output.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "format/jmod.h"
#include "format/manifest.h"
#include "java/class-path.h"
#include "java/closure.h"
#include "java/file-url.h"
#include "java/jar-edit.h"

enum {
	MAX_FILES = 100000,
	MAX_DEPTH = 64,
};

/* One jar or directory on its way into the image. */
struct jar_copy {
	const char *path; /* as java knows it, which its Class-Path counts from */
	enum jar_role role;
	const char *place;
	struct jar jar;
	struct buffer manifest;
	struct buffer class_path; /* as it is to be */
	bool edited;
	struct image_jars *jars;
};

static void jar_copy_release(struct jar_copy *copy)
{
	jar_close(&copy->jar);
	buffer_release(&copy->manifest);
	buffer_release(&copy->class_path);
}

static int add(struct image_jars *jars, struct jar_copy *copy, const char *wanted,
	       struct cause *cause);

/* Takes PLACE if nothing has it, is to have it, or is a file on the way to it. */
static int try_place(struct image_jars *jars, const char *place, const char **taken)
{
	_cleanup_free_ char *path = path_join(jars->top, place);
	int r;

	if (!path)
		return -ENOMEM;
	for (size_t end = 0; end <= strlen(place); end++)
		if ((!place[end] || place[end] == '/') &&
		    table_get(&jars->taken, span_slice(span_of(place), 0, end)))
			return 0;
	if (file_exists(path))
		return 0;
	r = tree_make_parents(path);
	if (r < 0)
		return log_errno(jars->ctx, r, path);
	*taken = table_intern(&jars->taken, span_of(place), 0);
	return *taken ? 0 : -ENOMEM;
}

/* A file keeps its name, since that of an automatic module comes from it. WANTED may be NULL. */
static int choose_place(struct image_jars *jars, const char *wanted, const char *name,
			const char **place)
{
	int r;

	*place = NULL;
	r = wanted ? try_place(jars, wanted, place) : 0;
	for (size_t i = 1; r >= 0 && !*place; i++) {
		_cleanup_free_ char *choice =
			i == 1 ? text_format(APP_DIRECTORY "/%s", *name ? name : "root")
			       : text_format(APP_DIRECTORY "/%zu/%s", i, name);

		r = choice ? try_place(jars, text_replace(choice, ':', '_'), place) : -ENOMEM;
	}
	return r;
}

/* It follows links, since what they lead to has to come along. */
static int copy_tree(struct image_jars *jars, const char *from, const char *to, unsigned depth)
{
	_cleanup_strings_ struct strings names = { 0 };
	_cleanup_free_ char *real = realpath(from, NULL);
	struct stat status;
	int r;

	if (!real || stat(real, &status) < 0)
		return errno == ENOENT ? 0 : log_errno(jars->ctx, last_error(), from);
	if (strings_contain(jars->skipped, real) ||
	    (!S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode)))
		return 0;
	if (++jars->file_count > MAX_FILES || depth > MAX_DEPTH)
		return log_error(jars->ctx, -E2BIG,
				 "%s: over the limit of %d files or %d levels of directories", from,
				 MAX_FILES, MAX_DEPTH);
	if (S_ISREG(status.st_mode))
		r = tree_copy_file(real, to, status.st_mode & S_IXUSR ? 0755 : 0644);
	else
		r = mkdir(to, 0755) < 0 || chmod(to, 0755) < 0 ? last_error()
							       : directory_list(real, &names);
	if (r < 0)
		return r == -ENOMEM ? r
				    : log_error(jars->ctx, r, "%s: cannot copy: %s", from,
						error_text(r));

	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		_cleanup_free_ char *source = path_join(from, names.items[i]);
		_cleanup_free_ char *target = path_join(to, names.items[i]);

		r = source && target ? copy_tree(jars, source, target, depth + 1) : -ENOMEM;
	}
	return r;
}

static int write_edited(const struct image_jars *jars, const struct jar_copy *copy, const char *to)
{
	_cleanup_buffer_ struct buffer manifest = { 0 };
	struct output output;
	struct cause cause;
	int closed, r;

	if (jar_is_signed(&copy->jar.zip))
		return log_error(
			jars->ctx, -ENOTSUP,
			"%s: it is signed, and its Class-Path leads out of its directory; sign it with one that does not",
			copy->path);
	manifest_with_attribute(buffer_span(&copy->manifest), CLASS_PATH_ATTRIBUTE,
				buffer_span(&copy->class_path), &manifest);
	if (manifest.failed || copy->class_path.failed)
		return -ENOMEM;
	output = output_create(to, 0644);
	r = jar_copy_with_manifest(&copy->jar, buffer_span(&manifest), output_sink, &output,
				   &cause);
	closed = output_close(&output, false);
	if (r < 0)
		return log_cause(jars->ctx, r, copy->path, &cause);
	return closed < 0 ? log_errno(jars->ctx, closed, to) : 0;
}

/* Where URL leads from the jar's new place, or NULL if that is not simply below it. */
static char *place_named_by(const struct jar_copy *copy, const char *url)
{
	_cleanup_buffer_ struct buffer name = { 0 };
	struct span text = span_of(url + (starts_with(url, "./") ? 2 : 0));

	text.size -= span_ends_with(text, "/");
	if (!url_decode(text, &name) || !jmod_name_valid(buffer_span(&name)) ||
	    span_contains(buffer_span(&name), ':'))
		return NULL;
	return text_format("%.*s%s", (int)(path_name(copy->place) - copy->place), copy->place,
			   buffer_text(&name));
}

static int append_url(struct jar_copy *copy, const char *place, bool is_folder)
{
	_cleanup_free_ char *from =
		text_format("/%.*s", (int)(path_name(copy->place) - copy->place - 1), copy->place);
	_cleanup_free_ char *to = text_format("/%s", place);
	_cleanup_free_ char *way = from && to ? path_relative(from, to) : NULL;

	if (!way)
		return -ENOMEM;
	buffer_append(&copy->class_path, span_of(copy->class_path.size > 0 ? " " : ""));
	url_encode(way, &copy->class_path);
	buffer_append(&copy->class_path, span_of(is_folder ? "/" : ""));
	return 0;
}

static int follow_url(void *data, const struct class_path_url *url)
{
	struct jar_copy *copy = data;
	struct image_jars *jars = copy->jars;
	_cleanup_(jar_copy_release) struct jar_copy named = { url->path, .jar = JAR_CLOSED };
	_cleanup_free_ char *wanted = place_named_by(copy, url->text);
	bool is_folder = url->is_folder;
	bool is_file = url->plain;
	struct cause cause;
	int r;

	if (!is_file)
		log_warning(jars->ctx, "%s: its Class-Path has %s, which is no file; left out",
			    copy->path, url->text);
	if (is_file && is_folder != is_directory(named.path))
		is_file = false;
	if (copy->role == ROLE_EXT) {
		copy->edited = true;
		return is_file ? strings_add(&jars->deferred, named.path) : 0;
	}
	if (is_file && is_folder)
		log_warning(jars->ctx, "%s: its Class-Path has %s, so all of %s comes along",
			    copy->path, url->text, named.path);

	r = is_file ? add(jars, &named, wanted, &cause) : -ENOENT;
	/* What is missing has to stay missing. */
	if (r == -ENOENT)
		r = wanted ? try_place(jars, wanted, &named.place) : 0;
	if (r < 0)
		return r;
	copy->edited |= !wanted || !named.place || !streq(wanted, named.place);
	return named.place ? append_url(copy, named.place, is_folder) : 0;
}

static int open_jar(const struct image_jars *jars, struct jar_copy *copy, struct cause *cause)
{
	int r = jar_open(&copy->jar, copy->path, cause);

	if (r == NOT_A_ZIP)
		return cause_set(cause, -ENOENT, "not a jar");
	if (r >= 0 && copy->role != ROLE_MODULE)
		r = jar_manifest(&copy->jar.zip, &copy->manifest, cause);
	if (r < 0)
		return log_cause(jars->ctx, r == -ENOENT ? -EAGAIN : r, copy->path, cause);
	/* Its manifest cannot change. */
	if (copy->role == ROLE_EXT && jar_is_signed(&copy->jar.zip))
		copy->role = ROLE_CLASS_PATH;
	return 0;
}

static int add(struct image_jars *jars, struct jar_copy *copy, const char *wanted,
	       struct cause *cause)
{
	_cleanup_free_ char *real = realpath(copy->path, NULL);
	_cleanup_free_ char *name = path_trim(copy->path);
	_cleanup_free_ char *target = NULL;
	const char **known;
	int r;

	if (!real)
		return errno == ENOMEM ? -ENOMEM
				       : cause_set(cause, -ENOENT, "%s", error_text(last_error()));
	known = table_intern(&jars->by_source, span_of(real), sizeof(*known));
	if (!known || !name)
		return -ENOMEM;
	copy->place = *known;
	if (copy->place)
		return 0;
	if (jars->places.count >= CLOSURE_MAX_JARS)
		return log_error(jars->ctx, -E2BIG, "%s: over the limit of %d jars", copy->path,
				 CLOSURE_MAX_JARS);
	r = is_directory(real) ? 0 : open_jar(jars, copy, cause);
	if (r >= 0)
		r = choose_place(jars, wanted, path_name(is_directory(real) ? real : name),
				 &copy->place);
	if (r < 0)
		return r;

	*known = copy->place;
	copy->jars = jars;
	target = path_join(jars->top, copy->place);
	r = target && strings_add(&jars->places, copy->place) >= 0
		    ? class_path_visit_manifest(copy->path, buffer_span(&copy->manifest),
						follow_url, copy)
		    : -ENOMEM;
	if (r < 0)
		return r;
	r = copy->edited ? write_edited(jars, copy, target) : copy_tree(jars, real, target, 0);
	return r == -ENOENT ? -EAGAIN : r;
}

int image_jars_add(struct image_jars *jars, const char *path, enum jar_role role,
		   const char **place, struct cause *cause)
{
	/* java resolves the links of what the class path itself lists. */
	_cleanup_free_ char *real = role == ROLE_MODULE ? NULL : realpath(path, NULL);
	_cleanup_(jar_copy_release) struct jar_copy copy = { real ? real : path, role,
							     .jar = JAR_CLOSED };
	int r = add(jars, &copy, NULL, cause);

	*place = copy.place;
	return r;
}

int image_jars_put(struct image_jars *jars, const char *name, struct span content,
		   const char **place)
{
	_cleanup_free_ char *path = NULL;
	int r = choose_place(jars, NULL, name, place);

	if (r < 0)
		return r;
	path = path_join(jars->top, *place);
	r = path ? tree_write(path, 0644, content) : -ENOMEM;
	return r < 0 ? log_errno(jars->ctx, r, path) : strings_add(&jars->places, *place);
}

void image_jars_release(struct image_jars *jars)
{
	strings_release(&jars->places);
	strings_release(&jars->deferred);
	table_destroy(&jars->by_source, free);
	table_destroy(&jars->taken, free);
}
