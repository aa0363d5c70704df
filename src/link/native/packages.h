/* The packages of a module, which its resources decide. */
#pragma once

#include "link/native/module.h"

/*
 * Lists them, checks the descriptor against them, and has the module's descriptor list them. With
 * PREVIEWS, what is in META-INF/preview counts as what it stands for.
 */
int packages_list(struct java_module *module, bool previews, struct cause *cause);
