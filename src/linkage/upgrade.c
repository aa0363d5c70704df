#include "linkage/upgrade.h"

#include "base/text.h"
#include "linkage/check.h"
#include "linkage/copies.h"
#include "linkage/guards.h"
#include "linkage/library-names.h"
#include "linkage/losses.h"
#include "linkage/permissions.h"
#include "linkage/runtime.h"

/* Whether classes have moved from the old jar of one replacement to the new jar of another. */
static bool is_donor(const struct replacement *donor, const struct replacement *heir)
{
	return donor != heir && donor->old_jar &&
	       copies_share_a_class(donor->old_jar, heir->new_jar) &&
	       !copies_share_a_class(donor->new_jar, heir->new_jar);
}

static int find_change(struct upgrade *upgrade, size_t index)
{
	const struct replacement *all = upgrade->replacements->items;
	struct jar_change *change = &upgrade->changes[index];
	_cleanup_code_sources_ struct code_sources lost = { 0 };
	int r = loader_closure(&upgrade->own.before, all[index].old_jar, NULL, &change->before);

	if (r >= 0)
		r = loader_closure(&upgrade->own.after, all[index].new_jar, NULL, &change->after);
	if (r >= 0)
		r = replacements_list_lost(upgrade->replacements, &change->before, &change->after,
					   &lost);
	change->needs.replacement = &all[index];
	for (size_t i = 0; r >= 0 && i < upgrade->replacements->count; i++)
		if (i == index || is_donor(&all[i], &all[index]))
			r = new_needs_note(&change->needs, &upgrade->changes[i].old_jar, &lost);
	return r < 0 ? r : new_needs_find(&change->needs);
}

int upgrade_open(struct upgrade *upgrade, struct findings *findings)
{
	const struct replacements *replacements = upgrade->replacements;
	const struct view *view = upgrade->view;
	struct libraries *libraries = view->before.libraries;
	struct cause cause;

	upgrade->own = (struct view){ { libraries, .layer = view->before.layer },
				      { libraries, replacements, .layer = view->after.layer } };
	upgrade->changes = calloc(replacements->count + 1, sizeof(*upgrade->changes));
	if (!upgrade->changes || loader_add_stage(&upgrade->own.before, STAGE_SUBJECT) < 0 ||
	    loader_add_stage(&upgrade->own.after, STAGE_SUBJECT) < 0)
		return -ENOMEM;
	for (size_t i = 0; i < replacements->count; i++) {
		const struct replacement *replacement = &replacements->items[i];
		int r = !replacement->old_jar ? 0
			: replacement->place
				? subject_open_empty(replacement->old_path,
						     &upgrade->changes[i].old_jar)
				: subject_open(libraries, replacement->old->path, SUBJECT_CODE,
					       &upgrade->changes[i].old_jar, &cause);

		if (r < 0)
			return log_cause(libraries->ctx, r, replacement->old->path, &cause);
	}
	for (size_t i = 0; i < replacements->count; i++)
		if (replacements->items[i].old_jar && find_change(upgrade, i) < 0)
			return -ENOMEM;
	if (!replacements->root.tree)
		return 0;
	return permissions_check(&upgrade->own.after, findings) < 0
		       ? -ENOMEM
		       : launchers_find(&upgrade->launchers, &upgrade->own.before,
					&upgrade->own.after, findings);
}

void upgrade_release(struct upgrade *upgrade)
{
	for (size_t i = 0; upgrade->changes && i < upgrade->replacements->count; i++) {
		subject_release(&upgrade->changes[i].old_jar);
		code_sources_release(&upgrade->changes[i].before);
		code_sources_release(&upgrade->changes[i].after);
		new_needs_release(&upgrade->changes[i].needs);
	}
	free(upgrade->changes);
	launchers_release(&upgrade->launchers);
	class_set_release(&upgrade->changed);
	loader_release(&upgrade->own.before);
	loader_release(&upgrade->own.after);
}

/* It opens both scopes. */
static int compare(const struct upgrade *upgrade, struct scope *before, struct scope *after,
		   const bool *only, struct findings *findings)
{
	bool is_user = before->subject == after->subject;
	_cleanup_findings_ struct findings known = { 0 };
	_cleanup_findings_ struct findings fresh = { 0 };
	int r;

	before->replacements = after->replacements = upgrade->replacements;
	after->before = before;
	r = check_subject(before, only, &known);
	if (r >= 0)
		r = check_subject(after, only, &fresh);
	if (r < 0)
		return r;
	findings_subtract(&fresh, &known);
	if (!is_user)
		findings_subtract_renumbered(&fresh, &known);
	/* What a jar had before is not optional to it, and a cast that was sound is no dead code.
	 */
	for (size_t i = 0; is_user && i < fresh.count; i++)
		if (fresh.items[i].verdict == VERDICT_ABSENT ||
		    fresh.items[i].verdict == VERDICT_UNDECLARED ||
		    fresh.items[i].error == LINK_CAST)
			fresh.items[i].verdict = VERDICT_BROKEN;
	return findings_take(findings, &fresh);
}

static int check_new_needs(const struct upgrade *upgrade, struct scope *scope, struct scope *wider,
			   struct findings *findings)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < upgrade->replacements->count; i++)
		r = new_needs_check(&upgrade->changes[i].needs, scope, wider, findings);
	return r;
}

/* A jar whose Class-Path leads to the old one may be run with no more than that. */
static bool has_own_view(const struct upgrade *upgrade, const struct scope *scope)
{
	bool has_old = false;

	for (size_t i = 0; i < scope->class_path.count; i++)
		has_old |=
			replacement_of(upgrade->replacements, scope->class_path.items[i]) != NULL;
	return has_old && (loader_has(scope->loader, STAGE_DATABASES) ||
			   loader_has(scope->loader, STAGE_BEST));
}

/* Gives a mark for each class of SUBJECT, for the caller to free; or NULL. */
static bool *mark_affected(const struct upgrade *upgrade, const struct subject *subject)
{
	bool *marks = calloc(subject->classes.count + 1, sizeof(*marks));

	for (size_t i = 0; marks && i < subject->classes.count; i++) {
		const struct parsed_class *class = subject->classes.items[i].entry->parsed;

		marks[i] = !upgrade->is_narrowed || class->damage ||
			   class_set_is_named_by(&upgrade->changed, &class->data);
	}
	return marks;
}

/* Tells where a class is that WIDER has and NARROW has not. One that this had is not optional. */
static int explain_miss(const struct scope *narrow, struct scope *wider, struct finding *finding)
{
	_cleanup_free_ char *class = class_name_internal(span_of(finding->target));
	const struct need *need = NULL, *earlier;
	int r = class ? scope_find(wider, span_of(class), &need) : -ENOMEM;

	if (r < 0 || !need->source || need->is_undeclared)
		return r;
	earlier = scope_earlier(narrow, need->name);
	if (finding->verdict == VERDICT_ABSENT && earlier && earlier->source)
		finding->verdict = VERDICT_BROKEN;
	free(finding->why);
	finding->why = strdup("is in a jar that is not on this class path");
	finding->provider = strdup(need->source->path);
	return finding->why && finding->provider ? 0 : -ENOMEM;
}

/* Judges the subject of WIDER by its Class-Path, or by that of LAUNCHER unless this is NULL. */
static int check_own_view(const struct upgrade *upgrade, struct scope *wider,
			  const struct launcher *launcher, const bool *only,
			  struct findings *findings)
{
	_cleanup_scope_ struct scope before =
		scope_of(&upgrade->own.before, wider->before->subject);
	_cleanup_scope_ struct scope after = scope_of(&upgrade->own.after, wider->subject);
	size_t first = findings->count;
	int r = 0;

	before.is_launched = after.is_launched = launcher != NULL;
	for (size_t i = 0; r >= 0 && launcher && i < launcher->before.count; i++)
		r = code_sources_add(&before.class_path, launcher->before.items[i]);
	for (size_t i = 0; r >= 0 && launcher && i < launcher->after.count; i++)
		r = code_sources_add(&after.class_path, launcher->after.items[i]);
	if (r >= 0)
		r = compare(upgrade, &before, &after, only, findings);
	for (size_t i = first; r >= 0 && i < findings->count; i++)
		if (findings->items[i].error == LINK_NO_CLASS && !findings->items[i].provider)
			r = explain_miss(&after, wider, &findings->items[i]);
	return r < 0 ? r : check_new_needs(upgrade, &after, wider, findings);
}

struct launch {
	const struct launcher *launcher;
	const struct scope *wider;
	enum launch_way way;
};

/* Whether the class a.b.C was in a jar that is replaced. */
static bool has_moved(const struct scope *before, const char *target)
{
	_cleanup_free_ char *class = class_name_internal(span_of(target));
	const struct need *need = class ? table_get(&before->by_name, span_of(class)) : NULL;

	return !class || (need && replacement_of(before->replacements, need->source));
}

/*
 * Any other failure is the jar's on every class path, and so is for its own package. If an old jar
 * used a dependency that was not on the path, the new one has another way too, as a plug-in does.
 * A library's library has many optional parts, of which the walk from the main class tells.
 */
static bool is_no_miss(struct finding *finding, const struct finding *previous, const void *data)
{
	const struct launch *launch = data;
	const struct scope *before = launch->wider->before;

	(void)previous;
	if (finding->error != LINK_NO_CLASS || !finding->provider ||
	    (launch->way == WAY_CLASS_PATH && !has_moved(before, finding->target)))
		return true;
	if (before->subject == launch->wider->subject || !finding->remedy)
		return false;
	for (size_t i = 0; i < before->used.count; i++) {
		const struct package *owner =
			packages_owner(before->libraries->packages, before->used.items[i]->real);

		if (owner &&
		    (streq(owner->name, finding->remedy) ||
		     (before->distances && before->distances[owner->index] == DISTANCE_DEPENDS)) &&
		    !code_sources_contain(&launch->launcher->before, before->used.items[i]))
			return true;
	}
	return false;
}

/*
 * KNOWN has the subject's own findings. Another package's new jar is judged through its users,
 * unless it is the program.
 */
static int check_launched(const struct upgrade *upgrade, struct scope *wider,
			  const struct launcher *launcher, const bool *only,
			  const struct findings *known, struct findings *findings)
{
	bool is_new = wider->subject != wider->before->subject;
	bool is_own = wider->package == launcher->package;
	const struct launched_jar *jar =
		table_get(&launcher->jars, span_of(subject_file(wider->subject)->real));
	_cleanup_findings_ struct findings fresh = { 0 };
	int r;

	if (!jar || (is_new && !is_own && jar->way != WAY_PROGRAM))
		return 0;
	r = check_own_view(upgrade, wider, launcher, only, &fresh);
	if (r < 0)
		return r;
	findings_drop(&fresh, is_no_miss, &(struct launch){ launcher, wider, jar->way });
	findings_settle(&fresh);
	findings_subtract(&fresh, known);
	for (size_t i = 0; !is_own && i < fresh.count; i++) {
		free(fresh.items[i].jar);
		fresh.items[i].jar = strdup(jar->origin);
		fresh.items[i].package = launcher->package;
		if (!fresh.items[i].jar)
			return -ENOMEM;
	}
	return findings_take(findings, &fresh);
}

/* FINDINGS has the subject's own. */
static int check_launchers(const struct upgrade *upgrade, struct scope *wider, const bool *only,
			   struct findings *findings)
{
	_cleanup_findings_ struct findings launched = { 0 };
	int r = 0;

	findings_settle(findings);
	for (size_t i = 0; r >= 0 && i < upgrade->launchers.count; i++)
		r = check_launched(upgrade, wider, &upgrade->launchers.items[i], only, findings,
				   &launched);
	return r < 0 ? r : findings_take(findings, &launched);
}

static bool misses_class(const struct findings *findings)
{
	for (size_t i = 0; i < findings->count; i++)
		if (findings->items[i].verdict == VERDICT_BROKEN &&
		    findings->items[i].error == LINK_NO_CLASS && !findings->items[i].call)
			return true;
	return false;
}

int upgrade_check_user(const struct upgrade *upgrade, struct scope *before,
		       struct findings *findings)
{
	_cleanup_scope_ struct scope after = scope_of(&upgrade->view->after, before->subject);
	_cleanup_free_ bool *only = mark_affected(upgrade, before->subject);
	int r = only ? compare(upgrade, before, &after, only, findings) : -ENOMEM;

	if (r >= 0)
		r = check_new_needs(upgrade, &after, NULL, findings);
	if (r >= 0 && has_own_view(upgrade, before))
		r = check_own_view(upgrade, &after, NULL, only, findings);
	/* Where a class is missed, that tells more. */
	if (r >= 0 && !misses_class(findings))
		r = upgrade_check_class_path(upgrade, subject_file(before->subject), findings);
	return r < 0 ? r : check_launchers(upgrade, &after, only, findings);
}

static bool lacks_library(const struct finding *finding)
{
	return finding->verdict == VERDICT_UNDECLARED ||
	       (finding->verdict == VERDICT_ABSENT && finding->error == LINK_NO_CLASS);
}

/* Whether the old jar did without all of the package of the class a/b/C too. */
static bool was_absent(const struct scope *before, struct span class)
{
	for (size_t i = 0; i < before->needs.count; i++)
		if (need_is_missing(before->needs.items[i]) &&
		    span_equal(class_package(before->needs.items[i]->name), class_package(class)))
			return true;
	return false;
}

/*
 * A library that the new jar lacks is optional if its pom says so, or if it is one of the HOSTS of
 * its plug-ins. Otherwise an upload needs it, whether some package has it or none.
 */
static int judge_lack(const struct new_needs *needs, const struct scope *after, unsigned hosts,
		      struct finding *finding)
{
	_cleanup_free_ char *class = class_name_internal(span_of(finding->target));
	struct code_source *library = NULL;
	bool is_optional = false;
	struct cause cause;

	if (!class ||
	    (finding->provider &&
	     loader_open(after->loader, finding->provider, &library, &cause) == -ENOMEM) ||
	    optional_marks_in_pom(&needs->marks, span_of(class), library, &is_optional) < 0)
		return -ENOMEM;
	if (is_optional || hosts_have_class(hosts, span_of(class)))
		finding->verdict = VERDICT_ABSENT;
	else if (finding->verdict == VERDICT_ABSENT && needs->replacement->owner &&
		 !was_absent(after->before, span_of(class)))
		finding->verdict = VERDICT_BROKEN;
	return 0;
}

/* What was wrong with a class in the jar that it has come from is no news. */
static int subtract_inherited(const struct upgrade *upgrade, size_t donor,
			      struct findings *findings)
{
	_cleanup_scope_ struct scope scope =
		scope_of(&upgrade->view->before, &upgrade->changes[donor].old_jar);
	_cleanup_findings_ struct findings known = { 0 };
	int r;

	scope.replacements = upgrade->replacements;
	r = check_subject(&scope, NULL, &known);
	if (r >= 0)
		findings_subtract(findings, &known);
	return r;
}

int upgrade_check_jar(const struct upgrade *upgrade, size_t index, struct findings *findings)
{
	const struct replacement *replacement = &upgrade->replacements->items[index];
	_cleanup_scope_ struct scope before =
		scope_of(&upgrade->view->before, &upgrade->changes[index].old_jar);
	_cleanup_scope_ struct scope after =
		scope_of(&upgrade->view->after, &replacement->new_subject);
	unsigned hosts = 0;
	int r;

	if (!replacement->new_jar)
		return 0;
	r = compare(upgrade, &before, &after, NULL, findings);
	if (r >= 0 && findings->count > 0)
		r = guards_find_hosts(&replacement->new_subject, &hosts);
	for (size_t i = 0; r >= 0 && findings->count > 0 && i < upgrade->replacements->count; i++)
		if (is_donor(&upgrade->replacements->items[i], replacement))
			r = subtract_inherited(upgrade, i, findings);
	for (size_t i = 0; r >= 0 && i < findings->count; i++)
		if (lacks_library(&findings->items[i]))
			r = judge_lack(&upgrade->changes[index].needs, &after, hosts,
				       &findings->items[i]);
	if (r >= 0)
		r = check_launchers(upgrade, &after, NULL, findings);
	if (r >= 0)
		r = library_names_check(&after, findings);
	if (r >= 0)
		r = runtime_check_upload(upgrade->view->before.libraries, upgrade->replacements,
					 replacement, before.subject, findings);
	if (r >= 0)
		r = losses_in_versions(replacement, findings);
	if (r >= 0)
		r = losses_in_resources(replacement, &upgrade->changes[index].after, findings);
	return r < 0 ? r : losses_in_services(replacement, findings);
}
