#include "linkage/permissions.h"

#include <sys/stat.h>

#include "base/path.h"
#include "base/text.h"
#include "java/script-places.h"

/* A packaged program is for every user, so only what a mode gives to all of them counts. */
#define ALL_PERMISSIONS (S_IROTH | S_IXOTH)

/*
 * Sets *MODE to 0 if nothing is known of PATH. The packages of a machine have theirs on the disk.
 */
static int find_mode(const struct packages *packages, bool is_on_disk, struct span path,
		     mode_t *mode)
{
	const struct packaged_mode *known = table_get(&packages->modes, path);
	_cleanup_free_ char *host =
		is_on_disk ? text_format("%s%.*s", root_top(packages->root), SPAN_ARGS(path))
			   : NULL;
	struct stat status;

	*mode = known ? known->mode : host && lstat(host, &status) == 0 ? status.st_mode : 0;
	return is_on_disk && !host ? -ENOMEM : 0;
}

/* Sets *OUT to what the file at PATH and the directories above it allow, unless there is none. */
static int find_permissions(const struct packages *packages, bool is_on_disk, const char *path,
			    mode_t *out)
{
	struct span rest = span_of(path);
	mode_t mode;
	int r = find_mode(packages, is_on_disk, rest, &mode);

	if (r < 0 || !S_ISREG(mode))
		return r;
	*out = S_IFREG | (mode & ALL_PERMISSIONS);
	while (r >= 0 && (rest.size -= path_last_part(rest).size + 1) > 0) {
		r = find_mode(packages, is_on_disk, rest, &mode);
		if (S_ISDIR(mode) && !(mode & S_IXOTH))
			*out = S_IFREG;
	}
	return r;
}

/*
 * Looks among the files of those SIDES, by the links of the later one. *OUT is 0 if PATH leads to
 * none that is known, and else has S_IFREG.
 */
static int permissions_on(const struct loader *after, unsigned sides, const char *path, mode_t *out)
{
	const struct libraries *libraries = after->libraries;
	_cleanup_free_ char *real = NULL;
	int r = root_resolve(sides & SIDE_AFTER ? &after->replacements->root : libraries->root,
			     path, &real);

	*out = 0;
	if (r == -ENOMEM)
		return r;
	path = r < 0 ? path : root_inside(libraries->root, real);
	r = sides & SIDE_AFTER ? find_permissions(after->replacements->uploads, false, path, out)
			       : 0;
	return r < 0 || *out || !(sides & SIDE_BEFORE)
		       ? r
		       : find_permissions(libraries->packages, !libraries->root->tree, path, out);
}

/* Any script that was executable may be run so, and a new one is if users find it by its name. */
static const char *judge_file(const char *path, mode_t before, mode_t after)
{
	const bool is_library =
		ends_with(path, ".jar") || ends_with(path, ".so") || strstr(path, ".so.");
	const mode_t wanted =
		before ? before : S_IROTH | (path_is_public_command(span_of(path)) ? S_IXOTH : 0);

	if (wanted & ~after & S_IROTH)
		return "is not readable by everyone";
	return (wanted & ~after & S_IXOTH) && !is_library ? "is not executable by everyone" : NULL;
}

static int check_file(const struct loader *after, const char *path, const struct package *upload,
		      struct findings *findings)
{
	const struct packages *packages = after->libraries->packages;
	_cleanup_free_ char *host = NULL;
	mode_t old, new = 0;
	const char *why;

	if (permissions_on(after, SIDE_BEFORE, path, &old) < 0 ||
	    find_permissions(after->replacements->uploads, false, path, &new) < 0)
		return -ENOMEM;
	why = new ? judge_file(path, old, new) : NULL;
	if (!why)
		return 0;
	host = text_format("%s%s", root_top(packages->root), path);
	if (!host || findings_add(findings, VERDICT_BROKEN, &(struct code_source){ .path = host },
				  span_of("-"),
				  &(struct failure){ LINK_NO_CLASS,
						     { .owner = span_of(path_name(path)) },
						     .why = why }) < 0)
		return -ENOMEM;
	findings_last(findings)->package = table_get(&packages->by_name, span_of(upload->name));
	return 0;
}

int permissions_check(const struct loader *after, struct findings *findings)
{
	const struct table *modes = &after->replacements->uploads->modes;
	int r = 0;

	for (size_t i = 0; r >= 0 && i < modes->capacity; i++) {
		const struct packaged_mode *file = modes->slots[i].value;

		if (file)
			r = check_file(after, (const char *)modes->slots[i].key.data, file->package,
				       findings);
	}
	return r;
}

int permissions_stop_command(const struct loader *after, const char *path, unsigned sides,
			     bool *answer)
{
	mode_t old, new;

	if (permissions_on(after, SIDE_BEFORE, path, &old) < 0 ||
	    permissions_on(after, BOTH_SIDES, path, &new) < 0)
		return -ENOMEM;
	*answer = new && !(new &S_IXOTH) && (!(sides & SIDE_BEFORE) || !old || (old & S_IXOTH));
	return 0;
}

int permissions_lack_file(const struct loader *after, const char *path, bool is_replaced,
			  bool *answer)
{
	mode_t mode;
	int r = permissions_on(after, is_replaced ? SIDE_AFTER : BOTH_SIDES, path, &mode);

	*answer = mode == 0;
	return r;
}
