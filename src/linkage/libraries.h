/* What the jars under examination can use: a JDK, and the libraries of a path, each read once. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "classdb/read/reader.h"
#include "java/class-path.h"
#include "java/code-source.h"
#include "java/jni-exports.h"
#include "jdk/modules.h"
#include "linkage/packages.h"

/*
 * It borrows the first six. Threads may share it once its path is whole, and the sources that it
 * gives last as long as it does.
 */
struct libraries {
	const struct context *ctx;
	const struct root *root;
	struct search_path *path;
	const struct jdk_modules *jdk;
	const struct strings *given;       /* sorted: files that count as chosen from the start */
	struct packages *packages;         /* NULL, unless the path is the system's */
	bool strict;                       /* a bad jar or class is an error */
	const struct jdk_modules *old_jdk; /* whose place the JDK takes, or NULL */
	/* For a build: what stands for its source package, and how far each package is from that.
	 */
	const struct package *source;
	uint8_t *offered;
	size_t packaged_count; /* of the files that were added to the path for being a package's */
	pthread_mutex_t mutex; /* guards the path and the tables */
	pthread_rwlock_t in_use; /* guards the classes that were parsed */
	struct table files;
	struct table jdk_classes;
	struct table package_files;
	atomic_size_t weight; /* roughly the bytes that those classes hold */
};

#define _cleanup_libraries_ _cleanup_(libraries_release)

/* Those of the running system, with no file given. PATH may be NULL, for none. */
struct libraries libraries_of(const struct context *ctx, struct search_path *path,
			      const struct jdk_modules *jdk);
void libraries_release(struct libraries *libraries);

/* Lets go of the parsed classes if they are many, and keeps those that come until it is undone. */
pthread_rwlock_t *libraries_hold(struct libraries *libraries);
DEFINE_CLEANUP(pthread_rwlock_t *, pthread_rwlock_unlock)
#define HOLD_CLASSES(libraries)                                                            \
	__attribute__((unused)) _cleanup_(pthread_rwlock_unlockp) pthread_rwlock_t *hold = \
		libraries_hold(libraries)

/* Says that the file at PATH is left out. Returns the ERROR if that is strict, and else 0. */
int libraries_skip(const struct libraries *libraries, int error, const char *path, const char *why);

/* These fail for a FILE that has changed since it was indexed. */
int libraries_jar(struct libraries *libraries, const struct recorded_file *file,
		  struct code_source **out);
int libraries_native(struct libraries *libraries, const struct recorded_file *file,
		     const struct jni_exports **out);
/* The same for the jar or directory that the host's PATH leads to. */
int libraries_open(struct libraries *libraries, const char *path, struct code_source **out,
		   struct cause *cause);
/* Adds those of the shared library whose path is REAL. */
int libraries_read_exports(const struct libraries *libraries, const char *real,
			   struct jni_exports *exports, struct cause *cause);
/* That of the file whose path is REAL, or NULL if the disk has the file itself. */
const struct skeleton_source *libraries_skeleton(const struct libraries *libraries,
						 const char *real);
/*
 * Visits the URLs that name files in the Class-Path of SOURCE, which was reached as PATH. Each has
 * a host's path, and none leads out of the root.
 */
int libraries_visit_class_path(const struct libraries *libraries, const char *path,
			       const struct code_source *source, class_path_fn *visit, void *data);
/* A directory of classes, for the caller to free. */
int class_directory_open(const struct context *ctx, const char *path, struct code_source **out);
/* PATH with no links, or as it is if it leads nowhere. NULL is -ENOMEM. */
const char *libraries_real(struct libraries *libraries, const char *path);
/* The package that owns what PATH leads to, or else the link; or NULL. It gives 0 or -ENOMEM. */
int libraries_owner(struct libraries *libraries, const char *path, const struct package **out);

/* Whether the file at the path REAL may provide anything: in a build, not every file may. */
bool libraries_offer(const struct libraries *libraries, const char *real);

/* Leaves the providers of one KIND for the class a/b/C in the empty FOUND, by rank. */
int libraries_providers(struct libraries *libraries, struct span name, enum kind kind,
			struct providers *found);
/* The files of the path that have a class in the package a/b. Their providers have no names. */
int libraries_package(struct libraries *libraries, struct span package,
		      const struct providers **out);
/* *OUT is NULL if SOURCE, or the JDK if that is NULL, has no such class. */
int libraries_class(struct libraries *libraries, const struct code_source *source, struct span name,
		    struct parsed_class **out);
