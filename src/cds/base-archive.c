#include "cds/base-archive.h"

#include <errno.h>

#include "base/file.h"
#include "base/text.h"

enum {
	MAGIC_AND_CRC = 8
};

int base_archive_list(const char *home, struct strings *paths)
{
	static const char *const variants[] = { "", "_nocoops", "_coh", "_nocoops_coh" };

	for (size_t i = 0; i < ARRAY_SIZE(variants); i++) {
		_cleanup_free_ char *path =
			text_format("%s/lib/server/classes%s.jsa", home, variants[i]);

		if (!path || (access(path, R_OK) == 0 && strings_take(paths, TAKE_PTR(path)) < 0))
			return -ENOMEM;
	}
	return 0;
}

int base_archive_append_crcs(const char *home, struct buffer *out)
{
	_cleanup_strings_ struct strings paths = { 0 };
	int r = base_archive_list(home, &paths);

	for (size_t i = 0; i < paths.count; i++) {
		_cleanup_file_ struct file file = FILE_CLOSED;
		uint8_t start[MAGIC_AND_CRC];

		if (file_open(paths.items[i], &file) >= 0 &&
		    file_read(&file, 0, start, sizeof(start)) >= 0)
			buffer_append(out, (struct span){ start, sizeof(start) });
	}
	return r;
}

static int compare(const struct jsa *layer, const char *path, struct base_archive *base,
		   struct cause *cause)
{
	_cleanup_mapping_ struct mapping file = { 0 };
	_cleanup_jsa_ struct jsa jsa = { 0 };
	const struct jsa_crcs *wanted = &layer->base_crcs;
	struct cause inner;
	int r = mapping_open(path, &file);

	*base = (struct base_archive){ .path = strdup(path) };
	r = r < 0 ? cause_errno(&inner, r) : jsa_open(&jsa, file.bytes, &inner);
	if (r == -ENOMEM || !base->path)
		return -ENOMEM;
	base->readable = r >= 0;
	base->crcs = jsa.crcs;

	if (r >= 0 && jsa.crcs.header != wanted->header)
		r = cause_set(&inner, -ESTALE,
			      "its header CRC is %08x, and the layer was dumped over %08x",
			      jsa.crcs.header, wanted->header);
	for (size_t i = 0; r >= 0 && i < jsa.region_count; i++)
		if (jsa.crcs.regions[i] != wanted->regions[i])
			r = cause_set(
				&inner, -ESTALE,
				"the CRC of its region %zu is %08x, and the layer was dumped over %08x",
				i, jsa.crcs.regions[i], wanted->regions[i]);
	if (r >= 0)
		r = jsa_verify(&jsa, &inner);
	return r < 0 ? cause_set(cause, -ESTALE, "the base archive has changed: %s: %s", path,
				 inner.text)
		     : 0;
}

int base_archive_check(const struct jsa *layer, const char *home, struct base_archive *base,
		       struct cause *cause)
{
	_cleanup_strings_ struct strings paths = { 0 };
	int r = layer->base_name ? strings_add(&paths, layer->base_name)
		: home           ? base_archive_list(home, &paths)
				 : 0;

	if (r < 0)
		return r;
	/* The first is compared last, and so is the one to report if none matches. */
	r = cause_set(cause, -ESTALE, "it is a layer, and there is no base archive");
	for (size_t i = paths.count; r == -ESTALE && i > 0; i--) {
		free(base->path);
		r = compare(layer, paths.items[i - 1], base, cause);
	}
	return r;
}
