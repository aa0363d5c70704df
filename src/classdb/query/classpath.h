/* The jars that some classes need: all that their constant pools and their services lead to. */
#pragma once

#include "classdb/query/classpath-jar.h"

/* A class that something needs. */
struct need {
	const char *name;
	struct classpath_jar *jar; /* NULL if it is the JDK's, or missing */
	bool missing;
	const struct need *cause; /* the first that needed it, or NULL if it was asked for */
};

/* Set the first four fields, and zero the rest. */
struct classpath {
	struct search_path *path;
	unsigned release;                   /* of the JDK */
	const struct strings *packages;     /* the JDK's own, sorted */
	bool services;                      /* whether their providers are needed */
	ARRAY(struct classpath_jar *) jars; /* in the end, in an order that keeps every winner */
	ARRAY(struct need *) needs;         /* in the order of discovery */
	void *by_name;
	struct strings offered; /* the services that some jar of the path provides, sorted */
	size_t given;           /* how many of the jars were given */
};

#define _cleanup_classpath_ _cleanup_(classpath_release)

/* Asks for every class of a jar, which goes ahead of the path. Add all jars before any class. */
int classpath_add_jar(const struct context *ctx, struct classpath *classpath, const char *path);
/* Asks for the class a.b.C. Returns 1, or 0 if nothing provides it. */
int classpath_add_class(const struct context *ctx, struct classpath *classpath, const char *name);
int classpath_complete(const struct context *ctx, struct classpath *classpath);
void classpath_release(struct classpath *classpath);
