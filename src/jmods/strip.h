/* Recording a JDK's jmods, and removing them. */
#pragma once

#include "jmods/install.h"

/*
 * Brings lib/jmod_resources up to date and proves it. A record that the jmods at hand could not
 * remake is kept.
 */
int jmods_record(const struct install *install, bool lean);
/* Does that, and then removes the jmods that it has proven. */
int jmods_strip(const struct install *install, bool lean);

/* Whether the JDK has original jmods that its record, if any, was not made from: 1 or 0. */
int jmods_need_record(const struct install *install);
/* Removes restored jmods if they are stale. Returns 1 if they were, or 0. */
int jmods_retire(const struct install *install);
