/* What a system's configuration asks for the jmods of each JDK. */
#include "jdk/apk.h"
#include "jdk/vm.h"
#include "system/jdk-facts.h"

static int is_chosen(const struct system *system, const char *home, const struct strings *patterns,
		     bool *chosen)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && !*chosen && i < patterns->count; i++)
		r = system_pattern_has_jdk(system, patterns->items[i], home, chosen);
	return r;
}

/* Without its wrapper, a strip that was meant to have one would break jlink. */
static int decline_under_apk(const struct system *system, const struct topic *topic,
			     struct jdk_wishes *wishes)
{
	_cleanup_free_ char *outer = NULL;
	int r = system_outer_record(system, topic->path, &outer);

	if (r < 0 || !outer || (!wishes->wrap && !wishes->restore))
		return r;
	plan_note(topic, HEALTH_SKIPPED, "it cannot be %s: " APK_TEXT,
		  wishes->restore ? "restored"
		  : wishes->strip ? "stripped and wrapped"
				  : "wrapped");
	wishes->strip = wishes->wrap = wishes->restore = false;
	return 0;
}

static int find_wishes(const struct system *system, const struct topic *topic,
		       struct jdk_wishes *wishes)
{
	const struct config *config = &system->config;
	_cleanup_free_ char *host = NULL;
	struct cause cause;
	int r = root_resolve(&system->root, topic->path, &host);

	if (r >= 0)
		r = vm_check_hotspot(host, &cause);
	if (r == -ENOTSUP)
		plan_note(topic, HEALTH_SKIPPED, "%s", cause.text);
	if (r == -ENOTSUP || r == -ENOMEM)
		return r == -ENOMEM ? r : 0;
	if (is_chosen(system, topic->path, &config->strip, &wishes->strip) < 0 ||
	    is_chosen(system, topic->path, &config->wrap, &wishes->wrap) < 0 ||
	    is_chosen(system, topic->path, &config->restore, &wishes->restore) < 0)
		return -ENOMEM;
	wishes->record = !config->no_record;
	wishes->strip &= !wishes->restore;
	return decline_under_apk(system, topic, wishes);
}

/* One that is only in the ledger is no longer LISTED, and nothing is asked for it. */
static int plan_jdk(const struct system *system, const struct topic *topic, bool listed)
{
	struct jdk_wishes wishes = { .no_debug = system->config.no_debug,
				     .certain = system_may_undo(system) };
	struct jdk_facts facts;
	int r = listed ? find_wishes(system, topic, &wishes) : 0;

	if (r >= 0)
		r = jdk_observe(system, topic->path, &wishes, &facts);
	if (r >= 0)
		jdk_decide(topic, &facts, &wishes);
	return r;
}

int plan_jdks(const struct system *system, struct plan *plan)
{
	_cleanup_strings_ struct strings listed = { 0 };
	_cleanup_strings_ struct strings homes = { 0 };
	int r = system->request.remove ? 0 : system_list_jdks(system, system->ctx, &listed);

	if (r < 0) {
		plan_settle(&(struct topic){ plan, JOB_JMODS, "the JDKs", NULL }, r);
		return plan_status(plan);
	}
	if (strings_add_all(&homes, &listed) < 0)
		return -ENOMEM;
	for (size_t i = 0; i < system->ledger.entries.count; i++)
		if (ledger_kind_is_of_jmods(system->ledger.entries.items[i].kind) &&
		    strings_add(&homes, system->ledger.entries.items[i].path) < 0)
			return -ENOMEM;
	strings_sort(&homes);

	for (size_t i = 0; i < homes.count && !plan->failed; i++) {
		const struct topic topic = { plan, JOB_JMODS, homes.items[i], homes.items[i] };

		plan_settle(&topic, plan_jdk(system, &topic, strings_search(&listed, topic.path)));
	}
	return plan_status(plan);
}
