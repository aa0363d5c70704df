#include "cds/dump/plan.h"

#include "base/path.h"
#include "base/text.h"
#include "cds/bind/rebind.h"
#include "cds/cache/store.h"
#include "cds/dump/class-list.h"
#include "cds/dump/dump.h"
#include "cds/dump/train.h"
#include "format/classlist.h"

struct maker {
	const struct context *ctx;
	const struct make_request *request;
	struct app app;
	struct lock lock;
	struct workshop shop;
	struct buffer list;
};

static void maker_release(struct maker *maker)
{
	buffer_release(&maker->list);
	workshop_close(&maker->shop);
	lock_release(&maker->lock);
	app_close(&maker->app);
}

static bool trains(const struct make_request *request)
{
	return !request->class_list && !request->no_run && request->command->kind != MAIN_NONE;
}

static int load_list(struct maker *maker, const char *path)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	int r = file_load(path, CLASSLIST_MAX_SIZE, &text);
	size_t bad_line;

	if (r < 0)
		return log_errno(maker->ctx, r, path);
	bad_line = classlist_filter(buffer_span(&text), ~0U, &maker->list);
	if (bad_line > 0)
		return log_error(maker->ctx, -EINVAL, "%s:%zu: not a line of a class list", path,
				 bad_line);
	if (maker->list.size == 0 && !maker->list.failed)
		return log_error(maker->ctx, -EINVAL, "%s: names no class", path);
	return buffer_status(&maker->list);
}

static int check_kind(const struct maker *maker)
{
	const struct app *app = &maker->app;
	enum jsa_kind kind = maker->request->kind;

	if (kind == JSA_STATIC)
		return 0;
	if (!(kind == JSA_AOT ? app->release->has_aot : app->release->has_layers))
		return log_error(maker->ctx, -ENOTSUP, "JDK %u has no %s archives; use --static",
				 app->jdk->feature, jsa_kind_name(kind));
	if (kind == JSA_AOT && app->flags.no_aot)
		return log_error(maker->ctx, -ENOTSUP,
				 "an AOT cache is not used with %s; use --static",
				 app->flags.no_aot);
	if (kind == JSA_DYNAMIC && !trains(maker->request))
		return log_error(maker->ctx, -EINVAL, "a dynamic archive needs a training run");
	if (trains(maker->request) && !maker->request->output && app_needs_aliases(app))
		return log_error(maker->ctx, -ENOTSUP,
				 "a Class-Path entry is a link or a directory; use --static");
	/* The run itself does the archiving, and would take classes from jars that go unrecorded.
	 */
	if (trains(maker->request) && app->closure.dropped)
		return log_error(maker->ctx, -ENOTSUP,
				 "%s is not a plain jar, and comes before a jar; move it "
				 "to the end of the class path, or use --static",
				 app->closure.stop);
	return 0;
}

static int maker_open(struct maker *maker)
{
	const struct make_request *request = maker->request;
	const struct closure *closure = &maker->app.closure;
	_cleanup_free_ char *target = request->output
					      ? strdup(request->output)
					      : path_join(request->cache->directory, "request");
	struct cause cause;
	int r = target ? app_open(&maker->app, request->jdk, request->command, &cause) : -ENOMEM;

	if (r < 0)
		return log_cause(maker->ctx, r, "the java command", &cause);
	if (maker->app.flags.cds)
		return log_error(maker->ctx, -EINVAL, "leave %s out of the java command",
				 maker->app.flags.cds);
	r = check_kind(maker);
	if (r < 0)
		return r;

	if (closure->dropped)
		log_warning(maker->ctx,
			    "%s cannot be archived, and so neither can the jars after it",
			    closure->stop);
	else if (closure->jars.count == 0 && request->command->kind != MAIN_MODULE)
		log_warning(maker->ctx,
			    "the class path has no jar, so only the JDK's classes are archived");

	r = cds_archive_check_target(maker->ctx, target);
	if (r >= 0 && request->class_list)
		r = load_list(maker, request->class_list);
	return r < 0 || request->check ? r : lock_acquire(maker->ctx, target, &maker->lock);
}

/* Opens the workshop, and leaves the class list in the maker. */
static int find_classes(struct maker *maker)
{
	int r = workshop_open(maker->ctx, &maker->app, &maker->lock, &maker->shop);

	if (r < 0 || maker->request->class_list)
		return r;
	if (trains(maker->request))
		return train_list(&maker->shop, maker->request->any_status, &maker->list);
	return reach_classes(maker->ctx, &maker->app, &maker->list);
}

/* Tells two requests apart that would give the same jars different archives. */
static struct digest recipe_of(const struct maker *maker)
{
	const struct strings *arguments = &maker->request->command->arguments;
	const struct strings *flags = &maker->app.flags.shaping;
	const char *name = maker->app.main_class;
	struct digest recipe = digest_chain(digest_of(buffer_span(&maker->list)),
					    digest_of(span_of(name ? name : "")));

	recipe = digest_chain(recipe, digest_of(span_of(trains(maker->request) ? "run" : "")));
	for (size_t i = 0; i < flags->count; i++)
		recipe = digest_chain(recipe, digest_of(span_of(flags->items[i])));
	for (size_t i = 0; trains(maker->request) && i < arguments->count; i++)
		recipe = digest_chain(recipe, digest_of(span_of(arguments->items[i])));
	return recipe;
}

/* Returns 1 if the archive that is there could be kept, or 0. */
static int keep_stored(const struct maker *maker)
{
	const struct make_request *request = maker->request;
	struct stored found = { 0 };
	int r = store_find(maker->ctx, request->cache, &(struct cache){ 0 }, &maker->app,
			   request->kind, &found);

	free(found.path);
	return r;
}

static int keep_output(const struct maker *maker)
{
	const struct make_request *request = maker->request;
	_cleanup_inspection_ struct inspection old = { 0 };
	const struct app *app = &maker->app;
	struct cause cause;
	int r = inspection_open(&old, request->output, &cause);

	if (r >= 0)
		r = inspection_check(&old, app, &cause);
	if (r >= 0 && (!old.has_record || old.record.kind != request->kind ||
		       old.record.jars.count != app->closure.jars.count ||
		       !digest_equal(old.record.recipe, recipe_of(maker))))
		r = cause_set(&cause, -ESTALE, "it was made in another way");
	if (r >= 0 && app->module_path && app->release->pins_modules)
		r = inspection_check_place(&old, app, &cause);
	if (r < 0) {
		log_info(maker->ctx, "%s: %s", request->output, cause.text);
		return r == -ENOMEM ? r : 0;
	}

	if (old.record.slots.count > 0)
		r = rebind_inspected(maker->ctx, &old, app,
				     (struct binding){ .any_mtime = request->any_mtime },
				     &maker->lock);
	return r < 0 ? r : 1;
}

static int dump_by_run(struct maker *maker, enum dump_use use, struct cds_archive *archive)
{
	const struct make_request *request = maker->request;
	const struct app *app = &maker->app;
	bool spelled = app_gains_by_spelling(app);
	_cleanup_free_ char *path = NULL;
	int r = workshop_open(maker->ctx, app, &maker->lock, &maker->shop);

	if (r < 0)
		return r;
	if (app_has_absolute_entries(app) && !spelled)
		log_warning(
			maker->ctx,
			"the jars of absolute Class-Path entries are not archived; --static archives them");
	path = path_join(maker->shop.directory.path, "archive");
	r = path ? train_archive(&maker->shop, request->any_status, request->kind, spelled, path)
		 : -ENOMEM;
	return r < 0 ? r : dump_adopt(&maker->shop, request->kind, path, spelled, use, archive);
}

static int dump(struct maker *maker, struct cds_archive *archive)
{
	const struct make_request *request = maker->request;
	enum dump_use use = !request->output     ? FOR_CACHE
			    : request->any_mtime ? FOR_JAVA_ANY_MTIME
						 : FOR_JAVA;
	int r;

	archive->record.recipe = recipe_of(maker);
	if (request->kind != JSA_STATIC && trains(request))
		return dump_by_run(maker, use, archive);
	r = find_classes(maker);
	return r < 0 ? r
		     : dump_from_list(&maker->shop, request->kind, buffer_span(&maker->list), use,
				      archive);
}

int cds_make_archive(const struct context *ctx, const struct make_request *request)
{
	_cleanup_(maker_release) struct maker maker = { .ctx = ctx, .request = request };
	_cleanup_archive_ struct cds_archive archive = { 0 };
	_cleanup_free_ char *stored = NULL;
	int r = maker_open(&maker);

	if (r >= 0 && request->update)
		r = request->output ? keep_output(&maker) : keep_stored(&maker);
	if (r != 0)
		return MIN(r, 0);

	r = dump(&maker, &archive);
	if (r >= 0)
		r = request->output ? cds_archive_save(ctx, &archive, &maker.lock)
				    : store_add(ctx, request->cache, &maker.app, &archive, &stored);
	if (r >= 0)
		log_info(ctx, "%s: %s archive of %zu jars, %zu bytes",
			 stored ? stored : request->output, jsa_kind_name(request->kind),
			 archive.record.jars.count, archive.bytes.size);
	return MIN(r, 0);
}

/* A list's first line tells what it was made from. */
static void append_heading(const struct maker *maker, struct buffer *out)
{
	const struct closure *closure = &maker->app.closure;
	struct digest source = recipe_of(maker);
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
	if (portable.failed || strings_add_split(&lines, buffer_text(&portable), '\n') < 0)
		return -ENOMEM;
	strings_sort(&lines);
	for (int directives = 0; directives <= 1; directives++)
		for (size_t i = 0; i < lines.count; i++)
			if ((lines.items[i][0] == '@') == directives)
				buffer_printf(out, "%s\n", lines.items[i]);
	return buffer_status(out);
}

static bool has_heading(const char *path, struct span heading)
{
	_cleanup_mapping_ struct mapping old = { 0 };

	return mapping_open(path, &old) >= 0 &&
	       memmem(old.bytes.data, old.bytes.size, heading.data, span_trim(heading).size);
}

int cds_make_class_list(const struct context *ctx, const struct make_request *request)
{
	_cleanup_(maker_release) struct maker maker = { .ctx = ctx, .request = request };
	_cleanup_buffer_ struct buffer text = { 0 };
	int r = maker_open(&maker);

	if (r < 0)
		return r;
	append_heading(&maker, &text);
	if (text.failed)
		return -ENOMEM;
	if ((request->update || request->check) && has_heading(request->output, buffer_span(&text)))
		return 0;
	if (request->check)
		return log_error(ctx, 1, "%s: stale: it was not made from these jars and arguments",
				 request->output);

	r = find_classes(&maker);
	if (r >= 0)
		r = append_portable(buffer_span(&maker.list), &text);
	if (r >= 0)
		r = atomic_write(ctx, &maker.lock, 0644, buffer_span(&text));
	return MIN(r, 0);
}
