#include "linkage/start-walk.h"

#include "java/optional-marks.h"
#include "linkage/guards.h"

void start_walk_release(struct start_walk *walk)
{
	ways_release(&walk->ways);
	table_destroy(&walk->places, free);
	free(walk->misses.items);
	free(walk->scratch.items);
}

static int reach(void *data, struct span name)
{
	struct start_walk *walk = data;
	const struct need *need = NULL;
	struct probed_use *miss;
	size_t *place;
	int r = name.size > 0 ? scope_find(walk->scope, name, &need) : 0;

	if (r < 0 || !need || need->in_jdk)
		return r;
	if (need->source) {
		place = table_intern(&walk->places, name, sizeof(*place));
		return place ? ways_add(&walk->ways, walk->current, need->source,
					code_source_find(need->source, name), place)
			     : -ENOMEM;
	}
	miss = ARRAY_ADD(&walk->misses);
	if (miss)
		*miss = (struct probed_use){ need->name, NULL, walk->current, walk->is_eager };
	return miss ? 0 : -ENOMEM;
}

static int follow(struct start_walk *walk, struct way_node node)
{
	const struct class_uses *uses;
	struct parsed_class *class;
	struct cause cause;
	int r = libraries_class(walk->scope->libraries, node.jar, node.class->name, &class);

	if (r < 0 || class->damage)
		return r;
	walk->is_eager = true;
	r = parsed_class_uses(class, &walk->scratch, &uses, &cause) == -ENOMEM
		    ? -ENOMEM
		    : class_data_parents(&class->data, reach, walk);
	for (size_t i = 0; r >= 0 && i < uses->count; i++) {
		const struct class_use *use = &uses->items[i];

		walk->is_eager = use->kind == USE_ASSIGN;
		if (!use_is_guarded(class, use) && use->kind != USE_CAST)
			r = reach(walk, use->member.owner);
	}
	return r;
}

int start_walk_run(struct start_walk *walk, struct span main_class)
{
	int r;

	walk->current = FROM_OUTSIDE;
	r = reach(walk, main_class);
	for (walk->current = 0; r >= 0 && walk->current < walk->ways.nodes.count; walk->current++)
		r = follow(walk, walk->ways.nodes.items[walk->current]);
	return r;
}

int start_walk_is_optional(const struct start_walk *walk, const struct probed_use *use,
			   bool *answer)
{
	_cleanup_optional_marks_ struct optional_marks marks = { 0 };

	if (optional_marks_read(&marks, walk->ways.nodes.items[use->user].jar) < 0 ||
	    optional_marks_in_pom(&marks, use->missing, use->library, answer) < 0)
		return -ENOMEM;
	return *answer ? 0 : probes_guard(walk->scope, &walk->ways, use, answer);
}
