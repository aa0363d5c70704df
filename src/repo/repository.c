#include "repo/repository.h"

#include "base/file-tree.h"
#include "base/mutex.h"
#include "base/path.h"

/* After so much has been read, the pages of the file are given back. */
enum {
	MAX_MAPPED_SIZE = 8 << 20
};

const struct sql_format repository_format = {
	.name = "a repository's database",
	.application_id = 0x4a564d70, /* "JVMp" */
	.version = 1,
	.schema = CLASSDB_NAME_TABLES
	"CREATE TABLE package(id INTEGER PRIMARY KEY, file TEXT, size INT, digest BLOB, format INT,"
	" name TEXT, version TEXT, architecture TEXT, damage TEXT, relations TEXT, links BLOB,"
	" scripts BLOB, modes BLOB, crc INT);"
	"CREATE TABLE library(id INTEGER PRIMARY KEY, package INT, path TEXT, contents INT, size INT,"
	" digest BLOB, crc INT);"
	"CREATE TABLE section(id INTEGER PRIMARY KEY, bytes BLOB, crc INT);",
};

static int read_section(const struct skeleton_source *source, enum skeleton_section section,
			struct buffer *out, struct cause *cause)
{
	const struct packaged_file *file = (const struct packaged_file *)source;
	struct repository *repository = file->repository;
	struct sql *sql = &repository->sql;

	LOCK_SCOPE(&repository->mutex);
	buffer_truncate(out, 0);
	sqlite3_bind_int64(repository->section, 1, section_id(file->row, section));
	if (!sql_step(sql, repository->section))
		sql_damaged(sql, "a section is missing");
	else if (sql_check_row(sql, repository->section) >= 0)
		buffer_append(out, sql_blob(sql, repository->section, 1));
	sqlite3_reset(repository->section);
	repository->mapped_size += out->size;
	if (repository->mapped_size > MAX_MAPPED_SIZE) {
		mapping_forget(&sql->file);
		repository->mapped_size = 0;
	}
	if (sql_status(sql) < 0)
		*cause = sql->cause;
	return sql_status(sql) < 0 ? sql_status(sql) : buffer_status(out);
}

/* *OUT stays NULL for a NULL value. */
static int copy_text(struct sql *sql, sqlite3_stmt *row, int column, char **out)
{
	if (sqlite3_column_type(row, column) == SQLITE_NULL)
		return 0;
	*out = strdup(sql_text(sql, row, column));
	return *out ? 0 : -ENOMEM;
}

static int load_package(struct sql *sql, sqlite3_stmt *row, struct package_record *package)
{
	int64_t format = sqlite3_column_int64(row, 4);

	package->size = (uint64_t)sqlite3_column_int64(row, 2);
	sql_fixed(sql, row, 3, package->digest.bytes, sizeof(package->digest));
	package->is_whole = sqlite3_column_type(row, 10) != SQLITE_NULL;
	buffer_append(&package->relations, sql_blob(sql, row, 9));
	buffer_append(&package->links, sql_blob(sql, row, 10));
	buffer_append(&package->scripts, sql_blob(sql, row, 11));
	buffer_append(&package->modes, sql_blob(sql, row, 12));
	if (package->relations.failed || package->links.failed || package->scripts.failed ||
	    package->modes.failed || copy_text(sql, row, 1, &package->file) < 0 ||
	    copy_text(sql, row, 5, &package->name) < 0 ||
	    copy_text(sql, row, 6, &package->version) < 0 ||
	    copy_text(sql, row, 7, &package->architecture) < 0 ||
	    copy_text(sql, row, 8, &package->damage) < 0)
		return -ENOMEM;
	if (format < 0 || format >= FORMAT_COUNT || !package->file ||
	    (package->name ? !package->version || !package->architecture
			   : !package->damage || package->is_whole))
		return sql_damaged(sql, "a package lacks its name");
	package->format = (enum package_format)format;
	return 0;
}

static int load_packages(struct repository *repository)
{
	struct sql *sql = &repository->sql;
	_cleanup_statement_ sqlite3_stmt *row = sql_prepare(
		sql, "SELECT id, file, size, digest, format, name, version, architecture, damage,"
		     " relations, links, scripts, modes, crc FROM package ORDER BY id");
	int r = 0;

	while (r >= 0 && sql_step(sql, row) && sql_check_row(sql, row) >= 0) {
		struct package_record *package = ARRAY_ADD(&repository->packages);

		if (sqlite3_column_int64(row, 0) != (int64_t)repository->packages.count && package)
			return sql_damaged(sql, "a package is missing");
		r = package ? load_package(sql, row, package) : -ENOMEM;
	}
	return r;
}

static int load_files(struct repository *repository)
{
	struct sql *sql = &repository->sql;
	_cleanup_statement_ sqlite3_stmt *row = sql_prepare(
		sql,
		"SELECT id, package, path, contents, size, digest, crc FROM library ORDER BY id");

	for (int64_t id = 1; sql_step(sql, row) && sql_check_row(sql, row) >= 0; id++) {
		uint64_t index = (uint64_t)sqlite3_column_int64(row, 1) - 1;
		struct packaged_file *file;

		if (sqlite3_column_int64(row, 0) != id || index >= repository->packages.count ||
		    *sql_text(sql, row, 2) != '/')
			return sql_damaged(sql, "a library has no place");
		file = package_add_file(&repository->packages.items[index],
					strdup(sql_text(sql, row, 2)));
		if (!file)
			return -ENOMEM;
		file->source = (struct skeleton_source){ (unsigned)sqlite3_column_int(row, 3),
							 (uint64_t)sqlite3_column_int64(row, 4),
							 .read = read_section };
		sql_fixed(sql, row, 5, file->source.digest.bytes, sizeof(file->source.digest));
		file->repository = repository;
		file->row = id;
	}
	return 0;
}

int repository_open(struct repository *repository, const char *path)
{
	struct sql *sql = &repository->sql;

	*repository = (struct repository){ is_directory(path) ? path_join(path, REPOSITORY_NAME)
							      : strdup(path),
					   .mutex = PTHREAD_MUTEX_INITIALIZER };
	if (!repository->path)
		return -ENOMEM;
	if (sql_open(sql, repository->path, &repository_format) < 0)
		return sql_status(sql);
	repository->section = sql_prepare(sql, "SELECT id, bytes, crc FROM section WHERE id = ?");
	if (load_packages(repository) == -ENOMEM || load_files(repository) == -ENOMEM)
		return -ENOMEM;
	return sql_status(sql);
}

int repository_check(const struct context *ctx, const struct repository *repository)
{
	const struct sql *sql = &repository->sql;

	if (sql_status(sql) != -EBADMSG)
		return sql_status(sql) < 0
			       ? log_cause(ctx, sql_status(sql), repository->path, &sql->cause)
			       : 0;
	return log_error(ctx, sql_status(sql), "%s: %s; fetch it again, or run 'jvmdb repo index'",
			 repository->path, sql->cause.text);
}

bool repository_holds(const struct repository *repository, const struct package_records *packages)
{
	if (!repository->section || sql_status(&repository->sql) < 0 ||
	    packages->count != repository->packages.count)
		return false;
	for (size_t i = 0; i < packages->count; i++)
		if (package_compare(packages->items[i], &repository->packages.items[i]) != 0)
			return false;
	return true;
}

int repository_serve(const struct context *ctx, const struct repository *repository,
		     struct search_path *path)
{
	return search_path_add_tables(ctx, path, repository->path, &repository_format, TREE_ROOT);
}

void repository_close(struct repository *repository)
{
	for (size_t i = 0; i < repository->packages.count; i++)
		package_record_release(&repository->packages.items[i]);
	free(repository->packages.items);
	sqlite3_finalize(repository->section);
	sql_close(&repository->sql);
	free(repository->path);
	*repository = (struct repository){ 0 };
}
