/* The entries of a package's launchers, from its files and its scripts. */
#include "base/path.h"
#include "base/text.h"
#include "java/nested.h"
#include "java/start-script.h"
#include "linkage/commands.h"
#include "linkage/launchers.h"

/* One side of a package, as its scripts are being read. */
struct script_visit {
	struct launcher_source *source;
	unsigned sides;
	struct table own;        /* the paths of its files, by their names */
	struct table *launchers; /* by their scripts */
	struct launcher *shared; /* what its configuration names */
};

void launcher_release(struct launcher *launcher)
{
	for (size_t i = 0; i < launcher->entries.count; i++) {
		free(launcher->entries.items[i].origin);
		free(launcher->entries.items[i].target);
	}
	free(launcher->entries.items);
	code_sources_release(&launcher->before);
	code_sources_release(&launcher->after);
	*launcher = (struct launcher){ 0 };
}

/* It takes the text of ENTRY over. LAUNCHER may be NULL, which is -ENOMEM. */
static int add_entry(struct launcher *launcher, struct launcher_entry entry)
{
	struct launcher_entry *added = launcher ? ARRAY_ADD(&launcher->entries) : NULL;

	if (!added) {
		free(entry.origin);
		free(entry.target);
		return -ENOMEM;
	}
	*added = entry;
	return entry.origin && entry.target ? 0 : -ENOMEM;
}

static int copy_entries(struct launcher *launcher, const struct launcher *from)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < from->entries.count; i++) {
		struct launcher_entry entry = from->entries.items[i];

		entry.origin = strdup(entry.origin);
		entry.target = strdup(entry.target);
		r = add_entry(launcher, entry);
	}
	return r;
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
		char *path;

		if (!owner || !span_ends_with(listed, ".jar") ||
		    span_starts_with(listed, "usr/share/doc/"))
			continue;
		package = table_get(&libraries->packages->by_name, span_of((*owner)->name));
		path = text_format("%s/%.*s", root_top(libraries->root), SPAN_ARGS(listed));
		r = add_entry(
			&sources[package->index].files,
			(struct launcher_entry){ path, path ? strdup(path) : NULL,
						 is_public(listed) ? ROLE_ALIAS : ROLE_PRIVATE,
						 .sides = *owner == package ? sides_of(package)
									    : SIDE_AFTER });
	}
	return r;
}

int launcher_sources_fill(struct launcher_source *sources, struct libraries *libraries,
			  const struct packages *uploads)
{
	for (size_t i = 0; i < libraries->packages->all.count; i++)
		sources[i] = (struct launcher_source){ libraries,
						       .files.package =
							       libraries->packages->all.items[i] };
	return add_files(sources, libraries, libraries->packages) < 0
		       ? -ENOMEM
		       : add_files(sources, libraries, uploads);
}

/*
 * A bare NAME means the package's own jar, or else one in /usr/share/java. *PATH stays
 * NULL if that is of a package which this one does not lead to.
 */
static int locate(const struct script_visit *visit, const char *name, char **path)
{
	const struct launcher_source *source = visit->source;
	const char *own = table_get(&visit->own, span_of(name));
	const struct package *owner;

	*path = own ? strdup(own)
		    : text_format("%s/usr/share/java/%s", root_top(source->libraries->root),
				  name + (*name == '/'));
	if (!*path || libraries_owner(source->libraries, *path, &owner) < 0)
		return -ENOMEM;
	if (!own && owner && source->before[owner->index] == DISTANCE_UNDECLARED &&
	    source->after[owner->index] == DISTANCE_UNDECLARED)
		free(TAKE_PTR(*path));
	return 0;
}

static int add_name(void *data, const char *script, const char *marked)
{
	const struct script_visit *visit = data;
	enum launcher_role role = starts_with(marked, CLASS_MARK)       ? ROLE_MAIN
				  : starts_with(marked, NAMED_JAR_MARK) ? ROLE_LISTED
									: ROLE_STARTED;
	const char *name = marked + (role != ROLE_STARTED);
	_cleanup_free_ char *target = role == ROLE_MAIN ? class_name_internal(span_of(name)) : NULL;

	/* A jar of the boot class path is named too. */
	if (starts_with(marked, BOOT_JAR_MARK))
		return 0;
	if (role == ROLE_MAIN ? !target : locate(visit, name, &target) < 0)
		return -ENOMEM;
	if (!target)
		return 0;
	return add_entry(
		path_is_configuration(span_of(script))
			? visit->shared
			: table_intern(visit->launchers, span_of(script), sizeof(struct launcher)),
		(struct launcher_entry){ text_format("%s%s" NESTED_MARK "%s",
						     root_top(visit->source->libraries->root),
						     script, name + (*name == '/')),
					 TAKE_PTR(target), role, .sides = visit->sides });
}

static int read_scripts(struct script_visit visit, const struct package *package, unsigned sides)
{
	const struct launcher *files = &visit.source->files;
	int r = 0;

	visit.sides = sides;
	for (size_t i = 0; r >= 0 && i < files->entries.count; i++) {
		char *path = files->entries.items[i].target;
		const char *known = table_get(&visit.own, span_of(path_name(path)));

		if ((files->entries.items[i].sides & sides) && (!known || strcmp(path, known) < 0))
			r = table_put(&visit.own, span_of(path_name(path)), path);
	}
	if (r >= 0)
		r = commands_visit(visit.source->libraries->packages, package, add_name, &visit);
	table_release(&visit.own);
	return r;
}

static void drop_launcher(void *launcher)
{
	launcher_release(launcher);
	free(launcher);
}

static void scripts_release(struct table *launchers)
{
	table_destroy(launchers, drop_launcher);
}

static int compare_entries(const void *left, const void *right)
{
	const struct launcher_entry *a = left, *b = right;
	int order = strcmp(a->origin, b->origin);

	if (order == 0)
		order = COMPARE(a->sides, b->sides);
	return order != 0 ? order : COMPARE(a->role, b->role);
}

/* PARTS are three. */
static int add_launcher(struct launchers *launchers, const struct launcher *const *parts)
{
	struct launcher *added = ARRAY_ADD(launchers);
	int r = added ? 0 : -ENOMEM;

	for (size_t i = 0; r >= 0 && i < 3; i++)
		r = copy_entries(added, parts[i]);
	if (r < 0)
		return r;
	added->package = parts[0]->package;
	ARRAY_SORT(&added->entries, compare_entries);
	return 0;
}

static int compare_launchers(const void *left, const void *right)
{
	const struct launcher *a = left, *b = right;

	for (size_t i = 0; i < MIN(a->entries.count, b->entries.count); i++)
		if (compare_entries(&a->entries.items[i], &b->entries.items[i]) != 0)
			return compare_entries(&a->entries.items[i], &b->entries.items[i]);
	return COMPARE(a->entries.count, b->entries.count);
}

/* Scripts are read only for a package that leads to an upload, or is one. */
int launchers_list(struct launcher_source *source, struct launchers *launchers)
{
	const struct package *package = source->files.package;
	_cleanup_(scripts_release) struct table scripts = { 0 };
	_cleanup_(launcher_release) struct launcher shared = { 0 };
	const struct script_visit visit = { source, .launchers = &scripts, &shared };
	int r = source->before ? read_scripts(visit, package, sides_of(package)) : 0;

	if (r >= 0 && source->before && package->successor)
		r = read_scripts(visit, package->successor, SIDE_AFTER);
	if (r >= 0 && scripts.count == 0 &&
	    !table_intern(&scripts, span_of(""), sizeof(struct launcher)))
		return -ENOMEM;
	for (size_t i = 0; r >= 0 && i < scripts.capacity; i++)
		if (scripts.slots[i].value)
			r = add_launcher(launchers,
					 (const struct launcher *[]){ &source->files, &shared,
								      scripts.slots[i].value });
	if (r >= 0)
		ARRAY_SORT(launchers, compare_launchers);
	return r;
}
