#include "launch/reply.h"

#include <fcntl.h>

#include "base/output.h"
#include "base/process.h"
#include "base/text.h"

void reply_add(struct buffer *items, enum item_tag tag, const char *text)
{
	buffer_append_byte(items, tag);
	buffer_append(items, span_of(text));
	buffer_append_byte(items, '\0');
}

void reply_take(struct buffer *items, enum item_tag tag, char *text)
{
	items->failed |= !text;
	reply_add(items, tag, text ? text : "");
	free(text);
}

void reply_add_all(struct buffer *items, enum item_tag tag, const struct strings *texts)
{
	for (size_t i = 0; i < texts->count; i++)
		reply_add(items, tag, texts->items[i]);
}

void reply_add_file(struct buffer *items, enum held_file number, int fd)
{
	_cleanup_free_ char *path = NULL;

	reply_take(items, ITEM_HELD_FILE,
		   process_descriptor_path(fd, &path) < 0 ? NULL
							  : text_format("%d %s", number, path));
}

void reply_send(struct reply *reply)
{
	struct output output = { .fd = STDOUT_FILENO };

	if (reply->finished || reply->items.failed)
		return;
	output_write(&output, buffer_span(&reply->items));
	output_flush(&output);
	buffer_truncate(&reply->items, 0);
}

void reply_at_work(void)
{
	fcntl(LIFELINE, F_SETFL, 0);
}

void reply_finish(struct reply *reply)
{
	char byte;

	if (reply->finished)
		return;
	reply_at_work();
	reply_add(&reply->items, ITEM_END, "");
	reply_send(reply);
	reply->finished = true;
	/* Standard output is the pipe no more, and yet is not free for another file to take. */
	dup2(STDERR_FILENO, STDOUT_FILENO);
	while (read(STDIN_FILENO, &byte, 1) > 0)
		;
}
