/* The modules that a module path offers. */
#pragma once

#include "base/array.h"

struct path_module {
	char *name;
	char *jmod; /* its file, or NULL for a jar or a directory */
};

struct module_path {
	ARRAY(struct path_module) modules; /* in the order of the search */
};

enum module_phase {
	PHASE_RUN,
	PHASE_LINK, /* only here are jmods modules */
};

/* Adds the jars, jmods and exploded modules of ELEMENT, which is one or a directory of them. */
int module_path_files(const char *element, enum module_phase phase, struct strings *files);
/* Reads their names, for a link. What cannot be read is left for jlink to complain of. */
int module_path_add(struct module_path *path, const char *element);
/* The first of that name, or NULL. */
const struct path_module *module_path_find(const struct module_path *path, const char *name);
void module_path_release(struct module_path *path);
