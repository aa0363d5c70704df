#include "linkage/libraries.h"

#include "base/mutex.h"
#include "base/path.h"
#include "base/text.h"
#include "classdb/query/places.h"
#include "classdb/read/listing.h"
#include "classdb/read/stale.h"

enum {
	MAX_WEIGHT = 128 << 20
};

/* What is known of the file at one path. */
struct library_file {
	char *real;
	bool is_missing;
	struct code_source *source;
	struct jni_exports exports;
	bool has_exports;
};

/* An answer that is kept, which may be that there is none. */
struct kept {
	bool is_known;
	struct parsed_class *class;
	struct providers files;
};

static void drop_file(void *data)
{
	struct library_file *file = data;

	code_source_freep(&file->source);
	strings_release(&file->exports.symbols);
	free(file->real);
	free(file);
}

static void drop_kept(void *data)
{
	struct kept *kept = data;

	if (kept->class)
		parsed_class_free(kept->class);
	providers_release(&kept->files);
	free(kept);
}

struct libraries libraries_of(const struct context *ctx, struct search_path *path,
			      const struct jdk_modules *jdk)
{
	static const struct search_path no_path;
	static const struct strings none;
	static const struct root host;

	return (struct libraries){ ctx,
				   &host,
				   path ? path : (struct search_path *)&no_path,
				   jdk,
				   &none,
				   .mutex = PTHREAD_MUTEX_INITIALIZER,
				   .in_use = PTHREAD_RWLOCK_INITIALIZER };
}

void libraries_release(struct libraries *libraries)
{
	table_destroy(&libraries->files, drop_file);
	table_destroy(&libraries->jdk_classes, drop_kept);
	table_destroy(&libraries->package_files, drop_kept);
	libraries->weight = 0;
	free(TAKE_PTR(libraries->offered));
}

static void forget_classes(struct libraries *libraries)
{
	LOCK_SCOPE(&libraries->mutex);
	for (size_t i = 0; i < libraries->files.capacity; i++) {
		struct library_file *file = libraries->files.slots[i].value;

		if (file && file->source)
			code_source_forget(file->source);
	}
	libraries->weight = 0;
}

pthread_rwlock_t *libraries_hold(struct libraries *libraries)
{
	if (libraries->weight > MAX_WEIGHT) {
		pthread_rwlock_wrlock(&libraries->in_use);
		if (libraries->weight > MAX_WEIGHT)
			forget_classes(libraries);
		pthread_rwlock_unlock(&libraries->in_use);
	}
	pthread_rwlock_rdlock(&libraries->in_use);
	return &libraries->in_use;
}

int libraries_skip(const struct libraries *libraries, int error, const char *path, const char *why)
{
	if (error == -ENOMEM)
		return error;
	if (libraries->strict)
		return log_error(libraries->ctx, error, "%s: %s", path, why);
	log_warning(libraries->ctx, "%s: %s; skipped", path, why);
	return 0;
}

int class_directory_open(const struct context *ctx, const char *path, struct code_source **out)
{
	_cleanup_strings_ struct strings files = { 0 };
	int r = listing_read_tree(ctx, path, SUBDIRECTORIES_ALL, CLASS_DIRECTORY_MAX_FILES, &files);

	return r < 0 ? r : code_source_of_directory(path, &files, out);
}

static bool is_usable(const struct provider *provider, const struct provider *previous,
		      const void *data)
{
	const struct provider *wanted = data;

	return provider->kind == wanted->kind && provider->release <= wanted->release &&
	       !(provider->file->identity.contents & (CONTENTS_NESTED | CONTENTS_MODULE)) &&
	       (!previous || previous->file != provider->file);
}

/* The mutex is held. NULL is -ENOMEM. */
static struct library_file *file_at(struct libraries *libraries, const char *path)
{
	struct library_file *file = table_intern(&libraries->files, span_of(path), sizeof(*file));
	int r = file && !file->real ? root_realpath(libraries->root, path, &file->real) : 0;

	if (r < 0 && r != -ENOMEM) {
		file->is_missing = true;
		file->real = strdup(path);
	}
	return file && file->real ? file : NULL;
}

const char *libraries_real(struct libraries *libraries, const char *path)
{
	const struct library_file *file;

	LOCK_SCOPE(&libraries->mutex);
	file = file_at(libraries, path);
	return file ? file->real : NULL;
}

int libraries_owner(struct libraries *libraries, const char *path, const struct package **out)
{
	const char *real = libraries->packages ? libraries_real(libraries, path) : NULL;

	*out = real ? packages_owner(libraries->packages, real) : NULL;
	if (real && !*out)
		*out = packages_owner(libraries->packages, path);
	return libraries->packages && !real ? -ENOMEM : 0;
}

const struct skeleton_source *libraries_skeleton(const struct libraries *libraries,
						 const char *real)
{
	const struct tree_node *node = root_node(libraries->root, real);

	return node && node->kind == NODE_FILE ? node->content : NULL;
}

int libraries_read_exports(const struct libraries *libraries, const char *real,
			   struct jni_exports *exports, struct cause *cause)
{
	const struct skeleton_source *stored = libraries_skeleton(libraries, real);
	_cleanup_(skeleton_freep) struct skeleton *skeleton = NULL;
	_cleanup_file_ struct file file = FILE_CLOSED;
	int r = stored ? skeleton_open(stored, &skeleton, cause) : file_open(real, &file);

	if (r < 0)
		return stored ? r : cause_errno(cause, r);
	return stored ? jni_exports_copy(exports, &skeleton->exports)
		      : jni_exports_add(exports, &file, cause);
}

static int open_recorded(const struct libraries *libraries, struct recorded_file record,
			 const struct library_file *file, struct jar *jar)
{
	if (libraries->root->directory)
		record.path = file->real;
	return stale_open(libraries->ctx, &record, &jar->file, &jar->zip);
}

/* JAR is NULL for a directory, and for what a repository has. That keeps no loose classes. */
static int open_source(const struct libraries *libraries, const char *path, const struct jar *jar,
		       struct library_file *file, struct cause *cause)
{
	_cleanup_(code_source_freep) struct code_source *source = NULL;
	const struct tree_node *node = root_node(libraries->root, file->real);
	const struct context quiet = cause_context(cause);
	int r;

	if (jar)
		r = code_source_of_zip(path, &jar->zip, "", libraries->jdk->release, &source,
				       cause);
	else if (!node || is_directory(file->real))
		r = class_directory_open(&quiet, path, &source);
	else if (node->kind == NODE_FILE)
		r = code_source_of_skeleton(path, node->content, libraries->jdk->release, &source,
					    cause);
	else
		r = code_source_of_directory(path, &(struct strings){ 0 }, &source);
	if (r < 0)
		return r;
	source->real = strdup(file->real);
	if (!source->real)
		return -ENOMEM;
	file->source = TAKE_PTR(source);
	return 0;
}

int libraries_jar(struct libraries *libraries, const struct recorded_file *record,
		  struct code_source **out)
{
	bool is_jar;
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	struct library_file *file;
	struct cause cause;
	int r;

	LOCK_SCOPE(&libraries->mutex);
	file = file_at(libraries, record->path);
	if (!file)
		return -ENOMEM;
	is_jar = !(record->identity.contents & CONTENTS_DIRECTORY) &&
		 !libraries_skeleton(libraries, file->real);
	/* It may have been opened through a Class-Path, with no look at its record. */
	if (is_jar &&
	    (!file->source || !digest_equal(file->source->digest, record->identity.digest))) {
		r = open_recorded(libraries, *record, file, &jar);
		if (r < 0)
			return r;
	}
	r = file->source ? 0
			 : open_source(libraries, record->path, is_jar ? &jar : NULL, file, &cause);
	*out = file->source;
	return r < 0 ? log_cause(libraries->ctx, r, record->path, &cause) : 0;
}

struct rooted_visit {
	const char *top; /* of the root, or "" */
	bool is_inside;  /* the jar is under that */
	class_path_fn *visit;
	void *data;
};

static int visit_under_root(void *data, const struct class_path_url *url)
{
	const struct rooted_visit *rooted = data;
	_cleanup_free_ char *path = NULL;
	struct class_path_url moved = *url;

	if (!url->plain)
		return 0;
	moved.path = path = text_format(
		"%s%s", rooted->is_inside || *url->plain == '/' ? rooted->top : "", url->path);
	return path ? rooted->visit(rooted->data, &moved) : -ENOMEM;
}

int libraries_visit_class_path(const struct libraries *libraries, const char *path,
			       const struct code_source *source, class_path_fn *visit, void *data)
{
	const char *top = libraries->root->directory;
	const char *inside = top ? path_within(path, top) : NULL;

	return class_path_visit_manifest(
		inside && *inside ? inside : path, buffer_span(&source->manifest), visit_under_root,
		&(struct rooted_visit){ top ? top : "", inside, visit, data });
}

bool libraries_offer(const struct libraries *libraries, const char *real)
{
	const struct package *owner =
		libraries->offered ? packages_owner(libraries->packages, real) : NULL;

	return !libraries->offered || strings_search(libraries->given, real) ||
	       (owner && libraries->offered[owner->index] != DISTANCE_UNDECLARED);
}

int libraries_open(struct libraries *libraries, const char *path, struct code_source **out,
		   struct cause *cause)
{
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	struct library_file *file;
	int r = 0;

	LOCK_SCOPE(&libraries->mutex);
	file = file_at(libraries, path);
	if (file && (file->is_missing || !libraries_offer(libraries, file->real)))
		return cause_errno(cause, -ENOENT);
	file = file ? file_at(libraries, file->real) : NULL;
	if (!file)
		return -ENOMEM;
	if (!file->source && (libraries_skeleton(libraries, file->real) ||
			      root_is_directory(libraries->root, file->real))) {
		r = open_source(libraries, file->real, NULL, file, cause);
	} else if (!file->source) {
		r = jar_open(&jar, file->real, cause);
		if (r >= 0)
			r = open_source(libraries, file->real, &jar, file, cause);
	}
	*out = file->source;
	return r;
}

int libraries_native(struct libraries *libraries, const struct recorded_file *record,
		     const struct jni_exports **out)
{
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	struct library_file *file;
	struct cause cause;
	int r;

	LOCK_SCOPE(&libraries->mutex);
	file = file_at(libraries, record->path);
	if (!file)
		return -ENOMEM;
	*out = &file->exports;
	if (file->has_exports)
		return 0;
	file->has_exports = true;
	r = libraries_skeleton(libraries, file->real)
		    ? 0
		    : open_recorded(libraries, *record, file, &jar);
	if (r < 0)
		return r;
	r = libraries_read_exports(libraries, file->real, &file->exports, &cause);
	return r < 0 ? log_cause(libraries->ctx, r, record->path, &cause) : 0;
}

int libraries_providers(struct libraries *libraries, struct span name, enum kind kind,
			struct providers *found)
{
	_cleanup_free_ char *text = class_name_text(name);
	int r;

	LOCK_SCOPE(&libraries->mutex);
	r = text ? search_name(libraries->ctx, libraries->path, text, found) : -ENOMEM;
	providers_sort(found);
	providers_filter(
		found, is_usable,
		&(struct provider){ .kind = kind, .release = (uint16_t)libraries->jdk->release });
	return r;
}

static int list_package(struct libraries *libraries, struct span package, struct providers *files)
{
	_cleanup_providers_ struct providers found = { 0 };
	_cleanup_table_ struct table seen = { 0 };
	_cleanup_free_ char *name = class_name_text(package);
	_cleanup_free_ char *prefix = name ? text_format("%s.", name) : NULL;
	int r = prefix ? search_prefix(libraries->ctx, libraries->path, prefix, &found) : -ENOMEM;

	for (size_t i = 0; r >= 0 && i < found.count; i++) {
		const struct recorded_file *file = found.items[i].file;
		struct provider *added;

		if (found.items[i].kind != KIND_CLASS ||
		    strchr(found.items[i].name + strlen(prefix), '.') ||
		    table_get(&seen, span_of(file->path)))
			continue;
		added = ARRAY_ADD(files);
		if (!added)
			return -ENOMEM;
		added->file = file;
		r = table_put(&seen, span_of(file->path), files);
	}
	return r;
}

int libraries_package(struct libraries *libraries, struct span package,
		      const struct providers **out)
{
	struct kept *kept;

	LOCK_SCOPE(&libraries->mutex);
	kept = table_intern(&libraries->package_files, package, sizeof(*kept));
	if (!kept)
		return -ENOMEM;
	*out = &kept->files;
	if (kept->is_known || package.size == 0)
		return 0;
	kept->is_known = true;
	return list_package(libraries, package, &kept->files);
}

static int jdk_class(struct libraries *libraries, struct span name, struct parsed_class **out)
{
	struct cause cause;
	struct kept *kept;
	int r = 0;

	LOCK_SCOPE(&libraries->mutex);
	kept = table_intern(&libraries->jdk_classes, name, sizeof(*kept));
	if (!kept)
		return -ENOMEM;
	if (!kept->is_known) {
		kept->is_known = true;
		kept->class = calloc(1, sizeof(*kept->class));
		if (!kept->class)
			return -ENOMEM;
		r = jdk_read_class(libraries->jdk, name, &kept->class->bytes, &cause);
		if (r == -ENOENT)
			parsed_class_free(TAKE_PTR(kept->class));
		r = kept->class ? parsed_class_complete(kept->class, r, &cause) : 0;
	}
	*out = kept->class;
	if (r >= 0 && *out && (*out)->damage)
		return log_error(libraries->ctx, -EBADMSG, "%s: %.*s: %s", libraries->jdk->path,
				 SPAN_ARGS(name), (*out)->damage);
	return r;
}

int libraries_class(struct libraries *libraries, const struct code_source *source, struct span name,
		    struct parsed_class **out)
{
	struct class_entry *entry;

	if (!source)
		return jdk_class(libraries, name, out);
	entry = code_source_find(source, name);
	if (entry && !entry->parsed) {
		bool expands = source->skeleton && !source->skeleton->is_expanded;

		if (class_entry_parse(source, entry) < 0)
			return -ENOMEM;
		if (expands)
			libraries->weight += 3 * source->skeleton->classes.size;
		libraries->weight += 2 * entry->stored.size;
	}
	*out = entry ? entry->parsed : NULL;
	return 0;
}
