#include "system/refresh.h"

#include "base/parallel.h"
#include "base/text.h"
#include "system/apply.h"
#include "system/dumps.h"

/* The two jobs that read many files, and that can do so side by side. */
struct long_jobs {
	const struct system *system;
	struct plan *directories;
	struct plan *jdks;
};

static int plan_long_job(void *data, size_t index)
{
	const struct long_jobs *jobs = data;

	return index == 0 ? plan_directories(jobs->system, jobs->directories)
			  : plan_jdks(jobs->system, jobs->jdks);
}

static int make_plan(const struct system *system, struct plan *plan)
{
	struct plan jdks = { 0 };
	int r = parallel_for(system->ctx, NULL, 2, plan_long_job,
			     &(struct long_jobs){ system, plan, &jdks });

	plan_take(plan, &jdks);
	if (r < 0 || plan_switches(system, plan) < 0 || plan_archives(system, plan) < 0)
		return -ENOMEM;
	if (system->config.private_path)
		plan_note(&((struct topic){ plan, JOB_CDS, "other users", NULL }), HEALTH_SKIPPED,
			  "they cannot read %s, and so get no archives",
			  system->config.private_path);
	return plan_settings(system, plan);
}

/* A dump that failed earlier is not news to each transaction. */
static void log_failures(const struct context *ctx, const struct plan *plan, enum refresh_mode mode)
{
	for (size_t i = 0; i < plan->steps.count; i++) {
		const struct step *step = &plan->steps.items[i];

		if (!step->unlogged)
			continue;
		if (!streq(step->job, JOB_CDS))
			log_message(ctx, LEVEL_ERROR, "%s", step->detail);
		else if (mode != REFRESH_HOOK)
			log_message(ctx, LEVEL_ERROR, "%s: %s", step->subject, step->detail);
	}
}

static int plan_and_apply(const struct context *ctx, const struct system_request *where,
			  enum refresh_mode mode, struct refresh_result *result)
{
	_cleanup_(state_unlock) struct lock no_dumps = { 0 };
	_cleanup_system_ struct system system = { 0 };
	int r = where->remove && mode != REFRESH_PLAN ? dumps_stop(ctx, where, &no_dumps) : 0;

	if (r < 0)
		return r;
	r = system_open(ctx, where, &system);
	if (r < 0)
		return r;
	result->enabled = !system.config.disabled;
	if (!result->enabled)
		return 0;
	r = make_plan(&system, &result->plan);
	if (r < 0)
		return r;
	log_failures(ctx, &result->plan, mode);
	return mode == REFRESH_PLAN ? 0 : plan_apply(&system, &result->plan);
}

int refresh_system(const struct context *ctx, const struct refresh_request *request,
		   struct refresh_result *result)
{
	const struct system_request where = {
		request->root,
		request->mode == REFRESH_PLAN ? SYSTEM_READ : SYSTEM_WRITE,
		request->remove,
	};
	int r = plan_and_apply(ctx, &where, request->mode, result);

	if (r < 0 || request->mode == REFRESH_PLAN || !plan_has_action(&result->plan, ACTION_DUMP))
		return r;
	return request->mode == REFRESH_HOOK ? dumps_start(ctx, &where)
					     : dumps_run(ctx, &where, &result->plan);
}
