#include "linkage/launchers.h"

#include "base/path.h"
#include "base/text.h"
#include "linkage/copies.h"

/* The lists of entries that make one class path. Those that name their jars come first. */
enum part {
	PART_SCRIPT,
	PART_SHARED,
	PART_FILES,
	PART_ASSUMED,
	PART_COUNT,
};

/* Which jars a script is taken to have. Each reading is judged by itself, so that none hides a
 * loss. */
enum reading {
	READING_NAMED,   /* all that it names */
	READING_HANDED,  /* only those that it is seen to hand to java */
	READING_ASSUMED, /* those that it may compute too */
};

static void drop_jar(void *jar)
{
	free(((struct launched_jar *)jar)->origin);
	free(jar);
}

static void launcher_release(struct launcher *launcher)
{
	code_sources_release(&launcher->before);
	code_sources_release(&launcher->after);
	table_destroy(&launcher->jars, drop_jar);
}

void launchers_release(struct launchers *launchers)
{
	for (size_t i = 0; i < launchers->count; i++)
		launcher_release(&launchers->items[i]);
	free(launchers->items);
}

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
static int open_entries(const struct launcher_search *search, struct launcher_entries *entries)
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

static bool is_named(const struct launcher_entry *entry)
{
	return entry->role >= ROLE_NAMED && entry->role < ROLE_CLASS;
}

static int add_entries(const struct loader *loader, const struct launcher_entries *entries,
		       bool is_boot, struct code_sources *path)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && entries && i < entries->count; i++) {
		const struct launcher_entry *entry = &entries->items[i];
		struct code_source *jar = entry_jar(entry, loader_side(loader));

		if (!jar || is_boot != (entry->role == ROLE_BOOT) || !entry->is_on_path ||
		    code_sources_contain(path, jar))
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
static int mark_read_directories(const struct launcher_search *search)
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

/* Takes off the path each of ENTRIES that has the class NAME, unless it is beside the jar LOSER. */
static void drop_copies(const struct launcher_source *source, struct launcher_entries *entries,
			const struct code_source *loser, struct span name)
{
	for (size_t i = 0; entries && i < entries->count; i++) {
		struct launcher_entry *entry = &entries->items[i];

		if (entry->is_on_path && entry->after && code_source_find(entry->after, name))
			entry->is_on_path = is_beside(&source->files, entry, loser);
	}
}

/* A jar that may well not be on the class path must not make up for a class that another loses. */
static void drop_stand_ins(const struct launcher_search *search, const struct code_sources *path,
			   struct launcher_entries *entries)
{
	for (size_t i = 0; i < path->count; i++) {
		const struct code_source *old = path->items[i];
		const struct code_source *new =
			replacements_apply(search->after->replacements, path->items[i]);

		for (size_t j = 0; new != old &&new->classes.count > 0 && j < old->classes.count;
		     j++)
			if (!code_source_find(new, old->classes.items[j].name))
				drop_copies(search->source, entries, new,
					    old->classes.items[j].name);
	}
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

static int make_paths(const struct launcher_search *search, struct launcher_entries *const *parts,
		      struct launcher *launcher)
{
	const struct launcher_source *source = search->source;
	int r = make_path(search->before, parts, &launcher->before);

	drop_stand_ins(search, &launcher->before, parts[PART_FILES]);
	drop_stand_ins(search, &launcher->before, parts[PART_ASSUMED]);
	if (r >= 0)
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

static int note_jar(struct launcher *launcher, const struct code_source *jar, const char *origin,
		    enum launch_way way)
{
	struct launched_jar *noted;
	bool stays = false;

	for (size_t i = 0; !stays && i < launcher->after.count; i++)
		stays = streq(launcher->after.items[i]->real, jar->real);
	if (!stays || !code_sources_contain(&launcher->before, jar))
		return 0;
	noted = table_intern(&launcher->jars, span_of(jar->real), sizeof(*noted));
	if (!noted || (!noted->origin && !(noted->origin = strdup(origin))))
		return -ENOMEM;
	noted->way = MAX(noted->way, way);
	return 0;
}

/* If a script starts nothing that it names, and has no jar of its own, any may be the program. */
static bool tells_program(const struct launcher_search *search,
			  const struct launcher_entries *named, const struct launcher *launcher)
{
	for (size_t i = 0; named && i < named->count; i++)
		if (named->items[i].role >= ROLE_STARTED && named->items[i].before)
			return true;
	for (size_t i = 0; i < launcher->before.count; i++)
		if (packages_owner(search->before->libraries->packages,
				   launcher->before.items[i]->real) == launcher->package)
			return true;
	return !named;
}

/* With FOLLOWS, it notes what the jars lead to instead. */
static int note_jars(const struct launcher_search *search, struct launcher_entries *const *parts,
		     bool follows, struct launcher *launcher)
{
	const bool is_told = tells_program(search, parts[PART_SCRIPT], launcher);
	int r = 0;

	for (size_t i = 0; i < PART_COUNT; i++)
		for (size_t j = 0; r >= 0 && parts[i] && j < parts[i]->count; j++) {
			const struct launcher_entry *entry = &parts[i]->items[j];
			_cleanup_code_sources_ struct code_sources closure = { 0 };

			if (!entry->before || (entry->role < ROLE_CLASS && !entry->is_on_path))
				continue;
			if (!follows)
				r = note_jar(
					launcher, entry->before, entry->origin,
					entry->role >= ROLE_STARTED ||
							(!is_told && entry->role > ROLE_PRIVATE)
						? WAY_PROGRAM
						: WAY_ENTRY);
			else if (launcher->jars.count < launcher->before.count)
				r = loader_closure(search->before, entry->before, NULL, &closure);
			for (size_t k = 0; r >= 0 && k < closure.count; k++)
				r = note_jar(launcher, closure.items[k], entry->origin,
					     WAY_CLASS_PATH);
		}
	return r;
}

static struct span bytes_of(const struct code_sources *path)
{
	return (struct span){ (const uint8_t *)path->items,
			      path->count * sizeof(struct code_source *) };
}

/* Many scripts of a package may have one class path. It takes FRESH over. NULL is -ENOMEM. */
static struct launcher *keep(struct launchers *launchers, struct launcher *fresh)
{
	struct launcher *added;

	for (size_t i = launchers->count;
	     i > 0 && launchers->items[i - 1].package == fresh->package; i--)
		if (span_equal(bytes_of(&launchers->items[i - 1].before),
			       bytes_of(&fresh->before)) &&
		    span_equal(bytes_of(&launchers->items[i - 1].after), bytes_of(&fresh->after)))
			return &launchers->items[i - 1];
	added = ARRAY_ADD(launchers);
	if (added) {
		*added = *fresh;
		*fresh = (struct launcher){ 0 };
	}
	return added;
}

/* SCRIPT may be NULL. */
static int add_launcher(const struct launcher_search *search, struct launcher_script *script,
			enum reading reading, struct launchers *launchers)
{
	struct launcher_source *source = search->source;
	struct launcher_entries *const parts[PART_COUNT] = {
		script ? &script->named : NULL, &source->shared, &source->files,
		reading == READING_ASSUMED ? &script->assumed : NULL
	};
	_cleanup_(launcher_release) struct launcher fresh = { .package = source->package };
	const size_t known = search->findings->count;
	struct launcher *launcher;
	bool is_whole;
	int r = make_paths(search, parts, &fresh);

	for (size_t i = 0; r >= 0 && i < PART_COUNT; i++)
		r = launcher_check_jars(search, parts[i], &fresh.after);
	/* A name that loses its jar is the cause of all else. */
	is_whole = search->findings->count == known;
	for (size_t i = 0; r >= 0 && is_whole && i <= PART_SHARED; i++)
		r = launcher_check_classes(search, parts[i]);
	if (r >= 0 && is_whole && script && reading != READING_NAMED)
		r = launcher_check_starts(search, script, &fresh);
	if (r < 0 || fresh.before.count == 0 || fresh.after.count == 0)
		return r;
	launcher = keep(launchers, &fresh);
	r = launcher ? note_jars(search, parts, false, launcher) : -ENOMEM;
	return r < 0 ? r : note_jars(search, parts, true, launcher);
}

/* Whether SCRIPT starts something, and none of the jars that it names is there. */
static bool is_misread(const struct launcher_script *script)
{
	bool starts = false;

	for (size_t i = 0; i < script->named.count; i++) {
		const struct launcher_entry *entry = &script->named.items[i];

		if (is_named(entry) && entry->before)
			return false;
		starts |= entry->sides == BOTH_SIDES &&
			  (entry->role == ROLE_STARTED || entry->role == ROLE_MAIN);
	}
	return starts;
}

static int add_script(const struct launcher_search *search, struct launcher_script *script,
		      struct launchers *launchers)
{
	const size_t known = search->findings->count;
	int r;

	if (is_misread(script))
		script->computed = BOTH_SIDES;
	r = add_launcher(search, script, READING_NAMED, launchers);
	if (r >= 0 && (script->computed & SIDE_AFTER)) {
		r = launcher_source_assume(search->source, search->before->libraries, script);
		if (r >= 0)
			r = open_entries(search, &script->assumed);
		if (r >= 0)
			r = add_launcher(search, script, READING_ASSUMED, launchers);
	} else if (r >= 0) {
		for (size_t i = 0; i < script->named.count; i++)
			script->named.items[i].is_on_path &=
				script->named.items[i].role != ROLE_NAMED;
		r = add_launcher(search, script, READING_HANDED, launchers);
	}
	return r < 0 || search->findings->count > known ? r : launcher_check_script(search, script);
}

/* Jars that are all its own tell nothing of how a package gets any other. */
static int links_to_others(const struct launcher_search *search, bool *answer)
{
	const struct launcher_entries *files = &search->source->files;
	const struct package *owner;

	for (size_t i = 0; !*answer && search->source->before && i < files->count; i++) {
		if (files->items[i].role != ROLE_PRIVATE)
			continue;
		if (libraries_owner(search->before->libraries, files->items[i].target, &owner) < 0)
			return -ENOMEM;
		*answer = owner && owner != search->source->package;
	}
	return 0;
}

static int add_package(const struct launcher_search *search, struct launchers *launchers)
{
	struct launcher_source *source = search->source;
	int r = launcher_source_read(source, search->before->libraries);
	bool has_path = source->scripts.count + source->shared.count > 0;

	if (r >= 0)
		r = launcher_check_needs(search);
	if (r >= 0)
		r = links_to_others(search, &has_path);
	if (r >= 0)
		r = open_entries(search, &source->files);
	if (r < 0 || !has_path)
		return r < 0 ? r
			     : launcher_check_jars(search, &source->files,
						   &(struct code_sources){ 0 });
	r = open_entries(search, &source->shared);
	for (size_t i = 0; r >= 0 && i < source->scripts.count; i++)
		r = open_entries(search, &source->scripts.items[i].named);
	if (r >= 0)
		r = mark_read_directories(search);
	for (size_t i = 0; r >= 0 && i < source->scripts.count; i++)
		r = add_script(search, &source->scripts.items[i], launchers);
	return r < 0 || source->scripts.count > 0
		       ? r
		       : add_launcher(search, NULL, READING_NAMED, launchers);
}

int launchers_find(struct launchers *launchers, const struct loader *before,
		   const struct loader *after, struct findings *findings)
{
	size_t count = before->libraries->packages->all.count;
	_cleanup_free_ struct launcher_source *sources = calloc(count + 1, sizeof(*sources));
	int r = sources ? launcher_sources_fill(sources, before->libraries,
						after->replacements->uploads)
			: -ENOMEM;

	for (size_t i = 0; r >= 0 && i < count; i++) {
		r = add_package(&(struct launcher_search){ before, after, findings, &sources[i] },
				launchers);
		launcher_source_close(&sources[i]);
	}
	for (size_t i = 0; sources && i < count; i++)
		launcher_source_release(&sources[i]);
	return r;
}
