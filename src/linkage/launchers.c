#include "linkage/launchers.h"

#include "base/path.h"
#include "base/text.h"
#include "java/nested.h"
#include "java/start-script.h"
#include "linkage/commands.h"

/* One package, as it is being examined. */
struct launcher_search {
	const struct loader *before, *after;
	const char *top; /* of the root, or "" */
	struct launcher *launcher;
	unsigned sides; /* that are being listed */
	const uint8_t *distances;
	struct table *places; /* of the entries of those sides, by their files' names */
};

static void launcher_release(struct launcher *launcher)
{
	for (size_t i = 0; i < launcher->entries.count; i++) {
		free(launcher->entries.items[i].origin);
		free(launcher->entries.items[i].path);
	}
	free(launcher->entries.items);
	code_sources_release(&launcher->before);
	code_sources_release(&launcher->after);
}

void launchers_release(struct launchers *launchers)
{
	for (size_t i = 0; i < launchers->count; i++)
		launcher_release(&launchers->items[i]);
	free(launchers->items);
}

/* It takes the text of ENTRY over. */
static int add_entry(struct launcher *launcher, struct launcher_entry entry)
{
	struct launcher_entry *added = ARRAY_ADD(&launcher->entries);

	if (!added) {
		free(entry.origin);
		free(entry.path);
		return -ENOMEM;
	}
	*added = entry;
	return entry.origin && entry.path ? 0 : -ENOMEM;
}

/* What is in these is for anyone to use, and so is no program's class path. */
static bool is_public(struct span listed)
{
	return span_starts_with(listed, "usr/share/java/") ||
	       span_starts_with(listed, "usr/lib/java/") ||
	       span_starts_with(listed, "usr/share/maven-repo/");
}

static unsigned sides_of(const struct package *package)
{
	return package->successor ? SIDE_BEFORE : BOTH_SIDES;
}

/* Gives each launcher the jars and the links that its package has among FROM, which may be uploads.
 */
static int add_files(const struct packages *packages, const struct packages *from, const char *top,
		     struct launchers *launchers)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < from->owners.capacity; i++) {
		struct package *const *owner = from->owners.slots[i].value;
		struct span listed = from->owners.slots[i].key;
		const struct package *package;

		if (!owner || !span_ends_with(listed, ".jar") ||
		    span_starts_with(listed, "usr/share/doc/"))
			continue;
		package = table_get(&packages->by_name, span_of((*owner)->name));
		r = add_entry(
			&launchers->items[package->index],
			(struct launcher_entry){ text_format("%s/%.*s", top, SPAN_ARGS(listed)),
						 text_format("%s/%.*s", top, SPAN_ARGS(listed)),
						 from == packages ? sides_of(package) : SIDE_AFTER,
						 .is_on_path = !is_public(listed) });
	}
	return r;
}

/* Of the entry at INDEX, unless another has that name. */
static int note_place(const struct launcher_search *search, size_t index)
{
	size_t *place = table_intern(
		search->places, span_of(path_name(search->launcher->entries.items[index].path)),
		sizeof(*place));

	if (place && *place == 0)
		*place = index + 1;
	return place ? 0 : -ENOMEM;
}

/* A script means the package's own jar of that name, or else one that the package leads to. */
static int add_named(void *data, const char *command, const char *name)
{
	const struct launcher_search *search = data;
	struct launcher *launcher = search->launcher;
	_cleanup_free_ char *path = NULL;
	const struct package *owner;
	const size_t *place;
	int r;

	if (!starts_with(name, NAMED_JAR_MARK))
		return 0;
	name += strlen(NAMED_JAR_MARK);
	place = table_get(search->places, span_of(path_name(name)));
	if (place) {
		launcher->entries.items[*place - 1].is_on_path = true;
		return 0;
	}
	path = text_format("%s/usr/share/java/%s", search->top, name);
	if (!path || libraries_owner(search->before->libraries, path, &owner) < 0)
		return -ENOMEM;
	if (owner && search->distances[owner->index] == DISTANCE_UNDECLARED)
		return 0;
	r = add_entry(launcher,
		      (struct launcher_entry){
			      text_format("%s%s" NESTED_MARK "%s", search->top, command, name),
			      TAKE_PTR(path), search->sides, .is_on_path = true });
	return r < 0 ? r : note_place(search, launcher->entries.count - 1);
}

static bool leads_to_upload(const struct packages *packages, const uint8_t *distances)
{
	for (size_t i = 0; i < packages->all.count; i++)
		if (packages->all.items[i]->successor && distances[i] != DISTANCE_UNDECLARED)
			return true;
	return false;
}

static void places_release(struct table *places)
{
	table_destroy(places, free);
}

/* Scripts are read only for a package that leads to an upload, or is one. */
static int add_commands(struct launcher_search search, unsigned sides)
{
	const struct packages *packages = search.before->libraries->packages;
	enum side side = sides == SIDE_AFTER ? SIDE_AFTER : SIDE_BEFORE;
	const struct package *package = package_on_side(search.launcher->package, side);
	_cleanup_(places_release) struct table places = { 0 };
	_cleanup_free_ uint8_t *distances = NULL;
	int r = 0;

	if (package->started.count + package->commands.count == 0)
		return 0;
	search.sides = sides;
	search.places = &places;
	search.distances = distances = packages_distances(packages, search.launcher->package, side);
	if (!distances || !leads_to_upload(packages, distances))
		return distances ? 0 : -ENOMEM;
	for (size_t i = 0; r >= 0 && i < search.launcher->entries.count; i++)
		if (search.launcher->entries.items[i].sides & sides)
			r = note_place(&search, i);
	return r < 0 ? r : commands_visit(packages, package, add_named, &search);
}

/* One that names no other package's jar tells nothing of how it gets those. */
static int is_concerned(const struct launcher_search *search, bool *answer)
{
	struct libraries *libraries = search->before->libraries;
	const struct launcher *launcher = search->launcher;

	for (size_t i = 0; !*answer && i < launcher->entries.count; i++) {
		const struct launcher_entry *entry = &launcher->entries.items[i];
		const char *real = libraries_real(libraries, entry->path);
		const struct package *owner =
			real ? packages_owner(libraries->packages, real) : NULL;

		if (!real)
			return -ENOMEM;
		*answer = launcher->package->successor
				  ? entry->is_on_path && owner && owner != launcher->package
				  : replacement_at(search->after->replacements, real) != NULL;
	}
	return 0;
}

/* PATH may be NULL. *JAR is NULL if the entry leads to none. */
static int extend_path(const struct loader *loader, const struct launcher_entry *entry,
		       struct code_sources *path, struct code_source **jar)
{
	struct cause cause;
	int r = loader_open(loader, entry->path, jar, &cause);

	if (r < 0)
		*jar = NULL;
	if (r < 0 || !path || !entry->is_on_path || code_sources_contain(path, *jar))
		return r == -ENOMEM ? r : 0;
	return code_sources_add(path, *jar) < 0 ? -ENOMEM
						: loader_closure(loader, *jar, NULL, path);
}

int launcher_adopt(const struct launcher *launcher, const struct launcher_entry *entry,
		   struct finding *finding)
{
	free(finding->jar);
	finding->jar = strdup(entry->origin);
	finding->package = launcher->package;
	return finding->jar ? 0 : -ENOMEM;
}

/* Another entry may lead to the new jar. A script may well try a name that is not there. */
static int check_entry(const struct launcher_search *search, const struct launcher_entry *entry,
		       struct findings *findings)
{
	const struct replacement *replacement =
		replacement_of(search->after->replacements, entry->jar);
	bool is_link = streq(entry->origin, entry->path);
	bool must_lead = entry->sides == SIDE_AFTER ? is_link && entry->is_on_path
						    : entry->sides == BOTH_SIDES && entry->jar;
	struct code_source *jar;
	struct cause cause;
	int r = must_lead ? loader_open(search->after, entry->path, &jar, &cause) : 0;

	if (r != -ENOENT ||
	    (replacement && code_sources_contain(&search->launcher->after, replacement->new_jar)))
		return r == -ENOMEM ? r : 0;
	r = findings_add(findings, VERDICT_BROKEN, &(struct code_source){ .path = entry->origin },
			 span_of("-"),
			 &(struct failure){ LINK_NO_CLASS,
					    { .owner = span_of(path_name(entry->path)) },
					    is_link ? "is a link to a jar that is not there"
						    : "is named by a script, and is gone",
					    .provider = entry->jar });
	if (r >= 0)
		findings_last(findings)->package = search->launcher->package;
	return r;
}

static int compare_entries(const void *a, const void *b)
{
	return strcmp(((const struct launcher_entry *)a)->origin,
		      ((const struct launcher_entry *)b)->origin);
}

/* What an upload has as its predecessor did becomes one entry of both sides. */
static void join_sides(struct launcher *launcher)
{
	struct launcher_entry *entries = launcher->entries.items;

	ARRAY_SORT(&launcher->entries, compare_entries);
	for (size_t i = 1; i < launcher->entries.count; i++) {
		if (compare_entries(&entries[i - 1], &entries[i]) != 0)
			continue;
		entries[i].sides |= entries[i - 1].sides;
		entries[i].is_on_path |= entries[i - 1].is_on_path;
		entries[i - 1].sides = 0;
	}
}

static int open_launcher(const struct launcher_search *search, struct findings *findings)
{
	struct launcher *launcher = search->launcher;
	bool is_upload = launcher->package->successor, has_paths = false;
	int r = add_commands(*search, sides_of(launcher->package));

	if (r >= 0 && is_upload)
		r = add_commands(*search, SIDE_AFTER);
	if (r >= 0)
		r = is_concerned(search, &has_paths);
	if (r < 0 || !(has_paths || is_upload))
		return r;
	join_sides(launcher);
	for (size_t i = 0; r >= 0 && i < launcher->entries.count; i++) {
		struct launcher_entry *entry = &launcher->entries.items[i];
		struct code_source *old = NULL, *new;

		if (entry->sides & SIDE_BEFORE)
			r = extend_path(search->before, entry, has_paths ? &launcher->before : NULL,
					&old);
		entry->jar = old;
		if (r >= 0 && has_paths && (entry->sides & SIDE_AFTER))
			r = extend_path(search->after, entry, &launcher->after, &new);
	}
	for (size_t i = 0; r >= 0 && i < launcher->entries.count; i++)
		r = check_entry(search, &launcher->entries.items[i], findings);
	return r;
}

int launchers_find(struct launchers *launchers, const struct loader *before,
		   const struct loader *after, struct findings *findings)
{
	const struct packages *packages = before->libraries->packages;
	const char *top = packages->root->directory ? packages->root->directory : "";
	int r;

	for (size_t i = 0; i < packages->all.count; i++) {
		struct launcher *added = ARRAY_ADD(launchers);

		if (!added)
			return -ENOMEM;
		added->package = packages->all.items[i];
	}
	r = add_files(packages, packages, top, launchers);
	if (r >= 0)
		r = add_files(packages, after->replacements->uploads, top, launchers);
	for (size_t i = 0; r >= 0 && i < launchers->count; i++)
		r = open_launcher(&(struct launcher_search){ before, after, top,
							     .launcher = &launchers->items[i] },
				  findings);
	return r;
}

const struct launcher_entry *launcher_entry_of(const struct launcher *launcher,
					       const struct code_source *jar)
{
	bool stays = false;

	for (size_t i = 0; !stays && i < launcher->after.count; i++)
		stays = streq(launcher->after.items[i]->real, jar->real);
	for (size_t i = 0; stays && i < launcher->entries.count; i++) {
		const struct launcher_entry *entry = &launcher->entries.items[i];

		if (entry->is_on_path && entry->jar && streq(entry->jar->real, jar->real))
			return entry;
	}
	return NULL;
}
