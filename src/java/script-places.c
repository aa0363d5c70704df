#include "java/script-places.h"

#include "base/path.h"
#include "base/text.h"

static struct span directory_of(struct span path)
{
	return span_slice(path, span_starts_with(path, "/"), path.size - path_last_part(path).size);
}

bool path_is_command(struct span path)
{
	const struct span directory = directory_of(path);

	return (span_is(directory, "bin/") || span_ends_with(directory, "/bin/") ||
		span_ends_with(directory, "/sbin/") || span_ends_with(directory, "/games/")) &&
	       !span_ends_with(path, ".jar");
}

bool path_is_public_command(struct span path)
{
	static const char *const directories[] = { "bin/",      "sbin/",      "usr/bin/",
						   "usr/sbin/", "usr/games/", "usr/local/bin/" };

	for (size_t i = 0; i < ARRAY_SIZE(directories); i++)
		if (span_is(directory_of(path), directories[i]))
			return true;
	return false;
}

bool path_is_configuration(struct span path)
{
	return span_starts_with(directory_of(path), "etc/") && !span_ends_with(path, ".jar");
}

bool path_is_other_language(struct span path)
{
	return span_ends_with(path, ".pl") || span_ends_with(path, ".py") ||
	       span_ends_with(path, ".rb");
}

bool path_has_script_suffix(struct span path)
{
	return path_is_other_language(path) || span_ends_with(path, ".sh") ||
	       span_ends_with(path, ".bash") || span_ends_with(path, ".service") ||
	       span_ends_with(path, ".desktop");
}

bool path_may_name_jars(struct span path)
{
	return path_is_command(path) || path_is_configuration(path) ||
	       ((!span_contains(path_last_part(path), '.') || path_has_script_suffix(path)) &&
		!span_has(path, "share/doc/") && !span_has(path, "/examples/") &&
		!span_has(path, "/tests/") && !span_starts_with(path, "usr/src/"));
}
