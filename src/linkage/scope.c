#include "linkage/scope.h"

#include "format/class-refs.h"

enum {
	MAX_DEPTH = 32 /* of the subject's own superclasses, in search of a member */
};

struct naming {
	struct scope *scope;
	const struct parsed_class *user;
};

static bool is_there(const struct provider *provider, const struct provider *previous,
		     const void *data)
{
	const struct scope *scope = data;
	struct digest digest = provider->file->identity.digest;

	(void)previous;
	for (size_t i = 0; scope->replacements && i < scope->replacements->count; i++) {
		const struct replacement *replacement = &scope->replacements->items[i];
		bool is_old = digest_equal(digest, replacement->old->identity.digest);
		bool is_new = digest_equal(digest, replacement->new->identity.digest);

		if (is_old != is_new)
			return is_new == (scope->before != NULL);
	}
	return true;
}

void scope_filter(const struct scope *scope, struct providers *found)
{
	providers_filter(found, is_there, scope);
}

/* Makes *SOURCE what it is on this side of the replacements. */
static int replace(const struct scope *scope, struct code_source **source)
{
	for (size_t i = 0; scope->before && i < scope->replacements->count; i++) {
		const struct replacement *replacement = &scope->replacements->items[i];

		if (digest_equal((*source)->digest, replacement->old->identity.digest))
			return libraries_jar(scope->libraries, replacement->new, source);
	}
	return 0;
}

static int decide(struct scope *scope, struct need *need, struct code_source *source)
{
	need->is_decided = true;
	need->source = source;
	return scope->subject && need_is_external(scope, need) ? choice_note(scope, source) : 0;
}

/* On a class path that the subject is part of, an earlier jar hides its classes too. */
static int find_hiding(struct scope *scope, struct need *need, struct code_source **source)
{
	const struct search_path *path = scope->libraries->path;
	struct digest own = subject_file(scope->subject)->digest;
	bool has_class_path = false;
	int r;

	for (size_t i = 0; i < path->count; i++)
		has_class_path |= path->items[i].in_memory && path->items[i].preference;
	if (!has_class_path)
		return 0;
	r = libraries_providers(scope->libraries, need->name, KIND_CLASS, &need->providers);
	scope_filter(scope, &need->providers);
	for (size_t i = 1; r >= 0 && i < need->providers.count; i++) {
		const struct recorded_file *first = need->providers.items[0].file;
		const struct recorded_file *file = need->providers.items[i].file;

		if (file->preferred && first->rank >> 32 == file->rank >> 32 &&
		    digest_equal(file->identity.digest, own) &&
		    !digest_equal(first->identity.digest, own))
			return libraries_jar(scope->libraries, first, source);
	}
	return r;
}

/* An upgrade changes no choice, so that a stray copy of the old class cannot hide a break. */
static int find_as_before(struct scope *scope, struct span name, struct code_source **out)
{
	const struct need *earlier =
		scope->before ? table_get(&scope->before->by_name, name) : NULL;
	struct code_source *source = earlier ? earlier->source : NULL;
	int r;

	if (!source || !need_is_external(scope->before, earlier))
		return 0;
	r = replace(scope, &source);
	if (r >= 0 && code_source_find(source, name))
		*out = source;
	return r;
}

static int find_in_subject(struct scope *scope, struct need *need, struct code_source **source)
{
	int r;

	*source = table_get(&scope->subject->owners, need->name);
	r = *source ? find_hiding(scope, need, source) : find_as_before(scope, need->name, source);
	for (size_t i = 0; !*source && i < scope->class_path.count; i++)
		if (code_source_find(scope->class_path.items[i], need->name))
			*source = scope->class_path.items[i];
	return r;
}

static int find_in_stage(struct scope *scope, const struct stage *stage, struct need *need,
			 struct code_source **source)
{
	int r;

	if (stage->kind == STAGE_SUBJECT)
		return find_in_subject(scope, need, source);
	*source = table_get(&stage->classes, need->name);
	if (stage->kind == STAGE_JARS)
		return 0;
	r = libraries_providers(scope->libraries, need->name, KIND_CLASS, &need->providers);
	scope_filter(scope, &need->providers);
	if (r < 0 || stage->kind == STAGE_BEST || need->providers.count == 0)
		return r;
	need->rank = need->providers.items[0].file->rank;
	return libraries_jar(scope->libraries, need->providers.items[0].file, source);
}

/* Decides it, or else leaves its providers for a choice. */
static int look_up(struct scope *scope, struct need *need)
{
	static const struct stage usual[] = { { .kind = STAGE_SUBJECT }, { .kind = STAGE_BEST } };
	const struct stage *stages = scope->loader ? scope->loader->stages.items : usual;
	size_t count = scope->loader ? scope->loader->stages.count : ARRAY_SIZE(usual);
	struct code_source *source = NULL;
	int r = 0;

	need->in_jdk = jdk_package_of(scope->libraries->jdk, need->name) ||
		       span_starts_with(need->name, "java/");
	for (size_t i = 0; r >= 0 && !need->in_jdk && !source && i < count; i++)
		r = find_in_stage(scope, &stages[i], need, &source);
	return r < 0 || (!source && need->providers.count > 0) ? r : decide(scope, need, source);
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

static int settle(struct scope *scope, struct need *need)
{
	struct code_source *source = NULL;
	int r;

	if (need->is_decided)
		return 0;
	r = choice_make(scope, need, &source);
	return r < 0 ? r : decide(scope, need, source);
}

int scope_find(struct scope *scope, struct span name, const struct need **out)
{
	struct need *need;
	int r = add_need(scope, name, &need);

	*out = need;
	return r < 0 ? r : settle(scope, need);
}

int scope_find_all(struct scope *scope, const struct code_source *source)
{
	const struct need *need;
	int r = 0;

	for (size_t i = 0; r >= 0 && i < source->classes.count; i++)
		r = scope_find(scope, source->classes.items[i].name, &need);
	return r;
}

struct following {
	struct scope *scope;
	const struct need *from;
	struct code_sources *used;
};

static int follow_name(void *data, struct span name)
{
	const struct following *following = data;
	size_t count = following->scope->needs.count;
	const struct need *need;
	int r = scope_find(following->scope, name, &need);

	if (r < 0)
		return r;
	if (following->scope->needs.count > count)
		following->scope->needs.items[count]->cause = following->from;
	if (!following->used || !need->source ||
	    code_sources_contain(following->used, need->source))
		return 0;
	return code_sources_add(following->used, need->source);
}

int scope_reach(struct scope *scope, const struct need *from, struct span name,
		const struct need **out)
{
	_cleanup_free_ char *internal = class_name_internal(name);
	int r = internal ? follow_name(&(struct following){ scope, from, NULL }, span_of(internal))
			 : -ENOMEM;

	return r < 0 ? r : scope_find(scope, span_of(internal), out);
}

static int follow_bytes(struct following *following, enum edges edges, struct span bytes,
			struct cause *cause)
{
	_cleanup_classfile_ struct classfile class = { 0 };
	int r = classfile_open(&class, bytes, cause);

	if (r >= 0 && edges == EDGES_NEEDED)
		return class_refs(&class, follow_name, following, cause);
	for (uint16_t i = 1; r >= 0 && i < class.pool_count; i++) {
		struct span name = classfile_named(&class, i, POOL_CLASS);

		if (class_name_valid(name, '/'))
			r = follow_name(following, name);
	}
	return r;
}

int scope_follow(struct scope *scope, const struct need *from, enum edges edges,
		 struct code_sources *used)
{
	const struct class_entry *entry =
		from->source ? code_source_find(from->source, from->name) : NULL;
	const struct context *ctx = scope->libraries->ctx;
	_cleanup_buffer_ struct buffer bytes = { 0 };
	struct cause cause = { "" };
	int r;

	if (!entry)
		return 0;
	r = code_source_read(from->source, &entry->stored, &bytes, &cause);
	if (r < 0 && edges == EDGES_NEEDED)
		return log_cause(ctx, r, from->source->path, &cause);
	if (r >= 0)
		r = follow_bytes(&(struct following){ scope, from, used }, edges,
				 buffer_span(&bytes), &cause);
	if (r >= 0 || r == -ENOMEM || !cause.text[0])
		return r;

	/* The JVM could not load it either, so it needs nothing. */
	log_warning(ctx, "%s: %.*s: %s", from->source->path, SPAN_ARGS(entry->stored.name),
		    cause.text);
	return 0;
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

static int add_members(struct scope *scope, const struct classfile *class)
{
	for (uint16_t i = 1; i < class->pool_count; i++) {
		uint8_t tag = classfile_tag(class, i);
		struct member_ref member, *added;
		struct need *need;

		if (tag < POOL_FIELD || tag > POOL_INTERFACE_METHOD)
			continue;
		member = classfile_member(class, i);
		need = table_get(&scope->by_name, outside_owner(scope->subject, &member));
		if (!need || need->is_decided || need->providers.count == 0)
			continue;
		added = ARRAY_ADD(&need->members);
		if (!added)
			return -ENOMEM;
		*added = member;
	}
	return 0;
}

static int compare_needs(const void *left, const void *right)
{
	const struct need *a = *(const struct need *const *)left;
	const struct need *b = *(const struct need *const *)right;

	return a->providers.count != b->providers.count
		       ? COMPARE(a->providers.count, b->providers.count)
		       : span_compare(a->name, b->name);
}

/* Those with the fewest providers go first, so that what is forced settles the rest. */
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
			r = add_members(scope, &subject->classes.items[i].entry->parsed->file);
	for (size_t i = 0; r >= 0 && i < scope->named_count; i++)
		r = settle(scope, scope->needs.items[i]);
	return r;
}

static int read_class_path(struct scope *scope)
{
	int r = libraries_class_path(scope->libraries, subject_file(scope->subject),
				     &scope->class_path);

	for (size_t i = 0; r >= 0 && i < scope->class_path.count; i++)
		r = replace(scope, &scope->class_path.items[i]);
	return r;
}

int scope_open(struct scope *scope)
{
	const struct subject *subject = scope->subject;
	int r = read_class_path(scope);

	for (size_t i = 0; r >= 0 && i < subject->classes.count; i++) {
		const struct parsed_class *class = subject->classes.items[i].entry->parsed;
		struct cause cause;

		if (!class->damage)
			r = class_refs_unchecked(&class->file, add_named,
						 &(struct naming){ scope, class }, &cause);
	}
	return r < 0 ? r : settle_named(scope);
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
	free(scope->class_path.items);
	table_destroy(&scope->by_name, free);
	choice_release(scope);
}

bool need_is_external(const struct scope *scope, const struct need *need)
{
	return need->source && need->source != table_get(&scope->subject->owners, need->name);
}

static bool has_package(const struct code_sources *sources, struct span package)
{
	for (size_t i = 0; i < sources->count; i++)
		if (table_get(&sources->items[i]->packages, package))
			return true;
	return false;
}

int scope_has_package(struct scope *scope, struct span name, bool *answer)
{
	*answer = jdk_package_of(scope->libraries->jdk, name) ||
		  has_package(&scope->subject->parts, class_package(name)) ||
		  has_package(&scope->class_path, class_package(name));
	return *answer ? 0 : libraries_have_package(scope->libraries, name, answer);
}
