#include "linkage/package-search.h"

#include "base/text.h"
#include "java/release.h"
#include "linkage/path-files.h"
#include "linkage/walk.h"

/* What any entry of NAME has in its own name, whichever way that is spelled. */
static int add_stems(const char *name, struct strings *stems)
{
	struct span text = span_slice(span_of(name), 0, strcspn(name, "*?["));

	if (span_ends_with(text, ".class"))
		text.size -= strlen(".class");
	return strings_take(stems, span_dup(text)) < 0
		       ? -ENOMEM
		       : strings_take(stems, text_replace(span_dup(text), '.', '/'));
}

int package_search_open(const struct context *ctx, struct package_search *search,
			struct search_path *path, const struct strings *names)
{
	_cleanup_strings_ struct strings stems = { 0 };
	int r = names ? 0 : strings_add(&stems, "");

	search->no_jdk.release = newest_release();
	search->libraries = libraries_of(ctx, path, &search->no_jdk);
	search->libraries.root = search->packages.root;
	search->libraries.packages = &search->packages;
	search->loader.libraries = &search->libraries;
	search->scope = scope_of(&search->loader, NULL);
	for (size_t i = 0; r >= 0 && names && i < names->count; i++)
		r = add_stems(names->items[i], &stems);
	if (r >= 0)
		r = path_add_packaged(&search->libraries, &stems);
	return r < 0 ? r : loader_add_stage(&search->loader, STAGE_BEST);
}

void package_search_close(struct package_search *search)
{
	scope_release(&search->scope);
	loader_release(&search->loader);
	libraries_release(&search->libraries);
	packages_release(&search->packages);
}

int package_search_rank(struct package_search *search, struct providers *found)
{
	for (size_t first = 0, end = 0; first < found->count; first = end) {
		struct provider *group = &found->items[first];
		const struct need *need;
		int r;

		while (end < found->count && providers_compete(group, &found->items[end]))
			end++;
		if (end - first == 1 || group->kind != KIND_CLASS ||
		    (group->file->identity.contents & CONTENTS_MODULE))
			continue;
		r = walk_add(&search->scope, NULL, span_of(group->name), &need);
		if (r < 0)
			return r;
		for (size_t i = 1; need->source && i < end - first; i++) {
			struct provider best = group[i];

			if (!streq(best.file->path, need->source->path))
				continue;
			memmove(group + 1, group, i * sizeof(*group));
			*group = best;
		}
	}
	return 0;
}
