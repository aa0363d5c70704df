/* Loads and saves records. */
#include "base/sql.h"
#include "base/text.h"
#include "cds/record.h"

static const struct sql_format format = {
	.name = "an archive's record",
	.application_id = 0x4a434453, /* JCDS */
	.version = 2,
	.schema = "CREATE TABLE archive(kind TEXT, main TEXT, jdk_home TEXT, jdk_feature INTEGER,"
		  " jdk_fingerprint BLOB, digest BLOB, previous BLOB, place BLOB, checked BLOB,"
		  " recipe BLOB);"
		  "CREATE TABLE flag(position INTEGER PRIMARY KEY, text TEXT, layout INTEGER);"
		  "CREATE TABLE jar(position INTEGER PRIMARY KEY, name TEXT, size INTEGER,"
		  " digest BLOB, module INTEGER);"
		  "CREATE TABLE content(jar INTEGER PRIMARY KEY, digest BLOB, shared INTEGER);"
		  "CREATE TABLE about(name TEXT, history BLOB, classes INTEGER);"
		  "CREATE TABLE slot(position INTEGER PRIMARY KEY, jar INTEGER);",
};

static void read_digest(struct sql *sql, sqlite3_stmt *row, int column, struct digest *digest)
{
	sql_fixed(sql, row, column, digest->bytes, sizeof(digest->bytes));
}

static int load_archive(struct sql *sql, struct cds_record *record)
{
	_cleanup_statement_ sqlite3_stmt *row = sql_prepare(
		sql, "SELECT kind, main, jdk_home, jdk_feature, jdk_fingerprint, digest,"
		     " previous, place, checked, recipe FROM archive");

	if (!sql_step(sql, row))
		return sql_damaged(sql, "it describes no archive");
	while (!streq(jsa_kind_name(record->kind), sql_text(sql, row, 0)))
		if (record->kind++ == JSA_AOT)
			return sql_damaged(sql, "an unknown kind of archive");

	record->main = strdup(sql_text(sql, row, 1));
	record->jdk_home = strdup(sql_text(sql, row, 2));
	record->jdk_feature = (unsigned)sqlite3_column_int(row, 3);
	read_digest(sql, row, 4, &record->jdk_fingerprint);
	read_digest(sql, row, 5, &record->archive_digest);
	read_digest(sql, row, 6, &record->previous_archive_digest);
	read_digest(sql, row, 7, &record->paths_digest);
	read_digest(sql, row, 8, &record->checked_stat_digest);
	read_digest(sql, row, 9, &record->class_list_digest);
	return record->main && record->jdk_home ? sql_status(sql) : -ENOMEM;
}

static int load_flags(struct sql *sql, struct cds_record *record)
{
	_cleanup_statement_ sqlite3_stmt *row =
		sql_prepare(sql, "SELECT text, layout FROM flag ORDER BY position");

	while (sql_step(sql, row))
		if (strings_add(&record->shaping, sql_text(sql, row, 0)) < 0 ||
		    (sqlite3_column_int(row, 1) &&
		     strings_add(&record->layout, sql_text(sql, row, 0)) < 0))
			return -ENOMEM;
	strings_sort(&record->layout);
	return sql_status(sql);
}

static int load_jars(struct sql *sql, struct cds_record *record)
{
	_cleanup_statement_ sqlite3_stmt *row =
		sql_prepare(sql, "SELECT name, size, digest, module FROM jar ORDER BY position");

	while (sql_step(sql, row)) {
		struct recorded_jar *added = ARRAY_ADD(&record->jars);
		struct jar_identity *jar;

		if (!added)
			return -ENOMEM;
		jar = &added->id;
		jar->name = strdup(sql_text(sql, row, 0));
		if (!jar->name)
			return -ENOMEM;
		jar->size = (uint64_t)sqlite3_column_int64(row, 1);
		read_digest(sql, row, 2, &jar->digest);
		jar->is_module = sqlite3_column_int(row, 3);
	}
	return sql_status(sql);
}

/* Version 1 has neither of the next two tables. */
static int load_about(struct sql *sql, struct cds_record *record)
{
	_cleanup_statement_ sqlite3_stmt *row =
		sql_has_table(sql, "about")
			? sql_prepare(sql, "SELECT name, history, classes FROM about")
			: NULL;
	bool found = row && sql_step(sql, row);

	record->name = strdup(found ? sql_text(sql, row, 0) : record->main);
	if (found) {
		read_digest(sql, row, 1, &record->history_key);
		record->classes = (uint64_t)sqlite3_column_int64(row, 2);
	}
	return record->name ? sql_status(sql) : -ENOMEM;
}

static int load_contents(struct sql *sql, struct cds_record *record)
{
	_cleanup_statement_ sqlite3_stmt *row = NULL;

	if (!sql_has_table(sql, "content"))
		return sql_status(sql);
	row = sql_prepare(sql, "SELECT jar, digest, shared FROM content");
	while (sql_step(sql, row)) {
		size_t index = (size_t)sqlite3_column_int64(row, 0);

		if (index >= record->jars.count)
			return sql_damaged(sql, "a digest is of no jar");
		read_digest(sql, row, 1, &record->jars.items[index].id.content);
		record->jars.items[index].shared = sqlite3_column_int(row, 2);
	}
	return sql_status(sql);
}

static int load_slots(struct sql *sql, struct cds_record *record)
{
	_cleanup_statement_ sqlite3_stmt *row =
		sql_prepare(sql, "SELECT jar FROM slot ORDER BY position");

	while (sql_step(sql, row)) {
		int *slot = ARRAY_ADD(&record->slots);

		if (!slot)
			return -ENOMEM;
		*slot = sqlite3_column_int(row, 0);
		if (*slot != NO_JAR && (size_t)*slot >= record->jars.count)
			return sql_damaged(sql, "a slot names no jar");
	}
	return sql_status(sql);
}

int cds_record_load(struct cds_record *record, const char *archive, struct cause *cause)
{
	static int (*const tables[])(struct sql *, struct cds_record *) = {
		load_archive, load_flags, load_jars, load_about, load_contents, load_slots
	};
	_cleanup_free_ char *path = text_format("%s" RECORD_SUFFIX, archive);
	_cleanup_sql_ struct sql sql = { 0 };
	int r = path ? sql_open(&sql, path, &format) : -ENOMEM;

	if (r >= 0)
		r = sql_verify(&sql);
	for (size_t i = 0; r >= 0 && i < ARRAY_SIZE(tables); i++)
		r = tables[i](&sql, record);
	if (r < 0)
		return cause_set(cause, r, "its record, %s" RECORD_SUFFIX ": %s", archive,
				 sql.cause.text);
	return 0;
}

static void save_archive(struct sql *sql, const struct cds_record *record)
{
	_cleanup_statement_ sqlite3_stmt *row =
		sql_prepare(sql, "INSERT INTO archive VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");

	sql_bind_text(row, 1, jsa_kind_name(record->kind));
	sql_bind_text(row, 2, record->main);
	sql_bind_text(row, 3, record->jdk_home);
	sqlite3_bind_int64(row, 4, record->jdk_feature);
	sql_bind_blob(row, 5, HASH_SPAN(record->jdk_fingerprint));
	sql_bind_blob(row, 6, HASH_SPAN(record->archive_digest));
	sql_bind_blob(row, 7, HASH_SPAN(record->previous_archive_digest));
	sql_bind_blob(row, 8, HASH_SPAN(record->paths_digest));
	sql_bind_blob(row, 9, HASH_SPAN(record->checked_stat_digest));
	sql_bind_blob(row, 10, HASH_SPAN(record->class_list_digest));
	sql_step(sql, row);
}

static void save_about(struct sql *sql, const struct cds_record *record)
{
	_cleanup_statement_ sqlite3_stmt *row =
		sql_prepare(sql, "INSERT INTO about VALUES(?, ?, ?)");

	sql_bind_text(row, 1, record->name);
	sql_bind_blob(row, 2, HASH_SPAN(record->history_key));
	sqlite3_bind_int64(row, 3, (int64_t)record->classes);
	sql_step(sql, row);
}

static void save_lists(struct sql *sql, const struct cds_record *record)
{
	_cleanup_statement_ sqlite3_stmt *flag =
		sql_prepare(sql, "INSERT INTO flag VALUES(?, ?, ?)");
	_cleanup_statement_ sqlite3_stmt *jar =
		sql_prepare(sql, "INSERT INTO jar VALUES(?, ?, ?, ?, ?)");
	_cleanup_statement_ sqlite3_stmt *content =
		sql_prepare(sql, "INSERT INTO content VALUES(?, ?, ?)");
	_cleanup_statement_ sqlite3_stmt *slot = sql_prepare(sql, "INSERT INTO slot VALUES(?, ?)");

	for (size_t i = 0; i < record->shaping.count; i++) {
		sqlite3_bind_int64(flag, 1, (int64_t)i);
		sql_bind_text(flag, 2, record->shaping.items[i]);
		sqlite3_bind_int(flag, 3,
				 strings_contain(&record->layout, record->shaping.items[i]));
		sql_step(sql, flag);
	}
	for (size_t i = 0; i < record->jars.count; i++) {
		const struct jar_identity *id = &record->jars.items[i].id;

		sqlite3_bind_int64(jar, 1, (int64_t)i);
		sql_bind_text(jar, 2, id->name);
		sqlite3_bind_int64(jar, 3, (int64_t)id->size);
		sql_bind_blob(jar, 4, HASH_SPAN(id->digest));
		sqlite3_bind_int(jar, 5, id->is_module);
		sql_step(sql, jar);
		sqlite3_bind_int64(content, 1, (int64_t)i);
		sql_bind_blob(content, 2, HASH_SPAN(id->content));
		sqlite3_bind_int(content, 3, record->jars.items[i].shared);
		sql_step(sql, content);
	}
	for (size_t i = 0; i < record->slots.count; i++) {
		sqlite3_bind_int64(slot, 1, (int64_t)i);
		sqlite3_bind_int(slot, 2, record->slots.items[i]);
		sql_step(sql, slot);
	}
}

int cds_record_save(const struct context *ctx, const struct cds_record *record, const char *archive)
{
	_cleanup_free_ char *path = text_format("%s" RECORD_SUFFIX, archive);
	_cleanup_lock_ struct lock lock = { 0 };
	_cleanup_sql_ struct sql sql = { 0 };
	int r = path ? lock_acquire(ctx, path, &lock) : -ENOMEM;

	if (r < 0)
		return r;
	sql_create(&sql, &format);
	save_archive(&sql, record);
	save_about(&sql, record);
	save_lists(&sql, record);
	return sql_save(ctx, &sql, &lock);
}
