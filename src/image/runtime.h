/* The JDK of an image: the link of its modules, and the JDK's own settings. */
#pragma once

#include "image/app/program.h"
#include "jdk/modules.h"

/* Links MODULES into the image, with the native linker if that can, and with the JDK's jlink
 * otherwise. */
int runtime_add(const struct image_request *request, struct program *program,
		const struct strings *modules);

/* Whether the program has modules or files of its own in the runtime. */
bool runtime_has_additions(const struct program *program);
/* Links every module of the JDK into TOP, which is a copy of the program's files. */
int runtime_add_whole(const struct image_request *request, const struct program *program,
		      const struct jdk_modules *jdk, const char *top);
