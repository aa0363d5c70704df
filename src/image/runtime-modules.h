/* The modules of the JDK that go into an image. */
#pragma once

#include "image/system-needs.h"
#include "jdk/modules.h"

/* Adds, sorted, the modules that the program's classes, options and TRAINED run need, and the
 * user's. SYSTEM learns from the same classes. */
int runtime_modules(const struct image_request *request, const struct program *program,
		    const struct jdk_modules *jdk, const struct strings *trained,
		    struct strings *modules, struct system_needs *system);
