#include "linkage/findings.h"

#include "base/text.h"

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[VERDICT_COUNT] = { "broken",  "throws", "undeclared",
							  "unknown", "absent", "possible" };

	return names[verdict];
}

static char *target_text(const struct member_ref *target)
{
	_cleanup_free_ char *owner = class_name_text(target->owner);
	_cleanup_buffer_ struct buffer text = { 0 };

	if (!owner || target->name.size == 0)
		return TAKE_PTR(owner);
	buffer_printf(&text, "%s.", owner);
	utf8_append_modified(&text, target->name);
	buffer_append(&text, span_of(is_method(target->descriptor) ? "" : ":"));
	utf8_append_modified(&text, target->descriptor);
	return text.failed ? NULL : (char *)TAKE_PTR(text.data);
}

static char *why_text(const struct failure *failure)
{
	_cleanup_free_ char *parent = NULL;

	if (failure->parent.size == 0)
		return strdup(failure->why);
	parent = class_name_text(failure->parent);
	return parent ? text_format("%s %s", failure->why, parent) : NULL;
}

int findings_add(struct findings *findings, enum verdict verdict, const struct code_source *jar,
		 struct span class, const struct failure *failure)
{
	struct finding *added = ARRAY_ADD(findings);

	if (!added)
		return -ENOMEM;
	*added = (struct finding){
		.verdict = verdict,
		.error = failure->error,
		.jar = strdup(jar->path),
		.class = class_name_text(class),
		.target = target_text(&failure->target),
		.provider = failure->provider ? strdup(failure->provider->path) : NULL,
		.why = why_text(failure),
	};
	return added->jar && added->class && added->target && added->why &&
			       (added->provider || !failure->provider)
		       ? 0
		       : -ENOMEM;
}

int findings_add_unknown(struct findings *findings, const struct code_source *file,
			 struct span target, enum link_error error, const char *why)
{
	struct finding *added;

	if (findings_add(findings, VERDICT_UNKNOWN, file, span_of("-"),
			 &(struct failure){ error, { .owner = span_of("-") }, .why = why }) < 0)
		return -ENOMEM;
	added = findings_last(findings);
	free(added->target);
	added->target = span_dup(target);
	return added->target ? 0 : -ENOMEM;
}

static void finding_release(struct finding *finding)
{
	free(finding->jar);
	free(finding->class);
	free(finding->target);
	free(finding->provider);
	free(finding->why);
	free(finding->remedy);
	if (finding->call) {
		free(finding->call->keys.items);
		free(finding->call->real);
		code_sources_release(&finding->call->seen);
	}
	free(finding->call);
}

void findings_drop(struct findings *findings,
		   bool (*is_unwanted)(struct finding *finding, const struct finding *previous,
				       const void *data),
		   const void *data)
{
	size_t kept = 0;

	for (size_t i = 0; i < findings->count; i++) {
		if (is_unwanted(&findings->items[i], kept > 0 ? &findings->items[kept - 1] : NULL,
				data))
			finding_release(&findings->items[i]);
		else
			findings->items[kept++] = findings->items[i];
	}
	findings->count = kept;
}

static int compare_references(const void *left, const void *right)
{
	const struct finding *a = left;
	const struct finding *b = right;
	int order = strcmp(a->class, b->class);

	if (order == 0)
		order = strcmp(a->target, b->target);
	return order != 0 ? order : COMPARE(a->error, b->error);
}

static int compare_with_verdicts(const void *left, const void *right)
{
	const struct finding *a = left;
	const struct finding *b = right;
	int order = compare_references(a, b);

	if (order == 0)
		order = COMPARE(a->verdict, b->verdict);
	return order != 0 ? order : strcmp(a->why, b->why);
}

static bool is_repeat(struct finding *finding, const struct finding *previous, const void *data)
{
	(void)data;
	return previous && compare_references(finding, previous) == 0;
}

void findings_settle(struct findings *findings)
{
	ARRAY_SORT(findings, compare_with_verdicts);
	findings_drop(findings, is_repeat, NULL);
}

bool findings_equal(const struct findings *one, const struct findings *other)
{
	for (size_t i = 0; i < MIN(one->count, other->count); i++)
		if (compare_references(&one->items[i], &other->items[i]) != 0 ||
		    one->items[i].verdict != other->items[i].verdict)
			return false;
	return one->count == other->count;
}

/* OTHER may be NULL. */
static bool is_covered(struct finding *finding, const struct finding *other)
{
	/* The call may be what is new. */
	if (other && other->call && finding->call) {
		finding->call->was_there = true;
		return false;
	}
	return other &&
	       (other->verdict != VERDICT_POSSIBLE || finding->verdict == VERDICT_POSSIBLE);
}

static bool is_among(struct finding *finding, const struct finding *previous, const void *data)
{
	const struct findings *others = data;

	(void)previous;
	return is_covered(finding, ARRAY_FIND(others, finding, compare_references));
}

void findings_subtract(struct findings *findings, const struct findings *others)
{
	findings_drop(findings, is_among, others);
}

/* As strcmp(), but the digits after a dollar sign do not count. */
static int compare_unnumbered(const char *a, const char *b)
{
	for (bool is_nested = false;; is_nested |= *a == '$', a++, b++) {
		a += is_nested ? strspn(a, "0123456789") : 0;
		b += is_nested ? strspn(b, "0123456789") : 0;
		if (*a != *b || !*a)
			return COMPARE(*a, *b);
	}
}

static int compare_renumbered(const void *left, const void *right)
{
	const struct finding *a = left;
	const struct finding *b = right;
	int order = compare_unnumbered(a->class, b->class);

	if (order == 0)
		order = strcmp(a->target, b->target);
	return order != 0 ? order : COMPARE(a->error, b->error);
}

static bool is_renumbered(struct finding *finding, const struct finding *previous, const void *data)
{
	const struct findings *others = data;

	(void)previous;
	return is_covered(finding, ARRAY_FIND(others, finding, compare_renumbered));
}

void findings_subtract_renumbered(struct findings *findings, struct findings *others)
{
	ARRAY_SORT(others, compare_renumbered);
	findings_drop(findings, is_renumbered, others);
}

int findings_take(struct findings *findings, struct findings *more)
{
	while (more->count > 0) {
		struct finding *added = ARRAY_ADD(findings);

		if (!added)
			return -ENOMEM;
		*added = more->items[--more->count];
	}
	return 0;
}

static int compare_for_reading(const void *left, const void *right)
{
	const struct finding *a = left;
	const struct finding *b = right;
	int order =
		a->verdict != b->verdict ? COMPARE(a->verdict, b->verdict) : strcmp(a->jar, b->jar);

	if (order == 0 && a->verdict == VERDICT_UNDECLARED)
		order = strcmp(a->provider, b->provider);
	if (order == 0)
		order = strcmp(a->target, b->target);
	return order != 0 ? order : compare_with_verdicts(a, b);
}

static bool is_said_already(struct finding *finding, const struct finding *previous,
			    const void *data)
{
	(void)data;
	if (!previous || previous->verdict != finding->verdict ||
	    !streq(finding->jar, previous->jar))
		return false;
	if (finding->verdict == VERDICT_POSSIBLE && finding->call)
		return false;
	if (finding->verdict == VERDICT_UNDECLARED)
		return streq(finding->provider, previous->provider);
	if (finding->verdict == VERDICT_ABSENT ||
	    (finding->verdict == VERDICT_BROKEN && finding->error == LINK_SECURITY))
		return streq(finding->target, previous->target);
	return compare_references(finding, previous) == 0;
}

void findings_order(struct findings *findings)
{
	ARRAY_SORT(findings, compare_for_reading);
	findings_drop(findings, is_said_already, NULL);
}

void findings_release(struct findings *findings)
{
	for (size_t i = 0; i < findings->count; i++)
		finding_release(&findings->items[i]);
	free(findings->items);
	*findings = (struct findings){ 0 };
}
