/* What a package has to declare for its jars: libraries that they need or can use, and a runtime.
 */
#pragma once

#include "linkage/scope.h"

/* It owns its text, but for the reason. */
struct requirement {
	char *file;
	char *class;     /* one that is used, as a.b.C; NULL if only a Class-Path or a pom names the
			    file */
	char *needed_by; /* a class that uses it, or the jar that has that */
	const char *optional; /* why the jars can do without it, or NULL */
};

/* A zeroed one is empty. */
struct requirements {
	ARRAY(struct requirement) libraries; /* each file once, sorted */
	unsigned release;                    /* the first of Java that can load every class, or 0 */
	bool is_graphical;                   /* they open windows */
};

#define _cleanup_requirements_ _cleanup_(requirements_release)

/*
 * JARS are absolute, and are not among the answers. POMS has pairs: one of those, and a pom of it.
 * It warns of classes that nothing provides.
 */
int requirements_find(struct libraries *libraries, const struct strings *jars,
		      const struct strings *poms, struct requirements *out);
void requirements_release(struct requirements *requirements);
