#include "classdb/listing.h"

#include "base/path.h"
#include "base/text.h"
#include "classdb/reader.h"

bool listing_ignores(const char *name)
{
	static const char *const suffixes[] = {
		"~",         ".bak",       ".orig",     ".dpkg-new", ".dpkg-old",
		".dpkg-tmp", ".dpkg-dist", ".dpkg-bak", ".distrib",  ".rpmnew",
		".rpmsave",  ".rpmorig",   ".pacnew",   ".pacsave",  ".apk-new",
	};
	const char *tail = strrchr(name, ';');

	/* rpm unpacks NAME as NAME;XXXXXXXX. */
	if (tail && strlen(tail) == 9 && strspn(tail + 1, "0123456789abcdef") == 8)
		return true;
	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++)
		if (ends_with(name, suffixes[i]))
			return true;
	return name[0] == '.';
}

int listing_read(const char *directory, struct strings *paths)
{
	_cleanup_free_ char *real = realpath(directory, NULL);
	_cleanup_strings_ struct strings names = { 0 };
	int r = real ? directory_list(real, &names) : last_error();

	for (size_t i = 0; r >= 0 && i < names.count; i++)
		if (!listing_ignores(names.items[i]))
			r = strings_take(paths, path_join(real, names.items[i]));
	return r;
}

static int system_places(struct strings *places)
{
	_cleanup_strings_ struct strings all = { 0 };
	int r = strings_add_split(&all, JVMDB_EXT_PATH ":" JVMDB_LIBDIR "/" GCJ_DEFAULT_DATABASE,
				  ':');

	for (size_t i = 0; r >= 0 && i < all.count; i++)
		if (place_has_database(all.items[i]))
			r = strings_add(places, all.items[i]);
	return r;
}

int listing_places(const char *text, struct strings *places)
{
	if (!text) {
		text = secure_getenv("JVMDB_PATH");
		if (!text || !text[0])
			return system_places(places);
	}
	/* A directory may have a colon in its own name. */
	return file_exists(text) ? strings_add(places, text) : strings_add_split(places, text, ':');
}
