/* New versions of whole packages, turned into replacements of their jars and JNI libraries. */
#pragma once

#include "linkage/replacement.h"

/*
 * UPLOADS owns each path of TREE that is a library or a link to one. Both must outlast the empty
 * REPLACEMENTS, which must then not move. The libraries have every packaged file on their path.
 */
int replacements_of_uploads(struct replacements *replacements, struct libraries *libraries,
			    const struct packages *uploads, const struct file_tree *tree);
