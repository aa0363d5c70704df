/* Messages and the progress bar. The lock of stderr also guards the reporter. */
#include <time.h>

#include "cli/cli.h"
#include "cli/print.h"

#define CLEAR_LINE "\r\033[K"
#define BAR "##############################"
#define BAR_DELAY 0.5 /* seconds: quick work shows no bar */
#define BAR_INTERVAL 0.1

static void clear_bar(struct reporter *reporter)
{
	if (reporter->bar_shown)
		fputs(CLEAR_LINE, stderr);
	reporter->bar_shown = false;
}

static void show_message(void *data, enum log_level level, const char *message)
{
	struct reporter *reporter = data;

	if (level == LEVEL_INFO && !reporter->verbose)
		return;

	flockfile(stderr);
	clear_bar(reporter);
	reporter->failed |= level == LEVEL_ERROR;
	fputs(level == LEVEL_WARNING ? "jvmdb: warning: " : "jvmdb: ", stderr);
	print_text(stderr, message);
	fputc('\n', stderr);
	funlockfile(stderr);
}

static void show_progress(void *data, const char *task, size_t done, size_t total)
{
	struct reporter *reporter = data;
	const int width = (int)sizeof(BAR) - 1;
	struct timespec clock;
	double now;

	clock_gettime(CLOCK_MONOTONIC, &clock);
	now = (double)clock.tv_sec + (double)clock.tv_nsec / 1e9;

	flockfile(stderr);
	if (done == total) {
		clear_bar(reporter);
		reporter->bar_due = 0;
	} else if (reporter->bar_due == 0) {
		reporter->bar_due = now + BAR_DELAY;
	} else if (now >= reporter->bar_due) {
		fprintf(stderr, CLEAR_LINE "%s [%-*.*s] %zu/%zu", task, width,
			(int)(done * (size_t)width / total), BAR, done, total);
		reporter->bar_shown = true;
		reporter->bar_due = now + BAR_INTERVAL;
	}
	fflush(stderr);
	funlockfile(stderr);
}

struct context reporter_context(struct reporter *reporter)
{
	/* One write a line, so that the messages of parallel makes do not mix. */
	setvbuf(stderr, NULL, _IOLBF, 0);
	return (struct context){
		.log = show_message,
		.progress = isatty(STDERR_FILENO) ? show_progress : NULL,
		.data = reporter,
	};
}
