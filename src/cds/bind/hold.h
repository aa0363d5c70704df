/*
 * Making an archive that depends on no other file, as those of a cache are.
 *
 * HotSpot opens a jar by the path in the archive whenever an agent or a flight recording wants the
 * bytes of an archived class, and crashes if they are gone. So the archive ends with a zip of those
 * classes, and each of its paths is another spelling of HELD_ARCHIVE_PATH. The forwarding libjvm
 * holds the file open as that descriptor, and tells the JDK which jar each spelling stands for.
 * One file thus serves the same jars in any place.
 */
#pragma once

#include "cds/bind/bind.h"
#include "cds/held.h"

/* Puts the result in ARCHIVE, whose record has its slots. CLASSES is the zip. */
int hold_archive(const struct jsa *jsa, struct span classes, struct cds_archive *archive,
		 struct cause *cause);
/* The path of the table's entry number SLOT, for the caller to free. NULL is -ENOMEM. */
char *held_jar_name(size_t slot);
