#include "jmods/packaged.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>

#include "base/atomic.h"
#include "base/path.h"
#include "base/text.h"
#include "format/classfile.h"
#include "format/jmod.h"

#define VERSION_CLASS "java/lang/VersionProps.class"

static bool is_in_image(const struct install *install, const char *name)
{
	char module[NAME_MAX + 1];

	snprintf(module, sizeof(module), "%.*s", (int)(strlen(name) - strlen(JMOD_SUFFIX)), name);
	return ends_with(name, JMOD_SUFFIX) && jimage_module(&install->image, module);
}

static int add_unstamped(const struct install *install, struct packaged *packaged, const char *name)
{
	return strings_add(is_in_image(install, name) ? &packaged->real : &packaged->extra, name);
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
		bool restored;

		if (name[0] == '.')
			continue;
		if (stamp_covers(&packaged->stamp, packaged->path, name, &restored) < 0 ||
		    (restored ? strings_add(&packaged->restored, name)
			      : add_unstamped(install, packaged, name)) < 0)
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

	r = jdk_fingerprint(&install->files, FINGERPRINT_WHOLE, &fingerprint);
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
	for (size_t i = 0; r >= 0 && i < packaged->restored.count; i++)
		r = add_unstamped(install, packaged, packaged->restored.items[i]);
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
	if (r < 0)
		return r;
	r = sort_names(install, packaged);
	if (r < 0)
		return r;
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
	stamp_release(&packaged->stamp);
	strings_release(&packaged->restored);
	strings_release(&packaged->real);
	strings_release(&packaged->extra);
	*packaged = (struct packaged){ 0 };
}

static char *path_of(const struct install *install, const struct packaged *own, const char *name)
{
	_cleanup_free_ char *path = path_join(own->path, path_name(name));

	if (!packaged_has(own, path_name(name)))
		return strdup("");
	return path && is_symlink(path) ? install_path(install, name) : TAKE_PTR(path);
}

int packaged_paths(const struct install *install, const struct packaged *packaged,
		   struct strings *paths)
{
	for (size_t i = 0; i < install->image.modules.count; i++) {
		_cleanup_free_ char *name =
			text_format("jmods/%s" JMOD_SUFFIX, install->image.modules.items[i].name);

		if (!name || strings_take(paths, path_of(install, packaged, name)) < 0)
			return -ENOMEM;
	}
	return 0;
}

/* jlink may add to the class, but it leaves the texts that start with a digit: version and date. */
static int has_versions_of(struct span installed, struct span original, bool *same,
			   struct cause *cause)
{
	_cleanup_classfile_ struct classfile class = { 0 };
	int r = classfile_open(&class, original, cause);

	for (uint16_t i = 1; r >= 0 && *same && i < class.pool_count; i++) {
		struct span text = classfile_text(&class, i);

		/* The two bytes before it are its length. */
		if (text.size > 0 && isdigit(text.data[0]))
			*same = memmem(installed.data, installed.size, text.data - 2,
				       text.size + 2);
	}
	return r;
}

static int compare_versions(const char *path, struct span installed, bool *same,
			    struct cause *cause)
{
	_cleanup_buffer_ struct buffer original = { 0 };
	_cleanup_jmod_ struct jmod jmod = { 0 };
	struct zip_walk walk = zip_walk_of(&jmod.zip, cause);
	int r = jmod_open(&jmod, path, cause);

	if (r < 0)
		return r;
	while (zip_next(&walk)) {
		if (!span_is(walk.entry.name, JMOD_CLASSES VERSION_CLASS))
			continue;
		r = zip_read(&jmod.zip, &walk.entry, CLASS_MAX_SIZE, &original, cause);
		return r < 0 ? r : has_versions_of(installed, buffer_span(&original), same, cause);
	}
	return walk.error;
}

int packaged_is_of_image(const struct install *install, bool *same)
{
	const struct jimage_resource *resource =
		jimage_find(jimage_module(&install->image, JAVA_BASE), VERSION_CLASS);
	_cleanup_free_ char *path = install_path(install, "jmods/" BASE_JMOD);
	_cleanup_buffer_ struct buffer scratch = { 0 };
	struct span installed;
	struct cause cause;
	int r;

	*same = true;
	if (!resource)
		return 0;
	r = path ? install_read(install, resource, &scratch, &installed) : -ENOMEM;
	if (r < 0)
		return r;
	r = compare_versions(path, installed, same, &cause);
	return r < 0 ? log_cause(install->ctx, r, path, &cause) : 0;
}

static int remove_file(const struct context *ctx, const char *directory, const char *name)
{
	_cleanup_free_ char *path = path_join(directory, name);

	return path ? file_remove(ctx, path) : -ENOMEM;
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
