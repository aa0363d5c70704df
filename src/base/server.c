#include "base/server.h"

#include <stdio.h>
#include <sys/wait.h>
#include <time.h>

#include "base/context.h"
#include "base/file.h"
#include "base/text.h"

#define TCP_LISTEN "0A"

/* In milliseconds. */
enum {
	TICK = 20,
	REST_AT_START = 2000,
	REST_AT_END = 15000,
};

enum {
	REST_SHARE = 30 /* a server at rest works for less than one part in so many */
};

DEFINE_CLEANUP(FILE *, fclose)

struct trial {
	struct held_signals signals;
	int64_t deadline;
	pid_t server, client; /* 0 unless they run */
	struct server_outcome *outcome;
};

static int64_t milliseconds(clockid_t clock)
{
	struct timespec time = { 0 };

	clock_gettime(clock, &time);
	return (int64_t)time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

static bool has_socket(pid_t pid, const char *inode)
{
	_cleanup_strings_ struct strings names = { 0 };
	char path[64], socket[64];

	snprintf(path, sizeof(path), "/proc/%d/fd", pid);
	snprintf(socket, sizeof(socket), "socket:[%s]", inode);
	directory_list(path, &names);
	for (size_t i = 0; i < names.count; i++) {
		snprintf(path, sizeof(path), "/proc/%d/fd/%s", pid, names.items[i]);
		if (link_is(path, socket))
			return true;
	}
	return false;
}

static bool listens(pid_t pid, const char *table)
{
	_cleanup_(fclosep) FILE *file = fopen(table, "re");
	char line[256], state[3], inode[21];

	while (file && fgets(line, sizeof(line), file))
		if (sscanf(line, "%*s %*s %*s %2s %*s %*s %*s %*s %*s %20s", state, inode) == 2 &&
		    streq(state, TCP_LISTEN) && has_socket(pid, inode))
			return true;
	return false;
}

static void reap(pid_t *child, int *result, int options)
{
	int status;

	if (*child == 0 || waitpid(*child, &status, options) != *child)
		return;
	*child = 0;
	*result = process_exit_status(status);
}

static int tick(struct trial *trial)
{
	int number = sigtimedwait(&trial->signals.held, NULL,
				  &(struct timespec){ .tv_nsec = TICK * 1000000L });

	reap(&trial->server, &trial->outcome->server, WNOHANG);
	reap(&trial->client, &trial->outcome->client, WNOHANG);
	if (number > 0 && number != SIGCHLD)
		return -EINTR;
	return milliseconds(CLOCK_MONOTONIC) > trial->deadline ? -ETIME : 0;
}

/* The last reading of the time and of the server's own clock. */
struct reading {
	int64_t time, used;
};

static struct reading read_clocks(pid_t server)
{
	clockid_t cpu;

	return (struct reading){ milliseconds(CLOCK_MONOTONIC),
				 clock_getcpuclockid(server, &cpu) == 0 ? milliseconds(cpu) : 0 };
}

static bool has_rested(pid_t server, int64_t period, struct reading *last)
{
	struct reading before = *last;

	if (milliseconds(CLOCK_MONOTONIC) < before.time + period)
		return false;
	*last = read_clocks(server);
	return last->used - before.used < period / REST_SHARE;
}

/* One that does neither in half of its time may be waiting for the client in a busy loop. */
static int await_start(struct trial *trial)
{
	struct reading last = read_clocks(trial->server);
	int64_t patience = (last.time + trial->deadline) / 2;
	int r = 0;

	while (r >= 0 && trial->server && !listens(trial->server, "/proc/net/tcp") &&
	       !listens(trial->server, "/proc/net/tcp6") &&
	       !has_rested(trial->server, REST_AT_START, &last) &&
	       milliseconds(CLOCK_MONOTONIC) < patience)
		r = tick(trial);
	return r;
}

/* Whatever the client has left running goes with it. */
static int run_client(struct trial *trial, char *const *argv)
{
	int r = process_start(&(struct process){ argv, .is_apart = true }, &trial->signals,
			      &trial->client);
	pid_t group = trial->client;

	if (r < 0)
		return r;
	while (r >= 0 && trial->client && trial->outcome->server == 0)
		r = tick(trial);
	kill(-group, SIGKILL);
	reap(&trial->client, &trial->outcome->client, 0);
	return r;
}

/* Its work is done, so one that hangs on its way out has not failed. */
static int stop(struct trial *trial)
{
	struct reading last;
	int r = 0;

	if (trial->server == 0)
		return 0;
	last = read_clocks(trial->server);
	kill(trial->server, SIGTERM);
	while (r >= 0 && trial->server && !has_rested(trial->server, REST_AT_END, &last))
		r = tick(trial);
	if (r >= 0 && trial->server) {
		kill(trial->server, SIGKILL);
		reap(&trial->server, &(int){ 0 }, 0);
	}
	if (trial->outcome->server == 128 + SIGTERM)
		trial->outcome->server = 0;
	return r;
}

int server_run(const struct process *server, char *const *client, struct server_outcome *outcome)
{
	struct trial trial = { .deadline = milliseconds(CLOCK_MONOTONIC) +
					   (int64_t)server->time_limit * 1000,
			       .outcome = outcome };
	int r;

	*outcome = (struct server_outcome){ 0, NOT_STARTED };
	process_hold_signals(&trial.signals);
	r = process_start(server, &trial.signals, &trial.server);
	if (r >= 0)
		r = await_start(&trial);
	if (r >= 0 && outcome->server == 0)
		r = run_client(&trial, client);
	if (r >= 0)
		r = stop(&trial);
	if (trial.server > 0)
		kill(trial.server, SIGKILL);
	reap(&trial.server, &outcome->server, 0);
	process_release_signals(&trial.signals);
	return r;
}
