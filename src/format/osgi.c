#include "format/osgi.h"

/* As span_split(), but a separator between quotes does not count. */
static struct span split_unquoted(struct span *rest, uint8_t separator)
{
	struct span head = span_slice(*rest, 0, 0);

	for (bool is_quoted = false;
	     head.size < rest->size && (is_quoted || rest->data[head.size] != separator);
	     head.size++)
		is_quoted ^= rest->data[head.size] == '"';
	*rest = span_slice(*rest, MIN(head.size + 1, rest->size), rest->size);
	return span_trim(head);
}

static bool says_optional(struct span clause)
{
	while (clause.size > 0) {
		struct span value = split_unquoted(&clause, ';');

		if (span_is(span_trim(span_split(&value, ':')), "resolution"))
			return span_has(value, "optional");
	}
	return false;
}

/* A clause has one name or more, and then their parameters, all with semicolons between. */
int osgi_names(struct span value, int (*visit)(void *data, struct span name, bool is_optional),
	       void *data)
{
	int r = 0;

	while (r >= 0 && value.size > 0) {
		struct span clause = split_unquoted(&value, ',');
		bool is_optional = says_optional(clause);

		while (r >= 0 && clause.size > 0) {
			struct span name = split_unquoted(&clause, ';');

			if (name.size > 0 && !span_contains(name, '='))
				r = visit(data, name, is_optional);
		}
	}
	return r;
}
