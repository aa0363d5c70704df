#include "linkage/launcher-entries.h"

#include <fnmatch.h>

#include "base/path.h"
#include "base/text.h"
#include "java/nested.h"
#include "linkage/commands.h"

#define JAVA_DIRECTORY "/usr/share/java/"

/* One side of a package, as its scripts are being read. */
struct script_visit {
	struct launcher_source *source;
	struct libraries *libraries;
	unsigned sides;
	struct table *places; /* of the scripts, counted from 1, by their paths */
};

/* One word of a script, as its files are being sought. */
struct word_search {
	const struct script_visit *visit;
	struct launcher_entries *entries;
	const char *origin;
	enum launcher_role role;
};

static void entries_release(struct launcher_entries *entries)
{
	for (size_t i = 0; i < entries->count; i++) {
		free(entries->items[i].origin);
		free(entries->items[i].target);
	}
	free(entries->items);
	*entries = (struct launcher_entries){ 0 };
}

void launcher_source_close(struct launcher_source *source)
{
	for (size_t i = 0; i < source->scripts.count; i++) {
		free(source->scripts.items[i].path);
		entries_release(&source->scripts.items[i].named);
		entries_release(&source->scripts.items[i].assumed);
		entries_release(&source->scripts.items[i].options);
	}
	free(source->scripts.items);
	entries_release(&source->shared);
	entries_release(&source->needs);
	free(source->before);
	free(source->after);
	*source = (struct launcher_source){ source->package, .files = source->files };
}

void launcher_source_release(struct launcher_source *source)
{
	launcher_source_close(source);
	entries_release(&source->files);
}

static int add_entry(struct launcher_entries *entries, const char *origin, const char *target,
		     enum launcher_role role, unsigned sides)
{
	struct launcher_entry *added = origin && target ? ARRAY_ADD(entries) : NULL;

	if (added)
		*added = (struct launcher_entry){ strdup(origin), strdup(target), role,
						  .sides = sides };
	return added && added->origin && added->target ? 0 : -ENOMEM;
}

static int compare_entries(const void *left, const void *right)
{
	const struct launcher_entry *a = left, *b = right;
	int order = strcmp(a->origin, b->origin);

	if (order == 0)
		order = strcmp(a->target, b->target);
	return order != 0 ? order : COMPARE(a->role, b->role);
}

/* What both sides have becomes one entry. */
static void settle(struct launcher_entries *entries)
{
	size_t kept = 0;

	ARRAY_SORT(entries, compare_entries);
	for (size_t i = 0; i < entries->count; i++) {
		struct launcher_entry *entry = &entries->items[i];

		if (kept == 0 || compare_entries(&entries->items[kept - 1], entry) != 0) {
			entries->items[kept++] = *entry;
			continue;
		}
		entries->items[kept - 1].sides |= entry->sides;
		free(entry->origin);
		free(entry->target);
	}
	entries->count = kept;
}

static unsigned sides_of(const struct package *package)
{
	return package->successor ? SIDE_BEFORE : BOTH_SIDES;
}

static bool is_public(struct span listed)
{
	return span_starts_with(listed, "usr/share/java/") ||
	       span_starts_with(listed, "usr/lib/java/") ||
	       span_starts_with(listed, "usr/share/maven-repo/");
}

/* FROM is the system's packages, or the uploads. */
static int add_files(struct launcher_source *sources, const struct libraries *libraries,
		     const struct packages *from)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < from->owners.capacity; i++) {
		struct package *const *owner = from->owners.slots[i].value;
		struct span listed = from->owners.slots[i].key;
		const struct package *package;
		_cleanup_free_ char *path = NULL;

		if (!owner || !span_ends_with(listed, ".jar") ||
		    span_starts_with(listed, "usr/share/doc/"))
			continue;
		package = table_get(&libraries->packages->by_name, span_of((*owner)->name));
		path = text_format("%s/%.*s", root_top(libraries->root), SPAN_ARGS(listed));
		r = add_entry(&sources[package->index].files, path, path,
			      is_public(listed) ? ROLE_ALIAS : ROLE_PRIVATE,
			      *owner == package ? sides_of(package) : SIDE_AFTER);
	}
	return r;
}

int launcher_sources_fill(struct launcher_source *sources, const struct libraries *libraries,
			  const struct packages *uploads)
{
	const struct packages *packages = libraries->packages;

	if (add_files(sources, libraries, packages) < 0 ||
	    add_files(sources, libraries, uploads) < 0)
		return -ENOMEM;
	for (size_t i = 0; i < packages->all.count; i++) {
		sources[i].package = packages->all.items[i];
		settle(&sources[i].files);
	}
	return 0;
}

static const struct launcher_source *source_at(const struct launcher_source *source, size_t index)
{
	return source - source->package->index + index;
}

static bool is_declared(const struct launcher_source *source, size_t index)
{
	return MIN(source->before[index], source->after[index]) != DISTANCE_UNDECLARED;
}

/* Whether the system's own PATH is PATTERN, or ends with one that is not absolute. */
static bool matches(const char *pattern, const char *path)
{
	if (fnmatch(path_name(pattern), path_name(path), 0) != 0)
		return false;
	if (*pattern == '/')
		return fnmatch(pattern, path, FNM_PATHNAME) == 0;
	for (; (path = strchr(path, '/')); path++)
		if (fnmatch(pattern, path + 1, FNM_PATHNAME) == 0)
			return true;
	return false;
}

/* A file that only one side has is sought on both, so that its loss shows. */
static int add_matches(const struct word_search *search, const struct launcher_source *from,
		       const char *pattern)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < from->files.count; i++) {
		const char *path = from->files.items[i].target;

		if (matches(pattern, root_inside(search->visit->libraries->root, path)))
			r = add_entry(search->entries, search->origin, path, search->role,
				      search->visit->sides);
	}
	return r;
}

static int add_declared_matches(const struct word_search *search, const char *pattern)
{
	const struct launcher_source *source = search->visit->source;
	int r = 0;

	for (size_t i = 0; r >= 0 && i < search->visit->libraries->packages->all.count; i++)
		if (is_declared(source, i))
			r = add_matches(search, source_at(source, i), pattern);
	return r;
}

/* What is of a package that this one does not lead to leads nowhere. */
static int add_path(const struct word_search *search, const char *path)
{
	struct libraries *libraries = search->visit->libraries;
	_cleanup_free_ char *host = text_format("%s%s", root_top(libraries->root), path);
	const struct package *owner;

	if (!host || libraries_owner(libraries, host, &owner) < 0)
		return -ENOMEM;
	return add_entry(search->entries, search->origin,
			 !owner || is_declared(search->visit->source, owner->index) ? host : "",
			 search->role, search->visit->sides);
}

/* The directory of an absolute PATTERN may be a link. */
static int add_pattern(const struct word_search *search, const char *pattern)
{
	struct libraries *libraries = search->visit->libraries;
	_cleanup_free_ char *directory = text_format("%s%.*s.", root_top(libraries->root),
						     (int)(path_name(pattern) - pattern), pattern);
	const char *real = directory ? libraries_real(libraries, directory) : NULL;
	_cleanup_free_ char *resolved =
		real ? path_join(root_inside(libraries->root, real), path_name(pattern)) : NULL;

	if (!resolved || add_declared_matches(search, pattern) < 0)
		return -ENOMEM;
	return streq(resolved, pattern) ? 0 : add_declared_matches(search, resolved);
}

/*
 * END is that of one of the package's own files, or else of one that it leads to. A name alone may
 * be in /usr/share/java too. Where there is none, a directory may be a link, so a name counts
 * alone.
 */
static int add_end(const struct word_search *search, const char *end)
{
	const size_t count = search->entries->count;
	_cleanup_free_ char *public = text_format(JAVA_DIRECTORY "%s", end);
	int r = public ? add_matches(search, search->visit->source, end) : -ENOMEM;

	if (r < 0 || (!strchr(end, '/') && *end != '*'))
		return r < 0 ? r : add_declared_matches(search, public);
	if (search->entries->count > count || *path_name(end) == '*')
		return 0;
	r = add_declared_matches(search, end);
	return r < 0 || search->entries->count > count ? r : add_end(search, path_name(end));
}

/* NULL is -ENOMEM. */
static struct launcher_script *find_script(const struct script_visit *visit, const char *path)
{
	size_t *place = table_intern(visit->places, span_of(path), sizeof(*place));
	struct launcher_script *added;

	if (place && *place == 0) {
		added = ARRAY_ADD(&visit->source->scripts);
		if (!added || !(added->path = strdup(path)))
			return NULL;
		*place = visit->source->scripts.count;
	}
	return place ? &visit->source->scripts.items[*place - 1] : NULL;
}

/* A jar is known by its name, wherever the script has it, unless that tells nothing. */
static char *origin_of(const struct libraries *libraries, const char *script, const char *text)
{
	return text_format("%s%s" NESTED_MARK "%s", root_top(libraries->root), script,
			   *path_name(text) == '*' ? text + (*text == '/') : path_name(text));
}

static enum launcher_role role_of(enum script_word kind)
{
	switch (kind) {
	case SCRIPT_PATH_JAR:
		return ROLE_LISTED;
	case SCRIPT_STARTED_JAR:
		return ROLE_STARTED;
	case SCRIPT_BOOT_JAR:
		return ROLE_BOOT;
	case SCRIPT_CLASS:
		return ROLE_CLASS;
	case SCRIPT_MAIN_CLASS:
		return ROLE_MAIN;
	case SCRIPT_CALLED:
		return ROLE_CALLED;
	case SCRIPT_EXECUTED:
		return ROLE_EXECUTED;
	case SCRIPT_HELPER:
		return ROLE_HELPER;
	case SCRIPT_OPTION:
		return ROLE_OPTION;
	case SCRIPT_SETTING:
		return ROLE_SETTING;
	default:
		return ROLE_NAMED;
	}
}

/* A jar that is nowhere has an entry too, with no target. */
static int add_name(const struct word_search *search, const char *text)
{
	const size_t count = search->entries->count;
	_cleanup_free_ char *class = NULL;
	int r;

	if (search->role >= ROLE_CLASS) {
		class = class_name_internal(span_of(text));
		return add_entry(search->entries, search->origin, class, search->role,
				 search->visit->sides);
	}
	r = *text != '/'          ? add_end(search, text)
	    : strpbrk(text, "*?") ? add_pattern(search, text)
				  : add_path(search, text);
	return r < 0 || search->entries->count > count
		       ? r
		       : add_entry(search->entries, search->origin, "", search->role,
				   search->visit->sides);
}

static int add_word(void *data, const char *path, enum script_word kind, const char *text)
{
	const struct script_visit *visit = data;
	_cleanup_free_ char *origin = origin_of(visit->libraries, path, text);
	struct word_search search = { visit, &visit->source->shared, origin, role_of(kind) };
	struct launcher_script *script;

	if (!origin || (search.role >= ROLE_CALLED && search.role < ROLE_OPTION))
		return add_entry(&visit->source->needs, origin, text, search.role, visit->sides);
	if (path_is_configuration(span_of(path)) && kind != SCRIPT_DIGEST)
		return add_name(&search, text);
	script = find_script(visit, path);
	if (!script)
		return -ENOMEM;
	script->sides |= visit->sides;
	search.entries = &script->named;
	if (search.role >= ROLE_OPTION)
		return add_entry(&script->options, origin, text, search.role, visit->sides);
	if (kind == SCRIPT_COMPUTED)
		script->computed |= visit->sides;
	else if (kind == SCRIPT_DIGEST && visit->sides != BOTH_SIDES)
		script->digests[visit->sides] = strtoull(text, NULL, 16);
	return kind == SCRIPT_COMPUTED || kind == SCRIPT_DIGEST ? 0 : add_name(&search, text);
}

static bool may_launch(const struct launcher_source *source)
{
	const struct package *package = source->package;

	for (size_t i = 0; i < source->files.count; i++)
		if (source->files.items[i].role == ROLE_PRIVATE)
			return true;
	return package->successor || package->scripts.count + package->unread.count > 0;
}

static bool leads_to_upload(const struct packages *packages, const uint8_t *distances)
{
	for (size_t i = 0; i < packages->all.count; i++)
		if (packages->all.items[i]->successor && distances[i] != DISTANCE_UNDECLARED)
			return true;
	return false;
}

static int compare_scripts(const void *a, const void *b)
{
	return strcmp(((const struct launcher_script *)a)->path,
		      ((const struct launcher_script *)b)->path);
}

static int read_scripts(struct launcher_source *source, struct libraries *libraries)
{
	const struct package *package = source->package;
	struct table places = { 0 };
	struct script_visit visit = { source, libraries, sides_of(package), &places };
	int r = commands_visit(libraries->packages, package, add_word, &visit);

	visit.sides = SIDE_AFTER;
	if (r >= 0 && package->successor)
		r = commands_visit(libraries->packages, package->successor, add_word, &visit);
	table_destroy(&places, free);
	if (r < 0)
		return r;
	settle(&source->shared);
	settle(&source->needs);
	for (size_t i = 0; i < source->scripts.count; i++) {
		settle(&source->scripts.items[i].named);
		settle(&source->scripts.items[i].options);
	}
	ARRAY_SORT(&source->scripts, compare_scripts);
	return 0;
}

int launcher_source_read(struct launcher_source *source, struct libraries *libraries)
{
	const struct packages *packages = libraries->packages;

	if (!may_launch(source))
		return 0;
	source->before = packages_distances(packages, source->package, SIDE_BEFORE);
	if (!source->before)
		return -ENOMEM;
	if (!leads_to_upload(packages, source->before)) {
		free(TAKE_PTR(source->before));
		return 0;
	}
	source->after = packages_distances(packages, source->package, SIDE_AFTER);
	return source->after ? read_scripts(source, libraries) : -ENOMEM;
}

/*
 * They are the package's own jars, and those that its dependencies have in /usr/share/java, by the
 * names that they have before the uploads.
 */
int launcher_source_assume(const struct launcher_source *source, const struct libraries *libraries,
			   struct launcher_script *script)
{
	const uint8_t *distances = source->before;
	int r = 0;

	for (size_t i = 0; r >= 0 && i < libraries->packages->all.count; i++) {
		const struct launcher_entries *files = &source_at(source, i)->files;

		for (size_t j = 0; r >= 0 && distances[i] <= DISTANCE_DEPENDS && j < files->count;
		     j++) {
			const struct launcher_entry *file = &files->items[j];
			_cleanup_free_ char *origin = NULL;

			if (!(file->sides & SIDE_BEFORE) ||
			    !(starts_with(root_inside(libraries->root, file->target),
					  JAVA_DIRECTORY) ||
			      (distances[i] == DISTANCE_OWN && file->role == ROLE_PRIVATE)))
				continue;
			origin = origin_of(libraries, script->path, file->target);
			r = add_entry(&script->assumed, origin, file->target, ROLE_ASSUMED,
				      BOTH_SIDES);
		}
	}
	if (r >= 0)
		settle(&script->assumed);
	return r;
}
