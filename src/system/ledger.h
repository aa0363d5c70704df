/*
 * What refresh has made or changed, so that it can undo just that. An entry is made before the
 * change, so a kill leaves nothing unaccounted for. See jvmdb-refresh(8).
 */
#pragma once

#include "base/atomic.h"
#include "base/root.h"

/* The numbers are stored. */
enum ledger_kind {
	LEDGER_DATABASE = 0, /* PATH is its directory */
	LEDGER_ARCHIVE = 1,  /* or the marker of a dump that failed */
	LEDGER_WRAPPED = 2,  /* from here on, PATH is a JDK */
	LEDGER_STRIPPED = 3,
	LEDGER_RECORD = 4,
	LEDGER_ENABLED = 5,  /* since version 2 */
	LEDGER_RESTORED = 6, /* since version 3 */
	LEDGER_KIND_COUNT,
};

static inline bool ledger_kind_is_of_jmods(enum ledger_kind kind)
{
	return kind >= LEDGER_WRAPPED && kind != LEDGER_ENABLED;
}

struct ledger_entry {
	enum ledger_kind kind;
	char *path; /* the system's own, with no links */
	/*
	 * Of an archive: its class list's digest, a space, and its application. Of restored jmods:
	 * the digest of their record. Of the others: the owner of the directory, the jmods or the
	 * JDK, as owner_note() writes it.
	 */
	char *note;
};

/* A zeroed one is closed. */
struct ledger {
	const struct context *ctx;
	char *directory; /* on the host; NULL if there is none and it is only read */
	struct lock lock;
	ARRAY(struct ledger_entry) entries;
	bool was_damaged; /* so what is there may be ours, though it has no entry */
};

#define _cleanup_ledger_ _cleanup_(ledger_close)

/* With WRITE it waits for any other writer. */
int ledger_open(const struct context *ctx, const struct root *root, bool write,
		struct ledger *ledger);
void ledger_close(struct ledger *ledger);

/* Returns NULL if there is none. */
const struct ledger_entry *ledger_find(const struct ledger *ledger, enum ledger_kind kind,
				       const char *path);
/* These two save the ledger. Its entries may move. */
int ledger_enter(struct ledger *ledger, enum ledger_kind kind, const char *path, const char *note);
int ledger_forget(struct ledger *ledger, enum ledger_kind kind, const char *path);

/* Locks NAME in the state directory, which it makes if need be. Only -EBUSY is not logged. */
int state_lock(const struct context *ctx, const struct root *root, const char *name,
	       enum lock_manner manner, struct lock *lock);
/* Releases it, and removes the directory if that leaves it empty. */
void state_unlock(struct lock *lock);
