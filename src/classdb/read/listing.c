#include "classdb/read/listing.h"

#include "base/parallel.h"
#include "base/path.h"
#include "base/text.h"
#include "classdb/read/preferences.h"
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

static int add_paths(const char *directory, const struct strings *names, struct strings *paths)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < names->count; i++)
		if (!listing_ignores(names->items[i]))
			r = strings_take(paths, path_join(directory, names->items[i]));
	return r;
}

int listing_read(const char *directory, struct strings *paths)
{
	_cleanup_free_ char *real = realpath(directory, NULL);
	_cleanup_strings_ struct strings names = { 0 };
	int r = real ? directory_list(real, &names) : last_error();

	return r < 0 ? r : add_paths(real, &names, paths);
}

struct tree_listing {
	const struct context *ctx;
	enum subdirectories which;
	uid_t owner;
	size_t limit;
	_Atomic size_t seen;
};

static bool is_listed(const struct tree_listing *tree, const char *directory)
{
	struct stat status;

	return tree->which == SUBDIRECTORIES_ALL ||
	       (lstat(directory, &status) == 0 && is_protected(&status, tree->owner, false) &&
		(status.st_mode & S_IROTH) && (status.st_mode & S_IXOTH));
}

struct listed_directory {
	struct strings files;
	struct strings below;
	int error;
};

/* The directories of one depth, which have no links, and what each holds. */
struct level {
	struct tree_listing *tree;
	const struct strings *directories;
	struct listed_directory *listed;
	bool is_top;
};

static void level_release(struct level *level)
{
	for (size_t i = 0; level->listed && i < level->directories->count; i++) {
		strings_release(&level->listed[i].files);
		strings_release(&level->listed[i].below);
	}
	free(level->listed);
}

static int read_directory(void *data, size_t index)
{
	const struct level *level = data;
	const char *directory = level->directories->items[index];
	struct listed_directory *listed = &level->listed[index];

	if (!level->is_top && !is_listed(level->tree, directory))
		return 0;
	listed->error = directory_list_apart(directory, &listed->files, &listed->below);
	if (listed->error < 0)
		return level->is_top || listed->error == -ENOMEM ? listed->error : 0;
	level->tree->seen += listed->files.count + listed->below.count;
	return level->tree->seen > level->tree->limit ? -E2BIG : 0;
}

static int read_level(struct tree_listing *tree, const struct strings *directories, bool is_top,
		      struct strings *paths)
{
	_cleanup_(level_release) struct level level = {
		tree, directories, calloc(directories->count, sizeof(*level.listed)), is_top
	};
	_cleanup_strings_ struct strings below = { 0 };
	int r = level.listed
			? parallel_for(tree->ctx, NULL, directories->count, read_directory, &level)
			: -ENOMEM;

	for (size_t i = 0; r >= 0 && i < directories->count; i++) {
		const struct listed_directory *listed = &level.listed[i];
		const char *directory = directories->items[i];

		if (listed->error < 0)
			log_warning(tree->ctx, "%s: %s; skipped", directory,
				    error_text(listed->error));
		else if ((r = add_paths(directory, &listed->files, paths)) >= 0)
			r = add_paths(directory, &listed->below, &below);
	}
	return r < 0 || below.count == 0 ? r : read_level(tree, &below, false, paths);
}

int listing_read_tree(const struct context *ctx, const char *directory, enum subdirectories which,
		      size_t limit, struct strings *paths)
{
	_cleanup_strings_ struct strings tops = { 0 };
	char *real = realpath(directory, NULL);
	struct stat top;
	int r = real ? strings_take(&tops, real) : last_error();

	if (r >= 0)
		r = stat(tops.items[0], &top) == 0
			    ? read_level(&(struct tree_listing){ ctx, which, top.st_uid,
								 .limit = limit },
					 &tops, true, paths)
			    : last_error();

	if (r == -E2BIG)
		return log_error(ctx, r, "%s: has more than the limit of %zu files", directory,
				 limit);
	strings_sort(paths);
	return r < 0 ? log_errno(ctx, r, directory) : 0;
}

static bool is_zip(const char *path)
{
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	struct cause cause;

	return jar_open(&jar, path, &cause) >= 0;
}

/*
 * Adds the jar at one of PATHS. As in a database, a link stands for the file if that is here under
 * its own name. ADDED has a flag for each path.
 */
static int add_jar(const struct strings *paths, size_t index, bool by_link, bool *added,
		   struct strings *jars)
{
	const char *path = paths->items[index];
	_cleanup_free_ char *real = is_symlink(path) ? realpath(path, NULL) : NULL;

	if (real && strings_search(paths, real)) {
		if (!by_link)
			return 0;
		for (index = 0; !streq(paths->items[index], real);)
			index++;
	}
	if (added[index] || !is_zip(path))
		return 0;
	added[index] = true;
	return strings_add(jars, paths->items[index]);
}

int listing_jars(const char *directory, struct strings *jars)
{
	_cleanup_preferences_ struct preferences preferences = { 0 };
	_cleanup_strings_ struct strings paths = { 0 };
	_cleanup_free_ bool *added = NULL;
	struct cause cause;

	if (listing_read(directory, &paths) == -ENOMEM ||
	    preferences_read(&preferences, directory, &cause) == -ENOMEM)
		return -ENOMEM;
	added = calloc(paths.count + 1, sizeof(*added));
	if (!added)
		return -ENOMEM;
	for (size_t turn = 0; turn <= preferences.patterns.count; turn++) {
		bool is_last = turn == preferences.patterns.count;

		for (size_t i = 0; i < paths.count; i++)
			if ((is_last || preferences_match(&preferences, turn, paths.items[i])) &&
			    add_jar(&paths, i, !is_last, added, jars) < 0)
				return -ENOMEM;
	}
	return 0;
}

int listing_read_path_file(const char *path, struct strings *directories)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	int r = file_load(path, MAX_PATH_FILE, &text);

	return r < 0 ? r : strings_add_split(directories, buffer_text(&text), '\n');
}

int listing_system_places(const char *path_file, struct strings *places)
{
	int r = listing_read_path_file(path_file, places);

	if (r < 0 && r != -ENOMEM)
		r = strings_add_split(places, JVMDB_EXT_PATH, ':');
	return r < 0 ? r : strings_add(places, JVMDB_LIBDIR "/" GCJ_DEFAULT_DATABASE);
}

static int system_places(struct strings *places)
{
	_cleanup_strings_ struct strings all = { 0 };
	int r = listing_system_places(SYSTEM_PATH_FILE, &all);

	for (size_t i = 0; r >= 0 && i < all.count; i++)
		if (place_has_database(all.items[i]))
			r = strings_add(places, all.items[i]);
	return r;
}

int listing_places(const char *text, struct strings *places)
{
	_cleanup_strings_ struct strings given = { 0 };
	int r;

	if (!text) {
		text = secure_getenv("JVMDB_PATH");
		if (!text || !text[0])
			return system_places(places);
	}
	/* A directory may have a colon in its own name. */
	r = file_exists(text) ? strings_add(&given, text) : strings_add_split(&given, text, ':');
	/* java takes a.jar/ for a.jar, and some start scripts rely on that. */
	for (size_t i = 0; r >= 0 && i < given.count; i++)
		r = strings_take(places, path_trim(given.items[i]));
	return r;
}
