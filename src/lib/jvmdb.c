/* The public API. */
#include "jvmdb.h"

#include "base/mutex.h"
#include "classdb/read/listing.h"
#include "format/classfile.h"
#include "lib/loaded.h"

struct jvmdb {
	struct context ctx;
	jvmdb_logger *logger;
	void *data;
	/* Guards what follows. It is not held over dlopen(), whose constructors may call us. */
	pthread_mutex_t mutex;
	struct search_path path;
	ARRAY(struct loaded) libraries;
};

DEFINE_CLEANUP(struct jvmdb *, jvmdb_close)

static void forward_message(void *data, enum log_level level, const char *message)
{
	const struct jvmdb *db = data;

	if (db->logger && level != LEVEL_INFO)
		db->logger(db->data, message);
}

int jvmdb_open(const char *path, jvmdb_logger *logger, void *data, struct jvmdb **out)
{
	_cleanup_(jvmdb_closep) struct jvmdb *db = malloc(sizeof(*db));
	_cleanup_strings_ struct strings places = { 0 };
	int r;

	*out = NULL;
	if (!db)
		return -ENOMEM;
	*db = (struct jvmdb){
		.ctx = { .log = forward_message, .data = db },
		.logger = logger,
		.data = data,
		.mutex = PTHREAD_MUTEX_INITIALIZER,
		.path.unmapped = true,
	};

	r = listing_places(path, &places);
	for (size_t i = 0; r >= 0 && i < places.count; i++)
		if (places.count == 1 || file_exists(places.items[i]))
			r = search_path_add(&db->ctx, &db->path, places.items[i]);
	if (r < 0)
		return r;
	*out = TAKE_PTR(db);
	return 0;
}

void jvmdb_close(struct jvmdb *db)
{
	if (!db)
		return;
	for (size_t i = 0; i < db->libraries.count; i++)
		loaded_release(&db->libraries.items[i]);
	free(db->libraries.items);
	search_path_close(&db->path);
	free(db);
}

/* Returns as jvmdb_resolve() does, with the name as it is stored in CLASS. */
static int resolve(struct jvmdb *db, const char *name, unsigned kinds, struct buffer *class,
		   const struct recorded_file **record)
{
	static const unsigned public_kinds[KIND_COUNT] = {
		[KIND_CLASS] = JVMDB_JAR,
		[KIND_JNI] = JVMDB_JNI,
		[KIND_GCJ] = JVMDB_GCJ,
		[KIND_AOT] = JVMDB_AOT,
	};
	_cleanup_providers_ struct providers found = { 0 };
	LOCK_SCOPE(&db->mutex);
	int r;

	class_name_append(class, span_of(name));
	r = class->failed ? -ENOMEM : search_name(&db->ctx, &db->path, buffer_text(class), &found);
	if (r < 0)
		return r;

	providers_sort(&found);
	for (size_t i = 0; i < found.count; i++) {
		*record = found.items[i].file;
		if (public_kinds[found.items[i].kind] & kinds)
			return (int)public_kinds[found.items[i].kind];
	}
	return 0;
}

int jvmdb_resolve(struct jvmdb *db, const char *name, unsigned kinds, const char **file)
{
	_cleanup_buffer_ struct buffer class = { 0 };
	const struct recorded_file *record = NULL;
	int kind = resolve(db, name, kinds, &class, &record);

	if (file)
		*file = kind > 0 ? record->path : NULL;
	return kind;
}

/*
 * Copies the library of RECORD to OUT, which only borrows. If there is none yet, FRESH is taken
 * over, or if that is closed it gives -ENOENT.
 */
static int share_library(struct jvmdb *db, const struct recorded_file *record, struct loaded *fresh,
			 struct loaded *out)
{
	LOCK_SCOPE(&db->mutex);
	struct loaded *added;

	for (size_t i = 0; i < db->libraries.count; i++) {
		*out = db->libraries.items[i];
		if (out->record == record)
			return 0;
	}
	if (!fresh->handle)
		return -ENOENT;
	added = ARRAY_ADD(&db->libraries);
	if (!added)
		return -ENOMEM;
	*out = *added = *fresh;
	*fresh = (struct loaded){ 0 };
	return 0;
}

int jvmdb_load(struct jvmdb *db, const char *name, unsigned kinds, void **handle, void **symbol)
{
	_cleanup_buffer_ struct buffer class = { 0 };
	_cleanup_loaded_ struct loaded fresh = { 0 };
	const struct recorded_file *record = NULL;
	struct loaded library = { 0 };
	int kind = resolve(db, name, kinds & ~(unsigned)JVMDB_JAR, &class, &record);
	int r = kind;

	if (kind > 0)
		r = share_library(db, record, &fresh, &library);
	if (kind > 0 && r == -ENOENT) {
		r = loaded_open(&db->ctx, record, &fresh);
		if (r >= 0)
			r = share_library(db, record, &fresh, &library);
	}

	if (handle)
		*handle = kind > 0 && r >= 0 ? library.handle : NULL;
	if (symbol)
		*symbol = r >= 0 && kind == JVMDB_GCJ ? loaded_class(&library, buffer_text(&class))
						      : NULL;
	return r < 0 ? r : kind;
}
