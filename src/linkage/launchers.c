#include "linkage/launchers.h"

#include "base/text.h"

/*
 * Which jars a script is taken to have. Each reading is judged by itself, so that none hides a
 * loss.
 */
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

static bool is_named(const struct launcher_entry *entry)
{
	return entry->role >= ROLE_NAMED && entry->role < ROLE_CLASS;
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

static bool leads_to_jar(const struct launcher_entry *entry)
{
	return entry->before &&
	       (entry->role >= ROLE_CLASS || (entry->is_on_path && !entry->is_stand_in));
}

static int note_entries(const struct launcher_entries *entries, bool is_told,
			struct launcher *launcher)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && entries && i < entries->count; i++) {
		const struct launcher_entry *entry = &entries->items[i];
		const bool is_program =
			entry->role >= ROLE_STARTED || (!is_told && entry->role > ROLE_PRIVATE);

		if (leads_to_jar(entry))
			r = note_jar(launcher, entry->before, entry->origin,
				     is_program ? WAY_PROGRAM : WAY_ENTRY);
	}
	return r;
}

static int note_class_paths(const struct loader *before, const struct launcher_entries *entries,
			    struct launcher *launcher)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && entries && i < entries->count; i++) {
		const struct launcher_entry *entry = &entries->items[i];
		_cleanup_code_sources_ struct code_sources closure = { 0 };

		if (leads_to_jar(entry) && launcher->jars.count < launcher->before.count)
			r = loader_closure(before, entry->before, NULL, &closure);
		for (size_t j = 0; r >= 0 && j < closure.count; j++)
			r = note_jar(launcher, closure.items[j], entry->origin, WAY_CLASS_PATH);
	}
	return r;
}

/* A jar has the origin of its own entry, if it has one. */
static int note_jars(const struct launcher_search *search, struct launcher_entries *const *parts,
		     struct launcher *launcher)
{
	const bool is_told = tells_program(search, parts[PART_SCRIPT], launcher);
	int r = 0;

	for (size_t i = 0; r >= 0 && i < PART_COUNT; i++)
		r = note_entries(parts[i], is_told, launcher);
	for (size_t i = 0; r >= 0 && i < PART_COUNT; i++)
		r = note_class_paths(search->before, parts[i], launcher);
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
	int r = launcher_make_paths(search, parts, &fresh);

	for (size_t i = 0; r >= 0 && i < PART_COUNT; i++)
		r = launcher_check_jars(search, parts[i], &fresh.after);
	/* A name that loses its jar is the cause of all else. */
	is_whole = search->findings->count == known;
	for (size_t i = 0; r >= 0 && is_whole && i <= PART_SHARED; i++)
		r = launcher_check_classes(search, parts[i]);
	if (r >= 0 && is_whole && script && reading != READING_NAMED)
		r = launcher_check_starts(search, script, &fresh);
	if (r >= 0 && is_whole && script && reading != READING_NAMED)
		r = launcher_check_exports(search, script, &fresh);
	if (r < 0 || fresh.before.count == 0 || fresh.after.count == 0)
		return r;
	launcher = keep(launchers, &fresh);
	return launcher ? note_jars(search, parts, launcher) : -ENOMEM;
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
	int r;

	if (is_misread(script))
		script->computed = BOTH_SIDES;
	r = add_launcher(search, script, READING_NAMED, launchers);
	if (r >= 0 && script->computed == BOTH_SIDES) {
		r = launcher_source_assume(search->source, search->before->libraries, script);
		if (r >= 0)
			r = launcher_open_entries(search, &script->assumed);
		if (r >= 0)
			r = add_launcher(search, script, READING_ASSUMED, launchers);
	} else if (r >= 0 && !(script->computed & SIDE_AFTER)) {
		for (size_t i = 0; i < script->named.count; i++)
			script->named.items[i].is_on_path &=
				script->named.items[i].role != ROLE_NAMED;
		r = add_launcher(search, script, READING_HANDED, launchers);
	}
	if (r >= 0)
		r = launcher_check_options(search, script);
	return r < 0 ? r : launcher_check_script(search, script);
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
		r = launcher_open_entries(search, &source->files);
	if (r < 0 || !has_path)
		return r < 0 ? r
			     : launcher_check_jars(search, &source->files,
						   &(struct code_sources){ 0 });
	r = launcher_open_entries(search, &source->shared);
	for (size_t i = 0; r >= 0 && i < source->scripts.count; i++)
		r = launcher_open_entries(search, &source->scripts.items[i].named);
	if (r >= 0)
		r = launcher_mark_directories(search);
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
