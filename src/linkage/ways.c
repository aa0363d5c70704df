#include "linkage/ways.h"

int ways_add(struct ways *ways, size_t from, const struct code_source *jar,
	     const struct class_entry *class, size_t *place)
{
	struct way_node *node =
		*place > 0 ? &ways->nodes.items[*place - 1] : ARRAY_ADD(&ways->nodes);
	struct way_edge *edge;

	if (!node)
		return -ENOMEM;
	if (*place == 0) {
		*node = (struct way_node){ jar, .class = class };
		*place = ways->nodes.count;
	}
	node->is_entry |= from == FROM_OUTSIDE;
	if (from == FROM_OUTSIDE ||
	    (node->last_edge > 0 && ways->edges.items[node->last_edge - 1].from == from))
		return 0;
	edge = ARRAY_ADD(&ways->edges);
	if (!edge)
		return -ENOMEM;
	*edge = (struct way_edge){ from, node->last_edge };
	node->last_edge = ways->edges.count;
	return 0;
}

void ways_release(struct ways *ways)
{
	free(ways->nodes.items);
	free(ways->edges.items);
}
