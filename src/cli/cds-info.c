/* jvmdb cds info */
#include <inttypes.h>

#include "base/path.h"
#include "cds/base-archive.h"
#include "cds/inspect.h"
#include "cli/cds-commands.h"

enum {
	TEXT_SIZE = 2 * sizeof(struct digest) + 1
};

/* Each fact is a line that starts with its key, or a member of the JSON object if there is one. */
static void show_text(struct json *json, const char *key, const char *value)
{
	if (json)
		json_string(json, key, value);
	else if (value)
		print_row(key, value, NULL);
}

static void show_number(struct json *json, const char *key, uint64_t value)
{
	if (json)
		json_number(json, key, (int64_t)value);
	else
		printf("%s\t%" PRIu64 "\n", key, value);
}

/* The header's CRC, then each region's. */
static void show_crcs(struct json *json, const char *key, const struct jsa_crcs *crcs,
		      size_t regions)
{
	if (json)
		json_open(json, key, '[');
	else
		fputs(key, stdout);
	for (size_t i = 0; i <= regions; i++) {
		char text[TEXT_SIZE];

		snprintf(text, sizeof(text), "%08" PRIx32,
			 i == 0 ? crcs->header : crcs->regions[i - 1]);
		if (json)
			json_string(json, NULL, text);
		else
			printf("%c%s", i == 0 ? '\t' : ' ', text);
	}
	if (json)
		json_close(json, ']');
	else
		putchar('\n');
}

static int show_base(struct json *json, const struct jsa *layer, const char *home)
{
	struct base_archive base = { 0 };
	struct cause cause;
	int r = base_archive_check(layer, home, &base, &cause);

	if (r != -ENOMEM) {
		show_text(json, "base", base.path);
		show_crcs(json, "base_recorded", &layer->base_crcs, layer->region_count);
		if (base.readable)
			show_crcs(json, "base_present", &base.crcs, layer->region_count);
		show_text(json, "base_state", r < 0 ? cause.text : "matches");
	}
	free(base.path);
	return r == -ENOMEM ? r : 0;
}

static void show_flags(struct json *json, const struct strings *flags)
{
	if (json)
		json_open(json, "flags", '[');
	for (size_t i = 0; i < flags->count; i++)
		show_text(json, json ? NULL : "flag", flags->items[i]);
	if (json)
		json_close(json, ']');
}

/* ID or PATH may be NULL. */
static void show_jar(struct json *json, const struct jar_identity *id, const struct jsa_path *path)
{
	bool is_module = id ? id->is_module : path->is_module;
	uint64_t size = id ? id->size : path->size;
	char digest[TEXT_SIZE] = "-";
	char number[TEXT_SIZE];

	if (id)
		hex_encode(HASH_SPAN(id->digest), digest);
	if (!json) {
		snprintf(number, sizeof(number), "%" PRIu64, size);
		print_row(is_module ? "module" : "jar", id ? id->name : path_name(path->name),
			  number, digest, path ? path->name : "-", NULL);
		return;
	}
	json_open(json, NULL, '{');
	json_string(json, "name", id ? id->name : path_name(path->name));
	json_number(json, "size", (int64_t)size);
	json_string(json, "digest", id ? digest : NULL);
	json_string(json, "path", path ? path->name : NULL);
	json_bool(json, "module", is_module);
	json_close(json, '}');
}

static const struct jsa_path *bound_path(const struct inspection *inspection, size_t jar)
{
	for (size_t i = 0; i < MIN(inspection->record.slots.count, inspection->jsa.paths.count);
	     i++)
		if (inspection->record.slots.items[i] == (int)jar)
			return &inspection->jsa.paths.items[i];
	return NULL;
}

static void show_jars(struct json *json, const struct inspection *inspection)
{
	const struct jsa *jsa = &inspection->jsa;

	if (json)
		json_open(json, "jars", '[');
	for (size_t i = 0; i < inspection->record.jars.count; i++)
		show_jar(json, &inspection->record.jars.items[i].id, bound_path(inspection, i));
	for (size_t i = 1; !inspection->has_record && i < jsa->paths.count; i++)
		if (!jsa->paths.items[i].missing)
			show_jar(json, NULL, &jsa->paths.items[i]);
	if (json)
		json_close(json, ']');
}

/* For a layer: the JDK named, or the one that made it, or the usual one, or none. */
static int open_base_jdk(const struct invocation *call, const struct inspection *inspection,
			 struct jdk *jdk)
{
	if (flag_set(call, "jdk"))
		return jdk_open(call->ctx, flag_value(call, "jdk"), jdk);
	if (inspection->jsa.kind != JSA_DYNAMIC ||
	    (inspection->has_record &&
	     jdk_open(&silent_context, inspection->record.jdk_home, jdk) >= 0))
		return 0;
	return jdk_open(&silent_context, NULL, jdk) == -ENOMEM ? -ENOMEM : 0;
}

static int run_info(const struct invocation *call)
{
	_cleanup_inspection_ struct inspection inspection = { 0 };
	_cleanup_jdk_ struct jdk jdk = { 0 };
	struct json *json = flag_set(call, "json") ? &(struct json){ 0 } : NULL;
	const struct cds_record *record = &inspection.record;
	const struct jsa *jsa = &inspection.jsa;
	const char *path = call->operands.items[0];
	struct cause cause;
	int r = inspection_open(&inspection, path, &cause);

	if (r < 0)
		return log_cause(call->ctx, r, path, &cause);
	r = open_base_jdk(call, &inspection, &jdk);
	if (r < 0)
		return r;

	if (json)
		json_open(json, NULL, '{');
	show_text(json, "kind", jsa_kind_name(inspection.has_record ? record->kind : jsa->kind));
	show_number(json, "format", jsa->format);
	show_number(json, "size", jsa->bytes.size);
	show_number(json, "jdk", inspection.has_record ? record->jdk_feature : jsa->feature);
	show_text(json, "jdk_home", record->jdk_home);
	show_text(json, "vm", jsa->vm);
	show_text(json, "main", record->main);
	show_flags(json, &record->shaping);
	if (inspection.has_layout)
		show_crcs(json, "crcs", &jsa->crcs, jsa->region_count);
	if (inspection.has_layout && jsa->kind == JSA_DYNAMIC)
		r = show_base(json, jsa, jdk.home);
	show_jars(json, &inspection);
	if (json)
		json_close(json, '}');
	return r;
}

const struct command cds_info_command = {
	.name = "cds info",
	.synopsis = "[--jdk JDK] ARCHIVE",
	.summary = "Show an archive's kind, JDK, base and jars",
	.flags = FLAGS({ "jdk", 0, "JDK", "compare a layer with this JDK's base archive" },
		       FLAG_JSON),
	.min_operands = 1,
	.max_operands = 1,
	.run = run_info,
};
