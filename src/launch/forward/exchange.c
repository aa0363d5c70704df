#include "launch/forward/exchange.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>

#include "launch/forward/held.h"
#include "launch/forward/starved.h"
#include "launch/forward/thread.h"

enum {
	OPTIONS_PATIENCE_SECONDS = 20,
	STARVED_MILLISECONDS = 20,
	READ_SIZE = 1 << 14,
};

/* Each comes after those before it, or in their place. */
enum stage {
	STAGE_NEW,
	STAGE_HAS_OPTIONS,
	STAGE_HUNG_UP,
	STAGE_ENDED,
};

struct exchange {
	const struct installation *installation;
	const char *role;
	int request_pipe[2], reply_pipe[2];

	/* The mutex guards the rest. */
	pthread_mutex_t mutex;
	int lifeline[2];
	pthread_cond_t changed;
	enum stage stage;
	bool has_request, given_up;
	struct items request, options, reply;
	struct thread_name thread;
	pid_t helper;
};

/* What is left of it. The start is over before the exit begins, so one thread at a time has it. */
static int64_t patience = MILLISECONDS(PATIENCE_MILLISECONDS);

static void close_end(int *fd)
{
	closep(fd);
	*fd = -1;
}

/* The program may have been started with a standard stream closed. */
static bool open_pipe(int *ends)
{
	if (pipe2(ends, O_CLOEXEC) < 0)
		return false;
	for (int i = 0; i < 2; i++) {
		_cleanup_close_ int low = ends[i] <= STDERR_FILENO ? ends[i] : -1;

		if (low >= 0)
			ends[i] = fcntl(low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	}
	return ends[0] >= 0 && ends[1] >= 0;
}

/* It signals nobody until it has an owner. */
static bool open_lifeline(int *ends)
{
	return open_pipe(ends) && fcntl(ends[0], F_SETSIG, SIGKILL) == 0 &&
	       fcntl(ends[0], F_SETFL, O_ASYNC) == 0;
}

static void close_pipes(struct exchange *exchange)
{
	pthread_mutex_lock(&exchange->mutex);
	for (int i = 0; i < 2; i++) {
		close_end(&exchange->request_pipe[i]);
		close_end(&exchange->reply_pipe[i]);
		close_end(&exchange->lifeline[i]);
	}
	pthread_mutex_unlock(&exchange->mutex);
}

struct exchange *exchange_new(const struct installation *installation, const char *role)
{
	_cleanup_free_ struct exchange *exchange = malloc(sizeof(*exchange));

	if (!exchange)
		return NULL;
	*exchange = (struct exchange){
		installation,          role, { -1, -1 }, { -1, -1 }, PTHREAD_MUTEX_INITIALIZER,
		.lifeline = { -1, -1 }
	};
	condition_init(&exchange->changed);
	if (open_pipe(exchange->request_pipe) && open_pipe(exchange->reply_pipe) &&
	    open_lifeline(exchange->lifeline))
		return TAKE_PTR(exchange);
	close_pipes(exchange);
	return NULL;
}

/* Returns 0 if it cannot be started. */
static pid_t spawn(const struct exchange *exchange)
{
	_cleanup_(posix_spawn_file_actions_destroy) posix_spawn_file_actions_t actions;
	char path[PATH_MAX + sizeof(HELPER_NAME)];
	const char *argv[1 + ARGUMENT_COUNT + 1] = {
		path,
		[1 + ARGUMENT_VERSION] = PROTOCOL_VERSION,
		[1 + ARGUMENT_HOME] = exchange->installation->home,
		[1 + ARGUMENT_ROLE] = exchange->role,
	};
	int error = posix_spawn_file_actions_init(&actions);
	pid_t pid;

	snprintf(path, sizeof(path), "%s/" HELPER_NAME, exchange->installation->directory);
	error |=
		posix_spawn_file_actions_adddup2(&actions, exchange->request_pipe[0], STDIN_FILENO);
	error |= posix_spawn_file_actions_adddup2(&actions, exchange->reply_pipe[1], STDOUT_FILENO);
	error |=
		posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
	error |= posix_spawn_file_actions_adddup2(&actions, exchange->lifeline[0], LIFELINE);
	for (int fd = HELD_LOG; strcmp(exchange->role, ROLE_REPORT) == 0 && fd < HELD_END; fd++)
		if (held_size(fd) >= 0)
			error |= posix_spawn_file_actions_adddup2(&actions, fd, fd);
	return !error && posix_spawn(&pid, path, &actions, NULL, (char *const *)argv, environ) == 0
		       ? pid
		       : 0;
}

static void advance(struct exchange *exchange, enum stage stage)
{
	pthread_mutex_lock(&exchange->mutex);
	exchange->stage = MAX(exchange->stage, stage);
	pthread_cond_broadcast(&exchange->changed);
	pthread_mutex_unlock(&exchange->mutex);
}

/* SIGPIPE is blocked in this thread, and one that is pending ends with it. */
static bool write_request(struct exchange *exchange)
{
	const struct items *request = &exchange->request;
	bool wanted;

	pthread_mutex_lock(&exchange->mutex);
	while (!exchange->has_request && !exchange->given_up)
		pthread_cond_wait(&exchange->changed, &exchange->mutex);
	wanted = exchange->has_request && !request->failed;
	pthread_mutex_unlock(&exchange->mutex);

	for (size_t done = 0; wanted && done < request->size;) {
		ssize_t count = write(exchange->request_pipe[1], request->bytes + done,
				      request->size - done);

		wanted = count >= 0;
		done += (size_t)count;
	}
	return wanted;
}

/* Only this thread sets them. The waiting one reads them once it has seen the stage. */
static void take_options(struct exchange *exchange, const struct items *received)
{
	struct items options = { 0 };

	if (exchange->options.size > 0 || !items_next(received, ITEM_END_OF_OPTIONS, NULL) ||
	    !items_reserve(&options, received->size))
		return;
	memcpy(options.bytes, received->bytes, received->size);
	options.size = received->size;
	pthread_mutex_lock(&exchange->mutex);
	exchange->options = options;
	pthread_mutex_unlock(&exchange->mutex);
	advance(exchange, STAGE_HAS_OPTIONS);
}

static bool read_reply(struct exchange *exchange, struct items *received)
{
	while (!items_next(received, ITEM_END, NULL)) {
		ssize_t count =
			items_reserve(received, READ_SIZE)
				? read(exchange->reply_pipe[0], received->bytes + received->size,
				       received->capacity - received->size)
				: -1;

		if (count <= 0)
			return false;
		received->size += (size_t)count;
		take_options(exchange, received);
	}
	return true;
}

static void converse(struct exchange *exchange)
{
	struct items received = { 0 };
	int files[HELD_COUNT];

	if (write_request(exchange) && read_reply(exchange, &received) &&
	    held_open(&received, files)) {
		pthread_mutex_lock(&exchange->mutex);
		if (!exchange->given_up && held_place(files)) {
			exchange->reply = received;
			received.bytes = NULL;
		}
		pthread_mutex_unlock(&exchange->mutex);
		for (size_t i = 0; i < HELD_COUNT; i++)
			closep(&files[i]);
	}
	free(received.bytes);
}

void exchange_run(struct exchange *exchange)
{
	struct thread_name thread;
	pid_t helper;

	if (!exchange)
		return;
	thread = thread_name_own();
	pthread_mutex_lock(&exchange->mutex);
	exchange->thread = thread;
	pthread_mutex_unlock(&exchange->mutex);

	helper = spawn(exchange);
	close_end(&exchange->request_pipe[0]);
	close_end(&exchange->reply_pipe[1]);
	pthread_mutex_lock(&exchange->mutex);
	exchange->helper = helper;
	fcntl(exchange->lifeline[0], F_SETOWN, helper);
	close_end(&exchange->lifeline[0]);
	pthread_mutex_unlock(&exchange->mutex);

	if (helper)
		converse(exchange);
	close_pipes(exchange);
	advance(exchange, STAGE_HUNG_UP);
	if (helper)
		waitpid(helper, NULL, 0);
	advance(exchange, STAGE_ENDED);
}

/* The helper leads a process group. */
void exchange_collect(const struct exchange *exchange)
{
	while (exchange && exchange->helper && waitpid(-exchange->helper, NULL, 0) > 0)
		;
}

static void *run_thread(void *exchange)
{
	exchange_run(exchange);
	exchange_collect(exchange);
	return NULL;
}

void exchange_start(struct exchange *exchange)
{
	if (!exchange || thread_start(run_thread, exchange))
		return;
	close_pipes(exchange);
	advance(exchange, STAGE_ENDED);
}

void exchange_send(struct exchange *exchange, struct items *request)
{
	if (!exchange) {
		free(request->bytes);
		return;
	}
	items_add(request, ITEM_END, "%s", "");
	pthread_mutex_lock(&exchange->mutex);
	exchange->request = *request;
	exchange->has_request = true;
	pthread_cond_broadcast(&exchange->changed);
	pthread_mutex_unlock(&exchange->mutex);
}

/* The mutex is held. */
static bool wait_until(struct exchange *exchange, enum stage stage, int64_t deadline)
{
	const struct timespec end = clock_time(deadline);

	while (exchange->stage < stage &&
	       pthread_cond_timedwait(&exchange->changed, &exchange->mutex, &end) == 0)
		;
	return exchange->stage >= stage;
}

/* The mutex is let go meanwhile, since a thread that waited for it would not look runnable. */
static bool is_starved(struct exchange *exchange)
{
	const struct thread_name thread = exchange->thread;
	bool starved;

	pthread_mutex_unlock(&exchange->mutex);
	starved = thread_or_child_is_starved(&thread);
	pthread_mutex_lock(&exchange->mutex);
	return starved;
}

/* The mutex is held. Helpers that hang would pile up, and use up the user's tasks. */
static void wait_patiently(struct exchange *exchange, enum stage stage)
{
	int64_t start = clock_now();
	bool reached = wait_until(exchange, stage, start + patience);

	while (!reached && is_starved(exchange))
		reached = wait_until(exchange, stage,
				     clock_now() + MILLISECONDS(STARVED_MILLISECONDS));
	patience -= MIN(patience, clock_now() - start);
	if (exchange->helper && !reached)
		close_end(&exchange->lifeline[1]);
}

struct items exchange_await_options(struct exchange *exchange)
{
	struct items options = { 0 };

	if (!exchange)
		return options;
	pthread_mutex_lock(&exchange->mutex);
	wait_until(exchange, STAGE_HAS_OPTIONS, clock_now() + SECONDS(OPTIONS_PATIENCE_SECONDS));
	options = exchange->options;
	pthread_mutex_unlock(&exchange->mutex);
	return options;
}

struct items exchange_await_reply(struct exchange *exchange)
{
	struct items reply = { 0 };

	if (!exchange)
		return reply;
	pthread_mutex_lock(&exchange->mutex);
	wait_patiently(exchange, STAGE_HUNG_UP);
	exchange->given_up = true;
	reply = exchange->reply;
	pthread_mutex_unlock(&exchange->mutex);
	return reply;
}

void exchange_end(struct exchange *exchange)
{
	if (!exchange)
		return;
	pthread_mutex_lock(&exchange->mutex);
	exchange->given_up = true;
	pthread_cond_broadcast(&exchange->changed);
	wait_patiently(exchange, STAGE_ENDED);
	pthread_mutex_unlock(&exchange->mutex);
}
