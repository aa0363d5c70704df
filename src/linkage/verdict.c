/* How sure it is that a failure hurts. */
#include "base/text.h"
#include "java/jar-path.h"
#include "java/jdk-history.h"
#include "linkage/checker.h"

/* Whether a multi-release jar has replaced its outer class, and left it behind. */
static bool is_left_behind(const struct checker *checker)
{
	struct span rest = checker->class;
	const struct class_entry *own = code_source_find(checker->part, rest);
	const struct class_entry *outer = code_source_find(checker->part, span_split(&rest, '$'));

	return own && outer && span_starts_with(outer->stored.name, JAR_VERSIONS) &&
	       !span_starts_with(own->stored.name, JAR_VERSIONS);
}

/* A library that is not there at all may be optional, unless the program cannot start without, or a
 * jar of its Class-Path is lost. */
int checker_is_certain(const struct checker *checker, const struct need *missing, bool *answer)
{
	struct scope *scope = checker->hierarchy.scope;
	const struct jdk_modules *old_jdk = scope->libraries->old_jdk;
	_cleanup_code_sources_ struct code_sources sources = { 0 };
	int r = 0;

	*answer = missing->module || scope->has_lost_jar ||
		  jdk_package_of(scope->libraries->jdk, missing->name) ||
		  class_was_of_jdk(missing->name) ||
		  (old_jdk && jdk_package_of(old_jdk, missing->name)) ||
		  span_equal(checker->class, buffer_span(&checker->main_class));
	if (!*answer)
		r = sight_package(scope, class_package(missing->name), DISTANCE_UNDECLARED,
				  &sources);
	*answer |= sources.count > 0;
	return r;
}

static int add_owner(const struct scope *scope, const struct code_source *source,
		     struct strings *names)
{
	const struct package *owner;

	if (loader_owner(scope->loader, source->path, &owner) < 0)
		return -ENOMEM;
	return !owner || strings_contain(names, owner->name) ? 0 : strings_add(names, owner->name);
}

/* Has the last finding name the packages that have what is MISSING, if that is undeclared. */
static int add_remedy(struct findings *findings, const struct scope *scope,
		      const struct need *missing)
{
	struct finding *finding = findings_last(findings);
	_cleanup_strings_ struct strings names = { 0 };
	_cleanup_buffer_ struct buffer why = { 0 };
	int r;

	if (!missing || !missing->is_undeclared)
		return 0;
	r = add_owner(scope, missing->source, &names);
	for (size_t i = 0; r >= 0 && i < missing->rivals.count; i++)
		r = add_owner(scope, missing->rivals.items[i], &names);
	for (size_t i = 0; i < names.count; i++)
		buffer_printf(&why, "%s%s", i > 0 ? " or " : "needs a dependency on ",
			      names.items[i]);
	if (names.count == 0)
		buffer_append(&why, span_of("is only in a jar that nothing leads to"));
	if (r < 0 || why.failed)
		return -ENOMEM;
	free(finding->why);
	finding->why = (char *)TAKE_PTR(why.data);
	finding->provider = strdup(missing->source->path);
	finding->remedy = names.count > 0 ? strdup(names.items[0]) : NULL;
	return finding->provider && (finding->remedy || names.count == 0) ? 0 : -ENOMEM;
}

int checker_report(struct checker *checker, const struct failure *failure, uint16_t caught)
{
	enum verdict verdict = failure->is_retired ? VERDICT_THROWS : VERDICT_BROKEN;
	bool certain = true;
	int r = 0;

	if ((caught & 1U << failure->error) || failure->is_optional || is_left_behind(checker))
		verdict = VERDICT_POSSIBLE;
	else if (failure->missing && failure->missing->is_undeclared)
		verdict = VERDICT_UNDECLARED;
	else if (failure->missing)
		r = checker_is_certain(checker, failure->missing, &certain);
	if (r >= 0)
		r = findings_add(checker->findings, certain ? verdict : VERDICT_ABSENT,
				 checker->part, checker->class, failure);
	return r < 0 ? r
		     : add_remedy(checker->findings, checker->hierarchy.scope, failure->missing);
}

int checker_report_if_called(struct checker *checker, const struct failure *failure,
			     struct span declarer, struct open_call **call)
{
	const struct scope *scope = checker->hierarchy.scope;
	const struct jdk_package *of_jdk = jdk_package_of(scope->libraries->jdk, declarer);
	int r = findings_add(checker->findings, VERDICT_POSSIBLE, checker->part, checker->class,
			     failure);

	*call = r < 0 ? NULL : malloc(sizeof(**call));
	if (!*call)
		return -ENOMEM;
	findings_last(checker->findings)->call = *call;
	**call = (struct open_call){ .jdk_module = of_jdk ? of_jdk->module : NULL,
				     .real = strdup(subject_file(scope->subject)->real),
				     .package = scope->package };
	return (*call)->real ? 0 : -ENOMEM;
}
