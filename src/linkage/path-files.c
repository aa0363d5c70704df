#include "linkage/path-files.h"

#include "base/text.h"
#include "classdb/query/places.h"
#include "classdb/write/catalog.h"
#include "classdb/write/skeleton-names.h"

static int compare_ranks(const void *a, const void *b)
{
	return COMPARE(((const struct provider *)a)->file->rank,
		       ((const struct provider *)b)->file->rank);
}

static int list_files(struct libraries *libraries, unsigned contents, bool dormant,
		      struct providers *files)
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
			if (file->is_dormant != dormant ||
			    (file->identity.contents & CONTENTS_NESTED) ||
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

int path_list_files(struct libraries *libraries, struct providers *files)
{
	return list_files(libraries, CONTENTS_JAR, false, files);
}

int path_identify(struct libraries *libraries, const char *path, struct recorded_file *out)
{
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	struct cause cause;
	int r = root_realpath(libraries->root, path, &out->path);
	const struct skeleton_source *stored =
		r < 0 ? NULL : libraries_skeleton(libraries, out->path);

	if (r >= 0 && !stored)
		r = file_open(out->path, &jar.file);
	if (r < 0)
		return log_errno(libraries->ctx, r, path);
	if (stored)
		out->identity = (struct identity){ stored->contents, stored->size, stored->digest };
	else
		r = identity_read(&jar.file, &jar.zip, &out->identity, &cause);
	if (r >= 0 && !out->identity.contents)
		r = cause_set(&cause, -ENOEXEC, "not a zip file or a shared library");
	return r < 0 ? log_cause(libraries->ctx, r, path, &cause) : 0;
}

/* Of several files with that content, it takes the one in that place, or else the first. */
static int find_record(struct libraries *libraries, const struct recorded_file *wanted,
		       const struct recorded_file **out)
{
	_cleanup_providers_ struct providers files = { 0 };
	int r = list_files(libraries, CONTENTS_JAR | CONTENTS_ELF, false, &files);

	*out = NULL;
	for (size_t i = 0; i < files.count; i++) {
		const struct recorded_file *file = files.items[i].file;
		const char *real;

		if (!digest_equal(file->identity.digest, wanted->identity.digest))
			continue;
		real = libraries_real(libraries, file->path);
		if (!real)
			return -ENOMEM;
		if (!*out || streq(real, wanted->path))
			*out = file;
		if (streq(real, wanted->path))
			break;
	}
	return r;
}

int path_add_files(struct libraries *libraries, const struct strings *files)
{
	_cleanup_catalog_ struct catalog stored = { 0 };
	_cleanup_strings_ struct strings others = { 0 };
	int r = 0;

	for (size_t i = 0; r >= 0 && i < files->count; i++) {
		const struct skeleton_source *source =
			libraries_skeleton(libraries, files->items[i]);
		_cleanup_library_ struct library library = { 0 };
		struct cause cause;

		r = source ? library_of_skeleton(&library, files->items[i] + 1, source, &cause)
			   : strings_add(&others, files->items[i]);
		if (r < 0)
			return log_cause(libraries->ctx, r, files->items[i], &cause);
		r = source ? catalog_add_library(&stored, &library) : 0;
	}
	if (r >= 0 && stored.libraries.count > 0)
		r = catalog_serve(libraries->ctx, &stored, libraries->path);
	return r < 0 ? r : places_add_libraries(libraries->ctx, libraries->path, &others, BY_NAME);
}

static void free_path(struct recorded_file *file)
{
	free(file->path);
}

int path_include(struct libraries *libraries, const char *path, const struct recorded_file **out)
{
	_cleanup_(free_path) struct recorded_file wanted = { 0 };
	int r = path_identify(libraries, path, &wanted);

	if (r >= 0)
		r = find_record(libraries, &wanted, out);
	if (r < 0 || *out)
		return r;
	r = path_add_files(libraries, &(struct strings){ &wanted.path, 1, 0 });
	if (r >= 0)
		r = find_record(libraries, &wanted, out);
	return r < 0 || *out ? r
			     : log_error(libraries->ctx, -ENOEXEC,
					 "%s: not a jar or a shared library", path);
}

/* One that cannot be read is told of, unless it is only searched. */
static int add_if_wanted(const struct libraries *libraries, const char *path,
			 const struct strings *stems, struct strings *wanted)
{
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	struct cause cause;
	int r;

	if (!ends_with(path, ".jar"))
		return stems ? 0 : strings_add(wanted, path);
	r = jar_open(&jar, path, &cause);
	if (r < 0)
		return stems && r != -ENOMEM ? 0 : libraries_skip(libraries, r, path, cause.text);
	for (size_t i = 0; stems && i < stems->count; i++)
		if (span_has(buffer_span(&jar.zip.directory), stems->items[i]))
			return strings_add(wanted, path);
	return stems ? 0 : strings_add(wanted, path);
}

/* A repository has the names of all its files already. */
static int wake_packaged(struct libraries *libraries, const uint8_t *distances)
{
	_cleanup_providers_ struct providers files = { 0 };
	int r = list_files(libraries, CONTENTS_JAR | CONTENTS_ELF, true, &files);

	for (size_t i = 0; r >= 0 && i < files.count; i++) {
		struct recorded_file *file = (struct recorded_file *)files.items[i].file;
		const struct package *owner = packages_owner(libraries->packages, file->path);

		file->is_dormant =
			distances && (!owner || distances[owner->index] == DISTANCE_UNDECLARED);
		libraries->packaged_count += !file->is_dormant;
	}
	return r;
}

static int add_packaged(struct libraries *libraries, const uint8_t *distances,
			const struct strings *stems)
{
	_cleanup_providers_ struct providers files = { 0 };
	_cleanup_strings_ struct strings jars = { 0 };
	_cleanup_strings_ struct strings wanted = { 0 };
	_cleanup_table_ struct table known = { 0 };
	int r;

	if (libraries->root->tree)
		return wake_packaged(libraries, distances);
	r = list_files(libraries, CONTENTS_JAR | CONTENTS_ELF, false, &files);
	for (size_t i = 0; r >= 0 && i < files.count; i++)
		if (!table_get(&known, span_of(files.items[i].file->path)))
			r = table_put(&known, span_of(files.items[i].file->path), &known);
	if (r >= 0)
		r = packages_list_jars(libraries->packages, distances, &known, &jars);
	for (size_t i = 0; r >= 0 && i < jars.count; i++)
		r = add_if_wanted(libraries, jars.items[i], stems, &wanted);
	libraries->packaged_count += wanted.count;
	return r < 0 ? r : path_add_files(libraries, &wanted);
}

int path_add_packaged(struct libraries *libraries, const struct strings *stems)
{
	return add_packaged(libraries, NULL, stems);
}

int path_keep_offered(struct libraries *libraries)
{
	_cleanup_providers_ struct providers files = { 0 };
	int r = add_packaged(libraries, libraries->offered, NULL);

	if (r >= 0)
		r = list_files(libraries, CONTENTS_JAR | CONTENTS_ELF, false, &files);
	for (size_t i = 0; r >= 0 && i < files.count; i++) {
		struct recorded_file *file = (struct recorded_file *)files.items[i].file;
		const char *real = libraries_real(libraries, file->path);

		if (!real)
			return -ENOMEM;
		file->is_dormant = !libraries_offer(libraries, real);
	}
	return r;
}

int path_add_declared(struct libraries *libraries, const struct strings *jars)
{
	const struct packages *packages = libraries->packages;
	_cleanup_free_ uint8_t *nearest = NULL;

	for (size_t i = 0; i < jars->count; i++) {
		const struct package *owner = packages_owner(packages, jars->items[i]);
		_cleanup_free_ uint8_t *distances =
			owner ? packages_distances(packages, owner, SIDE_BEFORE) : NULL;

		if (owner && !distances)
			return -ENOMEM;
		for (size_t j = 0; nearest && distances && j < packages->all.count; j++)
			nearest[j] = MIN(nearest[j], distances[j]);
		if (!nearest)
			nearest = TAKE_PTR(distances);
	}
	return nearest ? add_packaged(libraries, nearest, NULL) : 0;
}
