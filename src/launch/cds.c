#include "launch/cds.h"

#include "base/path.h"
#include "base/text.h"
#include "cds/base-archive.h"
#include "cds/cache/store.h"
#include "cds/dump/directory.h"
#include "cds/queue/first-run.h"

enum {
	MODE_OFF = -1
};

struct run {
	struct context ctx;
	struct app app;
	struct cache user;
	struct cache system;
	bool has_base;
	struct strings options;
	bool full_class_path;
	bool settled; /* it has an archive, or one is on its way */
};

static void run_release(struct run *run)
{
	app_close(&run->app);
	cache_close(&run->user);
	cache_close(&run->system);
	strings_release(&run->options);
}

/* The program's stderr is not ours to write on, unless the user asks. */
static void log_if_asked(void *data, enum log_level level, const char *message)
{
	const struct context *outer = data;
	const char *verbose = getenv("JVMDB_CDS_VERBOSE");

	(void)level;
	if (verbose && *verbose && !streq(verbose, "0"))
		outer->log(outer->data, LEVEL_ERROR, message);
}

/* A kind of archive, or MODE_OFF. */
static int read_mode(const struct context *ctx)
{
	static const struct {
		const char *name;
		int mode;
	} modes[] = {
		{ "", JSA_STATIC }, { "auto", JSA_STATIC }, { "dynamic", JSA_DYNAMIC },
		{ "aot", JSA_AOT }, { "off", MODE_OFF },
	};
	const char *value = getenv("JVMDB_CDS");

	for (size_t i = 0; i < ARRAY_SIZE(modes); i++)
		if (span_is(span_trim(span_of(value ? value : "")), modes[i].name))
			return modes[i].mode;
	log_warning(ctx, "JVMDB_CDS is %s, and not auto, dynamic, aot or off; no archive is used",
		    value);
	return MODE_OFF;
}

/* What keeps this run from having an archive of a kind other than static, or NULL. */
static const char *find_obstacle(const struct run *run, enum jsa_kind kind)
{
	const struct app *app = &run->app;

	if (kind == JSA_AOT)
		return app->release->has_aot ? app->flags.no_aot : "this JDK";
	if (!app->release->has_layers || !run->has_base)
		return "this JDK";
	if (app->closure.stop)
		return app->closure.stop;
	/* HotSpot follows such a circle until it crashes. */
	if (app->closure.revisited)
		return "a Class-Path that leads back to a jar";
	if (app_needs_aliases(app))
		return "a link in a Class-Path";
	if (app->command->kind == MAIN_JAR && app_has_absolute_entries(app))
		return "-jar with an absolute Class-Path";
	return app->flags.no_layer;
}

static int try_kind(struct run *run, enum jsa_kind kind)
{
	_cleanup_stored_ struct stored found = { 0 };
	enum first_run_state state = FIRST_RUN_FAILED;
	int r = store_find(&run->ctx, &run->user, &run->system, &run->app, kind, &found);

	if (r < 0)
		return r;
	if (found.path) {
		log_info(&run->ctx, "using %s", found.path);
		run->full_class_path = found.fixed;
		run->settled = true;
		return strings_take(&run->options, archive_option(kind, found.path));
	}
	if (!cache_has_room(&run->user)) {
		log_info(&run->ctx, "no %s archive, and no cache with room for one",
			 jsa_kind_name(kind));
		return 0;
	}

	r = first_run_start(&run->ctx, &run->user, &run->app, kind, &run->options, &state);
	run->full_class_path = state == FIRST_RUN_RECORDING && kind == JSA_DYNAMIC;
	run->settled = state != FIRST_RUN_FAILED;
	return r;
}

static int examine_jdk(struct run *run, const struct jdk *jdk, struct cause *cause)
{
	_cleanup_free_ char *usual_classes = path_join(jdk->home, "lib/classlist");
	_cleanup_strings_ struct strings bases = { 0 };

	if (!usual_classes || base_archive_list(jdk->home, &bases) < 0)
		return -ENOMEM;
	run->has_base = bases.count > 0;
	if (!run->has_base && !file_exists(usual_classes))
		return cause_set(cause, -EINVAL, "%s has no class data sharing", jdk->home);
	return 0;
}

/* What cannot be read may do so. */
static bool extends_boot_path(const char *agent)
{
	_cleanup_free_ char *path = strndup(agent, strcspn(agent, "="));
	_cleanup_buffer_ struct buffer value = { 0 };
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	struct cause cause;

	return !path || jar_open(&jar, path, &cause) < 0 ||
	       jar_attribute(&jar.zip, "Boot-Class-Path", &value, &cause) < 0 || value.size > 0;
}

static int check_java_agents(const struct run *run, struct cause *cause)
{
	const struct app *app = &run->app;
	const char *option;

	/* An agent that extends the boot class path draws a warning where sharing is on. */
	if (!run->has_base)
		return cause_set(cause, -EINVAL, "the command has %s", app->flags.java_agent);
	/* java would refuse the archive, and then run without its own as well. */
	for (size_t i = 0; (option = java_command_option(app->command, i)); i++)
		if (starts_with(option, "-javaagent:") &&
		    extends_boot_path(strchr(option, ':') + 1))
			return cause_set(cause, -EINVAL, "%s may have a Boot-Class-Path", option);
	for (size_t i = 0; app->release->rereads_base_entry && i < app->closure.jars.count; i++)
		if (app->closure.jars.items[i].multi_release)
			return cause_set(
				cause, -EINVAL,
				"an agent would get the wrong classes of the multi-release %s",
				app->closure.jars.items[i].path);
	return 0;
}

static int open_app(struct run *run, const struct jdk *jdk, const struct java_command *command,
		    struct cause *cause)
{
	const struct flags *flags = &run->app.flags;
	int r;

	if (command->kind == MAIN_NONE)
		return cause_set(cause, -EINVAL, "the command runs no program");
	r = examine_jdk(run, jdk, cause);
	if (r < 0)
		return r;
	r = app_open(&run->app, jdk, command, cause);
	if (r < 0)
		return r;
	if (flags->cds || flags->in_doubt)
		return cause_set(cause, -EINVAL, "the command has %s",
				 flags->cds ? flags->cds : flags->in_doubt);
	return flags->java_agent ? check_java_agents(run, cause) : 0;
}

static int choose(const struct context *ctx, struct run *run, enum jsa_kind kind)
{
	const char *obstacle = kind == JSA_STATIC ? NULL : find_obstacle(run, kind);
	uint64_t limit = CACHE_DEFAULT_LIMIT;
	struct cause cause;
	int r = 0;

	if (cache_read_limit(&limit, &cause) < 0) {
		log_warning(ctx, "JVMDB_CDS_LIMIT: %s; no archive is made", cause.text);
		limit = 0;
	}
	if (cache_open(&run->user, CACHE_USER, CACHE_CREATE, limit, &cause) < 0)
		log_info(&run->ctx, "%s", cause.text);
	if (cache_open(&run->system, CACHE_SYSTEM, CACHE_WRITE, CACHE_DEFAULT_LIMIT, &cause) ==
	    -EPERM)
		log_info(&run->ctx, "%s", cause.text);

	if (obstacle)
		log_info(&run->ctx, "%s rules out the kind %s", obstacle, jsa_kind_name(kind));
	else
		r = try_kind(run, kind);
	return r >= 0 && !run->settled && kind != JSA_STATIC ? try_kind(run, JSA_STATIC) : r;
}

static int apply(struct run *run, struct java_command *command, struct strings *options)
{
	_cleanup_free_ char *class_path = NULL;
	int r = strings_add(&run->options, run->app.release->quiet);

	if (r < 0)
		return r;
	if (run->full_class_path && app_needs_full_class_path(&run->app)) {
		class_path = app_full_class_path(&run->app);
		r = class_path ? java_command_set_class_path(command, class_path) : -ENOMEM;
	}
	return r < 0 ? r : strings_add_all(options, &run->options);
}

void cds_decline(const struct context *ctx, const struct cause *cause)
{
	const struct context quiet = { .log = log_if_asked, .data = (void *)ctx };

	log_info(&quiet, "no archive: %s", cause->text);
}

int cds_apply(const struct context *ctx, const struct jdk *jdk, struct java_command *command,
	      struct strings *options)
{
	_cleanup_(run_release) struct run run = { .ctx = { .log = log_if_asked,
							   .data = (void *)ctx } };
	struct cause cause = { "out of memory" };
	int mode = read_mode(ctx);
	int r;

	if (mode == MODE_OFF)
		return 0;
	if (open_app(&run, jdk, command, &cause) < 0) {
		cds_decline(ctx, &cause);
		return 0;
	}

	r = choose(ctx, &run, (enum jsa_kind)mode);
	if (r == -EINTR)
		return r;
	return r >= 0 && run.settled && run.options.count > 0 ? apply(&run, command, options) : 0;
}
