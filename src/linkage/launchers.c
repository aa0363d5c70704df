#include "linkage/launchers.h"

#include "base/path.h"
#include "base/text.h"

/* One package, as it is being examined. */
struct launcher_search {
	const struct loader *before, *after;
	struct findings *findings;
	const struct launcher_source *source;
};

void launchers_release(struct launchers *launchers)
{
	for (size_t i = 0; i < launchers->count; i++)
		launcher_release(&launchers->items[i]);
	free(launchers->items);
}

static bool is_lost(const struct launcher_source *source, const struct package *owner)
{
	return source->before && package_is_lost(owner, source->before, source->after);
}

/* An upload that has only private jars tells nothing of how it gets any other. */
static int may_change(const struct launcher_search *search, const struct launcher *launcher,
		      bool *answer)
{
	struct libraries *libraries = search->source->libraries;

	for (size_t i = 0; !*answer && i < launcher->entries.count; i++) {
		const struct launcher_entry *entry = &launcher->entries.items[i];
		const char *real =
			entry->role == ROLE_MAIN ? "" : libraries_real(libraries, entry->target);
		const struct package *owner;

		if (!real)
			return -ENOMEM;
		owner = packages_owner(libraries->packages, real);
		if (launcher->package->successor)
			*answer = owner &&
				  (entry->role > ROLE_PRIVATE ||
				   (entry->role == ROLE_PRIVATE && owner != launcher->package));
		else
			*answer = replacement_at(search->after->replacements, real) ||
				  is_lost(search->source, owner);
	}
	return 0;
}

/* *JAR is NULL if the entry leads to none. */
static int open_entry(const struct loader *loader, const struct launcher_entry *entry,
		      struct code_source **jar)
{
	struct cause cause;
	int r = entry->role == ROLE_MAIN ? -ENOENT
					 : loader_open(loader, entry->target, jar, &cause);

	if (r < 0)
		*jar = NULL;
	return r == -ENOMEM ? r : 0;
}

static int make_path(const struct loader *loader, const struct launcher *launcher,
		     struct code_sources *path)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < launcher->entries.count; i++) {
		const struct launcher_entry *entry = &launcher->entries.items[i];
		struct code_source *jar = NULL;

		if (entry->role != ROLE_ALIAS && (entry->sides & loader_side(loader)))
			r = open_entry(loader, entry, &jar);
		if (jar && !code_sources_contain(path, jar))
			r = code_sources_add(path, jar) < 0
				    ? -ENOMEM
				    : loader_closure(loader, jar, NULL, path);
	}
	return r;
}

static const struct code_source *find_class(const struct code_sources *path, const char *name)
{
	for (size_t i = 0; i < path->count; i++)
		if (code_source_find(path->items[i], span_of(name)))
			return path->items[i];
	return NULL;
}

/*
 * Sets *WHY to a phrase if ENTRY leads nowhere after the uploads, and should. A script may well try
 * a name that is not there, and another entry may lead to the new version of a library.
 */
static int judge_entry(const struct launcher_search *search, const struct launcher *launcher,
		       const struct launcher_entry *entry, bool is_new, const char **why)
{
	const struct replacement *replacement =
		replacement_of(search->after->replacements, entry->jar);
	const struct package *owner = NULL;
	struct code_source *jar;

	if (!(entry->sides & SIDE_AFTER) || !(is_new ? entry->role == ROLE_PRIVATE : !!entry->jar))
		return 0;
	if (entry->role == ROLE_MAIN) {
		if (!find_class(&launcher->after, entry->target))
			*why = "is named by a script, and is not on its class path";
		return 0;
	}
	if (open_entry(search->after, entry, &jar) < 0 ||
	    (jar && loader_owner(search->after, jar->path, &owner) < 0))
		return -ENOMEM;
	if (entry->role != ROLE_ALIAS && is_lost(search->source, owner))
		*why = "is in a package that is no longer depended on";
	else if (!jar && !(replacement && replacement->owner != launcher->package &&
			   code_sources_contain(&launcher->after, replacement->new_jar)))
		*why = entry->role <= ROLE_PRIVATE ? "leads to no jar"
						   : "is named by a script, and leads to no jar";
	return 0;
}

static int report(const struct launcher_search *search, const struct launcher_entry *entry,
		  const char *why)
{
	const char *name = entry->role == ROLE_MAIN ? entry->target : path_name(entry->target);
	int r = findings_add(
		search->findings, VERDICT_BROKEN, &(struct code_source){ .path = entry->origin },
		span_of("-"),
		&(struct failure){
			LINK_NO_CLASS, { .owner = span_of(name) }, why, .provider = entry->jar });

	if (r >= 0)
		findings_last(search->findings)->package = search->source->files.package;
	return r;
}

/* An upload's entry comes after its predecessor's of the same origin. */
static int check_entries(const struct launcher_search *search, struct launcher *launcher)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < launcher->entries.count; i++) {
		struct launcher_entry *entry = &launcher->entries.items[i];
		bool has_twin = i > 0 && streq(entry[-1].origin, entry->origin);
		struct code_source *jar = NULL;
		const char *why = NULL;

		if (entry->sides & SIDE_BEFORE)
			r = open_entry(search->before, entry, &jar);
		entry->jar = has_twin ? entry[-1].jar
			     : entry->role == ROLE_MAIN
				     ? find_class(&launcher->before, entry->target)
				     : jar;
		if (r >= 0)
			r = judge_entry(search, launcher, entry,
					entry->sides == SIDE_AFTER && !has_twin &&
						entry->role != ROLE_MAIN,
					&why);
		if (r >= 0 && why)
			r = report(search, entry, why);
	}
	return r;
}

static int open_launcher(const struct launcher_search *search, struct launcher *launcher)
{
	const struct launcher_source *source = search->source;
	bool has_paths = false;
	int r = may_change(search, launcher, &has_paths);

	if (r >= 0 && has_paths)
		r = make_path(search->before, launcher, &launcher->before);
	if (r >= 0 && has_paths)
		r = make_path(search->after, launcher, &launcher->after);
	if (r >= 0 && source->before)
		r = loader_drop_lost(search->after, source->before, source->after, &launcher->after,
				     0);
	return r < 0 || !(has_paths || launcher->package->successor)
		       ? r
		       : check_entries(search, launcher);
}

static struct span bytes_of(const struct code_sources *path)
{
	return (struct span){ (const uint8_t *)path->items,
			      path->count * sizeof(struct code_source *) };
}

/* Many scripts of a package may have one class path. */
static int keep_if_distinct(struct launchers *launchers, struct launcher *launcher)
{
	struct launcher *added;

	if (launcher->after.count == 0)
		return 0;
	for (size_t i = launchers->count;
	     i > 0 && launchers->items[i - 1].package == launcher->package; i--)
		if (span_equal(bytes_of(&launchers->items[i - 1].before),
			       bytes_of(&launcher->before)) &&
		    span_equal(bytes_of(&launchers->items[i - 1].after),
			       bytes_of(&launcher->after)))
			return 0;
	added = ARRAY_ADD(launchers);
	if (!added)
		return -ENOMEM;
	*added = *launcher;
	*launcher = (struct launcher){ 0 };
	return 0;
}

static bool may_launch(const struct launcher *files)
{
	const struct package *package = files->package;

	for (size_t i = 0; i < files->entries.count; i++)
		if (files->entries.items[i].role == ROLE_PRIVATE)
			return true;
	return package->successor || package->started.count + package->commands.count > 0;
}

static bool leads_to_upload(const struct packages *packages, const uint8_t *distances)
{
	for (size_t i = 0; i < packages->all.count; i++)
		if (packages->all.items[i]->successor && distances[i] != DISTANCE_UNDECLARED)
			return true;
	return false;
}

static int add_package(struct launcher_search search, struct launcher_source source,
		       struct launchers *launchers)
{
	const struct packages *packages = source.libraries->packages;
	_cleanup_(launchers_release) struct launchers own = { 0 };
	_cleanup_free_ uint8_t *before = NULL;
	_cleanup_free_ uint8_t *after = NULL;
	int r;

	if (may_launch(&source.files) &&
	    !(before = packages_distances(packages, source.files.package, SIDE_BEFORE)))
		return -ENOMEM;
	if (before && leads_to_upload(packages, before)) {
		source.before = before;
		source.after = after =
			packages_distances(packages, source.files.package, SIDE_AFTER);
		if (!after)
			return -ENOMEM;
	}
	search.source = &source;
	r = launchers_list(&source, &own);
	for (size_t i = 0; r >= 0 && i < own.count; i++) {
		r = open_launcher(&search, &own.items[i]);
		if (r >= 0)
			r = keep_if_distinct(launchers, &own.items[i]);
	}
	return r;
}

int launchers_find(struct launchers *launchers, const struct loader *before,
		   const struct loader *after, struct findings *findings)
{
	size_t count = before->libraries->packages->all.count;
	_cleanup_free_ struct launcher_source *sources = calloc(count + 1, sizeof(*sources));
	int r = sources ? launcher_sources_fill(sources, before->libraries,
						after->replacements->uploads)
			: -ENOMEM;

	for (size_t i = 0; sources && i < count; i++) {
		if (r >= 0)
			r = add_package(
				(struct launcher_search){ before, after, .findings = findings },
				sources[i], launchers);
		launcher_release(&sources[i].files);
	}
	return r;
}

const struct launcher_entry *launcher_entry_of(const struct launcher *launcher,
					       const struct code_source *jar, bool is_main)
{
	bool stays = false;

	for (size_t i = 0; !stays && i < launcher->after.count; i++)
		stays = streq(launcher->after.items[i]->real, jar->real);
	for (size_t i = 0; stays && i < launcher->entries.count; i++) {
		const struct launcher_entry *entry = &launcher->entries.items[i];

		if (entry->role >= (is_main ? ROLE_STARTED : ROLE_PRIVATE) && entry->jar &&
		    streq(entry->jar->real, jar->real))
			return entry;
	}
	return NULL;
}
