/* The names that a jar provides. */
#pragma once

#include "classdb/library.h"

/* Whether the jar entry PATH is a class that loads from there. If so, NAME is PATH less ".class".
 */
bool jar_path_is_class(struct span path, struct span *name);
/* The release of an entry under META-INF/versions/, with the rest of its path in REST; or 0. */
uint16_t jar_path_release(struct span path, struct span *rest);

int jar_add_names(struct library *library, const struct zip *zip, struct cause *cause);
