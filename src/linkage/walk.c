#include "linkage/walk.h"

int walk_add_all(struct scope *scope, const struct code_source *source)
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

int walk_add(struct scope *scope, const struct need *from, struct span name,
	     const struct need **out)
{
	_cleanup_free_ char *internal = class_name_internal(name);
	int r = internal ? follow_name(&(struct following){ scope, from, NULL }, span_of(internal))
			 : -ENOMEM;

	return r < 0 ? r : scope_find(scope, span_of(internal), out);
}

static int follow_valid(void *following, struct span name)
{
	return class_name_valid(name, '/') ? follow_name(following, name) : 0;
}

int walk_follow(struct scope *scope, const struct need *from, enum edges edges,
		struct code_sources *used)
{
	const struct class_entry *entry =
		from->source ? code_source_find(from->source, from->name) : NULL;
	const struct context *ctx = scope->libraries->ctx;
	_cleanup_buffer_ struct buffer bytes = { 0 };
	_cleanup_class_data_ struct class_data class = { 0 };
	struct cause cause = { "" };
	int r;

	if (!entry)
		return 0;
	r = code_source_open_class(from->source, &entry->stored, &bytes, &class, &cause);
	if (r < 0 && r != NOT_A_CLASS && edges == EDGES_NEEDED)
		return log_cause(ctx, r, from->source->path, &cause);
	if (r >= 0)
		r = class_data_refs(&class, edges_role(edges), follow_valid,
				    &(struct following){ scope, from, used }, &cause);
	if (r >= 0 || r == -ENOMEM || !cause.text[0])
		return r;

	/* The JVM could not load it either, so it needs nothing. */
	log_warning(ctx, "%s: %.*s: %s", from->source->path, SPAN_ARGS(entry->stored.name),
		    cause.text);
	return 0;
}
