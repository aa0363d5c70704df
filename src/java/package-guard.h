/* Seals and signatures, which keep a class loader from taking one package from two places. */
#pragma once

#include "java/code-source.h"

static inline bool source_is_guarded(const struct code_source *source)
{
	return source->may_seal || source->signatures.entries.count > 0;
}

/* Why a class cannot be in its package, or NULL; and the jar that it is at odds with. */
struct package_refusal {
	const char *why;
	const struct code_source *other;
};

/* FIRST is the first class of that package to be loaded, which may be CLASS itself. */
int package_guard_check(const struct parsed_class *first, const struct parsed_class *class,
			struct package_refusal *out);
