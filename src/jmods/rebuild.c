#include "jmods/rebuild.h"

#include "base/text.h"
#include "jmods/module/content.h"
#include "jmods/module/schedule.h"
#include "jmods/record/hashes.h"

struct rebuilder {
	const struct rebuild *rebuild;
	const struct install *install;
	enum hash_scope hash_scope;
	struct new_hash *hashes; /* one for each module of the image */
	struct buffer base_info; /* java.base's module-info, as first written and then as patched */
	_Atomic bool substituted;
	_Atomic size_t inexact;
	_Atomic size_t other_bytes; /* exact entries, in a file that is not the original */
};

/* The writing of one jmod. */
struct jmod_output {
	struct jmod_writer writer;
	struct content content;
	struct deflater deflater;
	bool deflate;
	bool substituted; /* an entry may not be as the source describes it */
};

static void rebuilder_release(struct rebuilder *rebuilder)
{
	free(rebuilder->hashes);
	buffer_release(&rebuilder->base_info);
}

static void jmod_output_release(struct jmod_output *out)
{
	jmod_writer_release(&out->writer);
	content_release(&out->content);
	deflater_release(&out->deflater);
}

static bool is_wanted(const struct rebuild *rebuild, const char *name)
{
	return !rebuild->modules || strings_search(rebuild->modules, name);
}

static bool must_deflate(const struct rebuilder *rebuilder, const struct module *module)
{
	const struct rebuild *rebuild = rebuilder->rebuild;

	if (rebuild->form == REBUILD_ORIGINAL)
		return true;
	if (rebuilder->hash_scope != HASH_WHOLE_FILE || !module->original ||
	    !module->has_file_digest || streq(module->name, JAVA_BASE))
		return false;
	/* A java.base that is not ours to write cannot be given other hashes. */
	return rebuild->form == REBUILD_FOR_LINK || !is_wanted(rebuild, JAVA_BASE);
}

/* The first time, this keeps java.base's module-info. The second, it gives the patched one. */
static int swap_base_info(struct rebuilder *rebuilder, struct content *content)
{
	struct buffer *info = &rebuilder->base_info;
	struct cause cause;
	int r = info->size > 0
			? 0
			: pieces_append(&content->pieces, 0, content->pieces.size, info, &cause);

	content->pieces = pieces_of(buffer_span(info));
	return r < 0 ? log_cause(rebuilder->install->ctx, r, content->origin, &cause) : 0;
}

static int write_entry(const struct context *ctx, struct jmod_output *out,
		       const struct entry *entry)
{
	const struct content *content = &out->content;
	struct zip_entry header = {
		.name = span_of(entry->name),
		.method = out->deflate ? ZIP_DEFLATED : ZIP_STORED,
		.time = entry->time,
		.size = content->pieces.size,
	};
	struct cause cause;
	int r = content_each(content, crc32_add, &header.crc);

	if (r < 0)
		return r;
	jmod_start_entry(&out->writer, &header);
	r = out->deflate ? deflate_compress(&out->deflater, entry->settings, &content->pieces,
					    jmod_write_content, &out->writer, &cause)
			 : pieces_each(&content->pieces, jmod_write_content, &out->writer, &cause);
	jmod_end_entry(&out->writer, &header);
	return r < 0 ? log_cause(ctx, r, content->origin, &cause) : 0;
}

static int write_entries(struct rebuilder *rebuilder, const struct module *module,
			 struct jmod_output *out)
{
	bool is_base = streq(module->name, JAVA_BASE);

	for (size_t i = 0; i < module->entries.count; i++) {
		const struct entry *entry = &module->entries.items[i];
		int r = content_read(&out->content, rebuilder->rebuild->source, entry);

		if (r < 0)
			return r;
		out->substituted |= out->content.substitute;
		if (out->content.left_out)
			continue;
		if (is_base && streq(entry->name, JMOD_MODULE_INFO))
			r = swap_base_info(rebuilder, &out->content);
		if (r < 0)
			return r;
		r = write_entry(rebuilder->install->ctx, out, entry);
		if (r < 0)
			return r;
	}
	return 0;
}

static int write_file(struct rebuilder *rebuilder, const struct module *module, const char *path,
		      bool *identical)
{
	const struct context *ctx = rebuilder->install->ctx;
	struct output output = output_create(path, 0644);
	_cleanup_(jmod_output_release) struct jmod_output out = {
		.writer = { .write = output_sink, .data = &output },
		.deflate = must_deflate(rebuilder, module),
	};
	int r = write_entries(rebuilder, module, &out);
	int ended = jmod_write_end(&out.writer);
	int closed = output_close(&output, rebuilder->rebuild->durable && r >= 0);

	*identical = false;
	if (r < 0)
		return r;
	r = closed < 0 ? closed : ended;
	if (r < 0)
		return log_error(ctx, r, "%s: cannot write: %s", path, error_text(r));
	if (out.substituted)
		rebuilder->substituted = true;
	if (out.substituted || !module->original || !module->has_file_digest || !out.deflate)
		return 0;

	r = module_check_file(ctx, module, path);
	*identical = r >= 0;
	rebuilder->other_bytes += r == -EBADE;
	return r == -EBADE ? 0 : r;
}

/* It sorts the module's entries. */
static int hash_classes(const struct source *source, struct module *module, struct sha256 *hash)
{
	_cleanup_content_ struct content content = { 0 };
	struct sha256_ctx state;

	module_sort(module);
	sha256_init(&state);
	for (size_t i = 0; i < module->entries.count; i++) {
		const struct entry *entry = &module->entries.items[i];
		int r;

		if (!entry_is_class(entry))
			continue;
		sha256_add(&state, span_of(entry->name + strlen(JMOD_CLASSES)));
		r = content_read(&content, source, entry);
		if (r < 0)
			return r;
		r = content_each(&content, sha256_add, &state);
		if (r < 0)
			return r;
	}
	*hash = sha256_end(&state);
	return 0;
}

static int hash_file(const struct context *ctx, const char *path, struct sha256 *hash)
{
	_cleanup_mapping_ struct mapping file = { 0 };
	struct sha256_ctx state;
	int r = mapping_open(path, &file);

	if (r < 0)
		return log_errno(ctx, r, path);
	sha256_init(&state);
	mapping_each(&file, sha256_add, &state);
	*hash = sha256_end(&state);
	return 0;
}

static int rebuild_module(void *data, size_t index)
{
	struct rebuilder *rebuilder = data;
	const struct rebuild *rebuild = rebuilder->rebuild;
	const char *name = rebuilder->install->image.modules.items[index].name;
	_cleanup_free_ char *path = text_format("%s/%s" JMOD_SUFFIX, rebuild->directory, name);
	_cleanup_module_ struct module module = { 0 };
	struct new_hash *hash = &rebuilder->hashes[index];
	bool identical;
	int r;

	if (!is_wanted(rebuild, name))
		return 0;
	r = path ? source_describe(rebuild->source, name, &module) : -ENOMEM;
	if (r < 0)
		return r;
	r = write_file(rebuilder, &module, path, &identical);
	if (r < 0)
		return r;
	rebuilder->inexact += !identical;
	if (identical || streq(name, JAVA_BASE))
		return 0;

	if (rebuilder->hash_scope == HASH_WHOLE_FILE) {
		hash->known = true;
		return hash_file(rebuilder->install->ctx, path, &hash->value);
	}
	/* Leaving out debug information changes no class. */
	hash->known = !module.original && module.omissions.count == 0;
	return hash->known ? hash_classes(rebuild->source, &module, &hash->value) : 0;
}

/* It is rare that this has anything to do, so java.base does not wait for the other modules. */
static int update_hashes(struct rebuilder *rebuilder)
{
	const struct install *install = rebuilder->install;
	const struct jimage *image = &install->image;
	bool changed = false;
	int r = rebuilder->base_info.size > 0
			? hashes_patch(install, rebuilder->hashes, &rebuilder->base_info, &changed)
			: 0;

	if (r < 0 || !changed)
		return r;
	log_info(install->ctx, JAVA_BASE " gets the hashes of the rebuilt modules");
	rebuilder->inexact++;
	return rebuild_module(rebuilder,
			      (size_t)(jimage_module(image, JAVA_BASE) - image->modules.items));
}

static int rebuild_all(struct rebuilder *rebuilder)
{
	const struct rebuild *rebuild = rebuilder->rebuild;
	_cleanup_module_ struct module base = { 0 };
	/* Of all modules, only java.base is certain to show that the JDK has been upgraded. */
	int r = is_wanted(rebuild, JAVA_BASE) ? 0
					      : source_describe(rebuild->source, JAVA_BASE, &base);

	if (r < 0)
		return r;
	r = schedule_modules(rebuilder->install, "rebuilding", rebuild_module, rebuilder);
	if (r < 0)
		return r;
	if (rebuilder->other_bytes > 0)
		log_warning(
			rebuilder->install->ctx,
			"this machine's zlib cannot give the original bytes of %zu jmods; their entries are exact",
			(size_t)rebuilder->other_bytes);
	return update_hashes(rebuilder);
}

int rebuild_run(const struct rebuild *rebuild, struct rebuild_result *result)
{
	const struct install *install = rebuild->source->install;
	_cleanup_(rebuilder_release) struct rebuilder rebuilder = {
		.rebuild = rebuild,
		.install = install,
		.hashes = calloc(install->image.modules.count, sizeof(*rebuilder.hashes)),
	};
	int r = rebuilder.hashes ? hashes_find_scope(install, &rebuilder.hash_scope) : -ENOMEM;

	if (r < 0)
		return r;
	source_state_limits(rebuild->source);
	r = rebuild_all(&rebuilder);
	if (result)
		*result = (struct rebuild_result){ rebuilder.inexact == 0, rebuilder.substituted };
	return source_advise(rebuild->source, r);
}
