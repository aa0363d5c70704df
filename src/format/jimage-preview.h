/* The marks by which a lib/modules of version 1.1 ties META-INF/preview/NAME to NAME. */
#pragma once

#include "format/jimage-index.h"

#define JIMAGE_PREVIEW "META-INF/preview/"

/* The values of ATTRIBUTE_PREVIEW. */
enum {
	PREVIEW_EXISTS = 1,
	PREVIEW_ITSELF = 2,
	PREVIEW_ONLY = 4,
};

/* What NAME is a preview of, or NAME. */
struct span jimage_previewed(struct span name);
/* The marks of a resource among the index's items, or of a directory if NAME ends with a slash. */
unsigned jimage_preview_marks(const struct jimage_index *index, struct span module,
			      struct span name);
