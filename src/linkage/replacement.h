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
	struct jni_exports new_exports;
	/* The rest is for an upload. A file that it adds or removes has an empty one for its
	 * partner. */
	const struct package *owner; /* of the new file, or NULL */
	bool is_moved;   /* something that led to the old file does not lead to the new */
	bool is_renamed; /* a JNI library that has none of the names by which it was loaded */
	bool is_removed;
	struct recorded_file *place; /* of a file that is added: OLD points here; or NULL */
	struct subject nothing;      /* has OLD_JAR, if that is empty */
};

/* A zeroed list is empty. */
struct replacements {
	struct replacement *items;
	size_t count;
	size_t capacity;
	/* The rest is for uploads, and the root has a tree only then. */
	const struct packages *uploads; /* borrowed */
	struct root root;               /* as it is afterwards; it borrows from the libraries' */
	struct file_tree uploaded, gone;
	struct strings out_of_reach; /* jars that an upload's dependencies no longer lead to */
};

#define _cleanup_replacements_ _cleanup_(replacements_release)

/* Both paths are absolute, and have no links. */
int replacements_add(struct replacements *replacements, struct libraries *libraries,
		     const char *old, const char *new);
/* The same for a NEW file that is among the libraries AFTER. Either path may be NULL, for none. */
int replacements_add_side(struct replacements *replacements, struct libraries *libraries,
			  const char *old, struct libraries *after, const char *new);
void replacements_release(struct replacements *replacements);

/* In these, REPLACEMENTS may be NULL. */

/* The one whose old jar has the path REAL, or NULL. */
const struct replacement *replacement_at(const struct replacements *replacements, const char *real);
/* The one whose old or new jar SOURCE is, or NULL. */
const struct replacement *replacement_of(const struct replacements *replacements,
					 const struct code_source *source);
/* The one whose old file has that record, or NULL. */
const struct replacement *replacement_recorded(const struct replacements *replacements,
					       const struct recorded_file *file);
/* The one whose new file an upload puts at the path REAL, or NULL. */
const struct replacement *replacement_uploaded(const struct replacements *replacements,
					       const char *real);
/* SOURCE, or the jar that takes its place. */
struct code_source *replacements_apply(const struct replacements *replacements,
				       struct code_source *source);
/* Adds to LOST those of BEFORE that AFTER lacks, as they are or replaced. It gives 0 or -ENOMEM. */
int replacements_list_lost(const struct replacements *replacements,
			   const struct code_sources *before, const struct code_sources *after,
			   struct code_sources *lost);
