#include "image/layers/layer.h"

#include <fnmatch.h>
#include <limits.h>

#include "base/atomic.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "java/nested.h"
#include "jmods/repack/stream.h"

#define BASE_DIRECTORIES \
	"boot etc home media mnt opt root run srv tmp usr usr/* usr/local/* var var/*"

/* Has *TEXT point to the layer's own copy, unless it is NULL. */
static bool keep(struct layer *layer, const char **text)
{
	if (!*text || strings_add(&layer->texts, *text) < 0)
		return !*text;
	*text = layer->texts.items[layer->texts.count - 1];
	return true;
}

int layer_add(struct layer *layer, struct layer_entry entry)
{
	struct layer_entry *added;
	size_t *number;

	if (!entry.name ||
	    !(number = table_intern(&layer->numbers, span_of(entry.name), sizeof(*number))))
		return -ENOMEM;
	if (*number > 0)
		return 0;
	added = ARRAY_ADD(&layer->entries);
	if (!added)
		return -ENOMEM;
	*number = layer->entries.count;
	*added = entry;
	return keep(layer, &added->name) && keep(layer, &added->path) && keep(layer, &added->text)
		       ? 0
		       : -ENOMEM;
}

int layer_make_link(struct layer *layer, struct layer_entry *entry, const char *target)
{
	*entry = (struct layer_entry){ entry->name, NULL, S_IFLNK | 0777, target };
	return keep(layer, &entry->text) ? 0 : -ENOMEM;
}

static bool matches(struct span name, const char *pattern)
{
	return fnmatch(pattern, (const char *)name.data, FNM_PATHNAME) == 0;
}

int layer_add_place(struct layer *layer, const char *top, const char *prefix, const char *place)
{
	int r = 0;

	for (size_t end = 0; r >= 0 && end <= strlen(place); end++) {
		_cleanup_free_ char *name = NULL;
		_cleanup_free_ char *path = NULL;

		if (end > 0 && place[end] && place[end] != '/')
			continue;
		name = text_format("%s%s%.*s", prefix, end > 0 ? "/" : "", (int)end, place);
		path = end > 0 ? text_format("%s/%.*s", top, (int)end, place) : NULL;
		if (!name || (end > 0 && !path))
			return -ENOMEM;
		if ((path && !is_directory(path)) ||
		    !text_any_of(BASE_DIRECTORIES, matches, span_of(name)))
			r = layer_add(layer,
				      (struct layer_entry){ name, path, S_IFDIR | 0755, NULL });
	}
	return r;
}

struct layer_entry *layer_find(const struct layer *layer, struct span name)
{
	const size_t *number = table_get(&layer->numbers, name);

	return number ? &layer->entries.items[*number - 1] : NULL;
}

void layer_release(struct layer *layer)
{
	strings_release(&layer->texts);
	free(layer->entries.items);
	table_destroy(&layer->numbers, free);
}

static int filter_for(const char *name)
{
	static const struct {
		const char *suffix;
		int filter;
	} filters[] = {
		{ ".gz", ARCHIVE_FILTER_GZIP },
		{ ".tgz", ARCHIVE_FILTER_GZIP },
		{ ".xz", ARCHIVE_FILTER_XZ },
		{ ".zst", ARCHIVE_FILTER_ZSTD },
	};

	for (size_t i = 0; i < ARRAY_SIZE(filters); i++)
		if (ends_with(name, filters[i].suffix))
			return filters[i].filter;
	return ARCHIVE_FILTER_NONE;
}

/* 2 January 1980. To java a time of 0 means no file, and a zip has no earlier year in any zone. */
#define DEFAULT_TIME 315619200

int layer_time(const struct context *ctx, time_t *time)
{
	const char *text = getenv("SOURCE_DATE_EPOCH");

	if (text && (strlen(text) > 10 || text[strspn(text, "0123456789")]))
		return log_error(ctx, -EINVAL, "SOURCE_DATE_EPOCH=%s: not a number of seconds",
				 text);
	*time = text && *text ? (time_t)strtoll(text, NULL, 10) : DEFAULT_TIME;
	return 0;
}

struct tar {
	struct stream stream;
	struct archive *writer;
	time_t time;
	const struct layer *layer;
};

static void set_owner(const struct layer *layer, const char *name, mode_t mode,
		      struct archive_entry *entry)
{
	bool is_writable = layer->writable && path_within(name, layer->writable);
	bool is_users = !(mode & S_IROTH) ||
			(is_writable && S_ISREG(mode) && !nested_is_archive(span_of(name)));

	archive_entry_set_uid(entry, is_users ? layer->user : 0);
	archive_entry_set_gid(entry, archive_entry_uid(entry));
	if (is_writable && !is_users && S_ISDIR(mode)) {
		archive_entry_set_perm(entry, S_ISVTX | 0775);
		archive_entry_set_gid(entry, layer->user);
	}
}

static int put(const struct tar *tar, const struct layer_entry *from)
{
	_cleanup_entry_ struct archive_entry *entry = archive_entry_new();
	_cleanup_mapping_ struct mapping content = { 0 };
	struct stat status = { .st_mode = from->mode };
	char link[PATH_MAX] = "";
	int r = 0;

	if (!entry)
		return -ENOMEM;
	if (from->path &&
	    (lstat(from->path, &status) < 0 ||
	     (S_ISLNK(status.st_mode) && readlink(from->path, link, sizeof(link) - 1) < 0)))
		r = last_error();
	else if (from->path && S_ISREG(status.st_mode))
		r = mapping_open(from->path, &content);
	if (r < 0)
		return log_errno(tar->stream.ctx, r, from->path);
	archive_entry_copy_pathname(entry, from->name);
	archive_entry_set_mode(entry, from->path ? status.st_mode & (S_IFMT | 0755) : from->mode);
	set_owner(tar->layer, from->name, status.st_mode, entry);
	archive_entry_set_mtime(entry, tar->time, 0);
	if (S_ISLNK(status.st_mode))
		archive_entry_copy_symlink(entry, from->text ? from->text : link);
	if (!from->text || S_ISLNK(status.st_mode))
		return stream_put(&tar->stream, tar->writer, entry, &content);
	archive_entry_set_size(entry, (la_int64_t)strlen(from->text));
	return archive_write_header(tar->writer, entry) < ARCHIVE_WARN ||
			       archive_write_data(tar->writer, from->text, strlen(from->text)) < 0
		       ? stream_failure(&tar->stream, tar->writer)
		       : 0;
}

/* A directory is followed by all that it holds. */
static int by_name(const void *a, const void *b)
{
	struct span first = span_of(((const struct layer_entry *)a)->name);
	struct span second = span_of(((const struct layer_entry *)b)->name);
	int order = 0;

	while (order == 0 && (first.size > 0 || second.size > 0))
		order = span_compare(span_split(&first, '/'), span_split(&second, '/'));
	return order;
}

int layer_write(const struct context *ctx, struct layer *layer, const char *name,
		struct output *output)
{
	struct tar tar = { { ctx, name, name }, .layer = layer };
	_cleanup_archive_ struct archive *writer = NULL;
	int r = layer_time(ctx, &tar.time);

	if (r >= 0)
		r = stream_open_writer(&tar.stream, ARCHIVE_FORMAT_TAR_PAX_RESTRICTED,
				       (struct stream_filters){ .one = filter_for(name) }, output,
				       &writer);
	tar.writer = writer;
	ARRAY_SORT(&layer->entries, by_name);
	for (size_t i = 0; r >= 0 && i < layer->entries.count; i++)
		r = put(&tar, &layer->entries.items[i]);
	return r >= 0 && archive_write_close(writer) != ARCHIVE_OK
		       ? stream_failure(&tar.stream, writer)
		       : r;
}

int layer_write_tree(const struct context *ctx, const char *top, const char *prefix,
		     const char *path)
{
	_cleanup_strings_ struct strings places = { 0 };
	_cleanup_layer_ struct layer layer = { 0 };
	_cleanup_lock_ struct lock lock = { 0 };
	_cleanup_atomic_ struct atomic_file file = { 0 };
	_cleanup_mapping_ struct mapping written = { 0 };
	int r = tree_list(top, &places);

	if (r < 0)
		return log_errno(ctx, r, top);
	for (size_t i = 0; r >= 0 && i < places.count; i++)
		r = layer_add_place(&layer, top, prefix, places.items[i]);
	if (r >= 0)
		r = lock_acquire(ctx, path, &lock);
	if (r >= 0)
		r = atomic_open(ctx, &lock, 0644, &file);
	if (r >= 0)
		r = layer_write(ctx, &layer, path, &file.output);
	if (r < 0)
		return r;
	if (output_flush(&file.output) == 0 && mapping_open(file.temporary, &written) >= 0 &&
	    atomic_is_current(&lock, pieces_mapped(&written)))
		return 0;
	return atomic_commit(ctx, &file);
}
