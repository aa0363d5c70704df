#include "image/lacks/lacks.h"

#include <limits.h>

#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "image/app/secrets.h"

#define ARGUMENT_SEPARATORS ",:=@"
#define OF_EVERY_SYSTEM                                                                           \
	"/.dockerenv /dev/* /proc/* /run/* /sys/* /var/cache/* /etc/fonts/* /etc/gai.conf "       \
	"/etc/group /etc/host* /etc/ld.so.* /etc/localtime /etc/machine-id /etc/mime.types "      \
	"/etc/mtab /etc/nsswitch.conf /etc/passwd /etc/resolv.conf /etc/selinux/* /etc/timezone " \
	"/usr/*share/font* /usr/lib/locale/C.utf8*"

enum {
	MAX_REPORTED = 50
};

int lacks_split_words(const struct strings *words, struct strings *paths)
{
	int r = 0;

	for (size_t i = 0; i < words->count; i++)
		for (const char *rest = words->items[i]; r >= 0 && *rest;) {
			size_t length = strcspn(rest, ARGUMENT_SEPARATORS);

			if (strnlen(rest, PATH_MAX) < PATH_MAX)
				r = strings_add(paths, rest);
			if (r >= 0 && length > 0 && rest[length])
				r = strings_take(paths, strndup(rest, length));
			rest += length + (rest[length] != '\0');
		}
	return r;
}

/* Counts the lack of SOURCE. It gives 1 if that is still to be reported. */
static int count(struct lacks *lacks, const char *source)
{
	if (table_get(&lacks->reported, span_of(source)))
		return 0;
	return table_intern(&lacks->reported, span_of(source), 0)
		       ? lacks->reported.count <= MAX_REPORTED
		       : -ENOMEM;
}

/* SOURCE is PATH or a directory above it, and is to be at PLACE, which is NULL if there is none. */
static int report(struct lacks *lacks, const char *path, const char *use, const char *source,
		  const char *place)
{
	const struct context *ctx = lacks->program->files.ctx;
	const char *objection;
	int r = count(lacks, source);

	if (r <= 0)
		return r;
	objection = app_files_objection(&lacks->program->files, source);
	if (!place)
		log_message(ctx, LEVEL_ERROR, "%s: %s, and no image can have that path", path, use);
	else if (is_directory(source) && secret_is_trained(source))
		log_message(
			ctx, LEVEL_ERROR,
			"%s: %s, but an earlier training run made %s; move that away, so that training starts as the image will",
			path, use, source);
	else if (objection)
		log_message(ctx, LEVEL_ERROR,
			    "%s: %s, but %s %s; pass --exclude %s, unless it is to ship at %s",
			    path, use, streq(path, source) ? "it" : source, objection, source,
			    place);
	else
		log_message(ctx, LEVEL_ERROR, "%s: %s; pass --add %s=%s", path, use, source, place);
	return 0;
}

bool lacks_is_of_every_system(const char *path)
{
	return text_any_of(OF_EVERY_SYSTEM, text_matches, span_of(path));
}

const char *lacks_way_to(const struct lacks *lacks, const char *path)
{
	const char *here = lacks->program->files.here;

	return streq(here, "/") ? NULL : path_below(path, here);
}

struct route lacks_working_route(const struct lacks *lacks, const char *way)
{
	const struct app_files *files = &lacks->program->files;

	return (struct route){ files->top, app_files_working_place(files), files->here, way };
}

/* The two ends of a route. */
struct ends {
	char *inside, *outside;
	char *real; /* of the one outside, or NULL unless the image lacks it */
};

static void ends_release(struct ends *ends)
{
	free(ends->inside);
	free(ends->outside);
	free(ends->real);
}

static int find_ends(const struct program *program, struct route route, struct ends *ends)
{
	ends->inside = text_format("%s/%s/%s", route.top, route.base, route.way);
	ends->outside = path_join(route.directory, route.way);
	if (!ends->inside || !ends->outside)
		return -ENOMEM;
	/* What a Class-Path names in vain is missed by the JVM, and not by the program. */
	if (file_exists(ends->inside) ||
	    strings_contain(&program->jars.absent, ends->inside + strlen(route.top) + 1))
		return 0;
	ends->real = realpath(ends->outside, NULL);
	return !ends->real && errno == ENOMEM ? -ENOMEM : 0;
}

/* A link is not excluded with the directory that it leads into. */
static bool is_excluded(const struct app_files *files, const char *path, const char *real)
{
	_cleanup_free_ char *located = NULL;

	return app_files_is_excluded(files, real) ||
	       path_within_any(path_locate(path, &located) >= 0 ? located : real, &files->excluded);
}

int lacks_follow(struct lacks *lacks, struct route route)
{
	_cleanup_(ends_release) struct ends ends = { 0 };
	_cleanup_free_ char *lacking = NULL;
	_cleanup_free_ char *source = NULL;
	int r = find_ends(lacks->program, route, &ends);

	if (r < 0 || !ends.real || is_excluded(&lacks->program->files, ends.outside, ends.real))
		return r;
	/* Both are cut back to the first part that the image lacks. */
	while (path_locate(ends.inside, &lacking) < 0 && strchr(ends.outside + 1, '/')) {
		*strrchr(ends.inside, '/') = '\0';
		*strrchr(ends.outside, '/') = '\0';
	}
	return lacking && path_locate(ends.outside, &source) >= 0
		       ? report(lacks, ends.real, PROGRAM_USES, source,
				path_below(lacking, route.top))
		       : report(lacks, ends.real, PROGRAM_USES, ends.real, NULL);
}

/* The example is the file whose name is most like that of the jar. */
int lacks_list(struct lacks *lacks, struct route route)
{
	const struct app_files *files = &lacks->program->files;
	const char *jar = path_name(files->home.jar);
	_cleanup_free_ char *outside = path_join(route.directory, route.way);
	_cleanup_free_ char *real = outside ? realpath(outside, NULL) : NULL;
	_cleanup_strings_ struct strings names = { 0 };
	const char *example = NULL;
	int r = real ? directory_list(real, &names) : last_error();

	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		const char *name = names.items[i];
		_cleanup_free_ char *way = path_join(route.way, name);
		_cleanup_(ends_release) struct ends ends = { 0 };

		r = way ? find_ends(lacks->program,
				    (struct route){ route.top, route.base, route.directory, way },
				    &ends)
			: -ENOMEM;
		if (ends.real && *name != '.' && !is_excluded(files, ends.outside, ends.real) &&
		    !app_files_place(files, ends.real) &&
		    (!example || text_common_length(name, jar) > text_common_length(example, jar)))
			example = name;
	}
	if (r >= 0 && example && (r = count(lacks, real)) > 0)
		log_message(
			files->ctx, LEVEL_ERROR,
			"%s: the program lists it, and may want %s; pass --add for each file that it needs from there, and --exclude %s for the rest",
			real, example, real);
	return r == -ENOMEM ? r : 0;
}

/* Cuts PATH back to the outermost directory that is in the image, or is a distribution's home. */
static void widen(const struct app_files *files, char *path)
{
	for (char *end = path; (end = strchr(end + 1, '/'));) {
		_cleanup_free_ char *real = NULL;

		*end = '\0';
		real = realpath(path, NULL);
		if (real && (app_files_place(files, real) ||
			     (files->home.is_distribution && streq(real, files->home.path))))
			return;
		*end = '/';
	}
}

int lacks_follow_absolute(struct lacks *lacks, const char *path, const char *use)
{
	const struct app_files *files = &lacks->program->files;
	_cleanup_free_ char *real = realpath(path, NULL);
	_cleanup_free_ char *source = NULL;

	if (!real || is_excluded(files, path, real))
		return !real && errno == ENOMEM ? -ENOMEM : 0;
	source = path_trim(path);
	if (source && (strstr(source, "/.") || strstr(source, "//"))) {
		_cleanup_free_ char *spelled = TAKE_PTR(source);

		path_locate(spelled, &source);
	}
	if (!source)
		return -ENOMEM;
	if (lacks->system)
		return strings_add(lacks->system, source);
	if (app_files_is_linked(files, source))
		return 0;
	if (!addition_may_link(source))
		return report(lacks, path, use, source, NULL);
	widen(files, source);
	return report(lacks, path, use, source, source);
}

int lacks_note(struct lacks *lacks, const char *path, const char *place)
{
	_cleanup_free_ char *real = realpath(path, NULL);

	if (!real)
		return errno == ENOMEM ? -ENOMEM : 0;
	return is_directory(real) || is_excluded(&lacks->program->files, path, real)
		       ? 0
		       : report(lacks, path, PROGRAM_USES, path, place);
}

/* Counts the lack of the absolute PATH, unless the user has seen to it. */
static int count_absolute(struct lacks *lacks, const char *path)
{
	const struct app_files *files = &lacks->program->files;
	_cleanup_free_ char *real = realpath(path, NULL);

	if (!real || is_excluded(files, path, real) || app_files_is_linked(files, path))
		return !real && errno == ENOMEM ? -ENOMEM : 0;
	return lacks->system ? strings_add(lacks->system, path) : count(lacks, path);
}

int lacks_start_java(struct lacks *lacks, const char *path)
{
	int r = count_absolute(lacks, path);

	if (r > 0)
		log_message(
			lacks->program->files.ctx, LEVEL_ERROR,
			"%s: the program runs it; have it take java from PATH or JAVA_HOME, which lead to the image's own",
			path);
	return MIN(r, 0);
}

int lacks_write(struct lacks *lacks, const char *directory)
{
	int r = count_absolute(lacks, directory);

	if (r > 0)
		log_message(
			lacks->program->files.ctx, LEVEL_ERROR,
			"%s: the program writes there; pass --exclude %s if the container will have a volume there, or else --add %s=%s",
			directory, directory, directory, directory);
	return MIN(r, 0);
}

int lacks_make_directory(const struct lacks *lacks, const char *way)
{
	_cleanup_(ends_release) struct ends ends = { 0 };
	const struct strings *excluded = &lacks->program->files.excluded;
	_cleanup_free_ char *file = NULL;
	int r = strstr(way, "..")
			? 0
			: find_ends(lacks->program, lacks_working_route(lacks, way), &ends);

	if (r < 0 || !ends.real || !is_directory(ends.real))
		return r;
	/* One that is excluded is left as an empty volume would be. */
	if (path_within_any(ends.real, excluded) && !strings_contain(excluded, ends.real))
		return 0;
	file = path_join(ends.inside, "file");
	r = file ? tree_make_parents(file) : -ENOMEM;
	return r < 0 ? log_errno(lacks->program->files.ctx, r, ends.inside) : 0;
}

int lacks_find_directory(struct lacks *lacks, const char *way)
{
	const struct app_files *files = &lacks->program->files;
	const struct route route = lacks_working_route(lacks, way);
	_cleanup_(ends_release) struct ends ends = { 0 };
	int r = find_ends(lacks->program, route, &ends);

	if (r < 0 || !ends.real || is_excluded(files, ends.outside, ends.real))
		return r;
	return strstr(way, "..") || app_files_objection(files, ends.outside)
		       ? lacks_follow(lacks, route)
		       : lacks_make_directory(lacks, way);
}

int lacks_conclude(const struct lacks *lacks)
{
	const struct app_files *files = &lacks->program->files;

	if (lacks->reported.count == 0)
		return 0;
	if (files->home.is_distribution && !app_files_place(files, files->home.path))
		log_message(files->ctx, LEVEL_ERROR,
			    "--add %s would bring the program's whole home", files->home.path);
	return log_error(
		files->ctx, -ENOENT,
		"the image would lack files that the program uses, in %zu place%s; bring each along, or name it with --exclude if the program can do without it or will be given it",
		lacks->reported.count, lacks->reported.count == 1 ? "" : "s");
}

void lacks_release(struct lacks *lacks)
{
	table_destroy(&lacks->reported, free);
}
