#include "linkage/scope.h"

#include "linkage/copies.h"

enum {
	MAX_DEPTH = 32 /* of the subject's own superclasses, in search of a member */
};

struct naming {
	struct scope *scope;
	const struct parsed_class *user;
};

static int decide(struct scope *scope, struct need *need, struct code_source *source)
{
	bool is_new = false;

	need->is_decided = true;
	need->source = source;
	if (!scope->subject || !source)
		return 0;
	/* The subject has been opened apart from the libraries. */
	if (digest_equal(source->digest, subject_file(scope->subject)->digest) && source->real)
		need->source = scope->subject->parts.items[0];
	if (need_is_external(scope, need) && choice_note(scope, source, &is_new) < 0)
		return -ENOMEM;
	return is_new && !need->is_undeclared ? code_sources_add(&scope->used, source) : 0;
}

static struct code_source *find_in_subject(const struct scope *scope, struct span name)
{
	struct code_source *source =
		scope->subject ? table_get(&scope->subject->owners, name) : NULL;

	return source ? source : code_sources_find(&scope->class_path, name);
}

static int find_winner(const struct scope *scope, const struct stage *stage, struct need *need,
		       struct code_source **source)
{
	_cleanup_providers_ struct providers found = { 0 };
	int r = loader_providers(scope->loader, need->name, &found);

	for (size_t i = 0; r >= 0 && i < found.count; i++) {
		const struct recorded_file *file = found.items[i].file;

		need->rank = file->rank;
		if (stage_has(stage, file))
			return loader_jar(scope->loader, file, source);
	}
	return r;
}

/*
 * The other jar of an upload to which the class NAME has moved from that of LOSER, if whoever
 * installs the one gets the other. *OUT is NULL otherwise.
 */
static int find_moved(const struct scope *scope, const struct replacement *loser, struct span name,
		      struct code_source **out)
{
	const struct replacements *replacements = scope->replacements;
	_cleanup_free_ uint8_t *distances = NULL;

	*out = NULL;
	for (size_t i = 0; loser->owner && !*out && i < replacements->count; i++) {
		const struct replacement *other = &replacements->items[i];

		if (!other->owner || !other->new_jar || !code_source_find(other->new_jar, name) ||
		    copies_share_a_class(loser->new_jar, other->new_jar))
			continue;
		if (!distances)
			distances = packages_distances(scope->libraries->packages, loser->owner,
						       SIDE_AFTER);
		if (!distances)
			return -ENOMEM;
		if (distances[other->owner->index] <= DISTANCE_DEPENDS)
			*out = other->new_jar;
	}
	return 0;
}

/* An upgrade changes no choice, so that a stray copy of the old class cannot hide a break. */
static int find_as_before(const struct scope *scope, struct need *need, struct code_source **out)
{
	const struct need *earlier = scope_earlier(scope, need->name);
	const struct replacement *replacement;
	struct code_source *source;
	bool is_lost;

	if (!earlier || !need_is_external(scope->before, earlier))
		return 0;
	replacement = replacement_of(scope->replacements, earlier->source);
	source = replacement ? replacement->new_jar : earlier->source;
	if (replacement && !code_source_find(source, need->name)) {
		if (find_moved(scope, replacement, need->name, &source) < 0)
			return -ENOMEM;
	} else if (earlier->providers.count == 0) {
		return 0;
	}
	if (!source)
		return 0;
	if (sight_has_lost(scope, earlier, source, &is_lost) < 0)
		return -ENOMEM;
	if (!is_lost) {
		need->is_undeclared = earlier->is_undeclared;
		*out = source;
	}
	return 0;
}

static int find_in_stage(struct scope *scope, const struct stage *stage, struct need *need,
			 struct code_source **source)
{
	int r;

	switch (stage->kind) {
	case STAGE_JARS:
		*source = table_get(&stage->classes, need->name);
		return 0;
	case STAGE_DATABASES:
		return find_winner(scope, stage, need, source);
	case STAGE_BEST:
		r = find_as_before(scope, need, source);
		if (r >= 0 && !*source)
			r = loader_providers(scope->loader, need->name, &need->providers);
		return r < 0 ? r : sight_narrow(scope, need);
	default:
		if (stage->kind == STAGE_SUBJECT || !scope->is_listed)
			*source = find_in_subject(scope, need->name);
		return 0;
	}
}

/* Decides it, or else leaves its providers for a choice. No class path adds to a module's package.
 */
static int look_up(struct scope *scope, struct need *need)
{
	const struct loader *loader = scope->loader;
	const struct module_package *package =
		loader->layer ? boot_layer_find(loader->layer, need->name) : NULL;
	bool is_reserved = class_is_reserved(need->name);
	struct code_source *source = NULL;
	int r = 0;

	if (package) {
		need->module = package->module;
		need->in_jdk = !package->source;
		return decide(scope, need,
			      package->source && code_source_find(package->source, need->name)
				      ? package->source
				      : NULL);
	}
	need->in_jdk = !loader->layer &&
		       (is_reserved || jdk_package_of(scope->libraries->jdk, need->name));
	for (size_t i = 0;
	     r >= 0 && !is_reserved && !need->in_jdk && !source && i < loader->stages.count; i++)
		r = find_in_stage(scope, &loader->stages.items[i], need, &source);
	return r < 0 || need->providers.count > 0 ? r : decide(scope, need, source);
}

static int add_need(struct scope *scope, struct span name, struct need **out)
{
	struct need **slot;

	*out = table_intern(&scope->by_name, name, sizeof(**out));
	if (!*out || (*out)->name.data)
		return *out ? 0 : -ENOMEM;
	(*out)->name = (struct span){ (const uint8_t *)(*out + 1), name.size };
	slot = ARRAY_ADD(&scope->needs);
	if (!slot)
		return -ENOMEM;
	*slot = *out;
	return look_up(scope, *out);
}

/* If it MAY_WAIT, a choice that would be a guess is left open. */
static int settle(struct scope *scope, struct need *need, bool may_wait)
{
	struct code_source *source = NULL;
	int r;

	if (need->is_decided)
		return 0;
	need->rivals.count = 0;
	r = choice_make(scope, need, &source);
	if (r < 0 || (may_wait && need->rivals.count > 0))
		return r;
	r = source && scope->subject ? sight_confirm(scope, need, &source) : 0;
	return r < 0 ? r : decide(scope, need, source);
}

int scope_find(struct scope *scope, struct span name, const struct need **out)
{
	struct need *need;
	int r = add_need(scope, name, &need);

	*out = need;
	return r < 0 ? r : settle(scope, need, false);
}

static int add_named(void *data, struct span name)
{
	const struct naming *naming = data;
	struct need *need;
	int r = add_need(naming->scope, name, &need);

	if (r >= 0 && !need->user)
		need->user = naming->user;
	return r;
}

/* The class outside the subject that MEMBER has to be found in, or nothing. */
static struct span outside_owner(const struct subject *subject, const struct member_ref *member)
{
	struct span name = member->owner;

	for (int depth = 0; depth < MAX_DEPTH; depth++) {
		const struct code_source *part = table_get(&subject->owners, name);
		const struct class_body *body;

		if (!part)
			return name;
		body = &code_source_find(part, name)->parsed->body;
		if (code_source_find(part, name)->parsed->damage ||
		    class_body_find(body, member->name, member->descriptor))
			break;
		name = body->super;
	}
	return span_of("");
}

static int add_member(void *data, const struct member_ref *member)
{
	struct scope *scope = data;
	struct need *need = table_get(&scope->by_name, outside_owner(scope->subject, member));
	struct member_ref *added;

	if (!need || need->is_decided || need->providers.count == 0)
		return 0;
	added = ARRAY_ADD(&need->members);
	if (added)
		*added = *member;
	return added ? 0 : -ENOMEM;
}

static int compare_needs(const void *left, const void *right)
{
	const struct need *a = *(const struct need *const *)left;
	const struct need *b = *(const struct need *const *)right;

	if (a->distance != b->distance)
		return COMPARE(a->distance, b->distance);
	return a->providers.count != b->providers.count
		       ? COMPARE(a->providers.count, b->providers.count)
		       : span_compare(a->name, b->name);
}

/* The nearest, and those with the fewest providers, go first, so that what is forced settles the
 * rest. */
static int settle_named(struct scope *scope)
{
	const struct subject *subject = scope->subject;
	bool has_choice = false;
	int r = 0;

	scope->named_count = scope->needs.count;
	ARRAY_SORT(&scope->needs, compare_needs);
	for (size_t i = 0; i < scope->named_count; i++)
		has_choice |= scope->needs.items[i]->providers.count > 1;
	for (size_t i = 0; has_choice && r >= 0 && i < subject->classes.count; i++)
		if (!subject->classes.items[i].entry->parsed->damage)
			r = class_data_members(&subject->classes.items[i].entry->parsed->data,
					       add_member, scope);
	for (int round = 0; round < 2; round++)
		for (size_t i = 0; r >= 0 && i < scope->named_count; i++)
			r = settle(scope, scope->needs.items[i], round == 0);
	return r;
}

int scope_open(struct scope *scope, enum edges edges)
{
	const struct subject *subject = scope->subject;
	int r = sight_open(scope);

	for (size_t i = 0; r >= 0 && edges != EDGES_NONE && i < subject->classes.count; i++) {
		const struct parsed_class *class = subject->classes.items[i].entry->parsed;
		struct naming naming = { scope, class };
		struct cause cause;

		if (!class->damage)
			r = class_data_refs(&class->data, edges_role(edges), add_named, &naming,
					    &cause);
	}
	return r < 0 ? r : settle_named(scope);
}

struct sifting {
	struct scope *scope;
	const struct class_set *wanted;
	const struct subject_class *class;
};

/* It ends the walk with -EAGAIN at a class whose place depends on the subject's other classes. */
static int add_if_wanted(void *data, struct span name)
{
	const struct sifting *sifting = data;
	struct need *need;
	int r;

	if (!class_set_has(sifting->wanted, name))
		return 0;
	r = add_need(sifting->scope, name, &need);
	if (r < 0 || need->user)
		return r;
	if (!need->is_decided &&
	    (need->providers.count > 1 || need->distance == DISTANCE_UNDECLARED))
		return -EAGAIN;
	r = class_entry_parse(sifting->class->part, sifting->class->entry);
	need->user = sifting->class->entry->parsed;
	return r < 0 || !need->user->damage ? r : -EAGAIN;
}

int scope_open_some(struct scope *scope, const struct class_set *wanted, bool *is_enough)
{
	const struct subject *subject = scope->subject;
	_cleanup_buffer_ struct buffer bytes = { 0 };
	int r = sight_open(scope);

	for (size_t i = 0; r >= 0 && i < subject->classes.count; i++) {
		const struct subject_class *class = &subject->classes.items[i];
		_cleanup_class_data_ struct class_data data = { 0 };
		struct cause cause;

		r = code_source_open_class(class->part, &class->entry->stored, &bytes, &data,
					   &cause);
		if (r >= 0)
			r = class_data_refs(&data, NAME_DESCRIBED, add_if_wanted,
					    &(struct sifting){ scope, wanted, class }, &cause);
		else if (r != -ENOMEM)
			r = -EAGAIN;
	}
	*is_enough = r != -EAGAIN;
	return r == -EAGAIN ? 0 : r < 0 ? r : settle_named(scope);
}

void scope_release(struct scope *scope)
{
	for (size_t i = 0; i < scope->needs.count; i++) {
		struct need *need = scope->needs.items[i];

		providers_release(&need->providers);
		free(need->members.items);
		free(need->rivals.items);
	}
	free(scope->needs.items);
	strings_release(&scope->dead_ends);
	free(scope->distances);
	code_sources_release(&scope->class_path);
	code_sources_release(&scope->used);
	code_sources_release(&scope->unlisted);
	table_release(&scope->absent);
	table_destroy(&scope->by_name, free);
	choice_release(scope);
}

bool need_is_external(const struct scope *scope, const struct need *need)
{
	return need->source && need->source != table_get(&scope->subject->owners, need->name);
}
