#include "image/aot.h"

#include "base/path.h"
#include "base/text.h"
#include "cds/dump/audit.h"
#include "cds/dump/train.h"
#include "format/class-log.h"
#include "image/split-packages.h"
#include "image/training.h"

struct aot {
	struct image_dump *dump;
	char *front;
	char *class_path; /* or NULL for the program's */
	char *profile;    /* the option */
	char *log, *cache;
};

static void aot_release(struct aot *aot)
{
	free(aot->front);
	free(aot->class_path);
	free(aot->profile);
	free(aot->log);
	free(aot->cache);
}

/* Options about modules, which start with two dashes, are the same at the dump as in every run. */
static int check_command(const struct image_dump *dump, struct cause *cause)
{
	const struct app *app = &dump->app;
	_cleanup_command_ struct java_command others = { 0 };
	_cleanup_(flags_release) struct flags flags = { 0 };

	for (size_t i = 0; i < dump->command.options.count; i++) {
		const char *option = dump->command.options.items[i];

		if ((!starts_with(option, "--") || strstr(option, "jdk.incubator.")) &&
		    strings_add(&others.options, option) < 0)
			return -ENOMEM;
	}
	if (flags_read(&app->image_options, &others, true, &flags) < 0)
		return -ENOMEM;
	if (flags.no_aot)
		return cause_set(cause, NO_AOT_CACHE, "the command has %.*s",
				 SPAN_ARGS(option_name(flags.no_aot)));
	if (closure_misses_classes(&app->closure) || app->closure.split ||
	    (app->closure.text_length == 0 && *app->class_path))
		return cause_set(cause, NO_AOT_CACHE, "the class path has more than plain jars");
	return 0;
}

/* HotSpot must not see a directory on the class path, even one with no class. */
static int choose_class_path(struct aot *aot)
{
	const struct app *app = &aot->dump->app;
	const char *last = app->class_path + app->closure.text_length;
	int r = split_packages_hide(aot->dump, &aot->front);

	if (r < 0 || (!aot->front && !app->closure.respelled && !*last))
		return r;
	aot->class_path =
		aot->front && app->command->kind == MAIN_JAR
			? strdup(aot->front)
			: text_format("%s%s%s%s%s", aot->front ? aot->front : "",
				      aot->front ? ":" : "", buffer_text(&app->closure.vm_text),
				      *last ? ":" DETOUR : "", last + (*last == ':'));
	return aot->class_path ? 0 : -ENOMEM;
}

static int name_files(struct aot *aot)
{
	const char *directory = aot->dump->dir.directory.path;

	aot->profile = text_format("-XX:AOTConfiguration=%s/profile", directory);
	aot->log = path_join(directory, CLASS_LOG_NAME);
	aot->cache = path_join(directory, ARCHIVE_NAME);
	return aot->profile && aot->log && aot->cache ? 0 : -ENOMEM;
}

static int record(const struct aot *aot, const struct image_request *request, struct cause *cause)
{
	_cleanup_strings_ struct strings options = { 0 };
	int r;

	if (strings_add(&options, "-XX:AOTMode=record") < 0 ||
	    strings_add(&options, aot->profile) < 0 ||
	    strings_take(&options, class_log_option(aot->log)) < 0)
		return -ENOMEM;
	r = training_run(request, aot->dump->program,
			 &(struct training_run){ &aot->dump->runtime, aot->dump->top,
						 aot->class_path, .recording = &options },
			 cause);
	return r == TRAINING_FAILED && aot->front
		       ? cause_set(
				 cause, NO_AOT_CACHE,
				 "jars share a package, and the program fails if that is kept out")
		       : r;
}

static int create(const struct aot *aot, struct cause *cause)
{
	static const char *const creating[] = { AOT_CREATE_OPTIONS };
	const struct program *program = aot->dump->program;
	_cleanup_strings_ struct strings options = { 0 };
	_cleanup_strings_ struct strings words = { 0 };
	_cleanup_buffer_ struct buffer said = { 0 };
	int r = program_options(program, aot->dump->top, &options);

	for (size_t i = 0; r >= 0 && i < options.count; i++)
		r = option_acts(options.items[i]) ? 0 : strings_add(&words, options.items[i]);
	for (size_t i = 0; r >= 0 && i < ARRAY_SIZE(creating); i++)
		r = strings_add(&words, creating[i]);
	if (r < 0 || strings_add(&words, aot->profile) < 0 ||
	    strings_take(&words, archive_option(JSA_AOT, aot->cache)) < 0 ||
	    program_main_words(program, aot->dump->top, aot->class_path, &words) < 0)
		return -ENOMEM;
	r = dump_directory_ask(&aot->dump->dir, (const char *const *)words.items, &said, cause);
	/* A run that takes the graph of modules from the cache would not print it. */
	if (r >= 0 && span_has(buffer_span(&said), "WARNING: "))
		return cause_set(cause, NO_AOT_CACHE, "java warns of the command's options");
	if (r == -ECANCELED)
		return NO_AOT_CACHE;
	return r < 0 ? log_cause(aot->dump->ctx, r, "the dump failed", cause) : 0;
}

static int audit(const struct aot *aot, struct cause *cause)
{
	struct image_dump *dump = aot->dump;
	_cleanup_doubts_ struct doubts doubts = { 0 };
	int r = cds_record_describe(&dump->archive.record, &dump->app, JSA_AOT);

	if (r >= 0)
		r = audit_classes(&dump->dir, aot->log, &dump->archive.record, &doubts, NULL);
	return r < 0 || doubts.classes.count == 0
		       ? r
		       : cause_set(cause, NO_AOT_CACHE, "%s", doubts.first.text);
}

int aot_dump(struct image_dump *dump, const struct image_request *request, struct cause *cause)
{
	_cleanup_(aot_release) struct aot aot = { .dump = dump };
	_cleanup_buffer_ struct buffer bytes = { 0 };
	int r = check_command(dump, cause);

	if (r >= 0)
		r = choose_class_path(&aot);
	if (r >= 0)
		r = name_files(&aot);
	if (r >= 0)
		r = record(&aot, request, cause);
	if (r >= 0)
		r = audit(&aot, cause);
	if (r >= 0)
		r = create(&aot, cause);
	if (r < 0)
		return r;
	r = file_load(aot.cache, SIZE_MAX, &bytes);
	if (r < 0)
		return log_errno(dump->ctx, r, aot.cache);
	r = image_dump_pin(dump, &bytes, cause);
	return r < 0 && r != -ENOMEM ? NO_AOT_CACHE : r;
}
