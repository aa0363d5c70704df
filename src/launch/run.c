#include "launch/run.h"

#include "base/path.h"
#include "base/text.h"
#include "cds/name.h"

/* The program's stderr is not ours to write on, unless the user asks. */
static void log_if_asked(void *data, enum log_level level, const char *message)
{
	const struct context *outer = data;

	(void)level;
	if (cds_is_verbose())
		outer->log(outer->data, LEVEL_ERROR, message);
}

struct run run_of(const struct context *ctx, const struct cds_launch *launch)
{
	struct run run = { { .log = log_if_asked, .data = (void *)ctx }, launch, .log = -1 };

	clock_gettime(CLOCK_MONOTONIC, &run.start);
	return run;
}

void run_release(struct run *run)
{
	notes_release(&run->notes);
	dump_job_release(&run->job);
	stored_release(&run->found);
	app_close(&run->app);
	cache_close(&run->user);
	cache_close(&run->system);
	jar_memo_release(&run->memo);
	exclusions_release(&run->exclusions);
	free(run->name);
}

/* A tool of the JDK goes by its launcher's name. */
const char *run_name(struct run *run)
{
	_cleanup_free_ char *link = NULL;
	_cleanup_free_ char *launcher = NULL;

	if (run->name)
		return run->name;
	link = text_format("/proc/%ld/exe", (long)getppid());
	launcher = link && run->launch->reply && run->launch->command->kind == MAIN_MODULE
			   ? realpath(link, NULL)
			   : NULL;
	run->name = launcher && !ends_with(launcher, "/java") ? strdup(path_name(launcher))
							      : program_name(run->launch->command);
	return run->name ? run->name : "";
}

void run_explain(struct run *run, const char *what, const char *why)
{
	const char *main = run->launch->command ? run->launch->command->main : NULL;
	char *text = main ? text_format("%s: %s", what, why) : NULL;

	log_info(&run->ctx, "%s: %s", what, why);
	if (text)
		notes_add(
			&run->notes,
			digest_chain(digest_of(span_of(path_name(main))), digest_of(span_of(what))),
			text);
}
