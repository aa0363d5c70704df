#include "jmods/rebuild.h"

#include "base/text.h"
#include "format/jmod.h"
#include "jmods/hashes.h"
#include "jmods/schedule.h"

struct job {
	const struct rebuild *rebuild;
	const struct install *install;
	bool whole_file_hashes;
	struct new_hash *hashes; /* one for each module of the image */
	struct buffer base_info; /* java.base's module-info, as first written and then as patched */
	_Atomic size_t inexact;
	_Atomic size_t other_bytes; /* exact entries, in a file that is not the original */
};

static void job_release(struct job *job)
{
	free(job->hashes);
	buffer_release(&job->base_info);
}

static bool is_wanted(const struct rebuild *rebuild, const char *name)
{
	return !rebuild->modules || strings_search(rebuild->modules, name);
}

static bool must_deflate(const struct job *job, const struct module *module)
{
	if (job->rebuild->form == REBUILD_ORIGINAL)
		return true;
	if (!job->whole_file_hashes || !module->original || !module->has_file_digest ||
	    streq(module->name, JAVA_BASE))
		return false;
	/* A java.base that is not ours to write cannot be given other hashes. */
	return job->rebuild->form == REBUILD_FOR_LINK || !is_wanted(job->rebuild, JAVA_BASE);
}

static void write_bytes(void *output, struct span bytes)
{
	output_write(output, bytes);
}

/* The first time, this keeps java.base's module-info. The second, it gives the patched one. */
static struct span swap_base_info(struct job *job, struct span content)
{
	if (job->base_info.size == 0)
		buffer_append(&job->base_info, content);
	return buffer_span(&job->base_info);
}

/* Returns 1 if every entry is as the source describes it, or 0. */
static int write_entries(struct job *job, const struct module *module, struct jmod_writer *writer)
{
	_cleanup_content_ struct content content = { 0 };
	_cleanup_deflater_ struct deflater deflater = { 0 };
	_cleanup_buffer_ struct buffer deflated = { 0 };
	bool is_base = streq(module->name, JAVA_BASE);
	bool deflate = must_deflate(job, module);
	bool exact = true;

	for (size_t i = 0; i < module->entries.count; i++) {
		const struct entry *entry = &module->entries.items[i];
		struct span bytes, stored;
		int r = source_read(job->rebuild->source, entry, &content);

		if (r < 0)
			return r;
		exact &= !content.substitute;
		if (r == 0)
			continue;

		bytes = content.bytes;
		if (is_base && streq(entry->name, JMOD_MODULE_INFO))
			bytes = swap_base_info(job, bytes);
		if (deflate && deflate_compress(&deflater, entry->settings, bytes, &deflated) < 0)
			return -ENOMEM;
		stored = deflate ? buffer_span(&deflated) : bytes;
		jmod_write_entry(writer,
				 &(struct zip_entry){
					 .name = span_of(entry->name),
					 .method = deflate ? ZIP_DEFLATED : ZIP_STORED,
					 .time = entry->time,
					 .crc = crc32_of(bytes),
					 .stored_size = stored.size,
					 .size = bytes.size,
				 },
				 stored);
	}
	return is_base && job->base_info.failed ? -ENOMEM : exact;
}

/* Returns as write_entries() does. */
static int write_file(struct job *job, const struct module *module, const char *path)
{
	struct output output = output_create(path, 0644);
	_cleanup_jmod_writer_ struct jmod_writer writer = { .write = write_bytes, .data = &output };
	int exact = write_entries(job, module, &writer);
	int ended = jmod_write_end(&writer);
	int r = output_close(&output, job->rebuild->durable && exact >= 0);

	if (exact >= 0 && (r < 0 || ended < 0)) {
		r = r < 0 ? r : ended;
		return log_error(job->install->ctx, r, "%s: cannot write: %s", path, error_text(r));
	}
	return exact;
}

/* Returns 1 or 0. */
static int has_digest(const struct context *ctx, const char *path, struct digest wanted)
{
	_cleanup_file_ struct file file = FILE_CLOSED;
	struct digest digest;
	int r = file_open(path, &file);

	if (r >= 0)
		r = digest_file(&file, &digest);
	return r < 0 ? log_errno(ctx, r, path) : digest_equal(digest, wanted);
}

static int rebuild_module(void *data, size_t index)
{
	struct job *job = data;
	const struct context *ctx = job->install->ctx;
	const char *name = job->install->image.modules.items[index].name;
	_cleanup_free_ char *path = text_format("%s/%s.jmod", job->rebuild->directory, name);
	_cleanup_module_ struct module module = { 0 };
	struct new_hash *hash = &job->hashes[index];
	bool identical = false;
	int r;

	if (!is_wanted(job->rebuild, name))
		return 0;
	r = path ? source_describe(job->rebuild->source, name, &module) : -ENOMEM;
	if (r >= 0)
		r = write_file(job, &module, path);
	if (r > 0 && module.original && module.has_file_digest && must_deflate(job, &module)) {
		r = has_digest(ctx, path, module.file_digest);
		identical = r > 0;
		job->other_bytes += r == 0;
	}
	if (r < 0)
		return r;
	job->inexact += !identical;

	hash->known =
		!streq(name, JAVA_BASE) && (job->whole_file_hashes ? !identical : !module.original);
	if (!hash->known)
		return 0;
	return job->whole_file_hashes ? hash_file(ctx, path, &hash->value)
				      : hash_classes(job->rebuild->source, &module, &hash->value);
}

/* It is rare that this has anything to do, so java.base does not wait for the other modules. */
static int update_hashes(struct job *job)
{
	const struct jimage *image = &job->install->image;
	int r = job->base_info.size > 0 ? hashes_patch(job->install, job->hashes, &job->base_info)
					: 0;

	if (r <= 0)
		return r;
	log_info(job->install->ctx, JAVA_BASE " gets the hashes of the rebuilt modules");
	job->inexact++;
	return rebuild_module(job,
			      (size_t)(jimage_module(image, JAVA_BASE) - image->modules.items));
}

/* Of all modules, only java.base is certain to show that the JDK has been upgraded. */
static int check_base(const struct rebuild *rebuild)
{
	_cleanup_module_ struct module base = { 0 };

	return is_wanted(rebuild, JAVA_BASE) ? 0
					     : source_describe(rebuild->source, JAVA_BASE, &base);
}

int rebuild_run(const struct rebuild *rebuild)
{
	const struct install *install = rebuild->source->install;
	_cleanup_(job_release) struct job job = {
		.rebuild = rebuild,
		.install = install,
		.hashes = calloc(install->image.modules.count, sizeof(*job.hashes)),
	};
	int r = job.hashes ? hashes_cover_whole_file(install) : -ENOMEM;

	if (r < 0)
		return r;
	job.whole_file_hashes = r > 0;

	source_state_limits(rebuild->source);
	r = check_base(rebuild);
	if (r >= 0)
		r = schedule_modules(install, "rebuilding", rebuild_module, &job);
	if (r >= 0 && job.other_bytes > 0)
		log_warning(
			install->ctx,
			"this machine's zlib cannot give the original bytes of %zu jmods; their entries are exact",
			(size_t)job.other_bytes);
	if (r >= 0)
		r = update_hashes(&job);
	return r < 0 ? source_advise(rebuild->source, r) : job.inexact == 0;
}
