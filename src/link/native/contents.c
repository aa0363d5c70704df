#include "link/native/contents.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>

#include "base/path.h"
#include "base/text.h"
#include "format/jmod.h"
#include "link/native/locale-filter.h"
#include "link/native/packages.h"

#define METHOD_HANDLES "java/lang/invoke/"

static struct link_entry entry_in_image(const struct jimage_resource *resource)
{
	return (struct link_entry){ span_of(resource->name), resource->size, FROM_IMAGE,
				    .resource = resource };
}

static struct span without_prefix(struct span name, const char *prefix)
{
	return span_slice(name, strlen(prefix), name.size);
}

static int list_source(const struct link_jdk *jdk, struct java_module *module)
{
	char *name = span_dup(module->info.name);
	int r = strings_take(&module->owned, name);

	if (r >= 0)
		r = source_describe(jdk->source, name, &module->contents->described);
	module->contents->is_as_in_image = true;
	for (size_t i = 0; r >= 0 && i < module->contents->described.entries.count; i++) {
		const struct entry *entry = &module->contents->described.entries.items[i];
		struct link_entry added = { span_of(entry->name), entry->size, FROM_SOURCE,
					    .entry = entry };

		if (entry_is_class(entry))
			added.name = without_prefix(added.name, JMOD_CLASSES);
		if (entry->resource && entry->form == FORM_INSTALLED)
			added = entry_in_image(entry->resource);
		r = link_entries_add(entry_is_class(entry) ? &module->contents->resources
							   : &module->contents->files,
				     &added);
	}
	return r;
}

/* Adds a resource whose name comes from outside the JDK. */
static int add_resource(struct java_module *module, struct link_entry entry, struct cause *cause)
{
	_cleanup_buffer_ struct buffer name = { 0 };
	bool is_ascii = true;

	if (!jmod_name_valid(entry.name) || !utf8_valid(entry.name))
		return cause_set(cause, -EBADMSG, "'%.*s' cannot be the name of a resource",
				 SPAN_ARGS(entry.name));
	for (size_t i = 0; i < entry.name.size; i++)
		is_ascii &= entry.name.data[i] < 0x80;
	if (!is_ascii) {
		utf8_append_as_modified(&name, entry.name);
		entry.name = buffer_span(&name);
		if (name.failed || strings_take(&module->owned, (char *)TAKE_PTR(name.data)) < 0)
			return -ENOMEM;
	}
	return link_entries_add(&module->contents->resources, &entry);
}

static int add_archived(struct java_module *module, struct link_entry entry, struct cause *cause)
{
	if (span_ends_with(entry.name, "/"))
		return 0;
	if (module->form == MODULE_JAR)
		return add_resource(module, entry, cause);
	if (span_starts_with(entry.name, JMOD_CLASSES)) {
		entry.name = without_prefix(entry.name, JMOD_CLASSES);
		return add_resource(module, entry, cause);
	}
	if (!module_name_is_file(entry.name))
		return cause_set(cause, -EBADMSG, "'%.*s' cannot be an entry of a jmod",
				 SPAN_ARGS(entry.name));
	return link_entries_add(&module->contents->files, &entry);
}

static int list_archive(struct java_module *module, struct cause *cause)
{
	_cleanup_link_entries_ struct link_entries entries = { 0 };
	int r = link_module_list_archive(module, &entries, cause);

	for (size_t i = 0; r >= 0 && i < entries.count; i++)
		r = add_archived(module, entries.items[i], cause);
	return r;
}

/* As jlink does, it follows a link to a file, and not one to a directory. */
static int list_directory(struct java_module *module, const char *directory, struct cause *cause)
{
	_cleanup_strings_ struct strings names = { 0 };
	int r = directory_list(directory, &names);

	if (r < 0)
		return cause_set(cause, r, "%s: %s", directory, error_text(r));
	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		char *path = text_format("%s/%s", directory, names.items[i]);

		if (strings_take(&module->owned, path) < 0)
			return -ENOMEM;
		if (!is_directory(path))
			r = add_resource(
				module,
				(struct link_entry){ span_of(path + strlen(module->path) + 1),
						     (uint64_t)file_size(path), FROM_FILE,
						     .path = path },
				cause);
		else if (!is_symlink(path))
			r = list_directory(module, path, cause);
	}
	return r;
}

static bool has_bytes_of(const struct jimage_resource *resource, const struct link_entry *entry)
{
	return !resource->compressed && resource->size == entry->size &&
	       crc32_of(resource->stored) == entry->stored.crc;
}

/* The image has nearly all the classes of the JDK's own jmods, and those need no inflating. */
static int prefer_image(const struct install *install, struct java_module *module)
{
	_cleanup_free_ char *name = span_dup(module->info.name);
	const struct jimage_module *classes = name ? jimage_module(&install->image, name) : NULL;
	size_t same = 0;

	for (size_t i = 0; classes && i < classes->count; i++) {
		const struct jimage_resource *resource = &classes->items[i];
		struct link_entry *entry = link_module_resource(module, span_of(resource->name));

		if (entry && entry->origin == FROM_ARCHIVE && has_bytes_of(resource, entry)) {
			*entry = entry_in_image(resource);
			same++;
		}
	}
	module->contents->is_as_in_image =
		classes && same == classes->count && same == module->contents->resources.count;
	return name ? 0 : -ENOMEM;
}

static int add_method_handles(const struct install *install, struct java_module *base)
{
	const struct jimage_module *classes = jimage_module(&install->image, JAVA_BASE);

	for (size_t i = 0; i < classes->count; i++) {
		const struct jimage_resource *resource = &classes->items[i];
		struct link_entry entry = entry_in_image(resource);

		if (starts_with(resource->name, METHOD_HANDLES) &&
		    (install_resource_is(install, resource, RULE_GENERATED) ||
		     install_resource_is(install, resource, RULE_REWRITTEN)) &&
		    link_module_set_resource(base, &entry) < 0)
			return -ENOMEM;
	}
	return 0;
}

/* To jlink, any part of a signature makes a signed jar, and not only what the JVM verifies by. */
static bool is_signature(struct span name)
{
	static const char *const parts[] = { "META-INF/*.SF", "META-INF/*.[DR]SA", "META-INF/*.EC",
					     "META-INF/SIG-*" };
	char path[NAME_MAX + 1];
	bool found = false;

	snprintf(path, sizeof(path), "%.*s", SPAN_ARGS(name));
	for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
		found |= fnmatch(parts[i], path, FNM_PATHNAME | FNM_CASEFOLD) == 0;
	return found;
}

static int check_unsigned(const struct context *ctx, const struct content_choice *choice,
			  const struct java_module *module)
{
	for (size_t i = 0; module->form == MODULE_JAR && i < module->contents->resources.count;
	     i++) {
		if (!is_signature(module->contents->resources.items[i].name))
			continue;
		if (!choice->ignore_signatures)
			return log_error(
				ctx, -EINVAL,
				"%s: a signed jar cannot be verified in an image; pass --ignore-signing-information",
				module->path);
		log_warning(ctx, "%s: signed, but the image will not verify it", module->path);
		break;
	}
	return 0;
}

static int exclude_resources(const struct context *ctx, const struct file_patterns *excluded,
			     struct java_module *module)
{
	struct link_entries *resources = &module->contents->resources;
	size_t count = 0;

	for (size_t i = 0; i < resources->count; i++) {
		_cleanup_buffer_ struct buffer path = { 0 };

		buffer_printf(&path, "/%.*s/", MODULE_NAME(module));
		utf8_append_modified(&path, resources->items[i].name);
		if (path.failed)
			return -ENOMEM;
		if (!file_patterns_match(excluded, buffer_text(&path)))
			resources->items[count++] = resources->items[i];
		else if (span_is(resources->items[i].name, MODULE_INFO))
			return log_error(ctx, -EINVAL, "--exclude-resources: %s must stay",
					 buffer_text(&path));
	}
	resources->count = count;
	return 0;
}

static int apply_choice(const struct link_jdk *jdk, const struct content_choice *choice,
			struct java_module *module)
{
	int r = check_unsigned(jdk->install->ctx, choice, module);

	if (r >= 0 && choice->locales && span_is(module->info.name, LOCALE_MODULE))
		r = locale_filter_apply(jdk, choice->locales, module);
	if (r >= 0 && choice->excluded.list.count > 0)
		r = exclude_resources(jdk->install->ctx, &choice->excluded, module);
	return r;
}

int contents_list(const struct link_jdk *jdk, const struct content_choice *choice,
		  struct java_module *module)
{
	const struct context *ctx = jdk->install->ctx;
	bool is_jdks = jdk->jmods && path_within(module->path, jdk->jmods);
	struct cause cause;
	int r;

	module->contents = calloc(1, sizeof(*module->contents));
	if (!module->contents)
		return -ENOMEM;
	if (module->form == MODULE_IN_IMAGE) {
		r = list_source(jdk, module);
	} else {
		r = module->form == MODULE_DIRECTORY ? list_directory(module, module->path, &cause)
						     : list_archive(module, &cause);
		r = r < 0 ? log_cause(ctx, r, module->path, &cause) : 0;
	}
	if (r < 0)
		return r;
	link_entries_sort(&module->contents->resources);
	link_entries_sort(&module->contents->files);

	if (is_jdks && prefer_image(jdk->install, module) < 0)
		return -ENOMEM;
	for (size_t i = 0; i < module->contents->files.count; i++)
		module->contents->files.items[i].as_installed = is_jdks && jdk->installed;
	r = apply_choice(jdk, choice, module);
	if (r < 0)
		return r;
	if (span_is(module->info.name, JAVA_BASE) && add_method_handles(jdk->install, module) < 0)
		return -ENOMEM;
	r = packages_list(module, jdk->install->image.marks_previews, &cause);
	r = r < 0 ? log_cause(ctx, r, module->path, &cause) : 0;
	if (r == -EBADMSG && choice->locales && span_is(module->info.name, LOCALE_MODULE))
		return log_error(
			ctx, r,
			"add en to --include-locales, which keeps something of every package");
	return r;
}
