#include "linkage/launcher-path.h"

#include "base/path.h"
#include "linkage/copies.h"

/* *JAR stays NULL if the entry leads to none on the side of LOADER. */
static int open_entry(const struct loader *loader, const struct launcher_entry *entry,
		      struct code_source **jar)
{
	struct cause cause;
	int r = (entry->sides & loader_side(loader)) && *entry->target
			? loader_open(loader, entry->target, jar, &cause)
			: -ENOENT;

	if (r < 0)
		*jar = NULL;
	return r == -ENOMEM ? r : 0;
}

/* A script that computes its jars is taken to find a new version of one. */
int launcher_open_entries(const struct launcher_search *search, struct launcher_entries *entries)
{
	const struct replacements *replacements = search->after->replacements;

	for (size_t i = 0; i < entries->count; i++) {
		struct launcher_entry *entry = &entries->items[i];

		if (entry->role >= ROLE_CLASS ||
		    (entry->role == ROLE_ALIAS && !search->source->package->successor &&
		     !replacement_at(replacements,
				     libraries_real(search->before->libraries, entry->target))))
			continue;
		if (open_entry(search->before, entry, &entry->before) < 0 ||
		    open_entry(search->after, entry, &entry->after) < 0)
			return -ENOMEM;
		entry->is_on_path = entry->role >= ROLE_ASSUMED;
		if (entry->role == ROLE_ASSUMED && !entry->after &&
		    *copies_version(path_name(entry->target)))
			entry->after = replacements_apply(replacements, entry->before);
	}
	return 0;
}

static int add_entries(const struct loader *loader, const struct launcher_entries *entries,
		       bool is_boot, struct code_sources *path)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && entries && i < entries->count; i++) {
		const struct launcher_entry *entry = &entries->items[i];
		struct code_source *jar = entry_jar(entry, loader_side(loader));

		if (!jar || is_boot != (entry->role == ROLE_BOOT) || !entry->is_on_path ||
		    entry->is_stand_in || code_sources_contain(path, jar))
			continue;
		r = code_sources_add(path, jar);
		if (r >= 0 && !is_boot)
			r = loader_closure(loader, jar, NULL, path);
	}
	return r;
}

/* The JVM looks in the boot class path first. ENTRIES may be NULL. */
static int extend_path(const struct loader *loader, const struct launcher_entries *entries,
		       struct code_sources *path)
{
	int r = add_entries(loader, entries, true, path);

	return r < 0 ? r : add_entries(loader, entries, false, path);
}

static struct span directory_of(const struct launcher_entry *entry)
{
	return span_slice(span_of(entry->target), 0,
			  (size_t)(path_name(entry->target) - entry->target));
}

/*
 * A program reads a private directory whole, if that has a jar that no script or Class-Path leads
 * to. A new directory is taken to be read if any is.
 */
int launcher_mark_directories(const struct launcher_search *search)
{
	struct launcher_source *source = search->source;
	_cleanup_code_sources_ struct code_sources named = { 0 };
	_cleanup_table_ struct table known = { 0 };
	_cleanup_table_ struct table read = { 0 };
	int r = extend_path(search->before, &source->shared, &named);

	for (size_t i = 0; r >= 0 && i < source->scripts.count; i++)
		r = extend_path(search->before, &source->scripts.items[i].named, &named);
	for (size_t i = 0; r >= 0 && i < source->files.count; i++) {
		struct launcher_entry *file = &source->files.items[i];
		struct table *table = code_sources_contain(&named, file->before) ? &known : &read;

		if (file->role == ROLE_PRIVATE && file->before &&
		    !table_get(table, directory_of(file)))
			r = table_put(table, directory_of(file), file);
	}
	for (size_t i = 0; i < source->files.count; i++) {
		struct launcher_entry *file = &source->files.items[i];

		file->is_on_path = file->role == ROLE_PRIVATE && read.count > 0 &&
				   (table_get(&read, directory_of(file)) ||
				    !table_get(&known, directory_of(file)));
	}
	return r;
}

static bool is_beside(const struct launcher_entries *files, const struct launcher_entry *entry,
		      const struct code_source *jar)
{
	for (size_t i = 0; entry->role == ROLE_PRIVATE && i < files->count; i++)
		if (files->items[i].after == jar &&
		    span_equal(directory_of(&files->items[i]), directory_of(entry)))
			return true;
	return entry->after == jar;
}

/* Marks each of ENTRIES that has the class NAME, unless it is beside the jar LOSER. */
static bool mark_copies(const struct launcher_source *source, struct launcher_entries *entries,
			const struct code_source *loser, struct span name)
{
	bool has_any = false;

	for (size_t i = 0; entries && i < entries->count; i++) {
		struct launcher_entry *entry = &entries->items[i];

		if (entry->is_on_path && !entry->is_stand_in && entry->after &&
		    code_source_find(entry->after, name) &&
		    !is_beside(&source->files, entry, loser))
			has_any = entry->is_stand_in = true;
	}
	return has_any;
}

/*
 * A jar that may well not be on the class path must not make up for a class that another loses.
 * This tells whether PATH has any such jar.
 */
static bool mark_stand_ins(const struct launcher_search *search, const struct code_sources *path,
			   struct launcher_entries *entries)
{
	bool has_any = false;

	for (size_t i = 0; i < path->count; i++) {
		const struct code_source *old = path->items[i];
		const struct code_source *heir =
			replacements_apply(search->after->replacements, path->items[i]);

		for (size_t j = 0; heir != old && heir->classes.count > 0 && j < old->classes.count;
		     j++)
			if (!code_source_find(heir, old->classes.items[j].name))
				has_any |= mark_copies(search->source, entries, heir,
						       old->classes.items[j].name);
	}
	return has_any;
}

static int make_path(const struct loader *loader, struct launcher_entries *const *parts,
		     struct code_sources *path)
{
	int r = 0;

	path->count = 0;
	for (size_t i = 0; r >= 0 && i < PART_COUNT; i++)
		r = extend_path(loader, parts[i], path);
	return r;
}

int launcher_make_paths(const struct launcher_search *search, struct launcher_entries *const *parts,
			struct launcher *launcher)
{
	const struct launcher_source *source = search->source;
	bool has_stand_in = false;
	int r;

	for (size_t i = 0; i < source->files.count; i++)
		source->files.items[i].is_stand_in = false;
	r = make_path(search->before, parts, &launcher->before);
	for (size_t i = PART_FILES; i < PART_COUNT; i++)
		has_stand_in |= mark_stand_ins(search, &launcher->before, parts[i]);
	if (r >= 0 && has_stand_in)
		r = make_path(search->before, parts, &launcher->before);
	if (r >= 0)
		r = make_path(search->after, parts, &launcher->after);
	if (r >= 0 && source->before)
		r = loader_drop_lost(search->after, source->before, source->after, &launcher->after,
				     0);
	for (size_t i = 0; i <= PART_SHARED; i++)
		for (size_t j = 0; parts[i] && j < parts[i]->count; j++) {
			struct launcher_entry *entry = &parts[i]->items[j];

			if (entry->role >= ROLE_CLASS && (entry->sides & SIDE_BEFORE))
				entry->before = code_sources_find(&launcher->before,
								  span_of(entry->target));
			if (entry->role >= ROLE_CLASS && (entry->sides & SIDE_AFTER))
				entry->after =
					code_sources_find(&launcher->after, span_of(entry->target));
		}
	return r;
}
