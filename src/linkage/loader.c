#include "linkage/loader.h"

#include "base/text.h"
#include "java/closure.h"
#include "linkage/path-files.h"

int loader_jar(const struct loader *loader, const struct recorded_file *file,
	       struct code_source **out)
{
	const struct replacement *replacement = replacement_recorded(loader->replacements, file);
	int r = replacement && replacement->place ? 0 : libraries_jar(loader->libraries, file, out);

	if (replacement && replacement->place)
		*out = replacement->new_jar;
	else if (r >= 0)
		*out = replacements_apply(loader->replacements, *out);
	return r;
}

int loader_native(const struct loader *loader, const struct recorded_file *file,
		  const struct jni_exports **out)
{
	const struct replacement *replacement = replacement_recorded(loader->replacements, file);

	if (replacement)
		*out = &replacement->new_exports;
	return replacement ? 0 : libraries_native(loader->libraries, file, out);
}

int loader_owner(const struct loader *loader, const char *path, const struct package **out)
{
	const struct replacements *replacements = loader->replacements;
	const struct replacement *replacement = replacement_uploaded(replacements, path);

	if (!replacement && replacements && replacements->root.tree)
		replacement = replacement_at(replacements, libraries_real(loader->libraries, path));
	if (replacement)
		*out = replacement->owner;
	return replacement ? 0 : libraries_owner(loader->libraries, path, out);
}

/* Uploads change where a path leads, and not only what is there. */
static int open_uploaded(const struct loader *loader, const char *path, struct code_source **out,
			 struct cause *cause)
{
	_cleanup_free_ char *real = NULL;
	int r = root_realpath(&loader->replacements->root, path, &real);
	const struct replacement *replacement =
		r < 0 ? NULL : replacement_uploaded(loader->replacements, real);

	if (r < 0)
		return cause_errno(cause, r == -ENOMEM ? r : -ENOENT);
	*out = replacement ? replacement->new_jar : NULL;
	if (replacement || replacement_at(loader->replacements, real))
		return *out ? 0 : cause_set(cause, NOT_A_ZIP, "not a zip file, or a truncated one");
	return libraries_open(loader->libraries, real, out, cause);
}

int loader_open(const struct loader *loader, const char *path, struct code_source **out,
		struct cause *cause)
{
	int r;

	if (loader->replacements && loader->replacements->root.tree)
		return open_uploaded(loader, path, out, cause);
	r = libraries_open(loader->libraries, path, out, cause);
	if (r >= 0)
		*out = replacements_apply(loader->replacements, *out);
	return r;
}

const char *loader_base(const struct loader *loader, const struct code_source *source)
{
	const struct replacement *replacement =
		replacement_uploaded(loader->replacements, source->path);

	return replacement && replacement->new_jar == source ? source->path : source->real;
}

static bool is_another(const struct provider *provider, const struct provider *previous,
		       const void *file)
{
	(void)previous;
	return provider->file != file;
}

/* The record of an old jar provides what the new one has. */
int loader_providers(const struct loader *loader, struct span name, struct providers *found)
{
	int r = libraries_providers(loader->libraries, name, KIND_CLASS, found);

	for (size_t i = 0; r >= 0 && loader->replacements && i < loader->replacements->count; i++) {
		const struct replacement *replacement = &loader->replacements->items[i];
		struct provider *added;

		providers_filter(found, is_another, replacement->old);
		if (!replacement->new_jar || !code_source_find(replacement->new_jar, name))
			continue;
		added = ARRAY_ADD(found);
		if (!added)
			return -ENOMEM;
		*added = (struct provider){ class_name_text(name), .file = replacement->old };
		if (!added->name)
			return -ENOMEM;
		providers_sort(found);
	}
	return r;
}

struct closure_search {
	const struct loader *loader;
	struct table *seen; /* the jars met so far, by where they stand */
	struct code_sources *closure;
	const uint8_t *distances; /* or NULL */
};

static int follow_url(void *data, const struct class_path_url *url);

/* PATH is the name by which SOURCE was reached. */
static int visit(struct closure_search *search, struct code_source *source, const char *path)
{
	if (table_get(search->seen, span_of(source->real)))
		return 0;
	if (table_put(search->seen, span_of(source->real), source) < 0 ||
	    code_sources_add(search->closure, source) < 0)
		return -ENOMEM;
	return libraries_visit_class_path(search->loader->libraries, path, source, follow_url,
					  search);
}

/* Like the JVM, it passes over what cannot be opened. */
static int follow_url(void *data, const struct class_path_url *url)
{
	struct closure_search *search = data;
	const struct loader *loader = search->loader;
	struct code_source *next = NULL;
	const char *nearer = NULL;
	struct cause cause;
	int r;

	if (search->closure->count >= CLOSURE_MAX_JARS)
		return 0;
	r = loader_open(loader, url->path, &next, &cause);
	if (r >= 0 && search->distances)
		nearer = packages_nearest_place(loader->libraries->packages, search->distances,
						next->real);
	if (nearer)
		r = loader_open(loader, nearer, &next, &cause);
	if (r < 0 || next->is_directory != url->is_folder)
		return r == -ENOMEM ? r : 0;
	return visit(search, next, url->path);
}

int loader_closure(const struct loader *loader, const struct code_source *source,
		   const uint8_t *distances, struct code_sources *closure)
{
	_cleanup_table_ struct table seen = { 0 };

	if (table_put(&seen, span_of(source->real), &seen) < 0)
		return -ENOMEM;
	return libraries_visit_class_path(
		loader->libraries, loader_base(loader, source), source, follow_url,
		&(struct closure_search){ loader, &seen, closure, distances });
}

int loader_is_lost(const struct loader *loader, const uint8_t *before, const uint8_t *after,
		   const struct code_source *source, bool *answer)
{
	const struct replacement *replacement = replacement_of(loader->replacements, source);
	const struct package *owner, *old_owner;

	if (loader_owner(loader, source->path, &owner) < 0)
		return -ENOMEM;
	old_owner = replacement ? packages_owner(loader->libraries->packages, source->real) : owner;
	*answer = owner && after[owner->index] == DISTANCE_UNDECLARED &&
		  (!old_owner || before[old_owner->index] != DISTANCE_UNDECLARED);
	return 0;
}

int loader_drop_lost(const struct loader *loader, const uint8_t *before, const uint8_t *after,
		     struct code_sources *sources, size_t first)
{
	size_t count = sources->count;

	sources->count = first;
	for (size_t i = first; i < count; i++) {
		bool is_lost;

		if (loader_is_lost(loader, before, after, sources->items[i], &is_lost) < 0)
			return -ENOMEM;
		if (!is_lost)
			sources->items[sources->count++] = sources->items[i];
	}
	return 0;
}

int loader_add_stage(struct loader *loader, enum stage_kind kind)
{
	struct stage *added = ARRAY_ADD(&loader->stages);

	if (added)
		*added = (struct stage){ kind, .end = SIZE_MAX };
	return added ? 0 : -ENOMEM;
}

/* The last stage, which is made to be of that KIND. NULL is -ENOMEM. */
static struct stage *last_stage(struct loader *loader, enum stage_kind kind)
{
	size_t count = loader->stages.count;

	if ((count == 0 || loader->stages.items[count - 1].kind != kind) &&
	    loader_add_stage(loader, kind) < 0)
		return NULL;
	return &loader->stages.items[loader->stages.count - 1];
}

static int add_jar(struct loader *loader, struct code_source *jar)
{
	struct stage *stage = last_stage(loader, STAGE_JARS);

	for (size_t i = 0; stage && i < jar->classes.count; i++)
		if (!table_get(&stage->classes, jar->classes.items[i].name) &&
		    table_put(&stage->classes, jar->classes.items[i].name, jar) < 0)
			return -ENOMEM;
	return stage ? code_sources_add(&stage->jars, jar) : -ENOMEM;
}

int loader_add_file(struct loader *loader, const char *path, struct code_source **out)
{
	_cleanup_free_ char *real = realpath(path, NULL);
	struct cause cause;
	int r;

	if (!real)
		return log_errno(loader->libraries->ctx, last_error(), path);
	r = libraries_open(loader->libraries, real, out, &cause);
	return r < 0 ? log_cause(loader->libraries->ctx, r, real, &cause) : add_jar(loader, *out);
}

/* Adds FILE, and what its Class-Path leads to. Only those that are LISTED make up the class path.
 */
static int add_closure(struct loader *loader, const struct recorded_file *file, bool is_listed)
{
	_cleanup_code_sources_ struct code_sources others = { 0 };
	_cleanup_table_ struct table seen = { 0 };
	struct closure_search search = { loader, is_listed ? &loader->listed : &seen,
					 .closure = is_listed ? &loader->class_path : &others };
	size_t first = search.closure->count;
	struct code_source *source;
	int r = loader_jar(loader, file, &source);

	if (r >= 0 && is_listed)
		loader->main_jar = first == 0 ? source : NULL;
	if (r >= 0)
		r = visit(&search, source, source->real);
	for (size_t i = first; r >= 0 && i < search.closure->count; i++)
		r = add_jar(loader, search.closure->items[i]);
	return r;
}

/* Adds those of FILES that are in the databases from FIRST up to END, and among ONLY if that is
 * set. */
static int add_files(struct loader *loader, const struct providers *files, size_t first, size_t end,
		     const struct strings *only, bool is_listed)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < files->count; i++) {
		const struct recorded_file *file = files->items[i].file;
		size_t database = recorded_file_database(file);

		if (database >= first && database < end &&
		    (!only || strings_contain(only, file->path)))
			r = add_closure(loader, file, is_listed);
	}
	return r;
}

static int add_ext_directory(struct loader *loader, size_t database)
{
	struct stage *stage = last_stage(loader, STAGE_DATABASES);

	if (!stage)
		return -ENOMEM;
	if (stage->end == SIZE_MAX)
		stage->first = database;
	stage->end = database + 1;
	return 0;
}

int loader_add_search(struct loader *loader, const struct class_search *search)
{
	const struct search_path *path = loader->libraries->path;
	_cleanup_providers_ struct providers files = { 0 };
	bool has_files = false;
	int r = 0;

	if (!search->as_loaded)
		return loader_add_stage(loader, STAGE_SUBJECT) < 0
			       ? -ENOMEM
			       : loader_add_stage(loader, STAGE_BEST);
	for (size_t i = 0; i < path->count; i++)
		has_files |= path->items[i].in_memory;
	if (has_files)
		r = path_list_files(loader->libraries, &files);
	for (size_t i = 0; r >= 0 && i < search->database_count; i++) {
		if (path->items[i].in_memory && !loader_has(loader, STAGE_UNLISTED_SUBJECT))
			r = loader_add_stage(loader, STAGE_UNLISTED_SUBJECT);
		else if (!path->items[i].in_memory && !loader_has(loader, STAGE_DATABASES))
			r = add_files(loader, &files, search->database_count, SIZE_MAX,
				      search->with, false);
		if (r >= 0)
			r = path->items[i].in_memory
				    ? add_files(loader, &files, i, i + 1, NULL, true)
				    : add_ext_directory(loader, i);
	}
	if (r >= 0)
		r = loader_add_stage(loader, STAGE_SUBJECT);
	return r < 0 ? r : add_files(loader, &files, search->database_count, SIZE_MAX, NULL, false);
}

bool loader_has(const struct loader *loader, enum stage_kind kind)
{
	for (size_t i = 0; i < loader->stages.count; i++)
		if (loader->stages.items[i].kind == kind)
			return true;
	return false;
}

/* REAL is NULL for -ENOMEM. */
static int list_once(struct table *seen, const char *real, const char *path, struct strings *jars)
{
	if (real && table_get(seen, span_of(real)))
		return 0;
	return real && table_put(seen, span_of(real), jars) >= 0 ? strings_add(jars, path)
								 : -ENOMEM;
}

int loader_list_jars(const struct loader *loader, struct strings *jars)
{
	const struct code_sources *lists[] = { &loader->class_path,
					       loader->layer ? &loader->layer->sources : NULL };
	_cleanup_providers_ struct providers files = { 0 };
	_cleanup_table_ struct table seen = { 0 };
	int r = path_list_files(loader->libraries, &files);

	for (size_t i = 0; r >= 0 && i < files.count; i++) {
		const char *path = files.items[i].file->path;

		r = list_once(&seen, libraries_real(loader->libraries, path), path, jars);
	}
	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		for (size_t j = 0; r >= 0 && lists[i] && j < lists[i]->count; j++)
			r = list_once(&seen, lists[i]->items[j]->real, lists[i]->items[j]->real,
				      jars);
	return r;
}

void loader_release(struct loader *loader)
{
	for (size_t i = 0; i < loader->stages.count; i++) {
		code_sources_release(&loader->stages.items[i].jars);
		table_release(&loader->stages.items[i].classes);
	}
	free(loader->stages.items);
	code_sources_release(&loader->class_path);
	table_release(&loader->listed);
}
