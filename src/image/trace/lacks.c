#include "image/trace/lacks.h"

#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "image/runtime.h"
#include "image/trace/records.h"

/* A program makes these again where it misses them. */
#define CACHES "*/.cache/* */.java/* */hsperfdata_*/*"
/* What the report has, a container is given, or the JDK and its libraries can do without. */
#define OF_EVERY_SYSTEM                                                                             \
	"/dev/* /proc/* /run/* /sys/* /tmp/* /var/cache/* /var/tmp/* /etc/*release /etc/*_version " \
	"/etc/fonts/* /etc/group /etc/host* /etc/ld.so.* /etc/localtime /etc/machine-id "           \
	"/etc/mime.types /etc/mtab /etc/nsswitch.conf /etc/passwd /etc/resolv.conf /etc/timezone "  \
	"/usr/lib/locale/* /usr/lib/os-release /usr/*share/font* /usr/share/zoneinfo/*"
#define ARGUMENT_SEPARATORS ",:=@"
#define ENDS_OF_PATH " \t\r\n\"'<>,;:)]}"

enum {
	MAX_REPORTED = 20,
	MAX_SETTINGS_SIZE = 1 << 20,
};

struct search {
	const struct image_request *request;
	const struct program *program;
	struct strings inputs; /* what only the arguments of training name, with no links */
	struct table seen;
	struct table reported;
};

static void search_release(struct search *search)
{
	strings_release(&search->inputs);
	table_destroy(&search->seen, free);
	table_destroy(&search->reported, free);
}

static bool is_within_any(const char *real, const struct strings *paths)
{
	for (size_t i = 0; i < paths->count; i++)
		if (path_within(real, paths->items[i]))
			return true;
	return false;
}

/* It says one thing about each SUBJECT, and frees MESSAGE. */
static int report(struct search *search, const char *subject, char *message)
{
	_cleanup_free_ char *text = message;

	if (table_get(&search->reported, span_of(subject)) ||
	    search->reported.count >= MAX_REPORTED)
		return 0;
	if (!text || !table_intern(&search->reported, span_of(subject), 0))
		return -ENOMEM;
	log_message(search->program->files.ctx, LEVEL_ERROR, "%s", text);
	return 0;
}

static int report_placeless(struct search *search, const char *path)
{
	return report(search, path,
		      text_format("%s: the program uses it, and no image has that path", path));
}

/*
 * The program goes the WAY from the directory `app` of the tree at TOP, and on this machine from
 * HOME. That leads to a lack if it ends in the tree and not here.
 */
static int follow(struct search *search, const char *top, const char *home, const char *way)
{
	_cleanup_free_ char *inside = text_format("%s/" APP_DIRECTORY "/%s", top, way);
	_cleanup_free_ char *outside = path_join(home, way);
	_cleanup_free_ char *real = outside ? realpath(outside, NULL) : NULL;
	_cleanup_free_ char *lacking = NULL;
	_cleanup_free_ char *source = NULL;
	const char *place;

	if (!inside || !real)
		return !inside || errno == ENOMEM ? -ENOMEM : 0;
	/* What a Class-Path names in vain is missed by the JVM, and not by the program. */
	if (file_exists(inside) || is_within_any(real, &search->program->files.excluded) ||
	    strings_contain(&search->program->jars.absent, inside + strlen(top) + 1))
		return 0;
	/* Both are cut back to the first part that the tree lacks. */
	while (path_locate(inside, &lacking) < 0 && strlen(inside) > strlen(top)) {
		*strrchr(inside, '/') = '\0';
		*strrchr(outside, '/') = '\0';
	}
	place = lacking ? path_within(lacking, top) : NULL;
	if (!place || path_locate(outside, &source) < 0)
		return report_placeless(search, real);
	return report(
		search, source,
		text_format("%s: the program uses it; pass --add %s=%s", real, source, place + 1));
}

/* A runtime in the copy looks for files of its own there. */
static int judge_missing(struct search *search, const char *copy, const char *path)
{
	const struct program *program = search->program;
	const char *rest = path_within(path, copy);
	_cleanup_free_ char *way = NULL;

	if (!rest || !*rest || !program->files.anchor)
		return 0;
	if (starts_with(rest, "/" APP_DIRECTORY "/"))
		return follow(search, copy, program->files.anchor,
			      rest + strlen("/" APP_DIRECTORY "/"));
	if (runtime_has_additions(program))
		return 0;
	way = text_format("..%s", rest);
	return way ? follow(search, copy, program->files.anchor, way) : -ENOMEM;
}

static bool is_older(const struct stat *status, struct timespec time)
{
	return status->st_ctim.tv_sec != time.tv_sec ? status->st_ctim.tv_sec < time.tv_sec
						     : status->st_ctim.tv_nsec <= time.tv_nsec;
}

/* What the run has written is its output. */
static int judge_read(struct search *search, struct timespec start, const char *path)
{
	const struct app_files *files = &search->program->files;
	_cleanup_free_ char *real = realpath(path, NULL);
	bool is_at_root = streq(files->here, "/");
	const char *way = is_at_root ? path : path_within(path, files->here);
	struct stat status;

	if (!real || stat(real, &status) < 0)
		return errno == ENOMEM ? -ENOMEM : 0;
	if (!S_ISREG(status.st_mode) || !is_older(&status, start) ||
	    is_within_any(path, &files->excluded) || is_within_any(real, &files->excluded) ||
	    is_within_any(real, &search->inputs) || path_within(real, search->request->jdk->home) ||
	    text_any_of(CACHES, text_matches, span_of(way ? way : path)))
		return 0;
	if ((!way || is_at_root) && text_any_of(OF_EVERY_SYSTEM, text_matches, span_of(path)))
		return 0;
	return way ? follow(search, files->top, files->here, way + 1)
		   : report_placeless(search, path);
}

/* Calls VISIT for each of WORDS, and for each of its ends and parts that may be a path. */
static int for_each_path(struct search *search, const struct strings *words,
			 int (*visit)(struct search *search, const char *path))
{
	int r = 0;

	for (size_t i = 0; i < words->count; i++)
		for (const char *rest = words->items[i]; r >= 0 && *rest;) {
			size_t length = strcspn(rest, ARGUMENT_SEPARATORS);
			_cleanup_free_ char *part = strndup(rest, length);

			r = part ? visit(search, rest) : -ENOMEM;
			if (r >= 0 && length > 0 && rest[length])
				r = visit(search, part);
			rest += length + (rest[length] != '\0');
		}
	return r;
}

static int add_input(struct search *search, const char *path)
{
	char *real = realpath(path, NULL);

	return real || errno == ENOMEM ? strings_take(&search->inputs, real) : 0;
}

/* Only a path of the working directory is surely not meant for the container. */
static int judge_absolute(struct search *search, const char *holder, const char *path)
{
	const struct app_files *files = &search->program->files;
	const char *way = path_within(path, files->here);
	_cleanup_free_ char *real = way && strlen(way) > 1 ? realpath(path, NULL) : NULL;

	if (!real || is_within_any(real, &files->excluded))
		return 0;
	return report(
		search, holder,
		text_format(
			"%s: names %s, and no image has that path; write it from the working directory",
			holder, path));
}

/* A mere word may only happen to be the name of a file. */
static int judge_argument(struct search *search, const char *path)
{
	const struct app_files *files = &search->program->files;

	if (*path == '/')
		return judge_absolute(search, "--cmd", path);
	return strpbrk(path, "/.") ? follow(search, files->top, files->here, path) : 0;
}

static int judge_text(struct search *search, const char *place)
{
	const struct app_files *files = &search->program->files;
	_cleanup_free_ char *file = path_join(files->top, place);
	_cleanup_buffer_ struct buffer text = { 0 };
	size_t length = strlen(files->here);
	int r = file ? file_load(file, MAX_SETTINGS_SIZE, &text) : -ENOMEM;

	if (r < 0 || span_contains(buffer_span(&text), '\0'))
		return r == -ENOMEM ? r : 0;
	for (const char *rest = buffer_text(&text); r >= 0 && (rest = strstr(rest, files->here));) {
		size_t end = length + strcspn(rest + length, ENDS_OF_PATH);
		_cleanup_free_ char *path = strndup(rest, end);

		r = path ? judge_absolute(search, place, path) : -ENOMEM;
		rest += end;
	}
	return r;
}

static int conclude(const struct search *search)
{
	return search->reported.count == 0
		       ? 0
		       : log_error(
				 search->program->files.ctx, -ENOENT,
				 "the image would lack files that the program uses; bring each along, or name it with --exclude if the program can do without it or will be given it");
}

int lacks_check_run(const struct image_request *request, const struct program *program,
		    const struct trace *trace, const char *copy)
{
	_cleanup_(search_release) struct search search = { request, .program = program };
	_cleanup_mapping_ struct mapping records = { 0 };
	int r = trace_read(trace, &records);

	if (r < 0)
		return log_errno(program->files.ctx, r, "the trace of the training run's files");
	r = for_each_path(&search, &request->command->arguments, add_input);
	if (r >= 0)
		r = for_each_path(&search, request->training.options, add_input);
	for (struct span rest = records.bytes; r >= 0 && span_contains(rest, '\0');) {
		struct span record = span_split(&rest, '\0');
		bool *is_known = table_intern(&search.seen, record, sizeof(*is_known));

		if (!is_known)
			return -ENOMEM;
		if (!*is_known && *record.data == TRACE_MISSING)
			r = judge_missing(&search, copy, (const char *)record.data + 1);
		if (!*is_known && *record.data == TRACE_READ && request->oci)
			r = judge_read(&search, trace->start, (const char *)record.data + 1);
		*is_known = true;
	}
	return r < 0 ? r : conclude(&search);
}

int lacks_check_named(const struct image_request *request, const struct program *program)
{
	_cleanup_(search_release) struct search search = { request, .program = program };
	_cleanup_strings_ struct strings places = { 0 };
	int r = tree_list(program->files.top, &places);

	if (r < 0)
		return log_errno(program->files.ctx, r, program->files.top);
	r = for_each_path(&search, request->cmd, judge_argument);
	for (size_t i = 0; r >= 0 && i < places.count; i++)
		r = judge_text(&search, places.items[i]);
	return r < 0 ? r : conclude(&search);
}
