/*
 * Of several providers, the right one is the first of: one that is preferred, one that is chosen
 * already, the one that lacks the fewest of the members used, and a library as against a bundle.
 * Anything else is ambiguous, and is settled by a guess.
 */
#include <ctype.h>

#include "base/path.h"
#include "linkage/scope.h"

enum {
	MAX_VISITS = 64,       /* of a class's parents, in search of one member */
	NAMESPACE_PARTS = 3,   /* org/objectweb/asm */
	CLEAR_DIFFERENCE = 20, /* in percent */
};

struct candidate {
	struct code_source *source;
	bool is_chosen;
	bool is_counted;
	size_t lacks; /* how many of the members that the subject uses */
};

/* How two candidates compare. Less than zero puts the first ahead. */
struct ranking {
	int order;
	bool is_clear;
};

static struct candidate *candidate_of(struct scope *scope, struct code_source *source)
{
	struct candidate *candidate =
		table_intern(&scope->candidates, span_of(source->path), sizeof(*candidate));

	if (candidate && !candidate->source) {
		candidate->source = source;
		candidate->is_chosen = strings_search(scope->libraries->given, source->path);
	}
	return candidate;
}

int choice_note(struct scope *scope, struct code_source *source)
{
	struct candidate *candidate = candidate_of(scope, source);

	if (!candidate)
		return -ENOMEM;
	candidate->is_chosen = true;
	return 0;
}

static void drop_candidate(void *data)
{
	const struct candidate *candidate = data;

	mapping_forget(&candidate->source->file);
	free(data);
}

void choice_release(struct scope *scope)
{
	table_destroy(&scope->candidates, drop_candidate);
	table_destroy(&scope->bundles, free);
}

struct member_search {
	struct libraries *libraries;
	const struct code_source *source;
	const struct member_ref *member;
	unsigned visits;
	bool found; /* or it may be in a parent that is in some other jar */
};

static int search_member(struct member_search *search, struct span name)
{
	const struct member_ref *member = search->member;
	bool in_jdk = jdk_package_of(search->libraries->jdk, name) || span_is(name, OBJECT_CLASS);
	struct parsed_class *class = NULL;
	struct cursor interfaces;
	int r;

	if (search->found || name.size == 0)
		return 0;
	r = libraries_class(search->libraries, in_jdk ? NULL : search->source, name, &class);
	if (r < 0 || !class || class->damage) {
		search->found = !class && !span_is(name, OBJECT_CLASS);
		return r;
	}
	search->found = ++search->visits > MAX_VISITS ||
			class_body_find(&class->body, member->name, member->descriptor);
	if (span_is(member->name, "<init>"))
		return 0;
	r = search_member(search, class->body.super);
	for (interfaces = cursor_be(class->body.interfaces);
	     r >= 0 && cursor_left(&interfaces) > 0;)
		r = search_member(
			search, classfile_named(&class->file, cursor_u16(&interfaces), POOL_CLASS));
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
			struct member_search search = { scope->libraries, candidate->source,
							.member = &need->members.items[j] };
			int r = search_member(&search, need->name);

			if (r < 0)
				return r;
			candidate->lacks += !search.found;
		}
	}
	return 0;
}

/* Whether BUNDLE has nearly all of LIBRARY, and a good part of other packages besides. */
static bool embeds(const struct code_source *bundle, const struct code_source *library)
{
	size_t shared = 0, other = 0;

	for (size_t i = 0; i < bundle->classes.count; i++) {
		struct span name = bundle->classes.items[i].name;

		shared += code_source_find(library, name) != NULL;
		other += !table_get(&library->packages, class_package(name));
	}
	return 100 * shared >= (100 - CLEAR_DIFFERENCE) * library->classes.count &&
	       100 * other >= CLEAR_DIFFERENCE * bundle->classes.count;
}

/* The percentage of its classes that are outside the namespace of the class NAME. */
static int foreign_share(const struct code_source *source, struct span name)
{
	struct span rest = class_package(name);
	size_t length = 0, foreign = 0;

	for (int i = 0; i < NAMESPACE_PARTS && rest.size > 0; i++)
		length += span_split(&rest, '/').size + 1;
	for (size_t i = 0; i < source->classes.count; i++) {
		struct span other = source->classes.items[i].name;

		foreign += other.size < length || memcmp(other.data, name.data, length) != 0;
	}
	return (int)(100 * foreign / MAX(1, source->classes.count));
}

/* What follows the first dash before a digit: -8.7.0.jar. */
static const char *version_of(const char *name)
{
	while (*name && !(name[0] == '-' && isdigit((uint8_t)name[1])))
		name++;
	return name;
}

/* How much a file is named like the subject: by its version above all, and by its first word. */
static int kinship(const struct scope *scope, const struct code_source *source)
{
	const char *own = path_name(subject_file(scope->subject)->path);
	const char *name = path_name(source->path);

	return 2 * (*version_of(own) && strcmp(version_of(own), version_of(name)) == 0) +
	       (strncmp(own, name, strcspn(own, "-") + 1) == 0);
}

/* Whether A has every class of B, and more. */
static bool extends(const struct code_source *a, const struct code_source *b)
{
	for (size_t i = 0; i < b->classes.count; i++)
		if (!code_source_find(a, b->classes.items[i].name))
			return false;
	return a->classes.count > b->classes.count;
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
	if (!is_known) {
		ranking->order = 100 * (embeds(a, b) - embeds(b, a));
		if (ranking->order == 0)
			ranking->order = foreign_share(a, name) - foreign_share(b, name);
		ranking->is_clear = abs(ranking->order) >= CLEAR_DIFFERENCE;
		if (!ranking->is_clear)
			ranking->order += 1000 * (kinship(scope, b) - kinship(scope, a)) +
					  100 * (extends(a, b) - extends(b, a));
	}
	*out = *ranking;
	return 0;
}

static int rank(struct scope *scope, struct candidate *a, struct candidate *b, struct span name,
		struct ranking *out)
{
	int r;

	*out = (struct ranking){ b->is_chosen - a->is_chosen, true };
	if (out->order != 0 || digest_equal(a->source->digest, b->source->digest))
		return 0;
	r = count_lacks(scope, a);
	if (r < 0)
		return r;
	r = count_lacks(scope, b);
	out->order = COMPARE(a->lacks, b->lacks);
	return r < 0 || out->order != 0 ? r
					: rank_as_libraries(scope, a->source, b->source, name, out);
}

static int open_candidate(struct scope *scope, const struct provider *provider,
			  struct candidate **out)
{
	struct code_source *source;
	int r = libraries_jar(scope->libraries, provider->file, &source);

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

/* What needs no jar to be opened. */
static void narrow(const struct scope *scope, struct providers *providers)
{
	bool any_chosen = false;

	providers_filter(providers, is_in_the_running, NULL);
	for (size_t i = 0; i < providers->count; i++)
		any_chosen |= is_chosen(scope, &providers->items[i]);
	if (any_chosen)
		providers_filter(providers, is_chosen_one, scope);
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

/* Whether a class that an upgrade has dropped is still there only as some bundle's private copy. */
static bool is_stray_copy(const struct scope *scope, const struct candidate *best, struct span name)
{
	return scope->before && table_get(&scope->before->by_name, name) && !best->is_chosen &&
	       foreign_share(best->source, name) > 100 - CLEAR_DIFFERENCE;
}

int choice_make(struct scope *scope, struct need *need, struct code_source **out)
{
	struct candidate *best = NULL;

	narrow(scope, &need->providers);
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
	if (!best || is_stray_copy(scope, best, need->name))
		return 0;
	*out = best->source;
	return find_rivals(scope, need, best);
}
