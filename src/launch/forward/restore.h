/* In a JVM that has just started: undoing what a program could notice of its archive. */
#pragma once

#include "launch/forward/invocation.h"
#include "launch/forward/items.h"

/* Takes the added options out of those that the JVM reports. LIBRARY is the real libjvm. */
void restore_options(void *library, const struct items *reply);
/*
 * Gives the program the properties and the open jars that it would have. The class loader keeps
 * open each jar that it has read a class from, and so never mixes two versions of one. It reads no
 * archived class, so it is made to open those jars now.
 */
void restore_class_loader(function_table *vm, function_table *env, const struct items *reply);
