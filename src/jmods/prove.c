#include "jmods/prove.h"

#include "base/cursor.h"
#include "base/parallel.h"
#include "format/jmod.h"
#include "jmods/schedule.h"

struct job {
	const struct source *source;
	const struct strings *paths;
	_Atomic size_t unusual; /* jmods whose zip headers our writer does not give */
};

struct comparison {
	const struct context *ctx;
	const struct record *record;
	const struct strings *paths;
};

/* Returns 1 or 0. */
static int is_recorded_file(const struct context *ctx, const struct module *module,
			    const char *path)
{
	_cleanup_file_ struct file file = FILE_CLOSED;
	struct digest digest;
	int r = file_open(path, &file);

	if (r >= 0)
		r = digest_file(&file, &digest);
	if (r < 0)
		return log_errno(ctx, r, path);
	return module->has_file_digest && digest_equal(digest, module->file_digest);
}

/* Ends the loop with -EBADE at a jmod that is not the recorded one. */
static int compare_file(void *data, size_t index)
{
	const struct comparison *comparison = data;
	const struct module *module = &comparison->record->modules.items[index].rows;
	const char *path = comparison->paths->items[index];
	int r = *path ? is_recorded_file(comparison->ctx, module, path) : 0;

	return r == 0 ? -EBADE : MIN(r, 0);
}

int record_is_of(const struct install *install, const struct record *record,
		 const struct strings *paths)
{
	struct comparison comparison = { install->ctx, record, paths };
	int r = record->modules.count == paths->count
			? parallel_for(install->ctx, NULL, paths->count, compare_file, &comparison)
			: -EBADE;

	return r == -EBADE ? 0 : r < 0 ? r : 1;
}

/* A writer's sink that only compares, and overruns its cursor at the first difference. */
static void compare_bytes(void *data, struct span bytes)
{
	struct cursor *original = data;

	if (!span_equal(bytes, cursor_take(original, bytes.size)))
		original->overrun = true;
}

static int differs(struct cause *cause, struct span name)
{
	return cause_set(cause, -EBADE, "entry %.*s is not as " RECORD_NAME " would rebuild it",
			 SPAN_ARGS(name));
}

/* The survey has found how each entry deflates, so the writer gets the streams ready made. */
static int compare_entries(const struct source *source, const struct module *module,
			   const struct zip *zip, struct jmod_writer *writer, struct cause *cause)
{
	_cleanup_content_ struct content rebuilt = { 0 };
	_cleanup_buffer_ struct buffer bytes = { 0 };
	struct zip_entry original;
	size_t position = 0;
	size_t count = 0;
	int r;

	while ((r = zip_next(zip, &position, &original, cause)) > 0) {
		const struct entry *entry;

		if (count == module->entries.count)
			return differs(cause, original.name);
		entry = &module->entries.items[count++];
		r = source_read(source, entry, &rebuilt);
		if (r < 0)
			return cause_set(cause, r, "entry %s cannot be rebuilt", entry->name);
		if (r == 0 || rebuilt.substitute || !span_is(original.name, entry->name))
			return differs(cause, original.name);
		r = zip_read(zip, &original, ZIP_MAX_ENTRY, &bytes, cause);
		if (r >= 0 && !span_equal(buffer_span(&bytes), rebuilt.bytes))
			return differs(cause, original.name);
		if (r >= 0)
			r = zip_read_stored(zip, &original, &bytes, cause);
		if (r < 0)
			return r;
		original.time = entry->time;
		jmod_write_entry(writer, &original, buffer_span(&bytes));
	}
	if (r == 0 && count < module->entries.count)
		return differs(cause, span_of(module->entries.items[count].name));
	return r;
}

static int prove_full(struct job *job, const struct module *module, const char *path)
{
	const struct context *ctx = job->source->install->ctx;
	_cleanup_jmod_ struct jmod jmod = JMOD_CLOSED;
	_cleanup_mapping_ struct mapping file = { 0 };
	struct cursor original;
	_cleanup_jmod_writer_ struct jmod_writer writer = { compare_bytes, .data = &original };
	struct cause cause;
	int r = mapping_open(path, &file);

	if (r < 0)
		return log_errno(ctx, r, path);
	original = cursor_le(file.bytes);
	r = jmod_open(&jmod, path, &cause);
	if (r >= 0)
		r = compare_entries(job->source, module, &jmod.zip, &writer, &cause);
	if (r < 0)
		return log_cause(ctx, r, path, &cause);

	r = jmod_write_end(&writer);
	job->unusual += original.overrun || cursor_left(&original) > 0;
	return r < 0 ? log_errno(ctx, r, path) : 0;
}

static int prove_lean(const struct source *source, const struct module *module, const char *path)
{
	_cleanup_content_ struct content rebuilt = { 0 };
	int r = is_recorded_file(source->install->ctx, module, path);

	if (r == 0)
		return log_error(source->install->ctx, -EBADE,
				 "%s: not the jmod that " RECORD_NAME " was made from", path);
	for (size_t i = 0; r >= 0 && i < module->entries.count; i++)
		r = source_read(source, &module->entries.items[i], &rebuilt);
	return MIN(r, 0);
}

static int prove_module(void *data, size_t index)
{
	struct job *job = data;
	const char *path = job->paths->items[index];
	_cleanup_module_ struct module module = { 0 };
	int r;

	if (!*path)
		return 0;
	r = source_describe(job->source, job->source->install->image.modules.items[index].name,
			    &module);
	if (r < 0)
		return r;
	return module.original ? prove_full(job, &module, path)
			       : prove_lean(job->source, &module, path);
}

int prove_jmods(const struct source *source, const struct strings *paths)
{
	struct job job = { source, paths, 0 };
	int r = schedule_modules(source->install, "proving", prove_module, &job);

	if (r >= 0 && job.unusual > 0)
		log_warning(
			source->install->ctx,
			"%s: the zip headers of %zu jmods will not come back the same; their entries will",
			source->install->files.home, (size_t)job.unusual);
	return r;
}
