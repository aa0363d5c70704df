/*
 * A packaged jar sees the jars of its own package and of those that this declares, and of what
 * those depend on. Any other jar hides nothing. A jar with no package sees all that the databases
 * have, unless it is a program that names its class path itself.
 */
#include <ctype.h>

#include "base/path.h"
#include "base/text.h"
#include "java/class-path.h"
#include "linkage/copies.h"
#include "linkage/scope.h"

/* A Class-Path may well name a jar that is optional, and is not installed. */
static int note_dead_end(void *data, const struct class_path_url *url)
{
	struct scope *scope = data;
	const char *path = url->path;
	const struct package *owner;
	struct code_source *source;
	struct cause cause;
	int r;

	r = loader_open(scope->loader, path, &source, &cause);
	if (r >= 0 || r == -ENOMEM || libraries_owner(scope->libraries, path, &owner) < 0)
		return r >= 0 ? 0 : -ENOMEM;
	scope->has_lost_jar |=
		(r != -ENOENT && ends_with(path, ".jar")) ||
		(owner && scope->distances && scope->distances[owner->index] == DISTANCE_DEPENDS);
	return strings_add(&scope->dead_ends, path_name(path));
}

/* Adds what the Class-Path of SOURCE leads to, less what the subject's package no longer brings. */
static int add_closure(const struct scope *scope, const struct code_source *source,
		       struct code_sources *closure)
{
	size_t first = closure->count;
	int r = loader_closure(scope->loader, source, scope->distances, closure);

	return r < 0 || !scope->before || !scope->before->distances || !scope->distances
		       ? r
		       : loader_drop_lost(scope->loader, scope->before->distances, scope->distances,
					  closure, first);
}

/* The Class-Path of a module counts for nothing. */
int sight_open(struct scope *scope)
{
	const struct code_source *file = subject_file(scope->subject);
	const struct boot_layer *layer = scope->loader->layer;
	const struct replacement *replacement = replacement_of(scope->replacements, file);
	int r = loader_owner(scope->loader,
			     replacement && !scope->replacements->root.tree ? replacement->old->path
									    : file->path,
			     &scope->package);

	if (scope->libraries->source)
		scope->package = scope->libraries->source;
	if (r >= 0 && scope->package && scope->package->is_described) {
		scope->distances = packages_distances(scope->libraries->packages, scope->package,
						      loader_side(scope->loader));
		r = scope->distances ? 0 : -ENOMEM;
	}
	scope->is_listed = table_get(&scope->loader->listed, span_of(file->real)) ||
			   (layer && boot_layer_module(layer, file));
	if (r >= 0 && !scope->is_listed && !scope->is_launched)
		r = add_closure(scope, file, &scope->class_path);
	scope->stands_alone = scope->libraries->packages && !scope->package &&
			      scope->class_path.count > 0 && code_source_is_program(file);
	return r < 0 || !layer ? r
			       : libraries_visit_class_path(scope->libraries,
							    loader_base(scope->loader, file), file,
							    note_dead_end, scope);
}

static int distance_of(const struct scope *scope, const struct recorded_file *file,
		       unsigned *distance)
{
	const struct libraries *libraries = scope->libraries;
	const struct package *owner = NULL;
	int r = scope->distances || file->is_unlisted
			? loader_owner(scope->loader, file->path, &owner)
			: 0;

	if (strings_search(libraries->given, file->path) || (owner && owner == scope->package))
		*distance = DISTANCE_OWN;
	else if (scope->distances && owner && scope->distances[owner->index] != DISTANCE_UNDECLARED)
		*distance = MIN(scope->distances[owner->index], DISTANCE_INDIRECT);
	else if (scope->distances || scope->stands_alone || (owner && scope->subject))
		*distance = DISTANCE_UNDECLARED;
	else
		*distance = DISTANCE_INDIRECT;
	return r;
}

/* Whether each of the first COUNT providers is a bundle of the one at INDEX. */
static int is_in_bundles(const struct scope *scope, const struct providers *providers, size_t count,
			 size_t index, bool *answer)
{
	struct code_source *library, *nearer;
	int r = loader_jar(scope->loader, providers->items[index].file, &library);

	*answer = true;
	for (size_t i = 0; r >= 0 && *answer && i < count; i++) {
		r = loader_jar(scope->loader, providers->items[i].file, &nearer);
		*answer = r >= 0 && copies_is_bundle_of(nearer, library);
	}
	return r;
}

/* A build tool may bundle a library, which the build has as well through some other package. */
static int keep_bundled(const struct scope *scope, struct providers *providers, size_t *kept)
{
	size_t nearest_count = *kept;
	int r = 0;

	for (size_t i = nearest_count; r >= 0 && i < providers->count; i++) {
		bool is_bundled = false;

		r = is_in_bundles(scope, providers, nearest_count, i, &is_bundled);
		if (is_bundled)
			providers_keep(providers, i, kept);
	}
	return r;
}

/* The other jars of its own package may be alternatives to the subject, and so hide no declared
 * one. */
int sight_narrow(struct scope *scope, struct need *need)
{
	struct providers *providers = &need->providers;
	unsigned distance, nearest = DISTANCE_UNDECLARED;
	bool has_own = false;
	size_t kept = 0;
	int r;

	for (size_t i = 0; i < providers->count; i++) {
		if (distance_of(scope, providers->items[i].file, &distance) < 0)
			return -ENOMEM;
		has_own |= distance == DISTANCE_OWN;
		nearest = distance == DISTANCE_OWN ? nearest : MIN(nearest, distance);
	}
	need->distance = has_own || providers->count == 0 ? DISTANCE_OWN : (uint8_t)nearest;
	if (has_own)
		nearest = MIN(nearest, DISTANCE_SUGGESTS);
	for (size_t i = 0; providers->count > 1 && i < providers->count; i++) {
		if (distance_of(scope, providers->items[i].file, &distance) < 0)
			return -ENOMEM;
		if (distance <= nearest)
			providers_keep(providers, i, &kept);
	}
	r = scope->libraries->source && !has_own && kept > 0 ? keep_bundled(scope, providers, &kept)
							     : 0;
	providers_truncate(providers, MAX(kept, 1));
	return r;
}

static int add_having(const struct code_sources *list, struct span package,
		      struct code_sources *sources)
{
	for (size_t i = 0; i < list->count; i++)
		if (table_get(&list->items[i]->packages, package) &&
		    code_sources_add(sources, list->items[i]) < 0)
			return -ENOMEM;
	return 0;
}

static int add_recorded(struct scope *scope, const struct stage *stage,
			const struct recorded_file *file, struct span package, unsigned limit,
			struct code_sources *sources)
{
	struct code_source *source;
	unsigned distance;
	int r = distance_of(scope, file, &distance);

	if (r < 0 || distance >= limit || !stage_has(stage, file))
		return r;
	r = loader_jar(scope->loader, file, &source);
	return r < 0 ? r : add_having(&(struct code_sources){ &source, 1, 0 }, package, sources);
}

int sight_package(struct scope *scope, struct span package, unsigned limit,
		  struct code_sources *sources)
{
	const struct loader *loader = scope->loader;
	int r = add_having(&scope->subject->parts, package, sources);

	if (r >= 0)
		r = add_having(&scope->class_path, package, sources);
	for (size_t i = 0; r >= 0 && i < loader->stages.count; i++) {
		const struct stage *stage = &loader->stages.items[i];
		const struct providers *files;

		r = add_having(&stage->jars, package, sources);
		if (r < 0 || limit == 0 ||
		    (stage->kind != STAGE_DATABASES && stage->kind != STAGE_BEST))
			continue;
		r = libraries_package(scope->libraries, package, &files);
		for (size_t j = 0; r >= 0 && j < files->count; j++)
			r = add_recorded(scope, stage, files->items[j].file, package, limit,
					 sources);
	}
	return r;
}

/* The percentage of the classes that ONE has in PACKAGE which OTHER has too. */
static size_t overlap(const struct code_source *one, const struct code_source *other,
		      struct span package)
{
	size_t all = 0, shared = 0;

	for (size_t i = 0; i < one->classes.count; i++) {
		struct span name = one->classes.items[i].name;

		if (span_equal(class_package(name), package)) {
			all++;
			shared += code_source_find(other, name) != NULL;
		}
	}
	return 100 * shared / MAX(all, 1);
}

/* Another version of a library that the subject has, or a bundle of that, is no remedy for it. */
static int is_stray_copy(struct scope *scope, const struct need *need,
			 const struct code_source *source, bool *answer)
{
	_cleanup_code_sources_ struct code_sources nearer = { 0 };
	struct span package = class_package(need->name);
	int r = sight_package(scope, package, scope->distances ? need->distance : 0, &nearer);

	for (size_t i = 0; r >= 0 && !*answer && i < nearer.count; i++)
		*answer = overlap(nearer.items[i], source, package) >= 80 &&
			  overlap(source, nearer.items[i], package) >= 50;
	return r;
}

/* The JVM follows the Class-Path of a library too. */
static int find_behind(const struct scope *scope, const struct code_source *library,
		       struct span name, struct code_source **out)
{
	_cleanup_code_sources_ struct code_sources closure = { 0 };
	int r = *out || !library->real ? 0 : add_closure(scope, library, &closure);

	for (size_t i = 0; !*out && i < closure.count; i++)
		if (code_source_find(closure.items[i], name))
			*out = closure.items[i];
	return r;
}

/* The replacement that has taken the class NAME from the subject, or NULL. SOURCE has it now. */
static const struct replacement *find_loss(const struct scope *scope, struct span name,
					   const struct code_source *source)
{
	const struct need *earlier = scope_earlier(scope, name);
	const struct replacement *found =
		earlier ? replacement_of(scope->replacements, earlier->source) : NULL;

	for (size_t i = 0; scope->before && !earlier && !found && i < scope->used.count; i++) {
		const struct replacement *replacement =
			replacement_of(scope->replacements, scope->used.items[i]);

		if (replacement && code_source_find(replacement->old_jar, name))
			found = replacement;
	}
	return found && found->new_jar != source ? found : NULL;
}

/* Whether SOURCE is htsjdk-4.1.jar, say, and htsjdk.jar leads nowhere. */
static bool is_past_dead_end(const struct scope *scope, const struct code_source *source)
{
	const char *name = path_name(source->path);

	for (size_t i = 0; i < scope->dead_ends.count; i++) {
		const char *entry = scope->dead_ends.items[i];
		size_t length = strlen(entry) - (ends_with(entry, ".jar") ? strlen(".jar") : 0);

		if (strncmp(name, entry, length) == 0 &&
		    (streq(name + length, ".jar") ||
		     (name[length] == '-' && isdigit((uint8_t)name[length + 1]))))
			return code_source_is_program(subject_file(scope->subject));
	}
	return false;
}

/* A user that runs today gets what it uses somehow, and is hurt whatever it has declared. */
static bool is_had_anyway(const struct scope *scope, const struct code_source *source)
{
	const struct replacement *replacement = replacement_of(scope->replacements, source);
	bool is_user = scope->replacements &&
		       !replacement_of(scope->replacements, subject_file(scope->subject));

	return (replacement || is_user) &&
	       (!scope->before ||
		code_sources_contain(&scope->before->used,
				     replacement ? replacement->old_jar : source));
}

int sight_has_lost(const struct scope *scope, const struct need *earlier,
		   const struct code_source *source, bool *answer)
{
	const struct package *old = NULL, *new = NULL;
	int r = 0;

	if (earlier && need_is_external(scope->before, earlier) && scope->distances &&
	    scope->before->distances && scope->replacements->root.tree)
		r = loader_owner(scope->before->loader, earlier->source->path, &old);
	if (r >= 0 && old && scope->before->distances[old->index] != DISTANCE_UNDECLARED)
		r = loader_owner(scope->loader, source->path, &new);
	*answer = new && scope->distances[new->index] == DISTANCE_UNDECLARED;
	return r;
}

int sight_confirm(struct scope *scope, struct need *need, struct code_source **source)
{
	const struct replacement *lost_by = find_loss(scope, need->name, *source);
	bool is_outside = need->distance == DISTANCE_UNDECLARED;
	struct code_source *behind = NULL;
	bool is_stray, is_lost;
	int r;

	need->is_cut_off = scope->loader->layer && !is_outside && scope->distances &&
			   is_past_dead_end(scope, *source);
	if ((need->distance < DISTANCE_INDIRECT && !lost_by) ||
	    strings_search(scope->libraries->given, (*source)->path))
		return 0;
	r = sight_has_lost(scope, scope_earlier(scope, need->name), *source, &is_lost);
	if (r >= 0 && lost_by)
		r = find_behind(scope, lost_by->new_jar, need->name, &behind);
	for (size_t i = 0; r >= 0 && is_lost && i < scope->before->used.count; i++)
		r = find_behind(
			scope,
			replacements_apply(scope->replacements, scope->before->used.items[i]),
			need->name, &behind);
	for (size_t i = 0; r >= 0 && is_outside && i < scope->used.count; i++)
		r = find_behind(scope, scope->used.items[i], need->name, &behind);
	if (r < 0 || behind) {
		*source = behind;
		need->rivals.count = 0;
		return r;
	}
	is_stray = lost_by && (copies_share_a_class(lost_by->new_jar, *source) ||
			       (is_outside && copies_is_bundle_of(*source, lost_by->old_jar)));
	r = need->distance < DISTANCE_INDIRECT ? 0 : is_stray_copy(scope, need, *source, &is_stray);
	if (is_stray) {
		*source = NULL;
		need->rivals.count = 0;
	}
	need->is_undeclared = *source &&
			      ((lost_by && need->distance >= DISTANCE_INDIRECT) || is_outside) &&
			      (is_lost || !is_had_anyway(scope, *source));
	return r;
}
