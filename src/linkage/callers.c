#include "linkage/callers.h"

#include "base/mutex.h"
#include "base/parallel.h"
#include "base/text.h"
#include "linkage/calls.h"

/* A jar or a module of the JDK. */
struct caller {
	const char *real; /* NULL for the JDK */
	unsigned sides;
	struct call_keys keys;
};

struct waiting {
	ARRAY(struct open_call *) calls;
};

struct call_search {
	struct callers *callers;
	struct libraries *libraries;
	struct findings *findings;
	bool is_one_path;    /* any jar of the path may meet any other's objects */
	struct table wanted; /* the open calls, by each of their keys */
	struct strings jars; /* those still to be read */
	struct jimage image;
	ARRAY(const struct jimage_module *) modules; /* likewise */
};

static int read_subject(const struct callers *callers, const struct subject *subject,
			struct caller *caller)
{
	const struct replacement *replacement =
		replacement_of(callers->loader->replacements, subject_file(subject));

	caller->real = libraries_real(callers->loader->libraries, subject_file(subject)->real);
	caller->sides = !replacement                           ? BOTH_SIDES
			: subject == &replacement->new_subject ? SIDE_AFTER
							       : SIDE_BEFORE;
	return caller->real ? calls_of_subject(subject, &caller->keys) : -ENOMEM;
}

static void caller_release(struct caller *caller)
{
	free(caller->keys.items);
}

int callers_note(struct callers *callers, const struct subject *subject)
{
	_cleanup_(caller_release) struct caller caller = { 0 };
	const char *real = libraries_real(callers->loader->libraries, subject_file(subject)->path);
	struct caller *kept;

	if (!real || read_subject(callers, subject, &caller) < 0)
		return -ENOMEM;
	LOCK_SCOPE(&callers->mutex);
	/* A new jar may have the old one's path, and goes by that less its slash. */
	kept = table_intern(&callers->by_path,
			    span_of(caller.sides == SIDE_AFTER ? caller.real + 1 : real),
			    sizeof(*kept));
	if (!kept)
		return -ENOMEM;
	caller_release(kept);
	*kept = caller;
	caller = (struct caller){ 0 };
	return 0;
}

static void drop_caller(void *caller)
{
	caller_release(caller);
	free(caller);
}

void callers_release(struct callers *callers)
{
	table_destroy(&callers->by_path, drop_caller);
}

static void drop_waiting(void *data)
{
	free(((struct waiting *)data)->calls.items);
	free(data);
}

static void call_search_release(struct call_search *search)
{
	table_destroy(&search->wanted, drop_waiting);
	strings_release(&search->jars);
	jimage_close(&search->image);
	free(search->modules.items);
}

/* Whether another caller could change its verdict. What was there before is news only if the call
 * is. */
static bool is_open(const struct open_call *call)
{
	return call && !call->only_own &&
	       call->called == (call->was_there ? SIDE_AFTER : call->called & SIDE_BEFORE);
}

/* DISTANCES are from the caller's package, or NULL. */
static bool can_meet(const struct call_search *search, const char *real, const uint8_t *distances,
		     const struct open_call *call)
{
	if (real && streq(real, call->real))
		return true;
	if (call->only_own || !real || search->is_one_path)
		return !call->only_own;
	for (size_t i = 0; i < call->seen.count; i++)
		if (call->seen.items[i]->real && streq(call->seen.items[i]->real, real))
			return true;
	return distances && call->package && distances[call->package->index] != DISTANCE_UNDECLARED;
}

static int distances_from(const struct call_search *search, const char *real, uint8_t **distances)
{
	const struct packages *packages = search->libraries->packages;
	const struct package *owner = packages && real ? packages_owner(packages, real) : NULL;

	if (owner && !*distances)
		*distances = packages_distances(packages, owner, SIDE_AFTER);
	return owner && !*distances ? -ENOMEM : 0;
}

static int match(struct call_search *search, const struct caller *caller)
{
	_cleanup_free_ uint8_t *distances = NULL;

	LOCK_SCOPE(&search->callers->mutex);
	for (size_t i = 0; i < caller->keys.count; i++) {
		const struct waiting *waiting =
			table_get(&search->wanted, span_of_number(&caller->keys.items[i]));

		if (waiting && distances_from(search, caller->real, &distances) < 0)
			return -ENOMEM;
		for (size_t j = 0; waiting && j < waiting->calls.count; j++) {
			struct open_call *call = waiting->calls.items[j];

			if (call->called != BOTH_SIDES &&
			    can_meet(search, caller->real, distances, call))
				call->called |= caller->sides;
		}
	}
	return 0;
}

static int want(struct call_search *search, struct open_call *call)
{
	for (size_t i = 0; call && i < call->keys.count; i++) {
		struct waiting *waiting = table_intern(
			&search->wanted, span_of_number(&call->keys.items[i]), sizeof(*waiting));
		struct open_call **added = waiting ? ARRAY_ADD(&waiting->calls) : NULL;

		if (!added)
			return -ENOMEM;
		*added = call;
	}
	return 0;
}

static int add_seen(struct strings *jars, const struct code_sources *sources)
{
	for (size_t i = 0; i < sources->count; i++)
		if (sources->items[i]->real && strings_add(jars, sources->items[i]->real) < 0)
			return -ENOMEM;
	return 0;
}

static int add_if_relevant(struct call_search *search, const char *path)
{
	const char *real = libraries_real(search->libraries, path);
	const struct caller *known =
		real ? table_get(&search->callers->by_path, span_of(real)) : NULL;
	_cleanup_free_ uint8_t *distances = NULL;

	if (!real || (!known && distances_from(search, real, &distances) < 0))
		return -ENOMEM;
	for (size_t i = 0; !known && i < search->findings->count; i++) {
		const struct open_call *call = search->findings->items[i].call;

		if (is_open(call) && can_meet(search, real, distances, call))
			return strings_add(&search->jars, real);
	}
	return 0;
}

static bool any_is_open(const struct call_search *search)
{
	LOCK_SCOPE(&search->callers->mutex);
	for (size_t i = 0; i < search->findings->count; i++)
		if (is_open(search->findings->items[i].call))
			return true;
	return false;
}

static int read_jar(void *data, size_t index)
{
	struct call_search *search = data;
	_cleanup_subject_ struct subject subject = { 0 };
	_cleanup_(caller_release) struct caller caller = { 0 };
	struct cause cause;
	int r;

	if (!any_is_open(search))
		return 0;
	r = subject_open(search->libraries, search->jars.items[index], SUBJECT_NAMES, &subject,
			 &cause);
	if (r < 0)
		return r == -ENOMEM ? r : 0;
	return read_subject(search->callers, &subject, &caller) < 0 ? -ENOMEM
								    : match(search, &caller);
}

static int search_jars(struct call_search *search)
{
	_cleanup_strings_ struct strings jars = { 0 };
	int r = 0;

	for (size_t i = 0; r >= 0 && i < search->findings->count; i++) {
		const struct open_call *call = search->findings->items[i].call;

		if (is_open(call))
			r = add_seen(&jars, &call->seen);
	}
	if (r < 0 || !any_is_open(search))
		return r;
	r = loader_list_jars(search->callers->loader, &jars);
	strings_sort(&jars);
	for (size_t i = 0; r >= 0 && i < jars.count; i++)
		r = add_if_relevant(search, jars.items[i]);
	strings_sort(&search->jars);
	return r < 0 ? r
		     : parallel_for(search->libraries->ctx, "Reading jars", search->jars.count,
				    read_jar, search);
}

static int read_module(void *data, size_t index)
{
	struct call_search *search = data;
	_cleanup_(caller_release) struct caller caller = { .sides = BOTH_SIDES };

	return calls_of_module(&search->image, search->modules.items[index], &caller.keys) < 0
		       ? -ENOMEM
		       : match(search, &caller);
}

/* Whether MODULE declares one of the methods, or if it is not to be DECLARER, can use that one. */
static bool is_concerned(const struct call_search *search, const struct java_module *module,
			 bool is_declarer)
{
	for (size_t i = 0; i < search->findings->count; i++) {
		const struct open_call *call = search->findings->items[i].call;

		if (!is_open(call) || !call->jdk_module)
			continue;
		if (is_declarer && span_is(module->info.name, call->jdk_module))
			return true;
		FOR_EACH_CLAUSE (required, &module->info, CLAUSE_REQUIRES)
			if (!is_declarer && span_is(required->name, call->jdk_module))
				return true;
	}
	return false;
}

static int search_jdk(struct call_search *search, bool is_declarer)
{
	const struct module_set *resolved = &search->callers->loader->layer->resolved;
	const struct jdk_modules *jdk = search->libraries->jdk;
	struct cause cause;

	search->modules.count = 0;
	for (size_t i = 0; i < resolved->count; i++) {
		_cleanup_free_ char *name = span_dup(resolved->items[i]->info.name);
		const struct jimage_module **added;
		int r = 0;

		if (resolved->items[i]->form != MODULE_IN_IMAGE ||
		    !is_concerned(search, resolved->items[i], is_declarer))
			continue;
		if (search->image.modules.count == 0)
			r = jimage_open(&search->image, jdk->file.bytes, JIMAGE_ALL, &cause);
		if (r < 0)
			return log_cause(search->libraries->ctx, r, jdk->path, &cause);
		added = name ? ARRAY_ADD(&search->modules) : NULL;
		if (!added)
			return -ENOMEM;
		*added = jimage_module(&search->image, name);
	}
	return parallel_for(search->libraries->ctx, NULL, search->modules.count, read_module,
			    search);
}

/* Gives the finding its verdict. */
static bool is_no_news(struct finding *finding, const struct finding *previous, const void *data)
{
	const struct open_call *call = finding->call;

	(void)previous;
	(void)data;
	if (call && (call->was_there ? call->called == SIDE_AFTER : call->called & SIDE_AFTER))
		finding->verdict = VERDICT_BROKEN;
	return call && finding->verdict != VERDICT_BROKEN && (call->was_there || call->only_own);
}

int callers_settle(struct callers *callers, struct findings *findings)
{
	_cleanup_(call_search_release) struct call_search search = {
		callers, callers->loader->libraries, findings,
		.is_one_path = !loader_has(callers->loader, STAGE_BEST)
	};
	int r = 0;

	for (size_t i = 0; r >= 0 && i < findings->count; i++)
		r = want(&search, findings->items[i].call);
	if (r < 0 || search.wanted.count == 0)
		return r;
	for (size_t i = 0; r >= 0 && i < callers->by_path.capacity; i++)
		if (callers->by_path.slots[i].value)
			r = match(&search, callers->by_path.slots[i].value);
	if (r >= 0)
		r = search_jdk(&search, true);
	if (r >= 0)
		r = search_jars(&search);
	if (r >= 0)
		r = search_jdk(&search, false);
	if (r >= 0)
		findings_drop(findings, is_no_news, NULL);
	return r;
}
