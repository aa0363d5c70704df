#include "linkage/guards.h"

enum class_state {
	CLASS_UNSEEN,
	CLASS_GUARDED, /* so far, only a guard is known to lead to it */
	CLASS_REQUIRED,
};

struct guard_search {
	const struct subject *subject;
	struct table *required;
	struct table states; /* of the subject's classes */
	ARRAY(const struct parsed_class *) queue;
	enum class_state state; /* that the walk gives to what it reaches */
	const struct parsed_class *from;
};

static void guard_search_release(struct guard_search *search)
{
	table_destroy(&search->states, free);
	free(search->queue.items);
}

static const struct parsed_class *own_class(const struct guard_search *search, struct span name)
{
	const struct code_source *part = table_get(&search->subject->owners, name);
	const struct parsed_class *class = part ? code_source_find(part, name)->parsed : NULL;

	return class && !class->damage ? class : NULL;
}

static int mark(struct guard_search *search, const struct parsed_class *class,
		enum class_state limit)
{
	enum class_state *state = table_intern(&search->states, class->body.name, sizeof(*state));
	const struct parsed_class **added;

	if (!state || *state > limit)
		return state ? 0 : -ENOMEM;
	*state = search->state;
	added = ARRAY_ADD(&search->queue);
	if (added)
		*added = class;
	return added ? 0 : -ENOMEM;
}

/* Anyone may use a public class, whoever does so inside the jar. */
static int reach(void *data, struct span name)
{
	struct guard_search *search = data;
	const struct parsed_class *class = own_class(search, name);

	if (class && search->state == CLASS_GUARDED)
		return class->body.flags & ACC_PUBLIC ? 0 : mark(search, class, CLASS_UNSEEN);
	if (class)
		return mark(search, class, CLASS_GUARDED);
	return search->state == CLASS_GUARDED || name.size == 0 || table_get(search->required, name)
		       ? 0
		       : table_put(search->required, name, (void *)search->from);
}

/* Reflection loads the types of a class's members, and the verifier may load both sides of a use.
 */
static int visit_unguarded(const struct parsed_class *class, class_ref_fn *visit, void *data)
{
	int r = visit(data, class->body.super);

	for (size_t i = 0; r >= 0 && i < class->body.interfaces.count; i++)
		r = visit(data, class_list_at(&class->body, class->body.interfaces, i));
	for (size_t i = 0; i < class->body.members.count; i++)
		for (struct span rest = class->body.members.items[i].descriptor;
		     r >= 0 && rest.size > 0;)
			r = visit(data, type_take(&rest).name);
	for (size_t i = 0; r >= 0 && i < class->uses.count; i++) {
		const struct class_use *use = &class->uses.items[i];

		if (use_may_lack_class(use) || use->kind == USE_CAST)
			continue;
		r = visit(data, use->member.owner);
		if (r >= 0 && use->kind < OP_GETSTATIC)
			r = visit(data, use->other);
	}
	return r;
}

static int follow_queue(struct guard_search *search)
{
	int r = 0;

	while (r >= 0 && search->queue.count > 0) {
		search->from = search->queue.items[--search->queue.count];
		r = visit_unguarded(search->from, reach, search);
	}
	return r;
}

/* First come the classes that a guard leads to, and then all that the others lead to without one.
 */
int guards_find_required(const struct subject *subject, struct table *required)
{
	_cleanup_(guard_search_release) struct guard_search search = { subject, required,
								       .state = CLASS_GUARDED };
	int r = 0;

	for (size_t i = 0; i < subject->classes.count; i++) {
		const struct parsed_class *class = subject->classes.items[i].entry->parsed;

		for (size_t j = 0; r >= 0 && !class->damage && j < class->uses.count; j++) {
			const struct class_use *use = &class->uses.items[j];
			const struct parsed_class *used =
				use_may_lack_class(use) ? own_class(&search, use->member.owner)
							: NULL;

			if (used && used != class)
				r = mark(&search, used, CLASS_UNSEEN);
		}
	}
	if (r >= 0)
		r = follow_queue(&search);
	search.state = CLASS_REQUIRED;
	for (size_t i = 0; r >= 0 && i < subject->classes.count; i++) {
		const struct parsed_class *class = subject->classes.items[i].entry->parsed;

		r = class->damage ? 0 : mark(&search, class, CLASS_UNSEEN);
		if (r >= 0)
			r = follow_queue(&search);
	}
	return r;
}
