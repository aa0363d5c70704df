/* Finding a JDK and telling it from others. No JVM is started, so any architecture will do. */
#pragma once

#include "base/array.h"
#include "base/context.h"
#include "base/digest.h"

/* A zeroed one is closed. */
struct jdk {
	char *home;                /* absolute, with no links */
	unsigned feature;          /* 17, say */
	struct digest fingerprint; /* the quick one */
};

#define _cleanup_jdk_ _cleanup_(jdk_close)

/* Opens the JDK at DIRECTORY, or if that is NULL the one that jdk_find_java() finds. */
int jdk_open(const struct context *ctx, const char *directory, struct jdk *jdk);
void jdk_close(struct jdk *jdk);

/*
 * The path of DIRECTORY/bin/java, or if DIRECTORY is NULL of the first java that is not jvmdb
 * itself: under $JVMDB_JDK, under $JAVA_HOME, on PATH. It may be a script, or too old to open.
 */
int jdk_find_java(const struct context *ctx, const char *directory, char **java);
/* Adds the words that start its java, even if it has no bin/java, as jpackage leaves it. */
int jdk_java_words(const struct jdk *jdk, struct strings *argv);
/* Opens the JDK whose bin/java JAVA leads to. */
int jdk_open_java(const char *java, struct jdk *jdk, struct cause *cause);
/* Only finds its directory, for the caller to free. */
int jdk_home_of(const char *java, char **home, struct cause *cause);
int jdk_open_home(const char *directory, struct jdk *jdk, struct cause *cause);
/* Appends what the file `release` says for KEY, if anything. It gives 0 or -ENOMEM. */
int jdk_release_value(const char *home, const char *key, struct buffer *value);
