/* Modules as lib/jmod_resources describes them. */
#include "jmods/module/layout.h"
#include "jmods/source/source.h"

static int image_matches(const struct install *install, const struct recorded_module *recorded,
			 bool *matches)
{
	const struct jimage_module *classes =
		recorded ? jimage_module(&install->image, recorded->rows.name) : NULL;
	struct digest digest;
	int r = classes ? install_digest_module(install, classes, &digest) : 0;

	*matches = classes && r >= 0 && digest_equal(digest, recorded->image_digest);
	return r;
}

int record_fits_image(const struct install *install, const struct record *record, bool *fits)
{
	return image_matches(install, record_find(record, JAVA_BASE), fits);
}

static struct entry *add_row(struct module *module, const struct entry *row)
{
	struct entry *entry = ARRAY_ADD(&module->entries);

	if (entry)
		*entry = *row;
	return entry;
}

static int follow_layout(const struct install *install, const struct recorded_module *recorded,
			 struct module *module)
{
	const struct jimage_module *classes = jimage_module(&install->image, module->name);
	struct layout_state state = LAYOUT_START;
	struct layout_item item;
	struct cursor cursor = cursor_le(buffer_span(&recorded->layout));
	size_t row = 0;

	while (layout_next(&state, &cursor, &item)) {
		struct entry *entry;

		if (item.in_image ? item.index >= classes->count
				  : row >= recorded->rows.entries.count)
			return -EBADMSG;
		entry = item.in_image ? module_add_resource(module, &classes->items[item.index])
				      : add_row(module, &recorded->rows.entries.items[row++]);
		if (!entry)
			return -ENOMEM;
		entry->time = item.time;
		entry->settings = item.settings;
	}
	return cursor.overrun || row < recorded->rows.entries.count ? -EBADMSG : 0;
}

int recorded_describe(const struct source *source, struct module *module)
{
	const struct install *install = source->install;
	const struct recorded_module *recorded = record_find(&source->record, module->name);
	bool matches;
	int r = image_matches(install, recorded, &matches);

	if (r < 0)
		return r;
	if (!matches && source->trust != TAKE_INSTALLED)
		return log_error(install->ctx, -ESTALE,
				 "%s: module %s changed since " RECORD_NAME " was recorded",
				 install->image_path, module->name);

	if (matches) {
		module->ordered = recorded->rows.ordered;
		module->original = recorded->rows.original;
		module->has_file_digest = recorded->rows.has_file_digest;
		module->file_digest = recorded->rows.file_digest;
		for (size_t i = 0; i < recorded->rows.omissions.count; i++) {
			const struct omission *omission = &recorded->rows.omissions.items[i];

			if (module_omit(module, span_of(omission->name), omission->size) < 0)
				return -ENOMEM;
		}
	}
	if (module->ordered) {
		r = follow_layout(install, recorded, module);
		if (r == -EBADMSG)
			return log_error(install->ctx, r, "%s: damaged: the layout of %s is wrong",
					 install->record_path, module->name);
		return r;
	}

	r = module_add_image(module, install);
	for (size_t i = 0; r >= 0 && recorded && i < recorded->rows.entries.count; i++) {
		const struct entry *row = &recorded->rows.entries.items[i];

		if (!entry_is_class(row) && !add_row(module, row))
			return -ENOMEM;
	}
	return r;
}
