#include <inttypes.h>

#include "base/path.h"
#include "base/text.h"
#include "java/start-script.h"
#include "linkage/launchers.h"
#include "linkage/permissions.h"

static const char *const absences[] = {
	[ROLE_ALIAS... ROLE_PRIVATE] = "leads to no jar",
	[ROLE_ASSUMED] = "is gone, and a script computes which jars it uses",
	[ROLE_NAMED... ROLE_STARTED] = "is named by a script, and leads to no jar",
	[ROLE_CLASS... ROLE_MAIN] = "is named by a script, and is not on its class path",
	[ROLE_CALLED] = "is run by a command, and is in another directory",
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

const char *launcher_absence(enum launcher_role role)
{
	return absences[role];
}

int launcher_report(const struct launcher_search *search, const char *origin, enum verdict verdict,
		    struct span class, const struct failure *failure)
{
	int r = findings_add(search->findings, verdict,
			     &(struct code_source){ .path = (char *)origin }, class, failure);

	if (r >= 0)
		findings_last(search->findings)->package = search->source->package;
	return r;
}

int launcher_report_script(const struct launcher_search *search,
			   const struct launcher_script *script, const char *target,
			   enum link_error error, const char *why)
{
	_cleanup_free_ char *origin =
		text_format("%s%s", root_top(search->before->libraries->root), script->path);

	if (!origin ||
	    findings_add_unknown(search->findings, &(struct code_source){ .path = origin },
				 span_of(target), error, why) < 0)
		return -ENOMEM;
	findings_last(search->findings)->package = search->source->package;
	return 0;
}

int launcher_report_name(const struct launcher_search *search, const struct launcher_entry *entry,
			 const char *why)
{
	const char *name = entry->role == ROLE_CLASS || entry->role == ROLE_MAIN
				   ? entry->target
				   : path_name(entry->origin);

	return launcher_report(
		search, entry->origin,
		entry->role == ROLE_ASSUMED ? VERDICT_UNKNOWN : VERDICT_BROKEN, span_of("-"),
		&(struct failure){ entry->role < ROLE_CALLED ? LINK_NO_CLASS : LINK_UNKNOWN,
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

/*
 * Counts the entries from *NEXT on that have its origin. One target may be there in several roles.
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

/*
 * A script may well try a name that is not there. A pattern has to keep some jar, and a name all.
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
			r = launcher_report_name(search, count.old, count.why);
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
			r = launcher_report_name(search, entry, absences[entry->role]);
	}
	return r;
}

/* Only some files are known, so one is missed only if a script of its name is elsewhere. */
static int is_misplaced(const struct launcher_search *search, const struct launcher_entry *entry,
			bool *answer)
{
	const struct launcher_source *source = search->source;
	bool has_left = false, is_elsewhere = false;

	for (size_t i = 0; i < source->scripts.count; i++) {
		const struct launcher_script *script = &source->scripts.items[i];

		has_left |= script->sides == SIDE_BEFORE && streq(script->path, entry->target);
		is_elsewhere |= script->sides == SIDE_AFTER &&
				!path_is_public_command(span_of(script->path)) &&
				streq(path_name(script->path), path_name(entry->target));
	}
	return (has_left || entry->sides == SIDE_AFTER) && is_elsewhere
		       ? permissions_lack_file(search->after, entry->target, has_left, answer)
		       : 0;
}

/*
 * Whether one of the packages within DISTANCES, or of all if those are NULL, is or brings HELPER.
 */
static bool has_helper(const struct packages *packages, const uint8_t *distances, enum side side,
		       const char *helper)
{
	const bool is_runtime = streq(helper, ANY_RUNTIME);

	for (size_t i = 0; i < packages->all.count; i++) {
		const struct package *package = package_on_side(packages->all.items[i], side);

		if ((!distances || distances[i] != DISTANCE_UNDECLARED) &&
		    (is_runtime ? package->needs_runtime
				: package->is_described && streq(package->name, helper)))
			return true;
	}
	return false;
}

/* A helper that the system does not have at all is of another distribution. */
static bool lacks_helper(const struct launcher_search *search, const struct launcher_entry *entry)
{
	const struct packages *packages = search->before->libraries->packages;
	const struct launcher_source *source = search->source;

	return !has_helper(packages, source->after, SIDE_AFTER, entry->target) &&
	       has_helper(packages, entry->sides == SIDE_AFTER ? NULL : source->before, SIDE_BEFORE,
			  entry->target);
}

static int judge_need(const struct launcher_search *search, const struct launcher_entry *entry,
		      bool *is_lost)
{
	if (entry->role == ROLE_EXECUTED)
		return permissions_stop_command(search->after, entry->target, entry->sides,
						is_lost);
	if (entry->role == ROLE_CALLED)
		return is_misplaced(search, entry, is_lost);
	*is_lost = lacks_helper(search, entry);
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
			r = launcher_report_name(search, entry, absences[entry->role]);
	}
	return r;
}

/* The target has the digest, so that a line of --ignore accepts this text and no later one. */
int launcher_check_script(const struct launcher_search *search,
			  const struct launcher_script *script)
{
	const uint64_t digest = script->digests[SIDE_AFTER];
	_cleanup_free_ char *target = NULL;

	if (!script_is_unknown(script))
		return 0;
	target = text_format("%s@%08" PRIx32, path_name(script->path), (uint32_t)digest);
	return target ? launcher_report_script(
				search, script, target, LINK_UNKNOWN,
				script->sides == BOTH_SIDES
					? "is changed, and its java command is not certain" TRY_IT
					: "is new, and its java command is not certain" TRY_IT)
		      : -ENOMEM;
}
