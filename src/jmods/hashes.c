#include "jmods/hashes.h"

#include "format/jmod.h"
#include "format/module-info.h"

int hashes_cover_whole_file(const struct install *install)
{
	/* The class that does the hashing needs a reader only if it looks inside the file. */
	static const char sign[] = "java/lang/module/ModuleReader";
	const struct jimage_resource *resource =
		jimage_find(jimage_module(&install->image, JAVA_BASE),
			    "jdk/internal/module/ModuleHashes.class");
	_cleanup_buffer_ struct buffer scratch = { 0 };
	struct span class;
	int r;

	if (!resource)
		return 0;
	r = install_read(install, resource, &scratch, &class);
	return r < 0 ? r : !memmem(class.data, class.size, sign, strlen(sign));
}

static int compare_entries(const void *a, const void *b)
{
	return strcmp((*(const struct entry *const *)a)->name,
		      (*(const struct entry *const *)b)->name);
}

int hash_classes(const struct source *source, const struct module *module, struct sha256 *hash)
{
	_cleanup_free_ const struct entry **classes =
		calloc(module->entries.count + 1, sizeof(*classes));
	_cleanup_content_ struct content content = { 0 };
	struct sha256_ctx state;
	size_t count = 0;

	if (!classes)
		return -ENOMEM;
	for (size_t i = 0; i < module->entries.count; i++)
		if (entry_is_class(&module->entries.items[i]))
			classes[count++] = &module->entries.items[i];
	array_sort(classes, count, sizeof(*classes), compare_entries);

	sha256_init(&state);
	for (size_t i = 0; i < count; i++) {
		struct span name = span_of(classes[i]->name + strlen(JMOD_CLASSES));
		int r = source_read(source, classes[i], &content);

		if (r < 0)
			return r;
		sha256_update(&state, name.size, name.data);
		sha256_update(&state, content.bytes.size, content.bytes.data);
	}
	*hash = sha256_end(&state);
	return 0;
}

int hash_file(const struct context *ctx, const char *path, struct sha256 *hash)
{
	_cleanup_mapping_ struct mapping file = { 0 };
	struct sha256_ctx state;
	int r = mapping_open(path, &file);

	if (r < 0)
		return log_errno(ctx, r, path);
	sha256_init(&state);
	sha256_update(&state, file.bytes.size, file.bytes.data);
	*hash = sha256_end(&state);
	return 0;
}

int hashes_patch(const struct install *install, const struct new_hash *hashes,
		 struct buffer *module_info)
{
	_cleanup_module_info_ struct module_info info = { 0 };
	struct cause cause;
	int r = module_info_parse(&info, buffer_span(module_info), &cause);

	if (r < 0)
		return log_cause(install->ctx, r, install->image_path, &cause);

	for (size_t i = 0; i < install->image.modules.count; i++) {
		for (size_t j = 0; hashes[i].known && j < info.hashes.count; j++) {
			const struct module_hash *old = &info.hashes.items[j];

			if (!span_is(old->module, install->image.modules.items[i].name) ||
			    old->hash.size != sizeof(struct sha256) ||
			    span_equal(old->hash, HASH_SPAN(hashes[i].value)))
				continue;
			memcpy(module_info->data + (old->hash.data - module_info->data),
			       hashes[i].value.bytes, old->hash.size);
			r = 1;
		}
	}
	return r;
}
