#include "launch/forward/watch.h"

#include "launch/forward/held.h"
#include "launch/forward/hotspot.h"
#include "launch/forward/thread.h"

enum {
	/* A run that lasts longer is a long one. */
	SHORT_RUN_SECONDS = 5,
	/* Start-up is over once no class has been loaded for so long, and at the latest after that.
	 */
	QUIET_SECONDS = 5,
	START_UP_SECONDS = 60,
	TICK_MILLISECONDS = 20,
	/* Counts of classes are as usual within so many, or within a hundredth. */
	FEW_CLASSES = 4,
};

/* A process has one JVM. */
static struct {
	const struct installation *installation;
	const struct items *reply;
	struct class_counters counters;
	uint64_t heap;
	pid_t process;
	int64_t start;

	/* The mutex guards the rest, and is never held while anything blocks. */
	pthread_mutex_t mutex;
	bool has_recording; /* that no report has taken yet */
	bool cut_off;
	bool exiting;
	struct exchange *under_way;
} run = { .mutex = PTHREAD_MUTEX_INITIALIZER };

static off_t recorded_size(void)
{
	return MAX(held_size(HELD_LOG), 0) + MAX(held_size(HELD_LIST), 0);
}

/* The mutex is held. */
static void end_recording(void)
{
	if (!run.has_recording || run.cut_off)
		return;
	held_cut_off(HELD_LOG);
	held_cut_off(HELD_LIST);
	run.cut_off = true;
}

/* The mutex is held. cds/queue/job.c reads these fields. */
static struct exchange *prepare_report(void)
{
	struct exchange *exchange = exchange_new(run.installation, ROLE_REPORT);
	struct items request = { 0 };

	ITEMS_EACH (field, run.reply, ITEM_FIELD)
		items_add(&request, ITEM_FIELD, "%s", field);
	items_add(&request, ITEM_FIELD, "recorded=%d", run.has_recording);
	items_add(&request, ITEM_FIELD, "cut-short=%d", run.cut_off);
	items_add(&request, ITEM_FIELD, "long=%d",
		  clock_now() - run.start >= SECONDS(SHORT_RUN_SECONDS));
	items_add(&request, ITEM_FIELD, "running=%d", !run.exiting);
	items_add(&request, ITEM_FIELD, "heap=%" PRIu64, run.heap);
	if (run.exiting && run.counters.shared) {
		items_add(&request, ITEM_FIELD, "run-shared=%" PRIu64, *run.counters.shared);
		items_add(&request, ITEM_FIELD, "run-unshared=%" PRIu64, *run.counters.unshared);
	}
	run.has_recording = false;
	exchange_send(exchange, &request);
	return exchange;
}

static void await_start_up(off_t limit)
{
	int64_t grew = run.start;
	int64_t left;

	for (off_t size = 0; held_size(HELD_LOG) >= 0;
	     thread_sleep(MILLISECONDS(TICK_MILLISECONDS))) {
		int64_t now = clock_now();
		off_t old = size;

		size = recorded_size();
		grew = size > old ? now : grew;
		if (size >= limit || now - grew >= SECONDS(QUIET_SECONDS) ||
		    now - run.start >= SECONDS(START_UP_SECONDS))
			break;
	}
	pthread_mutex_lock(&run.mutex);
	end_recording();
	pthread_mutex_unlock(&run.mutex);

	left = run.start + SECONDS(SHORT_RUN_SECONDS) - clock_now();
	thread_sleep(MAX(left, 0));
}

static void *watch(void *limit)
{
	struct exchange *exchange = NULL;
	bool exiting;

	await_start_up((off_t)strtoll(limit, NULL, 10));
	pthread_mutex_lock(&run.mutex);
	exiting = run.exiting;
	if (!exiting)
		run.under_way = exchange = prepare_report();
	pthread_mutex_unlock(&run.mutex);
	if (exiting)
		return NULL;

	exchange_run(exchange);
	pthread_mutex_lock(&run.mutex);
	if (!run.exiting) {
		held_close(HELD_LOG);
		held_close(HELD_LIST);
	}
	run.under_way = NULL;
	pthread_mutex_unlock(&run.mutex);
	exchange_collect(exchange);
	return NULL;
}

static bool is_near(uint64_t count, uint64_t usual)
{
	return MAX(count, usual) - MIN(count, usual) <= MAX(FEW_CLASSES, usual / 100);
}

static bool went_as_usual(void)
{
	const char *usual = items_next(run.reply, ITEM_USUAL_COUNTS, NULL);

	return usual && (!run.counters.shared ||
			 (is_near(*run.counters.shared, strtoull(usual, NULL, 10)) &&
			  is_near(*run.counters.unshared, strtoull(item_rest(usual), NULL, 10))));
}

/* It waits, since the end of a container or a service takes the helper with it. */
static void report_at_exit(void)
{
	struct exchange *exchange;

	if (getpid() != run.process)
		return;
	pthread_mutex_lock(&run.mutex);
	run.exiting = true;
	exchange = run.under_way;
	if (!exchange && !went_as_usual()) {
		exchange = prepare_report();
		exchange_start(exchange);
	}
	pthread_mutex_unlock(&run.mutex);
	exchange_end(exchange);
}

void watch_run(const struct installation *installation, void *library, const struct items *reply)
{
	char *limit = items_next(reply, ITEM_WATCH, NULL);

	if (!items_next(reply, ITEM_FIELD, NULL))
		return;
	run.installation = installation;
	run.reply = reply;
	run.counters = hotspot_class_counters(library);
	run.heap = hotspot_largest_heap(library);
	run.process = getpid();
	run.start = clock_now();
	run.has_recording = held_size(HELD_LOG) >= 0;
	if (limit && !thread_start(watch, limit)) {
		/* Nothing would end the recording. */
		end_recording();
		return;
	}
	atexit(report_at_exit);
}
