#include "classdb/read/schema.h"

const struct sql_format classdb_format = {
	.name = "a class database",
	.application_id = 0x4a564d63, /* "JVMc" */
	.version = 2,
	.schema =
		"CREATE TABLE file(id INTEGER PRIMARY KEY, path TEXT, contents INT, size INT,"
		" digest BLOB, list_digest BLOB, path_crc INT);"
		"CREATE TABLE block(last TEXT UNIQUE, items BLOB, items_crc INT);"
		"CREATE TABLE binding(md5 BLOB PRIMARY KEY, name TEXT, file INT, crc INT, size INT)"
		" WITHOUT ROWID;"
		"CREATE TABLE gcj(capacity INT);",
};

const char *kind_name(enum kind kind)
{
	static const char *const names[KIND_COUNT] = { "jar", "jar", "jni", "gcj", "aot" };

	return names[kind];
}

int classdb_failed(const struct context *ctx, const char *path, const struct sql *sql)
{
	if (sql->error != -EBADMSG && sql->error != -ENOEXEC)
		return log_cause(ctx, sql->error, path, &sql->cause);
	return log_error(ctx, sql->error, "%s: %s; run make or 'jvmdb index' to rebuild it", path,
			 sql->cause.text);
}
