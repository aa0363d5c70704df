/* The two lists that a JDK built with JEP 493 keeps in its image for each module. */
#pragma once

#include "base/cursor.h"

/* Under jdk.jlink. The lists are fs_<module>_files and diff_<module>. */
#define RUNTIME_LINK_DIRECTORY "jdk/tools/jlink/internal/runtimelink/"
/* Every such JDK has this one. */
#define RUNTIME_LINK_MARK RUNTIME_LINK_DIRECTORY "diff_java.base"

struct linked_file {
	struct span path;   /* from the JDK's home */
	struct span sha512; /* in hex, or empty for a link */
	struct span target; /* where a link leads, from the JDK's home; otherwise PATH */
};

/* False at the end, and for damage, which overruns the cursor. */
bool runtime_link_next_file(struct cursor *cursor, struct linked_file *file);

/* What linking did to a resource. */
enum link_change_kind {
	LINK_ADDED = 1,
	LINK_REMOVED = 2,
	LINK_MODIFIED = 3,
};

struct link_change {
	enum link_change_kind kind;
	struct span name; /* within the module */
	struct span original;
};

/* CURSOR starts as cursor_be() of the whole list. It ends in the same way. */
bool runtime_link_next_change(struct cursor *cursor, struct link_change *change);
