#include "base/table.h"

#include <errno.h>
#include <xxhash.h>

uint64_t span_hash(struct span bytes)
{
	return XXH3_64bits(bytes.data, bytes.size);
}

/* The slot that has KEY, or the free one that would. */
static struct table_slot *slot_of(const struct table *table, uint64_t hash, struct span key)
{
	for (size_t i = (size_t)hash;; i++) {
		struct table_slot *slot = &table->slots[i & (table->capacity - 1)];

		if (!slot->value || (slot->hash == hash && span_equal(slot->key, key)))
			return slot;
	}
}

void *table_get(const struct table *table, struct span key)
{
	return table->count > 0 ? slot_of(table, span_hash(key), key)->value : NULL;
}

static int grow(struct table *table)
{
	struct table larger = { NULL, table->count, MAX(64, 2 * table->capacity) };

	larger.slots = calloc(larger.capacity, sizeof(*larger.slots));
	if (!larger.slots)
		return -ENOMEM;
	for (size_t i = 0; i < table->capacity; i++)
		if (table->slots[i].value)
			*slot_of(&larger, table->slots[i].hash, table->slots[i].key) =
				table->slots[i];
	free(table->slots);
	*table = larger;
	return 0;
}

int table_put(struct table *table, struct span key, void *value)
{
	uint64_t hash = span_hash(key);

	if (2 * table->count >= table->capacity && grow(table) < 0)
		return -ENOMEM;
	*slot_of(table, hash, key) = (struct table_slot){ hash, key, value };
	table->count++;
	return 0;
}

void *table_intern(struct table *table, struct span key, size_t size)
{
	_cleanup_free_ uint8_t *fresh = NULL;
	void *known = table_get(table, key);

	if (known)
		return known;
	fresh = calloc(1, size + key.size + 1);
	if (!fresh)
		return NULL;
	if (key.size > 0)
		memcpy(fresh + size, key.data, key.size);
	key.data = fresh + size;
	return table_put(table, key, fresh) < 0 ? NULL : TAKE_PTR(fresh);
}

void table_release(struct table *table)
{
	free(table->slots);
	*table = (struct table){ 0 };
}

void table_destroy(struct table *table, void (*release)(void *value))
{
	for (size_t i = 0; i < table->capacity; i++)
		if (table->slots[i].value)
			release(table->slots[i].value);
	table_release(table);
}
