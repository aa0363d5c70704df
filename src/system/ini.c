#include "system/ini.h"

#include <ini.h>

#include "base/file.h"
#include "base/text.h"

enum {
	MAX_FILE_SIZE = 1 << 20
};

/* inih has a short line buffer and no line numbers, so the lines are held here. */
struct reader {
	const char *path;
	setting_fn *take;
	void *data;
	struct lines lines;
	struct span line;
	ARRAY(size_t) numbers; /* in the file, of the lines that inih has had */
	int error;
	struct cause cause;
};

static void reader_release(struct reader *reader)
{
	free(reader->numbers.items);
}

static char *next_line(char *target, int size, void *data)
{
	struct reader *reader = data;
	size_t *number;

	if (reader->error < 0 || !lines_next(&reader->lines, &reader->line))
		return NULL;
	number = ARRAY_ADD(&reader->numbers);
	if (!number) {
		reader->error = -ENOMEM;
		return NULL;
	}
	*number = reader->lines.number;
	snprintf(target, (size_t)size, "%.*s", SPAN_ARGS(reader->line));
	return target;
}

static int take_setting(void *data, const char *section, const char *key, const char *start)
{
	struct reader *reader = data;
	struct span rest = reader->line;
	_cleanup_free_ char *value = NULL;

	(void)start;
	if (!span_is(span_trim(span_split(&rest, '=')), key))
		return 0;
	value = span_dup(span_uncomment(rest, ';'));
	reader->error = value ? reader->take(reader->data,
					     &(struct setting){ reader->path, reader->lines.number,
								section, key, value },
					     &reader->cause)
			      : -ENOMEM;
	return reader->error >= 0;
}

int ini_read(const struct context *ctx, const char *path, setting_fn *take, void *data)
{
	_cleanup_(reader_release) struct reader reader = { path, take, .data = data };
	_cleanup_buffer_ struct buffer text = { 0 };
	int r = file_load(path, MAX_FILE_SIZE, &text);
	size_t bad;

	if (r < 0)
		return log_errno(ctx, r, path);
	if (span_contains(buffer_span(&text), '\0'))
		return log_error(ctx, -EINVAL, "%s: not UTF-8 text; save it as that", path);

	reader.lines = lines_of(buffer_span(&text));
	r = ini_parse_stream(next_line, &reader, take_setting, &reader);
	if (r < 0 || reader.error == -ENOMEM)
		return -ENOMEM;
	if (r == 0)
		return 0;

	bad = reader.numbers.items[r - 1];
	return log_error(ctx, -EINVAL, "%s:%zu: %s", path, bad,
			 reader.error < 0 && bad == reader.lines.number
				 ? reader.cause.text
				 : "expected [SECTION] or KEY = VALUE");
}
