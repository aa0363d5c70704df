/* The options that HotSpot ends up with: the launcher's, and those that it finds for itself. */
#pragma once

#include "base/buffer.h"
#include "java/command.h"

/* The resource of java.base in which `jlink --add-options` leaves them. */
#define IMAGE_OPTIONS "jdk/internal/vm/options"

#define OPTIONS_FILE_OPTION "-XX:VMOptionsFile="
/* HotSpot reads the one before the launcher's options, and the other after them. */
#define FIRST_VARIABLE "JAVA_TOOL_OPTIONS"
#define LAST_VARIABLE "_JAVA_OPTIONS"

/* These add to OPTIONS, and give -EINVAL if it is not certain what HotSpot would read. */
int vm_options_of_variable(const char *name, struct strings *options, struct cause *cause);
/* OPTION starts with OPTIONS_FILE_OPTION. */
int vm_options_of_file(const char *option, struct strings *options, struct cause *cause);
/* Those that jlink --add-options has put in the image of the JDK at HOME. */
int vm_options_of_image(const char *home, struct strings *options, struct cause *cause);

/* Appends OPTION to the value of one of the variables. */
void vm_options_quote(struct buffer *value, const char *option);

/*
 * The command of a JVM whose launcher has passed it LAUNCHER. It lacks the image's options, and the
 * program's arguments. It names its program even if this gives -EINVAL.
 */
int java_command_of_vm(const struct strings *launcher, struct java_command *command,
		       struct cause *cause);
/* Makes the class path of such a command absolute, so that it means the same in any directory. */
int java_command_anchor(struct java_command *command, struct cause *cause);
