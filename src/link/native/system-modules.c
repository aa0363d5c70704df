#include "link/native/system-modules.h"

#include "base/text.h"
#include "format/class-body.h"
#include "java/module-resolver.h"
#include "link/native/descriptor-code.h"
#include "link/native/graph-class.h"
#include "link/native/options.h"

#define ALL_GRAPH SYSTEM_MODULES "$all"
#define DEFAULT_GRAPH SYSTEM_MODULES "$default"
#define GRAPH_GETTER "()" TYPE(SYSTEM_MODULES)
#define NAMES_GETTER "()[" STRING_TYPE

struct generator {
	const struct context *ctx;
	const struct module_set *modules;
	struct java_module *base;
	enum binding binding;
	struct graph_interface interface;
	struct strings main_modules;
	struct strings classes; /* that of the default graph, and then one for each main module */
};

static void generator_release(struct generator *generator)
{
	graph_interface_close(&generator->interface);
	strings_release(&generator->main_modules);
	strings_release(&generator->classes);
}

/* WRITTEN is the result of writing the BYTES. */
static int put_class(struct generator *generator, const char *class, int written,
		     struct buffer *bytes)
{
	_cleanup_free_ char *name = text_format("%s.class", class);

	if (written == -E2BIG)
		return decline(generator->ctx,
			       "the descriptors of these %zu modules do not fit in a class",
			       generator->modules->count);
	return written < 0 || !name ? -ENOMEM : link_module_put(generator->base, name, bytes);
}

static int put_graph(struct generator *generator, const struct module_set *graph, const char *class)
{
	_cleanup_buffer_ struct buffer bytes = { 0 };

	return put_class(generator, class,
			 graph_class_write(&generator->interface, graph, class, &bytes), &bytes);
}

/* Resolves GRAPH, which holds the roots, as the JVM would. It is named CLASS unless it has all. */
static int add_graph(struct generator *generator, struct module_set *graph, const char *class)
{
	int r = resolve_closure(generator->ctx, generator->modules, generator->binding, graph);

	if (r < 0)
		return r;
	if (graph->count == generator->modules->count)
		return strings_add(&generator->classes, ALL_GRAPH);
	r = put_graph(generator, graph, class);
	return r < 0 ? r : strings_add(&generator->classes, class);
}

static int add_default_graph(struct generator *generator)
{
	_cleanup_module_set_ struct module_set graph = { 0 };

	return resolve_default_roots(generator->modules, &graph) < 0
		       ? -ENOMEM
		       : add_graph(generator, &graph, DEFAULT_GRAPH);
}

static int add_main_graph(struct generator *generator, struct java_module *module)
{
	_cleanup_free_ char *class =
		text_format(SYSTEM_MODULES "$%zu", generator->main_modules.count);
	_cleanup_module_set_ struct module_set graph = { 0 };

	if (!class || module_set_add(&graph, module) < 0 ||
	    strings_take(&generator->main_modules, span_dup(module->info.name)) < 0)
		return -ENOMEM;
	return add_graph(generator, &graph, class);
}

static void add_graph_getter(struct class_writer *writer, const char *method, const char *class)
{
	emit_new(writer, class);
	emit_member(writer, &(struct member){ OP_INVOKESPECIAL, class, "<init>", "()V", false });
	emit(writer, OP_ARETURN);
	class_writer_add_method(writer, ACC_STATIC, method, GRAPH_GETTER);
}

static void add_names_getter(struct class_writer *writer, const char *method, char *const *names,
			     size_t count)
{
	emit_array(writer, "java/lang/String", count);
	for (size_t i = 0; i < count; i++) {
		emit_element(writer, i);
		emit_name(writer, span_of(names[i]));
		emit(writer, OP_AASTORE);
	}
	emit(writer, OP_ARETURN);
	class_writer_add_method(writer, ACC_STATIC, method, NAMES_GETTER);
}

static int add_map(struct generator *generator)
{
	_cleanup_class_writer_ struct class_writer writer = { 0 };
	_cleanup_buffer_ struct buffer bytes = { 0 };
	size_t count = generator->main_modules.count;

	add_graph_getter(&writer, "allSystemModules", ALL_GRAPH);
	add_graph_getter(&writer, "defaultSystemModules", generator->classes.items[0]);
	add_names_getter(&writer, "moduleNames", generator->main_modules.items, count);
	add_names_getter(&writer, "classNames", generator->classes.items + 1, count);
	return put_class(generator, SYSTEM_MODULES_MAP,
			 class_writer_end(&writer, SYSTEM_MODULES_MAP, NULL, &bytes), &bytes);
}

static int check_map(struct entry_reader *reader, const struct java_module *base)
{
	static const char *const known[] = { "<init>()V", "allSystemModules" GRAPH_GETTER,
					     "defaultSystemModules" GRAPH_GETTER,
					     "moduleNames" NAMES_GETTER,
					     "classNames" NAMES_GETTER };
	_cleanup_strings_ struct strings methods = { 0 };
	int r = boot_api_methods(reader, base, SYSTEM_MODULES_MAP, &methods);

	for (size_t i = 0; r >= 0 && i < methods.count; i++) {
		size_t j = 0;

		while (j < ARRAY_SIZE(known) && !streq(known[j], methods.items[i]))
			j++;
		if (j == ARRAY_SIZE(known))
			return boot_api_decline(reader, SYSTEM_MODULES_MAP, methods.items[i]);
	}
	return r;
}

static int check_jdk(const struct link_jdk *jdk, struct generator *generator)
{
	_cleanup_entry_reader_ struct entry_reader reader = { .jdk = jdk };
	int r = boot_api_check(&reader, generator->base);

	if (r >= 0)
		r = check_map(&reader, generator->base);
	return r < 0 ? r : graph_interface_open(&reader, generator->base, &generator->interface);
}

int system_modules_add(const struct link_jdk *jdk, const struct module_set *modules)
{
	_cleanup_(generator_release) struct generator generator = {
		jdk->install->ctx,
		modules,
		module_set_find(modules, span_of(JAVA_BASE)),
		.binding = binding_at_boot(jdk->release),
	};
	int r = check_jdk(jdk, &generator);

	if (r < 0)
		return r;
	r = put_graph(&generator, modules, ALL_GRAPH);
	if (r < 0)
		return r;
	r = add_default_graph(&generator);
	for (size_t i = 0; r >= 0 && i < modules->count; i++)
		if (modules->items[i]->info.main_class.size > 0)
			r = add_main_graph(&generator, modules->items[i]);
	return r < 0 ? r : add_map(&generator);
}
