/* The JDK modules that an application needs. */
#pragma once

#include "linkage/scope.h"

/* It owns its text, but for the name of the module. */
struct module_need {
	const char *module;
	bool is_indirect; /* no class names one of its own */
	char *jar;        /* NULL if no class leads to it */
	char *needed_by;  /* a class of that jar */
	char *why;
};

/* A zeroed list is empty. */
struct module_needs {
	struct module_need *items;
	size_t count;
	size_t capacity;
};

#define _cleanup_module_needs_ _cleanup_(module_needs_release)

/* Learns more from each class that is read. */
struct class_reader {
	int (*read)(void *data, const struct class_data *class, const struct class_body *body);
	void *data;
};

/*
 * Of all the classes of JARS and of their Class-Path, and of the path's classes that those lead to.
 * The jars under a directory count too. With SERVICES, so do tools, classes that strings name, and
 * what an interpreter or a compiler could use. READER may be NULL.
 */
int modules_find(const struct loader *loader, const struct strings *jars, bool services,
		 const struct class_reader *reader, struct module_needs *out);
/* It does nothing if the JDK has no such MODULE. */
int module_needs_add(struct module_needs *needs, const struct jdk_modules *jdk, struct span module,
		     bool is_indirect, const char *why);
/*
 * Takes out the modules that LISTS name, with commas between them, and the indirect ones that
 * require those. With SERVICES, it adds all that can change what the others do. NEEDS ends up
 * sorted.
 */
int modules_complete(const struct context *ctx, const struct jdk_modules *jdk, bool services,
		     const struct strings *lists, struct module_needs *needs);
void module_needs_release(struct module_needs *needs);
