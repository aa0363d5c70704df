#include "linkage/linkcheck.h"

#include "base/mutex.h"
#include "base/parallel.h"
#include "base/text.h"
#include "linkage/callers.h"
#include "linkage/check.h"
#include "linkage/module-access.h"
#include "linkage/path-files.h"
#include "linkage/upgrade.h"

struct check_run {
	struct libraries *libraries;
	const struct linkcheck_request *request;
	struct findings *out;
	struct boot_layer layers[2];
	struct view view; /* with no replacements, only the side before is open */
	struct upgrade upgrade;
	struct callers callers;
	struct strings subjects;
	pthread_mutex_t mutex; /* guards the findings, and the warnings */
	struct strings *warnings;
};

static void check_run_release(struct check_run *run)
{
	strings_release(&run->subjects);
	callers_release(&run->callers);
	upgrade_release(&run->upgrade);
	loader_release(&run->view.before);
	loader_release(&run->view.after);
	boot_layer_release(&run->layers[0]);
	boot_layer_release(&run->layers[1]);
}

static bool is_upgrade(const struct check_run *run)
{
	return run->request->replacements->count > 0 || run->request->replacements->root.tree;
}

/* They are printed at the end, in an order that does not depend on the threads. */
static int add_warning(struct check_run *run, char *text)
{
	LOCK_SCOPE(&run->mutex);
	return strings_take(run->warnings, text);
}

static bool has_other_bytes(const struct need *need, const struct code_source *other)
{
	return code_source_find(need->source, need->name)->stored.crc !=
	       code_source_find(other, need->name)->stored.crc;
}

/* Whether the findings would be others if RIVAL had been taken. */
static int changes_answer(const struct scope *scope, const struct need *need,
			  const struct code_source *rival, const struct findings *findings,
			  bool *answer)
{
	_cleanup_scope_ struct scope other = scope_of(scope->loader, scope->subject);
	_cleanup_findings_ struct findings others = { 0 };
	int r;

	if (scope->replacements) {
		*answer = findings->count > 0 && replacement_of(scope->replacements, need->source);
		return 0;
	}
	other.favourite = rival;
	r = check_subject(&other, NULL, &others);
	*answer = r >= 0 && !findings_equal(findings, &others);
	return r;
}

static int warn_of_rivals(struct check_run *run, const struct scope *scope,
			  const struct findings *findings)
{
	_cleanup_code_sources_ struct code_sources tried = { 0 };
	int r = 0;

	for (size_t i = 0; i < scope->needs.count; i++) {
		const struct need *need = scope->needs.items[i];

		for (size_t j = 0; r >= 0 && !need->is_undeclared && j < need->rivals.count; j++) {
			struct code_source *rival = need->rivals.items[j];
			_cleanup_free_ char *class = NULL;
			bool matters = false;

			if (code_sources_contain(&tried, rival))
				continue;
			r = code_sources_add(&tried, rival) < 0
				    ? -ENOMEM
				    : changes_answer(scope, need, rival, findings, &matters);
			if (r < 0 || !matters)
				continue;
			class = class_name_text(need->name);
			r = add_warning(
				run,
				class ? text_format(
						"%s: %s is ambiguous: took %s, and %s would give other findings",
						subject_file(scope->subject)->path, class,
						need->source->path, rival->path)
				      : NULL);
		}
	}
	return r;
}

/* A jar that the user has asked about must not pass for having never been loaded. */
static int warn_if_hidden(struct check_run *run, struct scope *scope)
{
	const struct code_source *jar = subject_file(scope->subject), *winner = NULL;
	size_t count = 0;

	for (size_t i = 0; i < jar->classes.count; i++) {
		const struct need *need;
		int r = scope_find(scope, jar->classes.items[i].name, &need);

		if (r < 0)
			return r;
		if (need->source && has_other_bytes(need, jar) && count++ == 0)
			winner = need->source;
	}
	return winner ? add_warning(
				run,
				text_format(
					"%s: %zu of its classes are not checked, since the JVM takes them from %s",
					jar->path, count, winner->path))
		      : 0;
}

static int conclude(struct check_run *run, const struct subject *subject, struct findings *findings)
{
	bool has_call = run->subjects.count > 1 || is_upgrade(run);

	for (size_t i = 0; i < findings->count; i++)
		has_call |= findings->items[i].call != NULL;
	if (has_call && callers_note(&run->callers, subject) < 0)
		return -ENOMEM;
	findings_order(findings);
	LOCK_SCOPE(&run->mutex);
	return findings_take(run->out, findings);
}

static int check_jar(void *data, size_t index)
{
	struct check_run *run = data;
	const char *path = run->subjects.items[index];
	bool is_named = run->request->jars->count > 0;
	HOLD_CLASSES(run->libraries);
	_cleanup_subject_ struct subject subject = { 0 };
	_cleanup_scope_ struct scope scope = scope_of(&run->view.before, &subject);
	_cleanup_findings_ struct findings findings = { 0 };
	struct cause cause;
	int r = subject_open(run->libraries, path,
			     run->subjects.count > 1 || run->upgrade.is_narrowed ? SUBJECT_CLASSES
										 : SUBJECT_CODE,
			     &subject, &cause);

	if (r < 0)
		return is_named ? log_cause(run->libraries->ctx, r, path, &cause)
				: libraries_skip(run->libraries, r, path, cause.text);
	r = is_upgrade(run) ? upgrade_check_user(&run->upgrade, &scope, &findings)
			    : check_subject(&scope, NULL, &findings);
	if (r >= 0)
		r = warn_of_rivals(run, &scope, &findings);
	if (r >= 0 && is_named)
		r = warn_if_hidden(run, &scope);
	return r < 0 ? r : conclude(run, &subject, &findings);
}

/* Takes the old jar and the new one from the subjects, and checks the new one if it is asked for.
 */
static int check_replaced(struct check_run *run, size_t index)
{
	const struct replacement *replacement = &run->request->replacements->items[index];
	_cleanup_findings_ struct findings findings = { 0 };
	_cleanup_strings_ struct strings others = { 0 };
	int r = 0;

	if (!replacement->new_jar)
		return 0;
	for (size_t i = 0; r >= 0 && i < run->subjects.count; i++) {
		const char *real = libraries_real(run->libraries, run->subjects.items[i]);

		if (!real)
			return -ENOMEM;
		if (!streq(real, replacement->old_path) &&
		    !streq(real, replacement->old_jar->real) && !streq(real, replacement->new.path))
			r = strings_add(&others, run->subjects.items[i]);
	}
	if (r >= 0 && (run->request->jars->count == 0 || others.count < run->subjects.count))
		r = upgrade_check_jar(&run->upgrade, index, &findings);
	strings_release(&run->subjects);
	run->subjects = others;
	others = (struct strings){ 0 };
	return r < 0 ? r : conclude(run, &replacement->new_subject, &findings);
}

/* With no jar named, it is all that can be loaded from. */
static int list_subjects(struct check_run *run)
{
	_cleanup_strings_ struct strings jars = { 0 };
	int r;

	if (run->request->jars->count > 0)
		return strings_add_all(&run->subjects, run->request->jars);
	r = loader_list_jars(run->callers.loader, &jars);
	if (r < 0)
		return r;
	return is_upgrade(run) ? upgrade_find_users(&run->upgrade, &jars, &run->subjects)
			       : strings_add_all(&run->subjects, &jars);
}

/* What stops the JVM from starting on that side goes in FINDINGS. */
static int open_side(struct check_run *run, const struct replacements *replacements,
		     struct findings *findings)
{
	struct boot_layer *layer = &run->layers[replacements != NULL];
	struct loader *loader = replacements ? &run->view.after : &run->view.before;
	int r;

	*layer = (struct boot_layer){ run->libraries, run->request->modules,
				      .replacements = replacements };
	*loader = (struct loader){ run->libraries, replacements, .layer = layer };
	run->callers.loader = loader;
	r = boot_layer_open(layer, run->request->jars, findings);
	return r < 0 ? r : loader_add_search(loader, run->request->search);
}

static int open_upgrade(struct check_run *run)
{
	_cleanup_findings_ struct findings known = *run->out;
	int r;

	*run->out = (struct findings){ 0 };
	r = open_side(run, run->request->replacements, run->out);
	if (r < 0)
		return r;
	findings_settle(&known);
	findings_subtract(run->out, &known);
	run->upgrade = (struct upgrade){ &run->view, .replacements = run->request->replacements };
	return upgrade_open(&run->upgrade, run->out);
}

static int check_all(struct libraries *libraries, const struct linkcheck_request *request,
		     struct findings *out, struct strings *warnings)
{
	_cleanup_(check_run_release) struct check_run run = { libraries,
							      request,
							      out,
							      .warnings = warnings,
							      .callers.mutex =
								      PTHREAD_MUTEX_INITIALIZER,
							      .mutex = PTHREAD_MUTEX_INITIALIZER };
	int r = open_side(&run, NULL, out);

	if (r >= 0)
		r = module_grants_check(&run.layers[0], warnings);
	if (r >= 0 && is_upgrade(&run))
		r = open_upgrade(&run);
	if (r >= 0)
		r = list_subjects(&run);
	for (size_t i = 0; r >= 0 && i < request->replacements->count; i++)
		r = check_replaced(&run, i);
	if (r >= 0)
		r = parallel_for(libraries->ctx, "Checking jars", run.subjects.count, check_jar,
				 &run);
	if (r >= 0)
		r = callers_settle(&run.callers, out);
	if (r >= 0)
		findings_order(out);
	return r;
}

static int list_missing(const struct findings *findings, struct strings *stems)
{
	for (size_t i = 0; i < findings->count; i++) {
		const struct finding *finding = &findings->items[i];

		if ((finding->error == LINK_NO_CLASS || finding->error == LINK_SERVICE) &&
		    !finding->provider &&
		    strings_take(stems, text_replace(strdup(finding->target), '.', '/')) < 0)
			return -ENOMEM;
	}
	strings_sort(stems);
	return 0;
}

/* For a few jars, the private ones of all other packages are searched only if a class is missing.
 */
int linkcheck(struct libraries *libraries, const struct linkcheck_request *request,
	      struct findings *out)
{
	_cleanup_strings_ struct strings warnings = { 0 };
	_cleanup_strings_ struct strings stems = { 0 };
	size_t count = libraries->packaged_count;
	int r = check_all(libraries, request, out, &warnings);

	if (r >= 0 && libraries->packages && request->jars->count > 0)
		r = list_missing(out, &stems);
	if (r >= 0 && stems.count > 0)
		r = path_add_packaged(libraries, &stems);
	if (r >= 0 && libraries->packaged_count > count) {
		const struct context *ctx = libraries->ctx, quiet = context_without_warnings(ctx);

		findings_release(out);
		libraries->ctx = &quiet;
		r = check_all(libraries, request, out, &warnings);
		libraries->ctx = ctx;
	}
	strings_sort(&warnings);
	for (size_t i = 0; r >= 0 && i < warnings.count; i++)
		log_warning(libraries->ctx, "%s", warnings.items[i]);
	return r;
}
