#include "classdb/query/conflicts.h"

#include <fnmatch.h>

#include "base/text.h"

/* One file's copies of a class: several in a multi-release jar. */
struct copies {
	const struct provider *first;
	size_t count;
};

static struct copies copies_at(const struct providers *providers, size_t start)
{
	struct copies copies = { &providers->items[start], 1 };

	while (start + copies.count < providers->count &&
	       copies.first[copies.count].file == copies.first->file &&
	       providers_compete(&copies.first[copies.count], copies.first))
		copies.count++;
	return copies;
}

static bool same_bytes(struct copies a, struct copies b)
{
	/* With no class file to compare, the whole library stands for the class. */
	if (a.first->kind > KIND_RESOURCE && (a.first->size == 0 || b.first->size == 0))
		return identity_equal(&a.first->file->identity, &b.first->file->identity);

	for (size_t i = 0; i < MIN(a.count, b.count); i++)
		if (a.first[i].release != b.first[i].release || a.first[i].crc != b.first[i].crc ||
		    a.first[i].size != b.first[i].size)
			return false;
	return a.count == b.count;
}

static int compare_groups(const struct conflict *a, const struct conflict *b)
{
	if (a->winner->file != b->winner->file)
		return COMPARE(a->winner->file->rank, b->winner->file->rank);
	if (a->loser->file != b->loser->file)
		return COMPARE(a->loser->file->rank, b->loser->file->rank);
	return COMPARE(a->winner->kind, b->winner->kind);
}

static int compare_conflicts(const void *left, const void *right)
{
	const struct conflict *a = left;
	const struct conflict *b = right;
	int order = compare_groups(a, b);

	return order != 0 ? order : strcmp(a->winner->name, b->winner->name);
}

/* Nothing is lost when one of these is hidden: they describe their jar, or are read from all. */
static bool can_be_hidden(const struct provider *provider, bool resources)
{
	static const char *const patterns[] = {
		"META-INF/MANIFEST.MF",
		"META-INF/INDEX.LIST",
		"META-INF/*.SF",
		"META-INF/*.RSA",
		"META-INF/*.DSA",
		"META-INF/*.EC",
		"META-INF/services/*",
		"META-INF/maven/*",
		"META-INF/versions/*",
		"META-INF/DEPENDENCIES*",
		"META-INF/LICENSE*",
		"META-INF/NOTICE*",
		"LICENSE*",
		"NOTICE*",
	};

	if (provider->kind != KIND_RESOURCE)
		return streq(provider->name, "module-info");
	for (size_t i = 0; resources && i < ARRAY_SIZE(patterns); i++)
		if (fnmatch(patterns[i], provider->name, FNM_CASEFOLD) == 0)
			return true;
	return !resources;
}

int conflicts_find(const struct context *ctx, struct search_path *path, bool resources,
		   struct conflicts *out)
{
	struct copies winner = { 0 };
	struct copies copies;
	int r = search_glob(ctx, path, "*", &out->providers);

	if (r < 0)
		return r;
	providers_sort(&out->providers);

	for (size_t i = 0; i < out->providers.count; i += copies.count) {
		struct conflict *conflict;

		copies = copies_at(&out->providers, i);
		if (!winner.first || !providers_compete(winner.first, copies.first))
			winner = copies;
		if (copies.first == winner.first || same_bytes(winner, copies) ||
		    can_be_hidden(copies.first, resources))
			continue;

		conflict = ARRAY_ADD(out);
		if (!conflict)
			return -ENOMEM;
		*conflict = (struct conflict){ winner.first, copies.first };
	}
	ARRAY_SORT(out, compare_conflicts);
	return 0;
}

size_t conflicts_group_size(const struct conflicts *conflicts, size_t first)
{
	size_t end = first;

	while (end < conflicts->count &&
	       compare_groups(&conflicts->items[first], &conflicts->items[end]) == 0)
		end++;
	return end - first;
}

void conflicts_release(struct conflicts *conflicts)
{
	free(conflicts->items);
	providers_release(&conflicts->providers);
}
