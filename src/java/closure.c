#include "java/closure.h"

#include <ctype.h>
#include <strings.h>

#include "base/path.h"
#include "base/text.h"
#include "format/manifest.h"
#include "java/module-path.h"

#define INDEX_NAME "META-INF/INDEX.LIST"

struct closure_walk {
	struct closure *closure;
	bool reads_jar_index; /* the JDK follows INDEX.LIST */
	struct strings seen;  /* the paths of the jars met so far */
	bool blocked;         /* a jar was met after the stop */
};

static int visit(struct closure_walk *walk, struct closure_jar *jar);

static void closure_jar_release(struct closure_jar *jar)
{
	free(jar->id.name);
	free(jar->path);
	free(jar->real);
	*jar = (struct closure_jar){ 0 };
}

static bool is_index(struct span name)
{
	return span_is(name, INDEX_NAME);
}

/* Counts the jars that its INDEX.LIST names. */
static int count_indexed(const struct zip *zip, size_t *count, struct cause *cause)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	struct zip_entry entry;
	struct span line;
	int r = span_has(buffer_span(&zip->directory), INDEX_NAME)
			? zip_find_last(zip, is_index, &entry, cause)
			: -ENOENT;

	if (r < 0)
		return r == -ENOENT ? 0 : r;
	r = zip_read(zip, &entry, MANIFEST_MAX_SIZE, &text, cause);
	for (struct lines lines = lines_of(buffer_span(&text)); lines_next(&lines, &line);)
		*count += span_ends_with(line, ".jar");
	return r;
}

/* Fills in what the file at JAR->real tells. Any error but -ENOMEM means that it is no jar. */
static int read_jar(struct closure_jar *jar, struct buffer *manifest, size_t *indexed)
{
	_cleanup_jar_ struct jar opened = JAR_CLOSED;
	struct cause cause;
	struct stat status;
	int r = jar_open(&opened, jar->real, &cause);

	if (r < 0)
		return r;
	if (fstat(opened.file.fd, &status) < 0)
		return last_error();
	r = jar_manifest(&opened.zip, manifest, &cause);
	jar->id.size = opened.file.size;
	jar->id.digest = jar_digest(&opened.zip);
	jar->sealed = strcasestr(buffer_text(manifest), "Sealed: true");
	jar->multi_release = strcasestr(buffer_text(manifest), "Multi-Release:");
	jar->mtime = (uint64_t)status.st_mtime;
	jar->stat_digest = stat_digest(&status);
	return r < 0 ? r : count_indexed(&opened.zip, indexed, &cause);
}

bool jar_is_linked(const struct closure_jar *jar)
{
	return !jar->id.is_module && !streq(jar->path, jar->real);
}

static int stop_at(struct closure *closure, const char *path)
{
	if (!closure->stop)
		closure->stop = strdup(path);
	return closure->stop ? 0 : -ENOMEM;
}

/* Whether PATH can go on a class path, and comes back from HotSpot's own form of UTF-8 intact. */
static bool can_be_named(const char *path)
{
	for (const char *next = path; *next; next++)
		if (*next == ':' || (uint8_t)*next >= 0xf0)
			return false;
	return utf8_valid(span_of(path));
}

/* Appends "/PART" for each part of a relative URL, and takes ".." as URLs do, ignoring links. */
static void append_parts(struct buffer *path, struct span rest)
{
	while (rest.size > 0) {
		struct span part = span_split(&rest, '/');

		if (span_is(part, "..") && path->size > 0)
			buffer_truncate(path, (size_t)(path_name(buffer_text(path)) - 1 -
						       buffer_text(path)));
		else if (!span_is(part, ".") && !span_is(part, ".."))
			buffer_printf(path, "/%.*s", SPAN_ARGS(part));
	}
}

static bool decode_url(const char *url, struct buffer *out)
{
	for (; *url; url++) {
		char digits[3] = { 0 };
		uint8_t byte = (uint8_t)*url;

		if (byte == '%') {
			if (!isxdigit((uint8_t)url[1]) || !isxdigit((uint8_t)url[2]))
				return false;
			memcpy(digits, url + 1, 2);
			byte = (uint8_t)strtoul(digits, NULL, 16);
			url += 2;
		}
		if (byte == 0)
			return false;
		buffer_append_byte(out, byte);
	}
	return true;
}

/* Visits one URL of the Class-Path attribute of the jar at PARENT. */
static int visit_url(struct closure_walk *walk, const char *parent, bool absolute, const char *url)
{
	_cleanup_(closure_jar_release) struct closure_jar jar = { 0 };
	_cleanup_buffer_ struct buffer decoded = { 0 };
	_cleanup_buffer_ struct buffer path = { 0 };
	const char *rest = url;

	if (strncasecmp(url, "file:", strlen("file:")) == 0)
		rest += starts_with(url + strlen("file:"), "///") ? strlen("file://")
								  : strlen("file:");
	if (starts_with(rest, "//") || strpbrk(rest, ":?#") || !decode_url(rest, &decoded))
		return stop_at(walk->closure, url);

	if (rest[0] == '/') {
		buffer_append(&path, buffer_span(&decoded));
	} else {
		buffer_append(&path, span_slice(span_of(parent), 0,
						(size_t)(path_name(parent) - 1 - parent)));
		append_parts(&path, buffer_span(&decoded));
	}
	if (path.size == 0 || (ends_with(rest, "/") && rest[0] != '/'))
		buffer_append_byte(&path, '/');

	jar.absolute = absolute || rest != url || rest[0] == '/' || strchr(rest, '%');
	jar.path = strdup(buffer_text(&path));
	jar.id.name = strdup(path_name(buffer_text(&path)));
	if (!jar.path || !jar.id.name || path.failed || decoded.failed)
		return -ENOMEM;
	walk->closure->revisited |= strstr(rest, "./") && strings_contain(&walk->seen, jar.path);
	jar.real = realpath(jar.path, NULL);
	if (!jar.real)
		return errno == ENOENT ? 0 : stop_at(walk->closure, jar.path);
	return visit(walk, &jar);
}

static int follow_manifest(struct closure_walk *walk, const char *parent, bool absolute,
			   struct span manifest)
{
	_cleanup_buffer_ struct buffer value = { 0 };
	char *rest = NULL;
	int r = 0;

	if (!manifest_attribute(manifest, "Class-Path", &value) || value.size == 0)
		return buffer_status(&value);
	for (const char *url = strtok_r((char *)value.data, " \t\f", &rest); r >= 0 && url;
	     url = strtok_r(NULL, " \t\f", &rest))
		r = visit_url(walk, parent, absolute, url);
	return r;
}

/*
 * HotSpot reads manifests by itself. It ends a dump, and a program with it, at an Extension-List.
 * It follows a Class-Path that the class loader ignores for being repeated, being in an entry's
 * section or lacking its last line end.
 */
static bool misleads_hotspot(const char *manifest)
{
	_cleanup_buffer_ struct buffer value = { 0 };
	size_t count = starts_with(manifest, "Class-Path:");

	for (const char *next = manifest; (next = strpbrk(next, "\r\n"));)
		count += strncasecmp(++next, "Class-Path:", strlen("Class-Path:")) == 0;
	if (strstr(manifest, "Extension-List:") || count > 1)
		return true;
	return count == 1 && (!manifest_attribute(span_of(manifest), "Class-Path", &value) ||
			      !(ends_with(manifest, "\n") || ends_with(manifest, "\r")));
}

/* Takes JAR over, unless the same file is there already and hides it. */
static int add_jar(struct closure *closure, struct closure_jar *jar)
{
	struct closure_jar *added;

	for (size_t i = 0; i < closure->jars.count; i++)
		if (closure->jars.items[i].id.is_module == jar->id.is_module &&
		    streq(closure->jars.items[i].real, jar->real))
			return 0;

	added = ARRAY_ADD(&closure->jars);
	if (!added)
		return -ENOMEM;
	*added = *jar;
	*jar = (struct closure_jar){ 0 };
	return 0;
}

static int visit(struct closure_walk *walk, struct closure_jar *jar)
{
	struct closure *closure = walk->closure;
	_cleanup_buffer_ struct buffer manifest = { 0 };
	size_t indexed = 0;
	bool absolute = jar->absolute;
	const char *path;
	int r;

	if (walk->blocked || strings_contain(&walk->seen, jar->path))
		return 0;
	r = read_jar(jar, &manifest, &indexed);
	if (r < 0)
		return r == -ENOMEM ? r : stop_at(closure, jar->path);
	if (walk->seen.count == 0)
		buffer_append(&closure->first_manifest, buffer_span(&manifest));

	if (closure->stop || !can_be_named(jar->path) || !can_be_named(jar->real) ||
	    walk->seen.count >= CLOSURE_MAX_JARS || misleads_hotspot(buffer_text(&manifest))) {
		walk->blocked = true;
		return stop_at(closure, jar->path);
	}

	if (strings_add(&walk->seen, jar->path) < 0 || add_jar(closure, jar) < 0)
		return -ENOMEM;
	path = walk->seen.items[walk->seen.count - 1];
	/* An index takes the place of Class-Path, and may bring in jars of its own. */
	if (walk->reads_jar_index && indexed == 1)
		return 0;
	if (walk->reads_jar_index && indexed > 1 && stop_at(closure, path) < 0)
		return -ENOMEM;
	return follow_manifest(walk, path, absolute, buffer_span(&manifest));
}

/* Java resolves the links of the class path's own entries. */
static int visit_listed(struct closure_walk *walk, const char *entry)
{
	_cleanup_(closure_jar_release) struct closure_jar jar = { 0 };
	_cleanup_free_ char *real = NULL;
	int r;

	jar.real = realpath(*entry ? entry : ".", NULL);
	if (!jar.real)
		return errno == ENOENT && !strstr(entry, "..") ? 0 : stop_at(walk->closure, entry);
	jar.path = strdup(jar.real);
	jar.id.name = strdup(path_name(entry));
	real = strdup(jar.real);
	r = jar.path && jar.id.name && real ? visit(walk, &jar) : -ENOMEM;
	if (r < 0 || !strings_contain(&walk->seen, real))
		return r;
	return strings_take(&walk->closure->listed, TAKE_PTR(real));
}

int closure_add_class_path(struct closure *closure, bool reads_jar_index, const char *class_path)
{
	struct closure_walk walk = { closure, reads_jar_index, .blocked = false };
	_cleanup_free_ char *copy = strdup(class_path);
	int r = copy ? 0 : -ENOMEM;

	for (char *rest = copy; r >= 0 && rest && !walk.blocked;) {
		const char *entry = strsep(&rest, ":");
		size_t before = closure->jars.count;

		r = visit_listed(&walk, entry);
		closure->split |= closure->stop && closure->jars.count > before;
		if (closure->jars.count > before)
			closure->text_length = (size_t)(entry - copy) + strlen(entry);
	}
	closure->dropped = walk.blocked;
	strings_release(&walk.seen);
	return r < 0 ? r : buffer_status(&closure->first_manifest);
}

/* Java makes a module's path absolute, and leaves its links and dots alone. */
static int add_module(struct closure *closure, const char *path, struct cause *cause)
{
	_cleanup_(closure_jar_release) struct closure_jar jar = { .id.is_module = true };
	_cleanup_free_ char *here = path[0] == '/' ? strdup("/") : getcwd(NULL, 0);
	_cleanup_buffer_ struct buffer manifest = { 0 };
	int r;

	jar.real = realpath(path, NULL);
	if (!jar.real || !here) {
		r = last_error();
		return r == -ENOENT ? 0 : cause_set(cause, r, "%s: %s", path, error_text(r));
	}
	jar.path = path[0] == '/' ? strdup(path) : path_join(here, path);
	jar.id.name = strdup(path_name(path));
	r = jar.path && jar.id.name ? read_jar(&jar, &manifest, &(size_t){ 0 }) : -ENOMEM;
	if (r < 0 && r != -ENOMEM)
		return cause_set(cause, -EINVAL, "%s: a module that is not a jar", path);
	if (closure->jars.count >= CLOSURE_MAX_JARS)
		return cause_set(cause, -EINVAL, "more than %d jars", CLOSURE_MAX_JARS);
	return r < 0 ? r : add_jar(closure, &jar);
}

int closure_add_module_path(struct closure *closure, const char *module_path, struct cause *cause)
{
	_cleanup_strings_ struct strings files = { 0 };
	_cleanup_free_ char *copy = strdup(module_path);
	int r = copy ? 0 : -ENOMEM;

	for (char *rest = copy; rest;) {
		const char *entry = strsep(&rest, ":");

		r = module_path_files(*entry ? entry : ".", PHASE_RUN, &files);
		if (r < 0)
			return cause_set(cause, r, "%s: %s", *entry ? entry : ".", error_text(r));
	}
	for (size_t i = 0; r >= 0 && i < files.count; i++)
		r = add_module(closure, files.items[i], cause);
	return r;
}

void closure_release(struct closure *closure)
{
	for (size_t i = 0; i < closure->jars.count; i++)
		closure_jar_release(&closure->jars.items[i]);
	free(closure->jars.items);
	free(closure->stop);
	strings_release(&closure->listed);
	buffer_release(&closure->first_manifest);
	*closure = (struct closure){ 0 };
}
