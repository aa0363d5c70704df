/*
 * What a program needs and does not get: java -jar gives it its Class-Path and no more, whatever
 * its package declares, and a library that it uses is not optional. Only what the main class leads
 * to counts, since the jar may also be a library, or a task for Ant.
 */
#include "linkage/checker.h"
#include "linkage/commands.h"
#include "linkage/start-walk.h"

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
static int check_miss(struct checker *checker, const struct start_walk *walk, struct probed_use use)
{
	struct scope *scope = checker->hierarchy.scope;
	const bool is_main = use.user == FROM_OUTSIDE;
	const struct need *wanted;
	bool is_guarded = false;
	int r = scope_find(scope, use.missing, &wanted);

	if (r < 0 || !wanted->source || wanted->is_undeclared ||
	    code_sources_contain(&scope->unlisted, wanted->source) ||
	    was_unlisted(scope, wanted->source))
		return r;
	use.library = wanted->source;
	r = is_main ? 0 : probes_guard(walk->scope, &walk->ways, &use, &is_guarded);
	if (r < 0 || is_guarded)
		return r;
	return report_unlisted(
		checker, is_main ? wanted->name : walk->ways.nodes.items[use.user].class->name,
		wanted, "is in a jar that the Class-Path lacks, and a command uses java -jar");
}

static int check_packaged(struct checker *checker)
{
	const struct scope *scope = checker->hierarchy.scope;
	_cleanup_loader_ struct loader loader = { scope->libraries, scope->loader->replacements,
						  .layer = scope->loader->layer };
	_cleanup_scope_ struct scope own = scope_of(&loader, scope->subject);
	_cleanup_start_walk_ struct start_walk walk = { .scope = &own };
	_cleanup_code_sources_ struct code_sources boot = { 0 };
	bool is_started;
	int r = commands_start_subject(scope, &is_started, &boot);

	if (r < 0 || !is_started)
		return r;
	own.replacements = scope->replacements;
	r = loader_add_stage(&loader, STAGE_SUBJECT) < 0 ? -ENOMEM : scope_open(&own, EDGES_NONE);
	for (size_t i = 0; r >= 0 && i < boot.count; i++)
		r = code_sources_add(&own.class_path, boot.items[i]);
	if (r >= 0)
		r = start_walk_run(&walk, buffer_span(&checker->main_class));
	for (size_t i = 0; r >= 0 && i < walk.misses.count; i++)
		r = check_miss(checker, &walk, walk.misses.items[i]);
	return r;
}

/* One class for each package tells of that. What is broken for any jar has its own finding. */
static int check_absent(struct checker *checker, const struct start_walk *walk,
			const struct probed_use *use)
{
	struct scope *scope = walk->scope;
	const struct span package = class_package(use->missing);
	const struct loaded_class *missing;
	bool is_told = false;
	int r;

	if (use->user == FROM_OUTSIDE || table_get(&scope->absent, package) ||
	    (scope->before && table_get(&scope->before->absent, package)))
		return 0;
	checker->class = walk->ways.nodes.items[use->user].class->name;
	r = hierarchy_load(&checker->hierarchy, use->missing, &missing);
	if (r >= 0)
		r = checker_is_certain(checker, table_get(&scope->by_name, use->missing), &is_told);
	if (r >= 0 && !is_told)
		r = start_walk_is_optional(walk, use, &is_told);
	if (r < 0 || is_told)
		return r;
	return table_put(&scope->absent, package, scope) < 0
		       ? -ENOMEM
		       : findings_add(checker->findings, VERDICT_BROKEN, checker->part,
				      checker->class, &missing->failure);
}

static int check_listed(struct checker *checker)
{
	_cleanup_start_walk_ struct start_walk walk = { .scope = checker->hierarchy.scope };
	int r = start_walk_run(&walk, buffer_span(&checker->main_class));

	for (size_t i = 0; r >= 0 && i < walk.misses.count; i++)
		r = check_absent(checker, &walk, &walk.misses.items[i]);
	return r;
}

/* A library may have a main class too. The program is the one that comes first. */
static bool heads_path(const struct scope *scope)
{
	const struct loader *loader = scope->loader;

	if (loader_has(loader, STAGE_BEST))
		return false;
	return scope->is_listed ? loader->class_path.count > 0 &&
					  digest_equal(loader->class_path.items[0]->digest,
						       subject_file(scope->subject)->digest)
				: !loader_has(loader, STAGE_DATABASES);
}

/* An upgrade judges the users of a replaced jar on their Class-Paths anyway. */
int check_start(struct checker *checker)
{
	const struct scope *scope = checker->hierarchy.scope;
	int r = check_dead_ends(checker);

	if (r < 0 || checker->main_class.size == 0 ||
	    (scope->replacements && !replacement_of(scope->replacements, checker->part)))
		return r;
	if (heads_path(scope))
		return check_listed(checker);
	return scope->distances ? check_packaged(checker) : 0;
}
