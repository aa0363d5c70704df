/* Class files whose constants share the strings of a module image: jlink --compress=1. */
#pragma once

#include "base/buffer.h"

/* Replaces the content of OUT with the plain class file, or gives -EBADMSG. */
int compact_cp_expand(struct span input, struct span strings, struct buffer *out);
