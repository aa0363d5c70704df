#include "base/tree.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>

#include "base/context.h"
#include "base/path.h"

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	(void)status;
	(void)type;
	(void)walk;
	return remove(path);
}

int tree_remove(const char *path)
{
	if (nftw(path, remove_one, 16, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT)
		return 0;
	return last_error();
}

int tree_locate(const char *path, char **out)
{
	_cleanup_free_ char *trimmed = NULL;
	size_t length = strlen(path);

	*out = realpath(path, NULL);
	if (*out || errno != ENOENT || length == 0)
		return *out ? 0 : last_error();

	while (length > 1 && path[length - 1] == '/')
		length--;
	trimmed = strndup(path, length);
	return trimmed ? path_locate(trimmed, out) : -ENOMEM;
}
