#include "format/pom.h"

/* The elements that lead to a dependency's fields. */
static const char *const way[] = { "project", "dependencies", "dependency" };

/* Takes all up to and with END. */
static void pass(struct span *text, const char *end)
{
	const uint8_t *found =
		text->size > 0 ? memmem(text->data, text->size, end, strlen(end)) : NULL;

	*text = span_slice(*text, found ? (size_t)(found - text->data) + strlen(end) : text->size,
			   text->size);
}

static struct span name_of(struct span tag)
{
	size_t size = 0;

	while (size < tag.size && tag.data[size] > ' ')
		size++;
	return span_slice(tag, 0, size);
}

static void set_field(struct pom_dependency *dependency, struct span name, struct span rest)
{
	struct span *field = span_is(name, "groupId")      ? &dependency->group
			     : span_is(name, "artifactId") ? &dependency->artifact
			     : span_is(name, "version")    ? &dependency->version
			     : span_is(name, "scope")      ? &dependency->scope
			     : span_is(name, "optional")   ? &dependency->optional
							   : NULL;

	if (field)
		*field = span_trim(span_split(&rest, '<'));
}

int pom_dependencies(struct span text,
		     int (*visit)(void *data, const struct pom_dependency *dependency), void *data)
{
	struct pom_dependency dependency = { 0 };
	size_t depth = 0,
	       on_way = 0; /* how many elements are open, and how many of those are the way's */
	int r = 0;

	for (span_split(&text, '<'); r >= 0 && text.size > 0; span_split(&text, '<')) {
		struct span tag;

		if (span_starts_with(text, "!--") || span_starts_with(text, "![CDATA[")) {
			pass(&text, text.data[1] == '-' ? "-->" : "]]>");
			continue;
		}
		tag = span_split(&text, '>');
		if (span_starts_with(tag, "?") || span_starts_with(tag, "!") ||
		    span_ends_with(tag, "/"))
			continue;
		if (span_starts_with(tag, "/")) {
			if (depth == ARRAY_SIZE(way) && on_way == depth) {
				r = visit(data, &dependency);
				dependency = (struct pom_dependency){ 0 };
			}
			depth -= depth > 0;
			on_way = MIN(on_way, depth);
			continue;
		}
		if (on_way == depth && depth == ARRAY_SIZE(way))
			set_field(&dependency, name_of(tag), text);
		else if (on_way == depth && span_is(name_of(tag), way[depth]))
			on_way++;
		depth++;
	}
	return r;
}
