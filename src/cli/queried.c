#include "cli/queried.h"

#include "cli/classdb-commands.h"

int queried_open(const struct invocation *call, struct queried *queried)
{
	static const char *const others[] = { "root", "path", "module-path" };
	int r;

	if (!flag_set(call, "repo"))
		return root_open(call->ctx, flag_value(call, "root"), &queried->root);
	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		if (flag_set(call, others[i]))
			return usage_error(call, "--repo excludes --%s", others[i]);
	r = repo_system_open(call->ctx, flag_value(call, "repo"), &queried->repo);
	return r < 0 ? r : root_open_tree(&queried->repo.layout.tree, &queried->root);
}

int queried_add_path(const struct invocation *call, const struct queried *queried,
		     struct search_path *path)
{
	return queried->root.tree ? repository_serve(call->ctx, &queried->repo.repository, path)
				  : add_search_path(call, path);
}

int queried_packages(const struct context *ctx, const struct queried *queried,
		     enum installed_detail detail, const struct strings *files,
		     struct packages *packages)
{
	packages->root = &queried->root;
	return queried->root.tree ? repo_system_packages(&queried->repo, packages)
				  : installed_read(ctx, detail, files, packages);
}

int queried_conclude(const struct context *ctx, const struct queried *queried, int result)
{
	int r = repository_check(ctx, &queried->repo.repository);

	return r < 0 ? r : result;
}

void queried_close(struct queried *queried)
{
	root_close(&queried->root);
	repo_system_close(&queried->repo);
}
