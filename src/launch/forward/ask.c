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

static bool spawn_helper(const char *directory, const char *home, int socket, int layer,
			 pid_t *helper)
{
	_cleanup_(posix_spawn_file_actions_destroy) posix_spawn_file_actions_t actions;
	char path[PATH_MAX + sizeof(HELPER_NAME)];
	char version[] = PROTOCOL_VERSION;
	char number[16];

	posix_spawn_file_actions_init(&actions);
	snprintf(path, sizeof(path), "%s/" HELPER_NAME, directory);
	snprintf(number, sizeof(number), "%d", layer);
	return posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO) == 0 &&
	       posix_spawn_file_actions_adddup2(&actions, layer, STDOUT_FILENO) == 0 &&
	       posix_spawn(helper, path, &actions, NULL,
			   (char *[]){ path, version, (char *)home, number, NULL }, environ) == 0;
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

bool ask_helper(const char *directory, const char *home, const struct vm_arguments *arguments,
		struct reply *reply)
{
	const struct timeval patience = { .tv_sec = PATIENCE };
	_cleanup_close_ int layer = past_streams(memfd_create("jvmdb-layer", MFD_CLOEXEC));
	_cleanup_close_ int ours = -1;
	bool started, answered;
	pid_t helper;
	int ends[2];

	if (layer < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
		return false;
	ours = past_streams(ends[0]);
	ends[1] = past_streams(ends[1]);
	setsockopt(ours, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
	setsockopt(ours, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
	started = spawn_helper(directory, home, ends[1], layer, &helper);
	close(ends[1]);
	if (!started)
		return false;

	answered = send_options(ours, arguments) && receive_reply(ours, reply);
	if (!answered && waitpid(helper, NULL, WNOHANG) == 0)
		kill(helper, SIGKILL);
	while (waitpid(helper, NULL, 0) < 0 && errno == EINTR)
		;
	if (answered && reply_next(reply, REPLY_KEEP_LAYER, NULL))
		take_fd(&layer);
	return answered;
}
