/* Asking jvmdb, in a process of its own, so that nothing that goes wrong there can stop java. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "launch/forward/invocation.h"
#include "launch/forward/protocol.h"

/* A zeroed one has no items. */
struct reply {
	char *items;
	size_t size;
};

/* False if there is no whole reply. DIRECTORY holds the helper, and HOME is the JDK. */
bool ask_helper(const char *directory, const char *home, const struct vm_arguments *arguments,
		struct reply *reply);
/* The text of the first item with TAG that follows PREVIOUS, which may be NULL; or NULL. */
char *reply_next(const struct reply *reply, enum reply_tag tag, char *previous);
