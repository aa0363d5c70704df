/* --include-locales. */
#pragma once

#include "link/native/link-jdk.h"
#include "link/native/module.h"

#define LOCALE_MODULE "jdk.localedata"

/*
 * Leaves in that MODULE only the bundles of the locales that LIST asks for, and takes the others
 * out of its lists of available locales.
 */
int locale_filter_apply(const struct link_jdk *jdk, const char *list, struct java_module *module);
