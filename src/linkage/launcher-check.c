#include <inttypes.h>

#include "base/path.h"
#include "base/text.h"
#include "linkage/launchers.h"
#include "linkage/permissions.h"
#include "linkage/start-walk.h"

#define NO_MAIN_CLASS "is started by a script, and has no Main-Class"

static const char *const absences[] = {
	[ROLE_ALIAS... ROLE_PRIVATE] = "leads to no jar",
	[ROLE_ASSUMED] = "is gone, and a script computes which jars it uses",
	[ROLE_NAMED... ROLE_STARTED] = "is named by a script, and leads to no jar",
	[ROLE_CLASS... ROLE_MAIN] = "is named by a script, and is not on its class path",
	[ROLE_CALLED] = "is run by a command, and has moved",
	[ROLE_EXECUTED] = "is run by a command, and is not executable by everyone",
	[ROLE_HELPER] = "is needed by a command, and is not depended on",
};

/* The entries of one origin: a link, or all the files that a name in a script may mean. */
struct name_count {
	size_t before, after;             /* that lead to a jar */
	bool has_died;                    /* one that led to a jar is sought, and leads to none */
	size_t sought;                    /* afterwards */
	const struct launcher_entry *old; /* the last that led to a jar, or else the first */
	const char *why;
};

/* A main class or a jar that a script starts. */
struct start {
	const struct launcher_search *search;
	const struct launcher_script *script;
	const struct launcher *launcher;
	struct code_sources lost; /* the jars that leave its class path */
	const struct launcher_entry *entry;
	bool is_new; /* it was not there before, or it was not known what jars it had */
};

static int report(const struct launcher_search *search, const struct launcher_entry *entry,
		  struct span class, const struct failure *failure)
{
	int r = findings_add(search->findings,
			     entry->role == ROLE_ASSUMED ? VERDICT_UNKNOWN : VERDICT_BROKEN,
			     &(struct code_source){ .path = entry->origin }, class, failure);

	if (r >= 0)
		findings_last(search->findings)->package = search->source->package;
	return r;
}

static int report_name(const struct launcher_search *search, const struct launcher_entry *entry,
		       const char *why)
{
	const char *name = entry->role == ROLE_CLASS || entry->role == ROLE_MAIN
				   ? entry->target
				   : path_name(entry->origin);

	return report(search, entry, span_of("-"),
		      &(struct failure){ LINK_NO_CLASS,
					 { .owner = span_of(name) },
					 why,
					 .provider = entry->before });
}

/* Sets *WHY to a phrase if ENTRY is of no use after the uploads. */
static int judge_entry(const struct launcher_search *search, const struct launcher_entry *entry,
		       const char **why)
{
	const struct launcher_source *source = search->source;
	bool is_lost = false;

	if (entry->after && source->before &&
	    loader_is_lost(search->after, source->before, source->after, entry->after, &is_lost) <
		    0)
		return -ENOMEM;
	if (!entry->after)
		*why = absences[entry->role];
	else if (entry->role != ROLE_ALIAS && entry->role != ROLE_ASSUMED && is_lost)
		*why = "is in a package that is not depended on";
	else if (entry->role == ROLE_STARTED && entry->before &&
		 code_source_is_program(entry->before) && !code_source_is_program(entry->after))
		*why = NO_MAIN_CLASS;
	return 0;
}

/* Counts the entries from *NEXT on that have its origin. One target may be there in several roles.
 */
static int count_name(const struct launcher_search *search, const struct launcher_entries *entries,
		      size_t *next, struct name_count *count)
{
	const struct launcher_entry *const first = &entries->items[*next];

	*count = (struct name_count){ .old = first };
	while (*next < entries->count && streq(entries->items[*next].origin, first->origin)) {
		const struct launcher_entry *const same = &entries->items[*next];
		bool had_jar = false, is_sought = false;
		const char *why = NULL;

		for (const struct launcher_entry *entry = same;
		     *next < entries->count && streq(entry->origin, same->origin) &&
		     streq(entry->target, same->target);
		     entry++, ++*next) {
			had_jar |= entry->before != NULL;
			is_sought |= (entry->sides & SIDE_AFTER) != 0;
			count->old = entry->before && !(count->why && count->old->before)
					     ? entry
					     : count->old;
			if ((entry->sides & SIDE_AFTER) && judge_entry(search, entry, &why) < 0)
				return -ENOMEM;
		}
		count->before += had_jar;
		count->sought += is_sought;
		count->has_died |= had_jar && why;
		count->after += is_sought && !why;
		count->why = why ? why : count->why;
	}
	return 0;
}

/*
 * Another entry may lead to the new version of a library. Of the jars that a script is only assumed
 * to use, one that is removed shows by its classes, and one that is renamed does not.
 */
static bool is_excused(const struct launcher_search *search, const struct launcher_entry *entry,
		       const struct code_sources *path)
{
	const struct replacement *replacement =
		replacement_of(search->after->replacements, entry->before);

	if (entry->role == ROLE_ASSUMED)
		return !replacement || replacement->is_removed;
	return entry->role < ROLE_STARTED && !entry->after && replacement &&
	       replacement->owner != search->source->package &&
	       code_sources_contain(path, replacement->new_jar);
}

/* A script may well try a name that is not there. A pattern has to keep some jar, and a name all.
 */
int launcher_check_jars(const struct launcher_search *search,
			const struct launcher_entries *entries, const struct code_sources *path)
{
	int r = 0;

	for (size_t next = 0; r >= 0 && entries && next < entries->count;) {
		struct name_count count;
		size_t wanted;

		r = count_name(search, entries, &next, &count);
		wanted = count.old->role == ROLE_PRIVATE && count.old->sides == SIDE_AFTER
				 ? 1
				 : MIN(count.before, count.sought);
		if (count.old->role > ROLE_ASSUMED && strpbrk(path_name(count.old->origin), "*?"))
			wanted = MIN(wanted, 1U);
		else if (count.has_died)
			wanted = SIZE_MAX;
		if (r >= 0 && count.old->role < ROLE_CLASS && count.after < wanted &&
		    !is_excused(search, count.old, path))
			r = report_name(search, count.old, count.why);
	}
	return r;
}

int launcher_check_classes(const struct launcher_search *search,
			   const struct launcher_entries *entries)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && entries && i < entries->count; i++) {
		const struct launcher_entry *entry = &entries->items[i];

		if (entry->role >= ROLE_CLASS && entry->sides == BOTH_SIDES && entry->before &&
		    !entry->after)
			r = report_name(search, entry, absences[entry->role]);
	}
	return r;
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
		if (owner && search->source->after[owner->index] < nearest &&
		    search->source->after[owner->index] != DISTANCE_SUGGESTS) {
			nearest = search->source->after[owner->index];
			*jar = source;
		}
	}
	return r;
}

/* A class that no dependency has is a finding of its user's own. One class tells of each jar. */
static int check_program(const struct start *start, struct span main_class)
{
	const struct launcher_search *search = start->search;
	HOLD_CLASSES(search->after->libraries);
	_cleanup_scope_ struct scope scope = scope_of(search->after, NULL);
	_cleanup_start_walk_ struct start_walk walk = { .scope = &scope };
	int r = 0;

	for (size_t i = 0; r >= 0 && i < start->launcher->after.count; i++)
		r = code_sources_add(&scope.class_path, start->launcher->after.items[i]);
	if (r >= 0)
		r = start_walk_run(&walk, main_class);
	for (size_t i = 0; r >= 0 && i < walk.misses.count; i++) {
		struct probed_use *use = &walk.misses.items[i];
		bool is_optional = false;

		use->library = code_sources_find(&start->lost, use->missing);
		if (!use->library && start->is_new)
			r = find_declared(search, use->missing, &use->library);
		if (r < 0 || !use->library || code_sources_contain(&scope.unlisted, use->library))
			continue;
		if (use->user != FROM_OUTSIDE)
			r = start_walk_is_optional(&walk, use, &is_optional);
		if (r < 0 || is_optional)
			continue;
		r = code_sources_add(&scope.unlisted, (struct code_source *)use->library);
		if (r >= 0)
			r = report(search, start->entry,
				   use->user == FROM_OUTSIDE
					   ? main_class
					   : walk.ways.nodes.items[use->user].class->name,
				   &(struct failure){ LINK_NO_CLASS,
						      { .owner = use->missing },
						      "is in a jar that is not on this class path",
						      .provider = use->library });
	}
	return r;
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
		*why = absences[entry->role];
	return 0;
}

/* A jar that is uploaded and started has been judged on its Class-Path already. */
static int check_start(const struct start *start)
{
	const struct launcher_entry *entry = start->entry;
	_cleanup_buffer_ struct buffer main_class = { 0 };
	const char *why = NULL;
	int r = start->is_new ? judge_new_start(start, &why) : 0;

	if (r < 0 || why)
		return r < 0 ? r : report_name(start->search, entry, why);
	if (!entry->after || (!start->is_new && start->lost.count == 0))
		return 0;
	if (entry->role == ROLE_MAIN)
		return check_program(start, span_of(entry->target));
	if (replacement_of(start->search->after->replacements, entry->after))
		return 0;
	r = code_source_main_class(entry->after, &main_class);
	return r < 0 ? r : check_program(start, buffer_span(&main_class));
}

/* What is new in a script that cannot be followed is for launcher_check_script(). */
int launcher_check_starts(const struct launcher_search *search,
			  const struct launcher_script *script, const struct launcher *launcher)
{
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
	code_sources_release(&start.lost);
	return r;
}

static bool has_moved(const struct launcher_source *source, const char *path)
{
	bool is_gone = false, is_elsewhere = false;

	for (size_t i = 0; i < source->scripts.count; i++) {
		const struct launcher_script *script = &source->scripts.items[i];

		is_gone |= script->sides == SIDE_BEFORE && streq(script->path, path);
		is_elsewhere |= script->sides == SIDE_AFTER &&
				streq(path_name(script->path), path_name(path));
	}
	return is_gone && is_elsewhere;
}

/* A helper that the system does not have at all is of another distribution. */
static bool lacks_helper(const struct launcher_search *search, const struct launcher_entry *entry)
{
	const struct package *helper =
		table_get(&search->before->libraries->packages->by_name, span_of(entry->target));
	const struct launcher_source *source = search->source;

	return helper && helper->is_described &&
	       source->after[helper->index] == DISTANCE_UNDECLARED &&
	       (entry->sides == SIDE_AFTER || source->before[helper->index] != DISTANCE_UNDECLARED);
}

static int judge_need(const struct launcher_search *search, const struct launcher_entry *entry,
		      bool *is_lost)
{
	if (entry->role == ROLE_EXECUTED)
		return permissions_stop_command(search->after, entry->target, entry->sides,
						is_lost);
	*is_lost = entry->role == ROLE_CALLED ? has_moved(search->source, entry->target)
					      : lacks_helper(search, entry);
	return 0;
}

int launcher_check_needs(const struct launcher_search *search)
{
	const struct launcher_entries *needs = &search->source->needs;
	int r = 0;

	for (size_t i = 0; r >= 0 && i < needs->count; i++) {
		const struct launcher_entry *entry = &needs->items[i];
		bool is_lost = false;

		r = entry->sides & SIDE_AFTER ? judge_need(search, entry, &is_lost) : 0;
		if (r >= 0 && is_lost)
			r = report_name(search, entry, absences[entry->role]);
	}
	return r;
}

/* The target has the digest, so that a line of --ignore accepts this text and no later one. */
int launcher_check_script(const struct launcher_search *search,
			  const struct launcher_script *script)
{
	const uint64_t digest = script->digests[SIDE_AFTER];
	_cleanup_free_ char *origin = NULL;
	_cleanup_free_ char *target = NULL;

	if (!digest || digest == script->digests[SIDE_BEFORE])
		return 0;
	origin = text_format("%s%s", root_top(search->before->libraries->root), script->path);
	target = text_format("%s@%08" PRIx32, path_name(script->path), (uint32_t)digest);
	if (!origin || !target)
		return -ENOMEM;
	return report(
		search, &(struct launcher_entry){ origin, .role = ROLE_ASSUMED }, span_of("-"),
		&(struct failure){
			LINK_NO_CLASS,
			{ .owner = span_of(target) },
			.why = script->sides == BOTH_SIDES
				       ? "is changed, and only a run tells its class path; try it, then use --ignore"
				       : "is new, and only a run tells its class path; try it, then use --ignore" });
}
