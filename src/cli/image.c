/* jvmdb image */
#include "image/image.h"

#include <fcntl.h>

#include "cli/cds-commands.h"

enum {
	USUAL_TRAINING_TIME = 300
};

static void print_list(struct json *json, const char *key, const struct strings *texts)
{
	json_open(json, key, '[');
	for (size_t i = 0; i < texts->count; i++)
		json_string(json, NULL, texts->items[i]);
	json_close(json, ']');
}

static void print_json(const struct image_report *report)
{
	struct json json = { 0 };

	json_open(&json, NULL, '{');
	json_string(&json, "launcher", report->launcher);
	json_number(&json, "size", (int64_t)report->size);
	json_number(&json, "archive_size", (int64_t)report->archive_size);
	print_list(&json, "modules", &report->modules);
	json_open(&json, "libraries", '[');
	for (size_t i = 0; i < report->libraries.count; i++) {
		json_open(&json, NULL, '{');
		json_string(&json, "name", report->libraries.items[i].name);
		json_string(&json, "path", report->libraries.items[i].path);
		json_close(&json, '}');
	}
	json_close(&json, ']');
	print_list(&json, "data", &report->data);
	json_close(&json, '}');
}

static void print_report(const struct image_report *report)
{
	print_row("launcher", report->launcher, NULL);
	printf("size\t%.1f MB, of which the archive has %.1f\nmodules", (double)report->size / 1e6,
	       (double)report->archive_size / 1e6);
	for (size_t i = 0; i < report->modules.count; i++) {
		putchar(i == 0 ? '\t' : ',');
		print_text(stdout, report->modules.items[i]);
	}
	putchar('\n');
	for (size_t i = 0; i < report->libraries.count; i++) {
		const struct system_library *library = &report->libraries.items[i];

		print_row("library", library->name, library->path ? library->path : "-", NULL);
	}
	for (size_t i = 0; i < report->data.count; i++)
		print_row("data", report->data.items[i], NULL);
}

static int check_usage(const struct invocation *call, const struct image_request *request)
{
	const struct training_request *training = &request->training;

	if (!request->output || !*request->output)
		return usage_error(call, "-o is needed");
	if ((training->any_status || training->options->count > 0) && !training->is_wanted)
		return usage_error(call, "--any-status and --train-option go with --train");
	for (size_t i = 0; i < training->options->count; i++)
		if (training->options->items[i][0] != '-')
			return usage_error(call, "--train-option takes one option of the JVM");
	if (flag_value(call, "train-time") && (!training->client || training->time_limit == 0))
		return usage_error(
			call, "--train-time takes a number of seconds, and goes with --train-with");
	if ((flag_value(call, "tag") || request->cmd->count > 0) && !request->oci)
		return usage_error(call, "--tag and --cmd go with --oci");
	return request->prefix && !request->tar && !request->oci
		       ? usage_error(call, "--prefix goes with --tar or --oci")
		       : 0;
}

/* 0 if TEXT is no such number. */
static unsigned read_seconds(const char *text)
{
	if (!text)
		return USUAL_TRAINING_TIME;
	return strlen(text) > 6 || text[strspn(text, "0123456789")]
		       ? 0
		       : (unsigned)strtoul(text, NULL, 10);
}

/* What the training run and jlink print is no part of the report, so it goes to stderr. */
static int make_aside(const struct context *ctx, const struct image_request *request,
		      struct image_report *report)
{
	_cleanup_close_ int saved = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	int r;

	if (saved < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
		return log_errno(ctx, last_error(), "standard output");
	r = image_make(ctx, request, report);
	return dup2(saved, STDOUT_FILENO) < 0 ? last_error() : r;
}

static int run(const struct invocation *call)
{
	_cleanup_command_ struct java_command command = { 0 };
	_cleanup_image_report_ struct image_report report = { 0 };
	_cleanup_jdk_ struct jdk jdk = { 0 };
	const struct image_request request = {
		.jdk = &jdk,
		.command = &command,
		.output = flag_value(call, "output"),
		.name = flag_value(call, "name"),
		.with = flag_values(call, "with"),
		.added = flag_values(call, "add"),
		.excluded = flag_values(call, "exclude"),
		.modules = flag_values(call, "add-modules"),
		.excluded_modules = flag_values(call, "exclude-modules"),
		.locales = flag_value(call, "include-locales"),
		.jlink_options = flag_value(call, "jlink-options"),
		.no_services = flag_set(call, "no-services"),
		.training = {
			.is_wanted = flag_set(call, "train") || flag_value(call, "train-with"),
			.any_status = flag_set(call, "any-status"),
			.options = flag_values(call, "train-option"),
			.client = flag_value(call, "train-with"),
			.time_limit = read_seconds(flag_value(call, "train-time")),
		},
		.no_archive = flag_set(call, "no-archive"),
		.tar = flag_value(call, "tar"),
		.oci = flag_value(call, "oci"),
		.tag = flag_value(call, "tag") ? flag_value(call, "tag") : "latest",
		.cmd = flag_values(call, "cmd"),
		.prefix = flag_value(call, "prefix"),
		.update = flag_set(call, "update"),
	};
	int r = check_usage(call, &request);

	if (r < 0)
		return r;
	r = read_java_command(call, 0, &command);
	if (r < 0)
		return r;
	r = jdk_open(call->ctx, flag_value(call, "jdk"), &jdk);
	if (r < 0)
		return r;
	r = make_aside(call->ctx, &request, &report);
	if (r >= 0)
		(flag_set(call, "json") ? print_json : print_report)(&report);
	return r;
}

static const struct command image_command = {
	.name = "image",
	.synopsis = "[--jdk JDK] [--name NAME] [--train] [--oci DIR] -o DIR -- ARG...",
	.summary = "Make a tree that runs one application anywhere",
	.details =
		"ARG... are java's own. The program's arguments among them are only for --train.",
	.flags = FLAGS(
		FLAG_CDS_JDK, { "output", 'o', "DIR", "the tree to make" },
		{ "name", 0, "NAME", "DIR/bin/NAME starts it" },
		{ "add", 0, "PATH[=PLACE]", "bring this along, whatever its mode" },
		{ "exclude", 0, "PATH", "leave this behind, and options that name it as they are" },
		{ "with", 0, "FILE", "one more jar or JNI library" },
		{ "train", 0, NULL, "run it, and archive the classes that it uses" },
		{ "train-with", 0, "COMMAND",
		  "train a server: run COMMAND beside it, then stop it" },
		{ "train-time", 0, "SECONDS", "the limit for that; by default 300" },
		{ "train-option", 0, "OPTION", "a JVM option for training only" }, FLAG_ANY_STATUS,
		{ "no-archive", 0, NULL, "make no archive" },
		{ "add-modules", 0, "LIST", "more modules of the JDK" },
		{ "exclude-modules", 0, "LIST", "leave out these modules" },
		{ "include-locales", 0, "LIST", "keep only these locales" },
		{ "no-services", 0, NULL, "leave out modules that are only looked for" },
		{ "jlink-options", 0, "TEXT", "link with these, in place of the usual ones" },
		{ "oci", 0, "DIR", "also write an OCI image layout" },
		{ "tag", 0, "TAG", "the tag of that; by default latest" },
		{ "cmd", 0, "ARG", "an argument that it starts with by default" },
		{ "tar", 0, "FILE", "also write the tree as a container's layer" },
		{ "prefix", 0, "PATH", "where those have the tree; by default /opt/NAME" },
		{ "update", 0, NULL, "replace an image at DIR if its inputs have changed" },
		FLAG_JSON),
	.min_operands = 1,
	.max_operands = MANY_OPERANDS,
	.run = run,
};

const struct command *const image_commands[] = { &image_command, NULL };
