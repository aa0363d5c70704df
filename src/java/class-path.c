#include "java/class-path.h"

#include <errno.h>
#include <strings.h>

#include "base/path.h"
#include "base/text.h"
#include "format/manifest.h"
#include "java/file-url.h"

#define SEPARATORS " \t\f"

static const char *url_resolve(const char *parent, const char *url, struct buffer *path)
{
	_cleanup_buffer_ struct buffer decoded = { 0 };
	const char *rest = url;

	if (strncasecmp(url, "file:", strlen("file:")) == 0)
		rest += starts_with(url + strlen("file:"), "///") ? strlen("file://")
								  : strlen("file:");
	if (starts_with(rest, "//") || strpbrk(rest, ":?#") || !url_decode(span_of(rest), &decoded))
		return NULL;

	if (rest[0] == '/') {
		buffer_append(path, buffer_span(&decoded));
	} else {
		buffer_append(path, span_slice(span_of(parent), 0,
					       (size_t)(path_name(parent) - 1 - parent)));
		path_append_way(path, buffer_span(&decoded));
	}
	if (path->size == 0 || (ends_with(rest, "/") && rest[0] != '/'))
		buffer_append_byte(path, '/');
	path->failed |= decoded.failed;
	return rest;
}

int class_path_visit(const char *jar, const char *value, class_path_fn *visit, void *data)
{
	_cleanup_free_ char *copy = strdup(value);
	int r = copy ? 0 : -ENOMEM;

	for (char *rest = copy; r >= 0 && rest;) {
		_cleanup_buffer_ struct buffer path = { 0 };
		struct class_path_url url = { .text = strsep(&rest, SEPARATORS) };
		const char *name = path_name(url.text);

		if (!*url.text)
			continue;
		url.plain = url_resolve(jar, url.text, &path);
		url.path = buffer_text(&path);
		url.is_folder = !*name || streq(name, ".") || streq(name, "..");
		r = path.failed ? -ENOMEM : visit(data, &url);
	}
	return r;
}

int class_path_visit_manifest(const char *jar, struct span manifest, class_path_fn *visit,
			      void *data)
{
	_cleanup_buffer_ struct buffer value = { 0 };

	if (!manifest_attribute(manifest, CLASS_PATH_ATTRIBUTE, &value))
		return buffer_status(&value);
	return class_path_visit(jar, buffer_text(&value), visit, data);
}
