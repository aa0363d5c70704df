/* The format of classes.db, which classes.db(5) describes. The numbers here are stored. */
#pragma once

#include "base/sql.h"

#define CLASSDB_NAME "classes.db"
#define CLASSDB_GCJ_NAME "gcj.so.db"

enum kind {
	KIND_CLASS = 0,
	KIND_RESOURCE = 1,
	KIND_JNI = 2,
	KIND_GCJ = 3,
	KIND_AOT = 4,
	KIND_COUNT,
};

/* What a file is. One that only gcj-dbtool's bindings name is neither. */
enum contents {
	CONTENTS_JAR = 1,
	CONTENTS_ELF = 2,
	CONTENTS_NESTED = 4, /* a jar or a class folder inside another file */
	/* Only a database in memory has these. */
	CONTENTS_DIRECTORY = 8,
	CONTENTS_MODULE = 16,
	/* Only a repository has this: a package's file that no directory's database would have. */
	CONTENTS_UNLISTED = 32,
};

/* The tables that a search reads. */
#define CLASSDB_NAME_TABLES                                                                  \
	"CREATE TABLE file(id INTEGER PRIMARY KEY, path TEXT, contents INT, size INT,"       \
	" digest BLOB, list_digest BLOB, path_crc INT);"                                     \
	"CREATE TABLE block(last TEXT UNIQUE, items BLOB, items_crc INT);"                   \
	"CREATE TABLE binding(md5 BLOB PRIMARY KEY, name TEXT, file INT, crc INT, size INT)" \
	" WITHOUT ROWID;"

extern const struct sql_format classdb_format;
/* What the later versions add. A database is written in the first version that will do. */
#define CLASSDB_PREFERRED "CREATE TABLE preferred(file INTEGER PRIMARY KEY, place INT);"
#define CLASSDB_SCOPE_2 "CREATE TABLE scope(nested INT);"
#define CLASSDB_SCOPE_3 "CREATE TABLE scope(asked INT, configured INT);"

/* What a database covers besides the files of its directory. */
enum scope_flag {
	SCOPE_NESTED = 1,
	SCOPE_RECURSIVE = 2,
	/* The subdirectories, as packages' own places: they are no part of the ext directory. */
	SCOPE_PRIVATE = 4,
};

struct index_scope {
	unsigned asked;      /* by the options of index */
	unsigned configured; /* by the system, which may take it back */
};

static inline unsigned scope_flags(struct index_scope scope)
{
	unsigned flags = scope.asked | scope.configured;

	return flags & SCOPE_RECURSIVE ? flags & ~(unsigned)SCOPE_PRIVATE : flags;
}

/* Whether the file at PATH, relative to its database, is there only by SCOPE_PRIVATE. */
bool scope_is_private(struct index_scope scope, const char *path);
/* A failure is SQL's status. */
struct index_scope scope_load(struct sql *sql);

/* "jar" for both classes and resources, "jni", "gcj" or "aot". */
const char *kind_name(enum kind kind);

/* Logs why the database at PATH cannot be read, and the way out. Returns its status. */
int classdb_failed(const struct context *ctx, const char *path, const struct sql *sql);
