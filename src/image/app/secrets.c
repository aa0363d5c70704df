#include "image/app/secrets.h"

#include <sys/xattr.h>

#include "base/path.h"
#include "base/text.h"
#include "format/keystore.h"
#include "java/jar.h"

#define VERSION_CONTROL ".bzr .fslckout .git .hg .jj .pijul .svn CVS _darcs"
#define CREDENTIALS ".aws .docker .env .git-credentials .gnupg .kube .netrc .npmrc .pgpass .ssh"
#define OPAQUE_ARCHIVES ".7z .tar .tar.bz2 .tar.gz .tar.xz .tar.zst .tbz2 .tgz .txz"

/* Its value is the mtime that training has left the file with. */
#define TRAINED_ATTRIBUTE "user.jvmdb.trained"

#define HOLDS_KEY "holds a private key"
#define IS_OPAQUE "is an archive that cannot be searched for keys"

enum {
	MAX_KEY_SIZE = 1 << 20
};

static const char *judge_name(struct span name)
{
	if (text_any_of(VERSION_CONTROL, span_is, name))
		return "is the data of version control";
	return text_any_of(CREDENTIALS, span_is, name) ? "is a usual place for credentials" : NULL;
}

static const char *judge_entry(const struct zip *zip, const struct zip_entry *entry)
{
	_cleanup_buffer_ struct buffer bytes = { 0 };
	struct cause cause;

	for (struct span rest = entry->name; rest.size > 0;)
		if (judge_name(span_split(&rest, '/')))
			return "holds the data of version control, or credentials";
	if (text_any_of(OPAQUE_ARCHIVES " .zip", span_ends_with, entry->name))
		return IS_OPAQUE;
	if (entry->size > MAX_KEY_SIZE || span_ends_with(entry->name, ".class"))
		return NULL;
	if (zip_read(zip, entry, MAX_KEY_SIZE, &bytes, &cause) < 0)
		return IS_OPAQUE;
	return keystore_has_key(buffer_span(&bytes)) ? HOLDS_KEY : NULL;
}

static const char *judge_zip(const char *path)
{
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	const char *objection = NULL;
	struct cause cause;
	struct zip_walk walk = zip_walk_of(&jar.zip, &cause);

	if (jar_open(&jar, path, &cause) < 0)
		return IS_OPAQUE;
	while (!objection && zip_next(&walk))
		objection = judge_entry(&jar.zip, &walk.entry);
	return walk.error < 0 ? IS_OPAQUE : objection;
}

void secret_mark_trained(const char *path)
{
	struct stat status;

	if (stat(path, &status) == 0)
		setxattr(path, TRAINED_ATTRIBUTE, &status.st_mtim, sizeof(status.st_mtim), 0);
}

bool secret_is_trained(const char *path)
{
	struct timespec marked;
	struct stat status;

	return getxattr(path, TRAINED_ATTRIBUTE, &marked, sizeof(marked)) == sizeof(marked) &&
	       stat(path, &status) == 0 &&
	       (S_ISDIR(status.st_mode) || (marked.tv_sec == status.st_mtim.tv_sec &&
					    marked.tv_nsec == status.st_mtim.tv_nsec));
}

/* What a jar holds was put there by its build, and so ships by no accident. */
const char *secret_find(const char *path)
{
	_cleanup_mapping_ struct mapping file = { 0 };
	struct span name = span_of(path_name(path));
	const char *objection = judge_name(name);

	if (objection || mapping_open(path, &file) < 0)
		return objection;
	if (secret_is_trained(path))
		return "was written by an earlier training run";
	if (text_any_of(OPAQUE_ARCHIVES, span_ends_with, name))
		return IS_OPAQUE;
	if (span_ends_with(name, ".zip"))
		return judge_zip(path);
	return keystore_has_key(file.bytes) ? HOLDS_KEY : NULL;
}
