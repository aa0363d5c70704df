/* A .deb: an ar archive that holds a control tarball and a data tarball. */
#pragma once

#include "jmods/repack/deb-control.h"

struct deb_member {
	struct archive_entry *entry;
	char *path; /* where it was unpacked */
};

struct deb {
	struct stream stream;
	ARRAY(struct deb_member) members;
	const char *control; /* the paths of two of the members */
	const char *data;
	struct deb_wrapping wrapping;
};

/* Puts the members at PREFIX-0, PREFIX-1 and so on. What is no ar archive leaves DEB empty. */
int deb_unpack(struct deb *deb, struct stream stream, const char *prefix);
/* Writes the package with DATA's changes, and with control files to match. */
int deb_copy(struct deb *deb, struct tarball *data, struct output *output);
void deb_release(struct deb *deb);
