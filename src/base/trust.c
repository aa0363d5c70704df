#include "base/trust.h"

#include <grp.h>
#include <pwd.h>
#include <stdio.h>
#include <sys/xattr.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

DEFINE_CLEANUP(FILE *, fclose)

/* A directory service may have too many users to go through, so only the local ones count. */
static bool is_group_of_others(gid_t group)
{
	_cleanup_(fclosep) FILE *accounts = fopen("/etc/passwd", "re");
	const struct passwd *account;

	while (accounts && (account = fgetpwent(accounts)))
		if (account->pw_gid == group && account->pw_uid != geteuid() &&
		    account->pw_uid != 0)
			return true;
	return !accounts;
}

/* It is the user's first group, has the user's name, and has no other member. */
static bool is_own_group(gid_t id)
{
	const struct passwd *account = getpwuid(geteuid());
	const struct group *group = account && account->pw_gid == id ? getgrgid(id) : NULL;

	if (!group || !streq(group->gr_name, account->pw_name))
		return false;
	for (char *const *member = group->gr_mem; *member; member++)
		if (!streq(*member, account->pw_name))
			return false;
	return !is_group_of_others(id);
}

/* With an access list, the group's bits are the most that any user who is named there may do. */
static bool has_access_list(const char *path)
{
	return lgetxattr(path, "system.posix_acl_access", NULL, 0) >= 0;
}

int trust_check(const char *real, bool on_the_way, struct cause *cause)
{
	_cleanup_free_ char *parent = path_directory(real);
	struct stat status;

	if (!parent)
		return -ENOMEM;
	if (lstat(real, &status) < 0) {
		int r = last_error();

		return cause_set(cause, r, "%s: %s", real, error_text(r));
	}
	if ((status.st_mode & (S_IWGRP | S_IWOTH)) == S_IWGRP && is_own_group(status.st_gid) &&
	    !has_access_list(real))
		status.st_mode &= ~(mode_t)S_IWGRP;
	if (status.st_uid != 0 && status.st_uid != geteuid())
		return cause_set(
			cause, -EPERM,
			"%s: it is another user's, and only that user can have a cache there",
			real);
	if (!is_protected(&status, geteuid(), on_the_way))
		return cause_set(cause, -EPERM, "%s: others can write it", real);
	return streq(real, "/") ? 0 : trust_check(parent, true, cause);
}

bool is_planted(const char *path, const struct stat *status)
{
	_cleanup_free_ char *parent = NULL;
	struct stat directory;

	if (status->st_uid == geteuid())
		return false;
	parent = path_directory(path);
	return !parent || stat(parent, &directory) < 0 || directory.st_uid != status->st_uid ||
	       !is_protected(&directory, status->st_uid, false);
}
