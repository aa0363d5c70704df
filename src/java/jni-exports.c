#include "java/jni-exports.h"

#include "base/text.h"
#include "format/elf.h"
#include "format/mangle.h"
#include "java/nested.h"

enum {
	MAX_EMBEDDED = 100
};

int jni_exports_add(struct jni_exports *exports, const struct file *file, struct cause *cause)
{
	_cleanup_elf_ struct elf_library elf = { 0 };
	struct elf_walk walk = { &elf, cause, .error = elf_library_open(&elf, file, cause) };

	while (elf_next_export(&walk)) {
		exports->has_on_load |= streq(walk.export.name, "JNI_OnLoad");
		if (starts_with(walk.export.name, "Java_"))
			walk.error = strings_add(&exports->symbols, walk.export.name);
	}
	strings_sort(&exports->symbols);
	return walk.error;
}

/* Most of them are for other machines, and any of those has the same symbols. */
int jni_exports_add_embedded(struct jni_exports *exports, const struct zip *zip, size_t *count)
{
	struct cause cause;
	struct zip_walk walk = zip_walk_of(zip, &cause);

	while (*count < MAX_EMBEDDED && zip_next(&walk)) {
		_cleanup_file_ struct file file = FILE_CLOSED;
		int r;

		if (!span_ends_with(walk.entry.name, ".so") && !span_has(walk.entry.name, ".so."))
			continue;
		++*count;
		r = nested_extract(zip, &walk.entry, &file, &cause);
		if (r == -ENOMEM || (r >= 0 && jni_exports_add(exports, &file, &cause) == -ENOMEM))
			return -ENOMEM;
	}
	return 0;
}

int jni_exports_copy(struct jni_exports *exports, const struct jni_exports *others)
{
	int r = strings_add_all(&exports->symbols, &others->symbols);

	exports->has_on_load |= others->has_on_load;
	strings_sort(&exports->symbols);
	return r;
}

int jni_exports_find(const struct jni_exports *exports, struct span class,
		     const struct class_member *method, bool *found)
{
	_cleanup_free_ char *owner = text_format("L%.*s;", SPAN_ARGS(class));
	_cleanup_free_ char *name = span_dup(method->name);
	_cleanup_free_ char *descriptor = span_dup(method->descriptor);

	*found = false;
	if (!owner || !name || !descriptor)
		return -ENOMEM;
	for (int is_long = 0; !*found && is_long <= is_method(method->descriptor); is_long++) {
		_cleanup_buffer_ struct buffer symbol = { 0 };

		mangle_jni(&symbol, owner, name, is_long ? descriptor : NULL);
		if (symbol.failed)
			return -ENOMEM;
		*found = strings_search(&exports->symbols, buffer_text(&symbol));
	}
	return 0;
}
