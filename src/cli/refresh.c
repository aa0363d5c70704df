/* jvmdb refresh and jvmdb status */
#include "system/refresh.h"

#include "cli/cli.h"
#include "cli/print.h"
#include "launch/caller.h"

static const char *const health_names[] = {
	[HEALTH_CURRENT] = "current", [HEALTH_STALE] = "stale",     [HEALTH_PENDING] = "pending",
	[HEALTH_FAILED] = "failed",   [HEALTH_SKIPPED] = "skipped",
};

static void result_release(struct refresh_result *result)
{
	plan_release(&result->plan);
}

/* NULL for the running system. */
static const char *root_of(const struct invocation *call)
{
	const char *given = flag_set(call, "root") ? flag_value(call, "root") : getenv("DPKG_ROOT");

	return given && given[0] ? given : NULL;
}

static int refresh(const struct invocation *call, enum refresh_mode mode,
		   struct refresh_result *result)
{
	const char *given = root_of(call);
	_cleanup_free_ char *root = given ? strdup(given) : NULL;
	/* apt gives its hooks a terminal, and logs all that they write to it. */
	const struct context no_bar = { .log = call->ctx->log, .data = call->ctx->data };

	if (given && !root)
		return -ENOMEM;
	/* A hook inherits the environment of whoever ran the package manager. */
	if (clearenv() != 0 || setenv("PATH", "/usr/bin:/bin", 1) < 0)
		return -ENOMEM;
	return refresh_system(
		&no_bar, &(struct refresh_request){ root, mode, flag_set(call, "remove") }, result);
}

static int64_t cost_of(const struct footprint *footprint)
{
	return footprint->databases + footprint->records + footprint->archives;
}

static void print_json(const struct refresh_result *result, enum refresh_mode mode)
{
	const struct plan *plan = &result->plan;
	struct json json = { 0 };

	json_open(&json, NULL, '{');
	json_bool(&json, "enabled", result->enabled);
	json_open(&json, "findings", '[');
	for (size_t i = 0; i < plan->steps.count; i++) {
		const struct step *step = &plan->steps.items[i];

		if (!step->detail)
			continue;
		json_open(&json, NULL, '{');
		json_string(&json, "state", health_names[step->health]);
		json_string(&json, "job", step->job);
		json_string(&json, "subject", step->subject);
		json_string(&json, "detail", step->detail);
		json_close(&json, '}');
	}
	json_close(&json, ']');
	if (mode == REFRESH_PLAN) {
		json_number(&json, "saved_bytes", plan->footprint.saved);
		json_number(&json, "cost_bytes", cost_of(&plan->footprint));
	}
	json_close(&json, '}');
}

static void print_step(const struct step *step)
{
	if (step->detail)
		print_row(health_names[step->health], step->job, step->subject, step->detail, NULL);
}

static int run_refresh(const struct invocation *call)
{
	_cleanup_(result_release) struct refresh_result result = { 0 };
	enum refresh_mode mode = flag_set(call, "dry-run") ? REFRESH_PLAN
				 : flag_set(call, "hook")  ? REFRESH_HOOK
							   : REFRESH_APPLY;
	int r = refresh(call, mode, &result);

	if (r < 0)
		return r;
	if (flag_set(call, "json"))
		print_json(&result, mode);
	for (size_t i = 0; !flag_set(call, "json") && i < result.plan.steps.count; i++) {
		const struct step *step = &result.plan.steps.items[i];

		if (mode != REFRESH_PLAN && step->detail)
			log_info(call->ctx, "%s: %s", step->subject, step->detail);
		else if (step->health != HEALTH_CURRENT)
			print_step(step);
	}
	return plan_has(&result.plan, HEALTH_FAILED) ? EXIT_TROUBLE : EXIT_YES;
}

static void print_footprint(const struct footprint *footprint)
{
	printf("Stripped jmods save %.1f MB. ", (double)footprint->saved / 1e6);
	printf("jvmdb's other files cost %.1f MB: %.1f of databases, %.1f of records and %.1f of archives.\n",
	       (double)cost_of(footprint) / 1e6, (double)footprint->databases / 1e6,
	       (double)footprint->records / 1e6, (double)footprint->archives / 1e6);
}

static int run_status(const struct invocation *call)
{
	_cleanup_(result_release) struct refresh_result result = { 0 };
	const struct plan *plan = &result.plan;
	struct cause cause;
	/* This needs the environment, which a refresh clears. */
	int caller = root_of(call) ? 0 : caller_explain(config_read_exclusions, &cause);
	int r = refresh(call, REFRESH_PLAN, &result);

	if (r < 0)
		return r;
	if (caller < 0)
		plan_note(&((struct topic){ &result.plan, JOB_CDS, "this user", NULL }),
			  HEALTH_SKIPPED, "%s", cause.text);
	if (flag_set(call, "json")) {
		print_json(&result, REFRESH_PLAN);
	} else if (!result.enabled) {
		puts("jvmdb is turned off in its configuration. That stops refresh alone, and exclude-user = * stops archives.");
	} else {
		for (size_t i = 0; i < plan->steps.count; i++)
			print_step(&plan->steps.items[i]);
		print_footprint(&plan->footprint);
	}
	if (plan_has(plan, HEALTH_FAILED))
		return EXIT_TROUBLE;
	return plan_has(plan, HEALTH_STALE) || plan_has(plan, HEALTH_PENDING) ? EXIT_NO : EXIT_YES;
}

#define FLAG_SYSTEM_ROOT                                                             \
	{                                                                            \
		"root", 0, "DIR", "the system mounted at DIR; by default $DPKG_ROOT" \
	}

static const struct command refresh_command = {
	.name = "refresh",
	.synopsis = "[--root DIR] [--dry-run] [--hook] [--remove]",
	.summary = "Bring the system's databases, records and archives up to date",
	.details = "Package managers' hooks call this with --hook. See jvmdb.conf(5).",
	.flags = FLAGS(
		FLAG_SYSTEM_ROOT,
		{ "dry-run", 0, NULL, "change nothing, and print what is not current" },
		{ "hook", 0, NULL,
		  "wait only a few seconds for dumps, which go on in the background" },
		{ "remove", 0, NULL, "undo all that refresh has done, as before removing jvmdb" },
		FLAG_JSON),
	.run = run_refresh,
};

static const struct command status_command = {
	.name = "status",
	.synopsis = "[--root DIR]",
	.summary = "Print what is current, what is stale and why, and the space used and saved",
	.details = "It exits 1 if something is stale or pending.",
	.flags = FLAGS(FLAG_SYSTEM_ROOT, FLAG_JSON),
	.run = run_status,
};

const struct command *const system_commands[] = { &refresh_command, &status_command, NULL };
