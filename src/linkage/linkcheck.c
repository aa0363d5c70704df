#include "linkage/linkcheck.h"

#include "base/text.h"
#include "linkage/check.h"
#include "linkage/users.h"

struct check_run {
	struct libraries *libraries;
	const struct linkcheck_request *request;
	struct table warned;
	struct class_set affected; /* by the replacements, if the users were searched for */
	struct findings *out;
};

static void check_run_release(struct check_run *run)
{
	table_destroy(&run->warned, free);
	class_set_release(&run->affected);
}

static int warn_of_rivals(struct check_run *run, const struct scope *scope)
{
	for (size_t i = 0; i < scope->needs.count; i++) {
		const struct need *need = scope->needs.items[i];

		for (size_t j = 0; j < need->rivals.count; j++) {
			_cleanup_free_ char *class = class_name_text(need->name);
			_cleanup_free_ char *pair =
				text_format("took %s, though %s would do too", need->source->path,
					    need->rivals.items[j]->path);

			if (!class || !pair)
				return -ENOMEM;
			if (table_get(&run->warned, span_of(pair)))
				continue;
			if (!table_intern(&run->warned, span_of(pair), 0))
				return -ENOMEM;
			log_warning(run->libraries->ctx, "%s is ambiguous: %s", class, pair);
		}
	}
	return 0;
}

/* The subject is left empty if it is a bad jar of the path. */
static int open_subject(struct check_run *run, const char *path, struct subject *subject)
{
	struct cause cause;
	int r = subject_open(run->libraries, path,
			     run->affected.hashes.count > 0 ? SUBJECT_CLASSES : SUBJECT_CODE,
			     subject, &cause);

	if (r >= 0)
		return 0;
	subject_release(subject);
	*subject = (struct subject){ 0 };
	return run->request->jars->count > 0 ? log_cause(run->libraries->ctx, r, path, &cause)
					     : libraries_skip(run->libraries, r, path, cause.text);
}

static int check_in(const struct check_run *run, struct scope *scope, struct findings *findings)
{
	int r = scope_open(scope);

	return r < 0 ? r
		     : check_subject(scope, run->affected.hashes.count > 0 ? &run->affected : NULL,
				     findings);
}

static const struct replacement *replacement_of(const struct check_run *run,
						const struct subject *subject)
{
	const struct replacements *replacements = run->request->replacements;
	struct digest digest = subject_file(subject)->digest;

	for (size_t i = 0; i < replacements->count; i++)
		if (digest_equal(digest, replacements->items[i].old->identity.digest) ||
		    digest_equal(digest, replacements->items[i].new->identity.digest))
			return &replacements->items[i];
	return NULL;
}

/* OLD is the subject before the upgrade, and NEW after. They differ if it is what is upgraded. */
static int check_upgrade(struct check_run *run, const struct subject *old,
			 const struct subject *new)
{
	const struct replacements *replacements = run->request->replacements;
	_cleanup_scope_ struct scope before = { run->libraries, old, .replacements = replacements };
	_cleanup_scope_ struct scope after = { run->libraries, new, replacements,
					       .before = &before };
	_cleanup_findings_ struct findings known = { 0 };
	_cleanup_findings_ struct findings fresh = { 0 };
	int r = check_in(run, &before, &known);

	if (r < 0)
		return r;
	r = check_in(run, &after, &fresh);
	if (r < 0)
		return r;
	findings_subtract(&fresh, &known);
	/* What a jar had before is not optional to it. */
	for (size_t i = 0; old == new &&i < fresh.count; i++)
		if (fresh.items[i].verdict == VERDICT_ABSENT)
			fresh.items[i].verdict = VERDICT_BROKEN;
	r = fresh.count > 0 ? warn_of_rivals(run, &before) : 0;
	return r < 0 ? r : findings_take(run->out, &fresh);
}

static int check_replaced(struct check_run *run, const struct replacement *replacement)
{
	_cleanup_subject_ struct subject old = { 0 };
	_cleanup_subject_ struct subject new = { 0 };
	int r;

	libraries_trim(run->libraries);
	if (!(replacement->old->identity.contents &
	      replacement->new->identity.contents &CONTENTS_JAR))
		return 0;
	r = open_subject(run, replacement->old->path, &old);
	if (r < 0)
		return r;
	r = open_subject(run, replacement->new->path, &new);
	return r < 0 || old.parts.count == 0 || new.parts.count == 0
		       ? r
		       : check_upgrade(run, &old, &new);
}

static int check_jar(struct check_run *run, const char *path)
{
	_cleanup_subject_ struct subject subject = { 0 };
	_cleanup_scope_ struct scope scope = { run->libraries, .subject = &subject };
	_cleanup_findings_ struct findings findings = { 0 };
	int r;

	libraries_trim(run->libraries);
	r = open_subject(run, path, &subject);
	if (r < 0 || subject.parts.count == 0)
		return r;
	if (run->request->replacements->count > 0)
		return replacement_of(run, &subject) ? 0 : check_upgrade(run, &subject, &subject);
	r = check_in(run, &scope, &findings);
	if (r < 0)
		return r;
	findings_order(&findings);
	r = warn_of_rivals(run, &scope);
	return r < 0 ? r : findings_take(run->out, &findings);
}

/* Adds the classes of one jar that OTHER lacks, or has with other bytes. */
static int list_differing(const struct code_source *source, const struct code_source *other,
			  struct class_set *classes)
{
	for (size_t i = 0; i < source->classes.count; i++) {
		const struct class_entry *entry = &source->classes.items[i];
		const struct class_entry *copy = code_source_find(other, entry->name);

		if ((!copy || copy->stored.crc != entry->stored.crc ||
		     copy->stored.size != entry->stored.size) &&
		    class_set_add(classes, entry->name) < 0)
			return -ENOMEM;
	}
	return 0;
}

static int list_changed(struct libraries *libraries, const struct replacement *replacement,
			struct class_set *classes)
{
	struct code_source *old, *new;
	int r;

	if (replacement->old->identity.contents != CONTENTS_JAR ||
	    replacement->new->identity.contents != CONTENTS_JAR)
		return users_list_classes(libraries, replacement->old, classes);
	r = libraries_jar(libraries, replacement->old, &old);
	if (r < 0)
		return r;
	r = libraries_jar(libraries, replacement->new, &new);
	if (r < 0)
		return r;
	return list_differing(old, new, classes) < 0 ? -ENOMEM : list_differing(new, old, classes);
}

static int list_subjects(struct check_run *run, struct strings *subjects)
{
	const struct replacements *replacements = run->request->replacements;
	_cleanup_strings_ struct strings jars = { 0 };
	int r;

	if (run->request->jars->count > 0)
		return strings_add_all(subjects, run->request->jars);
	if (replacements->count == 0)
		return libraries_list_jars(run->libraries, subjects);
	r = libraries_list_jars(run->libraries, &jars);
	for (size_t i = 0; r >= 0 && i < replacements->count; i++)
		r = list_changed(run->libraries, &replacements->items[i], &run->affected);
	return r < 0 ? r
		     : users_find(run->libraries, &jars, &run->affected, USERS_THROUGH_SUBCLASSES,
				  subjects);
}

int linkcheck(struct libraries *libraries, const struct linkcheck_request *request,
	      struct findings *out)
{
	_cleanup_(check_run_release) struct check_run run = { libraries, request, .out = out };
	_cleanup_strings_ struct strings subjects = { 0 };
	int r = list_subjects(&run, &subjects);

	for (size_t i = 0; r >= 0 && i < subjects.count; i++)
		r = check_jar(&run, subjects.items[i]);
	for (size_t i = 0; r >= 0 && request->jars->count == 0 && i < request->replacements->count;
	     i++)
		r = check_replaced(&run, &request->replacements->items[i]);
	if (r >= 0)
		findings_order(out);
	return r;
}
