#include "jmods/record/hashes.h"

#include "format/module-info.h"

int hashes_find_scope(const struct install *install, enum hash_scope *scope)
{
	/* The class that does the hashing needs a reader only if it looks inside the file. */
	static const char sign[] = "java/lang/module/ModuleReader";
	const struct jimage_resource *resource =
		jimage_find(jimage_module(&install->image, JAVA_BASE),
			    "jdk/internal/module/ModuleHashes.class");
	_cleanup_buffer_ struct buffer scratch = { 0 };
	struct span class;
	int r;

	*scope = HASH_CLASSES;
	if (!resource)
		return 0;
	r = install_read(install, resource, &scratch, &class);
	if (r < 0)
		return r;
	if (!span_has(class, sign))
		*scope = HASH_WHOLE_FILE;
	return r;
}

int hashes_patch(const struct install *install, const struct new_hash *hashes,
		 struct buffer *module_info, bool *changed)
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
			*changed = true;
		}
	}
	return 0;
}
