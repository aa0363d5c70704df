#include "base/context.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void log_nothing(void *data, enum log_level level, const char *message)
{
	(void)data;
	(void)level;
	(void)message;
}

const struct context silent_context = { .log = log_nothing };

void log_message(const struct context *ctx, enum log_level level, const char *format, ...)
{
	char message[2 * PATH_MAX];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	ctx->log(ctx->data, level, message);
}

void cause_format(struct cause *cause, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(cause->text, sizeof(cause->text), format, arguments);
	va_end(arguments);
}

const char *error_text(int error)
{
	/* What base/file means by the two codes that it raises itself. */
	if (error == -EBADFD)
		return "not a regular file";
	if (error == -ENODATA)
		return "the file ends too soon";
	return strerror(-error);
}

static void keep_first_error(void *cause, enum log_level level, const char *message)
{
	if (level == LEVEL_ERROR && !((struct cause *)cause)->text[0])
		cause_format(cause, "%s", message);
}

struct context cause_context(struct cause *cause)
{
	cause->text[0] = '\0';
	return (struct context){ .log = keep_first_error, .data = cause };
}

static void log_errors(void *data, enum log_level level, const char *message)
{
	const struct context *ctx = data;

	if (level == LEVEL_ERROR)
		ctx->log(ctx->data, level, message);
}

static void pass_progress(void *data, const char *task, size_t done, size_t total)
{
	const struct context *ctx = data;

	if (ctx->progress)
		ctx->progress(ctx->data, task, done, total);
}

struct context context_without_warnings(const struct context *ctx)
{
	return (struct context){ log_errors, pass_progress, (void *)ctx };
}
