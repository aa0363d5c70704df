/*
 * libjvmdb: finds the library that holds a Java class, and loads it. See libjvmdb(3).
 *
 * Threads may share a handle. The library keeps no other state and prints nothing. A function that
 * fails returns a negative errno, and passes the reason to the handle's logger.
 */
#ifndef JVMDB_H
#define JVMDB_H

#ifdef __cplusplus
extern "C" {
#endif

struct jvmdb;

/* Kinds of provider, to be ORed together. Where several match, the first of this list wins. */
enum jvmdb_kind {
	JVMDB_JAR = 1 << 0,
	JVMDB_JNI = 1 << 1,
	JVMDB_GCJ = 1 << 2,
	JVMDB_AOT = 1 << 3
};

typedef void jvmdb_logger(void *data, const char *message);

/*
 * PATH is a colon-separated list of ext directories or databases, or NULL for $JVMDB_PATH and then
 * the system's. LOGGER may be NULL, and must not call the library.
 */
int jvmdb_open(const char *path, jvmdb_logger *logger, void *data, struct jvmdb **db);
/* Libraries stay loaded. DB may be NULL. */
void jvmdb_close(struct jvmdb *db);

/*
 * Finds the winning provider of the class NAME, as a.b.C or a/b/C, among KINDS, and opens no
 * library. Returns its kind, or 0 if there is none. *FILE lasts as long as DB. FILE may be NULL.
 */
int jvmdb_resolve(struct jvmdb *db, const char *name, unsigned kinds, const char **file);

/*
 * Resolves NAME among the shared libraries of KINDS, and returns likewise. On a hit it opens that
 * library with dlopen(), once, or gives -ESTALE if the file has changed since it was indexed.
 * *SYMBOL is the address of a gcj class's class$, and otherwise NULL. Either pointer may be NULL.
 */
int jvmdb_load(struct jvmdb *db, const char *name, unsigned kinds, void **handle, void **symbol);

#ifdef __cplusplus
}
#endif

#endif
