#include "linkage/ignore.h"

#include <ctype.h>

#include "base/escape.h"
#include "base/path.h"
#include "base/text.h"

enum {
	MAX_FILE_MB = 64
};

struct override_list {
	ARRAY(size_t) indexes;
};

static bool has_wildcard(struct span pattern)
{
	return span_contains(pattern, '*') || span_contains(pattern, '?');
}

/* Only * and ? are special, since descriptors are full of brackets. */
static bool matches(struct span pattern, const char *text)
{
	const char *retry = NULL;
	size_t at = 0, star = 0;

	if (pattern.size == 0 || !text)
		return pattern.size == 0;
	while (*text) {
		if (at < pattern.size && pattern.data[at] == '*') {
			star = ++at;
			retry = text;
		} else if (at < pattern.size &&
			   (pattern.data[at] == '?' || pattern.data[at] == (uint8_t)*text)) {
			at++;
			text++;
		} else if (retry) {
			at = star;
			text = ++retry;
		} else {
			return false;
		}
	}
	while (at < pattern.size && pattern.data[at] == '*')
		at++;
	return at == pattern.size;
}

static struct span take_word(struct span *rest)
{
	struct span word = span_slice(*rest, 0, 0);

	while (word.size < rest->size && !isspace(rest->data[word.size]))
		word.size++;
	*rest = span_trim(span_slice(*rest, word.size, rest->size));
	return word;
}

static bool is_kind(struct span kind)
{
	bool is_known = false;

	for (enum link_error error = LINK_NO_CLASS; error < LINK_UNKNOWN; error++)
		is_known |= matches(kind, link_error_name(error));
	for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
		is_known |= matches(kind, verdict_name(verdict));
	return is_known && kind.size > 0;
}

static int add_line(const struct context *ctx, struct overrides *overrides,
		    struct override override, struct span line)
{
	struct override_list *list;
	struct override *added;
	size_t *index;

	if (span_is(line, OVERRIDES_COMPLETE)) {
		overrides->is_complete = true;
		return 0;
	}
	override.kind = take_word(&line);
	if (span_ends_with(override.kind, ":") || span_starts_with(line, ":")) {
		override.who = span_slice(override.kind, 0,
					  override.kind.size - span_ends_with(override.kind, ":"));
		line = span_trim(span_slice(line, span_starts_with(line, ":"), line.size));
		override.kind = take_word(&line);
	}
	override.target = take_word(&line);
	override.class = take_word(&line);
	if (!is_kind(override.kind))
		return log_error(
			ctx, -EINVAL,
			"%s:%zu: '%.*s' is no error or verdict; a line is [PACKAGE:] ERROR [TARGET [CLASS]]",
			override.file, override.line, SPAN_ARGS(override.kind));
	if (line.size > 0)
		return log_error(
			ctx, -EINVAL,
			"%s:%zu: has too many words; a line is [PACKAGE:] ERROR [TARGET [CLASS]]",
			override.file, override.line);
	list = table_intern(&overrides->by_target,
			    has_wildcard(override.target) ? span_of("") : override.target,
			    sizeof(*list));
	added = list ? ARRAY_ADD(&overrides->all) : NULL;
	index = added ? ARRAY_ADD(&list->indexes) : NULL;
	if (!index)
		return -ENOMEM;
	*added = override;
	*index = overrides->all.count - 1;
	return 0;
}

int overrides_read(const struct context *ctx, const char *path, struct overrides *overrides)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	int r = file_load(path, (size_t)MAX_FILE_MB << 20, &text);
	struct lines lines = lines_of(buffer_span(&text));
	struct span line;

	if (r == -EFBIG)
		return log_error(ctx, r, "%s: is over the limit of %d MB", path, MAX_FILE_MB);
	if (r < 0)
		return log_errno(ctx, r, path);
	if (span_contains(buffer_span(&text), '\0'))
		return log_error(ctx, -EINVAL, "%s: is not text in UTF-8; it may be in UTF-16",
				 path);
	r = text.data ? strings_take(&overrides->texts, (char *)TAKE_PTR(text.data)) : 0;
	while (r >= 0 && lines_next(&lines, &line))
		r = add_line(ctx, overrides, (struct override){ path, .line = lines.number },
			     span_uncomment(line, '#'));
	return r;
}

bool overrides_match(struct overrides *overrides, const struct finding *finding,
		     const char *package, const char *jar)
{
	const char *const keys[] = { finding->target, "", finding->remedy };
	bool found = false;

	for (size_t i = 0; i < ARRAY_SIZE(keys) && keys[i]; i++) {
		const struct override_list *list =
			table_get(&overrides->by_target, span_of(keys[i]));

		for (size_t j = 0; list && j < list->indexes.count; j++) {
			struct override *override = &overrides->all.items[list->indexes.items[j]];

			if ((matches(override->who, package) ||
			     matches(override->who, path_name(jar)) ||
			     matches(override->who, jar)) &&
			    (matches(override->kind, link_error_name(finding->error)) ||
			     matches(override->kind, verdict_name(finding->verdict))) &&
			    (matches(override->target, finding->target) ||
			     (finding->verdict == VERDICT_UNDECLARED &&
			      matches(override->target, finding->remedy))) &&
			    matches(override->class, finding->class))
				found = override->is_used = true;
		}
	}
	return found;
}

/* A byte that a word cannot hold becomes the wildcard for one. */
static void append_word(struct buffer *line, const char *word, const char *end)
{
	for (struct span rest = span_of(word); rest.size > 0;) {
		size_t length =
			strchr(" #*", rest.data[0]) || span_starts_with(rest, "\xef\xbb\xbf")
				? 0
				: printable_length(rest);

		buffer_append(line, length > 0 ? span_slice(rest, 0, length) : span_of("?"));
		rest = span_slice(rest, MAX(length, 1), rest.size);
	}
	buffer_append(line, span_of(end));
}

/* One line does for a whole package that is absent, or for all native methods of a class. */
char *override_of(const struct finding *finding, const char *package)
{
	bool by_remedy = finding->verdict == VERDICT_UNDECLARED && finding->remedy;
	_cleanup_free_ char *target = strdup(by_remedy ? finding->remedy : finding->target);
	_cleanup_buffer_ struct buffer line = { 0 };
	char *dot = target && finding->verdict == VERDICT_ABSENT ? strrchr(target, '.') : NULL;

	if (!target)
		return NULL;
	if (dot)
		*dot = '\0';
	append_word(&line, package ? package : path_name(finding->jar), ": ");
	append_word(&line,
		    by_remedy || dot || finding->error == LINK_UNKNOWN
			    ? verdict_name(finding->verdict)
			    : link_error_name(finding->error),
		    " ");
	append_word(&line, target, dot ? ".*" : "");
	return line.failed ? NULL : (char *)TAKE_PTR(line.data);
}

static void drop_list(void *data)
{
	free(((struct override_list *)data)->indexes.items);
	free(data);
}

void overrides_release(struct overrides *overrides)
{
	free(overrides->all.items);
	strings_release(&overrides->texts);
	table_destroy(&overrides->by_target, drop_list);
}
