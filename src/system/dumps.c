#include "system/dumps.h"

#include <fcntl.h>
#include <poll.h>

#include "base/background.h"
#include "cds/cache/store.h"
#include "cds/cache/trim.h"
#include "system/apply.h"
#include "system/dump.h"

#define LOCK_NAME "dumps"

enum {
	/* Enough for a transaction that changes one application to end with its archive. */
	HOOK_WAIT_MILLISECONDS = 3000
};

struct dumper {
	const struct context *ctx;
	const struct system_request *request;
	struct plan *results;
	struct lock turn;
	struct strings
		tried; /* so that it ends even if neither archive nor marker can be written */
};

static void dumper_release(struct dumper *dumper)
{
	state_unlock(&dumper->turn);
	strings_release(&dumper->tried);
}

static int take_turn(const struct context *ctx, const struct system_request *request,
		     enum lock_manner manner, struct lock *lock)
{
	_cleanup_(root_close) struct root root = { 0 };
	int r = root_open(ctx, request->root, &root);

	return r < 0 ? r : state_lock(ctx, &root, LOCK_NAME, manner, lock);
}

/* A context that also keeps the errors, for the marker. */
struct witness {
	const struct context *next;
	struct buffer errors;
};

static void witness_release(struct witness *witness)
{
	buffer_release(&witness->errors);
}

static void keep_and_log(void *data, enum log_level level, const char *message)
{
	struct witness *witness = data;

	if (level == LEVEL_ERROR)
		buffer_printf(&witness->errors, "%s%s", witness->errors.size > 0 ? "; " : "",
			      message);
	witness->next->log(witness->next->data, level, message);
}

/* Making room would cost another application its archive, and so the next refresh a dump. */
static int store(const struct context *ctx, struct ledger *ledger, const struct cache *cache,
		 const struct declared *declared, struct cds_archive *archive)
{
	_cleanup_free_ char *path = NULL;
	uint64_t size;
	int r = cache_size(ctx, cache, &size);

	if (r < 0)
		return r;
	if (size + archive->bytes.size + CACHE_SMALLEST_FILE > cache->limit)
		return log_error(ctx, -EFBIG, "%s is full; raise cache-limit in jvmdb.conf",
				 cache->directory);
	path = store_path(cache, &declared->app, archive->record.kind);
	r = path ? ledger_enter(ledger, LEDGER_ARCHIVE, path, declared->note) : -ENOMEM;
	return r < 0 ? r : store_add(ctx, cache, &declared->app, archive, NULL);
}

static int mark_failed(struct ledger *ledger, const struct cache *cache,
		       const struct declared *declared, const struct buffer *errors)
{
	_cleanup_free_ char *marker = declared_marker(declared, cache);
	int r = marker ? ledger_enter(ledger, LEDGER_ARCHIVE, marker, declared->note) : -ENOMEM;

	if (r < 0)
		return r;
	marker_write(marker, 0644, buffer_text(errors));
	return 0;
}

static int dump_one(const struct system *system, const char *name)
{
	_cleanup_(witness_release) struct witness witness = { .next = system->ctx };
	const struct context ctx = { .log = keep_and_log, .data = &witness };
	_cleanup_declared_ struct declared declared = { 0 };
	_cleanup_archive_ struct cds_archive archive = { 0 };
	_cleanup_ledger_ struct ledger ledger = { 0 };
	_cleanup_cache_ struct cache cache = { 0 };
	struct cause cause;
	int dumped;
	int r = declared_open(system, config_application(&system->config, name), &declared, &cause);

	if (r < 0)
		return r == -EAGAIN ? 0 : r;
	r = system_cache_open(system, CACHE_CREATE, &cache);
	if (r < 0)
		return r;
	dumped = system_dump(&ctx, &system->config, &cache, &declared, &archive);
	r = ledger_open(system->ctx, &system->root, true, &ledger);
	if (r < 0)
		return r;
	r = dumped < 0 ? dumped : store(&ctx, &ledger, &cache, &declared, &archive);
	if (r >= 0 || r == -ENOMEM)
		return r;
	if (r != -EINTR && mark_failed(&ledger, &cache, &declared, &witness.errors) == -ENOMEM)
		return -ENOMEM;
	return log_error(system->ctx, r, "%s: no archive was made; it still runs without", name);
}

static bool is_due(const struct dumper *dumper, const struct step *step)
{
	return step->action == ACTION_DUMP && !strings_contain(&dumper->tried, step->note);
}

/* It gives up the turn if there is nothing to do, before any other refresh can plan a dump. */
static int run_round(struct dumper *dumper)
{
	_cleanup_system_ struct system system = { 0 };
	_cleanup_plan_ struct plan plan = { 0 };
	size_t due = 0;
	/* The refresh that started this has reported what is amiss with the rest. */
	int r = system_open(&silent_context, dumper->request, &system);

	if (r < 0)
		return r;
	if (!system.config.disabled &&
	    (plan_archives(&system, &plan) < 0 || plan_apply(&system, &plan) < 0))
		return -ENOMEM;
	for (size_t i = 0; i < plan.steps.count; i++)
		due += is_due(dumper, &plan.steps.items[i]);
	if (due == 0)
		state_unlock(&dumper->turn);
	ledger_close(&system.ledger);

	system.ctx = dumper->ctx;
	for (size_t i = 0; i < plan.steps.count; i++) {
		const struct step *step = &plan.steps.items[i];

		if (!is_due(dumper, step))
			continue;
		if (strings_add(&dumper->tried, step->note) < 0)
			return -ENOMEM;
		plan_settle(&(struct topic){ dumper->results, JOB_CDS, step->subject, NULL },
			    dump_one(&system, step->subject));
	}
	return plan_status(dumper->results);
}

static int run_rounds(struct dumper *dumper)
{
	int r = 0;

	while (r >= 0 && dumper->turn.path)
		r = run_round(dumper);
	return r;
}

int dumps_run(const struct context *ctx, const struct system_request *request, struct plan *results)
{
	_cleanup_(dumper_release) struct dumper dumper = { ctx, request, .results = results };
	int r = take_turn(ctx, request, LOCK_HOLDER_WAIT, &dumper.turn);

	return r < 0 ? r : run_rounds(&dumper);
}

struct worker {
	const struct system_request *request;
	/* It writes a byte once it has tried for the turn, and holds this while it lives. */
	int pipe;
};

static void run_in_background(void *data)
{
	const struct worker *worker = data;
	_cleanup_plan_ struct plan results = { 0 };
	_cleanup_(dumper_release) struct dumper dumper = { &silent_context, worker->request,
							   .results = &results };

	if (chdir("/") == 0 &&
	    take_turn(dumper.ctx, dumper.request, LOCK_HOLDER_TRY, &dumper.turn) >= 0 &&
	    write(worker->pipe, "", 1) == 1)
		run_rounds(&dumper);
}

int dumps_start(const struct context *ctx, const struct system_request *request)
{
	_cleanup_close_ int ended = -1;
	struct worker worker = { request, -1 };
	int ends[2];
	char byte;
	int r;

	if (pipe2(ends, O_CLOEXEC) < 0)
		return log_errno(ctx, last_error(), "the dumps");
	ended = ends[0];
	worker.pipe = ends[1];
	r = background_start(run_in_background, &worker, (int *[]){ &worker.pipe, NULL });
	close(ends[1]);
	if (r < 0)
		return log_errno(ctx, r, "the dumps");
	/*
	 * A worker that has yet to take its turn could start after a removal has ended the
	 * dumps.
	 */
	if (read(ended, &byte, 1) == 1)
		poll(&(struct pollfd){ .fd = ended }, 1, HOOK_WAIT_MILLISECONDS);
	return 0;
}

int dumps_stop(const struct context *ctx, const struct system_request *request, struct lock *lock)
{
	return take_turn(ctx, request, LOCK_HOLDER_EVICT, lock);
}
