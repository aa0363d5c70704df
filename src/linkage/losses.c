#include "linkage/losses.h"

#include "base/path.h"
#include "base/text.h"
#include "java/jar-path.h"

struct entry_search {
	const struct loader *before, *after;
	const struct code_source *jar;
	struct findings *findings;
};

/* Another entry may lead to the new jar. */
static int check_entry(void *data, const struct class_path_url *url)
{
	const struct entry_search *search = data;
	_cleanup_code_sources_ struct code_sources closure = { 0 };
	const char *real = libraries_real(search->before->libraries, url->path);
	const struct replacement *replacement = replacement_at(search->after->replacements, real);
	struct code_source *new;
	struct cause cause;
	int r;

	if (!replacement || replacement->place)
		return real ? 0 : -ENOMEM;
	r = loader_open(search->after, url->path, &new, &cause);
	if (r != -ENOENT)
		return r == -ENOMEM ? r : 0;
	r = loader_closure(search->after, search->jar, NULL, &closure);
	if (r < 0 || code_sources_contain(&closure, replacement->new_jar))
		return r;
	return findings_add(search->findings, VERDICT_BROKEN, search->jar, span_of("Class-Path"),
			    &(struct failure){ LINK_NO_CLASS,
					       { .owner = span_of(path_name(url->path)) },
					       "is on the Class-Path, and is gone",
					       .provider = replacement->old_jar });
}

int losses_in_class_path(const struct loader *before, const struct loader *after,
			 const struct code_source *jar, struct findings *findings)
{
	return libraries_visit_class_path(before->libraries, jar->real, jar, check_entry,
					  &(struct entry_search){ before, after, jar, findings });
}

static int add_provider(void *providers, struct span line)
{
	return strings_take(providers, class_name_internal(line));
}

/* A file that cannot be read lists nothing, and is told of elsewhere. */
static int list_providers(const struct code_source *jar, const struct class_entry *service,
			  struct strings *providers)
{
	struct cause cause;

	return code_source_providers(jar, service, add_provider, providers, &cause) == -ENOMEM
		       ? -ENOMEM
		       : 0;
}

static bool lists_service(const struct code_source *jar, struct span name)
{
	for (size_t i = 0; i < jar->services.count; i++)
		if (span_equal(jar->services.items[i].name, name))
			return true;
	return false;
}

/* A service may have been renamed, or have got another provider. */
int losses_in_services(const struct replacement *replacement, struct findings *findings)
{
	const struct code_source *old = replacement->old_jar, *new = replacement->new_jar;
	_cleanup_strings_ struct strings listed = { 0 };
	int r = 0;

	for (size_t i = 0; r >= 0 && i < new->services.count; i++)
		r = list_providers(new, &new->services.items[i], &listed);
	strings_sort(&listed);
	for (size_t i = 0; r >= 0 && i < old->services.count; i++) {
		const struct class_entry *service = &old->services.items[i];
		_cleanup_strings_ struct strings lost = { 0 };

		if (!lists_service(new, service->name))
			r = list_providers(old, service, &lost);
		for (size_t j = 0; r >= 0 && j < lost.count; j++)
			if (code_source_find(new, span_of(lost.items[j])) &&
			    !strings_search(&listed, lost.items[j]))
				r = findings_add(
					findings, VERDICT_BROKEN, new, service->name,
					&(struct failure){ LINK_SERVICE,
							   { .owner = span_of(lost.items[j]) },
							   "is no longer listed as a provider",
							   .provider = new });
	}
	return r;
}

static int find_entry(void *data, const struct zip_entry *entry)
{
	return span_equal(entry->name, *(const struct span *)data) ? -EEXIST : 0;
}

int losses_in_versions(const struct replacement *replacement, struct findings *findings)
{
	const struct code_source *old = replacement->old_jar, *new = replacement->new_jar;
	bool is_still;
	int r = manifest_is_multi_release(buffer_span(&new->manifest), &is_still);

	for (size_t i = 0; r >= 0 && !is_still && i < old->classes.count; i++) {
		struct class_entry *class = &old->classes.items[i];

		if (span_starts_with(class->stored.name, JAR_VERSIONS) &&
		    code_source_walk(new, find_entry, &class->stored.name) == -EEXIST)
			return findings_add(
				findings, VERDICT_BROKEN, new, class->name,
				&(struct failure){
					LINK_NO_CLASS,
					{ .owner = class->name },
					"has a version for this Java, and its jar is no longer Multi-Release",
					.provider = new });
	}
	return r;
}

struct resource_search {
	struct table kept; /* by name */
	struct span lost;
};

/* The manifest and the services are judged by what they say. */
static bool is_resource(struct span name)
{
	return !text_any_of(
		       "META-INF/MANIFEST.MF META-INF/INDEX.LIST " JAR_SERVICES
		       " META-INF/DEPENDENCIES META-INF/LICENSE META-INF/NOTICE LICENSE NOTICE README",
		       span_starts_with, name) &&
	       !text_any_of("/ .class .java /package.html", span_ends_with, name) &&
	       !(jar_path_is_pom(name) && span_ends_with(name, ".xml")) &&
	       !jar_path_is_signature(name) && !jar_path_is_signature_block(name);
}

static int note_entry(void *data, const struct zip_entry *entry)
{
	struct table *kept = &((struct resource_search *)data)->kept;

	return table_get(kept, entry->name) ? 0 : table_put(kept, entry->name, kept);
}

static int find_lost_resource(void *data, const struct zip_entry *entry)
{
	struct resource_search *search = data;

	if (table_get(&search->kept, entry->name) || !is_resource(entry->name))
		return 0;
	search->lost = entry->name;
	return -EEXIST;
}

/* Gives -EEXIST if OLD has a resource that is neither in JARS nor in those of an earlier call. */
static int search_jars(struct resource_search *search, const struct code_source *old,
		       struct code_source *const *jars, size_t count)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < count; i++)
		r = code_source_walk(jars[i], note_entry, search);
	return r < 0 ? r : code_source_walk(old, find_lost_resource, search);
}

int losses_in_resources(const struct replacement *replacement, const struct code_sources *closure,
			struct findings *findings)
{
	const struct code_source *old = replacement->old_jar, *new = replacement->new_jar;
	struct resource_search search = { 0 };
	int r;

	if (!replacement->owner || replacement->is_removed)
		return 0;
	r = search_jars(&search, old, &replacement->new_jar, 1);
	if (r == -EEXIST)
		r = search_jars(&search, old, closure->items, closure->count);
	table_release(&search.kept);
	return r == -EEXIST ? findings_add_unknown(findings, new, search.lost, LINK_UNKNOWN,
						   "is a resource that is gone" TRY_IT)
			    : r;
}

/* Whether the package of the subject leads to any of the libraries. */
static int is_declared(const struct scope *scope, const struct native_binding *binding,
		       bool *answer)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && !*answer && i < binding->libraries.count; i++)
		r = native_is_declared(scope, binding->libraries.items[i].file, answer);
	return r;
}

/* A jar that is replaced too may know the new name, which library_names_check() sees to. */
int losses_of_library(const struct scope *after, const struct native_binding *binding,
		      const char **why)
{
	const struct replacement *replacement =
		replacement_recorded(after->replacements, binding->best);
	bool was_declared = false, stays_declared = false;

	if (is_declared(after->before, binding, &was_declared) < 0 ||
	    is_declared(after, binding, &stays_declared) < 0)
		return -ENOMEM;
	if (was_declared && !stays_declared)
		*why = "is in a library that its package no longer leads to";
	else if (replacement && replacement->is_renamed && after->subject == after->before->subject)
		*why = "is in a library that has lost its name";
	return 0;
}
