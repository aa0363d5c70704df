#include "java/class-graph.h"

#include "base/text.h"
#include "format/class-refs.h"
#include "java/jar-path.h"

struct visit {
	struct class_graph *graph;
	const struct class_node *from;
};

static char *class_file_of(const char *name)
{
	char *path = text_format("%s.class", name);

	for (size_t i = 0; path && name[i]; i++)
		if (name[i] == '.')
			path[i] = '/';
	return path;
}

int graph_jar_use(struct graph_jar *jar, const struct graph_jar *other)
{
	const struct graph_jar **added;

	if (!jar || !other || jar == other)
		return 0;
	for (size_t i = 0; i < jar->uses.count; i++)
		if (jar->uses.items[i] == other)
			return 0;
	added = ARRAY_ADD(&jar->uses);
	if (!added)
		return -ENOMEM;
	*added = other;
	return 0;
}

int graph_jar_read(const struct graph_jar *jar, const char *name, struct buffer *out,
		   struct cause *cause)
{
	const struct jar_entry *entry = jar_entries_find(&jar->entries, span_of(name));
	_cleanup_file_ struct file file = FILE_CLOSED;
	struct zip zip = { .file = &file, .start = jar->zip.start };
	int r;

	if (!entry)
		return 0;
	r = file_open(jar->path, &file);
	return r < 0 ? cause_errno(cause, r)
		     : zip_read(&zip, &entry->stored, CLASS_MAX_SIZE, out, cause);
}

int class_graph_add_jar(struct class_graph *graph, const char *path, struct zip *zip,
			struct graph_jar **out)
{
	struct graph_jar *jar = malloc(sizeof(*jar));
	struct graph_jar **slot = jar ? ARRAY_ADD(&graph->jars) : NULL;
	struct cause cause;
	int r;

	if (!slot) {
		free(jar);
		return -ENOMEM;
	}
	*jar = (struct graph_jar){ .path = strdup(path), .zip = *zip };
	*zip = (struct zip){ 0 };
	*out = *slot = jar;
	r = jar->path ? jar_entries_read(&jar->entries, &jar->zip, graph->release, &cause)
		      : -ENOMEM;
	jar->zip.file = NULL;
	return r < 0 ? log_cause(graph->ctx, r, path, &cause) : 0;
}

static struct class_node *node_by_name(struct class_graph *graph, struct span spelling)
{
	_cleanup_free_ char *name = class_name_text(spelling);
	struct class_node *node =
		name ? table_intern(&graph->by_name, span_of(name), sizeof(*node)) : NULL;

	if (node)
		node->name = (const char *)(node + 1);
	return node;
}

/* Finds the node, or makes it. NULL is -ENOMEM. */
static struct class_node *node_of(struct class_graph *graph, struct span spelling)
{
	struct class_node **known = table_intern(&graph->by_spelling, spelling, sizeof(*known));

	if (known && !*known)
		*known = node_by_name(graph, spelling);
	return known ? *known : NULL;
}

static bool is_class(const struct jar_entry *entry, struct span *name)
{
	return jar_path_is_class(entry->name, name) && !span_is(*name, "module-info");
}

int class_graph_offer(struct class_graph *graph, struct graph_jar *jar)
{
	for (size_t i = 0; i < jar->entries.count; i++) {
		struct class_node *node;
		struct span name;

		if (!is_class(&jar->entries.items[i], &name))
			continue;
		node = node_of(graph, name);
		if (!node)
			return -ENOMEM;
		if (!node->jar)
			node->jar = jar;
	}
	return 0;
}

int class_graph_reach(struct class_graph *graph, const struct class_node *from, struct span name,
		      const struct class_node **out)
{
	struct class_node *node = node_of(graph, name);

	if (!node)
		return -ENOMEM;
	if (!node->reached) {
		struct class_node **slot = ARRAY_ADD(&graph->nodes);
		int r;

		if (!slot)
			return -ENOMEM;
		*slot = node;
		node->reached = true;
		node->cause = from;
		r = graph->locate ? graph->locate(graph, node) : 0;
		if (r < 0)
			return r;
	}
	if (out)
		*out = node;
	return from ? graph_jar_use(from->jar, node->jar) : 0;
}

int class_graph_reach_all(struct class_graph *graph, const struct graph_jar *jar)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < jar->entries.count; i++) {
		struct span name;

		if (is_class(&jar->entries.items[i], &name))
			r = class_graph_reach(graph, NULL, name, NULL);
	}
	return r;
}

static int reach_named(void *data, struct span name)
{
	const struct visit *visit = data;

	return class_graph_reach(visit->graph, visit->from, name, NULL);
}

static int reach_references(struct visit *visit, struct span bytes, struct cause *cause)
{
	_cleanup_classfile_ struct classfile class = { 0 };
	int r = classfile_open(&class, bytes, cause);

	if (r < 0)
		return r;
	if (visit->graph->edges == EDGES_NEEDED)
		return class_refs(&class, reach_named, visit, cause);
	for (uint16_t i = 1; r >= 0 && i < class.pool_count; i++) {
		struct span name = classfile_named(&class, i, POOL_CLASS);

		if (class_name_valid(name, '/'))
			r = reach_named(visit, name);
	}
	return r;
}

int class_graph_follow(struct class_graph *graph, const struct class_node *node)
{
	_cleanup_free_ char *file = class_file_of(node->name);
	_cleanup_buffer_ struct buffer bytes = { 0 };
	struct cause cause = { "" };
	int r;

	if (!file || !node->jar)
		return file ? 0 : -ENOMEM;
	r = graph_jar_read(node->jar, file, &bytes, &cause);
	if (r < 0 && graph->edges == EDGES_NEEDED)
		return log_cause(graph->ctx, r, node->jar->path, &cause);
	if (r == 0 && jar_entries_find(&node->jar->entries, span_of(file)))
		r = reach_references(&(struct visit){ graph, node }, buffer_span(&bytes), &cause);
	if (r >= 0 || r == -ENOMEM || !cause.text[0])
		return r;

	/* The JVM could not load it either, so it needs nothing. */
	log_warning(graph->ctx, "%s: %s: %s", node->jar->path, file, cause.text);
	return 0;
}

void class_graph_release(struct class_graph *graph)
{
	for (size_t i = 0; i < graph->jars.count; i++) {
		struct graph_jar *jar = graph->jars.items[i];

		jar_entries_release(&jar->entries);
		zip_close(&jar->zip);
		free(jar->uses.items);
		free(jar->reason);
		free(jar->path);
		free(jar);
	}
	table_destroy(&graph->by_spelling, free);
	table_destroy(&graph->by_name, free);
	free(graph->nodes.items);
	free(graph->jars.items);
}
