/*
 * What refresh has made or changed, so that it can undo just that. A deed is entered before it is
 * done, so a kill leaves nothing unaccounted for. See jvmdb-refresh(8).
 */
#pragma once

#include "base/atomic.h"
#include "jdk/root.h"

#define LEDGER_DIRECTORY "/var/lib/jvmdb"

/* The numbers are stored. What is undone goes in this order. */
enum deed_kind {
	DEED_DATABASE = 0, /* PATH is its directory */
	DEED_ARCHIVE = 1,
	DEED_WRAPPED = 2, /* from here on, PATH is a JDK */
	DEED_STRIPPED = 3,
	DEED_RECORD = 4,
	DEED_KIND_COUNT,
};

struct deed {
	enum deed_kind kind;
	char *path;  /* the system's own, with no links */
	char *note;  /* of an archive: its application, and what it was made from */
	bool wanted; /* this pass has found a reason to keep it */
};

/* A zeroed one is closed. */
struct ledger {
	const struct context *ctx;
	char *directory; /* on the host; NULL if there is none and it is only read */
	struct lock lock;
	ARRAY(struct deed) deeds;
};

/* With WRITE it waits for any other writer. Without, changes stay in memory. */
int ledger_open(const struct context *ctx, const struct root *root, bool write,
		struct ledger *ledger);
void ledger_close(struct ledger *ledger);

/* Returns NULL if there is none. */
struct deed *ledger_find(const struct ledger *ledger, enum deed_kind kind, const char *path);
/* Marks a deed as wanted, and enters it if it is new. Earlier deeds may move. */
int ledger_want(struct ledger *ledger, enum deed_kind kind, const char *path, const char *note);
/* Later deeds move. */
int ledger_drop(struct ledger *ledger, struct deed *deed);
