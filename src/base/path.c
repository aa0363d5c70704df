#include "base/path.h"

#include "base/context.h"
#include "base/text.h"

char *path_join(const char *directory, const char *name)
{
	return text_format("%s%s%s", directory, ends_with(directory, "/") ? "" : "/", name);
}

const char *path_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

struct span path_last_part(struct span path)
{
	const uint8_t *slash = path.size > 0 ? memrchr(path.data, '/', path.size) : NULL;

	return span_slice(path, slash ? (size_t)(slash + 1 - path.data) : 0, path.size);
}

char *path_directory(const char *path)
{
	size_t length = (size_t)(path_name(path) - path);

	return length == 0 ? strdup(".") : strndup(path, length > 1 ? length - 1 : 1);
}

int path_locate(const char *path, char **out)
{
	_cleanup_free_ char *directory = path_directory(path);
	_cleanup_free_ char *real = NULL;

	if (!directory)
		return -ENOMEM;
	real = realpath(directory, NULL);
	if (!real)
		return last_error();
	*out = path_join(real, path_name(path));
	return *out ? 0 : -ENOMEM;
}

char *path_relative(const char *directory, const char *path)
{
	struct span from = span_of(directory + 1);
	struct span to = span_of(path + 1);
	struct buffer way = { 0 };

	while (from.size > 0) {
		struct span next_from = from;
		struct span next_to = to;

		if (!span_equal(span_split(&next_from, '/'), span_split(&next_to, '/')))
			break;
		from = next_from;
		to = next_to;
	}
	for (; from.size > 0; span_split(&from, '/'))
		buffer_append(&way, span_of("../"));
	buffer_append(&way, to);
	if (way.failed)
		buffer_release(&way);
	return (char *)way.data;
}

char *path_absolute(const char *directory, const char *path)
{
	size_t length = streq(directory, "/") ? 0 : strlen(directory);

	if (path[0] == '/')
		return strdup(path);

	for (; starts_with(path, "../"); path += 3)
		while (length > 0 && directory[--length] != '/')
			;
	return text_format("%.*s/%s", (int)length, directory, path);
}

void path_append_way(struct buffer *path, struct span way)
{
	while (way.size > 0) {
		struct span part = span_split(&way, '/');

		if (span_is(part, "..") && path->size > 0)
			buffer_truncate(path, (size_t)(path_name(buffer_text(path)) - 1 -
						       buffer_text(path)));
		else if (!span_is(part, ".") && !span_is(part, ".."))
			buffer_printf(path, "/%.*s", SPAN_ARGS(part));
	}
}

char *path_trim(const char *path)
{
	size_t length = strlen(path);

	while (length > 1 && path[length - 1] == '/')
		length--;
	return strndup(path, length);
}

const char *path_within(const char *path, const char *directory)
{
	const char *rest = starts_with(path, directory) ? path + strlen(directory) : NULL;

	return rest && (*rest == '/' || *rest == '\0') ? rest : NULL;
}

bool path_within_any(const char *path, const struct strings *directories)
{
	for (size_t i = 0; i < directories->count; i++)
		if (path_within(path, directories->items[i]))
			return true;
	return false;
}

const char *path_below(const char *path, const char *directory)
{
	const char *rest = path_within(path, streq(directory, "/") ? "" : directory);

	return rest && rest[0] && rest[1] ? rest + 1 : NULL;
}
