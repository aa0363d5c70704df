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
/* Backup programs pass over a directory that has this file. Its first line is the convention's. */
#define TAG_NAME "CACHEDIR.TAG"
#define TAG_TEXT                                        \
	"Signature: 8a477f597d28d172789f06886806bc55\n" \
	"# jvmdb keeps CDS archives here, and makes them again if they are removed.\n"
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

static void add_tag(const struct cache *cache)
{
	_cleanup_free_ char *path = path_join(cache->directory, TAG_NAME);

	if (path && file_size(path) != (int64_t)strlen(TAG_TEXT))
		marker_write(path, 0644, TAG_TEXT);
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
	if (create_mode != 0 && cache->limit > 0)
		add_tag(cache);
	return 0;
}

/* The variable's value if it is an absolute path, or else NULL. */
static const char *absolute_variable(const char *name)
{
	const char *value = getenv(name);

	return value && value[0] == '/' ? value : NULL;
}

/* systemd gives a service a list of directories, of which the first is taken. */
static int find_user_directory(char **directory, struct cause *cause)
{
	const char *service = absolute_variable("CACHE_DIRECTORY");
	const char *caches = absolute_variable("XDG_CACHE_HOME");
	const char *home = absolute_variable("HOME");

	/* An account's HOME may be a directory that is meant not to exist. */
	if (!service && !caches && (!home || !is_directory(home)))
		return cause_set(
			cause, -ENOENT,
			"there is no cache without a HOME that exists, XDG_CACHE_HOME or CACHE_DIRECTORY");
	*directory = service  ? text_format("%.*s/jvmdb", (int)strcspn(service, ":"), service)
		     : caches ? path_join(caches, "jvmdb")
			      : path_join(home, ".cache/jvmdb");
	return *directory ? 0 : -ENOMEM;
}

int cache_open(struct cache *cache, enum cache_scope scope, enum cache_access access,
	       uint64_t limit, struct cause *cause)
{
	const char *shared = absolute_variable("JVMDB_SYSTEM_CACHE");
	_cleanup_free_ char *directory = NULL;
	bool create = access == CACHE_CREATE;
	int r;

	*cache = (struct cache){ .limit = limit, .read_only = access == CACHE_READ };
	if (scope == CACHE_SYSTEM)
		return open_directory(cache, shared ? shared : SYSTEM_CACHE, create ? 0755 : 0,
				      cause);
	r = find_user_directory(&directory, cause);
	return r < 0 ? r : open_directory(cache, directory, create ? 0700 : 0, cause);
}

void cache_close(struct cache *cache)
{
	free(TAKE_PTR(cache->directory));
}

int cache_check_room(const struct cache *cache, struct cause *cause)
{
	struct statvfs disk;
	struct rlimit size;

	if (!cache->directory || cache->read_only)
		return cause_set(cause, -ENOENT, "there is no cache to write");
	if (cache->limit == 0)
		return cause_set(cause, -ENOSPC, "JVMDB_CDS_LIMIT allows nothing");
	if (access(cache->directory, W_OK) < 0 || statvfs(cache->directory, &disk) < 0) {
		int r = last_error();

		return cause_set(cause, r, "%s: %s", cache->directory, error_text(r));
	}
	if ((uint64_t)disk.f_bavail * disk.f_frsize < ROOM_NEEDED)
		return cause_set(cause, -ENOSPC, "%s: less than %llu MB are free", cache->directory,
				 ROOM_NEEDED >> 20);
	if (getrlimit(RLIMIT_FSIZE, &size) < 0 || size.rlim_cur < ROOM_NEEDED)
		return cause_set(cause, -EFBIG, "'ulimit -f' is below %llu MB", ROOM_NEEDED >> 20);
	return 0;
}

bool cache_has_room(const struct cache *cache)
{
	return cache_check_room(cache, &(struct cause){ "" }) >= 0;
}

/* What is not there yet is judged by the nearest directory above it. */
int cache_check_user(struct cause *cause)
{
	_cleanup_cache_ struct cache cache = { .limit = CACHE_DEFAULT_LIMIT };
	_cleanup_free_ char *path = NULL;
	bool is_parent = false;
	struct cause why;
	int r = cache_read_limit(&cache.limit, &why);

	if (r < 0)
		return cause_set(cause, r, "JVMDB_CDS_LIMIT: %s", why.text);
	r = find_user_directory(&path, cause);
	if (r >= 0 && !option_can_name(path))
		return cause_set(cause, -EINVAL, "%s: java cannot name a file there", path);
	for (; r >= 0 && !file_exists(path) && !streq(path, "/"); is_parent = true) {
		_cleanup_free_ char *missing = TAKE_PTR(path);

		path = path_directory(missing);
		r = path ? 0 : -ENOMEM;
	}
	if (r >= 0)
		r = resolve(path, 0, is_parent, &cache.directory, cause);
	return r < 0 ? r : cache_check_room(&cache, cause);
}

void cache_remove_empty(const char *directory)
{
	_cleanup_free_ char *tag = path_join(directory, TAG_NAME);
	_cleanup_strings_ struct strings names = { 0 };

	if (tag && directory_list(directory, &names) >= 0 && names.count == 1)
		unlink(tag);
	rmdir(directory);
}

/* Where files cannot be locked, the work goes on without. */
static int open_locked(const struct cache *cache, const char *name, int operation)
{
	_cleanup_free_ char *path = cache->directory ? path_join(cache->directory, name) : NULL;
	int fd = path ? open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK) : -1;

	while (fd >= 0 && flock(fd, operation) < 0 && errno == EINTR)
		;
	return fd;
}

void cache_enter(const struct cache *cache)
{
	open_locked(cache, ".", LOCK_SH | LOCK_NB);
}

void cache_lock_writing(struct cache *cache)
{
	if (!cache->is_writing)
		open_locked(cache, TAG_NAME, LOCK_EX);
	cache->is_writing = true;
}

void cache_await_helpers(const struct cache *cache)
{
	int fd = open_locked(cache, ".", LOCK_EX);

	closep(&fd);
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

int cache_list(const struct cache *cache, const char *suffix, struct strings *paths)
{
	_cleanup_strings_ struct strings names = { 0 };
	int r = directory_list(cache->directory, &names);

	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		const char *name = names.items[i];

		if (strspn(name, "0123456789abcdef") == HEX_DIGITS && ends_with(name, suffix))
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

static int take_claim(const struct cache *cache, struct digest key, int operation,
		      struct claim *claim)
{
	_cleanup_free_ char *path = cache_path(cache, key, NULL, SUFFIX_CLAIM);
	_cleanup_close_ int fd = -1;
	struct stat held;

	if (!path)
		return -ENOMEM;
	fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
	if (fd < 0)
		return last_error();
	if (flock(fd, operation) < 0)
		return errno == EWOULDBLOCK ? -EBUSY : last_error();
	/* A file with no name is one whose holder has just finished. */
	if (fstat(fd, &held) < 0 || held.st_nlink == 0)
		return -EBUSY;
	*claim = (struct claim){ TAKE_PTR(path), take_fd(&fd) };
	return 0;
}

int claim_take(const struct cache *cache, struct digest key, struct claim *claim)
{
	return take_claim(cache, key, LOCK_EX | LOCK_NB, claim);
}

int claim_await(const struct cache *cache, struct digest key, struct claim *claim)
{
	int r;

	while ((r = take_claim(cache, key, LOCK_EX, claim)) == -EBUSY)
		;
	return r;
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
