#include "launch/cds.h"

#include "base/path.h"
#include "base/text.h"
#include "cds/base-archive.h"
#include "cds/cache/memo.h"
#include "cds/cache/sightings.h"
#include "cds/name.h"
#include "cds/queue/outcome.h"
#include "launch/archive.h"
#include "launch/reply.h"

enum {
	MODE_AUTO = JSA_AOT + 1,
	MODE_OFF = -1,
	MODE_UNKNOWN = -2,
};

struct run {
	struct context ctx;
	const struct cds_launch *launch;
	char *name;
	struct jar_memo memo;
	struct app app;
	struct cache user;
	struct cache system;
	struct digest key;
	bool has_base;
	struct buffer reply;
	bool settled; /* it has an archive, or one is on its way */
};

static void run_release(struct run *run)
{
	app_close(&run->app);
	cache_close(&run->user);
	cache_close(&run->system);
	jar_memo_release(&run->memo);
	buffer_release(&run->reply);
	free(run->name);
}

bool cds_is_verbose(void)
{
	const char *verbose = getenv("JVMDB_CDS_VERBOSE");

	return verbose && *verbose && !streq(verbose, "0");
}

/* The program's stderr is not ours to write on, unless the user asks. */
static void log_if_asked(void *data, enum log_level level, const char *message)
{
	const struct context *outer = data;

	(void)level;
	if (cds_is_verbose())
		outer->log(outer->data, LEVEL_ERROR, message);
}

/* A kind of archive, or one of the other modes. */
static int read_mode(void)
{
	static const struct {
		const char *name;
		int mode;
	} modes[] = {
		{ "", MODE_AUTO },          { "auto", MODE_AUTO }, { "static", JSA_STATIC },
		{ "dynamic", JSA_DYNAMIC }, { "aot", JSA_AOT },    { "off", MODE_OFF },
	};
	const char *value = getenv("JVMDB_CDS");

	for (size_t i = 0; i < ARRAY_SIZE(modes); i++)
		if (span_is(span_trim(span_of(value ? value : "")), modes[i].name))
			return modes[i].mode;
	return MODE_UNKNOWN;
}

bool cds_is_off(void)
{
	return read_mode() == MODE_OFF;
}

/* A tool of the JDK goes by its launcher's name. It is never NULL. */
static const char *name_of(struct run *run)
{
	_cleanup_free_ char *link = NULL;
	_cleanup_free_ char *launcher = NULL;

	if (run->name)
		return run->name;
	link = text_format("/proc/%ld/exe", (long)run->launch->jvm.pid);
	launcher = link && run->launch->command->kind == MAIN_MODULE ? realpath(link, NULL) : NULL;
	run->name = launcher && !ends_with(launcher, "/java") ? strdup(path_name(launcher))
							      : program_name(run->launch->command);
	return run->name ? run->name : "";
}

/* A guest leaves nothing for a JVM that never comes back. */
static bool is_worth_keeping(struct run *run, struct digest key, const char *name)
{
	return cache_has_room(&run->user) &&
	       (!run->launch->guest || sighting_repeats(&run->user, key, name));
}

/* WHAT is "no archive", say. */
static void explain(struct run *run, const char *what, const char *why)
{
	const char *main = run->launch->command ? run->launch->command->main : NULL;
	_cleanup_free_ char *text = text_format("%s: %s", what, why);
	struct digest key;

	log_info(&run->ctx, "%s: %s", what, why);
	if (!text || !main)
		return;
	key = digest_chain(digest_of(span_of(main)), digest_of(span_of(what)));
	if (is_worth_keeping(run, key, ""))
		outcome_decline(&run->user, key, name_of(run), text);
}

static void explain_gaps(struct run *run)
{
	const struct app *app = &run->app;
	struct cause cause;

	if (app->closure.dropped) {
		cause_format(&cause, "%s %s", app->closure.stop, app->closure.why_stop);
		explain(run, "jars left out", cause.text);
	}
	if (app->module_path)
		explain(run, "only the JDK's classes are archived",
			"those of a module path would get another Package");
	for (size_t i = 0; i < app->closure.jars.count; i++) {
		if (!jar_stays_out(&app->closure.jars.items[i]))
			continue;
		explain(run, "a jar behind a link is left out", app->closure.jars.items[i].path);
		break;
	}
}

/* Whether this run is now the one that is recorded. */
static bool record_run(struct run *run, struct archive_order *order)
{
	_cleanup_strings_ struct strings options = { 0 };
	enum first_run_state state = FIRST_RUN_FAILED;
	int r;

	order->name = name_of(run);
	r = first_run_start(&run->ctx, order, run->launch->jvm, &options, &state);
	run->settled |= state != FIRST_RUN_FAILED;
	if (r < 0 || state != FIRST_RUN_RECORDING)
		return false;
	reply_add_all(&run->reply, REPLY_HIDDEN_OPTION, &options);
	if (order->kind == JSA_DYNAMIC)
		reply_add(&run->reply, REPLY_KEEP_LAYER, "");
	return true;
}

static void log_archive(const struct run *run, const char *path)
{
	_cleanup_free_ char *note =
		text_format("%.*s" SUFFIX_DECLINED, (int)(strrchr(path, '-') - path), path);
	_cleanup_buffer_ struct buffer left_out = { 0 };

	log_info(&run->ctx, "using %s", path);
	if (note && cds_is_verbose() && marker_read(note, &left_out) >= 0)
		log_info(&run->ctx, "%s", buffer_text(&left_out));
}

/* A layer cannot be merged with another, and so does not learn. */
static void use_archive(struct run *run, struct archive_order *order, const struct stored *found)
{
	bool has_history = history_load(&run->user, run->key, &order->history);
	bool records = false;

	log_archive(run, found->path);
	run->settled = true;
	order->archive = found->path;
	order->record = &found->record;
	if (order->kind != JSA_DYNAMIC && history_wants_recording(&order->history) &&
	    cache_has_room(&run->user))
		records = record_run(run, order);
	archive_reply(&run->app, found, records, &run->reply);

	if (records || (!has_history && !cache_has_room(&run->user)))
		return;
	if (!has_history)
		history_save(&run->user, run->key, &order->history);
	reply_take(&run->reply, REPLY_TALLY,
		   cache_path(&run->user, run->key, NULL, SUFFIX_HISTORY));
}

static void prepare_archive(struct run *run, struct archive_order *order)
{
	if (is_worth_keeping(run, run->key, name_of(run))) {
		history_load(&run->user, run->key, &order->history);
		record_run(run, order);
	} else if (cache_has_room(&run->user)) {
		log_info(&run->ctx, "no archive is made until the program is run again");
		run->settled = true;
		run->memo.learned = false;
	} else {
		log_info(&run->ctx, "no %s archive, and no cache with room for one",
			 jsa_kind_name(order->kind));
	}
}

/* Unless the kind is FIXED, a static archive that is there will do too. */
static int try_kind(struct run *run, enum jsa_kind kind, bool fixed)
{
	struct archive_order order = { &run->user, &run->app, .key = run->key, .kind = kind,
				       .kind_is_fixed = fixed };
	_cleanup_stored_ struct stored found = { 0 };
	int r = store_find(&run->ctx, &run->user, &run->system, &run->app, kind, &found);

	if (r >= 0 && !found.path && !fixed && kind != JSA_STATIC)
		r = store_find(&run->ctx, &run->user, &run->system, &run->app, JSA_STATIC, &found);
	if (r < 0)
		return r;
	if (found.path)
		use_archive(run, &order, &found);
	else
		prepare_archive(run, &order);
	return 0;
}

static int choose(struct run *run, int mode)
{
	enum jsa_kind kind = mode == MODE_AUTO ? JSA_AOT : (enum jsa_kind)mode;
	const char *obstacle = archive_obstacle(&run->app, kind, run->has_base);
	int r = 0;

	explain_gaps(run);
	if (!obstacle)
		r = try_kind(run, kind, mode != MODE_AUTO);
	else if (mode != MODE_AUTO || run->app.release->has_aot)
		log_info(&run->ctx, "%s rules out the kind %s", obstacle, jsa_kind_name(kind));
	if (r >= 0 && !run->settled && kind != JSA_STATIC)
		r = try_kind(run, JSA_STATIC, true);
	memo_save(&run->ctx, &run->user, run->app.class_path, &run->memo);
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

/* Which of its ext jars it uses is known only by the name that it has without them. */
static int open_app(struct run *run, struct cause *cause)
{
	const struct cds_launch *launch = run->launch;
	const struct exact_options options = { &run->memo, launch->ext, .for_run = true };
	_cleanup_buffer_ struct buffer ext_jars = { 0 };
	_cleanup_free_ char *class_path = NULL;
	int r = examine_jdk(run, launch->jdk, cause);

	if (r < 0)
		return r;
	if (java_command_class_path(launch->command, &class_path) < 0)
		return -ENOMEM;
	memo_load(&run->user, class_path, &run->memo);
	r = app_open_exact(&run->app, launch->jdk, launch->command, &options, cause);
	if (r < 0 || (r = history_key(&run->app, &run->key)) < 0 || !launch->ext)
		return r;

	if (history_load_text(&run->user, run->key, SUFFIX_EXT_JARS, &ext_jars) < 0 ||
	    ext_jars_read(launch->ext, buffer_span(&ext_jars)) < 0)
		return -ENOMEM;
	app_close(&run->app);
	return app_open_exact(&run->app, launch->jdk, launch->command, &options, cause);
}

/* CTX gets a limit that is not understood. A dump would outlast the package manager's work. */
static void open_user_cache(const struct context *ctx, struct run *run)
{
	uint64_t limit = CACHE_DEFAULT_LIMIT;
	struct cause cause;

	if (run->launch->guest && getenv("DPKG_MAINTSCRIPT_PACKAGE"))
		return;
	if (cache_read_limit(&limit, &cause) < 0) {
		log_warning(ctx, "JVMDB_CDS_LIMIT: %s; no archive is made", cause.text);
		limit = 0;
	}
	if (cache_open(&run->user, CACHE_USER, CACHE_CREATE, limit, &cause) < 0)
		log_info(&run->ctx, "%s", cause.text);
}

void cds_decline(const struct context *ctx, const struct cds_launch *launch, const char *why)
{
	_cleanup_(run_release) struct run run = { { .log = log_if_asked, .data = (void *)ctx },
						  .launch = launch };

	if (read_mode() < 0)
		return;
	if (launch->command && launch->command->main)
		open_user_cache(&silent_context, &run);
	explain(&run, "no archive", why);
}

void cds_apply(const struct context *ctx, const struct cds_launch *launch, struct buffer *reply)
{
	_cleanup_(run_release) struct run run = { { .log = log_if_asked, .data = (void *)ctx },
						  .launch = launch };
	struct cause cause = { "out of memory" };
	int mode = read_mode();

	if (mode == MODE_UNKNOWN)
		log_warning(
			ctx,
			"JVMDB_CDS is %s, and not auto, static, dynamic, aot or off; no archive is used",
			getenv("JVMDB_CDS"));
	if (mode < 0 || launch->command->kind == MAIN_NONE) {
		cds_decline(ctx, launch, "the command runs no program");
		return;
	}
	open_user_cache(ctx, &run);
	if (cache_open(&run.system, CACHE_SYSTEM, CACHE_WRITE, CACHE_DEFAULT_LIMIT, &cause) ==
	    -EPERM)
		log_info(&run.ctx, "%s", cause.text);
	if (!run.user.directory && !run.system.directory)
		return;

	if (open_app(&run, &cause) < 0) {
		explain(&run, "no archive", cause.text);
		return;
	}
	if (choose(&run, mode) < 0 || run.reply.size == 0)
		return;
	reply_add(&run.reply, REPLY_HIDDEN_OPTION, run.app.release->quiet);
	if (!run.reply.failed)
		buffer_append(reply, buffer_span(&run.reply));
}
