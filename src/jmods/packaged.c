#include "jmods/packaged.h"

#include "base/path.h"
#include "base/text.h"

/* Returns 1 if NAME is the jmod of a module in the image, or 0. */
static int is_in_image(const struct install *install, const char *name)
{
	_cleanup_free_ char *module = NULL;

	if (!ends_with(name, JMOD_SUFFIX))
		return 0;
	module = strndup(name, strlen(name) - strlen(JMOD_SUFFIX));
	return module ? jimage_module(&install->image, module) != NULL : -ENOMEM;
}

static int sort_names(const struct install *install, struct packaged *packaged)
{
	_cleanup_strings_ struct strings names = { 0 };
	int r = directory_list(packaged->path, &names);

	if (r < 0)
		return r == -ENOENT || r == -ENOTDIR ? 0
						     : log_errno(install->ctx, r, packaged->path);
	for (size_t i = 0; i < names.count; i++) {
		const char *name = names.items[i];
		int restored, in_image;

		if (name[0] == '.')
			continue;
		restored = stamp_covers(&packaged->stamp, packaged->path, name);
		in_image = is_in_image(install, name);
		if (restored < 0 || in_image < 0 ||
		    strings_add(restored   ? &packaged->restored
				: in_image ? &packaged->real
					   : &packaged->extra,
				name) < 0)
			return -ENOMEM;
	}
	return 0;
}

static bool packaged_has(const struct packaged *packaged, const char *name)
{
	return strings_search(&packaged->real, name) || strings_search(&packaged->restored, name);
}

static int find_state(const struct install *install, struct packaged *packaged)
{
	struct digest fingerprint;
	int r;

	packaged->state = packaged_has(packaged, BASE_JMOD) ? PACKAGED_ORIGINAL : PACKAGED_ABSENT;
	if (packaged->state == PACKAGED_ABSENT || packaged->restored.count == 0)
		return 0;

	r = install_fingerprint(install, &fingerprint);
	if (r < 0)
		return r;
	if (stamp_is_for(&packaged->stamp, fingerprint)) {
		packaged->state = PACKAGED_RESTORED;
		return 0;
	}
	if (strings_search(&packaged->restored, BASE_JMOD)) {
		packaged->state = PACKAGED_STALE;
		return 0;
	}

	/* An upgrade has brought real jmods, and some of them did not change. */
	for (size_t i = 0; r >= 0 && i < packaged->restored.count; i++) {
		const char *name = packaged->restored.items[i];

		r = is_in_image(install, name);
		if (r >= 0)
			r = strings_add(r > 0 ? &packaged->real : &packaged->extra, name);
	}
	strings_release(&packaged->restored);
	strings_sort(&packaged->real);
	strings_sort(&packaged->extra);
	return r;
}

int packaged_scan(const struct install *install, const char *directory, struct packaged *packaged)
{
	int r;

	packaged->path = directory ? strdup(directory) : install_path(install, "jmods");
	r = packaged->path ? stamp_load(install->ctx, packaged->path, &packaged->stamp) : -ENOMEM;
	if (r >= 0)
		r = sort_names(install, packaged);
	if (r >= 0)
		r = find_state(install, packaged);

	for (size_t i = 0; r >= 0 && !packaged->lacking && i < install->image.modules.count; i++) {
		const char *module = install->image.modules.items[i].name;
		_cleanup_free_ char *name = text_format("%s" JMOD_SUFFIX, module);

		if (!name)
			return -ENOMEM;
		if (!packaged_has(packaged, name))
			packaged->lacking = module;
	}
	return r;
}

void packaged_release(struct packaged *packaged)
{
	free(packaged->path);
	strings_release(&packaged->stamp.files);
	strings_release(&packaged->restored);
	strings_release(&packaged->real);
	strings_release(&packaged->extra);
	*packaged = (struct packaged){ 0 };
}

int packaged_paths(const struct install *install, const struct packaged *packaged,
		   struct strings *paths)
{
	for (size_t i = 0; i < install->image.modules.count; i++) {
		_cleanup_free_ char *name =
			text_format("jmods/%s" JMOD_SUFFIX, install->image.modules.items[i].name);

		if (!name || strings_take(paths, packaged_has(packaged, path_name(name))
							 ? install_path(install, name)
							 : strdup("")) < 0)
			return -ENOMEM;
	}
	return 0;
}

static int remove_file(const struct context *ctx, const char *directory, const char *name)
{
	_cleanup_free_ char *path = path_join(directory, name);
	int r;

	if (!path)
		return -ENOMEM;
	if (unlink(path) == 0 || errno == ENOENT)
		return 0;
	r = last_error();
	return log_error(ctx, r, "%s: cannot remove: %s", path, error_text(r));
}

int packaged_remove(const struct context *ctx, const char *directory, const struct strings *names)
{
	int r = strings_contain(names, BASE_JMOD) ? remove_file(ctx, directory, BASE_JMOD) : 0;

	for (size_t i = 0; r >= 0 && i < names->count; i++)
		r = remove_file(ctx, directory, names->items[i]);
	return r;
}

int packaged_remove_restored(const struct context *ctx, const struct packaged *packaged)
{
	int r = packaged_remove(ctx, packaged->path, &packaged->restored);

	return r < 0 || !packaged->stamp.present ? r : remove_file(ctx, packaged->path, STAMP_NAME);
}
