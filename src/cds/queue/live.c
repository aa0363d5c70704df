#include "cds/queue/live.h"

#include <inttypes.h>
#include <sys/mman.h>
#include <time.h>

#include "base/file.h"
#include "base/process.h"
#include "base/text.h"
#include "cds/held.h"

#define MEMORY_FILE_NAME "jvmdb"

enum {
	POLLS_PER_SECOND = 20,
	/* A JVM that is not stopped ends its recording well before this. */
	LONGEST_SECONDS = 90,
};

static bool makes_memory_file(const void *unused)
{
	(void)unused;
	return memfd_create(MEMORY_FILE_NAME, MFD_CLOEXEC) >= 0;
}

int memory_file_make(struct cause *cause)
{
	int fd = process_may_call(makes_memory_file) ? memfd_create(MEMORY_FILE_NAME, MFD_CLOEXEC)
						     : -1;

	return fd >= 0 ? fd : cause_set(cause, -EPERM, "the system call memfd_create is refused");
}

/* The note has the log's inode, the process's number and the program's name. */
void live_recording_note(const struct cache *cache, struct digest key, const char *program, int log)
{
	_cleanup_free_ char *path = cache_path(cache, key, NULL, SUFFIX_RECORDING);
	_cleanup_free_ char *text = NULL;
	struct stat status;

	if (path && fstat(log, &status) == 0 &&
	    (text = text_format("%ju %jd %s", (uintmax_t)status.st_ino, (intmax_t)getppid(),
				program)))
		marker_write(path, 0600, text);
}

void live_recording_forget(const struct cache *cache, struct digest key)
{
	_cleanup_free_ char *path = cache_path(cache, key, NULL, SUFFIX_RECORDING);

	if (path)
		unlink(path);
}

char *live_recording_program(const char *path)
{
	_cleanup_buffer_ struct buffer note = { 0 };
	_cleanup_free_ char *log = NULL;
	struct stat status;
	uintmax_t inode;
	char *rest;

	if (marker_read(path, &note) < 0)
		return NULL;
	inode = strtoumax(buffer_text(&note), &rest, 10);
	log = text_format("/proc/%ju/fd/%d", strtoumax(rest, &rest, 10), HELD_LOG);
	return log && *rest && stat(log, &status) == 0 && status.st_ino == inode ? strdup(rest + 1)
										 : NULL;
}

static bool is_live(const char *path)
{
	_cleanup_free_ char *program = path ? live_recording_program(path) : NULL;

	return program;
}

bool live_recording_exists(const struct cache *cache, struct digest key)
{
	_cleanup_free_ char *path = cache_path(cache, key, NULL, SUFFIX_RECORDING);

	return is_live(path);
}

void live_recording_await(const char *path)
{
	const struct timespec pause = { .tv_nsec = 1000000000 / POLLS_PER_SECOND };

	for (unsigned polls = 0; polls < LONGEST_SECONDS * POLLS_PER_SECOND && is_live(path);
	     polls++)
		nanosleep(&pause, NULL);
}
