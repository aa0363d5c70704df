#include "launch/forward/restart.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "launch/forward/held.h"

#define SIGN "JVMDB_RESTARTED"
/* Where a standard stream waits meanwhile. */
#define PARKED(stream) (HELD_END - (stream))

struct restart_state restart_prepare(void)
{
	struct restart_state state;

	pthread_sigmask(SIG_SETMASK, NULL, &state.mask);
	getrlimit(RLIMIT_NOFILE, &state.descriptors);
	return state;
}

/* The result ends with NULL, and is never freed. It is NULL if they cannot all be read. */
static char **read_arguments(void)
{
	FILE *file = fopen("/proc/self/cmdline", "re");
	char **words = NULL;

	for (size_t count = 0; file; count++) {
		char **more = reallocarray(words, count + 1, sizeof(*words));
		size_t size = 0;

		if (!more)
			break;
		words = more;
		words[count] = NULL;
		if (getdelim(&words[count], &size, '\0', file) >= 0)
			continue;
		free(TAKE_PTR(words[count]));
		fclose(file);
		return words;
	}
	free(words);
	if (file)
		fclose(file);
	return NULL;
}

/* A stream that is closed stays so. */
static void park_streams(void)
{
	_cleanup_close_ int null = open("/dev/null", O_WRONLY | O_CLOEXEC);

	fflush(NULL);
	for (int stream = STDOUT_FILENO; null >= 0 && stream <= STDERR_FILENO; stream++)
		if (stream != null && dup2(stream, PARKED(stream)) >= 0)
			dup2(null, stream);
}

void restart_finish(void)
{
	fflush(NULL);
	for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
		if (dup2(PARKED(stream), stream) >= 0)
			close(PARKED(stream));
}

void restart_java(const struct restart_state *state)
{
	/* The process is named after the last part of this. */
	_cleanup_free_ char *program = realpath("/proc/self/exe", NULL);
	char **words = read_arguments();

	if (words && setenv(SIGN, "", true) == 0) {
		park_streams();
		setrlimit(RLIMIT_NOFILE, &state->descriptors);
		pthread_sigmask(SIG_SETMASK, &state->mask, NULL);
		execv(program ? program : "/proc/self/exe", words);
		restart_finish();
	}
	free(words);
}

bool restart_has_happened(void)
{
	return getenv(SIGN) && unsetenv(SIGN) == 0;
}
