/* The kinds of package file. */
#pragma once

/* These numbers are stored. */
enum package_format {
	FORMAT_DEB,
	FORMAT_RPM,
	FORMAT_PACMAN,
	FORMAT_APK,
	FORMAT_COUNT,
};

/* By a file's NAME. Gives FORMAT_COUNT for what is no binary package. */
enum package_format package_format_of(const char *name);
