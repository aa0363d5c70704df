#include "launch/cds.h"

#include <stdio.h>

#include "base/path.h"
#include "base/text.h"
#include "cds/base-archive.h"
#include "cds/cache/memo.h"
#include "cds/cache/store.h"
#include "cds/dump/directory.h"
#include "cds/queue/outcome.h"
#include "java/file-url.h"
#include "launch/reply.h"

enum {
	MODE_OFF = -1,
	MODE_UNKNOWN = -2,
};

struct run {
	struct context ctx;
	struct starting_jvm jvm;
	struct jdk jdk;
	struct jar_memo memo;
	struct app app;
	struct cache user;
	struct cache system;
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
	jdk_close(&run->jdk);
	buffer_release(&run->reply);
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

/* A kind of archive, MODE_OFF or MODE_UNKNOWN. */
static int read_mode(void)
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
	return MODE_UNKNOWN;
}

bool cds_is_off(void)
{
	return read_mode() == MODE_OFF;
}

/* What keeps this run from having an archive of a kind other than static, or NULL. */
static const char *find_obstacle(const struct run *run, enum jsa_kind kind)
{
	const struct app *app = &run->app;
	unsigned doubtful = JAR_SIGNED | JAR_SEALED |
			    (app->release->rereads_base_entry ? JAR_MULTI_RELEASE : 0);

	if (kind == JSA_AOT ? !app->release->has_aot : !app->release->has_layers || !run->has_base)
		return "this JDK";
	/* The classes of an AOT cache have their CodeSource before the JVM has started. */
	if (app_has_links(app))
		return "a link in a Class-Path";
	if (kind == JSA_AOT)
		return app->flags.no_aot;

	/* A layer holds all that the run loads, from the jars that HotSpot finds by itself. */
	if (app->closure.stop)
		return app->closure.stop;
	if (app->closure.revisited)
		return "a Class-Path that leads back to a jar";
	if (app_has_absolute_entries(app))
		return "an absolute Class-Path";
	if (app_jar_traits(app) & doubtful)
		return "a signed, sealed or multi-release jar";
	return app->module_path ? "a module path" : app->flags.no_layer;
}

static void add_code_source(const struct closure_jar *jar, struct buffer *reply)
{
	_cleanup_free_ char *archived = url_of_path(jar->real);
	_cleanup_free_ char *loaded = url_of_path(jar->path);
	_cleanup_free_ char *both =
		archived && loaded ? text_format("%s %s", archived, loaded) : NULL;

	reply->failed |= !both;
	if (both)
		reply_add(reply, REPLY_CODE_SOURCE, both);
}

static void use_archive(struct run *run, const struct stored *found)
{
	_cleanup_free_ char *option = archive_option(found->record.kind, found->path);
	_cleanup_free_ char *note =
		text_format("%.*s" SUFFIX_DECLINED, (int)(strrchr(found->path, '-') - found->path),
			    found->path);
	_cleanup_buffer_ struct buffer left_out = { 0 };
	char count[32] = "";

	log_info(&run->ctx, "using %s", found->path);
	if (note && marker_read(note, &left_out) >= 0)
		log_info(&run->ctx, "%s", buffer_text(&left_out));
	run->settled = true;
	run->reply.failed |= !option;
	reply_add(&run->reply, REPLY_HIDDEN_OPTION, option ? option : "");
	for (size_t i = 0; i < found->record.jars.count; i++) {
		const struct closure_jar *jar = cds_record_jar(&found->record, &run->app, i);

		if (!found->record.jars.items[i].shared)
			continue;
		snprintf(count, sizeof(count), "%zu", jar->position + 1);
		if (jar_is_linked(jar))
			add_code_source(jar, &run->reply);
	}
	if (*count)
		reply_add(&run->reply, REPLY_OPEN_JARS, count);
}

static int record_run(struct run *run, enum jsa_kind kind)
{
	_cleanup_strings_ struct strings options = { 0 };
	enum first_run_state state = FIRST_RUN_FAILED;
	int r = first_run_start(&run->ctx, &run->user, &run->app, kind, run->jvm, &options, &state);

	run->settled = state != FIRST_RUN_FAILED;
	if (r < 0 || state != FIRST_RUN_RECORDING)
		return r;
	reply_add_all(&run->reply, REPLY_HIDDEN_OPTION, &options);
	if (kind == JSA_DYNAMIC)
		reply_add(&run->reply, REPLY_KEEP_LAYER, "");
	return 0;
}

static int try_kind(struct run *run, enum jsa_kind kind)
{
	_cleanup_stored_ struct stored found = { 0 };
	int r = store_find(&run->ctx, &run->user, &run->system, &run->app, kind, &found);

	if (r < 0)
		return r;
	if (found.path) {
		use_archive(run, &found);
		memo_save(&run->ctx, &run->user, run->app.class_path, &run->memo);
		return 0;
	}
	if (cache_has_room(&run->user))
		return record_run(run, kind);
	log_info(&run->ctx, "no %s archive, and no cache with room for one", jsa_kind_name(kind));
	return 0;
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

static int open_app(struct run *run, const char *home, const struct java_command *command,
		    struct cause *cause)
{
	const struct flags *flags = &run->app.flags;
	_cleanup_free_ char *class_path = NULL;
	int r = jdk_open_home(home, &run->jdk, cause);

	if (r < 0)
		return r;
	r = examine_jdk(run, &run->jdk, cause);
	if (r < 0)
		return r;
	if (java_command_class_path(command, &class_path) < 0)
		return -ENOMEM;
	memo_load(&run->user, class_path, &run->memo);
	r = app_open_exact(&run->app, &run->jdk, command, &run->memo, cause);
	if (r < 0 || (!flags->cds && !flags->in_doubt))
		return r;
	return cause_set(cause, -EINVAL, "the command has %s",
			 flags->cds ? flags->cds : flags->in_doubt);
}

/* CTX gets a limit that is not understood, and QUIET the rest. */
static void open_user_cache(const struct context *ctx, const struct context *quiet,
			    struct cache *cache)
{
	uint64_t limit = CACHE_DEFAULT_LIMIT;
	struct cause cause;

	if (cache_read_limit(&limit, &cause) < 0) {
		log_warning(ctx, "JVMDB_CDS_LIMIT: %s; no archive is made", cause.text);
		limit = 0;
	}
	if (cache_open(cache, CACHE_USER, CACHE_CREATE, limit, &cause) < 0)
		log_info(quiet, "%s", cause.text);
}

/* WHAT is "no archive", say. */
static void explain(const struct context *quiet, const struct cache *cache, const char *program,
		    const char *what, const char *why)
{
	_cleanup_free_ char *text = text_format("%s: %s", what, why);

	log_info(quiet, "%s: %s", what, why);
	if (text && program && cache->directory)
		outcome_decline(cache,
				digest_chain(digest_of(span_of(program)), digest_of(span_of(what))),
				program, text);
}

void cds_decline(const struct context *ctx, const char *program, const char *why)
{
	const struct context quiet = { .log = log_if_asked, .data = (void *)ctx };
	_cleanup_cache_ struct cache cache = { 0 };

	if (read_mode() < 0)
		return;
	if (program)
		open_user_cache(&silent_context, &quiet, &cache);
	explain(&quiet, &cache, program, "no archive", why);
}

static void explain_gaps(const struct run *run)
{
	const struct app *app = &run->app;
	struct cause cause;

	if (app->closure.dropped) {
		cause_format(&cause, "%s %s", app->closure.stop, app->closure.why_stop);
		explain(&run->ctx, &run->user, app->command->main, "jars left out", cause.text);
	}
	if (app->module_path)
		explain(&run->ctx, &run->user, app->command->main,
			"only the JDK's classes are archived",
			"those of a module path would get another Package");
	for (size_t i = 0; i < app->closure.jars.count; i++) {
		if (!jar_stays_out(&app->closure.jars.items[i]))
			continue;
		explain(&run->ctx, &run->user, app->command->main,
			"a jar behind a link is left out", app->closure.jars.items[i].path);
		break;
	}
}

static int choose(struct run *run, enum jsa_kind kind)
{
	const char *obstacle = kind == JSA_STATIC ? NULL : find_obstacle(run, kind);
	int r = 0;

	explain_gaps(run);
	if (obstacle)
		log_info(&run->ctx, "%s rules out the kind %s", obstacle, jsa_kind_name(kind));
	else
		r = try_kind(run, kind);
	return r >= 0 && !run->settled && kind != JSA_STATIC ? try_kind(run, JSA_STATIC) : r;
}

void cds_apply(const struct context *ctx, const char *home, const struct java_command *command,
	       struct starting_jvm jvm, struct buffer *reply)
{
	_cleanup_(run_release) struct run run = { { .log = log_if_asked, .data = (void *)ctx },
						  .jvm = jvm };
	struct cause cause = { "out of memory" };
	int mode = read_mode();

	if (mode == MODE_UNKNOWN)
		log_warning(
			ctx,
			"JVMDB_CDS is %s, and not auto, dynamic, aot or off; no archive is used",
			getenv("JVMDB_CDS"));
	if (mode < 0 || command->kind == MAIN_NONE) {
		cds_decline(ctx, NULL, "the command runs no program");
		return;
	}
	open_user_cache(ctx, &run.ctx, &run.user);
	if (cache_open(&run.system, CACHE_SYSTEM, CACHE_WRITE, CACHE_DEFAULT_LIMIT, &cause) ==
	    -EPERM)
		log_info(&run.ctx, "%s", cause.text);
	if (!run.user.directory && !run.system.directory)
		return;

	if (open_app(&run, home, command, &cause) < 0) {
		explain(&run.ctx, &run.user, command->main, "no archive", cause.text);
		return;
	}
	if (choose(&run, (enum jsa_kind)mode) < 0 || run.reply.size == 0)
		return;
	reply_add(&run.reply, REPLY_HIDDEN_OPTION, run.app.release->quiet);
	if (!run.reply.failed)
		buffer_append(reply, buffer_span(&run.reply));
}
