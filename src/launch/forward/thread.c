#include "launch/forward/thread.h"

#include <pthread.h>
#include <signal.h>

enum {
	/* The default follows `ulimit -s`, and would count against `ulimit -v`. */
	STACK_SIZE = 1 << 19
};

bool thread_start(void *(*work)(void *data), void *data)
{
	pthread_attr_t attributes;
	sigset_t all, old;
	pthread_t thread;
	bool started;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
	pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	started = pthread_create(&thread, &attributes, work, data) == 0;
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	pthread_attr_destroy(&attributes);
	return started;
}

int64_t clock_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return SECONDS(now.tv_sec) + now.tv_nsec / 1000;
}

struct timespec clock_time(int64_t moment)
{
	return (struct timespec){ (time_t)(moment / SECONDS(1)),
				  (long)(moment % SECONDS(1) * 1000) };
}

/* java sleeps on a futex too, and may never call nanosleep(). */
void thread_sleep(int64_t microseconds)
{
	const struct timespec end = clock_time(clock_now() + microseconds);
	pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
	pthread_cond_t never;

	condition_init(&never);
	pthread_mutex_lock(&mutex);
	while (pthread_cond_timedwait(&never, &mutex, &end) == 0)
		;
	pthread_mutex_unlock(&mutex);
	pthread_cond_destroy(&never);
}

void condition_init(pthread_cond_t *condition)
{
	pthread_condattr_t attributes;

	pthread_condattr_init(&attributes);
	pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
	pthread_cond_init(condition, &attributes);
	pthread_condattr_destroy(&attributes);
}
