/* The classes that a shared library provides: by its exports, and by a LIBRARY.classes file. */
#pragma once

#include "classdb/write/library.h"
#include "format/elf.h"

#define CLASS_LIST_SUFFIX ".classes"

int native_add_exports(struct library *library, const struct elf_library *elf, struct cause *cause);
/* Adds the classes of the file LIST, if there is one, and folds it into list_digest. */
int native_add_list(struct library *library, const char *list, struct cause *cause);
