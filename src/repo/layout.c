#include "repo/layout.h"

#include <fnmatch.h>

#include "base/path.h"
#include "base/text.h"

static const char *const java_directories[NO_JAVA_DIRECTORY + 1] = {
	"/usr/share/java/*", "/usr/lib/java/*",          "/usr/lib64/java/*",
	"/usr/lib/jni/*",    "/usr/lib/*-linux-*/jni/*", "",
};

unsigned java_directory_of(const char *path)
{
	unsigned index = strstr(path, "/j") ? 0 : NO_JAVA_DIRECTORY;

	while (index < NO_JAVA_DIRECTORY &&
	       fnmatch(java_directories[index], path, FNM_PATHNAME | FNM_LEADING_DIR) != 0)
		index++;
	return index;
}

const char *java_directory_rest(const char *path)
{
	for (const char *part = java_directories[java_directory_of(path)];
	     (part = strchr(part, '/')); part++)
		path = strchr(path, '/') + 1;
	return path;
}

/* An upload goes where its package was before, if that is beside a contested place. */
static int place(struct layout *layout, struct placement placement, struct tree_node node)
{
	const char *name = path_name(placement.path);
	_cleanup_free_ char *beside = NULL;
	struct placement *added;
	int r = layout->base ? -EEXIST
			     : file_tree_add(&layout->tree, span_of(placement.path), node);

	if (r == -EEXIST) {
		beside = text_format("%.*s%s=%s", (int)(name - placement.path), placement.path,
				     placement.package->name, name);
		if (!beside)
			return -ENOMEM;
		if (layout->base && !file_tree_find(layout->base, span_of(beside)))
			r = file_tree_add(&layout->tree, span_of(placement.path), node);
	}
	if (r == -EEXIST) {
		placement.contested = placement.path;
		placement.path = beside;
		r = strings_take(&layout->texts, TAKE_PTR(beside));
		if (r >= 0)
			r = file_tree_add(&layout->tree, span_of(placement.path), node);
	}
	if (r < 0)
		return r == -EEXIST ? 0 : r;
	added = ARRAY_ADD(&layout->placements);
	if (added)
		*added = placement;
	return added ? 0 : -ENOMEM;
}

int layout_add(struct layout *layout, const struct package_record *package)
{
	struct cursor links = cursor_le(buffer_span(&package->links));
	int r = 0;

	for (size_t i = 0; r >= 0 && i < package->files.count; i++) {
		const struct packaged_file *file = &package->files.items[i];

		r = place(layout, (struct placement){ package, file->path, .file = file },
			  (struct tree_node){ NODE_FILE, &file->source });
	}
	while (r >= 0 && cursor_left(&links) > 0) {
		const char *path = cursor_string(&links);
		const char *target = cursor_string(&links);

		r = place(layout, (struct placement){ package, .path = path },
			  (struct tree_node){ NODE_LINK, target });
	}
	return r;
}

void layout_release(struct layout *layout)
{
	file_tree_release(&layout->tree);
	free(layout->placements.items);
	strings_release(&layout->texts);
}
