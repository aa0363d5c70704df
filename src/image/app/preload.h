/* A main class that loads JNI libraries before the application's own starts, as the agent would. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"

/* LIBRARIES are in the runtime's lib/ under their names. Sets CLASS, and appends a jar of it to
 * JAR. */
int preload_write(const char *main_class, const struct strings *libraries, char **class,
		  struct buffer *jar);
