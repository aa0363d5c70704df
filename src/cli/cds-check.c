/* jvmdb cds check */
#include "base/path.h"
#include "cds/inspect.h"
#include "cli/cds-commands.h"

struct verdict {
	bool has_record;
	bool needs_rebind;
	struct cause cause;
	struct cause outside; /* a file that a copy of the archive's own directory would lack */
};

/* With no TREE, it only notes what an absolute Class-Path may have brought in unnoticed. */
static int check_tree(const struct inspection *inspection, const struct app *app, const char *path,
		      const char *tree, struct verdict *verdict)
{
	_cleanup_free_ char *beside = path_directory(path);
	_cleanup_free_ char *real = beside ? realpath(tree ? tree : beside, NULL) : NULL;
	const char *outside;

	if (!real)
		return beside ? cause_set(&verdict->cause, -ENOENT, "%s: %s", tree ? tree : beside,
					  error_text(last_error()))
			      : -ENOMEM;
	outside = inspection_find_outside(inspection, real);
	if (!outside || (!tree && !app_has_absolute_entries(app)))
		return 0;
	cause_format(tree ? &verdict->cause : &verdict->outside,
		     "java uses it only where it finds %s, which is outside %s", outside, real);
	return tree ? -EXDEV : 0;
}

static int judge(const char *path, const char *tree, const struct jdk *jdk,
		 const struct java_command *command, struct verdict *verdict)
{
	_cleanup_inspection_ struct inspection inspection = { 0 };
	_cleanup_app_ struct app app = { 0 };
	int r = inspection_open(&inspection, path, &verdict->cause);

	verdict->has_record = inspection.has_record;
	if (r < 0)
		return r;
	r = app_open(&app, jdk, command, &verdict->cause);
	if (r < 0)
		return r;
	r = inspection_check(&inspection, &app, &verdict->cause);
	if (r < 0)
		return r;
	r = inspection_check_place(&inspection, &app, &verdict->cause);
	verdict->needs_rebind = r == -ESTALE;
	return r < 0 ? r : check_tree(&inspection, &app, path, tree, verdict);
}

static void print_verdict(const char *path, bool usable, const struct verdict *verdict)
{
	struct json json = { 0 };

	json_open(&json, NULL, '{');
	json_string(&json, "archive", path);
	json_bool(&json, "usable", usable);
	json_bool(&json, "has_record", verdict->has_record);
	json_bool(&json, "needs_rebind", verdict->needs_rebind);
	json_string(&json, "cause", usable && !verdict->needs_rebind ? NULL : verdict->cause.text);
	json_close(&json, '}');
}

static int run_check(const struct invocation *call)
{
	_cleanup_command_ struct java_command command = { 0 };
	_cleanup_jdk_ struct jdk jdk = { 0 };
	const char *path = call->operands.items[0];
	struct verdict verdict = { 0 };
	bool plain = flag_set(call, "plain") || flag_set(call, "tree");
	bool usable;
	int r = read_java_command(call, 1, &command);

	if (r < 0)
		return r;
	r = jdk_open(call->ctx, flag_value(call, "jdk"), &jdk);
	if (r < 0)
		return r;
	r = judge(path, flag_value(call, "tree"), &jdk, &command, &verdict);
	if (r == -ENOMEM)
		return r;

	usable = r >= 0 || (verdict.needs_rebind && !plain);
	if (plain && verdict.outside.text[0])
		log_warning(call->ctx, "%s: %s", path, verdict.outside.text);
	if (flag_set(call, "json"))
		print_verdict(path, usable, &verdict);
	else if (verdict.needs_rebind)
		log_message(
			call->ctx, usable ? LEVEL_WARNING : LEVEL_ERROR,
			"%s: the jars are the same, but plain java needs 'jvmdb cds rebind' first: %s",
			path, verdict.cause.text);
	else if (!usable)
		log_message(call->ctx, LEVEL_ERROR, "%s: %s", path, verdict.cause.text);
	else if (!verdict.has_record)
		log_warning(call->ctx, "%s: has no record, so the jars' content was not checked",
			    path);
	return usable ? EXIT_YES : EXIT_NO;
}

const struct command cds_check_command = {
	.name = "cds check",
	.synopsis = "[--jdk JDK] [--plain] [--tree DIR] ARCHIVE -- ARG...",
	.summary = "Tell whether an archive suits a java command, and if not, why not",
	.details = "Jars match by name, size and content, wherever they are.",
	.flags = FLAGS(FLAG_CDS_JDK,
		       { "plain", 0, NULL, "fail also if plain java would need it rebound" },
		       { "tree", 0, "DIR", "as --plain, and fail if it needs a jar outside DIR" },
		       FLAG_JSON),
	.min_operands = 2,
	.max_operands = MANY_OPERANDS,
	.run = run_check,
};
