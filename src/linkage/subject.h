/* A jar or a class directory under examination, with all that is nested in it. */
#pragma once

#include "linkage/libraries.h"

enum subject_depth {
	SUBJECT_NAMES,   /* no class is read, and nothing is logged of what is nested */
	SUBJECT_CLASSES, /* every class is parsed */
	SUBJECT_CODE,    /* and has its uses */
};

struct subject_class {
	const struct code_source *part;
	struct class_entry *entry;
};

/* A zeroed one is empty. */
struct subject {
	struct code_sources parts; /* the first is the file itself */
	struct table owners;       /* the part that each class loads from */
	ARRAY(struct subject_class) classes;
	struct jni_exports embedded; /* of the shared libraries in it */
};

#define _cleanup_subject_ _cleanup_(subject_release)

/* A damaged class is told of, and kept. */
int subject_open(const struct libraries *libraries, const char *path, enum subject_depth depth,
		 struct subject *subject, struct cause *cause);
/* What stands for a jar that is not there yet, or is there no more. It gives 0 or -ENOMEM. */
int subject_open_empty(const char *path, struct subject *subject);
void subject_release(struct subject *subject);

/* Visits the newest class that a JVM of RELEASE would load, if the jar can be read and has any. */
int subject_visit_newest(const struct root *root, const char *path, unsigned release,
			 int (*visit)(void *data, const struct parsed_class *class), void *data);

static inline const struct code_source *subject_file(const struct subject *subject)
{
	return subject->parts.items[0];
}
