/* What a class loader makes of a jar as a whole, and a memo that saves reading it again. */
#pragma once

#include "java/jar.h"

enum jar_trait {
	JAR_SEALED = 1, /* as a whole, or in some package */
	JAR_SIGNED = 2,
	JAR_MULTI_RELEASE = 4,
	/* HotSpot reads its manifest in another way than the class loader, or that warns of it. */
	JAR_ODD_MANIFEST = 8,
	JAR_LAUNCHER_AGENT = 16,
	JAR_INDEXES_ITSELF = 32, /* its INDEX.LIST names one jar */
	JAR_INDEXES_OTHERS = 64,
	JAR_AGENT = 128,    /* it can be attached to a JVM that is running */
	JAR_PREFIXED = 256, /* something comes before its first entry, such as a script */
};

struct jar_facts {
	struct digest stat_digest;
	uint64_t size;
	struct digest directory; /* jar_digest() */
	struct digest content;   /* of every byte */
	unsigned traits;
	/* From the manifest, and empty if it has none. */
	char *class_path;
	char *main_class;
	bool asked; /* since the memo was loaded */
	/* The file cannot be written again without a change to its stat_digest(). */
	bool settled;
};

enum {
	/* Longer than a tick of any clock that stamps files. */
	SETTLING_SECONDS = 2
};

/* A zeroed one is empty. */
struct jar_memo {
	ARRAY(struct jar_facts) facts;
	bool learned; /* it has settled facts that it was not loaded with */
	/* The file system that it is kept on, if that keeps ctimes and is never replaced without
	 * it. */
	bool has_home;
	dev_t home;
	/* Optional. It is called before a file of SIZE bytes is read whole. */
	void (*before_reading)(void *data, uint64_t size);
	void *data;
};

#define _cleanup_jar_memo_ _cleanup_(jar_memo_release)

/*
 * The facts of the file at PATH, which is read unless MEMO has them. They last until the next call,
 * and their strings as long as MEMO. Any error but -ENOMEM means that it is no jar.
 */
int jar_facts_get(struct jar_memo *memo, const char *path, struct stat *status,
		  const struct jar_facts **facts);
/* Drops the facts that are not settled, and tells whether there were any. */
bool jar_memo_forget_unsettled(struct jar_memo *memo);
void jar_memo_release(struct jar_memo *memo);
