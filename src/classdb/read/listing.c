#include "classdb/read/listing.h"

#include "base/path.h"
#include "base/text.h"
#include "classdb/read/reader.h"
#include "java/jar.h"

enum {
	MAX_PATH_FILE = 1 << 20
};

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

static bool is_zip(const char *path)
{
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	struct cause cause;

	return jar_open(&jar, path, &cause) >= 0;
}

/* As in a database, a link does not count if the file is here under its own name. */
static bool is_link_within(const char *path, const struct strings *paths)
{
	_cleanup_free_ char *real = is_symlink(path) ? realpath(path, NULL) : NULL;

	return real && strings_search(paths, real);
}

int listing_jars(const char *directory, struct strings *jars)
{
	_cleanup_strings_ struct strings paths = { 0 };

	if (listing_read(directory, &paths) == -ENOMEM)
		return -ENOMEM;
	for (size_t i = 0; i < paths.count; i++)
		if (!is_link_within(paths.items[i], &paths) && is_zip(paths.items[i]) &&
		    strings_add(jars, paths.items[i]) < 0)
			return -ENOMEM;
	return 0;
}

int listing_read_path_file(const char *path, struct strings *directories)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	int r = file_load(path, MAX_PATH_FILE, &text);

	return r < 0 ? r : strings_add_split(directories, buffer_text(&text), '\n');
}

static int system_places(struct strings *places)
{
	_cleanup_strings_ struct strings all = { 0 };
	int r = listing_read_path_file(SYSTEM_PATH_FILE, &all);

	if (r < 0 && r != -ENOMEM)
		r = strings_add_split(&all, JVMDB_EXT_PATH, ':');
	if (r < 0)
		return r;
	r = strings_add(&all, JVMDB_LIBDIR "/" GCJ_DEFAULT_DATABASE);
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
