#include "linkage/guards.h"

#include "base/text.h"
#include "linkage/resolve.h"

enum {
	MAX_PLUG_IN_DEPTH = 16
};

enum class_state {
	CLASS_UNSEEN,
	CLASS_GUARDED, /* so far, only a guard is known to lead to it */
	CLASS_REQUIRED,
};

struct guard_search {
	const struct subject *subject;
	struct table *required;
	struct table states; /* of the subject's classes */
	ARRAY(const struct parsed_class *) queue;
	/* Whether CLASS is guarded too, now that a guarded class uses it. */
	bool (*is_guarded)(const struct parsed_class *class, const struct parsed_class *user);
	enum class_state state; /* that the walk gives to what it reaches */
	const struct parsed_class *from;
};

static void guard_search_release(struct guard_search *search)
{
	table_destroy(&search->states, free);
	free(search->queue.items);
}

static bool has_main(const struct parsed_class *class)
{
	return class_body_find(&class->body, span_of("main"), span_of(MAIN_DESCRIPTOR));
}

/* A main class catches the error around the whole program too, in order to say why it stops. */
bool use_is_guarded(const struct parsed_class *class, const struct class_use *use)
{
	return use_may_lack_class(use) &&
	       !(code_source_find(class->source, use->member.owner) && has_main(class));
}

static const struct parsed_class *own_class(const struct guard_search *search, struct span name)
{
	const struct code_source *part = table_get(&search->subject->owners, name);
	const struct parsed_class *class = part ? code_source_find(part, name)->parsed : NULL;

	return class && !class->damage ? class : NULL;
}

static int mark(struct guard_search *search, const struct parsed_class *class,
		enum class_state limit)
{
	enum class_state *state = table_intern(&search->states, class->body.name, sizeof(*state));
	const struct parsed_class **added;

	if (!state || *state > limit)
		return state ? 0 : -ENOMEM;
	*state = search->state;
	added = ARRAY_ADD(&search->queue);
	if (added)
		*added = class;
	return added ? 0 : -ENOMEM;
}

static int reach(void *data, struct span name)
{
	struct guard_search *search = data;
	const struct parsed_class *class = own_class(search, name);

	if (class && search->state == CLASS_GUARDED)
		return search->is_guarded(class, search->from) ? mark(search, class, CLASS_UNSEEN)
							       : 0;
	if (class)
		return mark(search, class, CLASS_GUARDED);
	return search->state == CLASS_GUARDED || name.size == 0 || table_get(search->required, name)
		       ? 0
		       : table_put(search->required, name, (void *)search->from);
}

/*
 * Reflection loads the types of a class's members, and the verifier may load both sides of a use.
 */
static int visit_unguarded(const struct parsed_class *class, class_ref_fn *visit, void *data)
{
	int r = visit(data, class->body.super);

	for (size_t i = 0; r >= 0 && i < class->body.interfaces.count; i++)
		r = visit(data, class_list_at(&class->body, class->body.interfaces, i));
	for (size_t i = 0; i < class->body.members.count; i++)
		for (struct span rest = class->body.members.items[i].descriptor;
		     r >= 0 && rest.size > 0;)
			r = visit(data, type_take(&rest).name);
	for (size_t i = 0; r >= 0 && i < class->uses.count; i++) {
		const struct class_use *use = &class->uses.items[i];

		if (use_is_guarded(class, use) || use->kind == USE_CAST)
			continue;
		r = visit(data, use->member.owner);
		if (r >= 0 && use->kind < OP_GETSTATIC)
			r = visit(data, use->other);
	}
	return r;
}

static int follow_queue(struct guard_search *search)
{
	int r = 0;

	while (r >= 0 && search->queue.count > 0) {
		search->from = search->queue.items[--search->queue.count];
		r = visit_unguarded(search->from, reach, search);
	}
	return r;
}

/* First come the classes that the marked ones lead to, and then all that the others lead to. */
static int find_required(struct guard_search *search)
{
	const struct subject *subject = search->subject;
	int r = follow_queue(search);

	search->state = CLASS_REQUIRED;
	for (size_t i = 0; r >= 0 && i < subject->classes.count; i++) {
		const struct parsed_class *class = subject->classes.items[i].entry->parsed;

		r = class->damage ? 0 : mark(search, class, CLASS_UNSEEN);
		if (r >= 0)
			r = follow_queue(search);
	}
	return r;
}

/* Anyone may use a public class, whoever does so inside the jar. */
static bool is_hidden(const struct parsed_class *class, const struct parsed_class *user)
{
	(void)user;
	return !(class->body.flags & ACC_PUBLIC);
}

int guards_find_required(const struct subject *subject, struct table *required)
{
	_cleanup_(guard_search_release) struct guard_search search = { subject, required,
								       .is_guarded = is_hidden,
								       .state = CLASS_GUARDED };
	int r = 0;

	for (size_t i = 0; i < subject->classes.count; i++) {
		const struct parsed_class *class = subject->classes.items[i].entry->parsed;

		for (size_t j = 0; r >= 0 && !class->damage && j < class->uses.count; j++) {
			const struct class_use *use = &class->uses.items[j];
			const struct parsed_class *used =
				use_is_guarded(class, use) ? own_class(&search, use->member.owner)
							   : NULL;

			if (used && used != class)
				r = mark(&search, used, CLASS_UNSEEN);
		}
	}
	return r < 0 ? r : find_required(&search);
}

/* The programs that load the classes of others. */
static const struct host {
	const char *classes; /* the start of the names of all that it brings */
	/* The rest of the names that a plug-in extends. One that ends with a slash is a package. */
	const char *parents[4];
} hosts[] = {
	{ "org/apache/tools/", { "ant/Task", "ant/taskdefs/", "ant/types/" } },
	{ "org/osgi/framework/", { "BundleActivator" } },
	{ "javax/servlet/",
	  { "http/HttpServlet", "GenericServlet", "Filter", "ServletContextListener" } },
	{ "jakarta/servlet/",
	  { "http/HttpServlet", "GenericServlet", "Filter", "ServletContextListener" } },
	{ "junit/", { "framework/TestCase" } },
	{ "org/gradle/api/", { "Plugin", "DefaultTask" } },
};

static bool is_host_parent(const struct host *host, struct span name)
{
	if (!span_starts_with(name, host->classes))
		return false;
	name = span_slice(name, strlen(host->classes), name.size);
	for (size_t i = 0; i < ARRAY_SIZE(host->parents) && host->parents[i]; i++)
		if ((ends_with(host->parents[i], "/") ? span_starts_with
						      : span_is)(name, host->parents[i]))
			return true;
	return false;
}

static bool is_plug_in(const struct guard_search *search, const struct parsed_class *class,
		       const struct host *host)
{
	for (unsigned depth = 0; class && !has_main(class) && depth < MAX_PLUG_IN_DEPTH; depth++) {
		const struct class_body *body = &class->body;

		if (is_host_parent(host, body->super))
			return true;
		for (size_t i = 0; i < body->interfaces.count; i++)
			if (is_host_parent(host, class_list_at(body, body->interfaces, i)))
				return true;
		class = own_class(search, body->super);
	}
	return false;
}

static bool is_helper(const struct parsed_class *class, const struct parsed_class *user)
{
	return span_equal(class_package(class->body.name), class_package(user->body.name)) &&
	       !has_main(class);
}

static int is_only_host(const struct subject *subject, const struct host *host, bool *answer)
{
	_cleanup_table_ struct table required = { 0 };
	_cleanup_(guard_search_release) struct guard_search search = { subject, &required,
								       .is_guarded = is_helper,
								       .state = CLASS_GUARDED };
	int r = 0;

	for (size_t i = 0; r >= 0 && i < subject->classes.count; i++) {
		const struct parsed_class *class = subject->classes.items[i].entry->parsed;

		if (!class->damage && is_plug_in(&search, class, host))
			r = mark(&search, class, CLASS_UNSEEN);
	}
	*answer = search.queue.count > 0;
	if (r >= 0 && *answer)
		r = find_required(&search);
	for (size_t i = 0; i < required.capacity; i++)
		*answer &= !required.slots[i].value ||
			   !span_starts_with(required.slots[i].key, host->classes);
	return r;
}

int guards_find_hosts(const struct subject *subject, unsigned *found)
{
	*found = 0;
	for (size_t i = 0; i < ARRAY_SIZE(hosts); i++) {
		bool is_host;

		if (is_only_host(subject, &hosts[i], &is_host) < 0)
			return -ENOMEM;
		*found |= (unsigned)is_host << i;
	}
	return 0;
}

bool hosts_have_class(unsigned found, struct span class)
{
	for (size_t i = 0; i < ARRAY_SIZE(hosts); i++)
		if ((found & 1U << i) && span_starts_with(class, hosts[i].classes))
			return true;
	return false;
}
