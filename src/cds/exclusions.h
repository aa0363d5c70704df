/* The users and the programs that the administrator has left out. */
#pragma once

#include "base/array.h"
#include "base/context.h"

/* Each item is a shell pattern. A zeroed one leaves nobody out. */
struct exclusions {
	struct strings users;    /* names or numbers, or after an @ those of groups */
	struct strings programs; /* names, main classes, or paths of jars */
};

#define _cleanup_exclusions_ _cleanup_(exclusions_release)

/* Fails unless they are all known. They are in the configuration, which a higher layer reads. */
typedef int exclusions_reader(struct exclusions *exclusions, struct cause *cause);
void exclusions_release(struct exclusions *exclusions);

/* These give -EPERM for one that is left out. WORD is one of the program's names, or NULL. */
int exclusions_check_user(const struct exclusions *exclusions, struct cause *cause);
int exclusions_check_program(const struct exclusions *exclusions, const char *word,
			     struct cause *cause);
