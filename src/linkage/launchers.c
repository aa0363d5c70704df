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
	const uint8_t *distances;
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

/* It takes both texts over. */
static int add_entry(struct launcher *launcher, char *origin, char *path, bool is_on_path)
{
	struct launcher_entry *added = ARRAY_ADD(&launcher->entries);

	if (!added) {
		free(origin);
		free(path);
		return -ENOMEM;
	}
	*added = (struct launcher_entry){ origin, path, .is_on_path = is_on_path };
	return origin && path ? 0 : -ENOMEM;
}

/* What is in these is for anyone to use, and so is no program's class path. */
static bool is_public(struct span listed)
{
	return span_starts_with(listed, "usr/share/java/") ||
	       span_starts_with(listed, "usr/lib/java/") ||
	       span_starts_with(listed, "usr/share/maven-repo/");
}

/* Gives each package's launcher the jars and the links of that package. */
static int add_files(const struct packages *packages, const char *top, struct launchers *launchers)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < packages->owners.capacity; i++) {
		struct package *const *owner = packages->owners.slots[i].value;
		struct span listed = packages->owners.slots[i].key;

		if (owner && !(*owner)->successor && span_ends_with(listed, ".jar") &&
		    !span_starts_with(listed, "usr/share/doc/"))
			r = add_entry(&launchers->items[(*owner)->index],
				      text_format("%s/%.*s", top, SPAN_ARGS(listed)),
				      text_format("%s/%.*s", top, SPAN_ARGS(listed)),
				      !is_public(listed));
	}
	return r;
}

/* A script means the package's own jar of that name, or else one that the package leads to. */
static int add_named(void *data, const char *command, const char *name)
{
	const struct launcher_search *search = data;
	struct launcher *launcher = search->launcher;
	_cleanup_free_ char *path = NULL;
	const struct package *owner;

	if (!starts_with(name, NAMED_JAR_MARK))
		return 0;
	name += strlen(NAMED_JAR_MARK);
	for (size_t i = 0; i < launcher->entries.count; i++) {
		if (streq(path_name(launcher->entries.items[i].path), path_name(name))) {
			launcher->entries.items[i].is_on_path = true;
			return 0;
		}
	}
	path = text_format("%s/usr/share/java/%s", search->top, name);
	if (!path || libraries_owner(search->before->libraries, path, &owner) < 0)
		return -ENOMEM;
	if (owner && search->distances[owner->index] == DISTANCE_UNDECLARED)
		return 0;
	return add_entry(launcher, text_format("%s%s" NESTED_MARK "%s", search->top, command, name),
			 TAKE_PTR(path), true);
}

static int add_commands(struct launcher_search search)
{
	const struct packages *packages = search.before->libraries->packages;
	const struct package *package = search.launcher->package;
	_cleanup_free_ uint8_t *distances = NULL;

	if (package->successor || package->started.count + package->commands.count == 0)
		return 0;
	search.distances = distances = packages_distances(packages, package, SIDE_BEFORE);
	for (size_t i = 0; distances && i < packages->all.count; i++)
		if (packages->all.items[i]->successor && distances[i] != DISTANCE_UNDECLARED)
			return commands_visit(packages, package, add_named, &search);
	return distances ? 0 : -ENOMEM;
}

/* Whether an entry leads to a jar that is replaced. */
static int is_concerned(const struct launcher_search *search, bool *answer)
{
	struct libraries *libraries = search->before->libraries;
	const struct launcher *launcher = search->launcher;

	for (size_t i = 0; !*answer && i < launcher->entries.count; i++) {
		const char *real = libraries_real(libraries, launcher->entries.items[i].path);

		if (!real)
			return -ENOMEM;
		*answer = replacement_at(search->after->replacements, real);
	}
	return 0;
}

/* *JAR stays NULL if the entry leads to none. */
static int extend_path(const struct loader *loader, const struct launcher_entry *entry,
		       struct code_sources *path, struct code_source **jar)
{
	struct cause cause;
	int r = loader_open(loader, entry->path, jar, &cause);

	if (r < 0)
		*jar = NULL;
	if (r < 0 || !entry->is_on_path || code_sources_contain(path, *jar))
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

/* Another entry may lead to the new jar. */
static int check_entry(const struct launcher_search *search, const struct launcher_entry *entry,
		       struct findings *findings)
{
	const struct replacement *replacement =
		replacement_of(search->after->replacements, entry->jar);
	bool is_link = streq(entry->origin, entry->path);
	struct code_source *jar;
	struct cause cause;
	int r = replacement ? loader_open(search->after, entry->path, &jar, &cause) : 0;

	if (r != -ENOENT || code_sources_contain(&search->launcher->after, replacement->new_jar))
		return r == -ENOMEM ? r : 0;
	r = findings_add(findings, VERDICT_BROKEN, entry->jar, span_of("-"),
			 &(struct failure){ LINK_NO_CLASS,
					    { .owner = span_of(path_name(entry->path)) },
					    is_link ? "is a link to a jar that is gone"
						    : "is named by a script, and is gone",
					    .provider = entry->jar });
	return r < 0 ? r : launcher_adopt(search->launcher, entry, findings_last(findings));
}

static int compare_entries(const void *a, const void *b)
{
	return strcmp(((const struct launcher_entry *)a)->origin,
		      ((const struct launcher_entry *)b)->origin);
}

static int open_launcher(const struct launcher_search *search, struct findings *findings)
{
	struct launcher *launcher = search->launcher;
	bool matters = false;
	int r = add_commands(*search);

	if (r >= 0)
		r = is_concerned(search, &matters);
	if (r < 0 || !matters)
		return r;
	ARRAY_SORT(&launcher->entries, compare_entries);
	for (size_t i = 0; r >= 0 && i < launcher->entries.count; i++) {
		struct launcher_entry *entry = &launcher->entries.items[i];
		struct code_source *old = NULL, *new;

		r = extend_path(search->before, entry, &launcher->before, &old);
		entry->jar = old;
		if (r >= 0)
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
	r = add_files(packages, top, launchers);
	for (size_t i = 0; r >= 0 && i < launchers->count; i++)
		r = open_launcher(&(struct launcher_search){ before, after, top,
							     .launcher = &launchers->items[i] },
				  findings);
	return r;
}

const struct launcher_entry *launcher_entry_of(const struct launcher *launcher, const char *real)
{
	for (size_t i = 0; launcher->before.count > 0 && i < launcher->entries.count; i++) {
		const struct launcher_entry *entry = &launcher->entries.items[i];

		if (entry->is_on_path && entry->jar && streq(entry->jar->real, real))
			return entry;
	}
	return NULL;
}
