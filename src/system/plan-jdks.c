/* Finds a system's JDKs, and what its configuration asks for each. */
#include <fnmatch.h>

#include "base/path.h"
#include "base/text.h"
#include "system/jdk-facts.h"

/* openSUSE has the second. */
static const char *const jvm_directories[] = { "/usr/lib/jvm", "/usr/lib64/jvm" };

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

static int add_home(const struct root *root, const char *path, struct strings *homes)
{
	_cleanup_free_ char *host = NULL;
	int r = path ? root_resolve(root, path, &host) : -ENOMEM;

	return r >= 0 ? strings_add(homes, root_inside(root, host)) : r == -ENOMEM ? r : 0;
}

static int list_homes(const struct system *system, struct strings *homes)
{
	for (size_t i = 0; i < ARRAY_SIZE(jvm_directories); i++) {
		_cleanup_strings_ struct strings names = { 0 };
		int r = root_list(&system->root, jvm_directories[i], &names);

		if (r < 0 && r != -ENOENT)
			return log_errno(system->ctx, r, jvm_directories[i]);
		for (size_t j = 0; j < names.count; j++) {
			_cleanup_free_ char *path = path_join(jvm_directories[i], names.items[j]);

			if (add_home(&system->root, path, homes) < 0)
				return -ENOMEM;
		}
	}
	for (size_t i = 0; i < system->config.jdks.count; i++)
		if (add_home(&system->root, system->config.jdks.items[i], homes) < 0)
			return -ENOMEM;
	strings_sort(homes);
	return 0;
}

int plan_jdks(const struct system *system, struct plan *plan)
{
	_cleanup_strings_ struct strings listed = { 0 };
	_cleanup_strings_ struct strings homes = { 0 };
	int r = system->request.remove ? 0 : list_homes(system, &listed);

	if (r < 0) {
		plan_settle(&(struct topic){ plan, JOB_JMODS, "the JDKs", NULL }, r);
		return plan_status(plan);
	}
	if (strings_add_all(&homes, &listed) < 0)
		return -ENOMEM;
	for (size_t i = 0; i < system->ledger.entries.count; i++)
		if (system->ledger.entries.items[i].kind >= LEDGER_WRAPPED &&
		    strings_add(&homes, system->ledger.entries.items[i].path) < 0)
			return -ENOMEM;
	strings_sort(&homes);

	for (size_t i = 0; i < homes.count && !plan->failed; i++) {
		const struct topic topic = { plan, JOB_JMODS, homes.items[i], homes.items[i] };

		plan_settle(&topic, plan_jdk(system, &topic, strings_search(&listed, topic.path)));
	}
	return plan_status(plan);
}
