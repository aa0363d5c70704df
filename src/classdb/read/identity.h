/* What a library file is, and the digest by which a change to it is noticed. */
#pragma once

#include "base/digest.h"
#include "classdb/read/schema.h"
#include "java/jar.h"

struct identity {
	unsigned contents; /* enum contents, or 0 for a file that is no library */
	uint64_t size;
	/* Of the whole of an ELF file; or else jar_digest(). */
	struct digest digest;
};

/* Leaves ZIP open if FILE holds a jar. */
int identity_read(const struct file *file, struct zip *zip, struct identity *identity,
		  struct cause *cause);

static inline bool identity_equal(const struct identity *a, const struct identity *b)
{
	return a->contents == b->contents && a->size == b->size &&
	       digest_equal(a->digest, b->digest);
}

/* Reads the three columns contents, size and digest, from FIRST on. */
void identity_from_row(struct sql *sql, sqlite3_stmt *row, int first, struct identity *identity);
