#include "image/app/jars.h"

#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "format/jmod.h"
#include "format/manifest.h"
#include "java/class-path.h"
#include "java/closure.h"
#include "java/file-url.h"
#include "java/jar-edit.h"
#include "java/nested.h"

#define ASIDE APP_DIRECTORY "/.class-path"

/* One jar or directory on its way into the image. */
struct jar_copy {
	const char *path; /* as java knows it, which its Class-Path counts from */
	enum jar_role role;
	const char *place;
	struct jar jar;
	struct buffer manifest;
	struct buffer class_path; /* as it is to be */
	bool edited;
	bool was_link;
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

static int write_edited(const struct jar_copy *copy)
{
	const struct image_jars *jars = copy->jars;
	_cleanup_free_ char *to = path_join(jars->files->top, copy->place);
	_cleanup_buffer_ struct buffer manifest = { 0 };
	struct stat status;
	int r;

	if (jar_is_signed(&copy->jar.zip))
		return log_error(
			jars->files->ctx, -ENOTSUP,
			"%s: it is signed, and its Class-Path leads out of its directory; sign it with one that does not",
			copy->path);
	manifest_with_attribute(buffer_span(&copy->manifest), CLASS_PATH_ATTRIBUTE,
				buffer_span(&copy->class_path), &manifest);
	if (!to || manifest.failed || copy->class_path.failed)
		return -ENOMEM;
	if (stat(to, &status) < 0 || unlink(to) < 0)
		return log_errno(jars->files->ctx, last_error(), to);
	r = jar_write_edited(jars->files->ctx, &copy->jar, copy->path,
			     (struct jar_edit){ .manifest = buffer_span(&manifest) }, to);
	return r >= 0 && chmod(to, status.st_mode & 0644) < 0
		       ? log_errno(jars->files->ctx, last_error(), to)
		       : r;
}

/* Where URL leads from the jar's new place, or NULL if that is not simply in the application. */
static char *place_named_by(const struct jar_copy *copy, const char *url)
{
	_cleanup_buffer_ struct buffer name = { 0 };
	struct span directory =
		span_slice(span_of(copy->place), 0, (size_t)(path_name(copy->place) - copy->place));
	struct span text = span_of(url + (starts_with(url, "./") ? 2 : 0));

	while (span_starts_with(text, "../") && directory.size > strlen(APP_DIRECTORY "/")) {
		text = span_slice(text, strlen("../"), text.size);
		directory.size -=
			path_last_part(span_slice(directory, 0, directory.size - 1)).size + 1;
	}
	text.size -= span_ends_with(text, "/");
	if (!url_decode(text, &name) || !jmod_name_valid(buffer_span(&name)) ||
	    span_contains(buffer_span(&name), ':'))
		return NULL;
	return text_format("%.*s%s", SPAN_ARGS(directory), buffer_text(&name));
}

/* What is missing has to stay missing. *PLACE stays NULL if something else is at WANTED. */
static int keep_absent(struct image_jars *jars, const char *wanted, const char **place)
{
	_cleanup_free_ char *path = path_join(jars->files->top, wanted);

	if (!path || file_exists(path))
		return path ? 0 : -ENOMEM;
	return strings_add(&jars->absent, wanted) < 0
		       ? -ENOMEM
		       : app_files_reserve(jars->files, wanted, place);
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

static void warn_of_folder(const struct jar_copy *copy, const struct class_path_url *url)
{
	log_warning(copy->jars->files->ctx, "%s: its Class-Path has %s, so all of %s comes along",
		    copy->path, url->text, url->path);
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

	if (copy->role == ROLE_NESTED) {
		copy->edited |=
			is_file && file_exists(named.path) && !jar_is_signed(&copy->jar.zip);
		return 0;
	}
	if (!is_file)
		log_warning(jars->files->ctx,
			    "%s: its Class-Path has %s, which is no file; left out", copy->path,
			    url->text);
	if (is_file && is_folder != is_directory(named.path))
		is_file = false;
	if (copy->role == ROLE_EXT) {
		copy->edited = true;
		return is_file ? strings_add(&jars->deferred, named.path) : 0;
	}
	if (is_file && is_folder)
		warn_of_folder(copy, url);

	r = is_file ? add(jars, &named, wanted, &cause) : -ENOENT;
	if (r == -ENOENT)
		r = wanted ? keep_absent(jars, wanted, &named.place) : 0;
	if (r < 0)
		return r;
	copy->edited |= !wanted || !named.place || !streq(wanted, named.place);
	return named.place ? append_url(copy, named.place, is_folder) : 0;
}

static int follow_urls(struct jar_copy *copy, class_path_fn *follow)
{
	int r = class_path_visit_manifest(copy->path, buffer_span(&copy->manifest), follow, copy);

	return r >= 0 && copy->edited ? write_edited(copy) : r;
}

static int open_jar(const struct image_jars *jars, struct jar_copy *copy, struct cause *cause)
{
	int r = jar_open(&copy->jar, copy->path, cause);

	if (r == NOT_A_ZIP)
		return cause_set(cause, -ENOENT, "not a jar");
	if (r >= 0 && copy->role != ROLE_MODULE)
		r = jar_manifest(&copy->jar.zip, &copy->manifest, cause);
	if (r < 0)
		return log_cause(jars->files->ctx, r == -ENOENT ? -EAGAIN : r, copy->path, cause);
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
	int r;

	if (!real)
		return errno == ENOMEM ? -ENOMEM
				       : cause_set(cause, -ENOENT, "%s", error_text(last_error()));
	r = name ? app_files_find(jars->files, real, &copy->place) : -ENOMEM;
	if (r < 0 || (copy->place && strings_contain(&jars->places, copy->place)))
		return r;
	if (jars->places.count >= CLOSURE_MAX_JARS)
		return log_error(jars->files->ctx, -E2BIG, "%s: over the limit of %d jars",
				 copy->path, CLOSURE_MAX_JARS);
	r = is_directory(real) ? 0 : open_jar(jars, copy, cause);
	if (r < 0)
		return r;
	if (!copy->place) {
		r = app_files_choose(jars->files, wanted,
				     path_name(is_directory(real) ? real : name), &copy->place);
		if (r >= 0)
			r = app_files_copy_classes(jars->files, real, copy->place);
	}

	copy->jars = jars;
	if (r >= 0)
		r = strings_add(&jars->places, copy->place);
	if (r >= 0)
		r = follow_urls(copy, follow_url);
	return r == -ENOENT ? -EAGAIN : r;
}

int image_jars_add(struct image_jars *jars, const char *path, enum jar_role role,
		   const char *wanted, const char **place, struct cause *cause)
{
	/* java resolves the links of what the class path itself lists. */
	_cleanup_free_ char *real = role == ROLE_MODULE ? NULL : realpath(path, NULL);
	_cleanup_(jar_copy_release) struct jar_copy copy = { real ? real : path, role,
							     .jar = JAR_CLOSED };
	_cleanup_free_ char *located = NULL;
	_cleanup_free_ char *way = NULL;
	int r = wanted || path_locate(copy.path, &located) < 0
			? 0
			: home_place(&jars->files->home, located, &way);

	if (r >= 0)
		r = add(jars, &copy, way ? way : wanted, cause);
	*place = copy.place;
	return r;
}

static bool leads_somewhere(const struct jar_copy *copy, const struct class_path_url *url)
{
	_cleanup_buffer_ struct buffer path = { 0 };

	buffer_printf(&path, "%s/%.*s", copy->jars->files->top,
		      (int)(path_name(copy->place) - copy->place), copy->place);
	return *url->plain != '/' && url_decode(span_of(url->plain), &path) && !path.failed &&
	       file_exists(buffer_text(&path));
}

/* What a link's jar names stays out of the link's directory, all of which the program may load. */
static int bring_named(const struct jar_copy *copy, const struct class_path_url *url,
		       const char *real, const char **place)
{
	struct app_files *files = copy->jars->files;
	_cleanup_free_ char *wanted = copy->was_link ? NULL : place_named_by(copy, url->text);

	*place = app_files_place(files, real);
	if (*place)
		return 0;
	if (url->is_folder)
		warn_of_folder(copy, url);
	if (!wanted)
		wanted = path_join(ASIDE, path_name(url->is_folder ? real : url->path));
	return wanted ? app_files_bring_to(files, real, wanted, place) : -ENOMEM;
}

static int mend_url(void *data, const struct class_path_url *url)
{
	struct jar_copy *copy = data;
	_cleanup_free_ char *real = url->plain ? realpath(url->path, NULL) : NULL;
	const char *place = NULL;
	int r = 0;

	if (real && (url->is_folder ? is_directory(real) : nested_is_archive(span_of(real))) &&
	    !path_within_any(real, &copy->jars->files->excluded) && !leads_somewhere(copy, url))
		r = bring_named(copy, url, real, &place);
	if (r >= 0 && place && !leads_somewhere(copy, url)) {
		copy->edited = true;
		return append_url(copy, place, url->is_folder);
	}
	buffer_printf(&copy->class_path, "%s%s", copy->class_path.size > 0 ? " " : "", url->text);
	return r;
}

static int complete(struct image_jars *jars, struct copied_file jar)
{
	_cleanup_(jar_copy_release) struct jar_copy copy = { jar.real, .place = jar.place,
							     .jar = JAR_CLOSED,
							     .was_link = jar.was_link,
							     .jars = jars };
	struct cause cause;
	int r = jar_open(&copy.jar, jar.real, &cause);

	if (r >= 0)
		r = jar_manifest(&copy.jar.zip, &copy.manifest, &cause);
	if (r < 0)
		return r == -ENOMEM ? r : 0;
	return follow_urls(&copy, mend_url);
}

int image_jars_complete(struct image_jars *jars)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < jars->files->copied.count; i++) {
		struct copied_file file = jars->files->copied.items[i];

		if (ends_with(file.place, ".jar") && !strings_contain(&jars->places, file.place))
			r = complete(jars, file);
	}
	return r;
}

int image_jars_put(struct image_jars *jars, const char *name, struct span content,
		   const char **place)
{
	_cleanup_free_ char *path = NULL;
	int r = app_files_choose(jars->files, NULL, name, place);

	if (r < 0)
		return r;
	path = path_join(jars->files->top, *place);
	r = path ? tree_write(path, 0644, content) : -ENOMEM;
	return r < 0 ? log_errno(jars->files->ctx, r, path) : strings_add(&jars->places, *place);
}

void image_jars_release(struct image_jars *jars)
{
	strings_release(&jars->places);
	strings_release(&jars->deferred);
	strings_release(&jars->absent);
}
