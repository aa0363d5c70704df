/* Bytecode that builds a module's descriptor, and the small values that go with it. */
#pragma once

#include "link/native/boot-api.h"

/* Each of these leaves one value on the stack. */

/* A string of NAME with dots for its slashes. */
void emit_name(struct class_writer *writer, struct span name);
/* A Set of such strings, which must be distinct. */
void emit_name_set(struct class_writer *writer, const struct spans *names);
void emit_descriptor(struct class_writer *writer, const struct java_module *module);
/* The ModuleHashes of one that has them. */
void emit_hashes(struct class_writer *writer, const struct module_info *info);

/* The constructor's arguments follow, and then the constructor. */
void emit_new(struct class_writer *writer, const char *class);
void emit_call(struct class_writer *writer, enum boot_member member);
