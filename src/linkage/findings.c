#include "linkage/findings.h"

#include "base/text.h"

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = { "broken", "absent", "possible" };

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

int findings_add(struct findings *findings, enum verdict verdict, const struct subject_class *class,
		 const struct failure *failure, const char *provider)
{
	struct finding *added = ARRAY_ADD(findings);

	if (!added)
		return -ENOMEM;
	if (!provider && failure->provider)
		provider = failure->provider->path;
	*added = (struct finding){
		.verdict = verdict,
		.error = failure->error,
		.jar = strdup(class->part->path),
		.class = class_name_text(class->entry->name),
		.target = target_text(&failure->target),
		.provider = provider ? strdup(provider) : NULL,
		.why = failure->why,
	};
	return added->jar && added->class && added->target && (added->provider || !provider)
		       ? 0
		       : -ENOMEM;
}

static void finding_release(struct finding *finding)
{
	free(finding->jar);
	free(finding->class);
	free(finding->target);
	free(finding->provider);
}

/* PREVIOUS is the last one kept, or NULL. */
static void drop(struct findings *findings,
		 bool (*is_unwanted)(const struct finding *finding, const struct finding *previous,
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

static bool is_repeat(const struct finding *finding, const struct finding *previous,
		      const void *data)
{
	(void)data;
	return previous && compare_references(finding, previous) == 0;
}

void findings_settle(struct findings *findings)
{
	ARRAY_SORT(findings, compare_with_verdicts);
	drop(findings, is_repeat, NULL);
}

static bool is_among(const struct finding *finding, const struct finding *previous,
		     const void *data)
{
	const struct findings *others = data;
	const struct finding *other = ARRAY_FIND(others, finding, compare_references);

	(void)previous;
	return other &&
	       (other->verdict != VERDICT_POSSIBLE || finding->verdict == VERDICT_POSSIBLE);
}

void findings_subtract(struct findings *findings, const struct findings *others)
{
	drop(findings, is_among, others);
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

	if (order == 0)
		order = strcmp(a->target, b->target);
	return order != 0 ? order : compare_references(a, b);
}

static bool is_absent_again(const struct finding *finding, const struct finding *previous,
			    const void *data)
{
	(void)data;
	return previous && previous->verdict == VERDICT_ABSENT &&
	       finding->verdict == VERDICT_ABSENT && streq(finding->jar, previous->jar) &&
	       streq(finding->target, previous->target);
}

void findings_order(struct findings *findings)
{
	ARRAY_SORT(findings, compare_for_reading);
	drop(findings, is_absent_again, NULL);
}

void findings_release(struct findings *findings)
{
	for (size_t i = 0; i < findings->count; i++)
		finding_release(&findings->items[i]);
	free(findings->items);
	*findings = (struct findings){ 0 };
}
