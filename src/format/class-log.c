#include "format/class-log.h"

char *class_log_option(const char *path)
{
	return text_format("-Xlog:class+load=debug:file=\"%s\":none:filecount=0", path);
}

/* Sets REST to what follows MARK in LINE. */
static bool find(struct span line, const char *mark, struct span *rest)
{
	const uint8_t *found = memmem(line.data, line.size, mark, strlen(mark));

	if (found)
		*rest = span_slice(line, (size_t)(found - line.data) + strlen(mark), line.size);
	return found;
}

static uint64_t number_after(struct span line, const char *mark, int base)
{
	char digits[24] = "";
	struct span rest;

	if (find(line, mark, &rest))
		memcpy(digits, rest.data, MIN(rest.size, sizeof(digits) - 1));
	return strtoull(digits, NULL, base);
}

/* A class takes two lines. Where threads have mixed them, it comes without its details. */
bool class_log_next(struct lines *log, struct logged_class *class)
{
	struct span line, source;

	while (lines_next(log, &line)) {
		struct lines ahead = *log;

		if (!find(line, " source: ", &source))
			continue;
		*class = (struct logged_class){
			.name = span_slice(line, 0, line.size - source.size - strlen(" source: ")),
			.source = source,
		};
		if (!lines_next(&ahead, &line) || !span_starts_with(line, "klass: "))
			return true;
		*log = ahead;
		class->by_app_loader =
			span_has(line, "'jdk/internal/loader/ClassLoaders$AppClassLoader'");
		class->size = number_after(line, " bytes: ", 10);
		class->crc = (uint32_t)number_after(line, " checksum: ", 16);
		return true;
	}
	return false;
}
