/* Holding a mutex to the end of a scope. */
#pragma once

#include <pthread.h>

#include "base/cleanup.h"

DEFINE_CLEANUP(pthread_mutex_t *, pthread_mutex_unlock)

#define LOCK_SCOPE(mutex)                                                                \
	__attribute__((unused)) _cleanup_(pthread_mutex_unlockp) pthread_mutex_t *held = \
		(pthread_mutex_lock(mutex), (mutex))
