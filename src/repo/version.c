#include "repo/version.h"

#include <ctype.h>

static int first_byte(struct span text)
{
	return text.size > 0 ? text.data[0] : 0;
}

static void drop(struct span *text, size_t count)
{
	*text = span_slice(*text, MIN(count, text->size), text->size);
}

static int is_zero(int byte)
{
	return byte == '0';
}

/* Takes the digits from both, which may be none and of any number. */
static int compare_numbers(struct span *a, struct span *b)
{
	struct span one = span_take_while(a, isdigit), other = span_take_while(b, isdigit);

	span_take_while(&one, is_zero);
	span_take_while(&other, is_zero);
	return one.size != other.size ? COMPARE(one.size, other.size) : span_compare(one, other);
}

/* A tilde is before even the end, and letters are before all else. */
static int deb_weight(int byte)
{
	if (byte == 0 || isdigit(byte))
		return 0;
	return byte == '~' ? -1 : isalpha(byte) ? byte : byte + UINT8_MAX;
}

static int compare_deb(struct span a, struct span b)
{
	int order = 0;

	while (order == 0 && (a.size > 0 || b.size > 0)) {
		order = deb_weight(first_byte(a)) - deb_weight(first_byte(b));
		if (order == 0 && deb_weight(first_byte(a)) == 0) {
			order = compare_numbers(&a, &b);
		} else {
			drop(&a, 1);
			drop(&b, 1);
		}
	}
	return order;
}

/* Both start with a letter or a digit. A number is newer than a word. */
static int compare_segments(struct span *a, struct span *b)
{
	bool is_number = isdigit(first_byte(*a));

	if (is_number != (isdigit(first_byte(*b)) != 0))
		return is_number ? 1 : -1;
	return is_number ? compare_numbers(a, b)
			 : span_compare(span_take_while(a, isalpha), span_take_while(b, isalpha));
}

static int is_rpm_separator(int byte)
{
	return !isalnum(byte) && byte != '~' && byte != '^';
}

/* A tilde is before the end, and a caret is after the end and before all else. */
static int rpm_weight(struct span text)
{
	return first_byte(text) == '~' ? -1 : text.size == 0 ? 0 : first_byte(text) == '^' ? 1 : 2;
}

static int compare_rpm(struct span a, struct span b)
{
	int order = 0;

	while (order == 0 && (a.size > 0 || b.size > 0)) {
		span_take_while(&a, is_rpm_separator);
		span_take_while(&b, is_rpm_separator);
		order = rpm_weight(a) - rpm_weight(b);
		if (order == 0 && isalnum(first_byte(a))) {
			order = compare_segments(&a, &b);
		} else {
			drop(&a, 1);
			drop(&b, 1);
		}
	}
	return order;
}

static int is_pacman_separator(int byte)
{
	return !isalnum(byte);
}

/* More separators are newer. A word that is left over is before the end, and all else after it. */
static int compare_pacman(struct span a, struct span b)
{
	int order = 0;

	while (order == 0 && a.size > 0 && b.size > 0) {
		size_t one = span_take_while(&a, is_pacman_separator).size;
		size_t other = span_take_while(&b, is_pacman_separator).size;

		if (a.size > 0 && b.size > 0)
			order = one != other ? COMPARE(one, other) : compare_segments(&a, &b);
	}
	if (order != 0 || a.size + b.size == 0)
		return order;
	return isalpha(first_byte(a)) || (a.size == 0 && !isalpha(first_byte(b))) ? -1 : 1;
}

/* Takes what leads to the next number of 1.2b_rc3, and gives its place in the order. */
static int take_apk_mark(struct span *text)
{
	static const char *const suffixes[] = { "alpha", "beta", "pre", "rc", "",
						"cvs",   "svn",  "git", "hg", "p" };
	const int count = (int)ARRAY_SIZE(suffixes);
	int byte = first_byte(*text);
	struct span word;

	drop(text, 1);
	if (byte != '_' && byte != 0)
		return byte == '.' ? count + UINT8_MAX : count + byte;
	word = span_take_while(text, isalpha);
	for (int i = 0; i < count; i++)
		if (span_is(word, suffixes[i]))
			return i;
	return count;
}

/* A part after a dot that starts with a zero is a fraction. */
static int compare_apk(struct span a, struct span b)
{
	int order = compare_numbers(&a, &b);

	while (order == 0 && (a.size > 0 || b.size > 0)) {
		bool is_fraction = span_starts_with(a, ".0") || span_starts_with(b, ".0");

		order = take_apk_mark(&a) - take_apk_mark(&b);
		if (order == 0)
			order = is_fraction ? span_compare(span_take_while(&a, isdigit),
							   span_take_while(&b, isdigit))
					    : compare_numbers(&a, &b);
	}
	return order;
}

struct version {
	struct span epoch, upstream, release;
};

static struct version split(struct span text)
{
	struct span rest = text, epoch = span_take_while(&rest, isdigit);
	bool has_epoch = span_starts_with(rest, ":");
	const uint8_t *dash;
	size_t end;

	text = span_slice(text, has_epoch ? epoch.size + 1 : 0, text.size);
	dash = text.size > 0 ? memrchr(text.data, '-', text.size) : NULL;
	end = dash ? (size_t)(dash - text.data) : text.size;
	return (struct version){ span_slice(epoch, 0, has_epoch ? epoch.size : 0),
				 span_slice(text, 0, end),
				 span_slice(text, end + (dash != NULL), text.size) };
}

static int compare_versions(enum package_format format, struct version one, struct version other)
{
	static int (*const rules[FORMAT_COUNT])(struct span,
						struct span) = { compare_deb, compare_rpm,
								 compare_pacman, compare_apk };
	int order = compare_numbers(&one.epoch, &other.epoch);

	if (order == 0)
		order = rules[format](one.upstream, other.upstream);
	return order != 0 ? order : rules[format](one.release, other.release);
}

int version_compare(enum package_format format, const char *a, const char *b)
{
	return compare_versions(format, split(span_of(a)), split(span_of(b)));
}

static int is_before_bound(int byte)
{
	return strchr("( <=>~", byte) != NULL;
}

/* For all but dpkg, a bound with no release stands for every release. */
bool version_meets(enum package_format format, const char *version, struct span constraint)
{
	struct span text = span_split(&constraint, '\0'),
		    sign = span_take_while(&text, is_before_bound);
	struct version own = split(span_of(version));
	struct version bound = split(span_trim(span_split(&text, ')')));
	int order;

	if (format != FORMAT_DEB && bound.release.size == 0)
		own.release = bound.release;
	order = compare_versions(format, own, bound);
	return bound.upstream.size == 0 || span_has(sign, order < 0 ? "<" : order > 0 ? ">" : "=");
}
