#include "system/owner.h"

#include <stdio.h>

#include "base/path.h"
#include "base/text.h"
#include "system/dpkg-status.h"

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

/* Its list has a line F:DIRECTORY, and then R:NAME for each file there. */
static bool apk_lists(struct span list, const char *path)
{
	struct span parent =
		span_slice(span_of(path), 1, MAX(1, (size_t)(path_name(path) - path) - 1));
	bool in_parent = false;

	while (list.size > 0) {
		struct span value = span_split(&list, '\n');
		struct span key = span_split(&value, ':');

		if (span_is(key, "F"))
			in_parent = span_equal(value, parent);
		if (span_is(key, "F")
			    ? span_is(value, path + 1)
			    : span_is(key, "R") && in_parent && span_is(value, path_name(path)))
			return true;
	}
	return false;
}

static bool lists(enum package_manager manager, struct span list, const char *path)
{
	if (manager == MANAGER_APK)
		return apk_lists(list, path);
	return has_line(list, manager == MANAGER_PACMAN ? path + 1 : path);
}

/* Gives -ENOENT if the system has no such manager. */
static int ask_manager(const struct root *root, enum package_manager which,
		       const char *const *paths, size_t count, struct owner *owners)
{
	const struct manager *manager = &managers[which];
	_cleanup_strings_ struct strings names = { 0 };
	int r = root_list(root, manager->directory, &names);

	if (r < 0)
		return r;
	for (size_t i = 0; i < names.count; i++) {
		const char *name = names.items[i];
		_cleanup_mapping_ struct mapping list = { 0 };
		_cleanup_free_ char *file = NULL;

		if (!ends_with(name, manager->suffix))
			continue;
		file = text_format("%s/%s%s", manager->directory, name, manager->list);
		r = file ? root_map(root, file, &list) : -ENOMEM;
		if (r < 0 && r != -ENOENT && r != -ENOTDIR)
			return r;
		for (size_t j = 0; j < count; j++) {
			if (!lists(which, list.bytes, paths[j]))
				continue;
			owners[j] = (struct owner){ .manager = which };
			if (which == MANAGER_DPKG)
				memcpy(owners[j].package, name,
				       strlen(name) - strlen(manager->suffix));
		}
	}
	return 0;
}

int owners_find(const struct root *root, const char *const *paths, size_t count,
		struct owner *owners)
{
	bool unknown = false;

	memset(owners, 0, count * sizeof(*owners));
	for (enum package_manager which = MANAGER_DPKG; which < MANAGER_UNKNOWN; which++) {
		int r = ask_manager(root, which, paths, count, owners);

		if (r == -ENOMEM)
			return r;
		unknown |= r < 0 && r != -ENOENT && r != -ENOTDIR;
	}
	for (size_t i = 0; i < ARRAY_SIZE(rpm_databases); i++) {
		_cleanup_free_ char *host = NULL;
		int r = root_resolve(root, rpm_databases[i], &host);

		if (r == -ENOMEM)
			return r;
		unknown |= r >= 0;
	}
	for (size_t i = 0; unknown && i < count; i++)
		if (owners[i].manager == MANAGER_NONE)
			owners[i].manager = MANAGER_UNKNOWN;
	return 0;
}

struct owner_note owner_note(const struct owner *owner)
{
	struct owner_note note;

	snprintf(note.text, sizeof(note.text), "%s%s%s", managers[owner->manager].name,
		 *owner->package ? " " : "", owner->package);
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
