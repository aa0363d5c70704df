#include "jmods/stamp.h"

#include "base/output.h"
#include "base/path.h"
#include "base/text.h"

#define FIRST_LINE "jvmdb restored jmods 1"

enum {
	STAMP_MAX_SIZE = 1 << 20
};

/* In the order of their bits. */
static const char *const flag_words[] = { "from-record", "stored", "installed", "original" };

static int parse(struct span text, struct stamp *stamp)
{
	struct lines lines = lines_of(text);
	struct span line;

	if (!lines_next(&lines, &line) || !span_is(line, FIRST_LINE))
		return -EBADMSG;
	while (lines_next(&lines, &line)) {
		struct span word = span_split(&line, ' ');

		line = span_trim(line);
		if (span_is(word, "jdk") && line.size == sizeof(stamp->jdk) - 1)
			memcpy(stamp->jdk, line.data, line.size);
		if (span_is(word, "file") && strings_take(&stamp->files, span_dup(line)) < 0)
			return -ENOMEM;
		for (size_t i = 0; i < ARRAY_SIZE(flag_words); i++)
			if (span_is(word, flag_words[i]))
				stamp->flags |= 1U << i;
		/* Without this line, the list of files may have been cut short. */
		stamp->present = span_is(word, "end");
	}
	strings_sort(&stamp->files);
	return stamp->present && *stamp->jdk ? 0 : -EBADMSG;
}

int stamp_load(const struct context *ctx, const char *directory, struct stamp *stamp)
{
	_cleanup_free_ char *path = path_join(directory, STAMP_NAME);
	_cleanup_buffer_ struct buffer text = { 0 };
	int r = path ? file_load(path, STAMP_MAX_SIZE, &text) : -ENOMEM;

	if (r == -ENOENT || r == -ENOTDIR)
		return 0;
	if (r >= 0)
		r = parse(buffer_span(&text), stamp);
	if (r == -EBADMSG)
		return log_error(
			ctx, r,
			"%s: damaged, so the jmods beside it may be stale; remove them and it",
			path);
	return r < 0 ? log_errno(ctx, r, path) : 0;
}

static int describe_file(const char *directory, const char *name, char **line)
{
	_cleanup_free_ char *path = path_join(directory, name);
	char digits[2 * sizeof(struct digest) + 1];
	struct digest digest;
	int r = path ? digest_path(path, &digest) : -ENOMEM;

	if (r < 0)
		return r;
	hex_encode(HASH_SPAN(digest), digits);
	*line = text_format("%s %s", digits, name);
	return *line ? 0 : -ENOMEM;
}

int stamp_write(const struct context *ctx, const char *directory, struct digest fingerprint,
		unsigned flags)
{
	_cleanup_free_ char *path = path_join(directory, STAMP_NAME);
	_cleanup_strings_ struct strings names = { 0 };
	_cleanup_buffer_ struct buffer text = { 0 };
	char digits[2 * sizeof(struct digest) + 1];
	struct output output;
	int r = path ? directory_list(directory, &names) : -ENOMEM;

	hex_encode(HASH_SPAN(fingerprint), digits);
	buffer_printf(&text, FIRST_LINE "\njdk %s\n", digits);
	for (size_t i = 0; i < ARRAY_SIZE(flag_words); i++)
		if (flags >> i & 1)
			buffer_printf(&text, "%s\n", flag_words[i]);
	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		_cleanup_free_ char *line = NULL;

		r = describe_file(directory, names.items[i], &line);
		if (r >= 0)
			buffer_printf(&text, "file %s\n", line);
	}
	buffer_printf(&text, "end\n");
	if (r < 0 || text.failed)
		return log_errno(ctx, r < 0 ? r : -ENOMEM, directory);

	output = output_create(path, 0644);
	output_write(&output, buffer_span(&text));
	r = output_close(&output, true);
	return r < 0 ? log_errno(ctx, r, path) : 0;
}

int stamp_covers(const struct stamp *stamp, const char *directory, const char *name, bool *covered)
{
	_cleanup_free_ char *line = NULL;
	int r = stamp->present ? describe_file(directory, name, &line) : -ENOENT;

	*covered = r >= 0 && strings_search(&stamp->files, line);
	return r == -ENOMEM ? r : 0;
}

bool stamp_is_for(const struct stamp *stamp, struct digest fingerprint)
{
	char digits[sizeof(stamp->jdk)];

	hex_encode(HASH_SPAN(fingerprint), digits);
	return streq(digits, stamp->jdk);
}
