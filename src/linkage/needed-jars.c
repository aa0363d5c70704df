#include "linkage/needed-jars.h"

#include "base/text.h"
#include "java/jar-path.h"

/* Services that the JDK loads for a program that never names them. */
static const struct {
	const char *user;
	const char *service;
} implied_services[] = {
	{ "java.nio.file.FileSystems", "java.nio.file.spi.FileSystemProvider" },
	{ "java.sql.DriverManager", "java.sql.Driver" },
	{ "javax.imageio.ImageIO", "javax.imageio.spi.ImageReaderSpi" },
	{ "javax.imageio.ImageIO", "javax.imageio.spi.ImageWriterSpi" },
	{ "javax.script.ScriptEngineManager", "javax.script.ScriptEngineFactory" },
};

static struct needed_jar *find_jar(const struct needed_jars *needed,
				   const struct code_source *source)
{
	for (size_t i = 0; source && i < needed->jars.count; i++)
		if (digest_equal(needed->jars.items[i]->source->digest, source->digest))
			return needed->jars.items[i];
	return NULL;
}

/* REASON and FROM may be NULL. */
static int add_jar(struct needed_jars *needed, const struct code_source *source, uint64_t rank,
		   const char *reason, const struct need *from)
{
	struct needed_jar *jar = malloc(sizeof(*jar));
	struct needed_jar **slot = jar ? ARRAY_ADD(&needed->jars) : NULL;

	if (!slot) {
		free(jar);
		return -ENOMEM;
	}
	*slot = jar;
	*jar = (struct needed_jar){ source, rank, reason ? strdup(reason) : NULL,
				    .needed_by = from ? class_name_text(from->name) : NULL };
	return (reason && !jar->reason) || (from && !jar->needed_by) ? -ENOMEM : 0;
}

/* Takes the jars of the needs from FIRST on. */
static int add_jars(struct needed_jars *needed, size_t first)
{
	int r = 0;

	for (size_t i = first; r >= 0 && i < needed->scope.needs.count; i++) {
		const struct need *need = needed->scope.needs.items[i];
		_cleanup_free_ char *name = NULL;

		if (!need->source || find_jar(needed, need->source))
			continue;
		name = class_name_text(need->name);
		r = name ? add_jar(needed, need->source, need->rank + needed->given, name,
				   need->cause)
			 : -ENOMEM;
	}
	return r;
}

/* Either may be NULL. */
static int note_use(const struct needed_jars *needed, const struct code_source *user,
		    const struct code_source *used)
{
	struct needed_jar *jar = find_jar(needed, user), *other = find_jar(needed, used);

	if (!jar || !other || jar == other || code_sources_contain(&jar->uses, other->source))
		return 0;
	return code_sources_add(&jar->uses, (struct code_source *)other->source);
}

struct service_search {
	struct needed_jars *needed;
	const struct need *from;
};

static int add_provider(void *data, struct span name)
{
	const struct service_search *search = data;
	size_t count = search->needed->scope.needs.count;
	const struct need *need;
	int r = walk_add(&search->needed->scope, search->from, name, &need);

	if (r < 0 || add_jars(search->needed, count) < 0)
		return r < 0 ? r : -ENOMEM;
	return note_use(search->needed, search->from->source, need->source);
}

static int add_providers(struct service_search search, const struct code_source *source,
			 const char *service)
{
	struct cause cause = { "" };
	int r = 0;

	for (size_t i = 0; r >= 0 && i < source->services.count; i++)
		if (span_is(source->services.items[i].name, service))
			r = code_source_providers(source, &source->services.items[i], add_provider,
						  &search, &cause);
	return r < 0 && cause.text[0]
		       ? log_cause(search.needed->loader.libraries->ctx, r, source->path, &cause)
		       : r;
}

/* Any class may be a service, and then every jar that offers it is needed. */
static int add_service(struct needed_jars *needed, const struct need *from, const char *service)
{
	const struct service_search search = { needed, from };
	struct libraries *libraries = needed->loader.libraries;
	_cleanup_free_ char *file = text_format(JAR_SERVICES "%s", service);
	_cleanup_providers_ struct providers found = { 0 };
	const struct need *user = from->source ? from : from->cause;
	int r = file ? 0 : -ENOMEM;

	if (file && strings_search(&needed->offered, service))
		r = search_name(libraries->ctx, libraries->path, file, &found);
	for (size_t i = 0; r >= 0 && i < needed->given; i++)
		r = add_providers(search, needed->jars.items[i]->source, service);
	for (size_t i = 0; r >= 0 && i < found.count; i++) {
		struct code_source *source;

		r = libraries_jar(libraries, found.items[i].file, &source);
		if (r >= 0 && !find_jar(needed, source))
			r = add_jar(needed, source, found.items[i].file->rank + needed->given, file,
				    from);
		if (r >= 0 && user)
			r = note_use(needed, user->source, source);
		if (r >= 0)
			r = add_providers(search, source, service);
	}
	return r;
}

/* The JDK parses XML and compiles by itself, so another provider of these is never needed. */
static bool has_default_provider(const char *name)
{
	return starts_with(name, "javax.xml.") || starts_with(name, "org.xml.") ||
	       starts_with(name, "javax.tools.");
}

static int add_services(struct needed_jars *needed, const struct need *need)
{
	_cleanup_free_ char *name = class_name_text(need->name);
	int r = name ? 0 : -ENOMEM;

	if (name && !(need->in_jdk && has_default_provider(name)))
		r = add_service(needed, need, name);
	for (size_t i = 0; r >= 0 && i < ARRAY_SIZE(implied_services); i++)
		if (streq(name, implied_services[i].user))
			r = add_service(needed, need, implied_services[i].service);
	return r;
}

int needed_jars_open(struct needed_jars *needed, struct libraries *libraries,
		     const struct strings *given, enum given_place place)
{
	int r;

	needed->loader.libraries = libraries;
	needed->scope = scope_of(&needed->loader, NULL);
	r = place == GIVEN_LAST ? loader_add_stage(&needed->loader, STAGE_DATABASES) : 0;
	for (size_t i = 0; r >= 0 && i < given->count; i++) {
		struct code_source *source = NULL;

		r = loader_add_file(&needed->loader, given->items[i], &source);
		if (r >= 0)
			r = add_jar(needed, source, needed->given++, NULL, NULL);
	}
	return r < 0 || place == GIVEN_LAST ? r
					    : loader_add_stage(&needed->loader, STAGE_DATABASES);
}

/* Few classes are services, so one search for them all saves a probe for nearly each class. */
static int list_services(struct needed_jars *needed)
{
	const struct libraries *libraries = needed->loader.libraries;
	_cleanup_providers_ struct providers found = { 0 };
	int r = search_prefix(libraries->ctx, libraries->path, JAR_SERVICES, &found);

	for (size_t i = 0; r >= 0 && i < found.count; i++)
		r = strings_add(&needed->offered, found.items[i].name + strlen(JAR_SERVICES));
	strings_sort(&needed->offered);
	return r;
}

static int follow(struct needed_jars *needed, const struct need *need)
{
	size_t count = needed->scope.needs.count;
	_cleanup_code_sources_ struct code_sources used = { 0 };
	int r = walk_follow(&needed->scope, need, EDGES_NEEDED, &used);

	if (r >= 0)
		r = add_jars(needed, count);
	for (size_t i = 0; r >= 0 && i < used.count; i++)
		r = note_use(needed, need->source, used.items[i]);
	return r;
}

static int compare_ranks(const void *a, const void *b)
{
	return COMPARE((*(struct needed_jar *const *)a)->rank,
		       (*(struct needed_jar *const *)b)->rank);
}

int needed_jars_complete(struct needed_jars *needed, bool services)
{
	struct scope *scope = &needed->scope;
	int r = services ? list_services(needed) : 0;

	for (size_t i = 0; r >= 0 && i < needed->given; i++)
		r = walk_add_all(scope, needed->jars.items[i]->source);
	if (r >= 0)
		r = add_jars(needed, 0);
	for (size_t i = 0; r >= 0 && i < scope->needs.count; i++) {
		const struct need *need = scope->needs.items[i];

		r = follow(needed, need);
		if (r >= 0 && services && !need_is_missing(need))
			r = add_services(needed, need);
	}
	ARRAY_SORT(&needed->jars, compare_ranks);
	return r;
}

void needed_jars_release(struct needed_jars *needed)
{
	for (size_t i = 0; i < needed->jars.count; i++) {
		free(needed->jars.items[i]->reason);
		free(needed->jars.items[i]->needed_by);
		free(needed->jars.items[i]->uses.items);
		free(needed->jars.items[i]);
	}
	free(needed->jars.items);
	strings_release(&needed->offered);
	scope_release(&needed->scope);
	loader_release(&needed->loader);
}
