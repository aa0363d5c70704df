/* Classes that are too new for the oldest runtime that their package accepts. */
#pragma once

#include "linkage/findings.h"
#include "linkage/replacement.h"

/* Adds a finding for each packaged jar that has any. */
int runtime_check_all(struct libraries *libraries, struct findings *out);
/*
 * Adds one if an upload makes that so for the new jar, or worse. It adds another if the jar newly
 * uses previews, which one release alone runs, and only with an option. OLD is the old jar.
 */
int runtime_check_upload(const struct libraries *libraries, const struct replacements *replacements,
			 const struct replacement *replacement, const struct subject *old,
			 struct findings *out);
