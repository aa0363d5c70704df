/* Finds the modules of a module path or an image, and reads their descriptors. */
#pragma once

#include "format/jimage.h"
#include "java/module-set.h"

enum {
	FINDER_MAX_MODULES = 10000
};

enum module_phase {
	PHASE_RUN,
	PHASE_LINK, /* only here are jmods modules */
};

/* Its owner leaves the last field zero. Of several modules of one name, the first counts. */
struct finder {
	const struct context *ctx;
	unsigned release; /* of the JDK */
	enum module_phase phase;
	bool is_lenient; /* it passes over what has no descriptor, and checks none */
	/* If set, it gives the file to read for the jar at PATH. NULL is -ENOMEM. */
	const char *(*locate)(const void *data, const char *path);
	const void *data;
	struct module_set found; /* which it owns */
};

/* Adds the jars, jmods and exploded modules of ELEMENT, which is one or a directory of them. */
int module_path_files(const char *element, enum module_phase phase, struct strings *files);
/* Adds those modules. ELEMENT need not exist. */
int finder_add_element(struct finder *finder, const char *element);
/* Adds the modules of the run-time image at PATH. */
int finder_add_image(struct finder *finder, const struct jimage *image, const char *path);
void finder_release(struct finder *finder);
