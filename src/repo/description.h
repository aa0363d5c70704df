/* What a package says of itself: its name, its version and its relations. */
#pragma once

#include "format/rpm-header.h"
#include "repo/package.h"

/* Both fill in a PACKAGE that has only its format. TEXT is a control file or a .PKGINFO. */
int description_of_text(struct package_record *package, struct span text, struct cause *cause);
int description_of_rpm(struct package_record *package, const struct rpm_header *header,
		       struct cause *cause);
