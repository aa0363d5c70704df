#include "classdb/read/schema.h"

#include "base/text.h"

const struct sql_format classdb_format = {
	.name = "a class database",
	.application_id = 0x4a564d63, /* "JVMc" */
	.version = 3,
	.schema = CLASSDB_NAME_TABLES "CREATE TABLE gcj(capacity INT);",
};

bool scope_is_private(struct index_scope scope, const char *path)
{
	const char *slash = strchr(path, '/');

	/* The first slash of a nested jar is that of its mark, and a binding's is at the start. */
	return (scope_flags(scope) & SCOPE_PRIVATE) && slash && slash > path && slash[-1] != '!' &&
	       !starts_with(path, "../");
}

/* The one column of version 2 is SCOPE_NESTED, as asked. */
struct index_scope scope_load(struct sql *sql)
{
	_cleanup_statement_ sqlite3_stmt *row =
		sql->version > 1 ? sql_prepare(sql, "SELECT *, 0 FROM scope") : NULL;

	if (!row || !sql_step(sql, row))
		return (struct index_scope){ 0 };
	return (struct index_scope){ (unsigned)sqlite3_column_int(row, 0),
				     (unsigned)sqlite3_column_int(row, 1) };
}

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
