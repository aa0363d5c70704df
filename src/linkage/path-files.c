#include "linkage/path-files.h"

#include "base/text.h"
#include "classdb/query/places.h"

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

int path_list_files(struct libraries *libraries, struct providers *files)
{
	return list_files(libraries, CONTENTS_JAR, files);
}

int path_identify(struct libraries *libraries, const char *path, struct recorded_file *out)
{
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	struct cause cause;
	int r = root_realpath(libraries->root, path, &out->path);

	if (r >= 0)
		r = file_open(out->path, &jar.file);
	if (r < 0)
		return log_errno(libraries->ctx, r, path);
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
	int r = list_files(libraries, CONTENTS_JAR | CONTENTS_ELF, &files);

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
	r = places_add_libraries(libraries->ctx, libraries->path,
				 &(struct strings){ &wanted.path, 1, 0 }, BY_NAME);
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

static int add_packaged(struct libraries *libraries, const uint8_t *distances,
			const struct strings *stems)
{
	_cleanup_providers_ struct providers files = { 0 };
	_cleanup_strings_ struct strings jars = { 0 };
	_cleanup_strings_ struct strings wanted = { 0 };
	_cleanup_table_ struct table known = { 0 };
	int r = list_files(libraries, CONTENTS_JAR | CONTENTS_ELF, &files);

	for (size_t i = 0; r >= 0 && i < files.count; i++)
		if (!table_get(&known, span_of(files.items[i].file->path)))
			r = table_put(&known, span_of(files.items[i].file->path), &known);
	if (r >= 0)
		r = packages_list_jars(libraries->packages, distances, &known, &jars);
	for (size_t i = 0; r >= 0 && i < jars.count; i++)
		r = add_if_wanted(libraries, jars.items[i], stems, &wanted);
	return r < 0 ? r : places_add_libraries(libraries->ctx, libraries->path, &wanted, BY_NAME);
}

int path_add_packaged(struct libraries *libraries, const struct strings *stems)
{
	return add_packaged(libraries, NULL, stems);
}

int path_add_declared(struct libraries *libraries, const struct strings *jars)
{
	const struct packages *packages = libraries->packages;
	_cleanup_free_ uint8_t *nearest = NULL;

	for (size_t i = 0; i < jars->count; i++) {
		const struct package *owner = packages_owner(packages, jars->items[i]);
		_cleanup_free_ uint8_t *distances =
			owner ? packages_distances(packages, owner) : NULL;

		if (owner && !distances)
			return -ENOMEM;
		for (size_t j = 0; nearest && distances && j < packages->all.count; j++)
			nearest[j] = MIN(nearest[j], distances[j]);
		if (!nearest)
			nearest = TAKE_PTR(distances);
	}
	return nearest ? add_packaged(libraries, nearest, NULL) : 0;
}
