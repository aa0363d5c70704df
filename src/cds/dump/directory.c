#include "cds/dump/directory.h"

#include <fcntl.h>
#include <signal.h>

#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "format/argfile.h"

enum {
	JAVA_TIME_LIMIT = 300,
	QUOTED_LINES = 3,
};

char *archive_option(enum jsa_kind kind, const char *path)
{
	return text_format("-XX:%s=%s", kind == JSA_AOT ? "AOTCache" : "SharedArchiveFile", path);
}

int dump_directory_open(const struct context *ctx, const struct app *app, const struct lock *lock,
			struct dump_directory *dir)
{
	int r;

	if (!option_can_name(lock->target))
		return log_error(
			ctx, -EINVAL,
			"%s: java cannot name a file whose path has a colon, a percent sign or a double quote",
			lock->target);
	*dir = (struct dump_directory){ .ctx = ctx, .app = app };
	r = atomic_directory_open(ctx, lock, &dir->directory);
	if (r < 0)
		return r;
	if (chmod(dir->directory.path, 0700) < 0)
		return log_errno(ctx, last_error(), dir->directory.path);
	return r;
}

void dump_directory_close(struct dump_directory *dir)
{
	atomic_directory_release(&dir->directory);
}

int dump_directory_write(const struct dump_directory *dir, const char *name, struct span content,
			 char **path)
{
	_cleanup_close_ int fd = -1;
	struct output output = { 0 };
	int r;

	*path = path_join(dir->directory.path, name);
	if (!*path)
		return -ENOMEM;
	/* java leaves its archives read-only. */
	unlink(*path);
	output.fd = fd = open(*path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	if (fd < 0)
		return log_errno(dir->ctx, last_error(), *path);
	output_write(&output, content);
	r = output_flush(&output);
	return r < 0 ? log_errno(dir->ctx, r, *path) : 0;
}

int java_clean_environment(struct strings *environment)
{
	static const char *const dropped[] = { "JAVA_TOOL_OPTIONS=", "JDK_JAVA_OPTIONS=",
					       "_JAVA_OPTIONS=", "JDK_AOT_VM_OPTIONS=",
					       "CLASSPATH=" };
	int r = strings_add(environment, MODE_VARIABLE "=off");

	for (char **variable = environ; r >= 0 && *variable; variable++) {
		bool keep = true;

		for (size_t i = 0; i < ARRAY_SIZE(dropped); i++)
			keep &= !starts_with(*variable, dropped[i]);
		if (keep)
			r = strings_add(environment, *variable);
	}
	return r;
}

/* They go in a file, since a class path can be longer than the kernel lets an argument be. */
static void write_arguments(const char *const *words, struct buffer *out)
{
	/* A crash must leave no report in the user's directory. */
	argfile_append(out, "-XX:+SuppressFatalErrorMessage");
	argfile_append(out, "-XX:-CreateCoredumpOnCrash");
	argfile_append(out, "-XX:-UsePerfData");
	for (; *words; words++)
		argfile_append(out, *words);
}

/* HotSpot gives its reason last, after any number of warnings. */
int java_quote_failure(int status, struct span output, struct cause *cause)
{
	struct span last[QUOTED_LINES] = { span_of(""), span_of(""), span_of("") };
	struct span line;

	for (struct lines lines = lines_of(output); lines_next(&lines, &line);) {
		memmove(last, last + 1, sizeof(last) - sizeof(*last));
		last[QUOTED_LINES - 1] =
			span_slice(line, 0, MIN(line.size, sizeof(cause->text) / QUOTED_LINES));
	}
	return cause_set(cause, -ECANCELED, "java exited with %d: %.*s %.*s %.*s", status,
			 SPAN_ARGS(last[0]), SPAN_ARGS(last[1]), SPAN_ARGS(last[2]));
}

int dump_directory_ask(const struct dump_directory *dir, const char *const *words,
		       struct buffer *output, struct cause *cause)
{
	_cleanup_strings_ struct strings environment = { 0 };
	_cleanup_strings_ struct strings argv = { 0 };
	_cleanup_buffer_ struct buffer arguments = { 0 };

	_cleanup_free_ char *argfile = NULL;
	int r;

	write_arguments(words, &arguments);
	if (arguments.failed || java_clean_environment(&environment) < 0)
		return cause_errno(cause, -ENOMEM);
	r = dump_directory_write(dir, "arguments", buffer_span(&arguments), &argfile);
	if (r < 0)
		return cause_set(cause, r, "cannot run java: %s", error_text(r));
	if (jdk_java_words(dir->app->jdk, &argv) < 0 ||
	    strings_take(&argv, text_format("@%s", argfile)) < 0)
		return cause_errno(cause, -ENOMEM);

	r = process_run(&(struct process){ argv.items, environment.items, output, JAVA_TIME_LIMIT,
					   .must_stop = dir->must_stop });

	if (r == -ETIME)
		return cause_set(cause, r, "java was stopped after %d seconds", JAVA_TIME_LIMIT);
	if (r < 0)
		return cause_set(cause, r, "cannot run java: %s", error_text(r));
	if (r == 128 + SIGHUP || r == 128 + SIGINT || r == 128 + SIGTERM || r == 128 + SIGKILL)
		return cause_set(cause, -EINTR, "java was interrupted");
	return r > 0 ? java_quote_failure(r, buffer_span(output), cause) : 0;
}

bool dump_has_main_module(const struct app *app)
{
	return app->command->kind == MAIN_MODULE && !app_omits_modules(app);
}

int dump_directory_java(const struct dump_directory *dir, const char *class_path,
			const char *const *options, struct buffer *output, struct cause *cause)
{
	const struct app *app = dir->app;
	_cleanup_strings_ struct strings words = { 0 };
	_cleanup_buffer_ struct buffer unheard = { 0 };

	if (strings_add_all(&words, &app->flags.shaping) < 0 ||
	    (*class_path &&
	     strings_take(&words, text_format(CLASS_PATH_PROPERTY "%s", class_path)) < 0) ||
	    (app->module_path && !app_omits_modules(app) &&
	     strings_take(&words, text_format("--module-path=%s", app->module_path)) < 0))
		return cause_errno(cause, -ENOMEM);
	/* java ignores whatever follows -version. */
	for (; *options; options++)
		if (strings_add(&words, *options) < 0)
			return cause_errno(cause, -ENOMEM);
	if (dump_has_main_module(app) &&
	    strings_take(&words, text_format("--module=%s", app->command->main)) < 0)
		return cause_errno(cause, -ENOMEM);
	return dump_directory_ask(dir, (const char *const *)words.items, output ? output : &unheard,
				  cause);
}
