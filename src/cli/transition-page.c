#include "cli/transition-page.h"

#include <ctype.h>

#include "base/atomic.h"
#include "base/text.h"

static const char style[] =
	":root{color-scheme:light dark}"
	"body{font:16px/1.45 system-ui,sans-serif;max-width:75rem;margin:2rem auto;padding:0 1rem}"
	"h1{font-size:1.5rem}h3{margin:2rem 0 .3rem}h3 a{color:inherit}"
	"table{border-collapse:collapse;width:100%;table-layout:fixed}"
	"th,td{text-align:left;vertical-align:top;padding:.35rem .6rem;border-bottom:1px solid #8884;"
	"overflow-wrap:anywhere}"
	"code{font-size:.85em}small{opacity:.75}summary{cursor:pointer}ul{margin:.3rem 0;padding-left:1.2rem}"
	".narrow{width:30%}.count{width:5.5rem;text-align:right}:target{background:#fc03}";

struct page {
	struct buffer html;
	const struct owned_finding *rows;
	size_t count;
};

static void put(struct page *page, const char *markup)
{
	buffer_append(&page->html, span_of(markup));
}

static void put_text(struct page *page, const char *text)
{
	for (struct span rest = span_of(text); (rest = without_tree_root(rest)).size > 0;) {
		size_t length = printable_length(rest);

		if (length == 0)
			buffer_printf(&page->html, "\\x%02x", rest.data[0]);
		else if (strchr("<>&\"'", rest.data[0]))
			buffer_printf(&page->html, "&#%d;", rest.data[0]);
		else
			buffer_append(&page->html, span_slice(rest, 0, length));
		rest = span_slice(rest, MAX(length, 1), rest.size);
	}
}

static void put_code(struct page *page, const char *text)
{
	put(page, "<code>");
	put_text(page, text);
	put(page, "</code>");
}

/* The name of a package's anchor, which needs no quoting in a URL and stays from run to run. */
static void put_anchor(struct page *page, const char *owner)
{
	put(page, "package-");
	for (const char *next = owner; *next; next++)
		buffer_printf(&page->html,
			      isalnum((uint8_t)*next) || strchr("-.+", *next) ? "%c" : "_%02x",
			      (uint8_t)*next);
}

static void put_link(struct page *page, const char *owner)
{
	put(page, "<a href=\"#");
	put_anchor(page, owner);
	put(page, "\">");
	put_text(page, owner);
	put(page, "</a>");
}

static void put_cause(struct page *page, const struct finding *finding)
{
	put_code(page, finding->target);
	put(page, " ");
	put_text(page, finding->why);
	buffer_printf(&page->html, "<br><small>%s</small>", link_error_name(finding->error));
}

static int compare_causes(const struct owned_finding *a, const struct owned_finding *b)
{
	int order = COMPARE(a->finding->verdict, b->finding->verdict);

	if (order == 0)
		order = strcmp(a->finding->target, b->finding->target);
	if (order == 0)
		order = COMPARE(a->finding->error, b->finding->error);
	return order != 0 ? order : strcmp(a->finding->why, b->finding->why);
}

static int compare_owners(const struct owned_finding *a, const struct owned_finding *b)
{
	return strcmp(a->owner, b->owner);
}

static int compare_by_package(const void *left, const void *right)
{
	const struct owned_finding *a = left, *b = right;
	int order = compare_owners(a, b) != 0 ? compare_owners(a, b) : compare_causes(a, b);

	return order != 0 ? order : COMPARE(a->finding, b->finding);
}

static int compare_by_cause(const void *a, const void *b)
{
	return compare_causes(a, b) != 0 ? compare_causes(a, b) : compare_by_package(a, b);
}

/* The end of the rows from FIRST on, and before END, that COMPARE takes for equal. */
static size_t group_end(const struct page *page, size_t first, size_t end,
			int (*compare)(const struct owned_finding *, const struct owned_finding *))
{
	size_t next = first + 1;

	while (next < end && compare(&page->rows[first], &page->rows[next]) == 0)
		next++;
	return next;
}

static void put_overview(struct page *page)
{
	put(page, "<h2 id=\"packages\">By package</h2>\n<table>\n<tr><th class=\"narrow\">Package"
		  "<th>First cause<th class=\"count\">Findings\n");
	for (size_t first = 0, end; first < page->count; first = end) {
		const struct finding *earliest = page->rows[first].finding;

		end = group_end(page, first, page->count, compare_owners);
		for (size_t i = first; i < end; i++)
			earliest = MIN(earliest, page->rows[i].finding);
		put(page, "<tr><td>");
		put_link(page, page->rows[first].owner);
		put(page, "<td>");
		put_cause(page, earliest);
		buffer_printf(&page->html, "<td class=\"count\">%zu\n", end - first);
	}
	put(page, "</table>\n");
}

static void put_causes(struct page *page)
{
	put(page,
	    "<h2 id=\"causes\">By cause</h2>\n<table>\n<tr><th>Cause<th class=\"narrow\">Packages\n");
	for (size_t first = 0, end; first < page->count; first = end) {
		end = group_end(page, first, page->count, compare_causes);
		put(page, "<tr><td>");
		put_cause(page, page->rows[first].finding);
		put(page, "<td>");
		for (size_t i = first; i < end; i = group_end(page, i, end, compare_owners)) {
			put(page, i > first ? ", " : "");
			put_link(page, page->rows[i].owner);
		}
		put(page, "\n");
	}
	put(page, "</table>\n");
}

static void put_users(struct page *page, size_t first, size_t end)
{
	if (end - first > 1)
		buffer_printf(&page->html, "<details><summary>%zu classes</summary>", end - first);
	for (size_t i = first; i < end; i++) {
		put(page, "<div>");
		put_code(page, page->rows[i].finding->class);
		put(page, "<br><small>");
		put_text(page, page->rows[i].finding->jar);
		put(page, "</small></div>");
	}
	put(page, end - first > 1 ? "</details>\n" : "\n");
}

static void put_details(struct page *page)
{
	put(page, "<h2 id=\"details\">Details</h2>\n");
	for (size_t first = 0, end; first < page->count; first = end) {
		end = group_end(page, first, page->count, compare_owners);
		put(page, "<h3 id=\"");
		put_anchor(page, page->rows[first].owner);
		put(page, "\">");
		put_link(page, page->rows[first].owner);
		put(page, "</h3>\n<table>\n<tr><th>Cause<th>Where\n");
		for (size_t i = first, next; i < end; i = next) {
			next = group_end(page, i, end, compare_causes);
			put(page, "<tr><td>");
			put_cause(page, page->rows[i].finding);
			put(page, "<td>");
			put_users(page, i, next);
		}
		put(page, "</table>\n");
	}
}

static void put_head(struct page *page, const char *subject)
{
	size_t packages = 0;

	for (size_t i = 0; i < page->count; i = group_end(page, i, page->count, compare_owners))
		packages++;
	put(page, "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
		  "<meta name=\"viewport\" content=\"width=device-width\">\n<title>Transition: ");
	put_text(page, subject);
	buffer_printf(&page->html, "</title>\n<style>%s</style>\n<h1>Transition: ", style);
	put_text(page, subject);
	if (packages == 0)
		put(page, "</h1>\n<p>No package would newly break.\n");
	else
		buffer_printf(
			&page->html,
			"</h1>\n<p>%zu package%s would break, or may. See them <a href=\"#packages\">by package</a>, "
			"<a href=\"#causes\">by cause</a> or <a href=\"#details\">in detail</a>.\n",
			packages, packages == 1 ? "" : "s");
}

int transition_page_write(const struct context *ctx, const char *path, const char *subject,
			  const struct report *report, const struct findings *findings)
{
	_cleanup_free_ struct owned_finding *rows = report_owners(report, findings);
	struct page page = { .rows = rows, findings->count };
	_cleanup_lock_ struct lock lock = { 0 };
	int r;

	if (!rows)
		return -ENOMEM;
	array_sort(rows, page.count, sizeof(*rows), compare_by_package);
	put_head(&page, subject);
	if (page.count > 0) {
		put_overview(&page);
		array_sort(rows, page.count, sizeof(*rows), compare_by_cause);
		put_causes(&page);
		array_sort(rows, page.count, sizeof(*rows), compare_by_package);
		put_details(&page);
	}
	put(&page, "</html>\n");
	r = page.html.failed ? -ENOMEM : lock_acquire(ctx, path, &lock);
	if (r >= 0)
		r = atomic_write(ctx, &lock, 0644, buffer_span(&page.html));
	buffer_release(&page.html);
	return r;
}
