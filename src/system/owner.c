#include "system/owner.h"

#include <stdio.h>

#include "base/path.h"
#include "base/table.h"
#include "base/text.h"
#include "jdk/apk.h"
#include "system/dpkg-status.h"

enum {
	MAX_LIST_SIZE = 1 << 30
};

/* Each name in DIRECTORY that ends with SUFFIX has a list of files, at LIST below it. */
static const struct manager {
	const char *name;
	const char *directory;
	const char *suffix;
	const char *list;
} managers[] = {
	[MANAGER_NONE] = { .name = "none" },
	[MANAGER_DPKG] = { "dpkg", "/var/lib/dpkg/info", ".list", "" },
	[MANAGER_PACMAN] = { "pacman", "/var/lib/pacman/local", "", "/files" },
	[MANAGER_APK] = { "apk", "/lib/apk/db", "installed", "" },
	[MANAGER_UNKNOWN] = { .name = "unknown" },
};

static const char *const rpm_databases[] = {
	"/var/lib/rpm/rpmdb.sqlite",
	"/var/lib/rpm/Packages",
	"/usr/lib/sysimage/rpm/rpmdb.sqlite",
	"/usr/lib/sysimage/rpm/Packages.db",
};

/* A line of a list, as it is read. */
struct listed {
	struct span package;
	struct span directory; /* apk's */
	struct buffer path;
};

/* Gives the path on LINE, less its first slash, or nothing. */
static struct span read_line(enum package_manager manager, struct span line, struct listed *listed)
{
	struct span key;

	if (manager == MANAGER_DPKG)
		return span_slice(line, span_starts_with(line, "/"), line.size);
	if (manager == MANAGER_PACMAN)
		return span_slice(line, 0, line.size - span_ends_with(line, "/"));

	/* apk has a line P:PACKAGE, then F:DIRECTORY, and then R:NAME for each file there. */
	key = span_split(&line, ':');
	if (span_is(key, "P"))
		listed->package = line;
	if (span_is(key, "F"))
		return listed->directory = line;
	buffer_truncate(&listed->path, 0);
	if (span_is(key, "R")) {
		buffer_append(&listed->path, listed->directory);
		buffer_append(&listed->path, span_of(listed->directory.size > 0 ? "/" : ""));
		buffer_append(&listed->path, line);
	}
	return buffer_span(&listed->path);
}

static int read_list(enum package_manager manager, const char *name, struct span list,
		     listed_fn *visit, void *data)
{
	struct listed listed = { .package = span_of(name) };
	int r = 0;

	listed.package.size -= strlen(managers[manager].suffix);
	/* pacman's directory is NAME-VERSION-RELEASE. */
	for (int cuts = manager == MANAGER_PACMAN ? 2 : 0; cuts > 0 && listed.package.size > 0;)
		cuts -= listed.package.data[--listed.package.size] == '-';
	while (r >= 0 && list.size > 0) {
		struct span path = read_line(manager, span_split(&list, '\n'), &listed);

		r = listed.path.failed ? -ENOMEM
		    : path.size > 0    ? visit(data, manager, listed.package, path)
				       : 0;
	}
	buffer_release(&listed.path);
	return r;
}

/* There are thousands, so each is found with one call, and not by a walk from the root. */
static int load_list(const struct root *root, const char *directory, const char *name,
		     const char *below, struct buffer *list)
{
	_cleanup_free_ char *file = text_format("%s/%s%s", directory, name, below);
	_cleanup_free_ char *real = NULL;
	int r = !file                                             ? -ENOMEM
		: root->directory && (*below || is_symlink(file)) ? root_realpath(root, file, &real)
								  : 0;

	buffer_truncate(list, 0);
	if (r >= 0)
		r = file_load(real ? real : file, MAX_LIST_SIZE, list);
	return r == -ENOENT || r == -ENOTDIR ? 0 : r;
}

int owners_walk(const struct root *root, enum package_manager which, listed_fn *visit, void *data)
{
	const struct manager *manager = &managers[which];
	_cleanup_strings_ struct strings names = { 0 };
	_cleanup_buffer_ struct buffer list = { 0 };
	_cleanup_free_ char *directory = NULL;
	int r = root_resolve(root, manager->directory, &directory);

	if (r >= 0)
		r = directory_list(directory, &names);
	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		if (!ends_with(names.items[i], manager->suffix))
			continue;
		r = load_list(root, directory, names.items[i], manager->list, &list);
		if (r >= 0)
			r = read_list(which, names.items[i], buffer_span(&list), visit, data);
	}
	return r;
}

/* WANTED leads from each path, less its first slash, to its owner. */
static int note_owner(void *wanted, enum package_manager manager, struct span package,
		      struct span path)
{
	struct owner *owner = table_get(wanted, path);

	if (owner) {
		owner->manager = manager;
		snprintf(owner->package, sizeof(owner->package), "%.*s", SPAN_ARGS(package));
	}
	return 0;
}

/* Gives -ENOENT if the system has no such manager. */
static int ask_manager(const struct root *root, enum package_manager which,
		       const char *const *paths, size_t count, struct owner *owners)
{
	_cleanup_table_ struct table wanted = { 0 };
	int r;

	for (size_t i = 0; i < count; i++)
		if (!table_get(&wanted, span_of(paths[i] + 1)) &&
		    table_put(&wanted, span_of(paths[i] + 1), &owners[i]) < 0)
			return -ENOMEM;
	r = owners_walk(root, which, note_owner, &wanted);
	for (size_t i = 0; r >= 0 && i < count; i++)
		owners[i] = *(const struct owner *)table_get(&wanted, span_of(paths[i] + 1));
	return r;
}

int apk_owns_jdk(const char *home, bool *owned)
{
	_cleanup_(root_close) struct root root = { 0 };
	_cleanup_free_ char *real = realpath(home, NULL);
	_cleanup_free_ char *image = NULL;
	struct owner owner = { 0 };
	int r;

	*owned = false;
	if (!real)
		return errno == ENOMEM ? -ENOMEM : 0;
	r = apk_open_root(real, &root, owned);
	if (r < 0 || !*owned)
		return r;
	image = path_join(root_inside(&root, real), "lib/modules");
	r = image ? ask_manager(&root, MANAGER_APK, (const char *[]){ image }, 1, &owner) : -ENOMEM;
	*owned = owner_is_package(&owner);
	return r == -ENOMEM ? r : 0;
}

int owners_rpm_database(const struct root *root, const char **database)
{
	*database = NULL;
	for (size_t i = 0; !*database && i < ARRAY_SIZE(rpm_databases); i++) {
		_cleanup_free_ char *host = NULL;
		int r = root_resolve(root, rpm_databases[i], &host);

		if (r == -ENOMEM)
			return r;
		*database = r >= 0 ? rpm_databases[i] : NULL;
	}
	return 0;
}

int owners_find(const struct root *root, const char *const *paths, size_t count,
		struct owner *owners)
{
	bool unknown = false;
	const char *rpm;

	memset(owners, 0, count * sizeof(*owners));
	for (enum package_manager which = MANAGER_DPKG; which < MANAGER_UNKNOWN; which++) {
		int r = ask_manager(root, which, paths, count, owners);

		if (r == -ENOMEM)
			return r;
		unknown |= r < 0 && r != -ENOENT && r != -ENOTDIR;
	}
	if (owners_rpm_database(root, &rpm) < 0)
		return -ENOMEM;
	unknown |= rpm != NULL;
	for (size_t i = 0; unknown && i < count; i++)
		if (owners[i].manager == MANAGER_NONE)
			owners[i].manager = MANAGER_UNKNOWN;
	return 0;
}

struct owner_note owner_note(const struct owner *owner)
{
	bool is_dpkg = owner->manager == MANAGER_DPKG;
	struct owner_note note;

	snprintf(note.text, sizeof(note.text), "%s%s%s", managers[owner->manager].name,
		 is_dpkg ? " " : "", is_dpkg ? owner->package : "");
	return note;
}

/* A package that is installed and has lost its list has given nothing up. */
static int dpkg_list_is_sound(const struct root *root, const char *package, bool *sound)
{
	_cleanup_free_ char *list =
		text_format("%s/%s.list", managers[MANAGER_DPKG].directory, package);
	_cleanup_free_ char *host = NULL;
	struct dpkg_status status;
	int r = list ? dpkg_status_read(root, package, &status) : -ENOMEM;

	if (r < 0)
		return r;
	r = root_resolve(root, list, &host);
	*sound = status.state == DPKG_GONE || (r >= 0 && status.state != DPKG_HALF_INSTALLED);
	return r == -ENOMEM ? r : 0;
}

int owner_has_let_go(const struct root *root, const char *note, const char *path, bool *let_go)
{
	struct span package = span_of(note);
	struct span name = span_split(&package, ' ');
	enum package_manager which = MANAGER_DPKG;
	struct owner owner = { 0 };
	int r;

	*let_go = false;
	while (which < MANAGER_UNKNOWN && !span_is(name, managers[which].name))
		which++;
	if (which == MANAGER_UNKNOWN)
		return 0;
	r = ask_manager(root, which, &path, 1, &owner);
	if (r < 0 || owner_is_package(&owner))
		return r == -ENOMEM ? r : 0;
	*let_go = true;
	return which == MANAGER_DPKG ? dpkg_list_is_sound(root, (const char *)package.data, let_go)
				     : 0;
}

int owners_are_in_flux(const struct root *root, const struct owner *first,
		       const struct owner *second, bool *in_flux)
{
	struct dpkg_status one, other;

	*in_flux = false;
	if (first->manager != MANAGER_DPKG || second->manager != MANAGER_DPKG)
		return 0;
	if (dpkg_status_read(root, first->package, &one) < 0 ||
	    dpkg_status_read(root, second->package, &other) < 0)
		return -ENOMEM;
	*in_flux = one.state == DPKG_HALF_INSTALLED || other.state == DPKG_HALF_INSTALLED ||
		   (!streq(one.version, other.version) &&
		    (one.state == DPKG_UNPACKED || other.state == DPKG_UNPACKED));
	return 0;
}
