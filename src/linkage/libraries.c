#include "linkage/libraries.h"

#include "base/path.h"
#include "base/text.h"
#include "classdb/query/places.h"
#include "classdb/read/listing.h"
#include "classdb/read/stale.h"
#include "java/class-path.h"
#include "java/closure.h"

enum {
	MAX_WEIGHT = 128 << 20,
	JAR_WEIGHT = 16 << 10, /* so that there are never too many mappings */
};

/* An answer that is kept, which may be that there is none. */
struct kept {
	bool is_known;
	union {
		struct code_source *source;
		struct parsed_class *class;
		struct jni_exports exports;
		bool exists;
	};
};

static void drop_jar(void *data)
{
	code_source_freep(&((struct kept *)data)->source);
	free(data);
}

static void drop_native(void *data)
{
	strings_release(&((struct kept *)data)->exports.symbols);
	free(data);
}

static void drop_class(void *data)
{
	if (((struct kept *)data)->class)
		parsed_class_free(((struct kept *)data)->class);
	free(data);
}

struct libraries libraries_of(const struct context *ctx, struct search_path *path,
			      const struct jdk_modules *jdk)
{
	static const struct jdk_modules no_jdk;
	static const struct search_path no_path;
	static const struct strings none;
	static const struct root host;

	return (struct libraries){ ctx, &host, path ? path : (struct search_path *)&no_path,
				   jdk ? jdk : &no_jdk, .given = &none };
}

void libraries_release(struct libraries *libraries)
{
	table_destroy(&libraries->jars, drop_jar);
	table_destroy(&libraries->natives, drop_native);
	table_destroy(&libraries->jdk_classes, drop_class);
	table_destroy(&libraries->packages, free);
	libraries->weight = 0;
}

void libraries_trim(struct libraries *libraries)
{
	if (libraries->weight > MAX_WEIGHT)
		libraries_release(libraries);
}

static int compare_ranks(const void *a, const void *b)
{
	return COMPARE(((const struct provider *)a)->file->rank,
		       ((const struct provider *)b)->file->rank);
}

static int list_files(struct libraries *libraries, unsigned contents, struct providers *files)
{
	for (size_t i = 0; i < libraries->path->count; i++) {
		struct database *database = &libraries->path->items[i];

		for (size_t id = 1; id <= database->file_count; id++) {
			const struct recorded_file *file = NULL;
			struct provider *added;
			int r = database_file(database, (int64_t)id, &file);

			if (r < 0)
				return r == -ENOMEM ? r
						    : classdb_failed(libraries->ctx, database->path,
								     &database->sql);
			if ((file->identity.contents & CONTENTS_NESTED) ||
			    !(file->identity.contents & (contents | CONTENTS_DIRECTORY)))
				continue;
			added = ARRAY_ADD(files);
			if (!added)
				return -ENOMEM;
			added->file = file;
		}
	}
	ARRAY_SORT(files, compare_ranks);
	return 0;
}

int libraries_list_jars(struct libraries *libraries, struct strings *jars)
{
	_cleanup_providers_ struct providers files = { 0 };
	_cleanup_table_ struct table seen = { 0 };
	int r = list_files(libraries, CONTENTS_JAR, &files);

	for (size_t i = 0; r >= 0 && i < files.count; i++) {
		const struct recorded_file *file = files.items[i].file;

		if (!table_get(&seen, span_of(file->path)) &&
		    (table_put(&seen, span_of(file->path), jars) < 0 ||
		     strings_add(jars, file->path) < 0))
			return -ENOMEM;
	}
	return r;
}

/* Of several files with that content, it takes the one at PATH, or else the first. */
static int find_record(struct libraries *libraries, const char *path, struct digest digest,
		       const struct recorded_file **out)
{
	_cleanup_providers_ struct providers files = { 0 };
	int r = list_files(libraries, CONTENTS_JAR | CONTENTS_ELF, &files);

	*out = NULL;
	for (size_t i = 0; i < files.count; i++)
		if (digest_equal(files.items[i].file->identity.digest, digest) &&
		    (!*out || streq(files.items[i].file->path, path)))
			*out = files.items[i].file;
	return r;
}

int libraries_include(struct libraries *libraries, const char *path,
		      const struct recorded_file **out)
{
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	_cleanup_free_ char *real = NULL;
	struct identity identity;
	struct cause cause;
	int r = root_realpath(libraries->root, path, &real);

	if (r >= 0)
		r = file_open(real, &jar.file);
	if (r < 0)
		return log_errno(libraries->ctx, r, path);
	r = identity_read(&jar.file, &jar.zip, &identity, &cause);
	if (r < 0)
		return log_cause(libraries->ctx, r, path, &cause);
	r = find_record(libraries, real, identity.digest, out);
	if (r < 0 || *out)
		return r;
	r = places_add_libraries(libraries->ctx, libraries->path, &(struct strings){ &real, 1, 0 },
				 BY_NAME);
	if (r < 0)
		return r;
	r = find_record(libraries, real, identity.digest, out);
	return r < 0 || *out ? r
			     : log_error(libraries->ctx, -ENOEXEC,
					 "%s: not a jar or a shared library", path);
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

static int open_recorded(const struct libraries *libraries, const struct recorded_file *file,
			 struct jar *jar)
{
	struct recorded_file resolved = *file;
	_cleanup_free_ char *real = NULL;

	if (libraries->root->directory &&
	    root_realpath(libraries->root, file->path, &real) == -ENOMEM)
		return -ENOMEM;
	if (real)
		resolved.path = real;
	return stale_open(libraries->ctx, &resolved, &jar->file, &jar->zip);
}

int class_directory_open(const struct context *ctx, const char *path, struct code_source **out)
{
	_cleanup_strings_ struct strings files = { 0 };
	int r = listing_read_tree(ctx, path, SUBDIRECTORIES_ALL, CLASS_DIRECTORY_MAX_FILES, &files);

	return r < 0 ? r : code_source_of_directory(path, &files, out);
}

static int keep_jar(struct libraries *libraries, const char *path, const struct jar *jar,
		    struct kept *kept, struct cause *cause)
{
	libraries->weight += JAR_WEIGHT + 3 * jar->zip.directory.size;
	return code_source_of_zip(path, &jar->zip, "", libraries->jdk->release, &kept->source,
				  cause);
}

int libraries_jar(struct libraries *libraries, const struct recorded_file *file,
		  struct code_source **out)
{
	struct kept *kept = table_intern(&libraries->jars, span_of(file->path), sizeof(*kept));
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	struct cause cause;
	int r = 0;

	if (!kept)
		return -ENOMEM;
	if (!kept->source && (file->identity.contents & CONTENTS_DIRECTORY)) {
		r = class_directory_open(libraries->ctx, file->path, &kept->source);
	} else if (!kept->source) {
		r = open_recorded(libraries, file, &jar);
		if (r < 0)
			return r;
		r = keep_jar(libraries, file->path, &jar, kept, &cause);
		if (r < 0)
			return log_cause(libraries->ctx, r, file->path, &cause);
	}
	*out = kept->source;
	return r;
}

int libraries_native(struct libraries *libraries, const struct recorded_file *file,
		     const struct jni_exports **out)
{
	struct kept *kept = table_intern(&libraries->natives, span_of(file->path), sizeof(*kept));
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	struct cause cause;
	int r;

	if (!kept)
		return -ENOMEM;
	*out = &kept->exports;
	if (kept->is_known)
		return 0;
	kept->is_known = true;
	r = open_recorded(libraries, file, &jar);
	if (r < 0)
		return r;
	r = jni_exports_add(&kept->exports, &jar.file, &cause);
	return r < 0 ? log_cause(libraries->ctx, r, file->path, &cause) : 0;
}

int libraries_open(struct libraries *libraries, const char *path, struct code_source **out,
		   struct cause *cause)
{
	struct kept *kept = table_intern(&libraries->jars, span_of(path), sizeof(*kept));
	const struct context quiet = cause_context(cause);
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	int r = kept ? 0 : -ENOMEM;

	if (kept && !kept->source && is_directory(path)) {
		r = class_directory_open(&quiet, path, &kept->source);
	} else if (kept && !kept->source) {
		r = jar_open(&jar, path, cause);
		if (r >= 0)
			r = keep_jar(libraries, path, &jar, kept, cause);
	}
	*out = r < 0 ? NULL : kept->source;
	return r;
}

struct closure_search {
	struct libraries *libraries;
	struct table seen; /* the paths of the jars met so far */
	struct code_sources *class_path;
};

/* Like the JVM, it passes over what cannot be opened. */
static int follow_url(void *data, const struct class_path_url *url)
{
	struct closure_search *search = data;
	const struct root *root = search->libraries->root;
	_cleanup_free_ char *path = NULL;
	_cleanup_free_ char *real = NULL;
	struct code_source *next;
	struct cause cause;
	int r;

	if (!url->plain || search->class_path->count >= CLOSURE_MAX_JARS)
		return 0;
	path = text_format("%s%s", root->directory && *url->plain == '/' ? root->directory : "",
			   url->path);
	r = path ? root_realpath(root, path, &real) : -ENOMEM;
	if (r >= 0)
		r = libraries_open(search->libraries, real, &next, &cause);
	if (r < 0 || next->is_directory != url->is_folder ||
	    table_get(&search->seen, span_of(next->path)))
		return r == -ENOMEM ? r : 0;
	if (table_put(&search->seen, span_of(next->path), next) < 0 ||
	    code_sources_add(search->class_path, next) < 0)
		return -ENOMEM;
	return class_path_visit_manifest(path, buffer_span(&next->manifest), follow_url, search);
}

int libraries_class_path(struct libraries *libraries, const struct code_source *source,
			 struct code_sources *class_path)
{
	struct closure_search search = { libraries, .class_path = class_path };
	int r = table_put(&search.seen, span_of(source->path), libraries);

	if (r >= 0)
		r = class_path_visit_manifest(source->path, buffer_span(&source->manifest),
					      follow_url, &search);
	table_release(&search.seen);
	return r;
}

static bool is_usable(const struct provider *provider, const struct provider *previous,
		      const void *data)
{
	const struct provider *wanted = data;

	return provider->kind == wanted->kind && provider->release <= wanted->release &&
	       (!previous || previous->file != provider->file);
}

int libraries_providers(struct libraries *libraries, struct span name, enum kind kind,
			struct providers *found)
{
	_cleanup_free_ char *text = class_name_text(name);
	int r = text ? search_name(libraries->ctx, libraries->path, text, found) : -ENOMEM;

	if (r < 0)
		return r;
	providers_sort(found);
	providers_filter(
		found, is_usable,
		&(struct provider){ .kind = kind, .release = (uint16_t)libraries->jdk->release });
	return r;
}

int libraries_have_package(struct libraries *libraries, struct span name, bool *answer)
{
	struct span package = class_package(name);
	struct kept *kept = table_intern(&libraries->packages, package, sizeof(*kept));
	_cleanup_providers_ struct providers found = { 0 };
	_cleanup_free_ char *prefix = NULL;
	int r = 0;

	if (!kept)
		return -ENOMEM;
	if (!kept->is_known && package.size > 0) {
		prefix = class_name_text(span_slice(name, 0, package.size + 1));
		r = prefix ? search_prefix(libraries->ctx, libraries->path, prefix, &found)
			   : -ENOMEM;
	}
	for (size_t i = 0; prefix && i < found.count; i++)
		kept->exists |= found.items[i].kind == KIND_CLASS &&
				!strchr(found.items[i].name + strlen(prefix), '.');
	kept->is_known = true;
	*answer = kept->exists;
	return r;
}

static int jdk_class(struct libraries *libraries, struct span name, struct parsed_class **out)
{
	struct kept *kept = table_intern(&libraries->jdk_classes, name, sizeof(*kept));
	struct cause cause;
	int r = 0;

	if (!kept)
		return -ENOMEM;
	if (!kept->is_known) {
		kept->is_known = true;
		kept->class = calloc(1, sizeof(*kept->class));
		if (!kept->class)
			return -ENOMEM;
		r = jdk_read_class(libraries->jdk, name, &kept->class->bytes, &cause);
		libraries->weight += 2 * kept->class->bytes.size;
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
		if (class_entry_parse(source, entry) < 0)
			return -ENOMEM;
		libraries->weight += 2 * entry->parsed->bytes.size;
	}
	*out = entry ? entry->parsed : NULL;
	return 0;
}
