#include "linkage/loader.h"

int loader_add_stage(struct loader *loader, enum stage_kind kind)
{
	struct stage *added = ARRAY_ADD(&loader->stages);

	if (added)
		added->kind = kind;
	return added ? 0 : -ENOMEM;
}

int loader_add_jar(struct loader *loader, struct code_source *jar)
{
	size_t count = loader->stages.count;
	struct stage *stage;

	if ((count == 0 || loader->stages.items[count - 1].kind != STAGE_JARS) &&
	    loader_add_stage(loader, STAGE_JARS) < 0)
		return -ENOMEM;
	stage = &loader->stages.items[loader->stages.count - 1];
	for (size_t i = 0; i < jar->classes.count; i++)
		if (!table_get(&stage->classes, jar->classes.items[i].name) &&
		    table_put(&stage->classes, jar->classes.items[i].name, jar) < 0)
			return -ENOMEM;
	return code_sources_add(&stage->jars, jar);
}

int loader_add_file(struct loader *loader, const char *path, struct code_source **out)
{
	const struct context *ctx = loader->libraries->ctx;
	_cleanup_free_ char *real = realpath(path, NULL);
	struct cause cause;
	int r;

	if (!real)
		return log_errno(ctx, last_error(), path);
	r = libraries_open(loader->libraries, real, out, &cause);
	return r < 0 ? log_cause(ctx, r, real, &cause) : loader_add_jar(loader, *out);
}

void loader_release(struct loader *loader)
{
	for (size_t i = 0; i < loader->stages.count; i++) {
		free(loader->stages.items[i].jars.items);
		table_release(&loader->stages.items[i].classes);
	}
	free(loader->stages.items);
}
