#include "image/archive.h"

#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "base/tree.h"
#include "cds/dump/dump.h"
#include "format/classlist.h"
#include "image/aot.h"
#include "image/launcher/settings.h"
#include "linkage/class-list.h"

#define WAY_OUT "; pass --no-archive to do without one"

enum {
	JAVA_TIME_LIMIT = 120
};

/* MODE is an assignment to MODE_VARIABLE, and SAID gets the output. */
static int run_java(char *const *argv, const char *mode, struct buffer *said, struct cause *cause)
{
	_cleanup_strings_ struct strings environment = { 0 };
	int r;

	if (java_clean_environment(&environment) < 0 || environment_set(&environment, mode) < 0 ||
	    environment_set(&environment, VERBOSE_VARIABLE "=1") < 0)
		return -ENOMEM;
	r = process_run(
		&(struct process){ argv, environment.items, said, .time_limit = JAVA_TIME_LIMIT });
	return r < 0   ? cause_errno(cause, r)
	       : r > 0 ? java_quote_failure(r, buffer_span(said), cause)
		       : 0;
}

/* The program then starts as it does on the whole JDK, which has such an archive too. */
static int dump_base(const struct image_dump *dump, const struct cause *why,
		     struct settings *settings)
{
	_cleanup_free_ char *java = path_join(dump->program->files.top, "bin/java");
	_cleanup_buffer_ struct buffer said = { 0 };
	char option[] = "-Xshare:dump";
	struct cause cause;
	int r;

	if (dump->app.flags.cds)
		return log_error(dump->ctx, -EINVAL, "no archive can be made: %s" WAY_OUT,
				 why->text);
	log_warning(dump->ctx, "only the JDK's usual classes are archived: %s", why->text);
	r = java ? run_java((char *[]){ java, option, NULL }, MODE_VARIABLE "=off", &said, &cause)
		 : -ENOMEM;
	return r < 0 ? log_cause(dump->ctx, r, "the dump failed", &cause)
		     : settings_add(settings, KEYWORD_NONE, why->text);
}

static void warn_of_gaps(const struct image_dump *dump)
{
	const struct closure *closure = &dump->app.closure;

	if (app_omits_modules(&dump->app))
		log_warning(
			dump->ctx,
			"only the JDK's classes are archived: those of modules need jars, and JDK 25 or later");
	else if (closure_misses_classes(closure))
		log_warning(dump->ctx, "%s %s, so its classes are not archived%s",
			    path_within(closure->stop, dump->top)
				    ? closure->stop + strlen(dump->top) + 1
				    : closure->stop,
			    closure->why_stop,
			    closure->dropped ? ", nor those of the jars after it" : "");
}

/* The dump resolves the program's modules, and keeps no graph of them, which would name their jars.
 */
static int add_module_options(struct app *app)
{
	const struct strings *options = &app->command->options;

	if (!app->module_path || app_omits_modules(app))
		return 0;
	for (size_t i = 0; i < options->count; i++)
		if (starts_with(options->items[i], "--add-modules=") &&
		    strings_add(&app->flags.shaping, options->items[i]) < 0)
			return -ENOMEM;
	return strings_add(&app->flags.shaping, NO_GRAPH_OPTION);
}

static int dump_static(struct image_dump *dump, struct span trained)
{
	_cleanup_buffer_ struct buffer list = { 0 };
	_cleanup_buffer_ struct buffer bytes = { 0 };
	struct cause cause;
	int r;

	warn_of_gaps(dump);
	/* The main class may be in a directory, and the JDK's usual classes are then all. */
	if (add_module_options(&dump->app) < 0 ||
	    (trained.size == 0 && class_list_of_app(&silent_context, &dump->app, &list) == -ENOMEM))
		return -ENOMEM;
	/* JDK 17 leaves addresses of its own process in an archive. */
	process_fix_addresses(true);
	r = dump_from_list(&dump->dir, JSA_STATIC, trained.size > 0 ? trained : buffer_span(&list),
			   FOR_JAVA_ANY_MTIME, &dump->archive);
	process_fix_addresses(false);
	if (r < 0)
		return r;
	bytes = dump->archive.bytes;
	dump->archive.bytes = (struct buffer){ 0 };
	r = image_dump_pin(dump, &bytes, &cause);
	return r >= 0 || r == -ENOMEM
		       ? r
		       : log_error(dump->ctx, r, "this JDK's archives cannot be moved: %s" WAY_OUT,
				   cause.text);
}

static int save(const struct image_dump *dump, struct settings *settings)
{
	_cleanup_free_ char *path = path_join(dump->program->files.top, ARCHIVE_PATH);
	int r = path ? tree_write(path, 0644, buffer_span(&dump->archive.bytes)) : -ENOMEM;

	return r < 0 ? log_errno(dump->ctx, r, path)
		     : settings_add_archive(settings, dump->program, &dump->app, dump->top,
					    dump->archive.record.kind);
}

/* A run that fails only on the image's runtime shows a wrong image. One that cannot be repeated
 * does not. */
static int judge_second_run(const struct image_request *request, const struct program *program,
			    const struct training *training, struct cause *cause)
{
	struct cause other;
	int r = training_repeat(request, program, training, &other);

	if (r == TRAINING_FAILED)
		return cause_set(cause, NO_AOT_CACHE,
				 "that takes a second training run, and only the first succeeds");
	return r < 0 ? r
		     : log_error(program->files.ctx, -ECANCELED,
				 "the program runs on the whole JDK, and not on the image's: %s",
				 cause->text);
}

/*
 * A cache keeps the URLs of the modules' jars in its graph of modules, so a program would get some
 * that only its own process can open. With no graph it starts later than a static archive does.
 */
static bool wants_aot(const struct image_request *request, const struct program *program)
{
	return request->training.is_wanted && release_moves_aot_caches(request->jdk->feature) &&
	       program->module_path.count == 0;
}

static int try_aot(const struct image_request *request, const struct program *program,
		   const struct training *training, struct settings *settings, struct cause *cause)
{
	_cleanup_image_dump_ struct image_dump dump = { program->files.ctx, .program = program };
	int r;

	/* It would not see the cache's classes being loaded. */
	if (classlist_has(buffer_span(&training->classes), "sun/instrument/InstrumentationImpl"))
		return cause_set(cause, NO_AOT_CACHE, "the training run had an agent");
	r = image_dump_open(&dump, "aot", cause);
	if (r >= 0)
		r = aot_dump(&dump, request, cause);
	if (r == TRAINING_FAILED)
		r = judge_second_run(request, program, training, cause);
	return r < 0 ? r : save(&dump, settings);
}

int image_archive_dump(const struct image_request *request, const struct program *program,
		       const struct training *training, struct settings *settings)
{
	_cleanup_image_dump_ struct image_dump dump = { program->files.ctx, .program = program };
	bool is_aot = wants_aot(request, program);
	struct cause no_aot, cause;
	int r = is_aot ? try_aot(request, program, training, settings, &no_aot) : NO_AOT_CACHE;

	if (r != NO_AOT_CACHE && r != NO_ARCHIVE_SERVES)
		return r;
	r = image_dump_open(&dump, "static", &cause);
	if (r == NO_ARCHIVE_SERVES)
		return dump_base(&dump, &cause, settings);
	if (r < 0)
		return r;
	if (is_aot)
		log_warning(dump.ctx, "the image gets a static archive, and no AOT cache: %s",
			    no_aot.text);
	r = dump_static(&dump, buffer_span(&training->classes));
	return r < 0 ? r : save(&dump, settings);
}

int image_archive_verify(const struct program *program, const struct settings *settings,
			 const char *top, const char *launcher)
{
	_cleanup_buffer_ struct buffer said = { 0 };
	_cleanup_free_ char *path = path_join(top, launcher);
	const char *why;
	struct cause cause;
	int r = path ? settings_write(settings, program, SETTINGS_FOR_CHECK, top) : -ENOMEM;

	if (r < 0)
		return r;
	r = run_java((char *[]){ path, NULL }, MODE_VARIABLE "=auto", &said, &cause);
	why = settings->has_archive ? strstr(buffer_text(&said), SAYS_NO_ARCHIVE) : NULL;
	if (why)
		r = cause_set(&cause, -ENOTSUP, "%.*s", (int)strcspn(why, "\n"), why);
	return r < 0 ? log_cause(program->files.ctx, r, "the new image does not start", &cause) : 0;
}
