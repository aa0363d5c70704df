#include "link/native/file-patterns.h"

#include <ctype.h>

#include "base/cursor.h"
#include "base/file.h"
#include "base/text.h"
#include "link/native/options.h"

#define SPECIAL ".^$+*?()[]{}|\\"

enum {
	PATTERNS_MAX_SIZE = 1 << 20,
	PATTERN_MAX_SIZE = 4096,
};

static void append_literal(struct buffer *regex, uint8_t byte)
{
	if (span_contains(span_of(SPECIAL), (char)byte))
		buffer_append_byte(regex, '\\');
	buffer_append_byte(regex, byte);
}

/* Takes what follows a [. False if Java and POSIX might read it differently. */
static bool translate_class(struct cursor *pattern, char negation, struct buffer *regex)
{
	struct span rest = span_slice(pattern->bytes, pattern->position, pattern->bytes.size);
	struct span members = span_split(&rest, ']');
	bool negated = members.size > 0 && members.data[0] == (uint8_t)negation;

	cursor_take(pattern, members.size + 1);
	members = span_slice(members, negated, members.size);
	buffer_append(regex, span_of(negated ? "[^" : "["));
	buffer_append(
		regex,
		span_of(negated && negation == '!' && !span_starts_with(members, "-") ? "/" : ""));
	buffer_append(regex, members);
	buffer_append_byte(regex, ']');
	return members.size > 0 && members.data[0] != '^' && !span_contains(members, '\\') &&
	       !span_contains(members, '[') && !span_has(members, "&&");
}

static bool translate_glob(struct span glob, struct buffer *regex)
{
	struct cursor pattern = cursor_be(glob);
	bool in_group = false;
	bool known = true;

	while (cursor_left(&pattern) > 0) {
		uint8_t byte = cursor_u8(&pattern);
		bool doubled = cursor_left(&pattern) > 0 && glob.data[pattern.position] == byte;

		if (byte == '*' || byte == '?') {
			cursor_take(&pattern, byte == '*' && doubled);
			buffer_append(regex, span_of(byte == '?' ? "[^/]"
						     : doubled   ? ".*"
								 : "[^/]*"));
		} else if (byte == '[') {
			known &= translate_class(&pattern, '!', regex);
		} else if (byte == (in_group ? '}' : '{')) {
			in_group = !in_group;
			buffer_append_byte(regex, in_group ? '(' : ')');
		} else if (byte == ',' && in_group) {
			buffer_append_byte(regex, '|');
		} else {
			append_literal(regex, byte == '\\' ? cursor_u8(&pattern) : byte);
		}
	}
	return known && !in_group && !pattern.overrun;
}

/* It takes the part of Java's syntax that POSIX shares, and \d and \w. */
static bool translate_regex(struct span text, struct buffer *regex)
{
	struct cursor pattern = cursor_be(text);
	bool known = true;

	for (uint8_t last = 0; cursor_left(&pattern) > 0;) {
		uint8_t byte = cursor_u8(&pattern);
		uint8_t escaped = byte == '\\' ? cursor_u8(&pattern) : 0;

		if (escaped == 'd' || escaped == 'w')
			buffer_append(regex, span_of(escaped == 'd' ? "[0-9]" : "[A-Za-z0-9_]"));
		else if (escaped)
			append_literal(regex, escaped);
		else if (byte == '[')
			known &= translate_class(&pattern, '^', regex);
		else
			buffer_append_byte(regex, byte);
		known &= !isalnum(escaped) || escaped == 'd' || escaped == 'w';
		/* A counted repeat can take any amount of memory to compile. */
		known &= byte != '{' &&
			 !((byte == '?' || byte == '+') && last && strchr("(*+?", last));
		last = byte;
	}
	return known && !pattern.overrun;
}

static int add_pattern(const struct context *ctx, struct span text, struct file_patterns *patterns)
{
	_cleanup_buffer_ struct buffer regex = { 0 };
	_cleanup_free_ regex_t *compiled = malloc(sizeof(*compiled));
	bool is_regex = span_starts_with(text, "regex:");
	struct span pattern = text;
	regex_t **slot;
	bool known;
	int code;

	if (is_regex || span_starts_with(text, "glob:"))
		span_split(&pattern, ':');
	buffer_append(&regex, span_of("^("));
	known = (is_regex ? translate_regex : translate_glob)(pattern, &regex);
	buffer_append(&regex, span_of(")$"));
	if (regex.failed || !compiled)
		return -ENOMEM;
	code = known && text.size <= PATTERN_MAX_SIZE
		       ? regcomp(compiled, buffer_text(&regex), REG_EXTENDED | REG_NOSUB)
		       : REG_BADPAT;
	if (code == REG_ESPACE)
		return -ENOMEM;
	if (code != 0)
		return decline(ctx, "%.*s: not a pattern that --native can read", SPAN_ARGS(text));
	slot = ARRAY_ADD(&patterns->list);
	if (!slot) {
		regfree(compiled);
		return -ENOMEM;
	}
	*slot = TAKE_PTR(compiled);
	return 0;
}

static int add_file(const struct context *ctx, struct span name, struct file_patterns *patterns)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	_cleanup_free_ char *path = span_dup(name);
	struct span line;
	int r = path ? file_load(path, PATTERNS_MAX_SIZE, &text) : -ENOMEM;

	if (r < 0)
		return log_errno(ctx, r, path);
	if (span_contains(buffer_span(&text), '\0'))
		return log_error(ctx, -EILSEQ, "%s: not text in UTF-8; save it as that", path);
	for (struct lines lines = lines_of(buffer_span(&text));
	     r >= 0 && lines_next(&lines, &line);)
		r = add_pattern(ctx, line, patterns);
	return r;
}

int file_patterns_parse(const struct context *ctx, const char *list, struct file_patterns *patterns)
{
	int r = 0;

	for (struct span rest = span_of(list); r >= 0 && rest.size > 0;) {
		struct span text = span_trim(span_split(&rest, ','));

		if (span_starts_with(text, "@"))
			r = add_file(ctx, span_slice(text, 1, text.size), patterns);
		else if (text.size > 0)
			r = add_pattern(ctx, text, patterns);
	}
	return r;
}

bool file_patterns_match(const struct file_patterns *patterns, const char *path)
{
	for (size_t i = 0; i < patterns->list.count; i++)
		if (regexec(patterns->list.items[i], path, 0, NULL, 0) == 0)
			return true;
	return false;
}

void file_patterns_release(struct file_patterns *patterns)
{
	for (size_t i = 0; i < patterns->list.count; i++) {
		regfree(patterns->list.items[i]);
		free(patterns->list.items[i]);
	}
	free(patterns->list.items);
}
