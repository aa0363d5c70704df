#include "repo/package-format.h"

#include <fnmatch.h>

#include "base/text.h"

enum package_format package_format_of(const char *name)
{
	static const struct {
		const char *pattern;
		enum package_format format;
	} names[] = {
		{ "*.deb", FORMAT_DEB },
		{ "*.src.rpm", FORMAT_COUNT },
		{ "*.nosrc.rpm", FORMAT_COUNT },
		{ "*.rpm", FORMAT_RPM },
		{ "*.pkg.tar", FORMAT_PACMAN },
		{ "*.pkg.tar.[gxl]z", FORMAT_PACMAN },
		{ "*.pkg.tar.zst", FORMAT_PACMAN },
		{ "*.pkg.tar.bz2", FORMAT_PACMAN },
		{ "*.pkg.tar.lz4", FORMAT_PACMAN },
		{ "*.apk", FORMAT_APK },
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (fnmatch(names[i].pattern, name, 0) == 0)
			return names[i].format;
	return FORMAT_COUNT;
}
