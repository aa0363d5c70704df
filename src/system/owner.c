#include "system/owner.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

/* Each name in DIRECTORY that ends with SUFFIX has, at LIST below it, one path a line. */
static const struct manager {
	const char *directory;
	const char *suffix;
	const char *list;
	bool relative; /* the paths lack their first slash */
} managers[] = {
	{ "/var/lib/dpkg/info", ".list", "", false },
	{ "/var/lib/pacman/local", "", "/files", true },
};

#define APK_LIST "/lib/apk/db/installed"

static const char *const rpm_databases[] = {
	"/var/lib/rpm/rpmdb.sqlite",
	"/var/lib/rpm/Packages",
	"/usr/lib/sysimage/rpm/rpmdb.sqlite",
	"/usr/lib/sysimage/rpm/Packages.db",
};

/* An empty mapping stands for a list that is not there. */
static int map_list(const struct root *root, const char *path, struct mapping *list)
{
	_cleanup_free_ char *host = NULL;
	int r = root_resolve(root, path, &host);

	if (r >= 0)
		r = mapping_open(host, list);
	return r == -ENOENT || r == -ENOTDIR ? 0 : r;
}

/* pacman ends the path of a directory with a slash. */
static bool has_line(struct span list, const char *path)
{
	for (const uint8_t *found;
	     list.size > 0 && (found = memmem(list.data, list.size, path, strlen(path)));) {
		bool starts = found == list.data || found[-1] == '\n';

		list = span_slice(list, (size_t)(found - list.data) + strlen(path), list.size);
		if (starts && (span_starts_with(list, "\n") || span_starts_with(list, "/\n")))
			return true;
	}
	return false;
}

static int ask_manager(const struct root *root, const struct manager *manager, const char *path)
{
	_cleanup_strings_ struct strings names = { 0 };
	_cleanup_free_ char *host = NULL;
	int r = root_resolve(root, manager->directory, &host);

	if (r >= 0)
		r = directory_list(host, &names);
	for (size_t i = 0; r == 0 && i < names.count; i++) {
		_cleanup_free_ char *file =
			text_format("%s/%s%s", manager->directory, names.items[i], manager->list);
		_cleanup_mapping_ struct mapping list = { 0 };

		if (!ends_with(names.items[i], manager->suffix))
			continue;
		r = file ? map_list(root, file, &list) : -ENOMEM;
		if (r == 0)
			r = has_line(list.bytes, path + manager->relative);
	}
	return r == -ENOENT ? 0 : r;
}

/* Its list has a line F:DIRECTORY, and then R:NAME for each file there. */
static int ask_apk(const struct root *root, const char *path)
{
	_cleanup_mapping_ struct mapping list = { 0 };
	struct span parent =
		span_slice(span_of(path), 1, MAX(1, (size_t)(path_name(path) - path) - 1));
	bool in_parent = false;
	int r = map_list(root, APK_LIST, &list);

	for (struct span rest = list.bytes; r == 0 && rest.size > 0;) {
		struct span value = span_split(&rest, '\n');
		struct span key = span_split(&value, ':');

		if (span_is(key, "F"))
			in_parent = span_equal(value, parent);
		r = span_is(key, "F")
			    ? span_is(value, path + 1)
			    : span_is(key, "R") && in_parent && span_is(value, path_name(path));
	}
	return r;
}

int owner_of(const struct root *root, const char *path)
{
	int r = ask_apk(root, path);

	for (size_t i = 0; r == 0 && i < ARRAY_SIZE(managers); i++)
		r = ask_manager(root, &managers[i], path);
	if (r != 0)
		return r == -ENOMEM ? r : r > 0 ? OWNED_BY_PACKAGE : OWNED_PERHAPS;

	for (size_t i = 0; i < ARRAY_SIZE(rpm_databases); i++) {
		_cleanup_free_ char *host = NULL;

		if (root_resolve(root, rpm_databases[i], &host) >= 0)
			return OWNED_PERHAPS;
	}
	return OWNED_BY_NONE;
}
