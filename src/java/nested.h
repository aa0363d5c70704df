/* The jars and class folders inside fat jars, wars and ears. */
#pragma once

#include "java/jar.h"

#define NESTED_MARK "!/"

/* A zeroed count and size start a walk. */
struct nested_walk {
	/* PATH is OUTER!/INNER. FOLDER is where in ZIP its classes are, with a slash, or "". */
	int (*visit)(void *data, const char *path, const struct zip *zip, const char *folder,
		     struct cause *cause);
	/* It is told of each that is bad, or past a limit, and is left out. */
	int (*skip)(void *data, const char *path, const struct cause *cause);
	void *data;
	size_t count;
	uint64_t size;
};

/* Visits all that is inside the jar at PATH, class folders first. It gives 0 or -ENOMEM. */
int nested_walk(struct nested_walk *walk, const char *path, const struct zip *zip);
/* Whether a file of this name is taken for a jar. */
bool nested_is_archive(struct span name);
/* Whether an entry of this name is in one of the class folders. */
bool nested_in_folder(struct span name);

/* Copies an entry into a file that has no name. */
int nested_extract(const struct zip *zip, const struct zip_entry *entry, struct file *file,
		   struct cause *cause);
