/* Modules as a JDK built with JEP 493 describes them, in its own image. */
#include "format/runtime-link.h"
#include "base/text.h"
#include "format/jmod.h"
#include "jmods/source/source.h"

#define LIST_MODULE "jdk.jlink"

bool runtime_link_present(const struct install *install)
{
	return jimage_find(jimage_module(&install->image, LIST_MODULE), RUNTIME_LINK_MARK);
}

/* The list lasts as long as the module. */
static int read_list(const struct install *install, struct module *module, const char *prefix,
		     const char *suffix, struct span *list)
{
	_cleanup_free_ char *name =
		text_format(RUNTIME_LINK_DIRECTORY "%s%s%s", prefix, module->name, suffix);
	_cleanup_buffer_ struct buffer scratch = { 0 };
	const struct jimage_resource *resource;
	struct cause cause;
	int r;

	if (!name)
		return -ENOMEM;
	resource = jimage_find(jimage_module(&install->image, LIST_MODULE), name);
	if (!resource)
		return -EBADMSG;
	r = jimage_read(&install->image, resource, &scratch, list, &cause);
	return r < 0 || !scratch.data
		       ? r
		       : strings_take(&module->owned, (char *)TAKE_PTR(scratch.data));
}

static int add_classes(const struct install *install, struct module *module)
{
	const struct jimage_module *classes = jimage_module(&install->image, module->name);
	_cleanup_strings_ struct strings changed = { 0 };
	struct link_change change;
	struct cursor cursor = cursor_be(span_of(""));
	int r = read_list(install, module, "diff_", "", &cursor.bytes);

	if (r < 0)
		return r;
	while (runtime_link_next_change(&cursor, &change)) {
		_cleanup_free_ char *name =
			text_format(JMOD_CLASSES "%.*s", SPAN_ARGS(change.name));
		struct entry *entry;

		if (!name || strings_take(&changed, span_dup(change.name)) < 0)
			return -ENOMEM;
		if (change.kind == LINK_ADDED)
			continue;
		if (!jmod_name_valid(change.name))
			return -EBADMSG;
		entry = module_add(module, install, span_of(name));
		if (!entry)
			return -ENOMEM;
		entry->form = FORM_WHOLE;
		entry->data = change.original;
	}

	strings_sort(&changed);
	for (size_t i = 0; i < classes->count; i++) {
		const char *name = classes->items[i].name;
		bool is_list = starts_with(name, RUNTIME_LINK_DIRECTORY "diff_") ||
			       starts_with(name, RUNTIME_LINK_DIRECTORY "fs_");

		if (!is_list && !strings_search(&changed, name) &&
		    !module_add_resource(module, &classes->items[i]))
			return -ENOMEM;
	}
	return cursor.overrun ? -EBADMSG : 0;
}

/*
 * The order in which the JDK's own jlink reads the image, which carries into what it links: a
 * directory's files in order, and then its subdirectories from last to first.
 */
static int compare_entries(const void *a, const void *b)
{
	const char *left = ((const struct entry *)a)->name;
	const char *right = ((const struct entry *)b)->name;

	for (;;) {
		size_t left_size = strcspn(left, "/");
		size_t right_size = strcspn(right, "/");
		int order = memcmp(left, right, MIN(left_size, right_size));

		if (order == 0)
			order = COMPARE(left_size, right_size);
		if (!left[left_size] || !right[right_size])
			return left[left_size] == right[right_size]
				       ? order
				       : COMPARE(left[left_size], right[right_size]);
		if (order != 0)
			return -order;
		left += left_size + 1;
		right += right_size + 1;
	}
}

static int add_files(const struct install *install, struct module *module)
{
	struct linked_file file;
	struct cursor list = cursor_be(span_of(""));
	int r = read_list(install, module, "fs_", "_files", &list.bytes);

	if (r < 0)
		return r;
	while (runtime_link_next_file(&list, &file)) {
		struct entry *entry;

		if (!module_can_hold(module->name, file.path) || !jmod_name_valid(file.target))
			return -EBADMSG;
		entry = module_add_file(module, install, file.path);
		if (!entry || module_move(module, entry, span_dup(file.target)) < 0)
			return -ENOMEM;
		entry->sha512 = file.sha512;
	}
	return list.overrun ? -EBADMSG : 0;
}

int runtime_link_describe(const struct source *source, struct module *module)
{
	const struct install *install = source->install;
	int r = add_classes(install, module);

	ARRAY_SORT(&module->entries, compare_entries);
	if (r >= 0)
		r = add_files(install, module);
	if (r < 0 && r != -ENOMEM)
		return log_error(install->ctx, r,
				 "%s: the JEP 493 lists of module %s are missing or corrupt",
				 install->image_path, module->name);
	return r;
}
