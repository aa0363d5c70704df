#include "system/repo-system.h"

#include "base/text.h"
#include "classdb/read/listing.h"
#include "system/relations.h"

int repo_system_open(const struct context *ctx, const char *database, struct repo_system *system)
{
	const struct repository *repository = &system->repository;
	bool has_any = false;
	int r = repository_open(&system->repository, database);

	if (r < 0)
		return r == -ENOMEM ? r : repository_check(ctx, repository);
	for (size_t i = 0; r >= 0 && i < repository->packages.count; i++) {
		has_any |= repository->packages.items[i].is_whole;
		r = layout_add(&system->layout, &repository->packages.items[i]);
	}
	return r < 0 || has_any ? r
				: log_error(ctx, -ENOENT, "%s: has no package", repository->path);
}

static int add_modes(struct packages *packages, const struct package *package, struct span modes)
{
	for (struct cursor cursor = cursor_le(modes); cursor_left(&cursor) > 0;) {
		const struct span path = span_of(cursor_string(&cursor));
		const mode_t mode = (mode_t)strtoul(cursor_string(&cursor), NULL, 8);
		struct packaged_mode *added;

		if (!span_starts_with(path, "/"))
			continue;
		added = table_intern(&packages->modes, path, sizeof(*added));
		if (!added)
			return -ENOMEM;
		*added = (struct packaged_mode){ package, mode };
	}
	return 0;
}

static int add_package(struct packages *packages, const struct package_record *record)
{
	struct package *package;
	int r = relations_describe(packages, span_of(record->name), &package);

	if (r >= 0)
		r = relations_add(packages, package, record->format, span_of("Version"),
				  span_of(record->version));
	for (struct span rest = buffer_span(&record->relations); r >= 0 && rest.size > 0;) {
		struct span list = span_split(&rest, '\n');
		struct span field = span_split(&list, ' ');

		r = relations_add(packages, package, record->format, field, list);
	}
	for (struct cursor scripts = cursor_le(buffer_span(&record->scripts));
	     r >= 0 && cursor_left(&scripts) > 0;)
		r = strings_add(&package->scripts, cursor_string(&scripts));
	return r < 0 ? r : add_modes(packages, package, buffer_span(&record->modes));
}

int repo_system_packages(const struct repo_system *system, struct packages *packages)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < system->repository.packages.count; i++)
		if (system->repository.packages.items[i].is_whole)
			r = add_package(packages, &system->repository.packages.items[i]);
	for (size_t i = 0; r >= 0 && i < system->layout.placements.count; i++) {
		const struct placement *placement = &system->layout.placements.items[i];
		struct span path = span_of(placement->path + 1);

		if (!placement->file && !listing_is_packaged(path) &&
		    java_directory_of(placement->path) == NO_JAVA_DIRECTORY)
			continue;
		r = packages_add_jar(
			packages, table_get(&packages->by_name, span_of(placement->package->name)),
			path);
		if (r >= 0 && placement->contested)
			r = packages_contest(packages, placement->contested, placement->path);
	}
	return r;
}

void repo_system_close(struct repo_system *system)
{
	layout_release(&system->layout);
	repository_close(&system->repository);
}
