/* What the jars under examination can use: a JDK, and the libraries of a path, each read once. */
#pragma once

#include "base/root.h"
#include "classdb/read/reader.h"
#include "java/code-source.h"
#include "jdk/modules.h"
#include "linkage/exports.h"

/* Its owner sets the first six, which it borrows, and zeroes the rest. */
struct libraries {
	const struct context *ctx;
	const struct root *root;
	struct search_path *path;
	const struct jdk_modules *jdk;
	const struct strings *given; /* sorted: files that count as chosen from the start */
	bool strict;                 /* a bad jar or class is an error */
	struct table jars;
	struct table natives;
	struct table jdk_classes;
	struct table packages;
	size_t weight; /* roughly the bytes that those hold */
};

#define _cleanup_libraries_ _cleanup_(libraries_release)

/* Those of the running system, with no file given. PATH and JDK may be NULL, for none. */
struct libraries libraries_of(const struct context *ctx, struct search_path *path,
			      const struct jdk_modules *jdk);
void libraries_release(struct libraries *libraries);
/* Lets go of all that was read, if that is much. Nothing may point into it. */
void libraries_trim(struct libraries *libraries);

/* Says that the file at PATH is left out. Returns the ERROR if that is strict, and else 0. */
int libraries_skip(const struct libraries *libraries, int error, const char *path, const char *why);

/* These fail for a FILE that has changed since it was indexed. */
int libraries_jar(struct libraries *libraries, const struct recorded_file *file,
		  struct code_source **out);
int libraries_native(struct libraries *libraries, const struct recorded_file *file,
		     const struct jni_exports **out);

/* The same for a jar or a directory at a PATH that has no links. */
int libraries_open(struct libraries *libraries, const char *path, struct code_source **out,
		   struct cause *cause);
/* A directory of classes, for the caller to free. */
int class_directory_open(const struct context *ctx, const char *path, struct code_source **out);

/* Adds the jars and directories that the Class-Path of SOURCE leads to, in the JVM's order. */
int libraries_class_path(struct libraries *libraries, const struct code_source *source,
			 struct code_sources *class_path);

/* Leaves the providers of one KIND for the class a/b/C in the empty FOUND, by rank. */
int libraries_providers(struct libraries *libraries, struct span name, enum kind kind,
			struct providers *found);
/* Whether a jar of the path has a class in the package of a/b/C. */
int libraries_have_package(struct libraries *libraries, struct span name, bool *answer);
/* *OUT is NULL if SOURCE, or the JDK if that is NULL, has no such class. */
int libraries_class(struct libraries *libraries, const struct code_source *source, struct span name,
		    struct parsed_class **out);

/*
 * The path's record of the jar or shared library at PATH. If no file there has its content, it is
 * added to the end.
 */
int libraries_include(struct libraries *libraries, const char *path,
		      const struct recorded_file **out);
/* Adds the paths of the jars of the path, in its order, each once. */
int libraries_list_jars(struct libraries *libraries, struct strings *jars);
