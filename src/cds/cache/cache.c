#include "cds/cache/cache.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <time.h>

#include "base/output.h"
#include "base/path.h"
#include "base/size.h"
#include "base/text.h"
#include "base/trust.h"
#include "java/command.h"

#define SYSTEM_CACHE "/var/cache/jvmdb"
#define HEX_DIGITS (2 * sizeof(struct digest))
/* A large archive, and the two copies that exist while it is made. */
#define ROOM_NEEDED (256ULL << 20)

enum {
	RETRY_AFTER_FAILURE = 24 * 3600, /* seconds */
	RETRY_AFTER_FULL_DISK = 600,
	MARKER_MAX_SIZE = 1 << 20,
};

bool cache_trusts(const char *file)
{
	struct stat status;

	return lstat(file, &status) == 0 && S_ISREG(status.st_mode) &&
	       is_protected(&status, geteuid(), false);
}

/* Nothing is made under a directory that is not trusted, such as the HOME that sudo passed on. */
static int resolve(const char *path, mode_t create_mode, bool is_parent, char **out,
		   struct cause *cause)
{
	_cleanup_free_ char *real = realpath(path, NULL);
	int r;

	if (!real && errno == ENOENT && create_mode != 0 && !file_exists(path)) {
		_cleanup_free_ char *parent = path_directory(path);
		_cleanup_free_ char *real_parent = NULL;

		r = parent ? resolve(parent, create_mode, true, &real_parent, cause) : -ENOMEM;
		if (r < 0)
			return r;
		if (mkdir(path, create_mode) == 0 ? chmod(path, create_mode) == 0 : errno == EEXIST)
			real = realpath(path, NULL);
	}
	if (!real) {
		r = last_error();
		return cause_set(cause, r, "%s: %s", path, error_text(r));
	}
	r = is_directory(real) ? trust_check(real, is_parent, cause)
			       : cause_set(cause, -ENOTDIR, "%s: not a directory", real);
	if (r < 0)
		return r;
	*out = TAKE_PTR(real);
	return 0;
}

static int open_directory(struct cache *cache, const char *directory, mode_t create_mode,
			  struct cause *cause)
{
	int r = resolve(directory, create_mode, false, &cache->directory, cause);

	if (r < 0)
		return r;
	if (!option_can_name(cache->directory)) {
		cache_close(cache);
		return cause_set(cause, -EINVAL, "%s: java cannot name a file there", directory);
	}
	return r;
}

/* The variable's value if it is an absolute path, or else NULL. */
static const char *absolute_variable(const char *name)
{
	const char *value = getenv(name);

	return value && value[0] == '/' ? value : NULL;
}

int cache_open(struct cache *cache, enum cache_scope scope, enum cache_access access,
	       uint64_t limit, struct cause *cause)
{
	const char *shared = absolute_variable("JVMDB_SYSTEM_CACHE");
	const char *caches = absolute_variable("XDG_CACHE_HOME");
	const char *home = absolute_variable("HOME");
	_cleanup_free_ char *directory = NULL;
	bool create = access == CACHE_CREATE;

	*cache = (struct cache){ .limit = limit, .read_only = access == CACHE_READ };
	if (scope == CACHE_SYSTEM)
		return open_directory(cache, shared ? shared : SYSTEM_CACHE, create ? 0755 : 0,
				      cause);

	/* An account's HOME may be a directory that is meant not to exist. */
	if (!caches && (!home || !is_directory(home)))
		return cause_set(cause, -ENOENT,
				 "there is no cache without XDG_CACHE_HOME or HOME");
	directory = caches ? path_join(caches, "jvmdb") : path_join(home, ".cache/jvmdb");
	return directory ? open_directory(cache, directory, create ? 0700 : 0, cause) : -ENOMEM;
}

void cache_close(struct cache *cache)
{
	free(TAKE_PTR(cache->directory));
}

bool cache_has_room(const struct cache *cache)
{
	struct statvfs disk;
	struct rlimit size;

	return cache->directory && !cache->read_only && cache->limit > 0 &&
	       access(cache->directory, W_OK) == 0 && statvfs(cache->directory, &disk) == 0 &&
	       (uint64_t)disk.f_bavail * disk.f_frsize >= ROOM_NEEDED &&
	       getrlimit(RLIMIT_FSIZE, &size) == 0 && size.rlim_cur >= ROOM_NEEDED;
}

char *cache_path(const struct cache *cache, struct digest identity, const struct digest *variant,
		 const char *suffix)
{
	char first[HEX_DIGITS + 1];
	char second[HEX_DIGITS + 1] = "";

	hex_encode(HASH_SPAN(identity), first);
	if (variant)
		hex_encode((struct span){ variant->bytes, sizeof(variant->bytes) / 2 }, second);
	return text_format("%s/%s%s%s%s", cache->directory, first, variant ? "-" : "", second,
			   suffix);
}

int cache_list(const struct cache *cache, const struct digest *identity, const char *suffix,
	       struct strings *paths)
{
	_cleanup_strings_ struct strings names = { 0 };
	char prefix[HEX_DIGITS + 1] = "";
	int r = directory_list(cache->directory, &names);

	if (identity)
		hex_encode(HASH_SPAN(*identity), prefix);
	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		const char *name = names.items[i];

		if (strspn(name, "0123456789abcdef") == HEX_DIGITS && starts_with(name, prefix) &&
		    ends_with(name, suffix))
			r = strings_take(paths, path_join(cache->directory, name));
	}
	return r;
}

int cache_read_limit(uint64_t *limit, struct cause *cause)
{
	const char *text = getenv("JVMDB_CDS_LIMIT");

	return text && *text ? size_parse(text, limit, cause) : 0;
}

bool marker_is_recent(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 &&
	       llabs((long long)(time(NULL) - status.st_mtime)) <
		       (status.st_size > 0 ? RETRY_AFTER_FAILURE : RETRY_AFTER_FULL_DISK);
}

int marker_read(const char *path, struct buffer *why)
{
	int r = file_load(path, MARKER_MAX_SIZE, why);

	if (r < 0 || why->size == 0)
		return r < 0 ? r : -ENODATA;
	buffer_truncate(why, why->size - span_ends_with(buffer_span(why), "\n"));
	return 0;
}

void marker_write(const char *path, mode_t mode, const char *why)
{
	struct output output = output_create(path, mode);

	output_write(&output, span_of(why));
	output_close(&output, false);
}

int claim_take(const struct cache *cache, struct digest identity, struct claim *claim)
{
	_cleanup_free_ char *path = cache_path(cache, identity, NULL, SUFFIX_CLAIM);
	_cleanup_close_ int fd = -1;
	struct stat held;

	if (!path)
		return -ENOMEM;
	fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
	if (fd < 0)
		return last_error();
	/* A file with no name is one whose holder has just finished. */
	if (flock(fd, LOCK_EX | LOCK_NB) < 0 || fstat(fd, &held) < 0 || held.st_nlink == 0)
		return -EBUSY;
	*claim = (struct claim){ TAKE_PTR(path), take_fd(&fd) };
	return 0;
}

void claim_describe(const struct claim *claim, const char *name)
{
	struct output output = { .fd = claim->fd };

	output_write(&output, span_of(name));
	output_flush(&output);
}

void claim_finish(struct claim *claim)
{
	if (claim->path)
		unlink(claim->path);
	claim_release(claim);
}

void claim_release(struct claim *claim)
{
	if (claim->path)
		close(claim->fd);
	free(TAKE_PTR(claim->path));
}

bool claim_is_held(const char *path, bool wait)
{
	_cleanup_close_ int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);

	return fd >= 0 && flock(fd, LOCK_SH | (wait ? 0 : LOCK_NB)) < 0;
}
