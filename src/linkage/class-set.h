/* A set of classes, by the hashes of their names. It may seem to have one that was not added, once
 * in 2^64. */
#pragma once

#include "base/table.h"
#include "java/class-data.h"

/* A zeroed one is empty. */
struct class_set {
	struct table hashes;
	/* The lower halves of those, as a summary has them, and a bit that spares most searches. */
	struct table halves;
	uint8_t filter[1 << 14];
};

#define _cleanup_class_set_ _cleanup_(class_set_release)

/* A hash is the span_hash() of a/b/C. These two give 0 or -ENOMEM. */
int class_set_add(struct class_set *set, struct span name);
int class_set_add_hash(struct class_set *set, uint64_t hash);
bool class_set_has(const struct class_set *set, struct span name);
bool class_set_has_hash(const struct class_set *set, uint64_t hash);
bool class_set_is_named_by(const struct class_set *set, const struct class_data *class);
/* False only if the jar of that SUMMARY is sure to name none. */
bool class_set_may_be_named(const struct class_set *set, const struct skeleton_summary *summary);
void class_set_release(struct class_set *set);
