#include "cds/dump/class-list.h"

#include "base/text.h"
#include "format/classlist.h"
#include "java/class-graph.h"
#include "jdk/modules.h"

enum {
	/* Those of Maven and Ant have a few dozen. */
	LAUNCHER_MAX_CLASSES = 200
};

static int offer_jar(struct class_graph *graph, const char *path)
{
	_cleanup_jar_ struct jar opened = JAR_CLOSED;
	struct graph_jar *jar;
	struct cause cause;
	int r = jar_open(&opened, path, &cause);

	if (r < 0)
		return log_cause(graph->ctx, r, path, &cause);
	r = class_graph_add_jar(graph, path, &opened.zip, &jar);
	return r < 0 ? r : class_graph_offer(graph, jar);
}

static int offer_jars(struct class_graph *graph, const struct app *app)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < app->closure.jars.count; i++)
		r = offer_jar(graph, app->closure.jars.items[i].real);
	return r;
}

static int reach_start(struct class_graph *graph, const struct app *app)
{
	int r = offer_jars(graph, app);

	if (r < 0)
		return r;
	if (app->main_class)
		return class_graph_reach(graph, NULL, span_of(app->main_class), NULL);
	for (size_t i = 0; r >= 0 && i < graph->jars.count; i++)
		r = class_graph_reach_all(graph, graph->jars.items[i]);
	return r;
}

static void append_name(struct buffer *list, const char *name)
{
	for (; *name; name++)
		buffer_append_byte(list, *name == '.' ? '/' : (uint8_t)*name);
	buffer_append_byte(list, '\n');
}

int class_list_of_app(const struct context *ctx, const struct app *app, struct buffer *list)
{
	/* A list must suit any JDK, so it follows no versioned entry. */
	_cleanup_(class_graph_release) struct class_graph graph = { ctx, .edges = EDGES_LIKELY };
	int r = reach_start(&graph, app);

	if (r < 0)
		return r;
	if (graph.nodes.count == 0 || !graph.nodes.items[0]->jar)
		return log_error(ctx, -ENOENT, "%s is in none of the jars that can be archived",
				 app->main_class ? app->main_class : "a class");
	for (size_t i = 0; r >= 0 && i < graph.nodes.count; i++) {
		append_name(list, graph.nodes.items[i]->name);
		r = class_graph_follow(&graph, graph.nodes.items[i]);
	}
	return r < 0 ? r : buffer_status(list);
}

/* A line that says where its class is from is about a loader of the program's own. */
static int find_in_jars(struct class_graph *graph, struct span list, bool *found)
{
	struct span line;
	int r = 0;

	for (struct lines lines = lines_of(list); r >= 0 && !*found && lines_next(&lines, &line);) {
		const struct class_node *node = NULL;

		*found = span_has(line, " source: ") || span_has(line, CLASSLIST_ORIGIN);
		r = class_graph_reach(graph, NULL, span_split(&line, ' '), &node);
		*found |= node && node->jar;
	}
	return r;
}

static int find_in_jdk(const struct context *ctx, const struct jdk *jdk, struct span list,
		       bool *found)
{
	_cleanup_jdk_modules_ struct jdk_modules modules = { 0 };
	struct cause cause;
	struct span line;
	int r = jdk_modules_open(ctx, jdk, &modules);

	for (struct lines lines = lines_of(list); r >= 0 && !*found && lines_next(&lines, &line);) {
		_cleanup_buffer_ struct buffer bytes = { 0 };
		int read = jdk_read_class(&modules, span_split(&line, ' '), &bytes, &cause);

		*found = read >= 0;
		r = read == -ENOMEM ? read : 0;
	}
	return r;
}

int class_list_check(const struct context *ctx, const struct app *app, struct span list,
		     const char *file)
{
	_cleanup_(class_graph_release) struct class_graph graph = { ctx, app->jdk->feature,
								    .edges = EDGES_LIKELY };
	bool found = false;
	int r = offer_jars(&graph, app);

	if (r >= 0)
		r = find_in_jars(&graph, list, &found);
	if (r < 0 || found)
		return r;
	r = find_in_jdk(ctx, app->jdk, list, &found);
	if (r >= 0 && !found)
		return log_error(ctx, -ENOENT, "%s: names no class of these jars or of the JDK",
				 file);
	if (r >= 0 && app->closure.jars.count > 0)
		log_warning(ctx, "%s: names no class of these jars, so only the JDK's are archived",
			    file);
	return r;
}

int class_list_warn_of_launcher(const struct context *ctx, const struct app *app,
				const char *subject)
{
	_cleanup_(class_graph_release) struct class_graph graph = { &silent_context,
								    .edges = EDGES_LIKELY };
	bool makes_loader = false;
	size_t own = 0;
	int r = reach_start(&graph, app);

	for (size_t i = 0; r >= 0 && i < graph.nodes.count && own <= LAUNCHER_MAX_CLASSES; i++) {
		const struct class_node *node = graph.nodes.items[i];

		own += node->jar != NULL;
		makes_loader |= streq(node->name, "java.net.URLClassLoader") ||
				streq(node->name, "java.security.SecureClassLoader");
		r = class_graph_follow(&graph, graph.nodes.items[i]);
	}
	if (r >= 0 && makes_loader && own <= LAUNCHER_MAX_CLASSES)
		log_warning(ctx,
			    "%s: the archive holds only a launcher of %zu classes, which loads the "
			    "rest by itself; each user's runs add those",
			    subject, own);
	return r == -ENOMEM ? r : 0;
}
