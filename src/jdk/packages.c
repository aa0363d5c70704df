#include "jdk/packages.h"

#include "base/path.h"
#include "base/text.h"
#include "format/classfile.h"
#include "format/jimage.h"

static int add_packages(const struct jimage *image, struct strings *packages)
{
	_cleanup_buffer_ struct buffer package = { 0 };

	for (size_t i = 0; i < image->resources.count; i++) {
		const char *name = image->resources.items[i].name;
		const char *slash = strrchr(name, '/');

		if (!slash || !ends_with(name, ".class"))
			continue;
		buffer_truncate(&package, 0);
		class_name_append(&package, span_slice(span_of(name), 0, (size_t)(slash - name)));
		if (packages->count > 0 &&
		    streq(packages->items[packages->count - 1], buffer_text(&package)))
			continue;
		if (package.failed || strings_add(packages, buffer_text(&package)) < 0)
			return -ENOMEM;
	}
	strings_sort(packages);
	return 0;
}

int jdk_packages(const struct context *ctx, const struct jdk *jdk, struct strings *packages)
{
	_cleanup_free_ char *path = path_join(jdk->home, "lib/modules");
	_cleanup_mapping_ struct mapping file = { 0 };
	_cleanup_jimage_ struct jimage image = { 0 };
	struct cause cause;
	int r = path ? mapping_open(path, &file) : -ENOMEM;

	if (r < 0)
		return log_errno(ctx, r, path);
	r = jimage_open(&image, file.bytes, JIMAGE_ALL, &cause);
	return r < 0 ? log_cause(ctx, r, path, &cause) : add_packages(&image, packages);
}
