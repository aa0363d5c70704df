#include "link/native/launcher.h"

#include "base/text.h"
#include "format/classfile.h"
#include "format/jmod.h"

static int find_main_class(const struct context *ctx, const char *request,
			   const struct java_module *module, struct span given, char **class)
{
	_cleanup_free_ char *name = NULL;
	_cleanup_free_ char *file = NULL;

	if (given.size == 0 && module->info.main_class.size == 0)
		return log_error(
			ctx, -EINVAL,
			"--launcher %s: module %.*s has no main class; write NAME=MODULE/CLASS",
			request, MODULE_NAME(module));
	*class = given.size > 0 ? span_dup(given) : class_name_text(module->info.main_class);
	name = *class ? class_name_internal(span_of(*class)) : NULL;
	file = name ? text_format("%s.class", name) : NULL;
	if (!file)
		return -ENOMEM;
	if (!link_module_resource(module, span_of(file)))
		return log_error(ctx, -EINVAL, "--launcher %s: module %.*s has no class %s",
				 request, MODULE_NAME(module), *class);
	return 0;
}

int launcher_script(const struct context *ctx, const char *request,
		    const struct module_set *modules, char **path, struct buffer *script)
{
	_cleanup_free_ char *class = NULL;
	_cleanup_free_ char *target = NULL;
	struct span rest = span_of(request);
	struct span name = span_split(&rest, '=');
	struct span module_name = span_split(&rest, '/');
	const struct java_module *module = module_set_find(modules, module_name);
	int r;

	if (!jmod_name_valid(name) || span_contains(name, '/') || module_name.size == 0)
		return log_error(ctx, -EINVAL,
				 "--launcher %s: write NAME=MODULE or NAME=MODULE/CLASS", request);
	if (!module)
		return log_error(ctx, -EINVAL, "--launcher %s: the image has no module %.*s",
				 request, SPAN_ARGS(module_name));
	r = find_main_class(ctx, request, module, rest, &class);
	if (r < 0)
		return r;
	target = text_format("%.*s/%s", SPAN_ARGS(module_name), class);
	if (!target)
		return -ENOMEM;

	/* Build scripts fill in that variable with sed. */
	buffer_printf(script, "#!/bin/sh\nJLINK_VM_OPTIONS=\n"
			      "exec \"$(dirname -- \"$0\")/java\" $JLINK_VM_OPTIONS -m ");
	shell_quote(script, target);
	buffer_printf(script, " \"$@\"\n");
	*path = text_format("bin/%.*s", SPAN_ARGS(name));
	return *path ? buffer_status(script) : -ENOMEM;
}
