#include "cds/layout.h"

#include <fnmatch.h>

#include "base/size.h"
#include "base/text.h"
#include "java/release.h"

#define LARGE_HEAP (31ULL << 30)

bool heap_is_large(const char *option)
{
	struct cause cause;
	uint64_t size;

	/* What the JVM reads and we do not, such as hexadecimal, may be large. */
	return size_parse(option + strcspn(option, "0123456789"), &size, &cause) < 0 ||
	       size > LARGE_HEAP;
}

/* The last option that matches PATTERN, or NULL. */
static const char *last(const struct strings *options, const char *pattern)
{
	for (size_t i = options->count; i > 0; i--)
		if (fnmatch(pattern, options->items[i - 1], 0) == 0)
			return options->items[i - 1];
	return NULL;
}

/* The last option that matches PATTERN, unless it only states the USUAL value; or NULL. */
static const char *unusual(const struct strings *options, const char *pattern, const char *usual)
{
	const char *option = last(options, pattern);

	return option && fnmatch(usual, option, 0) != 0 ? option : NULL;
}

/* Each of these gives the option that takes a setting from its default, or NULL. */

static const char *wide_objects(const struct strings *options)
{
	static const char *const heaps[] = { "-Xm[xs]*", "-XX:MaxHeapSize=*" };
	const char *option = unusual(options, "-XX:?UseZGC", "-XX:-*");

	for (size_t i = 0; !option && i < ARRAY_SIZE(heaps); i++)
		if (last(options, heaps[i]) && heap_is_large(last(options, heaps[i])))
			option = last(options, heaps[i]);
	return option ? option : unusual(options, "-XX:?UseCompressedOops", "-XX:+*");
}

static const char *wide_classes(const struct strings *options)
{
	return unusual(options, "-XX:?UseCompressedClassPointers", "-XX:+*");
}

static const char *compact_headers(const struct strings *options)
{
	return unusual(options, "-XX:?UseCompactObjectHeaders", "-XX:-*");
}

static const char *wide_headers(const struct strings *options)
{
	return unusual(options, "-XX:?UseCompactObjectHeaders", "-XX:+*");
}

static const char *wide_strings(const struct strings *options)
{
	return unusual(options, "-XX:?CompactStrings", "-XX:+*");
}

static const char *alignment(const struct strings *options)
{
	return unusual(options, "-XX:ObjectAlignmentInBytes=*", "*=8");
}

int flags_differ(const char *dumped, const char *given, struct cause *cause)
{
	return cause_set(cause, -ESTALE, "the flags differ: it was dumped %s %s",
			 dumped ? "with" : "without", dumped ? dumped : given);
}

int layout_compare(unsigned feature, const struct strings *dumped, const struct strings *given,
		   struct cause *cause)
{
	const char *(*const settings[])(const struct strings *) = {
		wide_objects, wide_classes,
		release_has(feature, COMPACT_HEADERS) ? wide_headers : compact_headers,
		wide_strings, alignment
	};

	for (size_t i = 0; i < ARRAY_SIZE(settings); i++) {
		const char *then = settings[i](dumped);
		const char *now = settings[i](given);

		if (settings[i] == wide_classes && !release_has(feature, OWN_CLASS_POINTERS) &&
		    wide_objects(given))
			continue;
		if (!then != !now || (then && settings[i] == alignment && !streq(then, now)))
			return flags_differ(then, now, cause);
	}
	return 0;
}
