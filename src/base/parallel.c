#include "base/parallel.h"

#include <sched.h>
#include <stdbool.h>

#include "base/mutex.h"

/* Each thread holds one file's worth of memory, so this also bounds the peak. */
enum {
	MAX_THREADS = 8
};

struct loop {
	const struct context *ctx;
	const char *task;
	int (*work)(void *data, size_t index);
	void *data;
	size_t count;
	pthread_mutex_t mutex; /* guards what follows */
	size_t started;
	size_t done;
	int error;
};

static void report(const struct loop *loop, size_t done)
{
	if (loop->task && loop->ctx->progress)
		loop->ctx->progress(loop->ctx->data, loop->task, done, loop->count);
}

static void *run(void *data)
{
	struct loop *loop = data;

	pthread_mutex_lock(&loop->mutex);
	while (loop->error == 0 && loop->started < loop->count) {
		size_t index = loop->started++;
		int r;

		pthread_mutex_unlock(&loop->mutex);
		r = loop->work(loop->data, index);
		pthread_mutex_lock(&loop->mutex);

		if (r < 0 && loop->error == 0)
			loop->error = r;
		if (++loop->done < loop->count)
			report(loop, loop->done);
	}
	pthread_mutex_unlock(&loop->mutex);
	return NULL;
}

/*
 * The kernel may queue a new thread behind its busy creator, and move it to an idle processor only
 * some milliseconds later. That is much of a short command, so it is moved at once and set free.
 */
static void move_away(pthread_t thread, const cpu_set_t *processors)
{
	cpu_set_t others = *processors;

	CPU_CLR((size_t)sched_getcpu(), &others);
	pthread_setaffinity_np(thread, sizeof(others), &others);
	pthread_setaffinity_np(thread, sizeof(*processors), processors);
}

int parallel_for(const struct context *ctx, const char *task, size_t count,
		 int (*work)(void *data, size_t index), void *data)
{
	struct loop loop = {
		.ctx = ctx,
		.task = task,
		.work = work,
		.data = data,
		.count = count,
		.mutex = PTHREAD_MUTEX_INITIALIZER,
	};
	pthread_t helpers[MAX_THREADS - 1];
	size_t threads = 1;
	size_t running = 0;
	cpu_set_t processors;

	if (sched_getaffinity(0, sizeof(processors), &processors) == 0)
		threads = MIN((size_t)CPU_COUNT(&processors), MAX_THREADS);
	while (running + 1 < MIN(threads, count) &&
	       pthread_create(&helpers[running], NULL, run, &loop) == 0)
		move_away(helpers[running++], &processors);

	run(&loop);
	while (running > 0)
		pthread_join(helpers[--running], NULL);
	report(&loop, count);
	return loop.error;
}

struct turns {
	const struct ordered_work *work;
	pthread_mutex_t mutex;
	pthread_cond_t passed;
	size_t next;
	bool failed;
};

/* Items start in order, so those before this one are all on their way. */
static int take_in_turn(struct turns *turns, size_t index, void *item, int made)
{
	int r = made;

	LOCK_SCOPE(&turns->mutex);
	while (turns->next != index)
		pthread_cond_wait(&turns->passed, &turns->mutex);
	if (r >= 0 && !turns->failed)
		r = turns->work->take(turns->work->data, index, item);
	turns->failed |= r < 0;
	turns->next++;
	pthread_cond_broadcast(&turns->passed);
	return r;
}

static int make_and_take(void *data, size_t index)
{
	struct turns *turns = data;
	const struct ordered_work *work = turns->work;
	_cleanup_free_ void *item = calloc(1, work->item_size);
	int r = take_in_turn(turns, index, item,
			     item ? work->make(work->data, index, item) : -ENOMEM);

	if (item)
		work->release(item);
	return r;
}

int parallel_in_order(const struct context *ctx, const char *task, const struct ordered_work *work)
{
	struct turns turns = { work, PTHREAD_MUTEX_INITIALIZER,
			       .passed = PTHREAD_COND_INITIALIZER };

	return parallel_for(ctx, task, work->count, make_and_take, &turns);
}
