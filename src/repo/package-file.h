/* Reads a .deb, an .rpm, or a package of pacman or apk, and unpacks nothing to the disk. */
#pragma once

#include "repo/package.h"

enum package_depth {
	PACKAGE_DESCRIPTION,
	PACKAGE_WHOLE,
};

/*
 * Fills in a PACKAGE that has only its format and what identifies its file. After a failure it may
 * have its description, and has nothing more.
 */
int package_file_read(const struct file *file, enum package_depth depth,
		      struct package_record *package, struct cause *cause);
