#include "launch/forward/ask.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "base/cleanup.h"

enum {
	/* With nothing from the helper for so many seconds, java starts without it. */
	PATIENCE = 20,
	READ_SIZE = 1 << 16,
};

char *reply_next(const struct reply *reply, enum reply_tag tag, char *previous)
{
	size_t at = previous ? (size_t)(previous - reply->items) + strlen(previous) + 1 : 0;

	for (; at < reply->size; at += strlen(reply->items + at) + 1)
		if (reply->items[at] == (char)tag)
			return reply->items + at + 1;
	return NULL;
}

/* The program may have been started with a standard stream closed. */
static int past_streams(int fd)
{
	_cleanup_close_ int old = fd;

	return fcntl(old, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

static bool spawn(struct helper *helper, const char *directory, const char *home, bool guest,
		  int socket)
{
	_cleanup_(posix_spawn_file_actions_destroy) posix_spawn_file_actions_t actions;
	_cleanup_close_ int errors = fcntl(STDERR_FILENO, F_DUPFD, STDERR_FILENO + 1);
	char path[PATH_MAX + sizeof(HELPER_NAME)];
	char layer_number[16], errors_number[16];
	const char *argv[1 + ARGUMENT_COUNT + 1] = {
		path,
		[1 + ARGUMENT_VERSION] = PROTOCOL_VERSION,
		[1 + ARGUMENT_HOME] = home,
		[1 + ARGUMENT_ROLE] = guest ? GUEST : "",
		[1 + ARGUMENT_LAYER] = layer_number,
		[1 + ARGUMENT_ERRORS] = errors_number,
	};

	posix_spawn_file_actions_init(&actions);
	snprintf(path, sizeof(path), "%s/" HELPER_NAME, directory);
	snprintf(layer_number, sizeof(layer_number), "%d", helper->layer);
	snprintf(errors_number, sizeof(errors_number), "%d", errors);
	return posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO) == 0 &&
	       posix_spawn_file_actions_adddup2(&actions, helper->layer, STDOUT_FILENO) == 0 &&
	       posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY,
						0) == 0 &&
	       posix_spawn(&helper->pid, path, &actions, NULL, (char *const *)argv, environ) == 0;
}

static void hang_up(struct helper *helper)
{
	closep(&helper->socket);
	closep(&helper->layer);
	helper->socket = helper->layer = -1;
}

void helper_start(struct helper *helper, const char *directory, const char *home, bool guest)
{
	const struct timeval patience = { .tv_sec = PATIENCE };
	_cleanup_close_ int theirs = -1;
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
		return;
	helper->socket = past_streams(ends[0]);
	theirs = past_streams(ends[1]);
	helper->layer = past_streams(memfd_create("jvmdb-layer", MFD_CLOEXEC));
	setsockopt(helper->socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
	setsockopt(helper->socket, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
	if (spawn(helper, directory, home, guest, theirs))
		return;
	hang_up(helper);
	helper->pid = 0;
}

static bool send_options(int socket, const struct vm_arguments *arguments)
{
	for (jint i = 0; i < arguments->count; i++) {
		const char *next = arguments->options[i].text;

		for (size_t left = strlen(next) + 1; left > 0;) {
			ssize_t sent = send(socket, next, left, MSG_NOSIGNAL);

			if (sent < 0)
				return false;
			next += sent;
			left -= (size_t)sent;
		}
	}
	return shutdown(socket, SHUT_WR) == 0;
}

static bool is_whole(const struct reply *reply)
{
	static const char end[] = { '\0', REPLY_END, '\0' };

	return reply->size >= sizeof(end) &&
	       memcmp(reply->items + reply->size - sizeof(end), end, sizeof(end)) == 0;
}

static bool receive_reply(int socket, struct reply *reply)
{
	while (!is_whole(reply)) {
		char *larger = realloc(reply->items, reply->size + READ_SIZE);
		ssize_t got;

		if (!larger)
			return false;
		reply->items = larger;
		got = recv(socket, reply->items + reply->size, READ_SIZE, 0);
		if (got <= 0 && (got == 0 || errno != EINTR))
			return false;
		reply->size += (size_t)MAX(got, 0);
	}
	return true;
}

bool helper_ask(struct helper *helper, const struct vm_arguments *arguments, struct reply *reply)
{
	if (!helper->pid)
		return false;
	helper->answered =
		send_options(helper->socket, arguments) && receive_reply(helper->socket, reply);
	if (helper->answered && reply_next(reply, REPLY_KEEP_LAYER, NULL))
		take_fd(&helper->layer);
	hang_up(helper);
	return helper->answered;
}

void helper_end(struct helper *helper)
{
	if (!helper->pid)
		return;
	if (!helper->answered && waitpid(helper->pid, NULL, WNOHANG) == 0)
		kill(helper->pid, SIGKILL);
	hang_up(helper);
	while (waitpid(helper->pid, NULL, 0) < 0 && errno == EINTR)
		;
	helper->pid = 0;
}
