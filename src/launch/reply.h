/* Writing the reply to the forwarding libjvm. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "launch/forward/protocol.h"

/* A zeroed one is empty. A failed allocation is remembered, and such a reply never gets its end. */
struct reply {
	struct buffer items; /* those that are yet to be sent */
	bool finished;
};

void reply_add(struct buffer *items, enum item_tag tag, const char *text);
/* Frees TEXT. NULL is -ENOMEM, so an allocating call can be passed. */
void reply_take(struct buffer *items, enum item_tag tag, char *text);
void reply_add_all(struct buffer *items, enum item_tag tag, const struct strings *texts);
/* Has the JVM hold our descriptor FD, which must stay open until the reply is finished. */
void reply_add_file(struct buffer *items, enum held_file number, int fd);

/* Sends what there is so far. */
void reply_send(struct reply *reply);
/* From now on the helper is not killed for being late, or when the program ends. */
void reply_at_work(void);
/* Sends the rest, and waits until the JVM has it or has gone on without. Later items are dropped.
 */
void reply_finish(struct reply *reply);
