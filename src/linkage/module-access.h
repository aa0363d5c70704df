/* What one module lets another use. */
#pragma once

#include "linkage/boot-layer.h"

/*
 * Why a class of the module FROM cannot use a public one in PACKAGE of the module TO, or NULL. A
 * NULL module is the class path. GRANTS count as those of the options do.
 */
const char *module_hides(const struct boot_layer *layer, const struct strings *grants,
			 const struct java_module *from, const struct java_module *to,
			 struct span package);
/* Adds a warning, as java prints one, for each grant that names no package of a resolved module. */
int module_grants_check(const struct boot_layer *layer, struct strings *warnings);
