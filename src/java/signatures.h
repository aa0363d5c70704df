/* What the signatures of a jar cover, and whether that is still what was signed. */
#pragma once

#include "base/digest.h"
#include "base/table.h"

/* A zeroed one is that of a jar that is not signed. */
struct signatures {
	bool are_stale; /* the manifest or an .SF file has changed, so no class of the jar loads */
	struct digest signers; /* all of them */
	struct table entries;  /* those that the manifest has a section for, by name */
};

/* Adds a signature FILE that has a BLOCK. These functions give 0 or -ENOMEM. */
int signatures_add(struct signatures *signatures, struct span manifest, struct span file,
		   struct span block);
/* Sets *IS_CHANGED if the zip entry NAME was signed with other content than BYTES. */
int signatures_check_entry(const struct signatures *signatures, struct span name, struct span bytes,
			   bool *is_changed);
/* Whether anyone has signed that entry. */
bool signatures_cover(const struct signatures *signatures, struct span name);
/* Equal for entries with the same signers, and zero for one that has none. */
struct digest signatures_signers(const struct signatures *signatures, struct span name);
/* False if the manifest has a section of that NAME which not all the signers have signed. */
bool signatures_cover_section(const struct signatures *signatures, struct span name);
void signatures_release(struct signatures *signatures);
