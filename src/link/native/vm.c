#include "link/native/vm.h"

#include "base/text.h"

/* Those that jlink knows, in the order in which it writes them. It leaves any other's files. */
static const struct vm {
	const char *name;
	const char *directory;
	const char *library;
} vms[] = {
	{ "server", "server/", "/server/libjvm.so" },
	{ "client", "client/", "/client/libjvm.so" },
	{ "minimal", "minimal/", "/minimal/libjvm.so" },
};

static bool has_vm(const struct java_module *base, const struct vm *vm)
{
	for (size_t i = 0; i < base->contents->files.count; i++)
		if (span_ends_with(base->contents->files.items[i].name, vm->library))
			return true;
	return false;
}

int vm_check(const struct context *ctx, const char *name, const struct java_module *base)
{
	for (size_t i = 0; i < ARRAY_SIZE(vms); i++)
		if (streq(vms[i].name, name))
			return has_vm(base, &vms[i])
				       ? 0
				       : log_error(ctx, -ENOENT, "--vm %s: the JDK has no such JVM",
						   name);
	return log_error(ctx, -EINVAL, "--vm %s: it is server, client, minimal or all", name);
}

bool vm_is_others(const char *name, const char *path)
{
	for (size_t i = 0; i < ARRAY_SIZE(vms) && starts_with(path, "lib/"); i++)
		if (!streq(vms[i].name, name) && strstr(path, vms[i].directory))
			return true;
	return false;
}

void vm_write_config(const char *name, const struct java_module *base, struct span old,
		     struct buffer *out)
{
	while (old.size > 0) {
		struct span line = span_split(&old, '\n');

		line = span_split(&line, '\r');
		if (span_starts_with(line, "#"))
			buffer_printf(out, "%.*s\n", SPAN_ARGS(line));
	}
	buffer_printf(out, "-%s KNOWN\n", name);
	for (size_t i = 0; i < ARRAY_SIZE(vms); i++)
		if (!streq(vms[i].name, name) && has_vm(base, &vms[i]))
			buffer_printf(out, "-%s ALIASED_TO -%s\n", vms[i].name, name);
}
