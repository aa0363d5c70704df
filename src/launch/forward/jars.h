/*
 * Tying an archive that names no jar to the jars of this run. See cds/bind/hold.h. REPLY must last
 * as long as the process.
 */
#pragma once

#include "launch/forward/items.h"

/*
 * Before the JVM is created: has the JDK at HOME give each archived class the CodeSource of its
 * jar, whatever becomes of that. Without it, the archive must not be used.
 */
bool jars_bind(const char *home, const struct items *reply);
/* Whether the jars are still the files that jvmdb has identified. */
bool jars_are_unchanged(const struct items *reply);
/*
 * While GUARDED, HotSpot finds no archive if a jar has changed by the time that it looks. LIBRARY
 * is the real libjvm.
 */
void jars_guard_archive(void *library, bool guarded);
/* Whether that has happened. */
bool jars_archive_was_withheld(void);
