/*
 * Of several providers, the right one is the first of: one that is preferred, one that is chosen
 * already, the one that lacks the fewest of the members used, the nearest of the subject's own
 * package, a library as against a bundle, and one of a release that is in use. Anything else is
 * ambiguous, and is settled by a guess.
 */
#include "linkage/copies.h"
#include "linkage/scope.h"

enum {
	MAX_VISITS = 64, /* of a class's parents, in search of one member */
};

struct candidate {
	struct code_source *source;
	bool is_used;
	bool is_chosen; /* it is used, or was given */
	int closeness;  /* 0, unless it is of the subject's package; more, the nearer its directory
			   is */
	bool is_counted;
	size_t lacks; /* of the members that the subject uses: two for each, or one if that is in
			 doubt */
};

static int closeness(const struct scope *scope, const struct code_source *source)
{
	const char *own, *other = source->real;
	int shared = 0;

	if (!scope->package || scope->package != packages_owner(scope->libraries->packages, other))
		return 0;
	for (own = subject_file(scope->subject)->real; *own && *own == *other; own++, other++)
		shared += *own == '/';
	return 2 * shared + !strchr(other, '/');
}

static struct candidate *candidate_of(struct scope *scope, struct code_source *source)
{
	struct candidate *candidate =
		table_intern(&scope->candidates, span_of(source->path), sizeof(*candidate));

	if (candidate && !candidate->source) {
		candidate->source = source;
		candidate->closeness = closeness(scope, source);
		candidate->is_chosen = strings_search(scope->libraries->given, source->path);
	}
	return candidate;
}

int choice_note(struct scope *scope, struct code_source *source, bool *is_new)
{
	struct candidate *candidate = candidate_of(scope, source);

	if (!candidate)
		return -ENOMEM;
	*is_new = !candidate->is_used;
	candidate->is_chosen = candidate->is_used = true;
	return 0;
}

void choice_release(struct scope *scope)
{
	table_destroy(&scope->candidates, free);
	table_destroy(&scope->bundles, free);
}

struct member_search {
	const struct loader *loader;
	const struct code_source *source;
	const struct member_ref *member;
	unsigned visits;
	bool found;
	bool is_in_doubt; /* it may be in a parent that is nowhere */
};

/* A parent may be in some other jar. *CLASS stays NULL if it is in none. */
static int find_parent(const struct member_search *search, struct span name,
		       struct parsed_class **class)
{
	struct libraries *libraries = search->loader->libraries;
	_cleanup_providers_ struct providers found = { 0 };
	struct code_source *source = NULL;
	int r;

	if (jdk_package_of(libraries->jdk, name) || span_is(name, OBJECT_CLASS))
		return libraries_class(libraries, NULL, name, class);
	r = libraries_class(libraries, search->source, name, class);
	if (r >= 0 && !*class)
		r = loader_providers(search->loader, name, &found);
	if (r >= 0 && found.count > 0)
		r = loader_jar(search->loader, found.items[0].file, &source);
	return r < 0 || !source ? r : libraries_class(libraries, source, name, class);
}

static int search_member(struct member_search *search, struct span name)
{
	const struct member_ref *member = search->member;
	struct parsed_class *class = NULL;
	int r;

	if (search->found || name.size == 0)
		return 0;
	r = find_parent(search, name, &class);
	if (r < 0 || !class || class->damage) {
		search->is_in_doubt |= !class && !span_is(name, OBJECT_CLASS);
		return r;
	}
	search->found = ++search->visits > MAX_VISITS ||
			class_body_find(&class->body, member->name, member->descriptor);
	if (span_is(member->name, "<init>"))
		return 0;
	r = search_member(search, class->body.super);
	for (size_t i = 0; r >= 0 && i < class->body.interfaces.count; i++)
		r = search_member(search, class_list_at(&class->body, class->body.interfaces, i));
	return r;
}

static int count_lacks(struct scope *scope, struct candidate *candidate)
{
	if (candidate->is_counted)
		return 0;
	candidate->is_counted = true;
	for (size_t i = 0; i < scope->named_count; i++) {
		const struct need *need = scope->needs.items[i];

		if (need->members.count == 0 || !code_source_find(candidate->source, need->name))
			continue;
		for (size_t j = 0; j < need->members.count; j++) {
			struct member_search search = { scope->loader, candidate->source,
							.member = &need->members.items[j] };
			int r = search_member(&search, need->name);

			if (r < 0)
				return r;
			candidate->lacks += search.found ? 0 : 2U - search.is_in_doubt;
		}
	}
	return 0;
}

static bool goes_with_used(const struct scope *scope, const struct code_source *source)
{
	for (size_t i = 0; i < scope->used.count; i++)
		if (copies_go_together(source, scope->used.items[i]))
			return true;
	return false;
}

static int rank_as_libraries(struct scope *scope, struct code_source *a, struct code_source *b,
			     struct span name, struct ranking *out)
{
	const struct code_source *const pair[] = { a, b };
	const struct span key = { (const uint8_t *)pair, sizeof(pair) };
	bool is_known = table_get(&scope->bundles, key);
	struct ranking *ranking = table_intern(&scope->bundles, key, sizeof(*ranking));

	if (!ranking)
		return -ENOMEM;
	if (!is_known)
		*ranking = copies_rank(a, b, name,
				       scope->subject ? subject_file(scope->subject) : NULL);
	*out = *ranking;
	return 0;
}

/* If a jar may be using what is replaced, it is safe to assume that it does. */
static bool is_favoured(const struct scope *scope, const struct candidate *candidate)
{
	return candidate->source == scope->favourite ||
	       replacement_of(scope->replacements, candidate->source);
}

static int rank(struct scope *scope, struct candidate *a, struct candidate *b, struct span name,
		struct ranking *out)
{
	/* A package may ship a bundle of what it depends on, so its own jars have no head start. */
	bool is_mixed = (a->closeness > 0) != (b->closeness > 0);
	int favour = is_favoured(scope, b) - is_favoured(scope, a);
	int r;

	*out = (struct ranking){ is_mixed ? 0 : b->is_chosen - a->is_chosen, true };
	if (out->order != 0)
		return 0;
	out->order = favour;
	if (digest_equal(a->source->digest, b->source->digest))
		return 0;
	r = count_lacks(scope, a);
	if (r >= 0)
		r = count_lacks(scope, b);
	out->order = COMPARE(a->lacks, b->lacks);
	if (out->order == 0 && !is_mixed)
		out->order = b->closeness - a->closeness;
	if (r >= 0 && out->order == 0)
		r = rank_as_libraries(scope, a->source, b->source, name, out);
	if (out->is_clear)
		return r;
	if (goes_with_used(scope, a->source) != goes_with_used(scope, b->source))
		*out = (struct ranking){ goes_with_used(scope, a->source) ? -1 : 1, true };
	else if (favour != 0 || is_mixed)
		out->order = favour != 0 ? favour : b->closeness - a->closeness;
	return r;
}

static int open_candidate(struct scope *scope, const struct provider *provider,
			  struct candidate **out)
{
	struct code_source *source;
	int r = loader_jar(scope->loader, provider->file, &source);

	if (r < 0)
		return r;
	*out = candidate_of(scope, source);
	return *out ? 0 : -ENOMEM;
}

static bool is_chosen(const struct scope *scope, const struct provider *provider)
{
	const struct candidate *known =
		table_get(&scope->candidates, span_of(provider->file->path));

	return known ? known->is_chosen
		     : strings_search(scope->libraries->given, provider->file->path);
}

static bool is_chosen_one(const struct provider *provider, const struct provider *previous,
			  const void *scope)
{
	(void)previous;
	return is_chosen(scope, provider);
}

/* A preferred file is ahead of all that come after it. */
static bool is_in_the_running(const struct provider *provider, const struct provider *previous,
			      const void *data)
{
	(void)provider;
	(void)data;
	return !previous || !previous->file->preferred;
}

static bool is_indexed(const struct provider *provider, const struct provider *previous,
		       const void *data)
{
	(void)previous;
	(void)data;
	return !provider->file->is_unlisted;
}

/* A package that declares what is replaced is taken to use it. */
static bool is_old(const struct provider *provider, const struct provider *previous,
		   const void *scope)
{
	const struct replacement *replacement =
		replacement_recorded(((const struct scope *)scope)->replacements, provider->file);

	(void)previous;
	return replacement && !replacement->place;
}

/* What needs no jar to be opened. A jar that a package keeps to itself is the last resort. */
static void narrow(const struct scope *scope, struct need *need)
{
	struct providers *providers = &need->providers;
	bool any_chosen = false, any_indexed = false, any_old = false, any_given = false;

	providers_filter(providers, is_in_the_running, NULL);
	for (size_t i = 0; i < providers->count; i++) {
		any_old |= is_old(&providers->items[i], NULL, scope);
		any_given |=
			strings_search(scope->libraries->given, providers->items[i].file->path);
		any_chosen |= is_chosen(scope, &providers->items[i]);
		any_indexed |= is_indexed(&providers->items[i], NULL, NULL);
	}
	if (any_old && !any_given && need->distance < DISTANCE_INDIRECT)
		providers_filter(providers, is_old, scope);
	else if (any_chosen && (need->distance != DISTANCE_OWN || any_given))
		providers_filter(providers, is_chosen_one, scope);
	else if (any_indexed && scope->libraries->packages && need->distance >= DISTANCE_INDIRECT)
		providers_filter(providers, is_indexed, NULL);
}

static int find_rivals(struct scope *scope, struct need *need, struct candidate *best)
{
	for (size_t i = 0; !best->is_chosen && i < need->providers.count; i++) {
		struct ranking ranking;
		struct candidate *other;
		int r = open_candidate(scope, &need->providers.items[i], &other);

		if (r < 0)
			return r;
		r = rank(scope, best, other, need->name, &ranking);
		if (r >= 0 && !ranking.is_clear)
			r = code_sources_add(&need->rivals, other->source);
		if (r < 0)
			return r;
	}
	return 0;
}

int choice_make(struct scope *scope, struct need *need, struct code_source **out)
{
	struct candidate *best = NULL;

	narrow(scope, need);
	for (size_t i = 0; i < need->providers.count; i++) {
		struct ranking ranking = { .order = 1 };
		struct candidate *next;
		int r = open_candidate(scope, &need->providers.items[i], &next);

		if (r >= 0 && best)
			r = rank(scope, best, next, need->name, &ranking);
		if (r < 0)
			return r;
		if (ranking.order > 0)
			best = next;
	}
	if (!best)
		return 0;
	*out = best->source;
	return scope->subject ? find_rivals(scope, need, best) : 0;
}
