/* What a person calls the program that a java command runs. */
#pragma once

#include "java/command.h"

/* Such as "maven" or "checkstyle", for the caller to free. It opens no file. NULL is -ENOMEM. */
char *program_name(const struct java_command *command);
