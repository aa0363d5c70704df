/* The libraries that jars use directly, and the jars that use a library. */
#pragma once

#include "linkage/scope.h"

/* It owns its text. */
struct dependency {
	char *file;
	enum kind kind;
	char *class;           /* one that is used, as a.b.C */
	char *needed_by;       /* a class that uses it */
	struct strings rivals; /* files that would have done as well as the library */
};

/* A zeroed list is empty. */
struct dependencies {
	struct dependency *items;
	size_t count;
	size_t capacity;
};

#define _cleanup_dependencies_ _cleanup_(dependencies_release)

/* These give each file once, sorted, and none of FILES. FILES are absolute. */
int depends_find(struct libraries *libraries, const struct strings *files,
		 struct dependencies *out);
/* A jar uses what SEARCH leads it to, and what its own Class-Path does. */
int depends_reverse(struct libraries *libraries, const struct class_search *search,
		    const struct strings *files, struct dependencies *out);
void dependencies_release(struct dependencies *dependencies);
