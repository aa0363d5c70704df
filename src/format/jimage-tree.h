/* The directories /modules and /packages, through which the jrt file system shows a lib/modules. */
#pragma once

#include "base/context.h"
#include "format/jimage-index.h"

/* The items of INDEX are its first locations. */
int jimage_tree_add(struct jimage_index *index, struct cause *cause);
