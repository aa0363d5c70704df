#include "launch/forward/restart.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "launch/forward/held.h"

#define SIGN "JVMDB_RESTARTED"
/* Where a standard stream waits meanwhile. */
#define PARKED(stream) (HELD_END - (stream))

struct restart_state restart_prepare(void)
{
	DIR *directory = opendir(HELD_DIRECTORY);
	struct restart_state state = { .knows_open = directory };

	for (const struct dirent *entry; directory && (entry = readdir(directory));) {
		long fd = strtol(entry->d_name, NULL, 10);

		/* The helper's pipes may close soon, and a program inherits none of that kind. */
		if (fd < HELD_ARCHIVE && entry->d_name[0] != '.')
			state.was_open[fd] = fcntl((int)fd, F_GETFD) == 0;
	}
	if (directory)
		closedir(directory);
	pthread_sigmask(SIG_SETMASK, NULL, &state.mask);
	getrlimit(RLIMIT_NOFILE, &state.descriptors);
	return state;
}

static void free_words(char ***words)
{
	for (size_t i = 0; *words && (*words)[i]; i++)
		free((*words)[i]);
	free(*words);
}

/* The result ends with NULL. It is NULL if they cannot all be read. */
static char **read_arguments(void)
{
	_cleanup_(free_words) char **words = NULL;
	FILE *file = fopen("/proc/self/cmdline", "re");
	bool whole = false;

	for (size_t count = 0; file && !whole; count++) {
		char **more = reallocarray(words, count + 2, sizeof(*words));
		size_t size = 0;

		if (!more)
			break;
		words = more;
		words[count] = words[count + 1] = NULL;
		whole = getdelim(&words[count], &size, '\0', file) < 0;
		if (whole)
			free(TAKE_PTR(words[count]));
	}
	if (file)
		fclose(file);
	return whole ? TAKE_PTR(words) : NULL;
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
	_cleanup_(free_words) char **words = read_arguments();
	bool possible = words && options;

	for (char *rest = options; possible && rest;)
		possible = !names_special_argfile(strsep(&rest, " \t\n\r\"'"));
	for (size_t i = 0; possible && words[i]; i++)
		possible = !names_special_argfile(words[i]);
	return possible;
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
	_cleanup_(free_words) char **words = read_arguments();

	if (words && setenv(SIGN, "", true) == 0) {
		for (int fd = STDERR_FILENO + 1; state->knows_open && fd < HELD_ARCHIVE; fd++)
			if (!state->was_open[fd])
				fcntl(fd, F_SETFD, FD_CLOEXEC);
		park_streams();
		setrlimit(RLIMIT_NOFILE, &state->descriptors);
		pthread_sigmask(SIG_SETMASK, &state->mask, NULL);
		execv(program ? program : "/proc/self/exe", words);
		restart_finish();
	}
}

bool restart_has_happened(void)
{
	return getenv(SIGN) && unsetenv(SIGN) == 0;
}
