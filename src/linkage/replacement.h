/* An upgrade: a new file that is to take the place of an old one. */
#pragma once

#include "linkage/subject.h"

struct replacement {
	const struct recorded_file *old; /* which is on the path */
	char *old_path;                  /* as the user has named it, which may be a copy of that */
	struct recorded_file new;
	/* These are NULL or empty unless both files are jars. */
	struct code_source *old_jar;
	struct subject new_subject;
	struct code_source *new_jar; /* the subject's file, which stands where the old one does */
};

/* A zeroed list is empty. */
struct replacements {
	struct replacement *items;
	size_t count;
	size_t capacity;
};

#define _cleanup_replacements_ _cleanup_(replacements_release)

/* Both paths are absolute, and have no links. */
int replacements_add(struct replacements *replacements, struct libraries *libraries,
		     const char *old, const char *new);
void replacements_release(struct replacements *replacements);

/* In these, REPLACEMENTS may be NULL. */

/* The one whose old jar has the path REAL, or NULL. */
const struct replacement *replacement_at(const struct replacements *replacements, const char *real);
/* The one whose old or new jar SOURCE is, or NULL. */
const struct replacement *replacement_of(const struct replacements *replacements,
					 const struct code_source *source);
/* SOURCE, or the jar that takes its place. */
struct code_source *replacements_apply(const struct replacements *replacements,
				       struct code_source *source);
