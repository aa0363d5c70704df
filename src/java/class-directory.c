#include "java/class-directory.h"

#include <dirent.h>
#include <strings.h>

#include "base/context.h"
#include "base/file.h"
#include "base/path.h"

#define SUFFIX ".class"

enum {
	MAX_NAMES = 1000,
	MAX_DEPTH = 32,
};

DEFINE_CLEANUP(DIR *, closedir)

static bool may_be_class(const char *name)
{
	size_t length = strlen(name);

	return length >= strlen(SUFFIX) && strcasecmp(name + length - strlen(SUFFIX), SUFFIX) == 0;
}

/* Gives -ENOTEMPTY if there may be a class. A package's name has no dot. */
static int search(const char *path, unsigned depth, unsigned *names)
{
	_cleanup_(closedirp) DIR *directory = opendir(path);
	const struct dirent *entry;

	if (!directory)
		return errno == ENOMEM                                      ? -ENOMEM
		       : depth > 0 && (errno == ENOTDIR || errno == ENOENT) ? 0
									    : -ENOTEMPTY;
	for (errno = 0; (entry = readdir(directory)); errno = 0) {
		_cleanup_free_ char *below = NULL;
		int r;

		if (++*names > MAX_NAMES || depth > MAX_DEPTH || may_be_class(entry->d_name))
			return -ENOTEMPTY;
		if (entry->d_type == DT_REG || strchr(entry->d_name, '.'))
			continue;
		below = path_join(path, entry->d_name);
		r = below ? search(below, depth + 1, names) : -ENOMEM;
		if (r < 0)
			return r;
	}
	return errno == 0 ? 0 : -ENOTEMPTY;
}

int directory_is_classless(const char *path, bool *classless)
{
	int r = search(path, 0, &(unsigned){ 0 });

	*classless = r == 0;
	return r == -ENOMEM ? r : 0;
}
