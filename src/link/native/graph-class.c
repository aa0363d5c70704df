#include "link/native/graph-class.h"

#include <stdio.h>

#include "base/text.h"
#include "format/class-body.h"
#include "java/module-resolver.h"
#include "link/native/descriptor-code.h"

#define OLD_PACKAGES INTERNAL "jdk8_packages.dat"
#define MAP_METHOD "()" TYPE("java/util/Map")

struct graph_class {
	struct class_writer writer;
	const struct graph_interface *interface;
	const struct module_set *graph;
	const char *name;
};

static void graph_class_release(struct graph_class *class)
{
	class_writer_release(&class->writer);
}

static void spans_release(struct spans *spans)
{
	free(spans->items);
}

static int add_span(struct spans *spans, struct span span)
{
	struct span *added = ARRAY_ADD(spans);

	if (added)
		*added = span;
	return added ? 0 : -ENOMEM;
}

static int has_split_packages(struct graph_class *class)
{
	struct split_package split;
	int r = resolve_find_split(class->graph, &split);

	emit_int(&class->writer, (int16_t)(split.name.size > 0));
	return r;
}

static int has_incubator_modules(struct graph_class *class)
{
	bool any = false;

	for (size_t i = 0; i < class->graph->count; i++)
		any |= (class->graph->items[i]->info.resolution & RESOLUTION_INCUBATING) != 0;
	emit_int(&class->writer, any);
	return 0;
}

/* Each descriptor has a method of its own, since together they would be over a method's limit. */
#define DESCRIPTOR_METHOD "()" TYPE(DESCRIPTOR)

struct method_name {
	char text[32];
};

static struct method_name descriptor_method(size_t index)
{
	struct method_name name;

	snprintf(name.text, sizeof(name.text), "module%zu", index);
	return name;
}

static int module_descriptors(struct graph_class *class)
{
	emit_array(&class->writer, DESCRIPTOR, class->graph->count);
	for (size_t i = 0; i < class->graph->count; i++) {
		const struct method_name method = descriptor_method(i);

		emit_element(&class->writer, i);
		emit_member(&class->writer,
			    &(struct member){ OP_INVOKESTATIC, class->name, method.text,
					      DESCRIPTOR_METHOD, false });
		emit(&class->writer, OP_AASTORE);
	}
	return 0;
}

static int module_targets(struct graph_class *class)
{
	emit_array(&class->writer, boot_members[TARGET_NEW].owner, class->graph->count);
	for (size_t i = 0; i < class->graph->count; i++) {
		if (class->graph->items[i]->info.platform.size == 0)
			continue;
		emit_element(&class->writer, i);
		emit_new(&class->writer, boot_members[TARGET_NEW].owner);
		emit_string(&class->writer, class->graph->items[i]->info.platform);
		emit_call(&class->writer, TARGET_NEW);
		emit(&class->writer, OP_AASTORE);
	}
	return 0;
}

static int module_hashes(struct graph_class *class)
{
	emit_array(&class->writer, INTERNAL "ModuleHashes", class->graph->count);
	for (size_t i = 0; i < class->graph->count; i++) {
		if (class->graph->items[i]->info.hash_algorithm.size == 0)
			continue;
		emit_element(&class->writer, i);
		emit_hashes(&class->writer, &class->graph->items[i]->info);
		emit(&class->writer, OP_AASTORE);
	}
	return 0;
}

static int module_resolutions(struct graph_class *class)
{
	emit_array(&class->writer, boot_members[RESOLUTION_NEW].owner, class->graph->count);
	for (size_t i = 0; i < class->graph->count; i++) {
		if (class->graph->items[i]->info.resolution == 0)
			continue;
		emit_element(&class->writer, i);
		emit_new(&class->writer, boot_members[RESOLUTION_NEW].owner);
		emit_int(&class->writer,
			 (int16_t)(class->graph->items[i]->info.resolution & INT16_MAX));
		emit_call(&class->writer, RESOLUTION_NEW);
		emit(&class->writer, OP_AASTORE);
	}
	return 0;
}

typedef int list_names_fn(const struct graph_class *class, const struct java_module *module,
			  struct spans *names);

/* A Map from each module's name to the Set of the names that LIST gives for it. */
static int emit_map(struct graph_class *class, list_names_fn *list)
{
	emit_array(&class->writer, "java/util/Map$Entry", class->graph->count);
	for (size_t i = 0; i < class->graph->count; i++) {
		_cleanup_(spans_release) struct spans names = { 0 };

		if (list(class, class->graph->items[i], &names) < 0)
			return -ENOMEM;
		emit_element(&class->writer, i);
		emit_string(&class->writer, class->graph->items[i]->info.name);
		emit_name_set(&class->writer, &names);
		emit_call(&class->writer, MAP_ENTRY);
		emit(&class->writer, OP_AASTORE);
	}
	emit_call(&class->writer, MAP_OF_ENTRIES);
	return 0;
}

static int list_reads(const struct graph_class *class, const struct java_module *module,
		      struct spans *names)
{
	_cleanup_module_set_ struct module_set reads = { 0 };
	int r = resolve_reads(class->graph, module, &reads);

	for (size_t i = 0; r >= 0 && i < reads.count; i++)
		r = add_span(names, reads.items[i]->info.name);
	return r;
}

static bool is_for_all(const struct module_info *info, enum clause_kind kind, struct span package)
{
	FOR_EACH_CLAUSE (clause, info, kind)
		if (span_equal(clause->name, package))
			return clause->operands.count == 0;
	return false;
}

static int list_old_packages(const struct graph_class *class, const struct java_module *module,
			     bool exported, struct spans *names)
{
	for (size_t i = 0; i < module->packages.count && !(module->info.flags & MODULE_OPEN); i++) {
		struct span package = module->packages.items[i];
		_cleanup_free_ char *name = span_dup(package);

		if (!name || (strings_search(&class->interface->old_packages, name) &&
			      !is_for_all(&module->info, CLAUSE_OPENS, package) &&
			      is_for_all(&module->info, CLAUSE_EXPORTS, package) == exported &&
			      add_span(names, package) < 0))
			return -ENOMEM;
	}
	return 0;
}

static int list_concealed(const struct graph_class *class, const struct java_module *module,
			  struct spans *names)
{
	return list_old_packages(class, module, false, names);
}

static int list_exported(const struct graph_class *class, const struct java_module *module,
			 struct spans *names)
{
	return list_old_packages(class, module, true, names);
}

/* Each leaves its result on the stack, through EMIT or as a map of what LIST gives. */
static const struct graph_method {
	const char *name;
	const char *descriptor;
	int (*emit)(struct graph_class *class);
	list_names_fn *list;
} methods[] = {
	{ "hasSplitPackages", "()Z", .emit = has_split_packages },
	{ "hasIncubatorModules", "()Z", .emit = has_incubator_modules },
	{ "moduleDescriptors", "()[" TYPE(DESCRIPTOR), .emit = module_descriptors },
	{ "moduleTargets", "()[" TYPE(INTERNAL "ModuleTarget"), .emit = module_targets },
	{ "moduleHashes", "()[" TYPE(INTERNAL "ModuleHashes"), .emit = module_hashes },
	{ "moduleResolutions", "()[" TYPE(INTERNAL "ModuleResolution"),
	  .emit = module_resolutions },
	{ "moduleReads", MAP_METHOD, .list = list_reads },
	{ "concealedPackagesToOpen", MAP_METHOD, .list = list_concealed },
	{ "exportedPackagesToOpen", MAP_METHOD, .list = list_exported },
};

static const struct graph_method *find_method(const char *signature)
{
	for (const struct graph_method *method = methods; method < methods + ARRAY_SIZE(methods);
	     method++)
		if (starts_with(signature, method->name) &&
		    streq(signature + strlen(method->name), method->descriptor))
			return method;
	return NULL;
}

static int read_old_packages(struct entry_reader *reader, const struct java_module *base,
			     struct strings *packages)
{
	const struct link_entry *entry = link_module_resource(base, span_of(OLD_PACKAGES));
	struct span text = span_of("");
	struct span line;
	int r = entry ? entry_read_whole(reader, base, entry, &text) : 0;

	for (struct lines lines = lines_of(text); r >= 0 && lines_next(&lines, &line);)
		r = strings_take(packages, class_name_internal(line));
	strings_sort(packages);
	return r;
}

int graph_interface_open(struct entry_reader *reader, const struct java_module *base,
			 struct graph_interface *interface)
{
	int r = boot_api_methods(reader, base, SYSTEM_MODULES, &interface->methods);

	for (size_t i = 0; r >= 0 && i < interface->methods.count; i++)
		if (!find_method(interface->methods.items[i]))
			return boot_api_decline(reader, SYSTEM_MODULES,
						interface->methods.items[i]);
	return r < 0 ? r : read_old_packages(reader, base, &interface->old_packages);
}

void graph_interface_close(struct graph_interface *interface)
{
	strings_release(&interface->methods);
	strings_release(&interface->old_packages);
}

int graph_class_write(const struct graph_interface *interface, const struct module_set *graph,
		      const char *name, struct buffer *out)
{
	_cleanup_(graph_class_release) struct graph_class class = { .interface = interface,
								    graph,
								    name };
	struct class_writer *writer = &class.writer;

	emit(writer, OP_ALOAD_0);
	emit_call(writer, OBJECT_NEW);
	emit(writer, OP_RETURN);
	class_writer_add_method(writer, ACC_PUBLIC, "<init>", "()V");
	for (size_t i = 0; i < graph->count; i++) {
		const struct method_name method = descriptor_method(i);

		emit_descriptor(writer, graph->items[i]);
		emit(writer, OP_ARETURN);
		class_writer_add_method(writer, ACC_PRIVATE | ACC_STATIC, method.text,
					DESCRIPTOR_METHOD);
	}
	for (size_t i = 0; i < interface->methods.count; i++) {
		const struct graph_method *method = find_method(interface->methods.items[i]);

		if ((method->emit ? method->emit(&class) : emit_map(&class, method->list)) < 0)
			return -ENOMEM;
		emit(writer, ends_with(method->descriptor, "Z") ? OP_IRETURN : OP_ARETURN);
		class_writer_add_method(writer, ACC_PUBLIC, method->name, method->descriptor);
	}
	return class_writer_end(writer, name, SYSTEM_MODULES, out);
}
