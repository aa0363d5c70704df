#include "classdb/query/classpath-jar.h"

#include "classdb/read/stale.h"
#include "format/classfile.h"

void classpath_jar_free(struct classpath_jar *jar)
{
	jar_entries_release(&jar->entries);
	zip_close(&jar->zip);
	free(jar->uses.items);
	free(jar->reason);
	free(jar->path);
	free(jar);
}

static int open_given(const struct context *ctx, struct classpath_jar *jar, struct file *file)
{
	struct cause cause;
	int r = file_open(jar->path, file);

	if (r < 0)
		return log_errno(ctx, r, jar->path);
	r = identity_read(file, &jar->zip, &jar->identity, &cause);
	if (r >= 0 && !(jar->identity.contents & CONTENTS_JAR))
		r = cause_set(&cause, -EBADMSG, "not a zip file, or a truncated one");
	return r < 0 ? log_cause(ctx, r, jar->path, &cause) : 0;
}

int classpath_jar_open(const struct context *ctx, const char *path,
		       const struct recorded_file *record, unsigned release,
		       struct classpath_jar **out)
{
	_cleanup_classpath_jar_ struct classpath_jar *jar = calloc(1, sizeof(*jar));
	_cleanup_file_ struct file file = FILE_CLOSED;
	struct cause cause;
	int r;

	if (jar)
		jar->path = strdup(path);
	if (!jar || !jar->path)
		return -ENOMEM;
	if (record)
		jar->identity = record->identity;

	r = record ? stale_open(ctx, record, &file, &jar->zip) : open_given(ctx, jar, &file);
	if (r < 0)
		return r;
	r = jar_entries_read(&jar->entries, &jar->zip, release, &cause);
	if (r < 0)
		return log_cause(ctx, r, path, &cause);
	jar->zip.file = NULL;
	*out = TAKE_PTR(jar);
	return 0;
}

int classpath_jar_read(const struct context *ctx, const struct classpath_jar *jar, struct span name,
		       struct buffer *out)
{
	const struct jar_entry *entry = jar_entries_find(&jar->entries, name);
	_cleanup_file_ struct file file = FILE_CLOSED;
	struct zip zip = { .file = &file, .start = jar->zip.start };
	struct cause cause;
	int r;

	if (!entry)
		return 0;
	r = file_open(jar->path, &file);
	if (r < 0)
		return log_errno(ctx, r, jar->path);
	r = zip_read(&zip, &entry->stored, CLASS_MAX_SIZE, out, &cause);
	return r < 0 ? log_cause(ctx, r, jar->path, &cause) : 1;
}

int classpath_jar_use(struct classpath_jar *jar, const struct classpath_jar *other)
{
	const struct classpath_jar **added;

	if (!jar || !other || jar == other)
		return 0;
	for (size_t i = 0; i < jar->uses.count; i++)
		if (jar->uses.items[i] == other)
			return 0;
	added = ARRAY_ADD(&jar->uses);
	if (!added)
		return -ENOMEM;
	*added = other;
	return 0;
}
