/* An image's module path. java cannot run a jmod, so those go into the runtime. */
#pragma once

#include "image/app/program.h"
#include "jdk/modules.h"

int module_path_gather(struct program *program, const struct java_command *command,
		       const struct jdk_modules *jdk);
