/* Shared libraries of the system, and where this machine's dynamic loader finds them. */
#pragma once

#include "base/buffer.h"

struct system_library {
	char *name;
	char *path; /* or NULL if this machine has none */
};

/* A zeroed list is empty. */
struct system_libraries {
	struct system_library *items;
	size_t count;
	size_t capacity;
};

/* Adds one unless it is there. PATH is empty if it was not found. */
int system_libraries_add(struct system_libraries *libraries, struct span name, struct span path);
/*
 * Adds all that the LOADER would load with LIBRARY, and runs none. That is a path, or a name which
 * it looks up for PROGRAM.
 */
int system_libraries_ask(struct system_libraries *libraries, char *loader, char *program,
			 char *library);
void system_libraries_sort(struct system_libraries *libraries);
void system_libraries_release(struct system_libraries *libraries);
