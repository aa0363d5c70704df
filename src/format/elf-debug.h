/* The debug sections of an ELF program or library, of any class and byte order. */
#pragma once

#include "base/pieces.h"

/* What is not such a file, or is corrupt, has none. */
int elf_find_debug(const struct pieces *file, bool *found, struct cause *cause);

/*
 * Puts in OUT a copy whose debug sections are inactive and have no bytes. What the loader maps
 * stays as it is, and every other section keeps its content and its index. OUT is left empty if
 * there is nothing to remove, or if the copy would have more than LIMIT bytes.
 */
int elf_remove_debug(const struct pieces *file, size_t limit, struct buffer *out,
		     struct cause *cause);
