#include "java/jar-path.h"

#include <ctype.h>
#include <strings.h>

#include "format/classfile.h"

/* The specification says 9, but JDKs from 17 also look in versions/8. */
enum {
	FIRST_RELEASE = 8
};

bool jar_path_is_class(struct span path, struct span *name)
{
	if (!span_ends_with(path, ".class") || span_starts_with(path, "META-INF/"))
		return false;
	*name = span_slice(path, 0, path.size - strlen(".class"));
	return class_name_valid(*name, '/');
}

uint16_t jar_path_release(struct span path, struct span *rest)
{
	unsigned release = 0;
	struct span digits;

	if (!span_starts_with(path, JAR_VERSIONS))
		return 0;

	*rest = span_slice(path, strlen(JAR_VERSIONS), path.size);
	digits = span_split(rest, '/');
	if (digits.size > 4 || span_starts_with(digits, "0") ||
	    span_starts_with(*rest, "META-INF/"))
		return 0;
	for (size_t i = 0; i < digits.size; i++) {
		if (!isdigit(digits.data[i]))
			return 0;
		release = 10 * release + (unsigned)(digits.data[i] - '0');
	}
	return release >= FIRST_RELEASE ? (uint16_t)release : 0;
}

bool jar_path_is_pom(struct span path)
{
	return span_starts_with(path, "META-INF/maven/") &&
	       (span_ends_with(path, "/pom.xml") || span_ends_with(path, "/pom.properties"));
}

static bool is_meta_file(struct span name, const char *suffix)
{
	const char *text = (const char *)name.data;

	return name.size > strlen("META-INF/") + strlen(suffix) &&
	       strncasecmp(text, "META-INF/", strlen("META-INF/")) == 0 &&
	       strncasecmp(text + name.size - strlen(suffix), suffix, strlen(suffix)) == 0;
}

bool jar_path_is_signature(struct span path)
{
	return is_meta_file(path, ".SF");
}

bool jar_path_is_signature_block(struct span path)
{
	return !span_ends_with(path, ".class") &&
	       (is_meta_file(path, ".RSA") || is_meta_file(path, ".DSA") ||
		is_meta_file(path, ".EC")) &&
	       !span_contains(span_slice(path, strlen("META-INF/"), path.size), '/');
}
