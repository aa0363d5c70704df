#include "system/ini.h"

#include "base/file.h"
#include "base/text.h"

enum {
	MAX_FILE_SIZE = 1 << 20
};

static int read_line(struct span line, char **section, setting_fn *take, void *data,
		     struct cause *cause)
{
	_cleanup_free_ char *value = NULL;
	_cleanup_free_ char *key = NULL;
	bool is_section = span_starts_with(line, "[");

	if (!span_contains(line, is_section ? ']' : '='))
		return cause_set(cause, -EINVAL, "expected [SECTION] or KEY = VALUE");
	if (is_section) {
		line = span_slice(line, 1, line.size);
		free(*section);
		*section = span_dup(span_split(&line, ']'));
		return *section ? 0 : -ENOMEM;
	}

	key = span_dup(span_trim(span_split(&line, '=')));
	value = span_dup(span_uncomment(line, ';'));
	if (!key || !value)
		return -ENOMEM;
	return take(data, &(struct setting){ *section ? *section : "", key, value }, cause);
}

int ini_read(const struct context *ctx, const char *path, setting_fn *take, void *data)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	_cleanup_free_ char *section = NULL;
	struct cause cause;
	struct span line;
	int r = file_load(path, MAX_FILE_SIZE, &text);

	if (r < 0)
		return log_errno(ctx, r, path);
	if (span_contains(buffer_span(&text), '\0'))
		return log_error(ctx, -EINVAL, "%s: not UTF-8 text; save it as that", path);

	for (struct lines lines = lines_of(buffer_span(&text)); lines_next(&lines, &line);) {
		r = span_starts_with(line, ";") ? 0 : read_line(line, &section, take, data, &cause);
		if (r == -ENOMEM)
			return r;
		if (r < 0)
			return log_error(ctx, r, "%s:%zu: %s", path, lines.number, cause.text);
	}
	return 0;
}
