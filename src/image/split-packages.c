#include "image/split-packages.h"

#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "cds/dump/audit.h"
#include "format/classfile.h"
#include "format/jmod.h"
#include "format/manifest.h"
#include "java/class-path.h"
#include "java/file-url.h"

/* A class that is there already is that of an earlier jar. */
static int copy_class(const struct jar *jar, const struct jar_entry *entry, const char *directory,
		      struct cause *cause)
{
	_cleanup_free_ char *path = text_format("%s/%.*s", directory, SPAN_ARGS(entry->name));
	_cleanup_buffer_ struct buffer bytes = { 0 };
	int r;

	if (!path || !jmod_name_valid(entry->name) || file_exists(path))
		return path ? 0 : -ENOMEM;
	r = zip_read(&jar->zip, &entry->stored, CLASS_MAX_SIZE, &bytes, cause);
	if (r < 0)
		return r;
	r = tree_write(path, 0644, buffer_span(&bytes));
	return r < 0 ? cause_errno(cause, r) : 0;
}

static int copy_classes(const struct image_dump *dump, const char *path,
			const struct strings *packages, const char *directory)
{
	_cleanup_(jar_entries_release) struct jar_entries entries = { 0 };
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	struct cause cause;
	int r = jar_open(&jar, path, &cause);

	if (r >= 0)
		r = jar_entries_read(&entries, &jar.zip, dump->runtime.feature, &cause);
	for (size_t i = 0; r >= 0 && i < entries.count; i++) {
		_cleanup_free_ char *package = span_dup(class_package(entries.items[i].name));

		if (!package)
			return -ENOMEM;
		if (span_ends_with(entries.items[i].name, ".class") &&
		    strings_search(packages, package))
			r = copy_class(&jar, &entries.items[i], directory, &cause);
	}
	return r < 0 ? log_cause(dump->ctx, r, path, &cause) : 0;
}

/* That of the jar of -jar says how to run the program. */
static int read_manifest(const struct image_dump *dump, struct buffer *manifest)
{
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	struct cause cause;
	int r;

	if (dump->command.kind != MAIN_JAR) {
		buffer_append(manifest, span_of("Manifest-Version: 1.0\n"));
		return buffer_status(manifest);
	}
	r = jar_open(&jar, dump->command.main, &cause);
	if (r >= 0)
		r = jar_manifest(&jar.zip, manifest, &cause);
	return r < 0 ? log_cause(dump->ctx, r, dump->command.main, &cause) : 0;
}

static int write_front(const struct image_dump *dump, const char *directory, const char *path)
{
	_cleanup_buffer_ struct buffer class_path = { 0 };
	_cleanup_buffer_ struct buffer old = { 0 };
	_cleanup_buffer_ struct buffer manifest = { 0 };
	_cleanup_buffer_ struct buffer bytes = { 0 };
	_cleanup_jmod_writer_ struct jmod_writer writer = { buffer_sink, &bytes, .is_jar = true };
	int r = read_manifest(dump, &old);

	if (r < 0)
		return r;
	url_encode(directory, &class_path);
	buffer_append(&class_path, span_of("/ "));
	if (dump->command.kind == MAIN_JAR)
		url_encode(path_name(dump->program->main), &class_path);
	manifest_with_attribute(buffer_span(&old), CLASS_PATH_ATTRIBUTE, buffer_span(&class_path),
				&manifest);
	jmod_add_stored(&writer, MANIFEST_NAME, buffer_span(&manifest));
	if (jmod_write_end(&writer) < 0 || class_path.failed || manifest.failed || bytes.failed)
		return -ENOMEM;
	r = tree_write(path, 0644, buffer_span(&bytes));
	return r < 0 ? log_errno(dump->ctx, r, path) : 0;
}

int split_packages_hide(const struct image_dump *dump, char **front)
{
	const struct closure *closure = &dump->app.closure;
	const char *first;
	_cleanup_free_ char *directory = path_join(dump->dir.directory.path, "hidden");
	_cleanup_strings_ struct strings packages = { 0 };
	int r = directory ? audit_packages(&dump->dir, &packages) : -ENOMEM;

	if (r < 0 || packages.count == 0)
		return r;
	for (size_t i = 0; r >= 0 && i < closure->jars.count; i++)
		if (!closure->jars.items[i].id.is_module)
			r = copy_classes(dump, closure->jars.items[i].real, &packages, directory);
	if (r < 0)
		return r;
	first = dump->program->class_path.items[0];
	/* A program may find its home from the class path. */
	*front =
		text_format("%s/%.*s" FRONT_JAR, dump->top, (int)(path_name(first) - first), first);
	return *front ? write_front(dump, directory, *front) : -ENOMEM;
}
