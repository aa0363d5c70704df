/* jvmdb transition */
#include "base/path.h"
#include "base/scratch.h"
#include "base/text.h"
#include "cli/linkcheck-report.h"
#include "cli/repo-commands.h"
#include "cli/transition-page.h"
#include "linkage/new-jdk.h"
#include "linkage/uploads.h"
#include "system/obsoletes.h"

/* It must not move. */
struct transition {
	struct linkage linkage;
	struct jdk_modules new_jdk;
	struct repo_system uploads;
	struct packages uploaded;
	struct replacements replacements;
	struct overrides overrides;
	struct findings findings;
	struct report report;
	struct buffer title;
};

static void transition_release(struct transition *transition)
{
	buffer_release(&transition->title);
	report_release(&transition->report);
	findings_release(&transition->findings);
	overrides_release(&transition->overrides);
	replacements_release(&transition->replacements);
	linkage_close(&transition->linkage);
	packages_release(&transition->uploaded);
	repo_system_close(&transition->uploads);
	jdk_modules_close(&transition->new_jdk);
}

/* The helper reads them into a database, which stays mapped once its directory is gone. */
static int read_uploads(const struct invocation *call, struct transition *transition)
{
	_cleanup_(scratch_release) struct scratch scratch = { 0 };
	_cleanup_strings_ struct strings argv = { 0 };
	_cleanup_free_ char *database = NULL;
	int r = scratch_open(call->ctx, &scratch);

	if (r < 0)
		return r;
	database = path_join(scratch.path, "uploads.db");
	r = database ? repo_helper_arguments(call, "sp", database, &argv) : -ENOMEM;
	if (r < 0)
		return r;
	r = scratch_run(&scratch, argv.items, NULL);
	if (r != 0)
		return r < 0 ? log_errno(call->ctx, r, argv.items[0])
			     : log_error(call->ctx, -EBADMSG, "the new packages cannot be judged");
	transition->uploads.layout.base = transition->linkage.queried.root.tree;
	r = repo_system_open(&silent_context, database, &transition->uploads);
	if (r < 0 && r != -ENOMEM)
		return log_error(call->ctx, r, "%s: has no package", call->operands.items[0]);
	return r < 0 ? r : repo_system_packages(&transition->uploads, &transition->uploaded);
}

static bool has_file(const struct repository *repository, const struct package_record *upload)
{
	for (size_t i = 0; i < repository->packages.count; i++)
		if (repository->packages.items[i].is_whole &&
		    digest_equal(repository->packages.items[i].digest, upload->digest))
			return true;
	return false;
}

/* A file that was indexed along with the repository would be compared with itself. */
static int check_news(const struct invocation *call, const struct transition *transition)
{
	const struct repository *uploads = &transition->uploads.repository;

	for (size_t i = 0; i < uploads->packages.count; i++)
		if (has_file(&transition->linkage.queried.repo.repository,
			     &uploads->packages.items[i]))
			return log_error(
				call->ctx, -EEXIST,
				"%s: is in the repository already; keep uploads outside its directory",
				uploads->packages.items[i].file);
	return 0;
}

/* A package that goes is an upload with no file. */
static int add_removals(const struct invocation *call, struct transition *transition)
{
	const struct packages *packages = &transition->linkage.packages;
	const struct strings *named = flag_values(call, "remove");
	_cleanup_strings_ struct strings names = { 0 };

	for (size_t i = 0; i < named->count; i++) {
		if (!table_get(&packages->by_name, span_of(named->items[i])))
			return log_error(call->ctx, -ENOENT, "%s: there is no such package",
					 named->items[i]);
		if (table_get(&transition->uploaded.by_name, span_of(named->items[i])))
			return usage_error(call, "%s is both uploaded and removed",
					   named->items[i]);
	}
	if (strings_add_all(&names, named) < 0 ||
	    obsoletes_find(&transition->uploads.repository,
			   &transition->linkage.queried.repo.repository, packages, &names) < 0)
		return -ENOMEM;
	for (size_t i = 0; i < names.count; i++)
		if (!packages_add(&transition->uploaded, span_of(names.items[i])))
			return -ENOMEM;
	return 0;
}

static void title_uploads(const struct packages *uploads, struct buffer *title)
{
	for (size_t i = 0; i < uploads->all.count; i++)
		buffer_printf(title, "%s%s %s", i > 0 ? ", " : "", uploads->all.items[i]->name,
			      uploads->all.items[i]->version ? uploads->all.items[i]->version
							     : "removed");
}

static int judge_uploads(const struct invocation *call, struct transition *transition,
			 const struct linkcheck_request *request)
{
	struct libraries *libraries = &transition->linkage.libraries;
	const struct replacements *replacements = &transition->replacements;
	int r;

	transition->uploaded.root = libraries->root;
	r = call->operands.count > 0 ? read_uploads(call, transition) : 0;
	if (r >= 0)
		r = check_news(call, transition);
	if (r >= 0)
		r = add_removals(call, transition);
	title_uploads(&transition->uploaded, &transition->title);
	if (r >= 0)
		r = replacements_of_uploads(&transition->replacements, libraries,
					    &transition->uploaded,
					    &transition->uploads.layout.tree);
	for (size_t i = 0; r >= 0 && i < replacements->count; i++)
		if (replacements->items[i].owner)
			r = package_names_add(&transition->report.packages,
					      replacements->items[i].new.path,
					      replacements->items[i].owner->name);
	if (r >= 0)
		r = linkcheck(libraries, request, &transition->findings);
	return r < 0 ? r : repository_check(call->ctx, &transition->uploads.repository);
}

static int judge_jdk(const struct invocation *call, struct transition *transition,
		     const struct linkcheck_request *request)
{
	int r = open_jdk_modules(call, "new-jdk", &transition->new_jdk);

	if (r < 0)
		return r;
	buffer_printf(&transition->title, "Java %u in place of Java %u",
		      transition->new_jdk.release, transition->linkage.jdk.release);
	return new_jdk_check(&transition->linkage.libraries, &transition->new_jdk, request,
			     &transition->findings);
}

/* Whoever asks a published database has not seen the warnings of its index. */
static void warn_of_skipped(const struct context *ctx, const struct repository *repository)
{
	for (size_t i = 0; i < repository->packages.count; i++)
		if (repository->packages.items[i].damage)
			log_warning(ctx, "%s: is not judged, since it could not be indexed: %s",
				    repository->packages.items[i].file,
				    repository->packages.items[i].damage);
}

static int print_findings(const struct invocation *call, const struct transition *transition)
{
	struct json *json = flag_set(call, "json") ? &(struct json){ 0 } : NULL;
	int r;

	if (json)
		json_open(json, NULL, '[');
	r = (flag_set(call, "details") ? report_by_package : report_summary)(
		&transition->report, &transition->findings, json);
	if (json)
		json_close(json, ']');
	return r < 0 ? r : transition->findings.count > 0 ? EXIT_NO : EXIT_YES;
}

static int run_transition(const struct invocation *call)
{
	_cleanup_(transition_release) struct transition transition = { 0 };
	const struct linkcheck_request request = {
		&transition.linkage.operands, &transition.linkage.search,
		&(struct module_options){ .has_class_path = false }, &transition.replacements
	};
	const struct strings *files = flag_values(call, "ignore");
	int r = 0;

	if (flag_set(call, "new-jdk") == (call->operands.count > 0 || flag_set(call, "remove")))
		return usage_error(call,
				   "it takes either package files and --remove, or --new-jdk");
	if (flag_set(call, "print-ignore") && (flag_set(call, "details") || flag_set(call, "json")))
		return usage_error(call, "--print-ignore excludes --details and --json");
	for (size_t i = 0; r >= 0 && i < files->count; i++)
		r = overrides_read(call->ctx, files->items[i], &transition.overrides);
	if (r >= 0)
		r = linkage_open(call,
				 LINKAGE_OF_PACKAGES | LINKAGE_DEFAULT_PATH | LINKAGE_NEEDS_PATH |
					 LINKAGE_NEEDS_JDK,
				 &transition.linkage);
	if (r >= 0)
		r = (flag_set(call, "new-jdk") ? judge_jdk : judge_uploads)(call, &transition,
									    &request);
	r = queried_conclude(call->ctx, &transition.linkage.queried, r);
	transition.report.overrides = &transition.overrides;
	transition.report.shown = VERDICT_UNKNOWN;
	if (r >= 0)
		r = report_open(&transition.report, &transition.linkage, true,
				&transition.findings);
	if (r >= 0 && flag_set(call, "html"))
		r = transition.title.failed
			    ? -ENOMEM
			    : transition_page_write(call->ctx, flag_value(call, "html"),
						    buffer_text(&transition.title),
						    &transition.report, &transition.findings);
	if (r < 0)
		return r;
	warn_of_skipped(call->ctx, &transition.linkage.queried.repo.repository);
	return flag_set(call, "print-ignore")
		       ? report_overrides(&transition.report, &transition.findings)
		       : print_findings(call, &transition);
}

const struct command transition_command = {
	.name = "transition",
	.synopsis = "[--repo DB] [--ignore FILE] [--details] [--html FILE] NEW... | --new-jdk NEW",
	.summary = "Print the packages that new package files, or a new JDK, would break",
	.details =
		"Each line has a package, how many findings it has, and the first one's error, target\n"
		"and reason. It exits 1 if there is any.",
	.flags = FLAGS(FLAG_REPO, { "jdk", 0, "DIR", "the JDK that runs the packages today" },
		       { "new-jdk", 0, "DIR", "judge this JDK in place of that one" },
		       { "remove", 0, "PACKAGE", "judge without this package" },
		       { "details", 0, NULL, "one line for each finding" },
		       { "html", 0, "FILE", "also write a page, by package and by cause" },
		       { "ignore", 0, "FILE", "leave out the findings that FILE lists" },
		       { "print-ignore", 0, NULL, "print the findings as lines for such a file" },
		       FLAG_SYSTEM_ROOT, FLAG_JSON),
	.max_operands = MANY_OPERANDS,
	.run = run_transition,
};
