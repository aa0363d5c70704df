#include "linkage/check.h"

#include "base/text.h"
#include "linkage/checker.h"
#include "linkage/losses.h"
#include "linkage/resolve.h"

static void checker_release(struct checker *checker)
{
	hierarchy_release(&checker->hierarchy);
	buffer_release(&checker->main_class);
	table_release(&checker->instantiated);
	free(checker->uses.items);
}

static int check_use(struct checker *checker, const struct loaded_class *class,
		     const struct class_use *use)
{
	struct failure failure = { 0 };
	int r = resolve_use(&checker->hierarchy, class, use, &failure);
	const struct loaded_class *owner;

	if (r < 0 || failure.error)
		return r < 0 ? r : checker_report(checker, &failure, use->caught);
	if (use->kind != USE_LAMBDA && use->kind != OP_NEW)
		return 0;
	owner = table_get(&checker->hierarchy.classes, use->member.owner);
	return use->kind == OP_NEW ? check_instantiated(checker, owner)
				   : check_inherited(checker, owner, &use->member);
}

static int check_natives(struct checker *checker, const struct class_body *body)
{
	_cleanup_native_binding_ struct native_binding binding = { 0 };
	int r = native_bind(checker->hierarchy.scope, body, &binding);
	bool has_library = binding.best || binding.unbound.count < binding.method_count;
	const char *why = NULL;

	if (r >= 0 && binding.best && checker->hierarchy.scope->before &&
	    binding.unbound.count < binding.method_count)
		r = losses_of_library(checker->hierarchy.scope, &binding, &why);
	if (r >= 0 && why)
		r = native_report(&binding, checker->part, body, why, checker->findings);
	for (size_t i = 0; r >= 0 && i < binding.unbound.count; i++) {
		const struct class_member *method = &binding.unbound.items[i];
		const struct failure failure = {
			LINK_NO_NATIVE,
			{ body->name, method->name, method->descriptor },
			.why = binding.may_register
				       ? "has no symbol, unless its library registers one"
			       : has_library ? "has no symbol"
					     : "is in no library",
			.provider = binding.best
					    ? &(struct code_source){ .path = binding.best->path }
					    : NULL,
		};

		r = findings_add(checker->findings,
				 has_library && !binding.may_register ? VERDICT_BROKEN
								      : VERDICT_ABSENT,
				 checker->part, checker->class, &failure);
	}
	return r;
}

/* The uses of a whole jar take several times the room of its classes, so they are not kept. */
static int check_code(struct checker *checker, const struct loaded_class *class)
{
	const struct class_uses *uses;
	struct cause cause, why;
	int r = parsed_class_uses(class->parsed, &checker->uses, &uses, &cause);

	if (r < 0 && r != -ENOMEM) {
		cause_format(&why, "%.*s.class: %s", SPAN_ARGS(class->name), cause.text);
		r = libraries_skip(checker->hierarchy.scope->libraries, r, checker->part->path,
				   why.text);
		return r < 0 ? r
			     : checker_report(checker,
					      &(struct failure){ LINK_FORMAT,
								 { .owner = class->name },
								 "is damaged",
								 .provider = checker->part },
					      0);
	}
	for (size_t i = 0; r >= 0 && i < uses->count; i++)
		r = check_use(checker, class, &uses->items[i]);
	return r;
}

static int check_class(struct checker *checker, const struct parsed_class *parsed)
{
	const struct loaded_class *class;
	int r;

	/* A class file at another path than its name is only a resource. */
	if (!parsed->damage && !span_equal(parsed->body.name, checker->class))
		return 0;
	r = hierarchy_load(&checker->hierarchy, checker->class, &class);
	if (r >= 0 && !class->parsed)
		return checker_report(
			checker,
			&(struct failure){ class_is_reserved(class->name) && !class->module
						   ? LINK_SECURITY
						   : LINK_NO_CLASS,
					   { .owner = class->name },
					   "cannot be loaded, since its package is a module's",
					   .is_optional = true },
			0);
	if (r < 0 || class->parsed != parsed)
		return r;
	if (class->failure.error)
		return checker_report(checker, &class->failure, 0);
	r = check_code(checker, class);
	if (r >= 0 && !(class_flags(class) & (ACC_ABSTRACT | ACC_INTERFACE)))
		r = check_inherited(checker, class, NULL);
	if (r >= 0)
		r = check_launch(checker, class);
	return r < 0 ? r : check_natives(checker, &parsed->body);
}

int check_subject(struct scope *scope, const bool *only, struct findings *findings)
{
	_cleanup_(checker_release) struct checker checker = { .findings = findings };
	const struct subject *subject = scope->subject;
	/* Only a choice needs to know of all the classes beforehand, and an upgrade keeps those
	 * made. */
	bool chooses = loader_has(scope->loader, STAGE_BEST) &&
		       !(scope->before && scope->before->subject == subject);
	int r = scope_open(scope, chooses ? EDGES_LIKELY : EDGES_NONE);

	if (r >= 0)
		r = hierarchy_open(&checker.hierarchy, scope);
	if (r >= 0)
		r = code_source_main_class(subject_file(subject), &checker.main_class);
	for (size_t i = 0; r >= 0 && i < subject->classes.count; i++) {
		struct parsed_class *parsed = subject->classes.items[i].entry->parsed;

		checker.part = subject->classes.items[i].part;
		checker.class = subject->classes.items[i].entry->name;
		if (only && !only[i])
			continue;
		/* An upgrade comes back to it. */
		r = scope->replacements && parsed_class_read_uses(parsed) < 0
			    ? -ENOMEM
			    : check_class(&checker, parsed);
	}
	if (r >= 0)
		r = check_jar_files(&checker);
	if (r == -E2BIG)
		r = libraries_skip(scope->libraries, r, subject_file(subject)->path,
				   "a class is over the limit of 1,000 parents");
	if (r < 0)
		return r;
	findings_settle(findings);
	return check_note_seen(&checker);
}
