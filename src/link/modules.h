/* The modules of a link: which to rebuild before it, and their record in the image after it. */
#pragma once

#include "java/module-finder.h"
#include "jmods/module/install.h"

/*
 * Lists, sorted, the modules of the image that ROOTS require. It lists none if one of them is
 * not the image's own, and so any module may be needed.
 */
int link_select(const struct install *install, const struct module_set *path,
		const struct strings *roots, struct strings *modules);

/* Gives a new image a record if it has jdk.jlink. It was linked from PATH, and then from the
 * directory JMODS, unless that is NULL. */
int link_record_image(const struct context *ctx, const char *image, const struct module_set *path,
		      const char *jmods);
