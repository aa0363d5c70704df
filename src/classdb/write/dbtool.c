#include "classdb/write/dbtool.h"

#include "base/path.h"
#include "base/text.h"
#include "format/classfile.h"
#include "java/jar-path.h"

static int begin(const struct context *ctx, const char *database, struct lock *lock,
		 struct catalog *catalog)
{
	int r = catalog_init(ctx, catalog, database);

	if (r < 0)
		return r;
	r = lock_acquire(ctx, database, lock);
	return r < 0 ? r : sql_may_replace(ctx, database, &classdb_format);
}

static int load(const struct context *ctx, const char *database, struct catalog *catalog)
{
	_cleanup_sql_ struct sql sql = { 0 };
	int r = catalog_load(catalog, database, LOAD_ALL, &sql);

	return r < 0 ? log_cause(ctx, r, database, &sql.cause) : 0;
}

int dbtool_create(const struct context *ctx, const char *database, int64_t capacity)
{
	_cleanup_catalog_ struct catalog catalog = { .capacity = capacity };
	_cleanup_lock_ struct lock lock = { 0 };
	int r = begin(ctx, database, &lock, &catalog);

	return r < 0 ? r : catalog_save(ctx, &catalog, &lock);
}

/* Like realpath(), but the end of the path need not exist: a package may yet install it. */
static char *canonical_path(const char *path)
{
	_cleanup_free_ char *directory = NULL;
	_cleanup_free_ char *parent = NULL;
	const char *name = path_name(path);
	char *real = realpath(path, NULL);

	if (real || errno == ENOMEM || streq(path, "."))
		return real;

	directory = path_directory(path);
	parent = directory ? canonical_path(directory) : NULL;
	if (!parent || streq(name, "") || streq(name, "."))
		return TAKE_PTR(parent);
	return streq(name, "..") ? path_directory(parent) : path_join(parent, name);
}

static int bind_entry(struct catalog *catalog, const struct zip *zip, const struct zip_entry *entry,
		      const char *library, struct cause *cause)
{
	_cleanup_buffer_ struct buffer bytes = { 0 };
	_cleanup_buffer_ struct buffer name = { 0 };
	struct binding binding = { .crc = entry->crc, .size = entry->size };
	struct span path = entry->name;
	struct span stem;
	int r;

	if (!span_ends_with(path, ".class"))
		return 0;
	r = zip_read(zip, entry, CLASS_MAX_SIZE, &bytes, cause);
	if (r < 0)
		return r;

	if (jar_path_release(path, &stem) > 0)
		path = stem;
	class_name_append(&name, span_slice(path, 0, path.size - strlen(".class")));
	binding.md5 = md5_of(pieces_of(buffer_span(&bytes)));
	return name.failed ? -ENOMEM
			   : catalog_add_binding(catalog, binding, buffer_span(&name), library);
}

static int bind_jar(struct catalog *catalog, const char *path, const char *library,
		    struct cause *cause)
{
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	struct zip_walk walk = { &jar.zip, cause, .error = jar_open(&jar, path, cause) };

	while (zip_next(&walk))
		walk.error = bind_entry(catalog, &jar.zip, &walk.entry, library, cause);
	return walk.error;
}

int dbtool_bind(const struct context *ctx, const char *database, const char *jar,
		const char *library, bool must_exist)
{
	_cleanup_catalog_ struct catalog catalog = { 0 };
	_cleanup_file_ struct file file = FILE_CLOSED;
	_cleanup_lock_ struct lock lock = { 0 };
	_cleanup_free_ char *target = NULL;
	struct cause cause;
	int r = must_exist ? file_open(library, &file) : 0;

	if (r < 0)
		return log_errno(ctx, r, library);
	target = canonical_path(library);
	if (!target)
		return log_errno(ctx, last_error(), library);

	r = begin(ctx, database, &lock, &catalog);
	if (r < 0)
		return r;
	r = file_exists(database) ? load(ctx, database, &catalog) : 0;
	if (r < 0)
		return r;

	r = bind_jar(&catalog, jar, target, &cause);
	return r < 0 ? log_cause(ctx, r, jar, &cause) : catalog_save(ctx, &catalog, &lock);
}

int dbtool_merge(const struct context *ctx, const char *database, const struct strings *sources)
{
	_cleanup_catalog_ struct catalog catalog = { 0 };
	_cleanup_lock_ struct lock lock = { 0 };
	int r = begin(ctx, database, &lock, &catalog);

	for (size_t i = 0; r >= 0 && i < sources->count; i++)
		r = load(ctx, sources->items[i], &catalog);
	return r < 0 ? r : catalog_save(ctx, &catalog, &lock);
}

int dbtool_read(const struct context *ctx, const char *database, struct catalog *catalog)
{
	int r = catalog_init(ctx, catalog, database);

	if (r < 0)
		return r;
	r = load(ctx, database, catalog);
	if (r < 0)
		return r;
	catalog_sort(catalog);
	return 0;
}
