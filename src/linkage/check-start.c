/*
 * java -jar gives a program its Class-Path and no more, whatever its package declares. Only what
 * the main class leads to counts, since the jar may also be a library, or a task for Ant.
 */
#include "linkage/checker.h"
#include "linkage/commands.h"
#include "linkage/probes.h"

struct start_walk {
	struct checker *checker;
	struct loader loader;
	struct scope scope;      /* its needs are the queue */
	const struct need *from; /* the class that is being read */
	struct class_uses uses;  /* of that */
	struct table probes;     /* of each jar, by its path */
};

static void drop_probes(void *probes)
{
	probes_release(probes);
	free(probes);
}

static void start_walk_release(struct start_walk *walk)
{
	table_destroy(&walk->probes, drop_probes);
	free(walk->uses.items);
	scope_release(&walk->scope);
	loader_release(&walk->loader);
}

static int is_guarded(struct start_walk *walk, const struct need *wanted, bool *answer)
{
	const struct code_source *jar = walk->from->source;
	struct probes *probes = table_intern(&walk->probes, span_of(jar->path), sizeof(*probes));
	struct probed_use use = { wanted->name, .library = wanted->source };
	int r = !probes       ? -ENOMEM
		: probes->jar ? 0
			      : probes_read(probes, walk->scope.libraries, jar);

	for (const struct need *at = walk->from; r >= 0 && at && at->source == jar;
	     at = at->cause) {
		struct span *added = ARRAY_ADD(&use.way);

		if (added)
			*added = at->name;
		r = added ? 0 : -ENOMEM;
	}
	if (r >= 0)
		r = probes_guard(probes, &walk->scope, &use, answer);
	free(use.way.items);
	return r;
}

/* What the program lacked before an upgrade is no news. */
static bool was_unlisted(const struct scope *scope, const struct code_source *library)
{
	for (size_t i = 0; scope->before && i < scope->before->unlisted.count; i++)
		if (replacements_apply(scope->replacements, scope->before->unlisted.items[i]) ==
		    library)
			return true;
	return false;
}

/* One class for each jar tells of that. What is undeclared has its own finding. */
static int report(struct start_walk *walk, struct span name)
{
	struct checker *checker = walk->checker;
	struct scope *scope = checker->hierarchy.scope;
	const struct need *wanted;
	bool is_optional = false;
	int r = scope_find(scope, name, &wanted);

	if (r < 0 || !wanted->source || wanted->is_undeclared ||
	    code_sources_contain(&scope->unlisted, wanted->source) ||
	    was_unlisted(scope, wanted->source))
		return r;
	r = is_guarded(walk, wanted, &is_optional);
	if (r < 0 || is_optional)
		return r;
	checker->class = walk->from->name;
	return code_sources_add(&scope->unlisted, wanted->source) < 0
		       ? -ENOMEM
		       : checker_report(
				 checker,
				 &(struct failure){
					 LINK_NO_CLASS,
					 { .owner = wanted->name },
					 "is in a jar that the Class-Path lacks, and a command uses java -jar",
					 .provider = wanted->source },
				 0);
}

static int reach(void *data, struct span name)
{
	struct start_walk *walk = data;
	size_t count = walk->scope.needs.count;
	const struct need *need;
	int r;

	if (name.size == 0)
		return 0;
	r = scope_find(&walk->scope, name, &need);
	if (r >= 0 && walk->scope.needs.count > count)
		walk->scope.needs.items[count]->cause = walk->from;
	return r >= 0 && need_is_missing(need) ? report(walk, name) : r;
}

static int follow(struct start_walk *walk)
{
	struct parsed_class *class;
	struct cause cause;
	int r = libraries_class(walk->scope.libraries, walk->from->source, walk->from->name,
				&class);

	if (r < 0 || class->damage)
		return r;
	walk->uses.count = 0;
	r = class_data_uses(&class->data, &class->body, &walk->uses, &cause) == -ENOMEM
		    ? -ENOMEM
		    : class_data_parents(&class->data, reach, walk);
	for (size_t i = 0; r >= 0 && i < walk->uses.count; i++) {
		const struct class_use *use = &walk->uses.items[i];

		if (!(use->caught & 1U << LINK_NO_CLASS) && use->kind != USE_CAST)
			r = reach(walk, use->member.owner);
	}
	return r;
}

/* An upgrade judges the users of a replaced jar on their Class-Paths anyway. */
int check_start(struct checker *checker)
{
	const struct scope *scope = checker->hierarchy.scope;
	_cleanup_(start_walk_release) struct start_walk walk = {
		checker, .loader = { scope->libraries, scope->loader->replacements,
				     .layer = scope->loader->layer }
	};
	const struct need *main_class;
	bool is_started = false;
	int r = 0;

	if (scope->distances && checker->main_class.size > 0 &&
	    (!scope->replacements || replacement_of(scope->replacements, checker->part)))
		r = commands_start_subject(scope, &is_started);
	if (r < 0 || !is_started)
		return r;
	walk.scope = scope_of(&walk.loader, scope->subject);
	walk.scope.replacements = scope->replacements;
	r = loader_add_stage(&walk.loader, STAGE_SUBJECT) < 0 ? -ENOMEM
							      : scope_open(&walk.scope, EDGES_NONE);
	if (r >= 0)
		r = scope_find(&walk.scope, buffer_span(&checker->main_class), &main_class);
	for (size_t i = 0; r >= 0 && i < walk.scope.needs.count; i++) {
		walk.from = walk.scope.needs.items[i];
		if (walk.from->source && (walk.from->cause || walk.from == main_class))
			r = follow(&walk);
	}
	return r;
}
