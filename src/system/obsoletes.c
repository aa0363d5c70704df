#include "system/obsoletes.h"

#include "base/text.h"
#include "repo/version.h"
#include "system/relations.h"

/* Any two of these make a package obsolete. One alone is how a file moves, or a known break. */
enum claim {
	CLAIM_CONFLICTS = 1,
	CLAIM_REPLACES = 2,
	CLAIM_PROVIDES = 4,
};

/* rpm and pacman remove what is replaced, and apk writes a conflict as a dependency on !NAME. */
static unsigned claims_of(enum package_format format, struct span field, struct span *name)
{
	if (span_is(field, "Replaces"))
		return CLAIM_REPLACES |
		       (format == FORMAT_RPM || format == FORMAT_PACMAN ? CLAIM_CONFLICTS : 0);
	if (span_is(field, "Depends") && span_starts_with(*name, "!")) {
		span_split(name, '!');
		return CLAIM_CONFLICTS;
	}
	return span_is(field, "Conflicts")  ? CLAIM_CONFLICTS
	       : span_is(field, "Provides") ? CLAIM_PROVIDES
					    : 0;
}

/* Adds the names, sorted. */
static int list_obsolete(const struct package_record *record, const struct packages *packages,
			 struct strings *names)
{
	_cleanup_free_ uint8_t *claims = calloc(packages->all.count + 1, 1);
	int r = claims ? 0 : -ENOMEM;

	for (struct span rest = buffer_span(&record->relations); r >= 0 && rest.size > 0;) {
		struct span list = span_split(&rest, '\n'), field = span_split(&list, ' ');

		while (r >= 0 && list.size > 0) {
			struct span constraint;
			struct span name = relations_take(record->format, &list, &constraint);
			unsigned claim = claims_of(record->format, field, &name);
			const struct package *package = table_get(&packages->by_name, name);

			if (!package ||
			    (claim != CLAIM_PROVIDES && package->version &&
			     !version_meets(record->format, package->version, constraint)))
				continue;
			claims[package->index] |= (uint8_t)claim;
			if (claim && __builtin_popcount(claims[package->index]) > 1)
				r = strings_add(names, package->name);
		}
	}
	strings_sort(names);
	return r;
}

static const struct package_record *find_record(const struct repository *repository,
						const char *name)
{
	for (size_t i = 0; i < repository->packages.count; i++)
		if (repository->packages.items[i].is_whole &&
		    streq(repository->packages.items[i].name, name))
			return &repository->packages.items[i];
	return NULL;
}

/* A repository may have two packages that stand in for one another, and both stay. */
int obsoletes_find(const struct repository *uploads, const struct repository *current,
		   const struct packages *packages, struct strings *names)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < uploads->packages.count; i++) {
		const struct package_record *upload = &uploads->packages.items[i], *old;
		_cleanup_strings_ struct strings now = { 0 };
		_cleanup_strings_ struct strings before = { 0 };

		r = list_obsolete(upload, packages, &now);
		old = r >= 0 && now.count > 0 ? find_record(current, upload->name) : NULL;
		if (old)
			r = list_obsolete(old, packages, &before);
		for (size_t j = 0; r >= 0 && j < now.count; j++)
			if (!strings_search(&before, now.items[j]))
				r = strings_add(names, now.items[j]);
	}
	return r;
}
