/*
 * The dumps of a plan. They take long, so one process at a time runs them, and it holds the ledger
 * only between them: a package manager's hook never has to wait for a JVM.
 */
#pragma once

#include "system/plan.h"

/*
 * Runs dumps until every application has had one, whatever is installed meanwhile. Those that fail
 * are noted in RESULTS. No system may be open.
 */
int dumps_run(const struct context *ctx, const struct system_request *request,
	      struct plan *results);
/* The same in the background, unless that is under way already. It waits for a few seconds. */
int dumps_start(const struct context *ctx, const struct system_request *request);
/* Ends any that are under way. No more start until the lock is given to state_unlock(). */
int dumps_stop(const struct context *ctx, const struct system_request *request, struct lock *lock);
