/*
 * java -jar gives a program its Class-Path and no more, whatever its package declares. Only what
 * the main class leads to counts, since the jar may also be a library, or a task for Ant.
 */
#include "linkage/checker.h"
#include "linkage/commands.h"
#include "linkage/probes.h"

struct step {
	const struct need *class;
	size_t cause; /* the step that first led to it; the main class is its own */
};

struct start_walk {
	struct checker *checker;
	struct loader loader;
	struct scope scope;
	ARRAY(struct step) steps;
	struct table seen;
	size_t current;
	struct class_uses uses; /* of that step's class */
	bool is_eager;          /* the JVM needs what is being reached in order to link that */
};

static const struct need *current_class(const struct start_walk *walk)
{
	return walk->steps.items[walk->current].class;
}

static void start_walk_release(struct start_walk *walk)
{
	free(walk->steps.items);
	table_release(&walk->seen);
	free(walk->uses.items);
	scope_release(&walk->scope);
	loader_release(&walk->loader);
}

static int is_guarded(struct start_walk *walk, const struct need *wanted, bool *answer)
{
	_cleanup_(probed_use_release) struct probed_use use = { wanted->name, wanted->source,
								current_class(walk)->source,
								.is_eager = walk->is_eager };

	for (const struct step *at = &walk->steps.items[walk->current];
	     at && at->class->source == use.jar;
	     at = at == walk->steps.items ? NULL : &walk->steps.items[at->cause])
		if (probed_use_add(&use, at->class->name) < 0)
			return -ENOMEM;
	return probes_guard(&walk->scope, &use, answer);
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

/* The package has the jar of WANTED, and java -jar does not. One class for each jar tells of that.
 */
static int report_unlisted(struct checker *checker, struct span user, const struct need *wanted,
			   const char *why)
{
	const struct failure failure = {
		LINK_NO_CLASS, { .owner = wanted->name }, why, .provider = wanted->source
	};

	checker->class = user;
	return code_sources_add(&checker->hierarchy.scope->unlisted, wanted->source) < 0
		       ? -ENOMEM
		       : checker_report(checker, &failure, 0);
}

static int check_dead_ends(struct checker *checker)
{
	const struct scope *scope = checker->hierarchy.scope;
	int r = 0;

	for (size_t i = 0; r >= 0 && i < scope->named_count; i++) {
		const struct need *need = scope->needs.items[i];

		if (need->is_cut_off && need->source && need->user &&
		    !code_sources_contain(&scope->unlisted, need->source) &&
		    table_get(&checker->hierarchy.classes, need->name))
			r = report_unlisted(checker, need->user->body.name, need,
					    "is in a jar that the Class-Path names wrongly");
	}
	return r;
}

/* What is undeclared has its own finding. */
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
	r = walk->steps.count > 0 ? is_guarded(walk, wanted, &is_optional) : 0;
	if (r < 0 || is_optional)
		return r;
	return report_unlisted(
		checker, walk->steps.count > 0 ? current_class(walk)->name : wanted->name, wanted,
		"is in a jar that the Class-Path lacks, and a command uses java -jar");
}

static int reach(void *data, struct span name)
{
	struct start_walk *walk = data;
	const struct need *need;
	struct step *added;
	int r;

	if (name.size == 0)
		return 0;
	r = scope_find(&walk->scope, name, &need);
	if (r < 0 || need_is_missing(need))
		return r < 0 ? r : report(walk, name);
	if (!need->source || table_get(&walk->seen, name))
		return 0;
	added = ARRAY_ADD(&walk->steps);
	if (added)
		*added = (struct step){ need, walk->current };
	return added ? table_put(&walk->seen, need->name, walk) : -ENOMEM;
}

static int follow(struct start_walk *walk)
{
	const struct class_uses *uses;
	struct parsed_class *class;
	struct cause cause;
	int r = libraries_class(walk->scope.libraries, current_class(walk)->source,
				current_class(walk)->name, &class);

	if (r < 0 || class->damage)
		return r;
	walk->is_eager = true;
	r = parsed_class_uses(class, &walk->uses, &uses, &cause) == -ENOMEM
		    ? -ENOMEM
		    : class_data_parents(&class->data, reach, walk);
	for (size_t i = 0; r >= 0 && i < uses->count; i++) {
		const struct class_use *use = &uses->items[i];

		walk->is_eager = use->kind == USE_ASSIGN;
		if (!use_may_lack_class(use) && use->kind != USE_CAST)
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
	_cleanup_code_sources_ struct code_sources boot = { 0 };
	bool is_started = false;
	int r = check_dead_ends(checker);

	if (r >= 0 && scope->distances && checker->main_class.size > 0 &&
	    (!scope->replacements || replacement_of(scope->replacements, checker->part)))
		r = commands_start_subject(scope, &is_started, &boot);
	if (r < 0 || !is_started)
		return r;
	walk.scope = scope_of(&walk.loader, scope->subject);
	walk.scope.replacements = scope->replacements;
	r = loader_add_stage(&walk.loader, STAGE_SUBJECT) < 0 ? -ENOMEM
							      : scope_open(&walk.scope, EDGES_NONE);
	for (size_t i = 0; r >= 0 && i < boot.count; i++)
		r = code_sources_add(&walk.scope.class_path, boot.items[i]);
	if (r >= 0)
		r = reach(&walk, buffer_span(&checker->main_class));
	for (; r >= 0 && walk.current < walk.steps.count; walk.current++)
		r = follow(&walk);
	return r;
}
