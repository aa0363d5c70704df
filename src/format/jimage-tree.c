#include "format/jimage-tree.h"

#include "format/classfile.h"
#include "format/jimage-layout.h"
#include "format/jimage-preview.h"

/* What a module has of a package. These are also the bits that version 1.1 stores. */
enum {
	HAS_PREVIEW = 1,
	HAS_NORMAL = 2,
	HAS_RESOURCES = 4, /* and not only directories */
};

/* An entry of a directory. */
struct child {
	struct span name;
	size_t location;
};

struct children {
	struct child *items;
	size_t count;
	size_t capacity;
};

/* A directory of a module, as a package. */
struct package {
	struct span name;
	struct span module;
	unsigned has;
};

struct tree {
	struct jimage_index *index;
	struct cause *cause;
	ARRAY(struct package) packages;
};

static void tree_release(struct tree *tree)
{
	free(tree->packages.items);
}

static void children_release(struct children *children)
{
	free(children->items);
}

static int add_child(struct children *children, struct span name, size_t location)
{
	struct child *child = ARRAY_ADD(children);

	if (child)
		*child = (struct child){ name, location };
	return child ? 0 : -ENOMEM;
}

static int compare_children(const void *a, const void *b)
{
	return span_compare(((const struct child *)a)->name, ((const struct child *)b)->name);
}

static int add_listing(struct tree *tree, struct span path, unsigned marks,
		       struct children *children, size_t *location)
{
	size_t start = tree->index->directories.size;

	ARRAY_SORT(children, compare_children);
	for (size_t i = 0; i < children->count; i++) {
		if (i > 0 && span_equal(children->items[i - 1].name, children->items[i].name))
			return cause_set(tree->cause, -EEXIST,
					 "%.*s/%.*s is both a file and a directory",
					 SPAN_ARGS(path), SPAN_ARGS(children->items[i].name));
		jimage_append_word(&tree->index->directories, tree->index->big_endian,
				   children->items[i].location);
	}
	*location = jimage_index_add_directory(tree->index, MODULES_TOP, path, start, marks);
	return 0;
}

static bool is_within(const struct jimage_item *item, struct span module, struct span prefix)
{
	return span_equal(item->module, module) && item->name.size > prefix.size &&
	       span_equal(span_slice(item->name, 0, prefix.size), prefix);
}

/* The package that a directory stands for, which is empty if there is none. */
static struct span package_of(const struct tree *tree, struct span prefix)
{
	bool marks = tree->index->marks_previews;
	struct span name = marks ? jimage_previewed(prefix) : prefix;

	return span_starts_with(name, marks ? "META-INF/" : "META-INF") ? span_of("")
									: class_package(name);
}

/* In version 1.1, no package's directory leads to what has a dot in a directory of its NAME. */
static bool is_listed(const struct tree *tree, struct span prefix, struct span name)
{
	return !tree->index->marks_previews || !span_contains(class_package(name), '.') ||
	       (span_starts_with(name, "META-INF/") && !span_starts_with(prefix, JIMAGE_PREVIEW));
}

/*
 * Adds the directory that the item at *NEXT is under, and moves past all that it holds. PREFIX is
 * the start of that item's name: empty, or ending with a slash.
 */
static int add_tree(struct tree *tree, size_t *next, struct span prefix, size_t *location)
{
	_cleanup_(children_release) struct children children = { 0 };
	_cleanup_buffer_ struct buffer path = { 0 };
	const struct jimage_index *index = tree->index;
	struct span module = index->items[*next].module;
	struct package package = { package_of(tree, prefix), module,
				   span_starts_with(prefix, JIMAGE_PREVIEW) ? HAS_PREVIEW
									    : HAS_NORMAL };

	while (*next < index->count && is_within(&index->items[*next], module, prefix)) {
		struct span name = index->items[*next].name;
		struct span rest = span_slice(name, prefix.size, name.size);
		struct span child = span_split(&rest, '/');
		size_t found = index->locations.items[*next].offset;
		int r = 0;

		if (!is_listed(tree, prefix, name)) {
			++*next;
			continue;
		}
		if (rest.size > 0) {
			r = add_tree(tree, next, span_slice(name, 0, name.size - rest.size),
				     &found);
		} else {
			package.has |= HAS_RESOURCES;
			++*next;
		}
		if (r < 0 || add_child(&children, child, found) < 0)
			return r < 0 ? r : -ENOMEM;
	}

	if (package.name.size > 0) {
		struct package *added = ARRAY_ADD(&tree->packages);

		if (!added)
			return -ENOMEM;
		*added = package;
	}
	jimage_append_name(&path, module, class_package(prefix));
	if (path.failed)
		return -ENOMEM;
	return add_listing(tree, span_slice(buffer_span(&path), 1, path.size),
			   jimage_preview_marks(index, module, prefix), &children, location);
}

static int add_modules(struct tree *tree)
{
	_cleanup_(children_release) struct children modules = { 0 };
	size_t location;

	for (size_t next = 0; next < tree->index->count;) {
		struct span name = tree->index->items[next].module;
		int r;

		if (span_is(name, MODULES_TOP) || span_is(name, PACKAGES_TOP))
			return cause_set(tree->cause, -EINVAL,
					 "no module in an image can be named %.*s",
					 SPAN_ARGS(name));
		r = add_tree(tree, &next, span_of(""), &location);
		if (r < 0 || add_child(&modules, name, location) < 0)
			return r < 0 ? r : -ENOMEM;
	}
	return add_listing(tree, span_of(""), 0, &modules, &location);
}

/* As their names with dots compare. */
static int compare_package_names(struct span a, struct span b)
{
	for (size_t i = 0; i < MIN(a.size, b.size); i++) {
		int order = COMPARE(a.data[i] == '/' ? '.' : a.data[i],
				    b.data[i] == '/' ? '.' : b.data[i]);

		if (order != 0)
			return order;
	}
	return COMPARE(a.size, b.size);
}

static int compare_packages(const void *left, const void *right)
{
	const struct package *a = left;
	const struct package *b = right;
	int order = compare_package_names(a->name, b->name);

	return order != 0 ? order : span_compare(a->module, b->module);
}

static int compare_previews_first(const void *left, const void *right)
{
	const struct package *a = left;
	const struct package *b = right;
	int order = compare_package_names(a->name, b->name);

	if (order == 0)
		order = COMPARE(b->has & HAS_PREVIEW, a->has & HAS_PREVIEW);
	return order != 0 ? order : span_compare(a->module, b->module);
}

/* Leaves one for each name and module, in the order in which they are written. */
static void merge_packages(struct tree *tree)
{
	struct package *packages = tree->packages.items;
	size_t kept = 0;

	ARRAY_SORT(&tree->packages, compare_packages);
	for (size_t i = 0; i < tree->packages.count; i++)
		if (kept > 0 && compare_packages(&packages[kept - 1], &packages[i]) == 0)
			packages[kept - 1].has |= packages[i].has;
		else
			packages[kept++] = packages[i];
	tree->packages.count = kept;
	if (tree->index->has_previews)
		ARRAY_SORT(&tree->packages, compare_previews_first);
}

/* Adds /packages/a.b, which has a word and a name for each module from *NEXT on that has a/b. */
static int add_package(struct tree *tree, size_t *next, size_t *location)
{
	_cleanup_buffer_ struct buffer dotted = { 0 };
	struct jimage_index *index = tree->index;
	struct span name = tree->packages.items[*next].name;
	const struct package *owner = NULL;
	size_t start = index->directories.size;
	unsigned has = 0;

	for (; *next < tree->packages.count; ++*next) {
		const struct package *package = &tree->packages.items[*next];
		bool is_empty = !(package->has & HAS_RESOURCES);

		if (compare_package_names(name, package->name) != 0)
			break;
		if (index->marks_previews && owner && !is_empty)
			return cause_set(
				tree->cause, -EEXIST,
				"modules %.*s and %.*s both have files in %.*s, which this JDK does not allow",
				SPAN_ARGS(owner->module), SPAN_ARGS(package->module),
				SPAN_ARGS(name));
		owner = is_empty ? owner : package;
		has |= package->has;
		jimage_append_word(&index->directories, index->big_endian,
				   index->marks_previews ? package->has : is_empty);
		jimage_append_word(&index->directories, index->big_endian,
				   jimage_index_share(index, package->module));
	}
	class_name_append(&dotted, name);
	*location = jimage_index_add_directory(index, PACKAGES_TOP, buffer_span(&dotted), start,
					       (has & HAS_PREVIEW ? PREVIEW_EXISTS : 0U) |
						       (has & HAS_NORMAL ? 0U : PREVIEW_ONLY));
	return buffer_status(&dotted);
}

static int add_packages(struct tree *tree)
{
	_cleanup_buffer_ struct buffer listing = { 0 };
	size_t start;

	merge_packages(tree);
	for (size_t next = 0; next < tree->packages.count;) {
		size_t location = 0;
		int r = add_package(tree, &next, &location);

		if (r < 0)
			return r;
		jimage_append_word(&listing, tree->index->big_endian, location);
	}
	start = tree->index->directories.size;
	buffer_append(&tree->index->directories, buffer_span(&listing));
	jimage_index_add_directory(tree->index, PACKAGES_TOP, span_of(""), start, 0);
	return buffer_status(&listing);
}

int jimage_tree_add(struct jimage_index *index, struct cause *cause)
{
	_cleanup_(tree_release) struct tree tree = { index, .cause = cause };
	int r = index->failed ? -ENOMEM : add_modules(&tree);

	return r < 0 ? r : add_packages(&tree);
}
