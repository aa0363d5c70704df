/* Threads and clocks inside somebody else's process. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

/* The thread is detached, and takes no signal that is meant for the program. */
bool thread_start(void *(*work)(void *data), void *data);

/* Times are in microseconds of CLOCK_MONOTONIC, by which the condition waits too. */
void condition_init(pthread_cond_t *condition);
int64_t clock_now(void);
struct timespec clock_time(int64_t moment);
void thread_sleep(int64_t microseconds);

#define MILLISECONDS(count) (INT64_C(1000) * (count))
#define SECONDS(count) (INT64_C(1000000) * (count))
