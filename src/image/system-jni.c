#include "image/system-jni.h"

#include <glob.h>

#include "base/text.h"
#include "format/mangle.h"
#include "java/jni-exports.h"

static int add_classes(struct system_jni *jni, const char *path)
{
	struct jni_exports exports = { 0 };
	_cleanup_file_ struct file file = FILE_CLOSED;
	struct cause cause;
	int r = file_open(path, &file) >= 0 && jni_exports_add(&exports, &file, &cause) == -ENOMEM
			? -ENOMEM
			: 0;

	for (size_t i = 0; r >= 0 && i < exports.symbols.count; i++) {
		_cleanup_buffer_ struct buffer name = { 0 };
		const char **library;

		if (!demangle_jni(exports.symbols.items[i], &name) || name.failed)
			continue;
		text_replace((char *)name.data, '.', '/');
		buffer_append(&name, span_of(".class"));
		library = table_intern(&jni->classes, buffer_span(&name), sizeof(*library));
		if (library)
			*library = path;
		r = library ? buffer_status(&name) : -ENOMEM;
	}
	strings_release(&exports.symbols);
	return r;
}

int system_jni_open(struct system_jni *jni)
{
	_cleanup_(globfree) glob_t found = { 0 };
	int r = 0;

	if (glob("/usr/lib/jni/lib*.so", 0, NULL, &found) == GLOB_NOSPACE ||
	    glob("/usr/lib/*/jni/lib*.so", GLOB_APPEND, NULL, &found) == GLOB_NOSPACE)
		return -ENOMEM;
	for (size_t i = 0; r >= 0 && i < found.gl_pathc; i++) {
		r = strings_add(&jni->paths, found.gl_pathv[i]);
		if (r >= 0)
			r = add_classes(jni, jni->paths.items[i]);
	}
	return r;
}

int system_jni_find(const struct system_jni *jni, const struct zip *zip, struct strings *paths)
{
	struct cause cause;

	for (struct zip_walk walk = zip_walk_of(zip, &cause); zip_next(&walk);) {
		const char *const *library = table_get(&jni->classes, walk.entry.name);

		if (library && !strings_contain(paths, *library) &&
		    strings_add(paths, *library) < 0)
			return -ENOMEM;
	}
	return 0;
}

void system_jni_close(struct system_jni *jni)
{
	table_destroy(&jni->classes, free);
	strings_release(&jni->paths);
}
