/* The Class-Path attribute of a manifest, as the class loader reads it. */
#pragma once

#include "base/buffer.h"

#define CLASS_PATH_ATTRIBUTE "Class-Path"

struct class_path_url {
	const char *text;
	const char *plain; /* that less its scheme, or NULL if it names no file */
	const char *path;  /* absolute, with its links */
	bool is_folder;    /* the loader takes it for a directory, and else for a jar */
};

typedef int class_path_fn(void *data, const struct class_path_url *url);

/* Visits each URL in the attribute's VALUE. JAR is the absolute path that they count from. */
int class_path_visit(const char *jar, const char *value, class_path_fn *visit, void *data);
/* The same for the attribute of a MANIFEST, if it has one. */
int class_path_visit_manifest(const char *jar, struct span manifest, class_path_fn *visit,
			      void *data);
