#include "linkage/upgrade.h"

#include "base/text.h"
#include "format/mangle.h"
#include "java/package-guard.h"
#include "linkage/check.h"
#include "linkage/library-names.h"
#include "linkage/losses.h"

int upgrade_open(struct upgrade *upgrade, struct findings *findings)
{
	const struct replacements *replacements = upgrade->replacements;
	const struct view *view = upgrade->view;
	struct libraries *libraries = view->before.libraries;
	struct cause cause;

	upgrade->own = (struct view){ { libraries, .layer = view->before.layer },
				      { libraries, replacements, .layer = view->after.layer } };
	upgrade->old_jars = calloc(replacements->count + 1, sizeof(*upgrade->old_jars));
	upgrade->needs = calloc(replacements->count + 1, sizeof(*upgrade->needs));
	if (!upgrade->old_jars || !upgrade->needs ||
	    loader_add_stage(&upgrade->own.before, STAGE_SUBJECT) < 0 ||
	    loader_add_stage(&upgrade->own.after, STAGE_SUBJECT) < 0)
		return -ENOMEM;
	for (size_t i = 0; i < replacements->count; i++) {
		const struct replacement *replacement = &replacements->items[i];
		int r = !replacement->old_jar ? 0
			: replacement->place
				? subject_open_empty(replacement->old_path, &upgrade->old_jars[i])
				: subject_open(libraries, replacement->old->path, SUBJECT_CODE,
					       &upgrade->old_jars[i], &cause);

		if (r < 0)
			return log_cause(libraries->ctx, r, replacement->old->path, &cause);
		if (replacement->old_jar &&
		    new_needs_find(&upgrade->needs[i], replacement, &upgrade->old_jars[i]) < 0)
			return -ENOMEM;
	}
	return replacements->root.tree ? launchers_find(&upgrade->launchers, &upgrade->own.before,
							&upgrade->own.after, findings)
				       : 0;
}

void upgrade_release(struct upgrade *upgrade)
{
	for (size_t i = 0; upgrade->old_jars && upgrade->needs && i < upgrade->replacements->count;
	     i++) {
		subject_release(&upgrade->old_jars[i]);
		new_needs_release(&upgrade->needs[i]);
	}
	free(upgrade->old_jars);
	free(upgrade->needs);
	launchers_release(&upgrade->launchers);
	class_set_release(&upgrade->changed);
	loader_release(&upgrade->own.before);
	loader_release(&upgrade->own.after);
}

/* Adds the classes of SOURCE that OTHER lacks, or has with other bytes. OTHER may be NULL. */
static int list_differing(const struct code_source *source, const struct code_source *other,
			  struct class_set *classes)
{
	for (size_t i = 0; i < source->classes.count; i++) {
		const struct class_entry *entry = &source->classes.items[i];
		const struct class_entry *copy =
			other ? code_source_find(other, entry->name) : NULL;

		if ((!copy || copy->stored.crc != entry->stored.crc ||
		     copy->stored.size != entry->stored.size) &&
		    class_set_add(classes, entry->name) < 0)
			return -ENOMEM;
	}
	return 0;
}

/* Adds the classes of the jars that are in only one of two lists. */
static int list_unshared(const struct code_sources *lists, struct class_set *classes)
{
	for (size_t side = 0; side < 2; side++)
		for (size_t i = 0; i < lists[side].count; i++)
			if (!code_sources_contain(&lists[!side], lists[side].items[i]) &&
			    list_differing(lists[side].items[i], NULL, classes) < 0)
				return -ENOMEM;
	return 0;
}

/* A user may have had a jar only through the Class-Path of the old one. */
static int list_changed(struct upgrade *upgrade, const struct replacement *replacement)
{
	const struct code_source *old = replacement->old_jar, *new = replacement->new_jar;
	struct class_set *changed = &upgrade->changed;
	struct code_sources closures[2] = { 0 };
	int r = replacement->old->identity.contents == CONTENTS_JAR || replacement->place
			? 0
			: users_list_classes(upgrade->own.before.libraries, replacement->old,
					     changed);

	if (r < 0 || !old)
		return r;
	if (list_differing(old, replacement->is_moved ? NULL : new, changed) < 0 ||
	    list_differing(new, source_is_guarded(new) ? NULL : old, changed) < 0 ||
	    loader_closure(&upgrade->own.before, old, NULL, &closures[0]) < 0 ||
	    (!replacement->is_moved &&
	     loader_closure(&upgrade->own.after, new, NULL, &closures[1]) < 0) ||
	    list_unshared(closures, changed) < 0)
		r = -ENOMEM;
	code_sources_release(&closures[0]);
	code_sources_release(&closures[1]);
	return r;
}

static bool share_a_package(const struct code_source *one, const struct code_source *other)
{
	for (size_t i = 0; i < one->packages.capacity; i++)
		if (one->packages.slots[i].value &&
		    table_get(&other->packages, one->packages.slots[i].key))
			return true;
	return false;
}

static bool any_is_moved(const struct replacements *replacements)
{
	for (size_t i = 0; i < replacements->count; i++)
		if (replacements->items[i].is_moved && replacements->items[i].old_jar)
			return true;
	return false;
}

static int check_class_path(const struct upgrade *upgrade, const struct code_source *jar,
			    struct findings *findings)
{
	return any_is_moved(upgrade->replacements)
		       ? losses_in_class_path(&upgrade->own.before, &upgrade->own.after, jar,
					      findings)
		       : 0;
}

/* Those that can be hurt though they name no class of a new jar. */
static int is_silent_user(const void *data, const struct subject *subject, bool *answer)
{
	const struct upgrade *upgrade = data;
	const struct code_source *jar = subject_file(subject);
	_cleanup_code_sources_ struct code_sources closure = { 0 };
	_cleanup_findings_ struct findings losses = { 0 };
	int r = check_class_path(upgrade, jar, &losses);

	*answer |= losses.count > 0;
	for (size_t i = 0; r >= 0 && i < upgrade->replacements->count; i++) {
		const struct code_source *new = upgrade->replacements->items[i].new_jar;

		if (upgrade->needs[i].uses.count > 0 && closure.count == 0 &&
		    code_source_is_program(jar))
			r = loader_closure(&upgrade->own.after, jar, NULL, &closure);
		*answer |= new && ((upgrade->needs[i].uses.count > 0 &&
				    code_sources_contain(&closure, new)) ||
				   ((source_is_guarded(new) || source_is_guarded(jar)) &&
				    share_a_package(jar, new)));
	}
	return r;
}

/* A jar that has none of these is no silent user. */
static unsigned silent_traits(const struct upgrade *upgrade)
{
	unsigned traits = TRAIT_GUARDED | (any_is_moved(upgrade->replacements) ? TRAIT_JAR : 0);

	for (size_t i = 0; i < upgrade->replacements->count; i++) {
		const struct code_source *new = upgrade->replacements->items[i].new_jar;

		traits |= (upgrade->needs[i].uses.count > 0 ? TRAIT_PROGRAM : 0) |
			  (new &&source_is_guarded(new) ? TRAIT_JAR : 0);
	}
	return traits;
}

/* Marks as changed what the jar or the JNI library at PATH provides, if it can be read. */
static int list_provided(struct upgrade *upgrade, const char *path)
{
	struct libraries *libraries = upgrade->own.before.libraries;
	struct jni_exports exports = { 0 };
	_cleanup_buffer_ struct buffer class = { 0 };
	struct code_source *jar;
	struct cause cause;
	int r = libraries_open(libraries, path, &jar, &cause);

	if (r >= 0)
		return list_differing(jar, NULL, &upgrade->changed);
	if (r != -ENOMEM)
		r = libraries_read_exports(libraries, path, &exports, &cause);
	for (size_t i = 0; r >= 0 && i < exports.symbols.count; i++)
		if (demangle_jni(exports.symbols.items[i], &class))
			r = class_set_add(&upgrade->changed,
					  span_of(text_replace((char *)class.data, '.', '/')));
	strings_release(&exports.symbols);
	return r == -ENOMEM || class.failed ? -ENOMEM : 0;
}

int upgrade_find_users(struct upgrade *upgrade, const struct strings *jars, struct strings *users)
{
	_cleanup_class_set_ struct class_set needy = { 0 };
	int r = 0;

	/* A descriptor can change what any class sees. */
	if (upgrade->view->before.layer->sources.count > 0)
		return strings_add_all(users, jars);
	for (size_t i = 0; r >= 0 && i < upgrade->replacements->count; i++) {
		const struct new_needs *needs = &upgrade->needs[i];

		r = list_changed(upgrade, &upgrade->replacements->items[i]);
		if (r >= 0 && needs->uses.count > 0)
			r = list_differing(needs->replacement->new_jar, NULL, &needy);
		/* A class that cannot run a method is hurt by a new call of that. */
		for (size_t j = 0; r >= 0 && j < needs->uses.count; j++)
			if (needs->uses.items[j].use.kind == OP_INVOKEINTERFACE ||
			    needs->uses.items[j].use.kind == OP_INVOKEVIRTUAL)
				r = class_set_add(&upgrade->changed,
						  needs->uses.items[j].use.member.owner);
	}
	for (size_t i = 0; r >= 0 && i < upgrade->replacements->out_of_reach.count; i++)
		r = list_provided(upgrade, upgrade->replacements->out_of_reach.items[i]);
	upgrade->is_narrowed = true;
	return r < 0 ? r
		     : users_find(upgrade->own.before.libraries, jars,
				  &(struct user_query){ USERS_THROUGH_SUBCLASSES, &upgrade->changed,
							&needy, is_silent_user, upgrade,
							silent_traits(upgrade) },
				  users);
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
		r = new_needs_check(&upgrade->needs[i], scope, wider, findings);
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

/* Tells where a class is that WIDER has, and that a narrower class path has not. */
static int explain_miss(struct scope *wider, struct finding *finding)
{
	_cleanup_free_ char *class = class_name_internal(span_of(finding->target));
	const struct need *need = NULL;
	int r = class ? scope_find(wider, span_of(class), &need) : -ENOMEM;

	if (r < 0 || !need->source || need->is_undeclared)
		return r;
	free(finding->why);
	finding->why = strdup("is in a jar that is not on this class path");
	finding->provider = strdup(need->source->path);
	return finding->why && finding->provider ? 0 : -ENOMEM;
}

/* Judges the subject of WIDER by its Class-Path, and by that of LAUNCHER unless this is NULL. */
static int check_own_view(const struct upgrade *upgrade, struct scope *wider,
			  const struct launcher *launcher, const bool *only,
			  struct findings *findings)
{
	_cleanup_scope_ struct scope before = scope_of(&upgrade->own.before, wider->subject);
	_cleanup_scope_ struct scope after = scope_of(&upgrade->own.after, wider->subject);
	size_t first = findings->count;
	int r = 0;

	for (size_t i = 0; r >= 0 && launcher && i < launcher->before.count; i++)
		r = code_sources_add(&before.class_path, launcher->before.items[i]);
	for (size_t i = 0; r >= 0 && launcher && i < launcher->after.count; i++)
		r = code_sources_add(&after.class_path, launcher->after.items[i]);
	if (r >= 0)
		r = compare(upgrade, &before, &after, only, findings);
	for (size_t i = first; r >= 0 && i < findings->count; i++)
		if (findings->items[i].error == LINK_NO_CLASS && !findings->items[i].provider)
			r = explain_miss(wider, &findings->items[i]);
	return r < 0 ? r : check_new_needs(upgrade, &after, wider, findings);
}

/* Any other failure is the jar's on every class path, and so is for its own package. */
static bool is_no_miss(struct finding *finding, const struct finding *previous, const void *data)
{
	(void)previous;
	(void)data;
	return finding->error != LINK_NO_CLASS || !finding->provider;
}

/* KNOWN has the subject's own findings. */
static int check_launched(const struct upgrade *upgrade, struct scope *wider,
			  const struct launcher *launcher, const bool *only,
			  const struct findings *known, struct findings *findings)
{
	const struct launcher_entry *entry =
		launcher_entry_of(launcher, subject_file(wider->subject)->real);
	_cleanup_findings_ struct findings fresh = { 0 };
	int r = entry ? check_own_view(upgrade, wider, launcher, only, &fresh) : 0;

	findings_drop(&fresh, is_no_miss, NULL);
	findings_settle(&fresh);
	findings_subtract(&fresh, known);
	for (size_t i = 0; r >= 0 && i < fresh.count; i++)
		r = launcher_adopt(launcher, entry, &fresh.items[i]);
	return r < 0 ? r : findings_take(findings, &fresh);
}

int upgrade_check_user(const struct upgrade *upgrade, struct scope *before,
		       struct findings *findings)
{
	_cleanup_scope_ struct scope after = scope_of(&upgrade->view->after, before->subject);
	_cleanup_findings_ struct findings launched = { 0 };
	_cleanup_free_ bool *only = mark_affected(upgrade, before->subject);
	int r = only ? compare(upgrade, before, &after, only, findings) : -ENOMEM;

	if (r >= 0)
		r = check_new_needs(upgrade, &after, NULL, findings);
	if (r >= 0 && has_own_view(upgrade, before))
		r = check_own_view(upgrade, &after, NULL, only, findings);
	/* Where a class is missed, that tells more. */
	if (r >= 0 && findings->count == 0)
		r = check_class_path(upgrade, subject_file(before->subject), findings);
	if (r >= 0)
		findings_settle(findings);
	for (size_t i = 0; r >= 0 && i < upgrade->launchers.count; i++)
		r = check_launched(upgrade, &after, &upgrade->launchers.items[i], only, findings,
				   &launched);
	return r < 0 ? r : findings_take(findings, &launched);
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
 * A library that the new jar lacks is optional if its pom says so. Otherwise an upload needs it,
 * whether some package has it or none.
 */
static int judge_lack(const struct new_needs *needs, const struct scope *after,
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
	if (is_optional)
		finding->verdict = VERDICT_ABSENT;
	else if (finding->verdict == VERDICT_ABSENT && needs->replacement->owner &&
		 !was_absent(after->before, span_of(class)))
		finding->verdict = VERDICT_BROKEN;
	return 0;
}

int upgrade_check_jar(const struct upgrade *upgrade, size_t index, struct findings *findings)
{
	const struct replacement *replacement = &upgrade->replacements->items[index];
	_cleanup_scope_ struct scope before =
		scope_of(&upgrade->view->before, &upgrade->old_jars[index]);
	_cleanup_scope_ struct scope after =
		scope_of(&upgrade->view->after, &replacement->new_subject);
	int r = replacement->new_jar ? compare(upgrade, &before, &after, NULL, findings) : 0;

	for (size_t i = 0; r >= 0 && i < findings->count; i++)
		if (lacks_library(&findings->items[i]))
			r = judge_lack(&upgrade->needs[index], &after, &findings->items[i]);
	if (r < 0 || !replacement->new_jar)
		return r;
	r = library_names_check(&after, findings);
	return r < 0 ? r : losses_in_services(replacement, findings);
}
