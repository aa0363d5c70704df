/* What --verbose prints, in jlink's own form. */
#pragma once

#include "link/native/link-jdk.h"
#include "link/native/module.h"

/* Appends where each of the sorted MODULES is from, and which of them provide and use each service.
 */
int report_write(const struct link_jdk *jdk, const struct module_set *modules, struct buffer *out);
