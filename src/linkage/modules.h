/* The JDK modules that an application needs. */
#pragma once

#include "linkage/scope.h"

/* It owns its text, but for the name of the module. */
struct module_need {
	const char *module;
	bool is_indirect; /* no class names one of its own */
	char *jar;        /* NULL for java.base if nothing names it */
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

/*
 * Of all the classes of JARS and of their Class-Path, and of the path's classes that those lead to.
 * With SERVICES, also those that are only looked for at run time. OUT ends up sorted.
 */
int modules_find(const struct loader *loader, const struct strings *jars, bool services,
		 struct module_needs *out);
void module_needs_release(struct module_needs *needs);
