#include "repo/package.h"

#include "base/text.h"
#include "repo/version.h"

static int read_own_section(const struct skeleton_source *source, enum skeleton_section section,
			    struct buffer *out, struct cause *cause)
{
	(void)cause;
	buffer_truncate(out, 0);
	buffer_append(
		out, buffer_span(&((const struct packaged_file *)source)->bytes.sections[section]));
	return buffer_status(out);
}

struct packaged_file *package_add_file(struct package_record *package, char *path)
{
	struct packaged_file *file = path ? ARRAY_ADD(&package->files) : NULL;

	if (file)
		*file = (struct packaged_file){ .source.read = read_own_section, path };
	else
		free(path);
	return file;
}

/* The choice must not depend on the machine that makes it. */
static bool is_usual(const char *architecture)
{
	return streq(architecture, "all") || streq(architecture, "noarch") ||
	       streq(architecture, "any") || streq(architecture, "amd64") ||
	       streq(architecture, "x86_64");
}

int package_compare(const struct package_record *a, const struct package_record *b)
{
	int order = strcmp(a->name ? a->name : "", b->name ? b->name : "");

	if (order == 0)
		order = COMPARE(a->format, b->format);
	if (order == 0 && a->name && b->name)
		order = version_compare(a->format, b->version, a->version);
	if (order == 0 && a->name && b->name)
		order = is_usual(b->architecture) - is_usual(a->architecture);
	if (order == 0)
		order = strcmp(a->file, b->file);
	return order != 0 ? order : span_compare(HASH_SPAN(a->digest), HASH_SPAN(b->digest));
}

void package_record_empty(struct package_record *package)
{
	for (size_t i = 0; i < package->files.count; i++) {
		free(package->files.items[i].path);
		skeleton_bytes_release(&package->files.items[i].bytes);
	}
	free(TAKE_PTR(package->files.items));
	package->files.count = package->files.capacity = 0;
	buffer_release(&package->links);
	buffer_release(&package->scripts);
	buffer_release(&package->modes);
	package->is_whole = false;
}

void package_record_release(struct package_record *package)
{
	package_record_empty(package);
	buffer_release(&package->relations);
	free(package->file);
	free(package->name);
	free(package->version);
	free(package->architecture);
	free(package->damage);
	*package = (struct package_record){ 0 };
}

int package_records_add(struct package_records *list, const struct package_record *package)
{
	const struct package_record **added = ARRAY_ADD(list);

	if (added)
		*added = package;
	return added ? 0 : -ENOMEM;
}

void package_records_release(struct package_records *list)
{
	free(list->items);
	*list = (struct package_records){ 0 };
}
