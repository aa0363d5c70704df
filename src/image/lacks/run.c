#include "image/lacks/run.h"

#include "base/path.h"
#include "base/text.h"
#include "format/elf.h"
#include "image/app/secrets.h"
#include "image/lacks/copy.h"
#include "image/lacks/user-home.h"
#include "image/layers/system.h"
#include "image/system-needs.h"

/* A program makes these again where it misses them. */
#define CACHES "*/.cache/* */.java/* */hsperfdata_*"
/* Every JVM has these mapped, and a program that inspects itself reads them. */
#define MAPPED                                                                       \
	"/usr/lib/debug/* */ld-*.so.* */lib[cmz].so.* */libdl.so.* */libgcc_s.so.* " \
	"*/libnss_*.so.* */libpthread.so.* */librt.so.* */libstdc++.so.* */" TRACE_LIBRARY
/* The modules and the archive that the image gets decide on these. */
#define OF_THE_RUNTIME "*.jsa *.so *.so.*"
#define PROGRAM_LISTS "the program lists it"
#define TEMPORARY "/tmp /tmp/* /var/tmp"
/* Any system has these, each with other files. */
#define SHARED                                                                                   \
	"/ /dev /etc /home /lib /lib?? /opt /proc /run /sys /tmp /var /var/tmp /bin /sbin /usr " \
	"/usr/bin /usr/sbin /usr/lib /usr/lib?? /usr/lib/*-linux-gnu /usr/local "                \
	"/usr/local/lib /usr/share"

struct run {
	const struct image_request *request;
	const struct trace *trace;
	struct run_site site;
	struct run_uses *uses;
	char *user_home;       /* of this machine's user, or NULL */
	struct strings inputs; /* what only the arguments of training name, with no links */
	struct strings needed; /* the names of the libraries that others have led to */
	struct strings stores; /* the directories of the home that were proposed whole */
	struct lacks lacks;
};

static void run_release(struct run *run)
{
	free(run->user_home);
	strings_release(&run->inputs);
	strings_release(&run->needed);
	strings_release(&run->stores);
	lacks_release(&run->lacks);
}

void run_files_mark(const struct program *program, const struct trace *trace)
{
	for (size_t i = 0; i < trace->records.count; i++) {
		const char *record = (const char *)trace->records.items[i].data;
		struct stat status;

		if ((*record == TRACE_WRITTEN || *record == TRACE_MADE) &&
		    !path_within(record + 1, program->files.scratch) &&
		    stat(record + 1, &status) == 0 &&
		    (S_ISREG(status.st_mode) || *record == TRACE_MADE) &&
		    trace_saw_change(trace, &status))
			secret_mark_trained(record + 1);
	}
}

/* Whether an image can do without PATH, whose way from the working directory is WAY. */
static bool is_spare(const struct run *run, const char *path, const char *way)
{
	const struct app_files *files = &run->lacks.program->files;
	_cleanup_free_ char *real = realpath(path, NULL);

	return !real || path_within(path, files->scratch) || path_within_any(real, &run->inputs) ||
	       path_within(real, run->request->jdk->home) ||
	       text_any_of(CACHES, text_matches, span_of(way ? way - 1 : path)) ||
	       (!way && (lacks_is_of_every_system(path) ||
			 text_any_of(MAPPED, text_matches, span_of(path))));
}

static bool is_made(const struct run *run, const char *directory)
{
	return trace_find(run->trace, TRACE_MADE, span_of(directory)) ||
	       secret_is_trained(directory);
}

/* Whether DIRECTORY has much that is not the program's. */
static bool is_shared(const struct run *run, const char *directory)
{
	const struct app_files *files = &run->lacks.program->files;

	return text_any_of(SHARED, text_matches, span_of(directory)) ||
	       path_within(files->here, directory) || path_within(files->scratch, directory) ||
	       path_within(run->request->jdk->home, directory) ||
	       (run->user_home && path_within(run->user_home, directory));
}

/* The outermost directory above PATH that the run has listed, or else PATH. NULL is -ENOMEM. */
static char *widen_to_listed(const struct run *run, const char *path)
{
	char *wide = NULL;

	if (!strstr(path, "/../") || path_locate(path, &wide) < 0)
		wide = strdup(path);
	for (char *end = wide; end && (end = strchr(end + 1, '/'));) {
		*end = '\0';
		if (trace_is_listed(run->trace, wide) && !is_shared(run, wide))
			break;
		*end = '/';
	}
	return wide;
}

static int follow(struct run *run, const char *path, const char *way, const char *use)
{
	_cleanup_free_ char *wide = NULL;

	if (way)
		return lacks_follow(&run->lacks, lacks_working_route(&run->lacks, way));
	wide = widen_to_listed(run, path);
	return wide ? lacks_follow_absolute(
			      &run->lacks, wide,
			      is_directory(wide) && !is_directory(path) ? PROGRAM_LISTS : use)
		    : -ENOMEM;
}

/* Any other tree reads from the directory that it is started in, as java does. */
static bool has_working_directory(const struct app_files *files)
{
	return app_files_place(files, files->here) ||
	       (files->home.is_distribution && streq(files->home.path, files->here));
}

/* A tree also finds the settings of the user who starts it. */
static bool is_judged(const struct run *run, const char *path, const char *way)
{
	const char *own = run->user_home ? path_below(path, run->user_home) : NULL;

	return run->request->oci ||
	       (way ? has_working_directory(&run->lacks.program->files) : !own || *own != '.');
}

static int judge_jdk(struct run *run, const char *path, const char *place)
{
	_cleanup_free_ char *real = realpath(path, NULL);

	if (!real || path_within_any(real, &run->inputs) || !trace_is_older(run->trace, path) ||
	    text_any_of(OF_THE_RUNTIME, text_matches, span_of(place)))
		return 0;
	return strings_add(&run->uses->jdk, place);
}

/* An OCI image gets the DIRECTORY of that absolute path, with nothing in it. */
static int keep_directory(struct run *run, const char *directory)
{
	_cleanup_free_ char *real = realpath(directory, NULL);

	if (!real || !run->request->oci ||
	    app_files_is_linked(&run->lacks.program->files, directory))
		return !real && errno == ENOMEM ? -ENOMEM : 0;
	return addition_may_link(real) && app_files_is_public(real)
		       ? strings_take(&run->uses->system,
				      text_format("%s" DIRECTORY_ALONE, directory))
		       : follow(run, directory, NULL, PROGRAM_USES);
}

/* A way that leads back up needs the directory that it turns in. */
static int keep_detour(struct run *run, const char *path)
{
	const char *turn = strstr(path, "/../");
	_cleanup_free_ char *directory = turn ? strndup(path, (size_t)(turn - path)) : NULL;

	return directory ? keep_directory(run, directory) : turn ? -ENOMEM : 0;
}

static int judge_directory(struct run *run, const char *path)
{
	_cleanup_free_ char *real = realpath(path, NULL);

	if (!real || is_shared(run, real) || is_made(run, path) || system_has_data(path))
		return !real && errno == ENOMEM ? -ENOMEM : 0;
	if (trace_is_listed(run->trace, path))
		return follow(run, path, NULL, PROGRAM_LISTS);
	return trace_below(run->trace, path) != NOTHING_BELOW ? 0 : keep_directory(run, path);
}

static bool ships_unasked(const struct run *run, enum trace_mark mark, const char *path)
{
	const struct app_files *files = &run->lacks.program->files;

	return (((mark == TRACE_STARTED || mark == TRACE_FOUND) && system_has_utility(path)) ||
		system_has_library(path) || system_has_data(path)) &&
	       !app_files_objection(files, path) && !app_files_is_linked(files, path);
}

static int judge_use(struct run *run, enum trace_mark mark, const char *path)
{
	const char *way = lacks_way_to(&run->lacks, path);
	const char *place = path_below(path, run->site.jdk);
	int r;

	if (mark == TRACE_READ && path_within(path, run->site.copy) && is_directory(path))
		return copy_check_path(&run->lacks, run->site.copy, path, true);
	if (mark == TRACE_STARTED && !way && streq(path_name(path), "java") &&
	    !path_within(path, run->lacks.program->files.scratch))
		return lacks_start_java(&run->lacks, path);
	if (place || (place = path_below(path, run->request->jdk->home)))
		return judge_jdk(run, path, place);
	if (is_spare(run, path, way) ||
	    (mark == TRACE_LOADED && strings_contain(&run->needed, path_name(path))))
		return 0;
	if (!way && (r = keep_detour(run, path)) < 0)
		return r;
	if (is_directory(path))
		return way || !is_judged(run, path, way) ? 0 : judge_directory(run, path);
	if (ships_unasked(run, mark, path))
		return strings_add(&run->uses->system, path);
	if (!is_judged(run, path, way) || !trace_is_older(run->trace, path))
		return 0;
	return follow(run, path, way, mark == TRACE_STARTED ? "the program runs it" : PROGRAM_USES);
}

/* A program that reads where a link leads needs that link too. */
static int judge_resolved(struct run *run, const char *path)
{
	_cleanup_free_ char *real = realpath(path, NULL);
	const char *way = lacks_way_to(&run->lacks, path);

	if (!real || streq(real, path))
		return !real && errno == ENOMEM ? -ENOMEM : 0;
	if (!is_directory(real))
		return trace_find(run->trace, TRACE_READ, span_of(real)) > 0
			       ? judge_use(run, TRACE_READ, path)
			       : 0;
	return is_symlink(path) && !is_spare(run, path, way) && is_judged(run, path, way) &&
			       trace_below(run->trace, real) == READ_BELOW
		       ? follow(run, path, way, PROGRAM_USES)
		       : 0;
}

/* A run often stops at the first file that it misses in a store, such as Maven's repository. */
static int note_store(struct run *run, const char *rest)
{
	const char *end = rest;
	_cleanup_free_ char *store = NULL;

	if (!text_matches(span_of(rest), "/*/*/*/*") || starts_with(rest, "/.local/"))
		return 0;
	for (int i = 0; i < 2; i++)
		end = strchr(end + 1, '/');
	store = strndup(rest, (size_t)(end - rest));
	if (!store || strings_contain(&run->stores, store))
		return store ? 0 : -ENOMEM;
	log_message(run->lacks.program->files.ctx, LEVEL_ERROR,
		    "the run may want more from there; --add %s%s=" USER_HOME
		    "%s would bring it all",
		    run->user_home, store, store);
	return strings_take(&run->stores, TAKE_PTR(store));
}

/* What the run has made anew is a cache. */
static int judge_missing(struct run *run, const char *path)
{
	const char *rest = run->site.user_home ? path_within(path, run->site.user_home) : NULL;
	_cleanup_free_ char *original = NULL;
	_cleanup_free_ char *place = NULL;
	size_t before = run->lacks.reported.count;
	int r;

	if (!rest)
		return copy_check_path(&run->lacks, run->site.copy, path, false);
	if (!run->user_home || file_exists(path) ||
	    text_any_of(CACHES, text_matches, span_of(rest)))
		return 0;
	original = text_format("%s%s", run->user_home, rest);
	place = text_format(USER_HOME "%s", rest);
	r = original && place ? lacks_note(&run->lacks, original, place) : -ENOMEM;
	return r >= 0 && run->lacks.reported.count > before ? note_store(run, rest) : r;
}

/* Even if the library saw it start, it may have gone around the C library, as Go does. */
static int judge_unwatched(const struct run *run, const char *path)
{
	if (trace_find(run->trace, TRACE_NOT_STARTED, span_of(path)))
		return 0;
	return log_error(
		run->lacks.program->files.ctx, -EPERM,
		"%s: training ran it and cannot tell which files it uses, since ptrace is not allowed here, a debugger has it, or it is for another architecture; train elsewhere, or leave out the training and --add its files",
		path_name(path));
}

static int judge(struct run *run, enum trace_mark mark, const char *path)
{
	if (mark == TRACE_UNWATCHED || mark == TRACE_NOT_STARTED)
		return judge_unwatched(run, path);
	if (mark == TRACE_MISSING)
		return judge_missing(run, path);
	if (mark == TRACE_FOUND && trace_is_used(run->trace, path))
		return 0;
	if (mark == TRACE_RESOLVED)
		return judge_resolved(run, path);
	return mark == TRACE_WRITTEN || mark == TRACE_MADE || mark == TRACE_LISTED
		       ? 0
		       : judge_use(run, mark, path);
}

/* The program may count on the innermost directory of PATH that it has never made itself. */
static int judge_written(struct run *run, enum trace_mark mark, const char *path)
{
	const char *way = lacks_way_to(&run->lacks, path);
	_cleanup_free_ char *directory = NULL;

	if (mark != TRACE_WRITTEN ||
	    !(way ? is_judged(run, path, way) : run->request->oci != NULL) ||
	    is_spare(run, path, way))
		return 0;
	directory = way ? strdup(path) : path_directory(path);
	if (!directory)
		return -ENOMEM;
	if (!way)
		return text_any_of(TEMPORARY, text_matches, span_of(directory))
			       ? 0
			       : lacks_write(&run->lacks, directory);
	way = directory + (way - path);
	for (char *end; (end = strrchr(way, '/'));) {
		*end = '\0';
		if (!is_made(run, directory))
			return lacks_make_directory(&run->lacks, way);
	}
	return 0;
}

static int judge_found_directory(struct run *run, enum trace_mark mark, const char *path)
{
	const char *way = lacks_way_to(&run->lacks, path);

	return way && (mark == TRACE_FOUND || mark == TRACE_READ) && is_directory(path) &&
			       is_judged(run, path, way) && !is_spare(run, path, way) &&
			       !is_made(run, path)
		       ? lacks_find_directory(&run->lacks, way)
		       : 0;
}

static int list_files(const struct strings *words, const struct strings *but, struct strings *files)
{
	_cleanup_strings_ struct strings paths = { 0 };
	int r = lacks_split_words(words, &paths);

	for (size_t i = 0; r >= 0 && i < paths.count; i++) {
		_cleanup_free_ char *real = realpath(paths.items[i], NULL);

		if (real ? !path_within_any(real, but) : errno == ENOMEM)
			r = strings_take(files, TAKE_PTR(real));
	}
	return r;
}

static int list_inputs(struct run *run)
{
	const struct image_request *request = run->request;
	_cleanup_strings_ struct strings kept = { 0 };
	int r = list_files(request->cmd, &run->inputs, &kept);

	if (r >= 0)
		r = list_files(&request->command->arguments, &kept, &run->inputs);
	return r < 0 ? r : list_files(request->training.options, &kept, &run->inputs);
}

static int list_needed(struct run *run, enum trace_mark mark, const char *path)
{
	struct cause cause;

	return mark == TRACE_LOADED && elf_needs_read(path, &run->needed, NULL, &cause) == -ENOMEM
		       ? -ENOMEM
		       : 0;
}

typedef int record_visitor(struct run *run, enum trace_mark mark, const char *path);

/* To list a directory of the working one is to find all that it holds. */
static int visit_entries(struct run *run, record_visitor *visit, const char *directory)
{
	const struct app_files *files = &run->lacks.program->files;
	_cleanup_strings_ struct strings names = { 0 };
	int r = 0;

	if ((streq(directory, files->here) || lacks_way_to(&run->lacks, directory)) &&
	    !path_within(directory, files->scratch) && directory_list(directory, &names) == -ENOMEM)
		return -ENOMEM;
	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		_cleanup_free_ char *path = path_join(directory, names.items[i]);

		r = path ? visit(run, TRACE_FOUND, path) : -ENOMEM;
	}
	return r;
}

static int visit_records(struct run *run, record_visitor *visit)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < run->trace->records.count; i++) {
		const char *record = (const char *)run->trace->records.items[i].data;

		r = visit(run, (enum trace_mark) * record, record + 1);
		if (r >= 0 && *record == TRACE_READ && trace_is_listed(run->trace, record + 1))
			r = visit_entries(run, visit, record + 1);
	}
	return r;
}

int run_files_check(const struct image_request *request, const struct program *program,
		    const struct trace *trace, struct run_site site, struct run_uses *uses)
{
	_cleanup_(run_release) struct run run = {
		request,
		trace,
		site,
		uses,
		user_home_find(),
		.lacks = { program, .system = request->oci ? NULL : &uses->system },
	};
	int r = list_inputs(&run);

	if (r >= 0)
		r = visit_records(&run, list_needed);
	if (r >= 0)
		r = visit_records(&run, judge);
	if (r >= 0)
		r = visit_records(&run, judge_written);
	if (r >= 0)
		r = visit_records(&run, judge_found_directory);
	return r < 0 ? r : lacks_conclude(&run.lacks);
}
