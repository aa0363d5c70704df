#include "linkage/probes.h"

/* It ends the walks of a class, and the search. */
#define FOUND (-EEXIST)

struct probe_search {
	struct scope *scope;
	const struct probed_use *use;
	const struct way_node *user;
	struct class_set parents; /* of the class with the use, in its own jar */
};

static bool is_within(struct span package, struct span outer)
{
	return outer.size > 0 && span_has_prefix(package, outer) &&
	       (package.size == outer.size || package.data[outer.size] == '/');
}

/* A probe may be for a part of the library that is in another jar, as a back end of SLF4J is. */
static bool is_of_library(struct span probed, const struct probed_use *use)
{
	struct span package = class_package(probed);

	if (is_within(package, class_package(use->missing)) ||
	    is_within(class_package(use->missing), package))
		return true;
	for (; use->library && package.size > 0; package = class_package(package))
		if (table_get(&use->library->packages, package))
			return true;
	return false;
}

static struct span last_part(struct span package)
{
	size_t above = class_package(package).size;

	return span_slice(package, above + (above > 0), package.size);
}

/* One that picks may know a library by an earlier name, as org.apache.log4j is. */
static bool is_relevant(const struct probe_search *search, struct span probed)
{
	return is_of_library(probed, search->use) ||
	       (search->parents.hashes.count > 0 &&
		span_equal(last_part(class_package(probed)),
			   last_part(class_package(search->use->missing))));
}

static int try_probe(const struct probe_search *search, struct span name)
{
	const struct need *need = NULL;
	int r = is_relevant(search, name) ? scope_find(search->scope, name, &need) : 0;

	return r >= 0 && need && (need_is_missing(need) || need->is_undeclared) ? FOUND : r;
}

static int try_text(void *search, struct span text)
{
	_cleanup_free_ char *name = NULL;

	if (!text_names_class(text))
		return 0;
	name = class_name_internal(text);
	return name ? try_probe(search, span_of(name)) : -ENOMEM;
}

static int try_class(struct probe_search *search, const struct parsed_class *class)
{
	struct class_uses scratch = { 0 };
	const struct class_uses *uses = &scratch;
	struct cause cause;
	int r = class_data_texts(&class->data, try_text, search);

	if (r >= 0 && parsed_class_uses(class, &scratch, &uses, &cause) == -ENOMEM)
		r = -ENOMEM;
	for (size_t i = 0; r >= 0 && i < uses->count; i++)
		if (use_may_lack_class(&uses->items[i]))
			r = try_probe(search, uses->items[i].member.owner);
	free(scratch.items);
	return r;
}

/* *OUT is NULL if it is damaged. */
static int open_class(const struct probe_search *search, const struct code_source *jar,
		      struct span name, const struct parsed_class **out)
{
	struct parsed_class *class = NULL;
	int r = libraries_class(search->scope->libraries, jar, name, &class);

	*out = class && !class->damage ? class : NULL;
	return r;
}

static int try_if_asked(void *data, const struct member_ref *member)
{
	struct probe_search *search = data;
	const struct parsed_class *class = NULL;
	const struct need *need = NULL;
	int r = span_ends_with(member->descriptor, "Z") && !span_starts_with(member->owner, "[")
			? scope_find(search->scope, member->owner, &need)
			: 0;

	if (r >= 0 && need && need->source)
		r = open_class(search, need->source, member->owner, &class);
	return class ? try_class(search, class) : r;
}

static int try_node(struct probe_search *search, const struct way_node *node)
{
	const struct parsed_class *class;
	int r = open_class(search, node->jar, node->class->name, &class);

	if (class)
		r = try_class(search, class);
	return class && r >= 0 ? class_data_members(&class->data, try_if_asked, search) : r;
}

/*
 * Goes back from the use, and gives FOUND unless it gets out of the walk without passing a probe.
 * Of a node's edges the earliest is pushed last, so the shortest way is tried first.
 */
static int try_ways(struct probe_search *search, const struct ways *ways)
{
	_cleanup_free_ bool *is_seen = calloc(ways->nodes.count, sizeof(*is_seen));
	_cleanup_free_ size_t *stack = malloc(ways->nodes.count * sizeof(*stack));
	size_t count = 1;

	if (!is_seen || !stack)
		return -ENOMEM;
	stack[0] = search->use->user;
	is_seen[stack[0]] = true;
	while (count > 0) {
		const struct way_node *node = &ways->nodes.items[stack[--count]];
		int r = node == search->user && search->use->is_eager ? 0 : try_node(search, node);

		if (r == FOUND)
			continue;
		if (r < 0 || node->is_entry)
			return r;
		for (size_t at = node->last_edge; at > 0; at = ways->edges.items[at - 1].previous) {
			size_t from = ways->edges.items[at - 1].from;

			if (!is_seen[from])
				stack[count++] = from;
			is_seen[from] = true;
		}
	}
	return FOUND;
}

static int add_if_own(void *data, struct span name)
{
	struct probe_search *search = data;

	return code_source_find(search->user->jar, name) ? class_set_add(&search->parents, name)
							 : 0;
}

/* Few classes have a probe by name, and that is quicker to see than what they use. */
static int try_pickers(struct probe_search *search)
{
	const struct code_source *jar = search->user->jar;
	const struct span picked = search->user->class->name;
	const struct parsed_class *class;
	int r = open_class(search, jar, picked, &class);

	if (class)
		r = class_data_parents(&class->data, add_if_own, search);
	for (size_t i = 0; r >= 0 && search->parents.hashes.count > 0 && i < jar->classes.count;
	     i++) {
		r = open_class(search, jar, jar->classes.items[i].name, &class);
		if (!class || span_equal(class->body.name, picked))
			continue;
		r = class_data_texts(&class->data, try_text, search);
		if (r == FOUND && !class_set_is_named_by(&search->parents, &class->data))
			r = 0;
	}
	return r;
}

/* A class that is used from outside the walk has not been picked. */
int probes_guard(struct scope *scope, const struct ways *ways, const struct probed_use *use,
		 bool *answer)
{
	struct probe_search search = { scope, use, .user = &ways->nodes.items[use->user] };
	int r = try_ways(&search, ways);

	if (r >= 0 && !search.user->is_entry)
		r = try_pickers(&search);
	class_set_release(&search.parents);
	*answer = r == FOUND;
	return *answer ? 0 : r;
}
