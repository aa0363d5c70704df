/* Asking jvmdb, in a process of its own, so that nothing that goes wrong there can stop java. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#include "launch/forward/invocation.h"
#include "launch/forward/protocol.h"

/* A zeroed one is not running. */
struct helper {
	pid_t pid;
	int socket;
	int layer;
	bool answered;
};

/* A zeroed one has no items. */
struct reply {
	char *items;
	size_t size;
};

/* DIRECTORY holds the program, and HOME is the JDK. */
void helper_start(struct helper *helper, const char *directory, const char *home, bool guest);
/* False if there is no whole reply. It leaves no descriptor open that the reply does not keep. */
bool helper_ask(struct helper *helper, const struct vm_arguments *arguments, struct reply *reply);
/* Leaves no child behind, whether or not it was asked. */
void helper_end(struct helper *helper);

/* The text of the first item with TAG that follows PREVIOUS, which may be NULL; or NULL. */
char *reply_next(const struct reply *reply, enum reply_tag tag, char *previous);
