#include "cds/cache/memo.h"

#include <sys/vfs.h>

#include "base/sql.h"

/* As statfs(2) numbers them. */
enum {
	OVERLAY_FILE_SYSTEM = 0x794c7630,
	FAT_FILE_SYSTEM = 0x4d44,
	EXFAT_FILE_SYSTEM = 0x2011bab0,
};

/* Besides the facts of a run, a memo keeps those of the same program in a few other places. */
enum {
	OTHER_PLACES = 2,
	SPARE_FACTS = 16,
};

static const struct sql_format format = {
	.name = "a memo of jars",
	.application_id = 0x4a4d454d, /* JMEM */
	.version = 1,
	.schema = "CREATE TABLE jar(stat BLOB, size INTEGER, directory BLOB, content BLOB,"
		  " traits INTEGER, class_path TEXT, main_class TEXT);",
};

/*
 * Class paths whose entries have the same names share one, so that a new directory adds no file.
 * Another release of jvmdb may find other traits, so it has memos of its own.
 */
static char *memo_path(const struct cache *cache, const char *class_path)
{
	struct digest key = digest_of(span_of(PACKAGE_VERSION));

	for (struct span rest = span_of(class_path); rest.size > 0;) {
		struct span entry = span_split(&rest, ':');
		struct span name = entry;

		while (entry.size > 0)
			name = span_split(&entry, '/');
		key = digest_chain(key, digest_of(name));
	}
	return cache_path(cache, key, NULL, SUFFIX_MEMO);
}

static int load_facts(struct sql *sql, struct jar_memo *memo)
{
	_cleanup_statement_ sqlite3_stmt *row = sql_prepare(sql, "SELECT * FROM jar");

	while (sql_step(sql, row)) {
		struct jar_facts *facts = ARRAY_ADD(&memo->facts);

		if (!facts)
			return -ENOMEM;
		sql_fixed(sql, row, 0, facts->stat_digest.bytes, sizeof(struct digest));
		facts->size = (uint64_t)sqlite3_column_int64(row, 1);
		sql_fixed(sql, row, 2, facts->directory.bytes, sizeof(struct digest));
		sql_fixed(sql, row, 3, facts->content.bytes, sizeof(struct digest));
		facts->traits = (unsigned)sqlite3_column_int(row, 4);
		facts->class_path = strdup(sql_text(sql, row, 5));
		facts->main_class = strdup(sql_text(sql, row, 6));
		facts->settled = true;
		if (!facts->class_path || !facts->main_class)
			return -ENOMEM;
	}
	return sql_status(sql);
}

/* The lower layers of an overlay can be replaced under its upper one. */
static void find_home(const struct cache *cache, struct jar_memo *memo)
{
	struct statfs system;
	struct stat status;

	if (stat(cache->directory, &status) < 0 || statfs(cache->directory, &system) < 0)
		return;
	memo->home = status.st_dev;
	memo->has_home = status.st_ctim.tv_nsec != 0 && system.f_type != OVERLAY_FILE_SYSTEM &&
			 system.f_type != FAT_FILE_SYSTEM && system.f_type != EXFAT_FILE_SYSTEM;
}

void memo_load(const struct cache *cache, const char *class_path, struct jar_memo *memo)
{
	_cleanup_free_ char *path = cache->directory ? memo_path(cache, class_path) : NULL;
	_cleanup_sql_ struct sql sql = { 0 };

	if (path && cache_trusts(path) &&
	    (sql_open(&sql, path, &format) < 0 || sql_verify(&sql) < 0 ||
	     load_facts(&sql, memo) < 0))
		jar_memo_release(memo);
	if (path)
		find_home(cache, memo);
}

static void save_facts(struct sql *sql, const struct jar_memo *memo)
{
	_cleanup_statement_ sqlite3_stmt *row =
		sql_prepare(sql, "INSERT INTO jar VALUES(?, ?, ?, ?, ?, ?, ?)");
	size_t others = 0, room = SPARE_FACTS;

	for (size_t i = 0; i < memo->facts.count; i++) {
		others += !memo->facts.items[i].asked;
		room += memo->facts.items[i].asked ? OTHER_PLACES : 0;
	}
	for (size_t i = 0; i < memo->facts.count; i++) {
		const struct jar_facts *facts = &memo->facts.items[i];

		/* The oldest come first. */
		if (facts->asked ? !facts->settled : others-- > room)
			continue;
		sql_bind_blob(row, 1, HASH_SPAN(facts->stat_digest));
		sqlite3_bind_int64(row, 2, (int64_t)facts->size);
		sql_bind_blob(row, 3, HASH_SPAN(facts->directory));
		sql_bind_blob(row, 4, HASH_SPAN(facts->content));
		sqlite3_bind_int64(row, 5, facts->traits);
		sql_bind_text(row, 6, facts->class_path);
		sql_bind_text(row, 7, facts->main_class);
		sql_step(sql, row);
	}
}

int memo_save(const struct context *ctx, const struct cache *cache, const char *class_path,
	      const struct jar_memo *memo)
{
	_cleanup_free_ char *path = NULL;
	_cleanup_lock_ struct lock lock = { 0 };
	_cleanup_sql_ struct sql sql = { 0 };
	int r;

	if (!memo->learned || !cache_has_room(cache))
		return 0;
	path = memo_path(cache, class_path);
	r = path ? lock_acquire(ctx, path, &lock) : -ENOMEM;
	if (r < 0)
		return r;
	sql_create(&sql, &format);
	save_facts(&sql, memo);
	return sql_save(ctx, &sql, &lock);
}
