/*
 * The temporaries of a writer of NAME, which are called .NAME.tmp-XXXXXX. Other users may be able
 * to write the directory that they are in. Nothing here logs.
 */
#pragma once

#include <sys/types.h>

/* The path of .NAME.SUFFIX, for the caller to free. NULL is -ENOMEM. */
char *hidden_sibling(const char *target, const char *suffix);
/* A path for a new temporary, which nobody can guess. NULL is -ENOMEM. */
char *temporary_name(const char *target);

/*
 * Makes a directory at PATH and returns its descriptor. Only OWNER can change what it holds, and
 * its mode tells it from any that is not a temporary.
 */
int temporary_directory_make(const char *path, uid_t owner);
/* Removes those that killed writers of TARGET have left, and nothing of anyone but OWNER and us. */
int temporaries_remove(const char *target, uid_t owner);
