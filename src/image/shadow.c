#include "image/shadow.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "image/outer-libraries.h"

enum {
	LARGE_FILE = 1 << 20,
	MAX_DEPTH = 8,
};

/* The JVM finds java.home from where its libraries really are, so no library is a link. */
static bool is_copied(const char *path, const struct stat *status, unsigned depth)
{
	if (access(path, R_OK) < 0 || depth > MAX_DEPTH)
		return false;
	if (S_ISDIR(status->st_mode))
		return depth != 1 || text_any_of("bin conf lib", span_is, span_of(path_name(path)));
	return S_ISREG(status->st_mode) && (status->st_size < LARGE_FILE || ends_with(path, ".so"));
}

static int shadow(const char *from, const char *to, unsigned depth)
{
	_cleanup_strings_ struct strings names = { 0 };
	struct stat status;
	int r;

	if (file_exists(to) && (!is_directory(to) || is_symlink(to) || !is_directory(from)))
		return 0;
	if (stat(from, &status) < 0 || !is_copied(from, &status, depth))
		return symlink(from, to) < 0 ? last_error() : 0;
	if (S_ISREG(status.st_mode))
		return tree_copy_file(from, to, (status.st_mode & 0777) | S_IWUSR);
	r = mkdir(to, 0755) < 0 && errno != EEXIST ? last_error() : directory_list(from, &names);
	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		_cleanup_free_ char *source = path_join(from, names.items[i]);
		_cleanup_free_ char *target = path_join(to, names.items[i]);

		r = source && target ? shadow(source, target, depth + 1) : -ENOMEM;
	}
	return r;
}

int shadow_jdk(const struct context *ctx, const char *home, const char *top)
{
	int r = shadow(home, top, 0);

	return r < 0 ? log_errno(ctx, r, top) : outer_libraries_add(ctx, home, top);
}

int shadow_settings(const struct context *ctx, const char *home, const char *top)
{
	static const char *const places[] = { "conf", "lib/security" };
	int r = 0;

	for (size_t i = 0; r >= 0 && i < ARRAY_SIZE(places); i++) {
		_cleanup_free_ char *from = path_join(home, places[i]);
		_cleanup_free_ char *to = path_join(top, places[i]);

		r = from && to ? shadow(from, to, 2) : -ENOMEM;
	}
	return r < 0 ? log_errno(ctx, r, top) : 0;
}
