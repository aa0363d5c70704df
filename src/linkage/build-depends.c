#include "linkage/build-depends.h"

#include "linkage/path-files.h"

/* No package has such a name. */
#define SOURCE_NAME "the source package"

static int add_first_known(struct libraries *libraries, struct package *source, const char *choices)
{
	struct packages *packages = libraries->packages;

	for (struct span rest = span_of(choices); rest.size > 0;) {
		struct span name = span_trim(span_split(&rest, '|'));

		if (packages_know(packages, name))
			return packages_relate(packages, source, RELATION_DEPENDS, name);
	}
	log_info(libraries->ctx, "%s: no such package is installed", choices);
	return 0;
}

int build_depends_restrict(struct libraries *libraries, const struct strings *names)
{
	struct package *source = packages_add(libraries->packages, span_of(SOURCE_NAME));
	int r = source ? 0 : -ENOMEM;

	for (size_t i = 0; r >= 0 && i < names->count; i++)
		r = add_first_known(libraries, source, names->items[i]);
	if (r < 0)
		return r;
	source->is_described = true;
	libraries->source = source;
	libraries->offered = packages_distances(libraries->packages, source, SIDE_BEFORE);
	return libraries->offered ? path_keep_offered(libraries) : -ENOMEM;
}
