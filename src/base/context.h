/*
 * Errors and logging.
 *
 * A function that fails returns a negative errno. If it takes a context, it has logged why; if it
 * takes a cause, it has written why there, for the caller to add the file's name and to choose
 * between a warning and an error. -ENOMEM needs neither: the program reports it once, on exit.
 */
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/cleanup.h"

enum log_level {
	LEVEL_ERROR,
	LEVEL_WARNING,
	LEVEL_INFO, /* shown under --verbose */
};

struct context {
	/* Called from any thread, with one line that may hold any bytes. */
	void (*log)(void *data, enum log_level level, const char *message);
	/* Optional. Called from one thread at a time; done == total ends the task. */
	void (*progress)(void *data, const char *task, size_t done, size_t total);
	void *data;
};

/* For work whose failure is an answer, and not news. */
extern const struct context silent_context;
/* It passes only errors and progress on to CTX. */
struct context context_without_warnings(const struct context *ctx);

struct cause {
	char text[400];
};

/* A context that empties CAUSE, and keeps there the first error that is logged. */
struct context cause_context(struct cause *cause);

void log_message(const struct context *ctx, enum log_level level, const char *format, ...)
	_printf_(3, 4);
void cause_format(struct cause *cause, const char *format, ...) _printf_(2, 3);

#define log_warning(ctx, ...) log_message(ctx, LEVEL_WARNING, __VA_ARGS__)
#define log_info(ctx, ...) log_message(ctx, LEVEL_INFO, __VA_ARGS__)

/* Both evaluate to ERROR, for use in a return statement. */
#define log_error(ctx, error, ...) (log_message(ctx, LEVEL_ERROR, __VA_ARGS__), (error))
#define cause_set(cause, error, ...) (cause_format(cause, __VA_ARGS__), (error))

/* The failure of the last system call, as a value that is certain to be negative. */
static inline int last_error(void)
{
	int error = -errno;

	return error < 0 ? error : -EIO;
}

const char *error_text(int error);

/* Whether a parser's ERROR is about the bytes that it read, and so would come again. */
static inline bool error_is_of_content(int error)
{
	return error == -EBADMSG || error == -EFBIG || error == -ENOMSG || error == -ENOEXEC ||
	       error == -ENODATA;
}

/* Logs "PATH: text of ERROR". */
static inline int log_errno(const struct context *ctx, int error, const char *path)
{
	return error == -ENOMEM ? error : log_error(ctx, error, "%s: %s", path, error_text(error));
}

/* Logs "PATH: cause". */
static inline int log_cause(const struct context *ctx, int error, const char *path,
			    const struct cause *cause)
{
	return error == -ENOMEM ? error : log_error(ctx, error, "%s: %s", path, cause->text);
}

static inline int cause_errno(struct cause *cause, int error)
{
	return cause_set(cause, error, "%s", error_text(error));
}
