/* What a system's configuration asks for the jmods of each JDK. */
#include <fnmatch.h>

#include "base/text.h"
#include "system/jdk-facts.h"

/* A pattern may also name the JDK through a link, as /usr/lib/jvm/default-java does. */
static int is_chosen(const struct root *root, const char *home, const struct strings *patterns,
		     bool *chosen)
{
	*chosen = false;
	for (size_t i = 0; !*chosen && i < patterns->count; i++) {
		_cleanup_free_ char *host = NULL;
		int r = root_resolve(root, patterns->items[i], &host);

		if (r == -ENOMEM)
			return r;
		*chosen = fnmatch(patterns->items[i], home, FNM_PATHNAME) == 0 ||
			  (r >= 0 && streq(root_inside(root, host), home));
	}
	return 0;
}

/* One that is only in the ledger is no longer LISTED, and nothing is asked for it. */
static int plan_jdk(const struct system *system, const struct topic *topic, bool listed)
{
	const struct config *config = &system->config;
	struct jdk_wishes wishes = { .record = listed && !config->no_record,
				     .no_debug = config->no_debug,
				     .certain = system_may_undo(system) };
	struct jdk_facts facts;
	int r;

	if (listed && (is_chosen(&system->root, topic->path, &config->strip, &wishes.strip) < 0 ||
		       is_chosen(&system->root, topic->path, &config->wrap, &wishes.wrap) < 0))
		return -ENOMEM;
	r = jdk_observe(system, topic->path, &wishes, &facts);
	if (r < 0)
		return r;
	jdk_decide(topic, &facts, &wishes);
	return 0;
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
		if (system->ledger.entries.items[i].kind >= LEDGER_WRAPPED &&
		    system->ledger.entries.items[i].kind <= LEDGER_RECORD &&
		    strings_add(&homes, system->ledger.entries.items[i].path) < 0)
			return -ENOMEM;
	strings_sort(&homes);

	for (size_t i = 0; i < homes.count && !plan->failed; i++) {
		const struct topic topic = { plan, JOB_JMODS, homes.items[i], homes.items[i] };

		plan_settle(&topic, plan_jdk(system, &topic, strings_search(&listed, topic.path)));
	}
	return plan_status(plan);
}
