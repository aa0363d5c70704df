/* Writing the reply to the forwarding libjvm. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "launch/forward/protocol.h"

static inline void reply_add(struct buffer *reply, enum reply_tag tag, const char *text)
{
	buffer_printf(reply, "%c%s", tag, text);
	buffer_append_byte(reply, '\0');
}

/* Frees TEXT. NULL is -ENOMEM, so an allocating call can be passed. */
static inline void reply_take(struct buffer *reply, enum reply_tag tag, char *text)
{
	reply->failed |= !text;
	reply_add(reply, tag, text ? text : "");
	free(text);
}

static inline void reply_add_all(struct buffer *reply, enum reply_tag tag,
				 const struct strings *texts)
{
	for (size_t i = 0; i < texts->count; i++)
		reply_add(reply, tag, texts->items[i]);
}
