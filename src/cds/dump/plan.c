#include "cds/dump/plan.h"

#include "base/path.h"
#include "base/text.h"
#include "cds/bind/rebind.h"
#include "cds/cache/history.h"
#include "cds/cache/store.h"
#include "cds/dump/dump.h"
#include "cds/dump/train.h"
#include "format/classlist.h"
#include "jdk/vm.h"

struct dump_plan {
	const struct context *ctx;
	const struct dump_request *request;
	struct app app;
	struct lock lock;
	struct dump_directory dir;
	struct buffer list;
};

static void dump_plan_release(struct dump_plan *plan)
{
	buffer_release(&plan->list);
	dump_directory_close(&plan->dir);
	lock_release(&plan->lock);
	app_close(&plan->app);
}

static bool trains(const struct dump_request *request)
{
	return !request->class_list && !request->no_run && request->command->kind != MAIN_NONE;
}

static int load_list(struct dump_plan *plan, const char *path)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	int r = file_load(path, CLASSLIST_MAX_SIZE, &text);
	size_t bad_line;

	if (r < 0)
		return log_errno(plan->ctx, r, path);
	bad_line = classlist_filter(buffer_span(&text), ~0U, &plan->list);
	if (bad_line > 0)
		return log_error(plan->ctx, -EINVAL, "%s:%zu: not a line of a class list", path,
				 bad_line);
	if (plan->list.size == 0 && !plan->list.failed)
		return log_error(plan->ctx, -EINVAL, "%s: names no class", path);
	return buffer_status(&plan->list);
}

static int check_kind(const struct dump_plan *plan)
{
	const struct app *app = &plan->app;
	enum jsa_kind kind = plan->request->kind;

	if (kind == JSA_STATIC)
		return 0;
	if (!app_jdk_has(app, kind == JSA_AOT ? AOT_CACHES : DYNAMIC_ARCHIVES))
		return log_error(plan->ctx, -ENOTSUP, "JDK %u has no %s archives; use --static",
				 app->jdk->feature, jsa_kind_name(kind));
	if (kind == JSA_AOT && app->flags.no_aot)
		return log_error(plan->ctx, -ENOTSUP,
				 "an AOT cache is not used with %s; use --static",
				 app->flags.no_aot);
	if (kind == JSA_AOT && app_jdk_has(app, PINNED_CODE_SOURCES) && !plan->request->output)
		return log_error(
			plan->ctx, -ENOTSUP,
			"JDK %u keeps the places of the jars inside an AOT cache, so that needs -o; use --static",
			app->jdk->feature);
	if (kind == JSA_DYNAMIC && !trains(plan->request))
		return log_error(plan->ctx, -EINVAL, "a dynamic archive needs a training run");
	if (trains(plan->request) && !plan->request->output &&
	    (app_needs_aliases(app) || app->closure.passed > 0))
		return log_error(plan->ctx, -ENOTSUP,
				 "a Class-Path entry is a link or a directory; use --static");
	/* The run does the archiving, and would take classes from jars that go unrecorded. */
	if (trains(plan->request) && app->closure.dropped)
		return log_error(plan->ctx, -ENOTSUP,
				 "%s is not a plain jar, and comes before a jar; move it "
				 "to the end of the class path, or use --static",
				 app->closure.stop);
	return 0;
}

static int dump_plan_open(struct dump_plan *plan)
{
	const struct dump_request *request = plan->request;
	const struct closure *closure = &plan->app.closure;
	_cleanup_free_ char *target = request->output
					      ? strdup(request->output)
					      : path_join(request->cache->directory, "request");
	struct cause cause;
	int r = target ? vm_check_hotspot(request->jdk->home, &cause) : -ENOMEM;

	if (r < 0)
		return log_cause(plan->ctx, r, request->jdk->home, &cause);
	r = request->output ? app_open(&plan->app, request->jdk, request->command, &cause)
			    : app_open_exact(&plan->app, request->jdk, request->command,
					     &(struct exact_options){ 0 }, &cause);
	if (r < 0)
		return log_cause(plan->ctx, r, "the java command", &cause);
	if (plan->app.flags.cds)
		return log_error(plan->ctx, -EINVAL, "leave %s out of the java command",
				 plan->app.flags.cds);
	r = request->cache_is_system ? app_check_writers(&plan->app, &cause) : 0;
	if (r < 0)
		return r == -ENOMEM ? r
				    : log_error(plan->ctx, r, "%s, " NOT_FOR_SYSTEM, cause.text);
	r = check_kind(plan);
	if (r < 0)
		return r;

	if (plan->app.flags.in_doubt && starts_with(plan->app.flags.in_doubt, "-XX:") &&
	    !strings_contain(&plan->app.flags.shaping, plan->app.flags.in_doubt))
		log_warning(plan->ctx, "%s is not known, so the dump does not get it",
			    plan->app.flags.in_doubt);
	if (closure->dropped)
		log_warning(plan->ctx,
			    "%s cannot be archived, and so neither can the jars after it",
			    closure->stop);
	else if (closure->jars.count == 0 && request->command->kind != MAIN_MODULE)
		log_warning(plan->ctx,
			    "the class path has no jar, so only the JDK's classes are archived");

	r = cds_archive_check_target(plan->ctx, target);
	if (r >= 0 && request->class_list)
		r = load_list(plan, request->class_list);
	return r < 0 || request->check ? r : lock_acquire(plan->ctx, target, &plan->lock);
}

/* Opens the dump directory, and leaves the class list in the plan. */
static int find_classes(struct dump_plan *plan)
{
	const struct class_lister *lister = plan->request->lister;
	int r = dump_directory_open(plan->ctx, &plan->app, &plan->lock, &plan->dir);

	if (r >= 0 && plan->request->cache_is_system && !trains(plan->request))
		r = lister->warn_of_launcher(plan->ctx, &plan->app, "the java command");
	if (r < 0)
		return r;
	if (plan->request->class_list)
		return lister->check(plan->ctx, &plan->app, buffer_span(&plan->list),
				     plan->request->class_list);
	if (trains(plan->request))
		return train_list(&plan->dir, plan->request->any_status, &plan->list);
	return lister->list(plan->ctx, &plan->app, &plan->list);
}

/* Tells two requests apart that would give the same jars different archives. */
static struct digest class_list_digest(const struct dump_plan *plan)
{
	const struct strings *arguments = &plan->request->command->arguments;
	const struct strings *flags = &plan->app.flags.shaping;
	const char *name = plan->app.main_class;
	struct digest digest = digest_chain(digest_of(buffer_span(&plan->list)),
					    digest_of(span_of(name ? name : "")));

	digest = digest_chain(digest, digest_of(span_of(trains(plan->request) ? "run" : "")));
	for (size_t i = 0; i < flags->count; i++)
		digest = digest_chain(digest, digest_of(span_of(flags->items[i])));
	for (size_t i = 0; trains(plan->request) && i < arguments->count; i++)
		digest = digest_chain(digest, digest_of(span_of(arguments->items[i])));
	return digest;
}

static int keep_stored(const struct dump_plan *plan, bool *kept)
{
	const struct dump_request *request = plan->request;
	_cleanup_stored_ struct stored found = { 0 };
	int r = store_find(plan->ctx, request->cache, &(struct cache){ 0 }, &plan->app,
			   request->kind, &found);

	store_note_use(plan->ctx, &found);
	*kept = found.path != NULL;
	return r;
}

static int keep_output(const struct dump_plan *plan, bool *kept)
{
	const struct dump_request *request = plan->request;
	_cleanup_inspection_ struct inspection old = { 0 };
	const struct app *app = &plan->app;
	struct cause cause;
	int r = inspection_open(&old, request->output, &cause);

	if (r >= 0)
		r = inspection_check(&old, app, &cause);
	if (r >= 0 && (!old.has_record || old.record.kind != request->kind ||
		       old.record.jars.count != app->closure.jars.count ||
		       !digest_equal(old.record.class_list_digest, class_list_digest(plan))))
		r = cause_set(&cause, -ESTALE, "it was made in another way");
	if (r >= 0 && app->module_path && app_jdk_has(app, PINNED_MODULES))
		r = inspection_check_place(&old, app, &cause);
	if (r < 0) {
		log_info(plan->ctx, "%s: %s", request->output, cause.text);
		return r == -ENOMEM ? r : 0;
	}

	*kept = true;
	if (old.record.slots.count == 0)
		return 0;
	return rebind_inspected(plan->ctx, &old, app,
				(struct bind_options){ .any_mtime = request->any_mtime },
				&plan->lock);
}

static int dump_by_run(struct dump_plan *plan, enum dump_use use, struct cds_archive *archive)
{
	const struct dump_request *request = plan->request;
	const struct app *app = &plan->app;
	_cleanup_free_ char *path = NULL;
	_cleanup_free_ char *log = NULL;
	int r = dump_directory_open(plan->ctx, app, &plan->lock, &plan->dir);

	if (r < 0)
		return r;
	if (app_has_absolute_entries(app) && !app_needs_full_class_path(app))
		log_warning(
			plan->ctx,
			"the jars of absolute Class-Path entries are not archived; --static archives them");
	path = path_join(plan->dir.directory.path, ARCHIVE_NAME);
	log = path_join(plan->dir.directory.path, CLASS_LOG_NAME);
	r = path && log ? train_archive(&plan->dir, request->any_status, request->kind, path, log)
			: -ENOMEM;
	return r < 0 ? r : dump_adopt(&plan->dir, request->kind, path, log, use, archive);
}

static int dump(struct dump_plan *plan, struct cds_archive *archive)
{
	const struct dump_request *request = plan->request;
	enum dump_use use = !request->output     ? FOR_CACHE
			    : request->any_mtime ? FOR_JAVA_ANY_MTIME
						 : FOR_JAVA;
	int r;

	archive->record.class_list_digest = class_list_digest(plan);
	if (request->kind != JSA_STATIC && trains(request))
		return dump_by_run(plan, use, archive);
	r = find_classes(plan);
	return r < 0 ? r
		     : dump_from_list(&plan->dir, request->kind, buffer_span(&plan->list), use,
				      archive);
}

/* An archive that is learned later then has these too. */
static int keep_classes(const struct dump_plan *plan)
{
	_cleanup_buffer_ struct buffer list = { 0 };
	struct digest key;

	classlist_filter(buffer_span(&plan->list), ~(unsigned)CLASSLIST_LOADERS, &list);
	if (list.failed || history_key(&plan->app, &key) < 0)
		return -ENOMEM;
	return history_save_text(&silent_context, plan->request->cache, key, SUFFIX_CLASSES,
				 buffer_span(&list)) == -ENOMEM
		       ? -ENOMEM
		       : 0;
}

int cds_dump_archive(const struct context *ctx, const struct dump_request *request)
{
	_cleanup_(dump_plan_release) struct dump_plan plan = { .ctx = ctx, .request = request };
	_cleanup_archive_ struct cds_archive archive = { 0 };
	_cleanup_free_ char *stored = NULL;
	bool kept = false;
	int r = dump_plan_open(&plan);

	if (r >= 0 && request->update)
		r = request->output ? keep_output(&plan, &kept) : keep_stored(&plan, &kept);
	if (r < 0 || kept)
		return MIN(r, 0);

	r = dump(&plan, &archive);
	if (r < 0)
		return r;
	r = request->output ? cds_archive_save(ctx, &archive, &plan.lock, 0644)
			    : store_add(ctx, request->cache, &plan.app, &archive, &stored);
	if (r < 0)
		return r;
	if (stored && plan.list.size > 0 && request->cache_is_user && keep_classes(&plan) < 0)
		return -ENOMEM;
	log_info(ctx, "%s: %s archive of %zu jars, %zu bytes", stored ? stored : request->output,
		 jsa_kind_name(request->kind), archive.record.jars.count, archive.bytes.size);
	return 0;
}

/* A list's first line tells what it was made from. */
static void append_heading(const struct dump_plan *plan, struct buffer *out)
{
	const struct closure *closure = &plan->app.closure;
	struct digest source = class_list_digest(plan);
	char text[2 * sizeof(source) + 1];

	for (size_t i = 0; i < closure->jars.count; i++)
		source = digest_chain(source, closure->jars.items[i].id.digest);
	hex_encode(HASH_SPAN(source), text);
	buffer_printf(out, "# made by jvmdb from %s\n", text);
}

/* Threads load classes in another order on each run, so the list is sorted. */
static int append_portable(struct span list, struct buffer *out)
{
	_cleanup_buffer_ struct buffer portable = { 0 };
	_cleanup_strings_ struct strings lines = { 0 };

	classlist_filter(list, CLASSLIST_LAMBDAS, &portable);
	if (portable.failed || classlist_split(buffer_span(&portable), &lines) < 0)
		return -ENOMEM;
	classlist_join(&lines, out);
	return buffer_status(out);
}

static bool has_heading(const char *path, struct span heading)
{
	_cleanup_mapping_ struct mapping old = { 0 };

	return mapping_open(path, &old) >= 0 &&
	       memmem(old.bytes.data, old.bytes.size, heading.data, span_trim(heading).size);
}

int cds_dump_class_list(const struct context *ctx, const struct dump_request *request)
{
	_cleanup_(dump_plan_release) struct dump_plan plan = { .ctx = ctx, .request = request };
	_cleanup_buffer_ struct buffer text = { 0 };
	int r = dump_plan_open(&plan);

	if (r < 0)
		return r;
	append_heading(&plan, &text);
	if (text.failed)
		return -ENOMEM;
	if ((request->update || request->check) && has_heading(request->output, buffer_span(&text)))
		return 0;
	if (request->check)
		return log_error(ctx, LIST_IS_STALE,
				 "%s: stale: it was not made from these jars and arguments",
				 request->output);

	r = find_classes(&plan);
	if (r < 0)
		return r;
	r = append_portable(buffer_span(&plan.list), &text);
	if (r < 0)
		return r;
	r = atomic_write(ctx, &plan.lock, 0644, buffer_span(&text));
	return MIN(r, 0);
}
