/* The plan for enabling JDKs, keeping them so, and disabling them. */
#include "base/path.h"
#include "base/text.h"
#include "system/enable.h"
#include "system/owner.h"
#include "system/plan.h"

/* The owner of the JDK's files, so that the directories can go when it has let them go. */
static int plan_entry(const struct system *system, const struct topic *topic)
{
	_cleanup_free_ char *image = path_join(topic->path, "lib/modules");
	struct owner owner;

	if (ledger_find(&system->ledger, LEDGER_ENABLED, topic->path))
		return 0;
	if (!image || owners_find(&system->root, (const char *[]){ image }, 1, &owner) < 0)
		return -ENOMEM;
	plan_enter(topic, LEDGER_ENABLED, owner_note(&owner).text);
	return 0;
}

static void plan_off(const struct topic *topic, const struct enabling *enabling,
		     const struct ledger_entry *entry, bool gone)
{
	if (!enabling_is_current(enabling)) {
		plan_mend(topic, ACTION_DISABLE, gone ? "it is gone" : "it is to be disabled");
		if (gone)
			plan_add(topic,
				 (struct step){ .action = ACTION_PRUNE_JDK,
						.note = entry ? entry->note : NULL },
				 NULL);
	}
	if (entry)
		plan_forget(topic, LEDGER_ENABLED);
}

/* One that is enabled and not in the ledger was enabled by hand, and stays so. */
static int plan_open(const struct system *system, const struct topic *topic,
		     struct enabling *enabling, bool configured)
{
	const struct ledger_entry *entry =
		ledger_find(&system->ledger, LEDGER_ENABLED, topic->path);
	bool is_on = switch_is_on(enabling->files.home);
	bool stays = is_on && !system->request.remove && (!entry || !system_may_undo(system));
	struct cause cause;
	int r = enabling_choose(enabling, &cause);

	if (r == -ENOMEM)
		return r;
	if (!configured && !stays) {
		switch_parts_release(&enabling->parts);
	} else if (r == -EAGAIN) {
		plan_note(topic, HEALTH_PENDING, "it cannot be enabled yet: %s", cause.text);
		return 0;
	} else if (r == -ENOTSUP) {
		plan_note(topic, HEALTH_SKIPPED, "it cannot be enabled: %s", cause.text);
	}
	if (!enabling->parts.helper) {
		plan_off(topic, enabling, entry, r == -ENOENT);
		return 0;
	}

	if (!is_on && plan_entry(system, topic) < 0)
		return -ENOMEM;
	if (enabling_is_current(enabling))
		plan_note(topic, HEALTH_CURRENT, "enabled");
	else
		plan_mend(topic, ACTION_ENABLE,
			  is_on ? "it or jvmdb has changed since it was enabled"
				: "it is to be enabled");
	return 0;
}

static int plan_switch(const struct system *system, const struct topic *topic, bool configured)
{
	bool entered = ledger_find(&system->ledger, LEDGER_ENABLED, topic->path);
	_cleanup_enabling_ struct enabling enabling = { 0 };
	_cleanup_free_ char *lib = path_join(topic->path, SWITCH_DIRECTORY);
	_cleanup_free_ char *host = NULL;
	bool exposed;
	int r = lib ? root_resolve(&system->root, topic->path, &host) : -ENOMEM;

	if (r == -ENOENT && entered)
		plan_forget(topic, LEDGER_ENABLED);
	if (r < 0)
		return r == -ENOENT ? 0 : log_errno(system->ctx, r, topic->path);
	if (!is_directory(host) || (!configured && !entered && !switch_has_traces(host)))
		return 0;
	r = root_is_exposed(&system->root, lib, &exposed);
	if (r < 0)
		return log_errno(system->ctx, r, lib);
	if (exposed) {
		plan_note(topic, HEALTH_SKIPPED, EXPOSED_TEXT);
		return 0;
	}
	r = enabling_open(system->ctx, &system->root, host, &enabling);
	return r < 0 ? r : plan_open(system, topic, &enabling, configured);
}

int plan_switches(const struct system *system, struct plan *plan)
{
	_cleanup_strings_ struct strings configured = { 0 };
	_cleanup_strings_ struct strings homes = { 0 };

	for (size_t i = 0; i < system->config.enable.count; i++)
		if (root_glob(&system->root, system->config.enable.items[i], &configured) < 0)
			return -ENOMEM;
	for (size_t i = 0; i < system->ledger.entries.count; i++)
		if (system->ledger.entries.items[i].kind == LEDGER_ENABLED &&
		    strings_add(&homes, system->ledger.entries.items[i].path) < 0)
			return -ENOMEM;
	if (system_list_jdks(system, &silent_context, &homes) == -ENOMEM ||
	    strings_add_all(&homes, &configured) < 0)
		return -ENOMEM;
	strings_sort(&homes);

	for (size_t i = 0; i < homes.count && !plan->failed; i++) {
		const struct topic topic = { plan, JOB_CDS, homes.items[i], homes.items[i] };

		plan_settle(&topic,
			    plan_switch(system, &topic, strings_contain(&configured, topic.path)));
	}
	return plan_status(plan);
}
