#include "image/outer-libraries.h"

#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "format/elf-debug.h"
#include "image/run-path.h"

struct search {
	const char *home;
	struct strings names;
	struct strings *paths;
};

static void search_release(struct search *search)
{
	strings_release(&search->names);
}

static int take_need(void *data, const struct run_path_need *need)
{
	struct search *search = data;
	_cleanup_free_ char *located = NULL;
	int r;

	if (!need->way || strings_contain(&search->names, need->name))
		return 0;
	r = path_locate(need->path, &located);
	if (r < 0 || path_within(located, search->home))
		return r;
	if (strings_add(&search->names, need->name) < 0 || strings_add(search->paths, located) < 0)
		return -ENOMEM;
	return run_path_walk(located, take_need, search);
}

int outer_libraries_list(const char *home, const char *top, struct strings *paths)
{
	_cleanup_(search_release) struct search search = { home, .paths = paths };
	_cleanup_strings_ struct strings places = { 0 };
	_cleanup_free_ char *libraries = path_join(top, "lib");
	int r = libraries ? tree_list(libraries, &places) : -ENOMEM;

	for (size_t i = 0; r >= 0 && i < places.count; i++) {
		_cleanup_free_ char *path = text_format("%s/lib/%s", home, places.items[i]);

		if (!path || ends_with(path, ".so"))
			r = path ? run_path_walk(path, take_need, &search) : -ENOMEM;
	}
	return r;
}

/* Their debug sections can be several times as large as the rest. */
static int copy_stripped(const struct context *ctx, const char *from, const char *to)
{
	_cleanup_mapping_ struct mapping file = { 0 };
	_cleanup_buffer_ struct buffer stripped = { 0 };
	struct cause cause;
	int r = mapping_open(from, &file);
	const struct pieces pieces = pieces_of(file.bytes);

	if (r < 0)
		return log_errno(ctx, r, from);
	r = elf_remove_debug(&pieces, file.bytes.size, &stripped, &cause);
	if (r < 0)
		return log_cause(ctx, r, from, &cause);
	r = tree_write(to, 0644, stripped.size > 0 ? buffer_span(&stripped) : file.bytes);
	return r < 0 ? log_errno(ctx, r, to) : 0;
}

int outer_libraries_add(const struct context *ctx, const char *home, const char *top)
{
	_cleanup_strings_ struct strings paths = { 0 };
	int r = outer_libraries_list(home, top, &paths);

	if (r < 0)
		return log_errno(ctx, r, home);
	for (size_t i = 0; r >= 0 && i < paths.count; i++) {
		_cleanup_free_ char *to = text_format("%s/lib/%s", top, path_name(paths.items[i]));

		r = !to ? -ENOMEM : file_exists(to) ? 0 : copy_stripped(ctx, paths.items[i], to);
	}
	return r;
}
