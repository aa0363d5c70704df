#include "link/native/report.h"

#include <ctype.h>

#include "base/path.h"
#include "base/text.h"
#include "format/classfile.h"

/* As Path.toUri() has it, with no empty part, but with any that is . or .. */
static void append_path(struct buffer *out, const char *path)
{
	for (struct span rest = span_of(path); rest.size > 0;) {
		struct span part = span_split(&rest, '/');

		buffer_append(out, span_of(part.size > 0 ? "/" : ""));
		for (size_t i = 0; i < part.size; i++)
			buffer_printf(out,
				      isalnum(part.data[i]) ||
						      strchr("-_.!~*'():@&=+$,;", part.data[i])
					      ? "%c"
					      : "%%%02X",
				      part.data[i]);
	}
}

static bool is_runtime_link(const struct link_jdk *jdk)
{
	return jdk->source && jdk->source->kind == SOURCE_RUNTIME_LINK;
}

static int append_module(const struct link_jdk *jdk, const struct java_module *module,
			 struct buffer *out)
{
	const char *within =
		jdk->jmods && jdk->named_jmods ? path_within(module->path, jdk->jmods) : NULL;
	const char *path = within ? jdk->named_jmods : module->path;
	_cleanup_free_ char *directory = NULL;

	utf8_append_modified(out, module->info.name);
	if (module->form == MODULE_IN_IMAGE) {
		buffer_printf(out, " jrt:/%.*s (%s)\n", MODULE_NAME(module),
			      is_runtime_link(jdk) ? "run-time image" : "jmod-less");
		return 0;
	}
	if (path[0] != '/' && !(directory = getcwd(NULL, 0)))
		return log_errno(jdk->install->ctx, last_error(), ".");
	buffer_append(out, span_of(" file://"));
	append_path(out, directory ? directory : "");
	append_path(out, path);
	append_path(out, within ? within : "");
	buffer_append(out, span_of(module->form == MODULE_DIRECTORY ? "/\n" : "\n"));
	return 0;
}

static bool has_clause(const struct java_module *module, enum clause_kind kind, struct span name)
{
	FOR_EACH_CLAUSE (clause, &module->info, kind)
		if (span_equal(clause->name, name))
			return true;
	return false;
}

static void append_users(const struct module_set *modules, struct span service, struct buffer *out)
{
	bool used = false;

	for (size_t i = 0; i < modules->count; i++)
		if (has_clause(modules->items[i], CLAUSE_USES, service)) {
			buffer_append(out, span_of(used ? "," : " used by "));
			utf8_append_modified(out, modules->items[i]->info.name);
			used = true;
		}
	buffer_append(out, span_of(used ? "\n" : " not used by any observable module\n"));
}

static int append_providers(const struct module_set *modules, const char *service,
			    struct buffer *out)
{
	_cleanup_free_ char *internal = class_name_internal(span_of(service));

	for (size_t i = 0; internal && i < modules->count; i++)
		if (has_clause(modules->items[i], CLAUSE_PROVIDES, span_of(internal))) {
			buffer_append(out, span_of("  "));
			utf8_append_modified(out, modules->items[i]->info.name);
			buffer_printf(out, " provides %s", service);
			append_users(modules, span_of(internal), out);
		}
	return internal ? 0 : -ENOMEM;
}

int report_write(const struct link_jdk *jdk, const struct module_set *modules, struct buffer *out)
{
	_cleanup_strings_ struct strings services = { 0 };
	int r = 0;

	if (is_runtime_link(jdk))
		buffer_append(out, span_of("Linking based on the current run-time image\n"));
	for (size_t i = 0; r >= 0 && i < modules->count; i++) {
		r = append_module(jdk, modules->items[i], out);
		FOR_EACH_CLAUSE (provides, &modules->items[i]->info, CLAUSE_PROVIDES)
			if (r >= 0)
				r = strings_take(&services, class_name_text(provides->name));
	}
	strings_sort(&services);
	buffer_append(out, span_of(services.count > 0 ? "\nProviders:\n" : ""));
	for (size_t i = 0; r >= 0 && i < services.count; i++)
		r = append_providers(modules, services.items[i], out);
	return r < 0 ? r : buffer_status(out);
}
