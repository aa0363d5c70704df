#include "repo/save.h"

#include "base/text.h"
#include "repo/names.h"
#include "repo/repository.h"

enum package_standing package_standing(const struct package_record *package,
				       const struct package_record *previous)
{
	if (previous && package->name && streq(previous->name, package->name))
		return STANDING_SUPERSEDED;
	return package->damage ? STANDING_SKIPPED : STANDING_CURRENT;
}

/* A value that is left zero is NULL. */
static struct sql_value text_or_null(const char *text)
{
	return text ? sql_value_text(span_of(text)) : (struct sql_value){ 0 };
}

/* Of one that is superseded, an earlier run may have learned more than a first one would. */
static void save_package(struct sql *sql, sqlite3_stmt *insert, int64_t id,
			 const struct package_record *package, enum package_standing standing)
{
	const bool is_current = standing == STANDING_CURRENT;
	const struct sql_value none = { 0 };
	const struct sql_value values[] = {
		sql_value_number(id),
		text_or_null(package->file),
		sql_value_number((int64_t)package->size),
		sql_value_blob(HASH_SPAN(package->digest)),
		sql_value_number(package->format),
		text_or_null(package->name),
		text_or_null(package->version),
		text_or_null(package->architecture),
		standing == STANDING_SKIPPED ? text_or_null(package->damage) : none,
		is_current ? sql_value_text(buffer_span(&package->relations)) : none,
		is_current ? sql_value_blob(buffer_span(&package->links)) : none,
		is_current ? sql_value_blob(buffer_span(&package->scripts)) : none,
		is_current ? sql_value_blob(buffer_span(&package->modes)) : none,
	};

	sql_insert_checked(sql, insert, values, ARRAY_SIZE(values));
}

static void save_file(struct sql *sql, sqlite3_stmt *insert, int64_t id, int64_t package,
		      const struct packaged_file *file)
{
	const struct sql_value values[] = {
		sql_value_number(id),
		sql_value_number(package),
		text_or_null(file->path),
		sql_value_number(file->source.contents),
		sql_value_number((int64_t)file->source.size),
		sql_value_blob(HASH_SPAN(file->source.digest)),
	};

	sql_insert_checked(sql, insert, values, ARRAY_SIZE(values));
}

/* Adds those that are current to CURRENT. */
static int save_packages(struct sql *sql, const struct package_records *packages,
			 struct package_records *current)
{
	_cleanup_statement_ sqlite3_stmt *of_package = sql_prepare(
		sql, "INSERT INTO package VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
	_cleanup_statement_ sqlite3_stmt *of_file =
		sql_prepare(sql, "INSERT INTO library VALUES(?, ?, ?, ?, ?, ?, ?)");
	int64_t row = 0;

	for (size_t i = 0; i < packages->count; i++) {
		const struct package_record *package = packages->items[i];
		enum package_standing standing = package_standing(
			package, current->count > 0 ? current->items[current->count - 1] : NULL);

		save_package(sql, of_package, (int64_t)i + 1, package, standing);
		if (standing != STANDING_CURRENT)
			continue;
		if (package_records_add(current, package) < 0)
			return -ENOMEM;
		for (size_t j = 0; j < package->files.count; j++)
			save_file(sql, of_file, ++row, (int64_t)i + 1, &package->files.items[j]);
	}
	return 0;
}

static int save_sections(const struct context *ctx, struct sql *sql,
			 const struct package_records *current, enum skeleton_section section)
{
	_cleanup_statement_ sqlite3_stmt *insert =
		sql_prepare(sql, "INSERT INTO section VALUES(?, ?, ?)");
	_cleanup_buffer_ struct buffer bytes = { 0 };
	int64_t row = 0;

	for (size_t i = 0; i < current->count; i++) {
		for (size_t j = 0; j < current->items[i]->files.count; j++) {
			const struct skeleton_source *source =
				&current->items[i]->files.items[j].source;
			struct cause cause;
			int r = source->read(source, section, &bytes, &cause);

			if (r < 0)
				return log_cause(ctx, r, current->items[i]->file, &cause);
			sql_insert_checked(
				sql, insert,
				(struct sql_value[]){ sql_value_number(section_id(++row, section)),
						      sql_value_blob(buffer_span(&bytes)) },
				2);
		}
	}
	return 0;
}

int repository_save(const struct context *ctx, const struct package_records *packages,
		    enum repository_use use, const struct lock *lock)
{
	_cleanup_(package_records_release) struct package_records current = { 0 };
	_cleanup_sql_ struct sql sql = { 0 };
	int r = sql_create_large(ctx, &sql, &repository_format, lock);

	if (r >= 0)
		r = save_packages(&sql, packages, &current);
	for (enum skeleton_section section = 0; r >= 0 && section < SECTION_COUNT; section++)
		r = save_sections(ctx, &sql, &current, section);
	if (r >= 0 && use == FOR_QUERIES)
		r = names_save(ctx, &current, &sql);
	return r < 0 ? r : sql_save(ctx, &sql, lock);
}
