/* What a script starts has to be there, and so has all that this leads to. */
#include "base/path.h"
#include "linkage/copies.h"
#include "linkage/launchers.h"
#include "linkage/resolve.h"
#include "linkage/start-walk.h"

/* A main class or a jar that a script starts. */
struct start {
	const struct launcher_search *search;
	const struct launcher_script *script;
	const struct launcher *launcher;
	struct code_sources lost; /* the jars that leave its class path */
	const struct launcher_entry *entry;
	bool is_new; /* it was not there before, or it was not known what jars it had */
};

/* One run of that, and the jars that it misses. */
struct trial {
	const struct start *start;
	const struct loader *loader;
	struct code_sources path;
	struct code_sources absent; /* those that it is asked whether it needs */
	bool tries_declared;        /* likewise those of the package's dependencies */
	enum verdict verdict;
	const char *why; /* or NULL, to report nothing */
	struct code_sources needed;
};

static void trial_release(struct trial *trial)
{
	code_sources_release(&trial->path);
	code_sources_release(&trial->absent);
	code_sources_release(&trial->needed);
}

/* Sets *JAR to one that has the class NAME, in a package that the launcher's own depends on. */
static int find_declared(const struct launcher_search *search, struct span name,
			 const struct code_source **jar)
{
	_cleanup_providers_ struct providers found = { 0 };
	uint8_t nearest = DISTANCE_UNDECLARED;
	int r = loader_providers(search->after, name, &found);

	for (size_t i = 0; r >= 0 && i < found.count; i++) {
		const struct package *owner = NULL;
		struct code_source *source;

		r = loader_jar(search->after, found.items[i].file, &source);
		if (r >= 0)
			r = loader_owner(search->after, source->path, &owner);
		if (owner && search->source->after[owner->index] < nearest) {
			nearest = search->source->after[owner->index];
			*jar = source;
		}
	}
	return r;
}

static int judge_miss(struct trial *trial, const struct start_walk *walk, struct probed_use *use)
{
	const struct launcher_search *search = trial->start->search;
	bool is_optional = false;
	int r = 0;

	use->library = code_sources_find(&trial->absent, use->missing);
	if (!use->library && trial->tries_declared)
		r = find_declared(search, use->missing, &use->library);
	if (r < 0 || !use->library || code_sources_contain(&trial->needed, use->library))
		return r;
	if (use->user != FROM_OUTSIDE)
		r = start_walk_is_optional(walk, use, &is_optional);
	if (r < 0 || is_optional)
		return r;
	r = code_sources_add(&trial->needed, (struct code_source *)use->library);
	return r < 0 || !trial->why
		       ? r
		       : launcher_report(search, trial->start->entry->origin, trial->verdict,
					 use->user == FROM_OUTSIDE
						 ? use->missing
						 : walk->ways.nodes.items[use->user].class->name,
					 &(struct failure){ LINK_NO_CLASS,
							    { .owner = use->missing },
							    trial->why,
							    .provider = use->library });
}

/* A class that no dependency has is a finding of its user's own. One class tells of each jar. */
static int run_trial(struct trial *trial)
{
	const struct launcher_entry *entry = trial->start->entry;
	HOLD_CLASSES(trial->loader->libraries);
	_cleanup_scope_ struct scope scope = scope_of(trial->loader, NULL);
	_cleanup_start_walk_ struct start_walk walk = { .scope = &scope };
	_cleanup_buffer_ struct buffer main_class = { 0 };
	int r = entry->role == ROLE_MAIN
			? 0
			: code_source_main_class(entry_jar(entry, loader_side(trial->loader)),
						 &main_class);

	scope.class_path = trial->path;
	trial->path = (struct code_sources){ 0 };
	if (r >= 0)
		r = start_walk_run(&walk, entry->role == ROLE_MAIN ? span_of(entry->target)
								   : buffer_span(&main_class));
	for (size_t i = 0; r >= 0 && i < walk.misses.count; i++)
		r = judge_miss(trial, &walk, &walk.misses.items[i]);
	return r;
}

static int add_all(struct code_sources *list, const struct code_sources *more)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < more->count; i++)
		r = code_sources_add(list, more->items[i]);
	return r;
}

static int check_path(const struct start *start)
{
	_cleanup_(trial_release) struct trial trial = {
		start, start->search->after, .tries_declared = start->is_new,
		.verdict = VERDICT_BROKEN, .why = "is in a jar that is not on this class path"
	};

	return add_all(&trial.path, &start->launcher->after) < 0 ||
			       add_all(&trial.absent, &start->lost) < 0
		       ? -ENOMEM
		       : run_trial(&trial);
}

/* Leaves out of PATH the jars that the package may be installed without, unless they are KNOWN. */
static int leave_out_weak(struct trial *trial, const struct code_sources *path,
			  const struct code_sources *known)
{
	const struct loader *loader = trial->loader;
	_cleanup_free_ uint8_t *certain =
		packages_certain(loader->libraries->packages, trial->start->search->source->package,
				 loader_side(loader));
	int r = certain ? 0 : -ENOMEM;

	for (size_t i = 0; r >= 0 && i < path->count; i++) {
		const struct package *owner;

		r = loader_owner(loader, path->items[i]->path, &owner);
		if (r >= 0 && (!owner || certain[owner->index] != DISTANCE_UNDECLARED))
			r = code_sources_add(&trial->path, path->items[i]);
		else if (r >= 0 && !code_sources_contain(known, path->items[i]))
			r = code_sources_add(&trial->absent, path->items[i]);
	}
	return r;
}

/* Such a jar may be for a feature that few use, or be needed at the very start. */
static int check_weak(const struct start *start)
{
	const struct launcher_search *search = start->search;
	_cleanup_(trial_release) struct trial old = { start, .loader = search->before };
	_cleanup_(trial_release) struct trial new = {
		start, search->after, .verdict = VERDICT_UNKNOWN,
		.why = "is in a package that need not be installed" TRY_IT
	};
	int r = start->entry->before ? leave_out_weak(&old, &start->launcher->before, &old.needed)
				     : 0;

	if (r >= 0 && old.absent.count > 0)
		r = run_trial(&old);
	for (size_t i = 0; i < old.needed.count; i++)
		old.needed.items[i] =
			replacements_apply(search->after->replacements, old.needed.items[i]);
	if (r >= 0)
		r = leave_out_weak(&new, &start->launcher->after, &old.needed);
	return r < 0 || new.absent.count == 0 ? r : run_trial(&new);
}

static bool has_any(const struct launcher_entries *entries, enum launcher_role role)
{
	for (size_t i = 0; i < entries->count; i++)
		if (entries->items[i].role == role && entries->items[i].after)
			return true;
	return false;
}

/* Sets *WHY to a phrase if a start that is new cannot work. A script may try several jars. */
static int judge_new_start(const struct start *start, const char **why)
{
	const struct launcher_entry *entry = start->entry;
	const struct launcher_entries *named = &start->script->named;
	struct parsed_class *in_jdk = NULL;

	if (entry->role == ROLE_MAIN && libraries_class(start->search->after->libraries, NULL,
							span_of(entry->target), &in_jdk) < 0)
		return -ENOMEM;
	if (entry->after && !code_source_is_program(entry->after) && !has_any(named, ROLE_MAIN))
		*why = NO_MAIN_CLASS;
	else if (!entry->after &&
		 (entry->role == ROLE_MAIN ? !in_jdk : !has_any(named, ROLE_STARTED)))
		*why = launcher_absence(entry->role);
	return 0;
}

/* Sets *LACKS if the main class loads and has no main(). After the uploads, that is a finding. */
static int find_main(const struct start *start, const struct loader *loader, bool *lacks)
{
	const bool is_after = loader_side(loader) == SIDE_AFTER;
	HOLD_CLASSES(loader->libraries);
	_cleanup_scope_ struct scope scope = scope_of(loader, NULL);
	_cleanup_hierarchy_ struct hierarchy hierarchy = { .scope = &scope };
	const struct loaded_class *class;
	struct failure failure;
	int r = add_all(&scope.class_path,
			is_after ? &start->launcher->after : &start->launcher->before);

	if (r >= 0)
		r = hierarchy_load(&hierarchy, span_of(start->entry->target), &class);
	if (r < 0)
		return r == -ENOMEM ? r : 0;
	*lacks = !class->failure.error && !can_start(&hierarchy, class, &failure);
	return *lacks && is_after ? launcher_report(start->search, start->entry->origin,
						    VERDICT_BROKEN, class->name, &failure)
				  : 0;
}

static int check_main(const struct start *start)
{
	bool lacks = false;
	int r = start->is_new ? 0 : find_main(start, start->search->before, &lacks);

	return r < 0 || lacks ? r : find_main(start, start->search->after, &lacks);
}

/* A jar that is uploaded and started has been judged on its Class-Path already. */
static int check_start(const struct start *start)
{
	const struct launcher_search *search = start->search;
	const struct launcher_entry *entry = start->entry;
	const char *why = NULL;
	int r = start->is_new ? judge_new_start(start, &why) : 0;

	if (r < 0 || why || !entry->after)
		return r < 0 || !why ? r : launcher_report_name(search, entry, why);
	if ((start->is_new || start->lost.count > 0) &&
	    (entry->role == ROLE_MAIN ||
	     !replacement_of(search->after->replacements, entry->after)))
		r = check_path(start);
	if (r >= 0 && entry->role == ROLE_MAIN &&
	    (start->is_new || (entry->before && entry->before != entry->after)))
		r = check_main(start);
	return r < 0 || !search->source->package->successor ? r : check_weak(start);
}

static bool has_heir(const struct code_sources *path, const struct code_source *jar)
{
	for (size_t i = 0; i < path->count; i++)
		if (copies_share_a_class(jar, path->items[i]))
			return true;
	return false;
}

/* No class names a driver or a plug-in, since those are loaded by name. */
static int check_dropped(const struct start *start)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < start->lost.count; i++)
		if (!has_heir(&start->launcher->after, start->lost.items[i]))
			r = launcher_report_script(
				start->search, start->script, path_name(start->lost.items[i]->path),
				LINK_UNKNOWN, "is gone from the class path" TRY_IT);
	return r;
}

/* What is new in a script that cannot be followed is for launcher_check_script(). */
int launcher_check_starts(const struct launcher_search *search,
			  const struct launcher_script *script, const struct launcher *launcher)
{
	const size_t known = search->findings->count;
	struct start start = { search, script, .launcher = launcher };
	int r = replacements_list_lost(search->after->replacements, &launcher->before,
				       &launcher->after, &start.lost);

	for (size_t i = 0; r >= 0 && i < script->named.count; i++) {
		start.entry = &script->named.items[i];
		start.is_new = !script->digests[SIDE_AFTER] && (start.entry->sides & SIDE_AFTER) &&
			       (start.entry->sides == SIDE_AFTER || script->digests[SIDE_BEFORE]);
		if (start.entry->role == ROLE_STARTED || start.entry->role == ROLE_MAIN)
			r = check_start(&start);
	}
	if (r >= 0 && search->findings->count == known && search->source->package->successor &&
	    script->sides == BOTH_SIDES &&
	    script->digests[SIDE_BEFORE] == script->digests[SIDE_AFTER])
		r = check_dropped(&start);
	code_sources_release(&start.lost);
	return r;
}
