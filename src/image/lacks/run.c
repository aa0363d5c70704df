#include "image/lacks/run.h"

#include "base/path.h"
#include "base/text.h"
#include "format/elf.h"
#include "image/app/secrets.h"
#include "image/lacks/lacks.h"
#include "image/runtime.h"
#include "image/system-needs.h"

/* A program makes these again where it misses them. */
#define CACHES "*/.cache/* */.java/* */hsperfdata_*/*"
/* What the report has, a container is given, or the JDK and its libraries can do without. */
#define OF_EVERY_SYSTEM                                                                            \
	"/dev/* /proc/* /run/* /sys/* /var/cache/* /etc/*release /etc/*_version "                  \
	"/etc/fonts/* /etc/group /etc/host* /etc/ld.so.* /etc/localtime /etc/machine-id "          \
	"/etc/mime.types /etc/mtab /etc/nsswitch.conf /etc/passwd /etc/resolv.conf /etc/timezone " \
	"/usr/lib/locale/* /usr/lib/os-release /usr/*share/font* /usr/share/zoneinfo/*"
/* Every JVM has these mapped, and a program that inspects itself reads them. */
#define MAPPED                                                                                 \
	"/usr/lib/debug/* */gconv/* */ld-*.so.* */lib[cmz].so.* */libdl.so.* */libgcc_s.so.* " \
	"*/libnss_*.so.* */libpthread.so.* */librt.so.* */libstdc++.so.* */" TRACE_LIBRARY
/*
 * Programs ask these what machine or checkout they are in, and expect that to fail. To fetch
 * anything, git starts another program.
 */
#define PROBES "git ldconfig ldd"

struct run {
	const struct image_request *request;
	const struct trace *trace;
	const char *copy;
	struct strings *system_files;
	char *jar_directory;   /* the place of the first jar's, or NULL */
	struct strings inputs; /* what the arguments of training name, with no links */
	struct strings needed; /* the names of the libraries that others have led to */
	struct lacks lacks;
};

static void run_release(struct run *run)
{
	free(run->jar_directory);
	strings_release(&run->inputs);
	strings_release(&run->needed);
	lacks_release(&run->lacks);
}

void run_files_mark(const struct program *program, const struct trace *trace)
{
	for (size_t i = 0; i < trace->records.count; i++) {
		const char *record = (const char *)trace->records.items[i].data;
		struct stat status;

		if (*record == TRACE_WRITTEN && !path_within(record + 1, program->files.scratch) &&
		    stat(record + 1, &status) == 0 && S_ISREG(status.st_mode) &&
		    trace_saw_change(trace, &status))
			secret_mark_trained(record + 1);
	}
}

/* A runtime in the copy looks for files of its own there. */
static int judge_missing(struct run *run, const char *path)
{
	const struct program *program = run->lacks.program;
	const char *place = path_below(path, run->copy);
	_cleanup_free_ char *from = NULL;
	_cleanup_free_ char *way = NULL;

	if (!place || !run->jar_directory ||
	    (runtime_has_additions(program) && !path_within(place, APP_DIRECTORY)))
		return 0;
	from = path_join(run->copy, run->jar_directory);
	way = from ? path_relative(from, path) : NULL;
	return way ? lacks_follow(&run->lacks, (struct route){ run->copy, run->jar_directory,
							       program->files.home.anchor, way })
		   : -ENOMEM;
}

/* Whether an image need not have the file at PATH, whose way from the working directory is WAY.
 */
static bool is_spare(const struct run *run, const char *path, const char *way)
{
	const struct app_files *files = &run->lacks.program->files;
	_cleanup_free_ char *real = realpath(path, NULL);

	return !real || path_within(path, files->scratch) || path_within_any(real, &run->inputs) ||
	       path_within(real, run->request->jdk->home) ||
	       text_any_of(CACHES, text_matches, span_of(way ? way - 1 : path)) ||
	       ((!way || streq(files->here, "/")) &&
		text_any_of(OF_EVERY_SYSTEM " " MAPPED, text_matches, span_of(path)));
}

/* What the run has changed is its output. */
static int judge_read(struct run *run, const char *path, const char *way, const char *use)
{
	struct stat status;

	if (stat(path, &status) < 0 || !S_ISREG(status.st_mode) ||
	    trace_saw_change(run->trace, &status))
		return 0;
	return way ? lacks_follow(&run->lacks, lacks_working_route(&run->lacks, way))
		   : lacks_follow_absolute(&run->lacks, path, use);
}

/* The program may count on the innermost directory of PATH that it has not made itself. */
static int judge_written(struct run *run, const char *path, const char *way)
{
	_cleanup_free_ char *record = text_format("%c%s", TRACE_MADE, path);
	char *rest = record ? record + 1 + (way - path) : NULL;

	if (!record)
		return -ENOMEM;
	for (char *end; (end = strrchr(rest, '/'));) {
		*end = '\0';
		if (!table_get(&run->trace->known, span_of(record)))
			return lacks_make_directory(&run->lacks, rest);
	}
	return 0;
}

/* Any other tree reads from the directory that it is started in, as java does. */
static bool has_working_directory(const struct app_files *files)
{
	return app_files_place(files, files->here) ||
	       (files->home.is_distribution && streq(files->home.path, files->here));
}

static int judge(struct run *run, enum trace_mark mark, const char *path)
{
	const struct app_files *files = &run->lacks.program->files;
	const char *way = path_below(path, files->here);
	int r;

	if (mark == TRACE_MISSING)
		return judge_missing(run, path);
	if (is_spare(run, path, way) ||
	    (mark == TRACE_LOADED && strings_contain(&run->needed, path_name(path))))
		return 0;
	if ((mark == TRACE_STARTED ? system_has_utility(path) : system_has_library(path)) &&
	    !app_files_objection(path))
		return strings_add(run->system_files, path);
	if (!run->request->oci && !(way && has_working_directory(files)))
		return 0;
	if (mark == TRACE_READ || mark == TRACE_LOADED)
		return judge_read(run, path, way, PROGRAM_USES);
	if (mark == TRACE_STARTED && !text_any_of(PROBES, span_is, span_of(path_name(path))))
		return judge_read(run, path, way, "the program runs it");
	if (mark != TRACE_WRITTEN)
		return 0;
	/* A database is opened for writing even if it is only read. A lock is empty. */
	r = file_size(path) > 0 ? judge_read(run, path, way, PROGRAM_USES) : 0;
	return r >= 0 && way ? judge_written(run, path, way) : r;
}

static int list_inputs(struct run *run)
{
	_cleanup_strings_ struct strings paths = { 0 };
	int r = lacks_split_words(&run->request->command->arguments, &paths);

	if (r >= 0)
		r = lacks_split_words(run->request->training.options, &paths);
	for (size_t i = 0; r >= 0 && i < paths.count; i++) {
		char *real = realpath(paths.items[i], NULL);

		r = real || errno == ENOMEM ? strings_take(&run->inputs, real) : 0;
	}
	return r;
}

static int list_needed(struct run *run)
{
	for (size_t i = 0; i < run->trace->records.count; i++) {
		const char *record = (const char *)run->trace->records.items[i].data;
		struct cause cause;

		if (*record == TRACE_LOADED &&
		    elf_needed_libraries(record + 1, &run->needed, &cause) == -ENOMEM)
			return -ENOMEM;
	}
	return 0;
}

int run_files_check(const struct image_request *request, const struct program *program,
		    const struct trace *trace, const char *copy, struct strings *system_files)
{
	const struct app_files *files = &program->files;
	const char *jar = files->home.jar ? app_files_place(files, files->home.jar) : NULL;
	_cleanup_(run_release) struct run run = { request,
						  trace,
						  copy,
						  system_files,
						  jar ? path_directory(jar) : NULL,
						  .lacks = { .program = program } };
	int r = jar && !run.jar_directory ? -ENOMEM : list_inputs(&run);

	if (r >= 0)
		r = list_needed(&run);
	for (size_t i = 0; r >= 0 && i < trace->records.count; i++) {
		const uint8_t *record = trace->records.items[i].data;

		r = judge(&run, *record, (const char *)record + 1);
	}
	return r < 0 ? r : lacks_conclude(&run.lacks);
}
