#include "cli/linkcheck-report.h"

#include "base/path.h"
#include "base/text.h"

void report_release(struct report *report)
{
	package_names_release(&report->packages);
}

/* PACKAGES and JSON may be NULL. */
static void print_finding(const struct finding *finding, const struct package_names *packages,
			  struct json *json)
{
	const char *package = packages ? package_name_of(packages, finding->jar) : NULL;

	if (!json) {
		print_row(verdict_name(finding->verdict), finding->jar, finding->class,
			  link_error_name(finding->error), finding->target, finding->why,
			  finding->provider ? finding->provider : "-",
			  packages && !package ? "-" : package, NULL);
		return;
	}
	json_open(json, NULL, '{');
	json_string(json, "verdict", verdict_name(finding->verdict));
	json_string(json, "file", finding->jar);
	json_string(json, "class", finding->class);
	json_string(json, "error", link_error_name(finding->error));
	json_string(json, "target", finding->target);
	json_string(json, "why", finding->why);
	json_string(json, "provider", finding->provider);
	if (finding->remedy)
		json_string(json, "needs", finding->remedy);
	if (packages)
		json_string(json, "package", package);
	json_close(json, '}');
}

/* The findings of one package, or of a jar that has none. */
struct tally {
	const char *name;
	bool is_package;
	const struct finding *first;
	size_t counts[VERDICT_COUNT];
};

static int print_tally(const struct tally *tally, struct json *json)
{
	const struct finding *first = tally->first;
	_cleanup_buffer_ struct buffer counts = { 0 };

	if (json) {
		json_open(json, NULL, '{');
		json_string(json, tally->is_package ? "package" : "file", tally->name);
	}
	for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
		if (json)
			json_number(json, verdict_name(verdict), (int64_t)tally->counts[verdict]);
		else if (tally->counts[verdict] > 0)
			buffer_printf(&counts, "%s%zu %s", counts.size > 0 ? ", " : "",
				      tally->counts[verdict], verdict_name(verdict));
	}
	if (json) {
		json_string(json, "error", link_error_name(first->error));
		json_string(json, "target", first->target);
		json_string(json, "why", first->why);
		json_close(json, '}');
	} else if (!counts.failed) {
		print_row(tally->name, buffer_text(&counts), link_error_name(first->error),
			  first->target, first->why, NULL);
	}
	return buffer_status(&counts);
}

static void tallies_release(struct table *tallies)
{
	table_destroy(tallies, free);
}

int report_summary(const struct report *report, const struct findings *findings, struct json *json)
{
	_cleanup_(tallies_release) struct table tallies = { 0 };
	_cleanup_strings_ struct strings names = { 0 };
	int r = 0;

	for (size_t i = 0; i < findings->count; i++) {
		const struct finding *finding = &findings->items[i];
		const char *package = package_name_of(&report->packages, finding->jar);
		const char *name = package ? package : finding->jar;
		struct tally *tally = table_intern(&tallies, span_of(name), sizeof(*tally));

		if (!tally || (!tally->first && strings_add(&names, name) < 0))
			return -ENOMEM;
		if (!tally->first)
			*tally = (struct tally){ name, package, .first = finding };
		tally->counts[finding->verdict]++;
	}
	strings_sort(&names);
	for (size_t i = 0; r >= 0 && i < names.count; i++)
		r = print_tally(table_get(&tallies, span_of(names.items[i])), json);
	return r;
}

struct owned_finding *report_owners(const struct report *report, const struct findings *findings)
{
	struct owned_finding *rows = calloc(findings->count + 1, sizeof(*rows));

	for (size_t i = 0; rows && i < findings->count; i++) {
		const char *package = package_name_of(&report->packages, findings->items[i].jar);

		rows[i] = (struct owned_finding){ package ? package : findings->items[i].jar,
						  &findings->items[i] };
	}
	return rows;
}

static int compare_owned(const void *left, const void *right)
{
	const struct owned_finding *a = left, *b = right;
	int order = strcmp(a->owner, b->owner);

	return order != 0 ? order : COMPARE(a->finding, b->finding);
}

int report_by_package(const struct report *report, const struct findings *findings,
		      struct json *json)
{
	_cleanup_free_ struct owned_finding *rows = report_owners(report, findings);

	if (!rows)
		return -ENOMEM;
	array_sort(rows, findings->count, sizeof(*rows), compare_owned);
	for (size_t i = 0; i < findings->count; i++) {
		if (!json) {
			print_text(stdout, rows[i].owner);
			putchar('\t');
		}
		print_finding(rows[i].finding, json ? &report->packages : NULL, json);
	}
	return 0;
}

/* A library that is there today is not optional tomorrow, so the lines list all that is absent. */
int report_overrides(const struct report *report, const struct findings *findings)
{
	_cleanup_strings_ struct strings lines = { 0 };

	for (size_t i = 0; i < findings->count && findings->items[i].verdict <= VERDICT_ABSENT; i++)
		if (strings_take(&lines, override_of(&findings->items[i],
						     package_name_of(&report->packages,
								     findings->items[i].jar))) < 0)
			return -ENOMEM;
	strings_sort(&lines);
	if (!report->overrides->is_complete && report->shown >= VERDICT_ABSENT)
		puts(OVERRIDES_COMPLETE);
	for (size_t i = 0; i < lines.count; i++)
		puts(lines.items[i]);
	return EXIT_YES;
}

static bool is_left_out(struct finding *finding, const struct finding *previous, const void *data)
{
	const struct report *report = data;
	const char *top = report->root->directory;
	const char *inside = top ? path_within(finding->jar, top) : NULL;

	(void)previous;
	return overrides_match(report->overrides, finding,
			       package_name_of(&report->packages, finding->jar),
			       inside ? inside : finding->jar) ||
	       finding->verdict > report->shown;
}

static int find_owners(const struct linkage *linkage, const struct findings *findings,
		       struct package_names *packages)
{
	_cleanup_strings_ struct strings files = { 0 };

	for (size_t i = 0; i < findings->count; i++) {
		const struct finding *finding = &findings->items[i];

		if (i > 0 && streq(finding->jar, finding[-1].jar))
			continue;
		if ((finding->package
			     ? package_names_add(packages, finding->jar, finding->package->name)
			     : strings_add(&files, finding->jar)) < 0)
			return -ENOMEM;
	}
	return package_names_find(linkage->libraries.ctx, &linkage->queried.root,
				  linkage->libraries.packages, &files, packages);
}

int report_open(struct report *report, const struct linkage *linkage, bool needs_packages,
		struct findings *findings)
{
	const struct overrides *overrides = report->overrides;
	int r = needs_packages ? find_owners(linkage, findings, &report->packages) : 0;

	if (r < 0)
		return r;
	report->root = &linkage->queried.root;
	findings_drop(findings, is_left_out, report);
	for (size_t i = 0; i < overrides->all.count; i++)
		if (!overrides->all.items[i].is_used)
			log_info(linkage->libraries.ctx, "%s:%zu: matches no finding",
				 overrides->all.items[i].file, overrides->all.items[i].line);
	return 0;
}

int report_findings(const struct invocation *call, const struct linkage *linkage,
		    struct overrides *overrides, struct findings *findings)
{
	_cleanup_(report_release) struct report report = {
		overrides, .shown = flag_set(call, "all") ? VERDICT_POSSIBLE : VERDICT_ABSENT
	};
	struct json *json = flag_set(call, "json") ? &(struct json){ 0 } : NULL;
	bool with_packages = flag_set(call, "packages") || flag_set(call, "replace");
	enum verdict failing = flag_set(call, "no-optional") || overrides->is_complete
				       ? VERDICT_ABSENT
				       : VERDICT_UNDECLARED;
	int r = report_open(&report, linkage,
			    with_packages || flag_set(call, "ignore") ||
				    flag_set(call, "summary") || flag_set(call, "print-ignore"),
			    findings);

	if (r < 0)
		return r;
	if (flag_set(call, "print-ignore"))
		return report_overrides(&report, findings);
	if (json)
		json_open(json, NULL, '[');
	if (flag_set(call, "summary"))
		r = report_summary(&report, findings, json);
	for (size_t i = 0; !flag_set(call, "summary") && i < findings->count; i++)
		print_finding(&findings->items[i], with_packages ? &report.packages : NULL, json);
	if (json)
		json_close(json, ']');
	return r < 0                                                          ? r
	       : findings->count > 0 && findings->items[0].verdict <= failing ? EXIT_NO
									      : EXIT_YES;
}
