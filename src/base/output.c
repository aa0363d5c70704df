#include "base/output.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/context.h"
#include "base/file.h"

enum {
	BLOCK_SIZE = 256 * 1024,
	WRITEBACK_SIZE = 2 << 20,
};

static void write_through(struct output *output, struct span bytes)
{
	output->unsent += bytes.size;
	while (bytes.size > 0 && output->error == 0) {
		ssize_t count = write(output->fd, bytes.data, bytes.size);

		if (count < 0)
			output->error = last_error();
		else
			bytes = span_slice(bytes, (size_t)count, bytes.size);
	}
	if (output->will_sync && output->unsent >= WRITEBACK_SIZE) {
		file_start_writeback(output->fd);
		output->unsent = 0;
	}
}

void output_write(struct output *output, struct span bytes)
{
	output->offset += bytes.size;
	if (output->pending.size + bytes.size > BLOCK_SIZE) {
		write_through(output, buffer_span(&output->pending));
		buffer_truncate(&output->pending, 0);
	}
	if (bytes.size > BLOCK_SIZE)
		write_through(output, bytes);
	else
		buffer_append(&output->pending, bytes);
	if (output->error == 0)
		output->error = buffer_status(&output->pending);
}

void output_sink(void *output, struct span bytes)
{
	output_write(output, bytes);
}

int output_flush(struct output *output)
{
	write_through(output, buffer_span(&output->pending));
	buffer_release(&output->pending);
	return output->error;
}

struct output output_create(const char *path, mode_t mode)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, mode);

	return (struct output){ fd, .error = fd < 0 || fchmod(fd, mode) < 0 ? last_error() : 0 };
}

int output_close(struct output *output, bool durable)
{
	int r = output_flush(output);

	if (r >= 0 && durable && fsync(output->fd) < 0)
		r = last_error();
	if (output->fd >= 0 && close(take_fd(&output->fd)) < 0 && r >= 0)
		r = last_error();
	return r;
}
