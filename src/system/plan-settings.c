/* Tells of the paths in a system's configuration that lead to nothing. */
#include "base/text.h"
#include "system/plan.h"

static const char *advice_for(const struct given_path *given)
{
	if (strpbrk(given->path, ":,") || strstr(given->path, " /"))
		return "; give each path a line of its own";
	if (given->kind == PATH_OF_DIRECTORY && strpbrk(given->path, "*?["))
		return "; this key takes no pattern";
	return given->kind == PATH_OF_JDKS && !strpbrk(given->path, "*?[")
		       ? "; one outside /usr/lib/jvm needs 'jdk =' too"
		       : "";
}

static int leads_somewhere(const struct system *system, const struct strings *jdks,
			   const struct given_path *given, bool *leads)
{
	_cleanup_strings_ struct strings matches = { 0 };
	_cleanup_free_ char *host = NULL;
	int r = 0;

	switch (given->kind) {
	case PATH_OF_JDKS:
		for (size_t i = 0; r >= 0 && !*leads && i < jdks->count; i++)
			r = system_pattern_has_jdk(system, given->path, jdks->items[i], leads);
		return r;
	case PATH_PATTERN:
		r = root_glob(&system->root, given->path, &matches);
		*leads = matches.count > 0;
		return r;
	default:
		/* Any other error is told of by the job. */
		r = root_resolve(&system->root, given->path, &host);
		*leads = r != -ENOENT;
		return r == -ENOMEM ? r : 0;
	}
}

static void tell(const struct system *system, struct plan *plan, const struct given_path *given)
{
	const char *advice = advice_for(given);
	const char *what = given->kind == PATH_OF_DIRECTORY ? "names nothing" : "matches no JDK";

	/* A package may name what another package is to bring. */
	if (given->is_packaged && (given->kind != PATH_OF_DIRECTORY || !*advice))
		return;
	log_warning(system->ctx, "%s: %s = %s %s%s", given->file, given->key, given->path, what,
		    advice);
	plan_note(&((struct topic){ plan, JOB_CONFIG, given->file, NULL }), HEALTH_SKIPPED,
		  "%s = %s %s%s", given->key, given->path, what, advice);
}

int plan_settings(const struct system *system, struct plan *plan)
{
	_cleanup_strings_ struct strings jdks = { 0 };
	const struct config *config = &system->config;

	if (config->given.count > 0 && system_list_jdks(system, &silent_context, &jdks) == -ENOMEM)
		return -ENOMEM;
	for (size_t i = 0; i < config->given.count; i++) {
		const struct given_path *given = &config->given.items[i];
		bool leads = !strings_contain(given->list, given->path);

		if (!leads && leads_somewhere(system, &jdks, given, &leads) < 0)
			return -ENOMEM;
		if (!leads)
			tell(system, plan, given);
	}
	if (config->incomplete)
		plan_settle(&(struct topic){ plan, JOB_CONFIG, "a drop-in", NULL }, -EINVAL);
	return plan_status(plan);
}
