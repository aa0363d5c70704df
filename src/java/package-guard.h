/* Seals and signatures, which keep a class loader from taking one package from two places. */
#pragma once

#include "java/code-source.h"

static inline bool source_is_guarded(const struct code_source *source)
{
	return source->may_seal || source->signatures.entries.count > 0;
}

/* Sets *WHY if the package a/b cannot have both classes, and else to NULL. */
int package_guard_check(const struct parsed_class *one, const struct parsed_class *other,
			struct span package, const char **why);
/* The same if the manifest keeps the package from having any class of SOURCE. */
int package_guard_check_section(const struct code_source *source, struct span package,
				const char **why);
