#include "base/output.h"

#include "base/context.h"

enum {
	BLOCK_SIZE = 256 * 1024
};

static void write_through(struct output *output, struct span bytes)
{
	while (bytes.size > 0 && output->error == 0) {
		ssize_t count = write(output->fd, bytes.data, bytes.size);

		if (count < 0)
			output->error = last_error();
		else
			bytes = span_slice(bytes, (size_t)count, bytes.size);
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

int output_flush(struct output *output)
{
	write_through(output, buffer_span(&output->pending));
	buffer_release(&output->pending);
	return output->error;
}
