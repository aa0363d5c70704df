/* The classes that a walk has reached, each with all those that lead to it. */
#pragma once

#include "java/code-source.h"

/* What leads to a class that is used from outside the walk. */
#define FROM_OUTSIDE SIZE_MAX

struct way_node {
	const struct code_source *jar;
	const struct class_entry *class;
	bool is_entry;    /* it is used from outside */
	size_t last_edge; /* counted from 1, or 0 */
};

struct way_edge {
	size_t from;     /* a node */
	size_t previous; /* that leads to the same class; counted from 1, or 0 */
};

/* A zeroed one is empty. */
struct ways {
	ARRAY(struct way_node) nodes; /* in the order in which they were reached */
	ARRAY(struct way_edge) edges;
};

/*
 * Notes that the node FROM leads to a CLASS of JAR. *PLACE is that class's node, counted from 1,
 * and is set if it is 0. It gives 0 or -ENOMEM.
 */
int ways_add(struct ways *ways, size_t from, const struct code_source *jar,
	     const struct class_entry *class, size_t *place);
void ways_release(struct ways *ways);
