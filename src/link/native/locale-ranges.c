#include "link/native/locale-ranges.h"

#include <ctype.h>
#include <strings.h>

#include "base/text.h"
#include "link/native/options.h"

enum {
	SUBTAG_MAX_SIZE = 8
};

/* jlink adds the regions under which older data has each script of Chinese. */
static const struct {
	const char *script;
	const char *regions[4];
} chinese[] = { { "zh-hans", { "zh-cn", "zh-sg" } }, { "zh-hant", { "zh-hk", "zh-mo", "zh-tw" } } };

static bool is_same(struct span a, struct span b)
{
	return a.size == b.size &&
	       strncasecmp((const char *)a.data, (const char *)b.data, a.size) == 0;
}

bool locale_range_matches(const char *range, const char *tag)
{
	struct span wanted = span_of(range);
	struct span rest = span_of(tag);
	struct span first = span_split(&wanted, '-');

	if (!is_same(first, span_split(&rest, '-')) && !span_is(first, "*"))
		return false;
	while (wanted.size > 0) {
		struct span subtag = span_split(&wanted, '-');
		struct span found;

		/* To Java, even a * needs something to be left of the tag. */
		if (rest.size == 0)
			return false;
		if (span_is(subtag, "*"))
			continue;
		do
			found = span_split(&rest, '-');
		while (found.size > 1 && !is_same(found, subtag));
		if (!is_same(found, subtag))
			return false;
	}
	return true;
}

static bool is_well_formed(struct span range)
{
	bool valid = range.size > 0 && !span_ends_with(range, "-");

	for (int (*test)(int) = isalpha; range.size > 0; test = isalnum) {
		struct span subtag = span_split(&range, '-');

		valid &= subtag.size > 0 && subtag.size <= SUBTAG_MAX_SIZE;
		for (size_t i = 0; i < subtag.size; i++)
			valid &= test(subtag.data[i]) || span_is(subtag, "*");
	}
	return valid;
}

/* RANGE less its last subtag. */
static struct span shorten(struct span range)
{
	const uint8_t *dash = memrchr(range.data, '-', range.size);

	return span_slice(range, 0, dash ? (size_t)(dash - range.data) : 0);
}

/* Adds START and REST in one, in lower case, unless the list has that. */
static int add_range(struct strings *ranges, struct span start, const char *rest)
{
	_cleanup_free_ char *range = text_format("%.*s%s", SPAN_ARGS(start), rest);

	if (!range)
		return -ENOMEM;
	for (char *next = range; *next; next++)
		*next = (char)tolower((unsigned char)*next);
	return strings_contain(ranges, range) ? 0 : strings_take(ranges, TAKE_PTR(range));
}

/* Adds the range that is START and REST, and that with its region's other code if there is one. */
static int add_with_regions(const struct locale_tables *tables, struct strings *ranges,
			    struct span start, const char *rest)
{
	_cleanup_free_ char *range = text_format("%.*s%s", SPAN_ARGS(start), rest);

	if (!range || add_range(ranges, start, rest) < 0)
		return -ENOMEM;
	FOR_EACH_ROW (row, tables, SAME_REGION) {
		const char *found = memmem(range, strlen(range), row->key.data, row->key.size);
		_cleanup_free_ char *other = NULL;

		if (!found || (found[row->key.size] != '\0' && found[row->key.size] != '-'))
			continue;
		other = text_format("%.*s%s", SPAN_ARGS(row->value), found + row->key.size);
		return other ? add_range(ranges,
					 span_slice(span_of(range), 0, (size_t)(found - range)),
					 other)
			     : -ENOMEM;
	}
	return 0;
}

/* Adds RANGE, and then its other spellings, from the last that is found to the first. */
static int add_spellings(const struct locale_tables *tables, struct strings *ranges,
			 const char *range)
{
	static const char *const languages[] = { SAME_LANGUAGE, SAME_LANGUAGES };
	size_t first = ranges->count + 1;
	bool found = false;
	int r;

	if (strings_contain(ranges, range))
		return 0;
	r = add_with_regions(tables, ranges, span_of(range), "");
	for (struct span start = span_of(range); !found && start.size > 0; start = shorten(start))
		for (size_t i = 0; i < ARRAY_SIZE(languages); i++)
			FOR_EACH_ROW (row, tables, languages[i])
				if (r >= 0 && span_equal(row->key, start)) {
					r = add_with_regions(tables, ranges, row->value,
							     range + start.size);
					found = true;
				}
	for (size_t end = ranges->count; first + 1 < end; first++, end--) {
		char *moved = ranges->items[first];

		ranges->items[first] = ranges->items[end - 1];
		ranges->items[end - 1] = moved;
	}
	return r;
}

static bool is_parent(const struct table_row *row, struct span tag)
{
	return row->value.size > 0 && is_same(row->key.size > 0 ? row->key : span_of("und"), tag);
}

/* Adds what inherits from PARENT, over two generations, each with REST. FOUND says if any does. */
static int add_children(const struct locale_tables *tables, struct strings *ranges,
			struct span parent, const char *rest, bool *found)
{
	for (size_t i = 0; i < ARRAY_SIZE(chinese); i++)
		for (const char *const *region = chinese[i].regions;
		     *region && span_is(parent, chinese[i].script); region++) {
			*found = true;
			if (add_range(ranges, parent, rest) < 0 ||
			    add_range(ranges, span_of(*region), rest) < 0)
				return -ENOMEM;
		}
	FOR_EACH_ROW (child, tables, PARENT_LOCALES) {
		int r;

		if (!is_parent(child, parent))
			continue;
		*found = true;
		r = add_range(ranges, parent, rest);
		FOR_EACH_ROW (grandchild, tables, PARENT_LOCALES)
			if (r >= 0 && is_parent(grandchild, child->value))
				r = add_range(ranges, grandchild->value, rest);
		if (r < 0 || add_range(ranges, child->value, rest) < 0)
			return -ENOMEM;
	}
	return 0;
}

/* The longest start of RANGE that has children stands for them too. */
static int add_family(const struct locale_tables *tables, struct strings *ranges, const char *range)
{
	bool found = false;

	for (struct span start = span_of(range); !found && start.size > 0; start = shorten(start))
		if (add_children(tables, ranges, start, range + start.size, &found) < 0)
			return -ENOMEM;
	return add_range(ranges, span_of(range), "");
}

/* Spaces count for nothing, and so do commas at the end. */
static int split_list(const struct context *ctx, const char *list, struct strings *given)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	struct span rest;

	for (const char *next = list; *next; next++)
		if (*next != ' ')
			buffer_append_byte(&text, (uint8_t)*next);
	rest = buffer_span(&text);
	while (span_ends_with(rest, ","))
		rest.size--;
	if (text.failed)
		return -ENOMEM;
	if (span_contains(rest, ';'))
		return decline(ctx, "--include-locales %s: --native takes no weights", list);
	while (rest.size > 0) {
		struct span range = span_split(&rest, ',');

		if (!is_well_formed(range))
			return log_error(
				ctx, -EINVAL,
				"--include-locales: '%.*s' is no language tag; write one as en, pt-BR or *-IN",
				SPAN_ARGS(range));
		if (add_range(given, range, "") < 0)
			return -ENOMEM;
	}
	return 0;
}

int locale_ranges_parse(const struct context *ctx, const struct locale_tables *tables,
			const char *list, struct strings *ranges)
{
	_cleanup_strings_ struct strings given = { 0 };
	_cleanup_strings_ struct strings spelled = { 0 };
	int r = split_list(ctx, list, &given);

	if (r >= 0 && given.count > 1 && strings_contain(&given, "*"))
		return decline(ctx, "--include-locales %s: --native takes * only alone", list);
	for (size_t i = 0; r >= 0 && i < given.count; i++)
		r = add_spellings(tables, &spelled, given.items[i]);
	for (size_t i = 0; r >= 0 && i < spelled.count; i++)
		r = add_family(tables, ranges, spelled.items[i]);
	return r;
}
