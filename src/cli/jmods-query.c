/* jvmdb jmods verify and jvmdb jmods list */
#include "cli/jmods-commands.h"
#include "cli/print.h"
#include "jmods/module/content.h"

static const char *const state_names[] = {
	[PACKAGED_ABSENT] = "absent",
	[PACKAGED_ORIGINAL] = "original",
	[PACKAGED_RESTORED] = "restored",
	[PACKAGED_STALE] = "stale",
};

/* A context that also keeps the errors and warnings, for the JSON. */
struct listener {
	const struct context *next;
	struct strings messages[LEVEL_INFO];
};

static void listener_release(struct listener *listener)
{
	for (size_t i = 0; i < ARRAY_SIZE(listener->messages); i++)
		strings_release(&listener->messages[i]);
}

static void listen_and_log(void *data, enum log_level level, const char *message)
{
	struct listener *listener = data;

	flockfile(stderr);
	if (level < LEVEL_INFO)
		strings_add(&listener->messages[level], message);
	funlockfile(stderr);
	listener->next->log(listener->next->data, level, message);
}

static void print_messages(struct json *json, const char *key, struct strings *messages)
{
	strings_sort(messages);
	json_open(json, key, '[');
	for (size_t i = 0; i < messages->count; i++)
		json_string(json, NULL, messages->items[i]);
	json_close(json, ']');
}

static int verify(const struct install *install, struct source *source)
{
	int r = source_open(install, TAKE_ORIGINALS, source);

	if (r < 0)
		return r;
	if (source->kind == SOURCE_BARE)
		return log_error(install->ctx, -ESTALE,
				 "%s: missing, so the jmods could be rebuilt only in part",
				 install->record_path);
	record_log_omissions(install, &source->record, LEVEL_INFO);
	return content_verify_all(source);
}

static int run_verify(const struct invocation *call)
{
	_cleanup_(listener_release) struct listener listener = { .next = call->ctx };
	const struct context listening = { listen_and_log, NULL, &listener };
	_cleanup_install_ struct install install = { 0 };
	_cleanup_packaged_ struct packaged packaged = { 0 };
	_cleanup_source_ struct source source = { 0 };
	struct json json = { 0 };
	int r = open_install(call, &install);

	if (r < 0)
		return r;
	r = packaged_scan(&install, NULL, &packaged);
	if (r < 0)
		return r;

	install.ctx = &listening;
	if (packaged.state == PACKAGED_STALE)
		log_warning(install.ctx, "%s: restored before the JDK last changed", packaged.path);
	r = verify(&install, &source);
	if (r < 0 && r != -ESTALE && r != -EBADMSG && r != -ENOEXEC)
		return r;

	if (flag_set(call, "json")) {
		json_open(&json, NULL, '{');
		json_string(&json, "jdk", install.files.home);
		json_bool(&json, "ok", r == 0);
		json_string(&json, "source", source_name(source.kind));
		json_string(&json, "jmods", state_names[packaged.state]);
		json_number(&json, "modules", (int64_t)install.image.modules.count);
		print_messages(&json, "errors", &listener.messages[LEVEL_ERROR]);
		print_messages(&json, "warnings", &listener.messages[LEVEL_WARNING]);
		json_close(&json, '}');
	}
	return r == 0 ? EXIT_YES : EXIT_NO;
}

static const char *how_kept(const struct module *module, const struct entry *entry)
{
	if (module_find_omission(module, span_of(entry->name)))
		return "stripped";
	return entry->form == FORM_INSTALLED ? "installed" : entry->is_delta ? "delta" : "whole";
}

/* JSON is an open array, or NULL. */
static void print_file(struct json *json, const char *module, const char *kept, const char *path,
		       const char *entry)
{
	if (!json) {
		print_row(module, kept, path, NULL);
		return;
	}
	json_open(json, NULL, '{');
	json_string(json, "module", module);
	json_string(json, "kept", kept);
	json_string(json, "path", path);
	json_string(json, "entry", entry);
	json_close(json, '}');
}

static int list_module(const struct source *source, const char *name, struct json *json)
{
	_cleanup_module_ struct module module = { 0 };
	int r = source_describe(source, name, &module);

	if (r < 0)
		return r;
	module_sort(&module);
	for (size_t i = 0; i < module.entries.count; i++) {
		const struct entry *entry = &module.entries.items[i];

		if (!entry_is_class(entry))
			print_file(json, name, how_kept(&module, entry),
				   entry->path ? entry->path : entry->name, entry->name);
	}
	for (size_t i = 0; i < module.omissions.count; i++) {
		const char *path = module.omissions.items[i].name;

		if (!module_find(&module, path))
			print_file(json, name, "omitted", path, path);
	}
	return 0;
}

/* Without a record, real jmods still tell exactly. */
static int open_for_list(const struct install *install, struct source *source)
{
	_cleanup_packaged_ struct packaged packaged = { 0 };
	int r = file_exists(install->record_path) ? 0 : packaged_scan(install, NULL, &packaged);

	return r < 0 ? r : source_open_best(install, &packaged, TAKE_ORIGINALS, source);
}

static int run_list(const struct invocation *call)
{
	const struct strings wanted = { call->operands.items + 1, call->operands.count - 1, 0 };
	struct json *json = flag_set(call, "json") ? &(struct json){ 0 } : NULL;
	_cleanup_install_ struct install install = { 0 };
	_cleanup_source_ struct source source = { 0 };
	int answer = EXIT_YES;
	int r = open_install(call, &install);

	if (r < 0)
		return r;
	r = open_for_list(&install, &source);
	if (r < 0)
		return r;
	if (source.kind == SOURCE_BARE)
		log_warning(call->ctx, "%s: missing, so each file's module is taken from a table",
			    install.record_path);
	for (size_t i = 0; i < wanted.count; i++)
		if (!jimage_module(&install.image, wanted.items[i]))
			answer = log_error(call->ctx, EXIT_NO, "%s: no module %s",
					   call->operands.items[0], wanted.items[i]);

	if (json)
		json_open(json, NULL, '[');
	for (size_t i = 0; r >= 0 && i < install.image.modules.count; i++) {
		const char *name = install.image.modules.items[i].name;

		if (wanted.count == 0 || strings_contain(&wanted, name))
			r = list_module(&source, name, json);
	}
	if (json)
		json_close(json, ']');
	return r < 0 ? r : answer;
}

static const struct flag flags[] = { FLAG_TREE, FLAG_ROOT, FLAG_JSON, { 0 } };

const struct command verify_command = {
	.name = "jmods verify",
	.synopsis = "[--tree DIR]... [--root DIR] JDK",
	.summary = "Tell whether every module can still be rebuilt",
	.flags = flags,
	.min_operands = 1,
	.max_operands = 1,
	.run = run_verify,
};

const struct command jmods_list_command = {
	.name = "jmods list",
	.synopsis = "[--tree DIR]... [--root DIR] JDK [MODULE...]",
	.summary = "List each module's files outside the jimage",
	.details =
		"A line has the module, how the file is kept (installed, delta or whole), and its path.\n"
		"Under --no-debug a file may also be stripped of its debug sections, or omitted.",
	.flags = flags,
	.min_operands = 1,
	.max_operands = MANY_OPERANDS,
	.run = run_list,
};
