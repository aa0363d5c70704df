#include "cds/queue/job.h"

#include <inttypes.h>

#include "base/text.h"
#include "cds/cache/memo.h"

enum type {
	TYPE_NUMBER,
	TYPE_DIGEST,
	TYPE_TEXT,
	TYPE_TEXTS, /* a field for each */
};

#define AT(member) offsetof(struct dump_job, member)

static const struct field {
	const char *name;
	enum type type;
	size_t offset;
} layout[] = {
	{ "name", TYPE_TEXT, AT(name) },
	{ "jdk", TYPE_TEXT, AT(jdk_home) },
	{ "main-kind", TYPE_NUMBER, AT(main_kind) },
	{ "main", TYPE_TEXT, AT(command.main) },
	{ "directory", TYPE_TEXT, AT(command.directory) },
	{ "option", TYPE_TEXTS, AT(command.options) },
	{ "ext-agent", TYPE_TEXT, AT(ext.agent_option) },
	{ "ext-directory", TYPE_TEXTS, AT(ext.directories) },
	{ "ext-jar", TYPE_TEXTS, AT(ext.jars) },
	{ "ext-witness", TYPE_TEXTS, AT(ext.witnesses) },
	{ "keeps-class-path", TYPE_NUMBER, AT(keeps_class_path) },
	{ "key", TYPE_DIGEST, AT(key) },
	{ "identity", TYPE_DIGEST, AT(identity) },
	{ "stamp", TYPE_DIGEST, AT(stamp) },
	{ "kind", TYPE_NUMBER, AT(kind) },
	{ "kind-is-fixed", TYPE_NUMBER, AT(kind_is_fixed) },
	{ "dumps", TYPE_NUMBER, AT(dumps) },
	{ "archive", TYPE_TEXT, AT(archive) },
	{ "archive-kind", TYPE_NUMBER, AT(archive_kind) },
	{ "archive-list", TYPE_DIGEST, AT(archive_list) },
	{ "recorded", TYPE_NUMBER, AT(report.recorded) },
	{ "cut-short", TYPE_NUMBER, AT(report.cut_short) },
	{ "long", TYPE_NUMBER, AT(report.is_long) },
	{ "running", TYPE_NUMBER, AT(report.is_running) },
	{ "heap", TYPE_NUMBER, AT(report.heap) },
	{ "run-shared", TYPE_NUMBER, AT(report.shared) },
	{ "run-unshared", TYPE_NUMBER, AT(report.unshared) },
	{ "shared", TYPE_NUMBER, AT(lesson.shared) },
	{ "unshared", TYPE_NUMBER, AT(lesson.unshared) },
	{ "hidden", TYPE_NUMBER, AT(lesson.hidden) },
	{ "fresh", TYPE_NUMBER, AT(lesson.fresh) },
	{ "tries", TYPE_NUMBER, AT(tries) },
	{ "why", TYPE_TEXT, AT(why) },
};

static int identify(struct dump_job *job, const struct app *app)
{
	job->stamp = app_stat_digest(app);
	return app_identity(app, JSA_STATIC, &job->identity);
}

int dump_job_describe(struct dump_job *job, const struct app *app, const char *name)
{
	job->name = strdup(name);
	job->jdk_home = strdup(app->jdk->home);
	job->main_kind = app->command->kind;
	job->command.main = strdup(app->command->main);
	/* A layer names its jars as its run did. */
	if (job->kind == JSA_DYNAMIC && app->command->directory &&
	    !(job->command.directory = strdup(app->command->directory)))
		return -ENOMEM;
	job->keeps_class_path = keeps_class_path();
	if (!job->name || !job->jdk_home || !job->command.main ||
	    flags_for_dump(app->command, &job->command.options) < 0 ||
	    strings_take(&job->command.options,
			 text_format(CLASS_PATH_PROPERTY "%s", app->class_path)) < 0 ||
	    (app->ext && ext_jars_copy(app->ext, &job->ext) < 0))
		return -ENOMEM;
	return identify(job, app);
}

static int write_field(const struct field *field, const void *value, struct strings *fields)
{
	char digits[2 * sizeof(struct digest) + 1];
	const struct strings *texts = value;
	const uint64_t *number = value;
	char *const *text = value;
	int r = 0;

	switch (field->type) {
	case TYPE_NUMBER:
		return *number ? strings_take(fields,
					      text_format("%s=%" PRIu64, field->name, *number))
			       : 0;
	case TYPE_DIGEST:
		hex_encode((struct span){ value, sizeof(struct digest) }, digits);
		return strings_take(fields, text_format("%s=%s", field->name, digits));
	case TYPE_TEXT:
		return *text ? strings_take(fields, text_format("%s=%s", field->name, *text)) : 0;
	default:
		for (size_t i = 0; r >= 0 && i < texts->count; i++)
			r = strings_take(fields,
					 text_format("%s=%s", field->name, texts->items[i]));
		return r;
	}
}

int dump_job_write(const struct dump_job *job, struct strings *fields)
{
	int r = 0;

	for (const struct field *field = layout; r >= 0 && field < layout + ARRAY_SIZE(layout);
	     field++)
		r = write_field(field, (const char *)job + field->offset, fields);
	return r;
}

static int read_field(enum type type, const char *text, void *value)
{
	struct digest *digest = value;

	switch (type) {
	case TYPE_NUMBER:
		*(uint64_t *)value = strtoull(text, NULL, 10);
		return 0;
	case TYPE_DIGEST:
		if (strlen(text) != 2 * sizeof(*digest))
			return -EBADMSG;
		for (size_t i = 0; i < sizeof(*digest); i++)
			digest->bytes[i] = (uint8_t)strtoul(
				(char[]){ text[2 * i], text[2 * i + 1], '\0' }, NULL, 16);
		return 0;
	case TYPE_TEXT:
		free(*(char **)value);
		*(char **)value = strdup(text);
		return *(char **)value ? 0 : -ENOMEM;
	default:
		return strings_add(value, text);
	}
}

int dump_job_read(struct dump_job *job, const struct strings *fields)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < fields->count; i++) {
		struct span text = span_of(fields->items[i]);
		struct span name = span_split(&text, '=');

		for (const struct field *field = layout; field < layout + ARRAY_SIZE(layout);
		     field++)
			if (span_is(name, field->name) && fields->items[i][name.size] == '=')
				r = read_field(field->type, fields->items[i] + name.size + 1,
					       (char *)job + field->offset);
	}
	if (r < 0)
		return r;
	return job->name && job->jdk_home && job->command.main && job->main_kind <= MAIN_MODULE &&
			       job->kind <= JSA_AOT &&
			       job->ext.jars.count == job->ext.witnesses.count
		       ? 0
		       : -EBADMSG;
}

void dump_job_release(struct dump_job *job)
{
	app_close(&job->app);
	jdk_close(&job->jdk);
	java_command_release(&job->command);
	ext_jars_release(&job->ext);
	free(job->name);
	free(job->jdk_home);
	free(job->archive);
	free(job->why);
	*job = (struct dump_job){ 0 };
}

int dump_job_open(struct dump_job *job, const struct cache *cache, struct cause *cause)
{
	_cleanup_jar_memo_ struct jar_memo memo = { 0 };
	_cleanup_free_ char *class_path = NULL;
	const struct exact_options options = { &memo,
					       .ext = job->ext.agent_option ? &job->ext : NULL };
	int r = job->jdk.home ? 0 : jdk_open_home(job->jdk_home, &job->jdk, cause);

	job->command.kind = (enum main_kind)job->main_kind;
	job->command.from_vm = true;
	if (r < 0)
		return r;
	/* This process may have another environment than the run had. */
	if (setenv(CLASS_PATH_VARIABLE, job->keeps_class_path ? "keep" : "", true) < 0 ||
	    java_command_class_path(&job->command, &class_path) < 0)
		return -ENOMEM;
	memo_load(cache, class_path, &memo);
	app_close(&job->app);
	r = app_open_exact(&job->app, &job->jdk, &job->command, &options, cause);
	return r < 0 ? r : identify(job, &job->app);
}
