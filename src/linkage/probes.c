#include "linkage/probes.h"

#include "java/link-error.h"

struct probe_reader {
	struct probes *probes;
	struct span tester;
};

static int add_probe(const struct probe_reader *reader, struct span spelled)
{
	_cleanup_free_ char *name = class_name_internal(spelled);
	struct probe *added;

	if (!name)
		return -ENOMEM;
	if (span_starts_with(span_of(name), "java/") ||
	    code_source_find(reader->probes->jar, span_of(name)))
		return 0;
	added = ARRAY_ADD(&reader->probes->all);
	if (added)
		*added = (struct probe){ TAKE_PTR(name), reader->tester };
	return added ? 0 : -ENOMEM;
}

static int add_if_class(void *reader, struct span text)
{
	return text_names_class(text) ? add_probe(reader, text) : 0;
}

static int read_class(struct probes *probes, struct span name, const struct parsed_class *class)
{
	struct probe_reader reader = { probes, name };
	struct class_uses own = { 0 };
	const struct class_uses *uses = class->uses.count > 0 ? &class->uses : &own;
	struct cause cause;
	int r = class_data_texts(&class->data, add_if_class, &reader);

	if (uses == &own && class_data_uses(&class->data, &class->body, &own, &cause) == -ENOMEM)
		r = -ENOMEM;
	for (size_t i = 0; r >= 0 && i < uses->count; i++)
		if (uses->items[i].caught & 1U << LINK_NO_CLASS)
			r = add_probe(&reader, uses->items[i].member.owner);
	free(own.items);
	return r;
}

int probes_read(struct probes *probes, struct libraries *libraries, const struct code_source *jar)
{
	int r = 0;

	probes->jar = jar;
	for (size_t i = 0; r >= 0 && i < jar->classes.count; i++) {
		struct parsed_class *class;

		r = libraries_class(libraries, jar, jar->classes.items[i].name, &class);
		if (r >= 0 && !class->damage)
			r = read_class(probes, jar->classes.items[i].name, class);
	}
	return r;
}

void probes_release(struct probes *probes)
{
	for (size_t i = 0; i < probes->all.count; i++)
		free(probes->all.items[i].name);
	free(probes->all.items);
}

static bool is_within(struct span package, struct span outer)
{
	return outer.size > 0 && package.size >= outer.size &&
	       span_equal(span_slice(package, 0, outer.size), outer) &&
	       (package.size == outer.size || package.data[outer.size] == '/');
}

/* A test may be for a part of the library that is in another jar, as a back end of SLF4J is. */
static bool is_of_library(struct span probed, const struct probed_use *use)
{
	struct span package = class_package(probed);

	if (is_within(package, class_package(use->missing)) ||
	    is_within(class_package(use->missing), package))
		return true;
	for (; use->library && package.size > 0; package = class_package(package))
		if (table_get(&use->library->packages, package))
			return true;
	return false;
}

static int names_any(const struct probes *probes, struct libraries *libraries, struct span name,
		     const struct class_set *classes, bool *answer)
{
	struct parsed_class *class;
	int r = libraries_class(libraries, probes->jar, name, &class);

	*answer |=
		r >= 0 && class && !class->damage && class_set_is_named_by(classes, &class->data);
	return r;
}

struct parent_list {
	const struct code_source *jar;
	struct class_set classes;
};

static int add_if_own(void *data, struct span name)
{
	struct parent_list *parents = data;

	return code_source_find(parents->jar, name) ? class_set_add(&parents->classes, name) : 0;
}

static int is_picked(const struct probes *probes, struct libraries *libraries, struct span name,
		     const struct class_set *testers, bool *answer)
{
	struct parent_list parents = { .jar = probes->jar };
	struct parsed_class *class;
	int r = libraries_class(libraries, probes->jar, name, &class);

	if (r >= 0 && class && !class->damage)
		r = class_data_parents(&class->data, add_if_own, &parents);
	for (size_t i = 0; r >= 0 && !*answer && i < probes->all.count; i++)
		if (class_set_has(testers, probes->all.items[i].tester))
			r = names_any(probes, libraries, probes->all.items[i].tester,
				      &parents.classes, answer);
	class_set_release(&parents.classes);
	return r;
}

int probes_guard(const struct probes *probes, struct scope *scope, const struct probed_use *use,
		 bool *answer)
{
	_cleanup_class_set_ struct class_set testers = { 0 };
	int r = 0;

	*answer = false;
	for (size_t i = 0; r >= 0 && i < probes->all.count; i++) {
		const struct probe *probe = &probes->all.items[i];
		const struct need *need = NULL;

		if (is_of_library(span_of(probe->name), use))
			r = scope_find(scope, span_of(probe->name), &need);
		if (r >= 0 && need && (need_is_missing(need) || need->is_undeclared))
			r = class_set_add(&testers, probe->tester);
	}
	if (testers.hashes.count == 0)
		return r;
	for (size_t i = 0; r >= 0 && !*answer && i < use->way.count; i++)
		r = names_any(probes, scope->libraries, use->way.items[i], &testers, answer);
	return r < 0 || *answer || use->way.count == 1
		       ? r
		       : is_picked(probes, scope->libraries, use->way.items[0], &testers, answer);
}
