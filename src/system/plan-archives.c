/* The plan for the CDS archives of the applications that have asked for one. */
#include "base/text.h"
#include "cds/cache/store.h"
#include "cds/cache/trim.h"
#include "cds/dump/plan.h"
#include "linkage/class-list.h"
#include "system/declared.h"
#include "system/plan.h"

struct archive_planner {
	const struct system *system;
	struct plan *plan;
	struct cache cache;     /* closed if there is none */
	struct strings wanted;  /* the paths of the ledger's entries that are to stay */
	struct strings claimed; /* the identities that have a dump in the plan */
};

static void archive_planner_release(struct archive_planner *planner)
{
	cache_close(&planner->cache);
	strings_release(&planner->wanted);
	strings_release(&planner->claimed);
}

/* What it has stays for as long as we cannot tell what it needs. */
static int keep_all_of(struct archive_planner *planner, const char *name)
{
	const struct ledger *ledger = &planner->system->ledger;

	for (size_t i = 0; i < ledger->entries.count; i++) {
		const struct ledger_entry *entry = &ledger->entries.items[i];
		const char *space = strchr(entry->note, ' ');

		if (entry->kind == LEDGER_ARCHIVE && space && streq(space + 1, name) &&
		    strings_add(&planner->wanted, entry->path) < 0)
			return -ENOMEM;
	}
	return 0;
}

/* One that is wanted already serves another application with the same jars. */
static bool is_current(const struct archive_planner *planner, const struct declared *declared,
		       const char *path)
{
	const struct ledger_entry *entry =
		path ? ledger_find(&planner->system->ledger, LEDGER_ARCHIVE, path) : NULL;

	return entry &&
	       (streq(entry->note, declared->note) || strings_contain(&planner->wanted, path));
}

static int plan_dump(struct archive_planner *planner, const struct topic *topic,
		     const struct declared *declared)
{
	_cleanup_free_ char *marker = NULL;
	_cleanup_buffer_ struct buffer why = { 0 };
	char identity[2 * sizeof(struct digest) + 1];
	struct step step = { .health = HEALTH_STALE, .note = identity };

	if (planner->cache.directory && !(marker = declared_marker(declared, &planner->cache)))
		return -ENOMEM;
	if (marker && marker_is_recent(marker) && marker_read(marker, &why) >= 0) {
		plan_add(topic, (struct step){ .health = HEALTH_FAILED, .unlogged = true },
			 "no archive was made; it still runs without: %s", buffer_text(&why));
		return strings_add(&planner->wanted, marker);
	}
	if (planner->system->config.cache_limit == 0) {
		plan_note(topic, HEALTH_SKIPPED, "the cache-limit is 0");
		return 0;
	}

	hex_encode(HASH_SPAN(declared->identity), identity);
	if (!strings_contain(&planner->claimed, identity))
		step.action = ACTION_DUMP;
	plan_add(topic, step, "no archive is of its present jars, JDK and class list");
	if (class_list_warn_of_launcher(planner->system->ctx, &declared->app, topic->subject) < 0)
		return -ENOMEM;
	return strings_add(&planner->claimed, identity);
}

static int plan_application(struct archive_planner *planner, const struct topic *topic,
			    const struct application *application)
{
	const struct system *system = planner->system;
	_cleanup_declared_ struct declared declared = { 0 };
	_cleanup_stored_ struct stored found = { 0 };
	struct cause cause;
	int r = declared_open(system, application, &declared, &cause);

	if (r == -EAGAIN)
		plan_note(topic, HEALTH_PENDING, "%s", cause.text);
	if (r < 0)
		return keep_all_of(planner, application->name) < 0 ? -ENOMEM : r == -EAGAIN ? 0 : r;
	r = app_check_writers(&declared.app, &cause);
	if (r < 0) {
		plan_note(topic, HEALTH_SKIPPED, "%s, " NOT_FOR_SYSTEM, cause.text);
		return r == -ENOMEM ? r : 0;
	}
	r = store_find(system->ctx, &(struct cache){ 0 }, &planner->cache, &declared.app,
		       JSA_STATIC, &found);
	if (r < 0)
		return r;
	if (!is_current(planner, &declared, found.path))
		return plan_dump(planner, topic, &declared);

	plan_add(topic,
		 (struct step){ .action = found.read_whole ? ACTION_CHECK_ARCHIVE : ACTION_NONE },
		 "%s", found.path);
	return strings_add(&planner->wanted, found.path);
}

static void plan_removals(const struct archive_planner *planner)
{
	const struct ledger *ledger = &planner->system->ledger;

	for (size_t i = 0; i < ledger->entries.count; i++) {
		const struct ledger_entry *entry = &ledger->entries.items[i];
		const struct topic topic = { planner->plan, JOB_CDS, entry->path, entry->path };

		if (entry->kind != LEDGER_ARCHIVE || strings_contain(&planner->wanted, entry->path))
			continue;
		if (ends_with(entry->path, SUFFIX_FAILED))
			plan_quietly(&topic, ACTION_REMOVE_ARCHIVE);
		else
			plan_mend(&topic, ACTION_REMOVE_ARCHIVE,
				  "no application wants it any more");
		plan_forget(&topic, LEDGER_ARCHIVE);
	}
}

static int plan_cache(struct archive_planner *planner, const struct topic *topic)
{
	uint64_t size;
	int r = cache_size(planner->system->ctx, &planner->cache, &size);

	if (r < 0)
		return r;
	planner->plan->footprint.archives += (int64_t)size;
	if (size > planner->cache.limit)
		plan_mend(topic, ACTION_TRIM_CACHE, "it is over the cache-limit");
	else
		plan_quietly(topic, ACTION_TRIM_CACHE);
	return 0;
}

int plan_archives(const struct system *system, struct plan *plan)
{
	_cleanup_(archive_planner_release) struct archive_planner planner = { system,
									      .plan = plan };
	const struct topic cache = { plan, JOB_CDS, "the cache", NULL };
	int r = system->root.directory ? 0 : system_cache_open(system, CACHE_READ, &planner.cache);

	if (r < 0 && r != -ENOENT) {
		plan_settle(&cache, r);
		return plan_status(plan);
	}
	for (size_t i = 0; i < system->config.applications.count && !plan->failed; i++) {
		const struct application *application = &system->config.applications.items[i];
		const struct topic topic = { plan, JOB_CDS, application->name, NULL };

		if (!application->disabled)
			plan_settle(&topic, plan_application(&planner, &topic, application));
	}
	if (system_may_undo(system))
		plan_removals(&planner);
	if (planner.cache.directory)
		plan_settle(&cache, plan_cache(&planner, &cache));
	return plan_status(plan);
}
