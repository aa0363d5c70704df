#include "launch/identify.h"

#include <signal.h>

#include "base/background.h"
#include "base/path.h"
#include "cds/base-archive.h"
#include "cds/cache/memo.h"

enum {
	/* In bytes of jars. A helper that is late with fewer than the first has met a busy machine.
	 */
	MUCH_TO_READ = 1 << 25,
	TOO_MUCH_TO_READ = 1 << 30,
	READING_SECONDS = 600,
};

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

static bool reads_too_long(const struct run *run)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return run->read >= TOO_MUCH_TO_READ ||
	       (run->read >= MUCH_TO_READ &&
		(now.tv_sec - run->start.tv_sec) * 1000 +
				(now.tv_nsec - run->start.tv_nsec) / 1000000 >=
			PATIENCE_MILLISECONDS);
}

/* Reading that cannot end in time goes on for the next run, if there is a memo to keep it in. */
static void before_reading(void *data, uint64_t size)
{
	struct run *run = data;

	alarm(READING_SECONDS);
	if (run->has_room)
		reply_at_work();
	run->read += size;
	if (run->is_late || !reads_too_long(run))
		return;
	run->is_late = true;
	log_info(&run->ctx, "no archive: the jars take too long to read%s",
		 run->has_room ? ", which goes on in the background" : "");
	reply_finish(run->launch->reply);
	/* Nothing would come of it, so the process ends. */
	if (!run->has_room)
		raise(SIGALRM);
	background_step_back();
}

/* The list of ext jars is stored under the application's key, so compute that key first, without
 * them. */
int identify_run(struct run *run, struct cause *cause)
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
	run->memo.before_reading = before_reading;
	run->memo.data = run;
	r = app_open_exact(&run->app, launch->jdk, launch->command, &options, cause);
	if (run->read > 0)
		before_reading(run, 0);
	if (r < 0 || (r = history_key(&run->app, &run->key)) < 0)
		return r;
	run->has_history = history_load(&run->user, run->key, &run->history);
	if (!launch->ext)
		return 0;

	if (history_load_text(&run->user, run->key, SUFFIX_EXT_JARS, &ext_jars) < 0 ||
	    ext_jars_read(launch->ext, buffer_span(&ext_jars)) < 0)
		return -ENOMEM;
	app_close(&run->app);
	return app_open_exact(&run->app, launch->jdk, launch->command, &options, cause);
}

void identify_settled_jars(struct run *run)
{
	const struct exact_options options = { &run->memo, .ext = run->launch->ext };
	_cleanup_app_ struct app app = { 0 };
	struct cause cause;

	if (!jar_memo_forget_unsettled(&run->memo))
		return;
	sleep(SETTLING_SECONDS + 1);
	app_open_exact(&app, run->launch->jdk, run->launch->command, &options, &cause);
}
