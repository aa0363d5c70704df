/*
 * The directories where `jvmdb java` keeps archives. Archives are code, so a directory or a file
 * is used only if nobody but the user or root could have written it.
 *
 * A file's name starts with a digest in hex, most often its application's identity. Anything else
 * there is left alone.
 */
#pragma once

#include "base/context.h"
#include "base/digest.h"

#define SUFFIX_ARCHIVE ".jsa"
#define SUFFIX_CLAIM ".job"           /* locked while an archive is dumped */
#define SUFFIX_RECORDING ".recording" /* leads to the recording of a run that is going on */
#define SUFFIX_PENDING ".pending"     /* a dump that is yet to be made, */
#define SUFFIX_LIST ".list"           /* its classes, */
#define SUFFIX_LAYER ".layer"         /* and what its run has dumped at exit */
#define SUFFIX_FAILED ".failed"     /* says why the last dump failed, if there was room for that */
#define SUFFIX_DECLINED ".declined" /* says why a run, a jar or a class has no archive */
#define SUFFIX_MEMO ".jars"
#define SUFFIX_HISTORY ".runs"
#define SUFFIX_CLASSES ".classes" /* the list that an archive was dumped from */
#define SUFFIX_EXT_JARS ".ext"
#define SUFFIX_SIGHTINGS ".seen"

enum cache_scope {
	CACHE_USER,
	CACHE_SYSTEM,
};

enum cache_access {
	CACHE_READ, /* not even a use is noted */
	CACHE_WRITE,
	CACHE_CREATE,
};

#define CACHE_DEFAULT_LIMIT (UINT64_C(1) << 30)

enum {
	/* What a file counts for at least, so that their number is bounded too. */
	CACHE_SMALLEST_FILE = 64 << 10
};

/* A zeroed one is closed. */
struct cache {
	char *directory; /* absolute, with no links */
	uint64_t limit;  /* in bytes */
	bool read_only;
	bool is_writing; /* cache_lock_writing() has been called */
};

#define _cleanup_cache_ _cleanup_(cache_close)

/* Gives -ENOENT if there is none and none is to be created, and -EPERM if it cannot be trusted. */
int cache_open(struct cache *cache, enum cache_scope scope, enum cache_access access,
	       uint64_t limit, struct cause *cause);
void cache_close(struct cache *cache);

bool cache_trusts(const char *file);
/* Fails unless an archive could be written now. */
int cache_check_room(const struct cache *cache, struct cause *cause);
bool cache_has_room(const struct cache *cache);
/* The same for the user's cache, which need not exist yet. It writes nothing. */
int cache_check_user(struct cause *cause);
/* Removes it if it holds nothing more. */
void cache_remove_empty(const char *directory);

/*
 * These two locks last until the process ends. Helpers share the first for as long as
 * they run, so that cache_await_helpers() can wait for them. They take the second before they
 * write, since a write to a frozen file system cannot be killed, and such helpers would pile up.
 */
void cache_enter(const struct cache *cache);
void cache_lock_writing(struct cache *cache);
void cache_await_helpers(const struct cache *cache);

/* The path of IDENTITY[-VARIANT]SUFFIX, to free. VARIANT may be NULL. NULL is -ENOMEM. */
char *cache_path(const struct cache *cache, struct digest identity, const struct digest *variant,
		 const char *suffix);
/* Adds the paths of the files that end with SUFFIX. */
int cache_list(const struct cache *cache, const char *suffix, struct strings *paths);

/* Sets *LIMIT if JVMDB_CDS_LIMIT does. */
int cache_read_limit(uint64_t *limit, struct cause *cause);

/* Whether the marker of a failed dump still says not to try again. */
bool marker_is_recent(const char *path);
/* Gives -ENODATA for an empty marker. */
int marker_read(const char *path, struct buffer *why);
/* Where the disk is too full for WHY, the empty marker remains. */
void marker_write(const char *path, mode_t mode, const char *why);

/* The right to prepare one application's archive. It passes to a forked child. */
struct claim {
	char *path;
	int fd;
};

/* Gives -EBUSY if another process has it. */
int claim_take(const struct cache *cache, struct digest key, struct claim *claim);
/* Waits until it can be taken. */
int claim_await(const struct cache *cache, struct digest key, struct claim *claim);
/* Ends the claim for every process that shares it. */
void claim_finish(struct claim *claim);
/* Lets go of this process's share. A zeroed claim is not held. */
void claim_release(struct claim *claim);
/* Whether someone holds the claim at PATH. With WAIT, it returns once nobody does. */
bool claim_is_held(const char *path, bool wait);
