/* The classes that some classes name, those that they name, and so on, with the jar of each. */
#pragma once

#include "base/table.h"
#include "java/jar.h"

/* It holds no descriptor, since a graph may have thousands. */
struct graph_jar {
	char *path;
	struct zip zip;
	struct jar_entries entries;
	ARRAY(const struct graph_jar *) uses;
	/* The rest is for whoever adds the jar to set. */
	struct digest digest;
	uint64_t rank;
	/* The class or service file that brought it in, and the class that needed that; or NULL. */
	char *reason;
	const char *needed_by;
};

struct class_node {
	const char *name;      /* a.b.C */
	struct graph_jar *jar; /* or NULL, as for a class of the JDK */
	bool reached;
	bool missing;
	const struct class_node *cause; /* the first that named it, or NULL if it was asked for */
};

enum graph_edges {
	EDGES_NEEDED, /* all that class_refs() finds, so an entry that cannot be read is an error */
	EDGES_LIKELY, /* the constant pool's classes: a guess at what a run loads */
};

struct class_graph {
	const struct context *ctx;
	unsigned release; /* of the JDK, or 0 to take no versioned entry */
	enum graph_edges edges;
	/* If set, it is told of each class when that is first reached, and may change its jar. */
	int (*locate)(struct class_graph *graph, struct class_node *node);
	ARRAY(struct graph_jar *) jars;
	ARRAY(struct class_node *) nodes; /* those reached, in the order of discovery */
	struct table by_name;
	struct table by_spelling; /* as class files name it, which saves converting that */
};

void class_graph_release(struct class_graph *graph);

/* Takes ZIP over, whose file must be open. */
int class_graph_add_jar(struct class_graph *graph, const char *path, struct zip *zip,
			struct graph_jar **out);
/* Makes JAR the jar of each of its classes that has none yet. */
int class_graph_offer(struct class_graph *graph, struct graph_jar *jar);
/* FROM names the class, with dots or slashes. FROM and OUT may be NULL. */
int class_graph_reach(struct class_graph *graph, const struct class_node *from, struct span name,
		      const struct class_node **out);
int class_graph_reach_all(struct class_graph *graph, const struct graph_jar *jar);
/* Reaches the classes that NODE names. A walk does this for each of the nodes in turn. */
int class_graph_follow(struct class_graph *graph, const struct class_node *node);

/* Leaves OUT empty if there is no such entry. */
int graph_jar_read(const struct graph_jar *jar, const char *name, struct buffer *out,
		   struct cause *cause);
/* Notes that JAR needs OTHER. Either may be NULL. */
int graph_jar_use(struct graph_jar *jar, const struct graph_jar *other);
