#include "linkage/new-needs.h"

#include "base/text.h"
#include "linkage/calls.h"
#include "linkage/probes.h"
#include "linkage/resolve.h"
#include "linkage/walk.h"

struct use_search {
	struct new_needs *needs;
	const struct subject *subject; /* the old jar, and then the new one */
	const struct code_sources *lost;
};

static bool is_outside(const struct use_search *search, struct span class)
{
	return class.size > 0 && !class_is_reserved(class) &&
	       !table_get(&search->subject->owners, class);
}

static uint64_t package_key(struct span user, struct span class)
{
	return span_hash(user) * 31 + span_hash(class_package(class));
}

static int note_package(struct use_search *search, size_t class, struct span used)
{
	uint64_t key = package_key(subject_file(search->subject)->classes.items[class].name, used);

	return table_intern(&search->needs->known, span_of_number(&key), 0) ? 0 : -ENOMEM;
}

static bool is_lost(const struct use_search *search, struct span class)
{
	for (size_t i = 0; search->lost && i < search->lost->count; i++)
		if (code_source_find(search->lost->items[i], class))
			return true;
	return false;
}

static int note_use(struct use_search *search, struct new_use noted)
{
	const struct class_use *use = &noted.use;
	uint64_t key = (call_key(&use->member) * 31 + use->kind) * 31 +
		       (use->kind < OP_GETSTATIC ? span_hash(use->other) : 0);
	struct span spelled = span_of_number(&key);
	struct new_use *added;

	if (!is_outside(search, use->member.owner) &&
	    (use->kind >= OP_GETSTATIC || !is_outside(search, use->other)))
		return 0;
	if (is_lost(search, use->member.owner))
		return 0;
	if (search->subject != &search->needs->replacement->new_subject)
		return table_intern(&search->needs->known, spelled, 0)
			       ? note_package(search, noted.class, use->member.owner)
			       : -ENOMEM;
	if (table_get(&search->needs->known, spelled))
		return 0;
	added = ARRAY_ADD(&search->needs->uses);
	if (added)
		*added = noted;
	return added ? 0 : -ENOMEM;
}

static int note_parent(struct use_search *search, size_t class, struct span name)
{
	return note_use(search, (struct new_use){ class, { .member.owner = name }, true });
}

static int note_uses(struct use_search *search, const struct subject *subject)
{
	const struct code_source *jar = subject_file(subject);
	int r = 0;

	search->subject = subject;
	for (size_t i = 0; r >= 0 && i < jar->classes.count; i++) {
		const struct parsed_class *class = jar->classes.items[i].parsed;

		if (class->damage)
			continue;
		r = note_parent(search, i, class->body.super);
		for (size_t j = 0; r >= 0 && j < class->body.interfaces.count; j++)
			r = note_parent(search, i,
					class_list_at(&class->body, class->body.interfaces, j));
		for (size_t j = 0; r >= 0 && j < class->uses.count; j++)
			r = note_use(search, (struct new_use){ i, .use = class->uses.items[j] });
	}
	return r;
}

static int add_edge(void *data, struct span name)
{
	struct new_needs *needs = data;
	const struct code_source *jar = needs->replacement->new_jar;
	const struct class_entry *entry = code_source_find(jar, name);
	size_t *edge = entry ? ARRAY_ADD(&needs->edges) : NULL;

	if (edge)
		*edge = (size_t)(entry - jar->classes.items);
	return entry && !edge ? -ENOMEM : 0;
}

int new_needs_note(struct new_needs *needs, const struct subject *old,
		   const struct code_sources *lost)
{
	return note_uses(&(struct use_search){ needs, .lost = lost }, old);
}

int new_needs_find(struct new_needs *needs)
{
	const struct code_source *jar = needs->replacement->new_jar;
	int r = note_uses(&(struct use_search){ .needs = needs }, &needs->replacement->new_subject);
	struct cause cause;

	if (r < 0 || needs->uses.count == 0)
		return r;
	needs->starts = calloc(jar->classes.count + 1, sizeof(*needs->starts));
	for (size_t i = 0; needs->starts && i < jar->classes.count; i++) {
		const struct parsed_class *class = jar->classes.items[i].parsed;

		if (!class->damage && class_data_refs(&class->data, NAME_DESCRIBED, add_edge, needs,
						      &cause) == -ENOMEM)
			return -ENOMEM;
		needs->starts[i + 1] = needs->edges.count;
	}
	return needs->starts ? optional_marks_read(&needs->marks, jar) : -ENOMEM;
}

void new_needs_release(struct new_needs *needs)
{
	table_destroy(&needs->known, free);
	free(needs->uses.items);
	free(needs->starts);
	free(needs->edges.items);
	optional_marks_release(&needs->marks);
}

/* The classes of the new jar that one user leads to. */
struct reach {
	const struct new_needs *needs;
	struct scope *scope;
	struct ways ways;
	size_t *places;       /* in those, for each class; 0 if it is not reached */
	size_t named_count;   /* of the first nodes, which the user names itself */
	struct table guarded; /* a key for each class and package that a probe is known to guard */
	bool is_whole; /* the way through other libraries has been followed too, or does not count
			*/
};

static void reach_release(struct reach *reach)
{
	table_destroy(&reach->guarded, free);
	ways_release(&reach->ways);
	free(reach->places);
}

static int reach_class(struct reach *reach, size_t from, size_t class)
{
	const struct code_source *jar = reach->needs->replacement->new_jar;

	return ways_add(&reach->ways, from, jar, &jar->classes.items[class], &reach->places[class]);
}

/* Some other jar may hide the new one's class. */
static int reach_named(void *data, struct span name)
{
	struct reach *reach = data;
	const struct code_source *jar = reach->needs->replacement->new_jar;
	const struct class_entry *entry = code_source_find(jar, name);
	const struct need *need = NULL;
	int r = entry ? scope_find(reach->scope, name, &need) : 0;

	if (r >= 0 && need && need->source == jar)
		r = reach_class(reach, FROM_OUTSIDE, (size_t)(entry - jar->classes.items));
	return r;
}

/* Follows the nodes from FIRST on. */
static int reach_onward(struct reach *reach, size_t first)
{
	const struct new_needs *needs = reach->needs;

	for (size_t i = first; i < reach->ways.nodes.count; i++) {
		size_t class = (size_t)(reach->ways.nodes.items[i].class -
					needs->replacement->new_jar->classes.items);

		for (size_t j = needs->starts[class]; j < needs->starts[class + 1]; j++)
			if (reach_class(reach, i, needs->edges.items[j]) < 0)
				return -ENOMEM;
	}
	return 0;
}

static int reach_directly(struct reach *reach)
{
	const struct subject *subject = reach->scope->subject;
	struct cause cause;
	int r = 0;

	for (size_t i = 0; r >= 0 && i < subject->classes.count; i++)
		if (!subject->classes.items[i].entry->parsed->damage)
			r = class_data_refs(&subject->classes.items[i].entry->parsed->data,
					    NAME_CONSTANT, reach_named, reach, &cause);
	reach->named_count = reach->ways.nodes.count;
	return r < 0 ? r : reach_onward(reach, 0);
}

/* A program may come to the new jar only through its other libraries. */
static int reach_whole(struct reach *reach)
{
	_cleanup_scope_ struct scope scope = scope_of(reach->scope->loader, reach->scope->subject);
	size_t first = reach->ways.nodes.count;
	int r = scope_open(&scope, EDGES_LIKELY);

	for (size_t i = 0; r >= 0 && i < scope.needs.count; i++) {
		const struct need *need = scope.needs.items[i];

		if (need->source == reach->needs->replacement->new_jar)
			r = reach_named(reach, need->name);
		else if (need_is_external(&scope, need))
			r = walk_follow(&scope, need, EDGES_LIKELY, NULL);
	}
	reach->is_whole = true;
	return r < 0 ? r : reach_onward(reach, first);
}

/* It is no news if the old class of that NAME used a package of which the user has nothing. */
static int drop_if_lacked(struct scope *scope, const struct new_needs *needs, struct span name,
			  struct failure *failure)
{
	uint64_t key = package_key(name, failure->missing->name);
	_cleanup_code_sources_ struct code_sources sources = { 0 };
	int r;

	if (!table_get(&needs->known, span_of_number(&key)))
		return 0;
	r = sight_package(scope, class_package(failure->missing->name), DISTANCE_UNDECLARED,
			  &sources);
	if (r >= 0 && sources.count == 0)
		*failure = (struct failure){ 0 };
	return r;
}

static int try_use(struct hierarchy *hierarchy, const struct new_needs *needs,
		   const struct new_use *use, struct failure *failure)
{
	const struct class_entry *entry = &needs->replacement->new_jar->classes.items[use->class];
	const struct loaded_class *class;
	int r = hierarchy_load(hierarchy, entry->name, &class);

	if (r < 0 || class->parsed != entry->parsed)
		return r;
	if (!class->failure.error)
		r = resolve_use(hierarchy, class, &use->use, failure);
	else if (span_equal(class->failure.target.owner, use->use.member.owner))
		*failure = class->failure;
	return r < 0 || !failure->missing
		       ? r
		       : drop_if_lacked(hierarchy->scope, needs, entry->name, failure);
}

static bool is_reported(const struct findings *findings, const struct finding *finding)
{
	for (size_t i = 0; &findings->items[i] != finding; i++)
		if (findings->items[i].verdict == VERDICT_BROKEN &&
		    streq(findings->items[i].target, finding->target))
			return true;
	return false;
}

static bool is_same(struct finding *finding, const struct finding *previous, const void *other)
{
	(void)previous;
	return finding == other;
}

/* A user that leaves the new jar's package undeclared still gets what that depends on with it. */
static int drop_if_pulled_in(struct scope *scope, const struct new_needs *needs,
			     struct failure *failure)
{
	const struct code_source *provider = failure->missing ? failure->missing->source : NULL;
	const struct package *own = NULL, *owner = NULL;
	_cleanup_free_ uint8_t *distances = NULL;
	int r = provider ? loader_owner(scope->loader, provider->path, &owner) : 0;

	if (r >= 0 && owner)
		r = loader_owner(scope->loader, needs->replacement->new_jar->path, &own);
	if (r < 0 || !own)
		return r;
	distances = packages_distances(scope->libraries->packages, own, SIDE_AFTER);
	if (distances && distances[owner->index] <= DISTANCE_DEPENDS)
		*failure = (struct failure){ 0 };
	return distances ? 0 : -ENOMEM;
}

/*
 * The new jar guards what its pom has as optional, unless the user asks for that very class. OSGi
 * headers do not count, since libraries mark as optional there what most of their classes need.
 */
static int drop_if_optional(const struct reach *reach, struct scope *wider, size_t class,
			    struct failure *failure)
{
	const struct need *need = failure->missing;
	bool is_optional = false;
	int r;

	if (reach->places[class] > 0 && reach->places[class] <= reach->named_count)
		return 0;
	r = wider ? scope_find(wider, need->name, &need) : 0;
	if (r >= 0)
		r = optional_marks_in_pom(&reach->needs->marks, need->name, need->source,
					  &is_optional);
	if (is_optional)
		*failure = (struct failure){ 0 };
	return r;
}

static int drop_if_probed(struct reach *reach, struct scope *wider, const struct new_use *failed,
			  struct failure *failure)
{
	const struct code_source *jar = reach->needs->replacement->new_jar;
	const struct need *need = failure->missing;
	struct probed_use use = { need->name, .user = reach->places[failed->class] - 1,
				  .is_eager = failed->is_parent || failed->use.kind == USE_ASSIGN };
	uint64_t key =
		package_key(jar->classes.items[failed->class].name, need->name) + use.is_eager;
	bool is_guarded = table_get(&reach->guarded, span_of_number(&key));
	int r = wider ? scope_find(wider, need->name, &need) : 0;

	if (r >= 0 && !is_guarded) {
		use.library = need->source;
		r = probes_guard(reach->scope, &reach->ways, &use, &is_guarded);
	}
	if (r < 0 || !is_guarded)
		return r;
	*failure = (struct failure){ 0 };
	return table_intern(&reach->guarded, span_of_number(&key), 0) ? 0 : -ENOMEM;
}

/* One line for a target is enough, if the subject uses that itself. */
static int report(struct scope *scope, struct scope *wider, struct span class,
		  struct failure failure, struct findings *findings)
{
	const struct need *need = failure.missing;
	_cleanup_free_ char *why = NULL;
	const struct package *owner = NULL;
	const char *state = failure.why;
	struct finding *added;
	int r = need && wider ? scope_find(wider, need->name, &need) : 0;

	if (r >= 0 && need && need->source) {
		state = wider ? "is not on this class path" : "is undeclared";
		failure.provider = need->source;
		r = loader_owner(scope->loader, need->source->path, &owner);
	}
	if (r < 0)
		return r;
	failure.why = why = text_format("is needed by the new jar, and %s%s%s", state,
					owner ? "; it is in " : "", owner ? owner->name : "");
	if (!why || findings_add(findings, VERDICT_BROKEN, subject_file(scope->subject), class,
				 &failure) < 0)
		return -ENOMEM;
	added = findings_last(findings);
	added->remedy = owner ? strdup(owner->name) : NULL;
	if (owner && !added->remedy)
		return -ENOMEM;
	if (is_reported(findings, added))
		findings_drop(findings, is_same, added);
	return 0;
}

int new_needs_check(const struct new_needs *needs, struct scope *scope, struct scope *wider,
		    struct findings *findings)
{
	const struct code_source *jar = needs->uses.count > 0 ? needs->replacement->new_jar : NULL;
	_cleanup_(reach_release) struct reach reach = { needs, .scope = scope };
	_cleanup_hierarchy_ struct hierarchy hierarchy = { 0 };
	_cleanup_table_ struct table packages = { 0 };
	int r;

	if (!jar)
		return 0;
	reach.places = calloc(jar->classes.count, sizeof(*reach.places));
	reach.is_whole = !code_sources_contain(&scope->class_path, jar) ||
			 !code_source_is_program(subject_file(scope->subject));
	if (!reach.places)
		return -ENOMEM;
	r = reach_directly(&reach);
	if (r >= 0)
		r = hierarchy_open(&hierarchy, scope);
	for (size_t i = 0; r >= 0 && i < needs->uses.count; i++) {
		const struct new_use *use = &needs->uses.items[i];
		struct failure failure = { 0 };

		if (reach.places[use->class] > 0 || !reach.is_whole)
			r = try_use(&hierarchy, needs, use, &failure);
		if (r >= 0 && failure.missing)
			r = drop_if_optional(&reach, wider, use->class, &failure);
		if (r >= 0 && !wider)
			r = drop_if_pulled_in(scope, needs, &failure);
		if (r < 0 || !failure.error || failure.is_retired || failure.is_optional ||
		    (use->use.caught & 1U << failure.error) ||
		    table_get(&packages, class_package(failure.target.owner)))
			continue;
		if (reach.places[use->class] == 0)
			r = reach_whole(&reach);
		if (r >= 0 && reach.places[use->class] > 0 && failure.missing)
			r = drop_if_probed(&reach, wider, use, &failure);
		if (r >= 0 && reach.places[use->class] > 0 && failure.error)
			r = table_put(&packages, class_package(failure.target.owner), scope) < 0
				    ? -ENOMEM
				    : report(scope, wider, jar->classes.items[use->class].name,
					     failure, findings);
	}
	return r == -E2BIG ? 0 : r;
}
