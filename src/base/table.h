/* A hash table from byte strings, which it borrows, to pointers. A zeroed one is empty. */
#pragma once

#include "base/buffer.h"

struct table_slot {
	uint64_t hash;
	struct span key;
	void *value; /* NULL in a free slot */
};

struct table {
	struct table_slot *slots;
	size_t count;
	size_t capacity;
};

#define _cleanup_table_ _cleanup_(table_release)

uint64_t span_hash(struct span bytes);

/* Returns NULL if there is none. */
void *table_get(const struct table *table, struct span key);
/* KEY must be new, and VALUE not NULL. It gives 0 or -ENOMEM. */
int table_put(struct table *table, struct span key, void *value);
/* Gives the value of KEY. A new one is SIZE zeroed bytes, and then KEY as a string. NULL is
 * -ENOMEM. */
void *table_intern(struct table *table, struct span key, size_t size);
void table_release(struct table *table);
/* The same, after passing each value to RELEASE. */
void table_destroy(struct table *table, void (*release)(void *value));
