#include "classdb/read/providers.h"

#include "base/text.h"

static int compare_providers(const void *left, const void *right)
{
	const struct provider *a = left;
	const struct provider *b = right;
	int order = strcmp(a->name, b->name);

	if (order != 0)
		return order;
	if (a->kind != b->kind)
		return COMPARE(a->kind, b->kind);
	return a->file != b->file ? COMPARE(a->file->rank, b->file->rank)
				  : COMPARE(a->release, b->release);
}

void providers_sort(struct providers *providers)
{
	ARRAY_SORT(providers, compare_providers);
}

void providers_keep(struct providers *providers, size_t index, size_t *kept)
{
	struct provider provider = providers->items[index];

	providers->items[index] = providers->items[*kept];
	providers->items[(*kept)++] = provider;
}

void providers_truncate(struct providers *providers, size_t count)
{
	while (providers->count > count)
		free(providers->items[--providers->count].name);
}

void providers_filter(struct providers *providers,
		      bool (*keep)(const struct provider *provider, const struct provider *previous,
				   const void *data),
		      const void *data)
{
	size_t kept = 0;

	for (size_t i = 0; i < providers->count; i++) {
		if (keep(&providers->items[i], kept > 0 ? &providers->items[kept - 1] : NULL, data))
			providers->items[kept++] = providers->items[i];
		else
			free(providers->items[i].name);
	}
	providers->count = kept;
}

bool providers_compete(const struct provider *a, const struct provider *b)
{
	return a->kind == b->kind && streq(a->name, b->name);
}

void providers_release(struct providers *providers)
{
	for (size_t i = 0; i < providers->count; i++)
		free(providers->items[i].name);
	free(providers->items);
	*providers = (struct providers){ 0 };
}
