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
};

extern const struct sql_format classdb_format;
/* What version 2 adds. A database that needs none of it is written as version 1. */
#define CLASSDB_SCHEMA_2                                               \
	"CREATE TABLE preferred(file INTEGER PRIMARY KEY, place INT);" \
	"CREATE TABLE scope(nested INT);"

/* "jar" for both classes and resources, "jni", "gcj" or "aot". */
const char *kind_name(enum kind kind);

/* Logs why the database at PATH cannot be read, and the way out. Returns its status. */
int classdb_failed(const struct context *ctx, const char *path, const struct sql *sql);
