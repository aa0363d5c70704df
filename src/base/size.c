#include "base/size.h"

#include <ctype.h>
#include <strings.h>

#define DIGITS "0123456789"

/* Returns the power of two, or -1. */
static int unit_shift(struct span unit)
{
	static const char prefixes[] = "KMGT";
	const char *prefix = unit.size > 0 ? strchr(prefixes, toupper(unit.data[0])) : NULL;
	const char *rest = (const char *)unit.data + (prefix ? 1 : 0);
	size_t left = unit.size - (prefix ? 1 : 0);

	if (left > (prefix ? 2 : 1) || strncasecmp(rest, &"iB"[2 - left], left) != 0)
		return -1;
	return prefix ? 10 * (int)(prefix - prefixes + 1) : 0;
}

int size_parse(const char *text, uint64_t *size, struct cause *cause)
{
	const char *whole = text + strspn(text, " \t");
	const char *point = whole + strspn(whole, DIGITS);
	const char *end = *point == '.' ? point + 1 + strspn(point + 1, DIGITS) : point;
	int shift = unit_shift(span_trim(span_of(end)));
	uint64_t fraction = 0;
	uint64_t number;

	if (point == whole || end == point + 1 || shift < 0 || (shift == 0 && end > point))
		return cause_set(cause, -EINVAL, "expected a size such as 500M or 1.5G, not '%s'",
				 text);
	number = strtoull(whole, NULL, 10);
	if (number > (uint64_t)INT64_MAX >> shift)
		return cause_set(cause, -EINVAL, "the size '%s' is too large", text);

	for (const char *digit = end - 1; digit > point; digit--)
		fraction = (fraction + ((uint64_t)(*digit - '0') << shift)) / 10;
	*size = (number << shift) + fraction;
	return 0;
}
