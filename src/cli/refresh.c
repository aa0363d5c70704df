/* jvmdb refresh and jvmdb status */
#include "system/refresh.h"

#include "cli/cli.h"
#include "cli/print.h"

static const char *const health_names[] = { "current", "stale", "pending", "failed" };

static int run_pass(const struct invocation *call, struct pass *pass)
{
	const char *given = flag_set(call, "root") ? flag_value(call, "root") : getenv("DPKG_ROOT");
	_cleanup_free_ char *root = given && given[0] ? strdup(given) : NULL;

	if (given && given[0] && !root)
		return -ENOMEM;
	/* A hook inherits the environment of whoever ran the package manager. */
	if (clearenv() != 0 || setenv("PATH", "/usr/bin:/bin", 1) < 0)
		return -ENOMEM;
	return refresh_system(pass, root, flag_set(call, "remove"));
}

static bool has(const struct pass *pass, enum health health)
{
	for (size_t i = 0; i < pass->findings.count; i++)
		if (pass->findings.items[i].health == health)
			return true;
	return false;
}

static void print_json(const struct pass *pass)
{
	struct json json = { 0 };

	json_open(&json, NULL, '{');
	json_bool(&json, "enabled", !pass->config.disabled);
	json_open(&json, "findings", '[');
	for (size_t i = 0; i < pass->findings.count; i++) {
		const struct finding *finding = &pass->findings.items[i];

		json_open(&json, NULL, '{');
		json_string(&json, "state", health_names[finding->health]);
		json_string(&json, "job", finding->job);
		json_string(&json, "subject", finding->subject);
		json_string(&json, "detail", finding->detail);
		json_close(&json, '}');
	}
	json_close(&json, ']');
	if (!pass->act)
		json_number(&json, "saved_bytes", pass->saved);
	json_close(&json, '}');
}

static void print_finding(const struct finding *finding)
{
	print_row(health_names[finding->health], finding->job, finding->subject, finding->detail,
		  NULL);
}

static int run_refresh(const struct invocation *call)
{
	_cleanup_pass_ struct pass pass = { call->ctx, .act = !flag_set(call, "dry-run") };
	int r = run_pass(call, &pass);

	if (r < 0)
		return r;
	if (flag_set(call, "json"))
		print_json(&pass);
	for (size_t i = 0; !flag_set(call, "json") && i < pass.findings.count; i++) {
		const struct finding *finding = &pass.findings.items[i];

		if (pass.act)
			log_info(call->ctx, "%s: %s", finding->subject, finding->detail);
		else if (finding->health != HEALTH_CURRENT)
			print_finding(finding);
	}
	return has(&pass, HEALTH_FAILED) ? EXIT_TROUBLE : EXIT_YES;
}

static int run_status(const struct invocation *call)
{
	_cleanup_pass_ struct pass pass = { .ctx = call->ctx };
	int r = run_pass(call, &pass);

	if (r < 0)
		return r;
	if (flag_set(call, "json")) {
		print_json(&pass);
	} else if (pass.config.disabled) {
		puts("jvmdb is turned off in its configuration.");
	} else {
		for (size_t i = 0; i < pass.findings.count; i++)
			print_finding(&pass.findings.items[i]);
		printf("Stripped jmods save %.1f MB.\n", (double)pass.saved / 1e6);
	}
	if (has(&pass, HEALTH_FAILED))
		return EXIT_TROUBLE;
	return has(&pass, HEALTH_STALE) || has(&pass, HEALTH_PENDING) ? EXIT_NO : EXIT_YES;
}

#define FLAG_SYSTEM_ROOT                                                             \
	{                                                                            \
		"root", 0, "DIR", "the system mounted at DIR; by default $DPKG_ROOT" \
	}

static const struct command refresh_command = {
	.name = "refresh",
	.synopsis = "[--root DIR] [--dry-run] [--remove]",
	.summary = "Bring the system's databases, records and archives up to date",
	.details = "This is what package managers' hooks call. See jvmdb.conf(5).",
	.flags =
		(const struct flag[]){
			FLAG_SYSTEM_ROOT,
			{ "dry-run", 0, NULL, "change nothing, and print what is not current" },
			{ "remove", 0, NULL,
			  "undo all that refresh has done, as before removing jvmdb" },
			FLAG_JSON,
			{ 0 },
		},
	.run = run_refresh,
};

static const struct command status_command = {
	.name = "status",
	.synopsis = "[--root DIR]",
	.summary = "Print what is current, what is stale and why, and the space saved",
	.details = "It exits 1 if something is stale or pending.",
	.flags = (const struct flag[]){ FLAG_SYSTEM_ROOT, FLAG_JSON, { 0 } },
	.run = run_status,
};

const struct command *const system_commands[] = { &refresh_command, &status_command, NULL };
