#include "launch/forward/restart.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "launch/forward/held.h"

#define COMMAND_LINE "/proc/self/cmdline"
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

static bool names_special_argfile(const char *word)
{
	struct stat status;

	return word[0] == '@' && stat(word + 1, &status) == 0 && !S_ISREG(status.st_mode) &&
	       !S_ISDIR(status.st_mode);
}

bool restart_is_possible(void)
{
	const char *variable = getenv("JDK_JAVA_OPTIONS");
	_cleanup_free_ char *options = strdup(variable ? variable : "");
	_cleanup_free_ char *argument = NULL;
	FILE *file = fopen(COMMAND_LINE, "re");
	bool possible = file && options;
	size_t size = 0;

	for (char *rest = options; possible && rest;)
		possible = !names_special_argfile(strsep(&rest, " \t\n\r\"'"));
	while (possible && getdelim(&argument, &size, '\0', file) >= 0)
		possible = !names_special_argfile(argument);
	if (file)
		fclose(file);
	return possible;
}

/* The result ends with NULL, and is never freed. It is NULL if they cannot all be read. */
static char **read_arguments(void)
{
	FILE *file = fopen(COMMAND_LINE, "re");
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
