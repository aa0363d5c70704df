#include "base/trust.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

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
