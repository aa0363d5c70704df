#include "image/aot.h"

#include <fcntl.h>

#include "base/path.h"
#include "base/text.h"
#include "cds/dump/audit.h"
#include "cds/dump/train.h"
#include "format/class-log.h"
#include "format/classlist.h"
#include "image/launcher/settings.h"
#include "image/training.h"

struct aot {
	struct image_dump *dump;
	const char *top;  /* as the JVMs are to know it */
	char *class_path; /* or NULL for the program's */
	char *profile;    /* the option */
	char *run_log, *create_log, *cache;
};

static void aot_release(struct aot *aot)
{
	free(aot->class_path);
	free(aot->profile);
	free(aot->run_log);
	free(aot->create_log);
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
	if (app_omits_modules(app))
		return cause_set(cause, NO_AOT_CACHE, "the module path has a directory");
	if (closure_misses_classes(&app->closure) || app->closure.split)
		return cause_set(cause, NO_AOT_CACHE, "the class path has more than plain jars");
	return 0;
}

/* The graph of modules keeps the places of their jars, so the JVMs are to know only the pinned
 * ones. */
static int pin_top(const struct image_dump *dump)
{
	_cleanup_close_ int top = open(dump->top, O_PATH | O_DIRECTORY | O_CLOEXEC);
	_cleanup_close_ int pinned = top < 0 ? -1 : fcntl(top, F_DUPFD, PINNED_DESCRIPTOR);

	return pinned == PINNED_DESCRIPTOR
		       ? take_fd(&pinned)
		       : log_error(dump->ctx, -EMFILE, "descriptor %d is not to be had",
				   PINNED_DESCRIPTOR);
}

static int name_files(struct aot *aot)
{
	const struct app *app = &aot->dump->app;
	const char *directory = aot->dump->dir.directory.path;

	if (app->closure.respelled &&
	    !(aot->class_path = text_format("%s%s", buffer_text(&app->closure.vm_text),
					    app->class_path + app->closure.text_length)))
		return -ENOMEM;
	aot->profile = text_format("-XX:AOTConfiguration=%s/profile", directory);
	aot->run_log = path_join(directory, CLASS_LOG_NAME);
	aot->create_log = path_join(directory, "cached");
	aot->cache = path_join(directory, ARCHIVE_NAME);
	return aot->profile && aot->run_log && aot->create_log && aot->cache ? 0 : -ENOMEM;
}

static int record(const struct aot *aot, const struct image_request *request, struct cause *cause)
{
	_cleanup_strings_ struct strings options = { 0 };

	if (strings_add(&options, "-XX:AOTMode=record") < 0 ||
	    strings_add(&options, aot->profile) < 0 ||
	    strings_take(&options, class_log_option(aot->run_log)) < 0)
		return -ENOMEM;
	return training_run(
		request, aot->dump->program,
		&(struct training_run){ &aot->dump->runtime, aot->top, aot->class_path, &options },
		cause);
}

static int create(const struct aot *aot, struct cause *cause)
{
	static const char *const creating[] = { AOT_CREATE_OPTIONS };
	const struct program *program = aot->dump->program;
	_cleanup_strings_ struct strings options = { 0 };
	_cleanup_strings_ struct strings words = { 0 };
	_cleanup_buffer_ struct buffer said = { 0 };
	int r = program_options(program, aot->top, &options);

	for (size_t i = 0; r >= 0 && i < options.count; i++)
		r = option_acts(options.items[i]) ? 0 : strings_add(&words, options.items[i]);
	for (size_t i = 0; r >= 0 && i < ARRAY_SIZE(creating); i++)
		r = strings_add(&words, creating[i]);
	if (r < 0 || strings_add(&words, aot->profile) < 0 ||
	    strings_take(&words, archive_option(JSA_AOT, aot->cache)) < 0 ||
	    strings_take(&words, class_log_option(aot->create_log)) < 0 ||
	    program_main_words(program, aot->top, aot->class_path, &words) < 0)
		return -ENOMEM;
	r = dump_directory_ask(&aot->dump->dir, (const char *const *)words.items, &said, cause);
	if (r == -ECANCELED)
		return NO_AOT_CACHE;
	return r < 0 ? log_cause(aot->dump->ctx, r, "the dump failed", cause) : 0;
}

/* HotSpot has left out some of what the run loaded, such as all of a signed jar. */
static int audit(const struct aot *aot, struct cause *cause)
{
	struct image_dump *dump = aot->dump;
	_cleanup_doubts_ struct doubts doubts = { 0 };
	_cleanup_mapping_ struct mapping log = { 0 };
	struct logged_class class;
	int r = cds_record_describe(&dump->archive.record, &dump->app, JSA_AOT);

	if (r >= 0)
		r = audit_classes(&dump->dir, aot->run_log, &dump->archive.record, &doubts, NULL);
	if (r < 0)
		return r;
	r = mapping_open(aot->create_log, &log);
	if (r < 0)
		return log_errno(dump->ctx, r, aot->create_log);
	for (struct lines lines = lines_of(log.bytes); class_log_next(&lines, &class);) {
		_cleanup_free_ char *name = text_replace(span_dup(class.name), '.', '/');

		if (!name)
			return -ENOMEM;
		if (class.by_app_loader && strings_search(&doubts.classes, name))
			return cause_set(
				cause, NO_AOT_CACHE,
				"%s shares its package with another jar, or might not be loaded from its own",
				name);
	}
	return 0;
}

int aot_dump(struct image_dump *dump, const struct image_request *request, struct cause *cause)
{
	_cleanup_(aot_release) struct aot aot = { dump, .top = dump->top };
	_cleanup_buffer_ struct buffer bytes = { 0 };
	_cleanup_close_ int pinned = -1;
	int r = check_command(dump, cause);

	if (r >= 0 && dump->app.module_path) {
		r = pinned = pin_top(dump);
		aot.top = PINNED_TOP;
	}
	if (r >= 0)
		r = name_files(&aot);
	if (r >= 0)
		r = record(&aot, request, cause);
	if (r >= 0)
		r = create(&aot, cause);
	if (r >= 0)
		r = audit(&aot, cause);
	if (r < 0)
		return r;
	r = file_load(aot.cache, SIZE_MAX, &bytes);
	if (r < 0)
		return log_errno(dump->ctx, r, aot.cache);
	r = image_dump_pin(dump, &bytes, cause);
	return r < 0 && r != -ENOMEM ? NO_AOT_CACHE : r;
}
