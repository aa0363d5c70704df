/* The java command of a script, apart from its class path and what it starts. */
#include <fnmatch.h>

#include "base/text.h"
#include "java/main-jar.h"
#include "linkage/launchers.h"

#define EXPORTS "--add-exports="
#define OPENS "--add-opens="

/* A grant has the form MODULE/PACKAGE=READER, or else the JVM does not start. */
static bool only_allows(const char *option)
{
	return fnmatch(EXPORTS "?*/?*=?*", option, 0) == 0 ||
	       fnmatch(OPENS "?*/?*=?*", option, 0) == 0;
}

/* A script that is new has had no settings that its program could depend on. */
static bool is_change(const struct launcher_script *script, const struct launcher_entry *option)
{
	if (option->sides != SIDE_AFTER)
		return option->sides == SIDE_BEFORE;
	return option->role == ROLE_SETTING ? script->sides == BOTH_SIDES
					    : !only_allows(option->target);
}

int launcher_check_options(const struct launcher_search *search,
			   const struct launcher_script *script)
{
	const bool is_followed = (script->sides & SIDE_AFTER) && !script->digests[SIDE_AFTER];
	int r = 0;

	for (size_t i = 0; r >= 0 && is_followed && i < script->options.count; i++) {
		const struct launcher_entry *option = &script->options.items[i];

		if (is_change(script, option))
			r = launcher_report_script(search, script, option->target, LINK_UNKNOWN,
						   option->sides == SIDE_BEFORE
							   ? "is gone from the java command" TRY_IT
							   : "is new in the java command" TRY_IT);
	}
	return r;
}

/* What is open is exported too. */
static int list_grants(const struct launcher_script *script, enum side side, struct strings *grants)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < script->named.count; i++) {
		const struct launcher_entry *entry = &script->named.items[i];

		if (entry->role == ROLE_STARTED && entry_jar(entry, side))
			r = main_jar_options(buffer_span(&entry_jar(entry, side)->manifest),
					     grants);
	}
	for (size_t i = 0; r >= 0 && i < script->options.count; i++)
		if (script->options.items[i].sides & side)
			r = strings_add(grants, script->options.items[i].target);
	for (size_t i = 0, count = grants->count; r >= 0 && i < count; i++)
		if (starts_with(grants->items[i], OPENS))
			r = strings_take(grants, text_format(EXPORTS "%s",
							     grants->items[i] + strlen(OPENS)));
	strings_sort(grants);
	return r;
}

/* The exports that the manifests of PATH ask for, and that SCRIPT does not bring about. */
static int list_lacking(const struct launcher_script *script, enum side side,
			const struct code_sources *path, struct strings *lacking)
{
	_cleanup_strings_ struct strings wanted = { 0 };
	_cleanup_strings_ struct strings grants = { 0 };
	int r = 0;

	for (size_t i = 0; r >= 0 && (script->sides & side) && i < path->count; i++)
		r = main_jar_options(buffer_span(&path->items[i]->manifest), &wanted);
	if (r >= 0 && wanted.count > 0)
		r = list_grants(script, side, &grants);
	for (size_t i = 0; r >= 0 && i < wanted.count; i++)
		if (starts_with(wanted.items[i], EXPORTS) &&
		    !strings_search(&grants, wanted.items[i]))
			r = strings_add(lacking, wanted.items[i]);
	strings_sort(lacking);
	return r;
}

int launcher_check_exports(const struct launcher_search *search,
			   const struct launcher_script *script, const struct launcher *launcher)
{
	_cleanup_strings_ struct strings before = { 0 };
	_cleanup_strings_ struct strings after = { 0 };
	const bool is_alike = script->digests[SIDE_BEFORE] == script->digests[SIDE_AFTER];
	int r;

	/* Such a script is a finding already, and may well give them. */
	if (script_is_unknown(script))
		return 0;
	r = list_lacking(script, SIDE_AFTER, &launcher->after, &after);
	if (r >= 0 && after.count > 0 && is_alike)
		r = list_lacking(script, SIDE_BEFORE, &launcher->before, &before);
	for (size_t i = 0; r >= 0 && i < after.count; i++)
		if (!strings_search(&before, after.items[i]))
			r = launcher_report_script(
				search, script, after.items[i], LINK_ILLEGAL_ACCESS,
				"is in a manifest, which counts only for the jar of java -jar");
	return r;
}
