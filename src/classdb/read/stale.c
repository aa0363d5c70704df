#include "classdb/read/stale.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>

#include "base/path.h"
#include "base/text.h"
#include "classdb/read/listing.h"
#include "format/elf.h"

/* The names of a directory that its database has no row for, and the sizes of those that it has. */
struct comparison {
	struct strings unknown;
	ARRAY(int64_t) sizes;
};

static void comparison_release(struct comparison *comparison)
{
	strings_release(&comparison->unknown);
	free(comparison->sizes.items);
}

static int stale(const struct context *ctx, const char *path, const char *what)
{
	return log_error(ctx, -ESTALE, "%s: %s; run make or 'jvmdb index' in its directory", path,
			 what);
}

int stale_open(const struct context *ctx, const struct recorded_file *record, struct file *file,
	       struct zip *zip)
{
	struct identity identity;
	struct cause cause;
	int r = file_open(record->path, file);

	if (r < 0)
		return r == -ENOENT ? stale(ctx, record->path, "gone since it was indexed")
				    : log_errno(ctx, r, record->path);
	/* gcj-dbtool binds classes to a library without looking at it. */
	if (record->identity.contents == 0)
		return 0;

	r = identity_read(file, zip, &identity, &cause);
	if (r == -ENOMEM || (r >= 0 && identity_equal(&identity, &record->identity)))
		return r;
	return stale(ctx, record->path, "changed since it was indexed");
}

static bool named_like_library(const char *name)
{
	return (ends_with(name, ".jar") || ends_with(name, ".so") || strstr(name, ".so.")) &&
	       !listing_ignores(name);
}

/*
 * A replaced jar may have gained a class, which no lookup would lead to. It is read only if its
 * size has changed, or it is newer than the database, which must be open for a running program.
 */
static int check_replaced(const struct context *ctx, struct database *database, int directory,
			  sqlite3_stmt *row)
{
	const struct timespec *indexed = &database->sql.opened.st_mtim;
	_cleanup_file_ struct file file = FILE_CLOSED;
	_cleanup_zip_ struct zip zip = { 0 };
	const struct recorded_file *record;
	struct stat status;
	int r;

	if (fstatat(directory, sql_text(&database->sql, row, 0), &status, 0) < 0 ||
	    (status.st_size == sqlite3_column_int64(row, 1) &&
	     (status.st_mtim.tv_sec != indexed->tv_sec
		      ? status.st_mtim.tv_sec < indexed->tv_sec
		      : status.st_mtim.tv_nsec < indexed->tv_nsec)))
		return 0;
	r = database_file(database, sqlite3_column_int64(row, 2), &record);
	return r < 0 ? r : stale_open(ctx, record, &file, &zip);
}

/* Both lists are in byte order. */
static int compare_names(const struct context *ctx, struct database *database,
			 const struct strings *names, struct comparison *comparison)
{
	_cleanup_statement_ sqlite3_stmt *row = sql_prepare(
		&database->sql, "SELECT path, size, id FROM file WHERE contents != 0 ORDER BY id");
	_cleanup_close_ int directory = open(database->directory, O_PATH | O_CLOEXEC);
	size_t next = 0;
	int r = 0;

	while (r >= 0 && sql_step(&database->sql, row)) {
		const char *name = sql_text(&database->sql, row, 0);
		int64_t *size;

		/* A new link to it would make it part of the ext directory. */
		if (scope_is_private(database->scope, name))
			continue;
		size = ARRAY_ADD(&comparison->sizes);
		if (!size)
			return -ENOMEM;
		*size = sqlite3_column_int64(row, 1);
		if (strchr(name, '/'))
			continue;
		while (r >= 0 && next < names->count && strcmp(names->items[next], name) < 0)
			r = strings_add(&comparison->unknown, names->items[next++]);
		if (r >= 0 && (next == names->count || !streq(names->items[next++], name))) {
			_cleanup_free_ char *path = path_join(database->directory, name);

			return path ? stale(ctx, path, "gone since it was indexed") : -ENOMEM;
		}
		if (r >= 0 && database->sql.opened.st_ino != 0 && ends_with(name, ".jar"))
			r = check_replaced(ctx, database, directory, row);
	}
	while (r >= 0 && next < names->count)
		r = strings_add(&comparison->unknown, names->items[next++]);
	return sql_status(&database->sql) < 0 ? classdb_failed(ctx, database->path, &database->sql)
					      : r;
}

/* Whether PATH is a link that, as far as can be told cheaply, another name stands for. */
static bool is_alias(const char *path, const struct comparison *comparison)
{
	char target[NAME_MAX + 1];
	ssize_t length = readlink(path, target, sizeof(target));
	struct stat status;

	if (length < 0)
		return false;
	if (!memchr(target, '/', (size_t)length) || stat(path, &status) < 0)
		return true;
	for (size_t i = 0; i < comparison->sizes.count; i++)
		if (comparison->sizes.items[i] == status.st_size)
			return true;
	return false;
}

/* Indexing would leave a bad library out again. */
static bool is_sound_library(const char *path)
{
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	_cleanup_elf_ struct elf_library elf = { 0 };
	struct cause cause;
	struct zip_walk walk = { &jar.zip, &cause, .error = jar_open(&jar, path, &cause) };

	if (walk.error == NOT_A_ZIP)
		return elf_library_open(&elf, &jar.file, &cause) >= 0;
	while (zip_next(&walk))
		;
	return walk.error == 0;
}

int stale_check_directory(const struct context *ctx, struct database *database)
{
	_cleanup_(comparison_release) struct comparison comparison = { 0 };
	_cleanup_strings_ struct strings names = { 0 };
	int r;

	/* A database of another name need not cover its directory. */
	if (database->in_memory || !streq(path_name(database->path), CLASSDB_NAME))
		return 0;
	r = directory_list(database->directory, &names);
	if (r < 0)
		return log_errno(ctx, r, database->directory);
	r = compare_names(ctx, database, &names, &comparison);

	for (size_t i = 0; r >= 0 && i < comparison.unknown.count; i++) {
		const char *name = comparison.unknown.items[i];
		_cleanup_free_ char *path = path_join(database->directory, name);

		if (!path)
			return -ENOMEM;
		if (named_like_library(name) && !is_alias(path, &comparison) &&
		    is_sound_library(path))
			return stale(ctx, path, "not indexed yet");
	}
	return r;
}
