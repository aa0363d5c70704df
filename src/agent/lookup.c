#include "agent/lookup.h"

#include <search.h>

#include "base/path.h"
#include "base/text.h"
#include "classdb/read/listing.h"
#include "classdb/read/stale.h"
#include "format/classfile.h"
#include "java/jar-path.h"

static void complain_once(void *data, enum log_level level, const char *message)
{
	struct lookup *lookup = data;

	(void)level;
	if (!lookup->complained)
		log_warning(lookup->ctx, "%s", message);
	lookup->complained = true;
}

void lookup_init(struct lookup *lookup, const struct context *ctx, unsigned release)
{
	*lookup = (struct lookup){
		.ctx = ctx,
		.release = release,
		.mutex = PTHREAD_MUTEX_INITIALIZER,
		.path = { .unmapped = true, .as_ext = true },
		.quiet_ctx = { .log = complain_once, .data = lookup },
	};
}

static int add_place(struct lookup *lookup, const char *place)
{
	_cleanup_free_ char *real = realpath(place, NULL);
	_cleanup_free_ char *directory = NULL;
	size_t count = lookup->path.count;
	int r;

	/* As with java.ext.dirs of old, a directory need not exist. */
	if (!real)
		return errno == ENOMEM ? -ENOMEM : 0;
	directory = is_directory(real) ? strdup(real) : path_directory(real);
	if (!directory)
		return -ENOMEM;

	r = search_path_add(&lookup->quiet_ctx, &lookup->path, real);
	if (r >= 0 && lookup->path.count > count)
		r = stale_check_directory(&lookup->quiet_ctx, &lookup->path.items[count]);
	lookup->stale |= r < 0;
	return strings_contain(&lookup->directories, directory)
		       ? 0
		       : strings_take(&lookup->directories, TAKE_PTR(directory));
}

int lookup_add(struct lookup *lookup, const char *text)
{
	_cleanup_strings_ struct strings places = { 0 };
	int r = listing_places(text, &places);

	for (size_t i = 0; r >= 0 && i < places.count; i++)
		r = add_place(lookup, places.items[i]);
	return r;
}

int lookup_all_jars(const struct lookup *lookup, struct strings *jars)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < lookup->directories.count; i++)
		r = listing_jars(lookup->directories.items[i], jars);
	return r;
}

static int compare_addresses(const void *a, const void *b)
{
	return COMPARE((uintptr_t)a, (uintptr_t)b);
}

static int check_file(struct lookup *lookup, const struct recorded_file *record)
{
	_cleanup_file_ struct file file = FILE_CLOSED;
	_cleanup_zip_ struct zip zip = { 0 };
	int r;

	if (tfind(record, &lookup->checked, compare_addresses))
		return 0;
	r = stale_open(&lookup->quiet_ctx, record, &file, &zip);
	if (r < 0)
		return r;
	return tsearch(record, &lookup->checked, compare_addresses) ? 0 : -ENOMEM;
}

bool lookup_unchanged(struct lookup *lookup, const struct recorded_file *record)
{
	LOCK_SCOPE(&lookup->mutex);

	return check_file(lookup, record) >= 0;
}

/* A database has no rows for directories, but a jar that has one has something in it. */
static int search_directory(struct lookup *lookup, const char *name, struct providers *found)
{
	_cleanup_free_ char *prefix = text_format("%s%s", name, ends_with(name, "/") ? "" : "/");
	_cleanup_buffer_ struct buffer package = { 0 };
	int r;

	if (!prefix)
		return -ENOMEM;
	r = search_prefix(&lookup->quiet_ctx, &lookup->path, prefix, found);
	if (r < 0 || strchr(name, '.'))
		return r;
	class_name_append(&package, span_of(prefix));
	return package.failed ? -ENOMEM
			      : search_prefix(&lookup->quiet_ctx, &lookup->path,
					      buffer_text(&package), found);
}

static int search_entry(struct lookup *lookup, const char *name, struct providers *found)
{
	_cleanup_buffer_ struct buffer class = { 0 };
	struct span stem;
	int r;

	if (jar_path_is_class(span_of(name), &stem)) {
		class_name_append(&class, stem);
		return class.failed ? -ENOMEM
				    : search_name(&lookup->quiet_ctx, &lookup->path,
						  buffer_text(&class), found);
	}
	r = search_name(&lookup->quiet_ctx, &lookup->path, name, found);
	return r < 0 || found->count > 0 ? r : search_directory(lookup, name, found);
}

static int compare_ranks(const void *a, const void *b)
{
	return COMPARE(((const struct provider *)a)->file->rank,
		       ((const struct provider *)b)->file->rank);
}

static int indexed_jars(struct lookup *lookup, const char *name, size_t limit, struct strings *jars)
{
	_cleanup_providers_ struct providers found = { 0 };
	const struct recorded_file *last = NULL;
	int r = search_entry(lookup, name, &found);

	ARRAY_SORT(&found, compare_ranks);
	for (size_t i = 0; r >= 0 && i < found.count && jars->count < limit; i++) {
		const struct provider *provider = &found.items[i];

		if (provider->file == last || provider->release > lookup->release ||
		    (provider->kind != KIND_CLASS && provider->kind != KIND_RESOURCE))
			continue;
		last = provider->file;
		r = check_file(lookup, last);
		if (r < 0)
			return r;
		r = strings_add(jars, last->path);
	}
	return r;
}

int lookup_jars(struct lookup *lookup, const char *name, size_t limit, struct strings *jars)
{
	LOCK_SCOPE(&lookup->mutex);
	int r = 0;

	if (!lookup->stale) {
		r = indexed_jars(lookup, name, limit, jars);
		if (r >= 0 || r == -ENOMEM)
			return r;
		strings_release(jars);
		lookup->stale = true;
	}

	r = lookup->all_jars.count == 0 ? lookup_all_jars(lookup, &lookup->all_jars) : 0;
	for (size_t i = 0; r >= 0 && i < MIN(limit, lookup->all_jars.count); i++)
		r = strings_add(jars, lookup->all_jars.items[i]);
	return r;
}

static bool is_jni(const struct provider *provider, const struct provider *previous,
		   const void *data)
{
	(void)previous;
	(void)data;
	return provider->kind == KIND_JNI;
}

int lookup_natives(struct lookup *lookup, const char *class, struct providers *libraries)
{
	LOCK_SCOPE(&lookup->mutex);
	int r = search_name(&lookup->quiet_ctx, &lookup->path, class, libraries);

	providers_filter(libraries, is_jni, NULL);
	providers_sort(libraries);
	return r;
}
