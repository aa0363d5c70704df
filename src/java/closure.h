/* The jars that a JVM would search, in its order, as far as their classes can be archived. */
#pragma once

#include "cds/release.h"
#include "java/closure-jar.h"

enum {
	CLOSURE_MAX_JARS = 4096
};

/* A zeroed one is empty. */
struct closure {
	ARRAY(struct jar) jars; /* the class path's, then the module path's */
	/* The class path's own entries among them, with no links, and with any repeats. */
	struct strings listed;
	/*
	 * The first entry that is not a plain jar, or NULL. Nothing identifies its content, and its
	 * classes would hide later ones, so JARS ends before it.
	 */
	char *stop;
	bool dropped;       /* some jar is left out for that reason */
	bool split;         /* one of JARS leads to the stop */
	size_t text_length; /* how much of the class path's text JARS covers */
	struct buffer first_manifest;
};

/* Follows Class-Path attributes. CLASS_PATH has its wildcards expanded. */
int closure_add_class_path(struct closure *closure, const struct release *release,
			   const char *class_path);
/* Gives -EINVAL if a module is not a jar. */
int closure_add_module_path(struct closure *closure, const char *module_path, struct cause *cause);
void closure_release(struct closure *closure);

/* Whether Java knows the jar by a name that HotSpot would resolve to another. */
bool jar_is_linked(const struct jar *jar);
