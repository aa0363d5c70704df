/* The names that a jar provides. */
#pragma once

#include "classdb/write/library.h"

int jar_add_names(struct library *library, const struct zip *zip, struct cause *cause);
