#include "linkage/packages.h"

#include "base/path.h"
#include "base/text.h"

struct package_list {
	ARRAY(const struct package *) members;
};

static int list_add(struct package_list *list, const struct package *package)
{
	const struct package **added = list ? ARRAY_ADD(&list->members) : NULL;

	if (added)
		*added = package;
	return added ? 0 : -ENOMEM;
}

struct package *packages_add(struct packages *packages, struct span name)
{
	struct package *package = table_intern(&packages->by_name, name, sizeof(*package));
	struct package **slot;

	if (!package || package->name)
		return package;
	slot = ARRAY_ADD(&packages->all);
	if (!slot)
		return NULL;
	*package =
		(struct package){ (const char *)(package + 1), .index = packages->all.count - 1 };
	return *slot = package;
}

int packages_add_jar(struct packages *packages, struct package *package, struct span path)
{
	struct package **owner = table_intern(&packages->owners, path, sizeof(struct package *));

	if (owner)
		*owner = package;
	return owner ? 0 : -ENOMEM;
}

int packages_relate(struct packages *packages, struct package *package, enum relation relation,
		    struct span name)
{
	if (relation == RELATION_PROVIDES)
		return list_add(
			table_intern(&packages->providers, name, sizeof(struct package_list)),
			package);
	return strings_take(relation == RELATION_DEPENDS ? &package->depends : &package->suggests,
			    span_dup(name));
}

static int add_place(const struct packages *packages, struct strings *places, const char *path)
{
	return strings_take(places, text_format("%s%s", packages->root->directory, path));
}

int packages_contest(struct packages *packages, const char *path, const char *elsewhere)
{
	_cleanup_free_ char *real = NULL;
	struct strings *places;
	int r = packages->root->tree ? root_resolve(packages->root, path, &real) : -ENOENT;

	if (r < 0)
		return r == -ENOMEM ? r : 0;
	places = table_intern(&packages->contested, span_of(real), sizeof(*places));
	return places && add_place(packages, places, path) >= 0
		       ? add_place(packages, places, elsewhere)
		       : -ENOMEM;
}

int packages_upload(struct packages *packages, const struct packages *uploads)
{
	for (size_t i = 0; i < uploads->all.count; i++) {
		struct package *package =
			packages_add(packages, span_of(uploads->all.items[i]->name));

		if (!package)
			return -ENOMEM;
		package->successor = uploads->all.items[i];
		package->is_described = true;
	}
	for (size_t i = 0; i < uploads->providers.capacity; i++) {
		const struct package_list *list = uploads->providers.slots[i].value;

		for (size_t j = 0; list && j < list->members.count; j++)
			if (packages_relate(packages,
					    table_get(&packages->by_name,
						      span_of(list->members.items[j]->name)),
					    RELATION_PROVIDES, uploads->providers.slots[i].key) < 0)
				return -ENOMEM;
	}
	return 0;
}

static void drop_places(void *places)
{
	strings_release(places);
	free(places);
}

static void drop_package(void *data)
{
	struct package *package = data;

	free(package->version);
	strings_release(&package->depends);
	free(package->alternatives.items);
	strings_release(&package->suggests);
	strings_release(&package->unread);
	strings_release(&package->scripts);
	free(package);
}

static void drop_list(void *data)
{
	free(((struct package_list *)data)->members.items);
	free(data);
}

void packages_release(struct packages *packages)
{
	free(packages->all.items);
	table_destroy(&packages->by_name, drop_package);
	table_destroy(&packages->providers, drop_list);
	table_destroy(&packages->owners, free);
	table_destroy(&packages->modes, free);
	table_destroy(&packages->contested, drop_places);
}

bool packages_know(const struct packages *packages, struct span name)
{
	return table_get(&packages->by_name, name) || table_get(&packages->providers, name) ||
	       (span_starts_with(name, "/") &&
		table_get(&packages->owners, span_slice(name, 1, name.size)));
}

/* A package may list a file without the merged /usr. */
const struct package *packages_owner(const struct packages *packages, const char *path)
{
	const char *top = packages->root->directory;
	struct package **owner;

	if (path && top)
		path = path_within(path, top);
	if (!path || *path != '/')
		return NULL;
	owner = table_get(&packages->owners, span_of(path + 1));
	if (!owner && starts_with(path, "/usr/lib"))
		owner = table_get(&packages->owners, span_of(path + strlen("/usr/")));
	return owner ? *owner : NULL;
}

static int add_if_file(struct packages *packages, const char *listed, const struct table *known,
		       struct strings *jars)
{
	_cleanup_free_ char *host = text_format("%s/%s", root_top(packages->root), listed);
	_cleanup_free_ char *real = NULL;
	const char *inside;
	int r;

	/* Most are links, and this spares following them. */
	if (!host || table_get(known, span_of(host)) || root_is_link(packages->root, host))
		return host ? 0 : -ENOMEM;
	r = root_realpath(packages->root, host, &real);
	if (r < 0 || is_directory(real))
		return r == -ENOMEM ? r : 0;
	inside = root_inside(packages->root, real) + 1;
	if (!table_get(&packages->owners, span_of(inside)) &&
	    packages_add_jar(packages,
			     *(struct package **)table_get(&packages->owners, span_of(listed)),
			     span_of(inside)) < 0)
		return -ENOMEM;
	return table_get(known, span_of(real)) ? 0 : strings_take(jars, TAKE_PTR(real));
}

int packages_list_jars(struct packages *packages, const uint8_t *distances,
		       const struct table *known, struct strings *jars)
{
	_cleanup_strings_ struct strings listed = { 0 };
	int r = 0;

	for (size_t i = 0; r >= 0 && i < packages->owners.capacity; i++) {
		struct package *const *owner = packages->owners.slots[i].value;

		if (owner && (!distances || distances[(*owner)->index] != DISTANCE_UNDECLARED))
			r = strings_take(&listed, span_dup(packages->owners.slots[i].key));
	}
	for (size_t i = 0; r >= 0 && i < listed.count; i++)
		r = add_if_file(packages, listed.items[i], known, jars);
	strings_sort(jars);
	return r;
}

/* A search by breadth. */
struct reach {
	const struct packages *packages;
	bool is_certain;
	uint8_t *distances;
	const struct package **queue;
	size_t count;
};

static void reach_package(struct reach *reach, const struct package *package, unsigned distance)
{
	if (!package || reach->distances[package->index] != DISTANCE_UNDECLARED)
		return;
	reach->distances[package->index] = (uint8_t)MIN(distance, DISTANCE_UNDECLARED - 1);
	reach->queue[reach->count++] = package;
}

static void reach_name(struct reach *reach, const char *name, unsigned distance)
{
	const struct package_list *providers =
		table_get(&reach->packages->providers, span_of(name));
	struct package **owner =
		*name == '/' ? table_get(&reach->packages->owners, span_of(name + 1)) : NULL;

	reach_package(reach, owner ? *owner : table_get(&reach->packages->by_name, span_of(name)),
		      distance);
	for (size_t i = 0; providers && i < providers->members.count; i++)
		reach_package(reach, providers->members.items[i], distance);
}

/* An alternative that no package stands for is of another release. */
static bool is_open(const struct packages *packages, const struct package *package,
		    struct alternatives choice)
{
	const char *known = NULL;

	for (size_t i = choice.first; i < choice.end; i++) {
		const char *name = package->depends.items[i];

		if (!packages_know(packages, span_of(name)))
			continue;
		if (known && !streq(known, name))
			return true;
		known = name;
	}
	return false;
}

static void reach_depends(struct reach *reach, const struct package *package, unsigned distance)
{
	const size_t count = reach->is_certain ? package->alternatives.count : 0;
	const struct alternatives *choices = package->alternatives.items;

	for (size_t i = 0, next = 0; i < package->depends.count;)
		if (next < count && choices[next].first == i &&
		    is_open(reach->packages, package, choices[next++]))
			i = choices[next - 1].end;
		else
			reach_name(reach, package->depends.items[i++], distance);
}

static uint8_t *find_distances(const struct packages *packages, const struct package *package,
			       enum side side, bool is_certain)
{
	const struct package *own = package_on_side(package, side);
	_cleanup_free_ const struct package **queue =
		calloc(packages->all.count, sizeof(struct package *));
	struct reach reach = { packages, is_certain, queue ? malloc(packages->all.count) : NULL,
			       queue, 0 };

	if (!reach.distances)
		return NULL;
	memset(reach.distances, DISTANCE_UNDECLARED, packages->all.count);
	reach_package(&reach, package, DISTANCE_OWN);
	reach_depends(&reach, own, DISTANCE_DEPENDS);
	for (size_t i = 0; !is_certain && i < own->suggests.count; i++)
		reach_name(&reach, own->suggests.items[i], DISTANCE_SUGGESTS);
	for (size_t i = 1; i < reach.count; i++)
		reach_depends(&reach, package_on_side(queue[i], side),
			      MAX(reach.distances[queue[i]->index] + 1U, DISTANCE_INDIRECT));
	return reach.distances;
}

uint8_t *packages_certain(const struct packages *packages, const struct package *package,
			  enum side side)
{
	return find_distances(packages, package, side, true);
}

/* A package that stays has said itself that what it suggests is optional. */
uint8_t *packages_distances(const struct packages *packages, const struct package *package,
			    enum side side)
{
	_cleanup_free_ uint8_t *distances = find_distances(packages, package, side, false);
	_cleanup_free_ uint8_t *before = NULL;
	_cleanup_free_ uint8_t *after = NULL;

	if (!distances || side == SIDE_BEFORE)
		return TAKE_PTR(distances);
	before = packages_certain(packages, package, SIDE_BEFORE);
	after = packages_certain(packages, package, SIDE_AFTER);
	if (!before || !after)
		return NULL;
	for (size_t i = 0; i < packages->all.count; i++)
		if (before[i] != DISTANCE_UNDECLARED && after[i] == DISTANCE_UNDECLARED &&
		    (package->successor || distances[i] != DISTANCE_SUGGESTS))
			distances[i] = DISTANCE_UNDECLARED;
	return TAKE_PTR(distances);
}

const char *packages_nearest_place(const struct packages *packages, const uint8_t *distances,
				   const char *real)
{
	const struct strings *places = table_get(&packages->contested, span_of(real));
	unsigned nearest = DISTANCE_UNDECLARED;
	const char *best = NULL;

	for (size_t i = 0; places && i < places->count; i++) {
		const struct package *owner = packages_owner(packages, places->items[i]);

		if (owner && distances[owner->index] < nearest) {
			nearest = distances[owner->index];
			best = places->items[i];
		}
	}
	return best;
}
