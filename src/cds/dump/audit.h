/*
 * Checking what a JVM has archived, by its own log and by asking the JDK's class loader.
 *
 * A class is in doubt unless it came from the jar that the loader would take it from, with the
 * bytes that this jar had when it was identified. For an exact application, it is also in doubt if
 * - its package is in a signed or sealed jar, since the JDK checks neither for an archived class;
 * - its package is in jars whose manifests differ, and the archive is an AOT cache;
 * - it is under META-INF/versions, where an agent that attaches later would get the base version,
 *   unless the archive has a copy of it;
 * - the archive has such a copy, and the JDK would read the jar all the same.
 */
#pragma once

#include "cds/dump/directory.h"
#include "cds/record.h"

struct doubts {
	struct strings classes; /* sorted, and written a/b/C */
	struct cause first;
};

#define _cleanup_doubts_ _cleanup_(doubts_release)

static inline void doubts_release(struct doubts *doubts)
{
	strings_release(&doubts->classes);
}

/*
 * LOG was written as class_log_option() asks. It adds to DOUBTS, and notes in RECORD which jars
 * have classes there. Unless COPIES is NULL, it makes that a zip of those classes. It gives -ESTALE
 * if a jar has changed.
 */
int audit_classes(const struct dump_directory *dir, const char *log, struct cds_record *record,
		  struct doubts *doubts, struct buffer *copies);
/* Adds, sorted, the PACKAGES that jars share and whose classes an AOT cache must not have. */
int audit_packages(const struct dump_directory *dir, struct strings *packages);
/* Gives -ESTALE unless ARCHIVE holds the manifests of the jars that were identified. */
int audit_manifests(const struct dump_directory *dir, const struct cds_record *record,
		    struct span archive);
