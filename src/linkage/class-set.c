#include "linkage/class-set.h"

static bool passes_filter(const struct class_set *set, uint64_t hash)
{
	return set->filter[hash / 8 % sizeof(set->filter)] & 1 << hash % 8;
}

int class_set_add_hash(struct class_set *set, uint64_t hash)
{
	set->filter[hash / 8 % sizeof(set->filter)] |= (uint8_t)(1 << hash % 8);
	return table_intern(&set->hashes, span_of_number(&hash), 0) &&
			       table_intern(&set->halves,
					    span_of_number(&(uint64_t){ (uint32_t)hash }), 0)
		       ? 0
		       : -ENOMEM;
}

/* No library provides java.lang.Object, and every class would count as its user. */
int class_set_add(struct class_set *set, struct span name)
{
	return class_is_reserved(name) ? 0 : class_set_add_hash(set, span_hash(name));
}

bool class_set_has_hash(const struct class_set *set, uint64_t hash)
{
	return passes_filter(set, hash) && table_get(&set->hashes, span_of_number(&hash));
}

bool class_set_has(const struct class_set *set, struct span name)
{
	return class_set_has_hash(set, span_hash(name));
}

static int stop_if_in(void *set, struct span name)
{
	return class_set_has(set, name) ? -EEXIST : 0;
}

bool class_set_is_named_by(const struct class_set *set, const struct class_data *class)
{
	struct cause cause;

	return class_data_refs(class, NAME_DESCRIBED, stop_if_in, (void *)set, &cause) == -EEXIST;
}

bool class_set_may_be_named(const struct class_set *set, const struct skeleton_summary *summary)
{
	for (struct cursor names = cursor_le(summary->names); cursor_left(&names) > 0;) {
		uint64_t half = cursor_u32(&names);

		if (passes_filter(set, half) && table_get(&set->halves, span_of_number(&half)))
			return true;
	}
	return false;
}

void class_set_release(struct class_set *set)
{
	table_destroy(&set->hashes, free);
	table_destroy(&set->halves, free);
}
