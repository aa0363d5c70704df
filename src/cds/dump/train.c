#include "cds/dump/train.h"

#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "cds/dump/recording.h"
#include "format/class-log.h"
#include "format/classlist.h"

/* A copy of the command that has the full class path. */
static int with_full_class_path(const struct app *app, struct java_command *command)
{
	_cleanup_free_ char *class_path = app_full_class_path(app);
	struct cause cause;
	int r = class_path ? java_command_parse(&app->command->original, command, &cause) : -ENOMEM;

	return r < 0 ? r : java_command_set_class_path(command, class_path);
}

/* ARGV holds java and the options that make this a training run. */
static int run(const struct dump_directory *dir, struct strings *argv, bool any_status,
	       bool full_path)
{
	_cleanup_command_ struct java_command longer = { 0 };
	int r = full_path ? with_full_class_path(dir->app, &longer) : 0;

	if (r < 0 || java_command_words(full_path ? &longer : dir->app->command, argv) < 0)
		return -ENOMEM;
	r = process_run(&(struct process){ .argv = argv->items });
	if (r < 0)
		return log_errno(dir->ctx, r, argv->items[0]);
	if (r == 0 || any_status)
		return 0;
	return log_error(
		dir->ctx, -ECANCELED,
		"the training run exited with %d; pass --any-status if that is as it should be", r);
}

static int start_argv(const struct app *app, struct strings *argv)
{
	int r = jdk_java_words(app->jdk, argv);

	return r < 0 ? r : strings_add(argv, quiet_option(app->jdk->feature));
}

int train_list(const struct dump_directory *dir, bool any_status, struct buffer *list)
{
	_cleanup_recording_ struct recording recording = {
		path_join(dir->directory.path, "run.list"),
		path_join(dir->directory.path, "run.log")
	};
	_cleanup_recorded_ struct recorded recorded = { 0 };
	_cleanup_strings_ struct strings argv = { 0 };
	int r;

	if (!recording.list || !recording.log || start_argv(dir->app, &argv) < 0 ||
	    recording_options(&recording, dir->app, &argv) < 0)
		return -ENOMEM;
	r = run(dir, &argv, any_status, false);
	if (r < 0)
		return r;
	r = recording_read(&recording, dir->app, &recorded);
	if (r < 0)
		return log_errno(dir->ctx, r, "the training run's class list");
	classlist_join(&recorded.lines, list);
	return buffer_status(list);
}

/* The run also records how the methods behaved, which a class list cannot hold. */
static int train_aot(const struct dump_directory *dir, struct strings *argv, bool any_status,
		     bool full_path, const char *path)
{
	const struct app *app = dir->app;
	_cleanup_free_ char *profile =
		text_format("-XX:AOTConfiguration=%s/profile", dir->directory.path);
	_cleanup_free_ char *class_path =
		full_path ? app_full_class_path(app) : strdup(app->class_path);
	_cleanup_free_ char *output = archive_option(JSA_AOT, path);
	struct cause cause;
	int r;

	if (!profile || !class_path || !output || strings_add(argv, "-XX:AOTMode=record") < 0 ||
	    strings_add(argv, profile) < 0)
		return -ENOMEM;
	r = run(dir, argv, any_status, full_path);
	if (r < 0)
		return r;
	r = dump_directory_java(dir, class_path,
				(const char *[]){ AOT_CREATE_OPTIONS, profile, output, NULL }, NULL,
				&cause);
	return r < 0 ? log_cause(dir->ctx, r, "the dump failed", &cause) : 0;
}

int train_archive(const struct dump_directory *dir, bool any_status, enum jsa_kind kind,
		  const char *path, const char *log)
{
	bool full_path = app_needs_full_class_path(dir->app);
	_cleanup_strings_ struct strings argv = { 0 };
	int r = start_argv(dir->app, &argv);

	if (r < 0 || strings_take(&argv, class_log_option(log)) < 0)
		return -ENOMEM;
	if (kind == JSA_AOT)
		return train_aot(dir, &argv, any_status, full_path, path);
	r = strings_take(&argv, text_format("-XX:ArchiveClassesAtExit=%s", path));
	return r < 0 ? r : run(dir, &argv, any_status, full_path);
}
