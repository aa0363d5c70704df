#include "image/layers/links.h"

#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "image/layers/oci-layout.h"
#include "java/class-path.h"
#include "java/jar.h"

struct links {
	const char *top;
	struct strings paths;
	struct strings places; /* to which they lead */
};

/* An entry of the Class-Path of the jar at PATH, and where it leads from that jar's own place. */
struct entry {
	struct links *links;
	const char *path;
	const char *place;
};

static void links_release(struct links *links)
{
	strings_release(&links->paths);
	strings_release(&links->places);
}

static int add(struct links *links, const char *path, const char *place)
{
	return strings_add(&links->paths, path) < 0 ? -ENOMEM : strings_add(&links->places, place);
}

static int add_entry(void *data, const struct class_path_url *url)
{
	const struct entry *entry = data;
	_cleanup_free_ char *path = path_trim(url->path);

	if (!path || !addition_may_link(path) || path_within_any(path, &entry->links->paths))
		return path ? 0 : -ENOMEM;
	return add(entry->links, path, entry->place);
}

static int follow_entry(void *data, const struct class_path_url *url)
{
	struct entry entry = *(const struct entry *)data;
	_cleanup_free_ char *target = path_trim(url->path);

	entry.place = target ? path_below(target, entry.links->top) : NULL;
	if (!entry.place || !file_exists(target))
		return target ? 0 : -ENOMEM;
	return class_path_visit(entry.path, url->text, add_entry, &entry);
}

/* REST leads from link number INDEX to a file, and is empty or starts with a slash. */
static int follow_jar(struct links *links, size_t index, const char *rest)
{
	_cleanup_free_ char *file =
		text_format("%s/%s%s", links->top, links->places.items[index], rest);
	_cleanup_free_ char *path = text_format("%s%s", links->paths.items[index], rest);
	_cleanup_buffer_ struct buffer manifest = { 0 };
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	struct cause cause;
	int r = file && path ? jar_open(&jar, file, &cause) : -ENOMEM;

	if (r >= 0)
		r = jar_manifest(&jar.zip, &manifest, &cause);
	if (r < 0)
		return r == -ENOMEM ? r : 0;
	return class_path_visit_manifest(file, buffer_span(&manifest), follow_entry,
					 &(struct entry){ links, .path = path });
}

static int follow_link(struct links *links, size_t index)
{
	_cleanup_free_ char *target = path_join(links->top, links->places.items[index]);
	_cleanup_strings_ struct strings names = { 0 };
	int r = target && tree_list(target, &names) != -ENOMEM ? follow_jar(links, index, "")
							       : -ENOMEM;

	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		_cleanup_free_ char *rest = text_format("/%s", names.items[i]);

		if (!rest || ends_with(rest, ".jar"))
			r = rest ? follow_jar(links, index, rest) : -ENOMEM;
	}
	return r;
}

int links_describe(const struct app_files *files, const char *top, struct strings *words)
{
	_cleanup_free_ char *real = realpath(top, NULL);
	_cleanup_(links_release) struct links links = { .top = real };
	int r = real ? 0 : log_errno(files->ctx, last_error(), top);

	for (size_t i = 0; r >= 0 && i < files->additions.count; i++) {
		const struct addition *addition = &files->additions.items[i];
		const char *place = addition->link ? app_files_place(files, addition->real) : NULL;

		r = place ? add(&links, addition->link, place) : 0;
	}
	for (size_t i = 0; r >= 0 && i < links.paths.count; i++) {
		if (strings_take(words, text_format(WORD_LINK "%s", links.paths.items[i])) < 0 ||
		    strings_take(words, text_format(WORD_TARGET "%s", links.places.items[i])) < 0)
			return -ENOMEM;
		r = follow_link(&links, i);
	}
	return r;
}
