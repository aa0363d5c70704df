#include "classdb/write/index.h"

#include "base/path.h"
#include "base/text.h"
#include "classdb/read/listing.h"
#include "classdb/write/scan.h"

enum {
	MAX_TREE_FILES = 2000000
};

/* The database as it is, and the libraries as they are. */
struct update {
	struct catalog old;
	struct cause unusable; /* why there is no old catalog, or "" */
	struct scan scan;
	struct strings unmatched; /* the lines of classes.prefer that name no file */
};

static void update_release(struct update *update)
{
	catalog_release(&update->old);
	scan_release(&update->scan);
	strings_release(&update->unmatched);
}

static int list_java_directories(const struct root *root, struct strings *directories)
{
	for (struct span rest = span_of(JVMDB_EXT_PATH); rest.size > 0;) {
		_cleanup_free_ char *path = span_dup(span_split(&rest, ':'));
		char *host = NULL;

		if (!path ||
		    root_resolve(root ? root : &(struct root){ 0 }, path, &host) == -ENOMEM ||
		    (host && strings_take(directories, host) < 0))
			return -ENOMEM;
	}
	return 0;
}

/* The distribution's own directories have a subdirectory for each package. */
static int choose_scope(const struct index_request *request, struct update *update)
{
	struct catalog *catalog = &update->scan.catalog;
	const struct index_scope old = update->old.scope;
	_cleanup_free_ char *real = request->directory ? realpath(request->directory, NULL) : NULL;

	catalog->scope =
		(struct index_scope){ (old.asked & ~request->dropped.asked) | request->added.asked,
				      (old.configured & ~request->dropped.configured) |
					      request->added.configured };
	if ((request->directory && !real) ||
	    list_java_directories(request->root, &update->scan.siblings) < 0)
		return -ENOMEM;
	if (real && streq(real, catalog->directory) &&
	    strings_contain(&update->scan.siblings, real))
		catalog->scope.configured |= SCOPE_PRIVATE;
	return 0;
}

static int list_directory(const struct context *ctx, const struct index_request *request,
			  struct index_scope scope, struct strings *paths)
{
	/* What nobody has asked for must not put a private file's names where all can read them. */
	enum subdirectories which =
		scope.asked & SCOPE_RECURSIVE ? SUBDIRECTORIES_ALL : SUBDIRECTORIES_PUBLIC;
	int r;

	if (scope_flags(scope) & (SCOPE_RECURSIVE | SCOPE_PRIVATE))
		return listing_read_tree(ctx, request->directory, which, MAX_TREE_FILES, paths);
	r = listing_read(request->directory, paths);
	return r < 0 ? log_errno(ctx, r, request->directory) : 0;
}

static int list_files(const struct context *ctx, const struct strings *files,
		      const struct catalog *old, struct strings *paths)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < old->libraries.count; i++)
		r = strings_take(paths,
				 path_absolute(old->directory, old->libraries.items[i].path));

	for (size_t i = 0; r >= 0 && i < files->count; i++) {
		const char *file = files->items[i];
		char *path = NULL;

		if (!file_exists(file))
			continue;
		r = path_locate(file, &path);
		r = r < 0 ? log_errno(ctx, r, file) : strings_take(paths, path);
	}
	strings_sort(paths);
	return r;
}

static int load_old(const struct context *ctx, const char *database, struct update *update)
{
	_cleanup_sql_ struct sql sql = { 0 };
	int r = catalog_init(ctx, &update->old, database);

	if (r < 0)
		return r;

	/* Its paths count from another directory, so it is replaced by a file. */
	if (is_symlink(database)) {
		cause_format(&update->unusable, "a symbolic link");
		return 0;
	}
	r = catalog_load(&update->old, database, LOAD_FILES, &sql);
	if (r >= 0) {
		catalog_sort(&update->old);
		return 0;
	}
	if (r == -ENOMEM)
		return r;

	update->unusable = sql.cause;
	catalog_release(&update->old);
	r = sql_may_replace(ctx, database, &classdb_format);
	return r < 0 ? r : catalog_init(ctx, &update->old, database);
}

/* Whatever a ruined database looks like, it is no library of its own. */
static int drop_database(const char *database, struct strings *paths)
{
	_cleanup_free_ char *own = NULL;
	size_t kept = 0;
	int r = path_locate(database, &own);

	if (r < 0)
		return r;
	for (size_t i = 0; i < paths->count; i++) {
		char *path = TAKE_PTR(paths->items[i]);

		if (streq(path, own))
			free(path);
		else
			paths->items[kept++] = path;
	}
	paths->count = kept;
	return 0;
}

static bool matches_any(const struct preferences *preferences, size_t index,
			const struct strings *paths)
{
	for (size_t i = 0; i < paths->count; i++)
		if (preferences_match(preferences, index, paths->items[i]))
			return true;
	return false;
}

static int read_preferences(const char *directory, const struct strings *paths,
			    struct update *update)
{
	_cleanup_free_ char *file = path_join(directory, PREFERENCES_NAME);
	struct preferences *preferences = &update->scan.preferences;
	struct cause cause;
	int r = file ? preferences_read(preferences, directory, &cause) : -ENOMEM;

	if (r < 0)
		return r == -ENOMEM ? r : scan_reject(&update->scan, file, &cause);
	for (size_t i = 0; r >= 0 && i < preferences->patterns.count; i++)
		if (!matches_any(preferences, i, paths))
			r = strings_take(&update->unmatched,
					 text_format("%s: no file matches %s", file,
						     preferences->patterns.items[i]));
	return r;
}

/* A QUICK scan parses only the libraries that have changed, and so cannot be saved. */
static int scan_and_load(const struct context *ctx, const struct index_request *request, bool quick,
			 struct update *update)
{
	_cleanup_strings_ struct strings paths = { 0 };
	int r = load_old(ctx, request->database, update);

	if (r < 0)
		return r;
	r = catalog_init(ctx, &update->scan.catalog, request->database);
	if (r >= 0)
		r = choose_scope(request, update);
	if (r < 0)
		return r;
	r = request->files ? list_files(ctx, request->files, &update->old, &paths)
			   : list_directory(ctx, request, update->scan.catalog.scope, &paths);
	if (r < 0)
		return r;
	r = drop_database(request->database, &paths);
	if (r < 0)
		return r;
	r = read_preferences(request->files ? update->old.directory : request->directory, &paths,
			     update);
	return r < 0 ? r
		     : scan_files(ctx, &update->scan, request->root, &paths,
				  quick ? &update->old : NULL);
}

static const char *describe_scope_change(struct index_scope old, struct index_scope now)
{
	unsigned changed = scope_flags(old) ^ scope_flags(now);

	if (changed & SCOPE_NESTED)
		return scope_flags(now) & SCOPE_NESTED ? "it was made without --nested"
						       : "it was made with --nested";
	if (changed & SCOPE_RECURSIVE)
		return scope_flags(now) & SCOPE_RECURSIVE ? "it was made without --recursive"
							  : "it was made with --recursive";
	return changed ? "it was made without its subdirectories" : "it is to remember its options";
}

static int list_changes(const struct update *update, struct strings *changes)
{
	const struct catalog *now = &update->scan.catalog;
	int r = 0;

	if (update->unusable.text[0])
		return strings_add(changes, update->unusable.text);
	if (now->scope.asked != update->old.scope.asked ||
	    now->scope.configured != update->old.scope.configured)
		return strings_add(changes, describe_scope_change(update->old.scope, now->scope));

	for (size_t i = 0; r >= 0 && i < now->libraries.count; i++) {
		const struct library *library = &now->libraries.items[i];
		const struct library *old = catalog_find(&update->old, library->path);

		if (!old || !library_same(old, library))
			r = strings_take(changes, text_format("%s %s", library->path,
							      old ? "has changed" : "is new"));
		else if (old->preference != library->preference)
			r = strings_take(changes, text_format("%s has another place in %s",
							      library->path, PREFERENCES_NAME));
	}
	for (size_t i = 0; r >= 0 && i < update->old.libraries.count; i++) {
		const struct library *old = &update->old.libraries.items[i];

		if (!(old->identity.contents & CONTENTS_NESTED) && !catalog_find(now, old->path))
			r = strings_take(changes, text_format("%s is gone", old->path));
	}
	return r;
}

static int report_skipped(const struct context *ctx, const struct update *update, bool strict)
{
	const struct scan *scan = &update->scan;

	for (size_t i = 0; i < update->unmatched.count; i++)
		log_warning(ctx, "%s", update->unmatched.items[i]);
	for (size_t i = 0; i < scan->rejects.count; i++)
		log_message(ctx, strict ? LEVEL_ERROR : LEVEL_WARNING, "%s: %s%s",
			    scan->rejects.items[i].path, scan->rejects.items[i].cause.text,
			    strict ? "" : "; skipped");
	return strict && scan->rejects.count > 0 ? -EBADMSG : 0;
}

static int check_operands(const struct context *ctx, const struct index_request *request)
{
	if (request->directory && !is_directory(request->directory))
		return log_errno(ctx, file_exists(request->directory) ? -ENOTDIR : -ENOENT,
				 request->directory);
	/* The shell passes a pattern that matched nothing as it is. */
	for (size_t i = 0; request->files && i < request->files->count; i++)
		if (!file_exists(request->files->items[i]) &&
		    !strpbrk(request->files->items[i], "*?["))
			log_warning(ctx, "%s: no such file; skipped", request->files->items[i]);
	return 0;
}

int index_check(const struct context *ctx, const struct index_request *request,
		struct strings *changes)
{
	_cleanup_(update_release) struct update update = { 0 };
	int r = check_operands(ctx, request);

	if (r < 0)
		return r;
	r = scan_and_load(ctx, request, true, &update);
	if (r < 0)
		return r;
	r = list_changes(&update, changes);
	if (r < 0 || (changes->count > 0 && request->rebuild_follows))
		return r;

	r = report_skipped(ctx, &update, request->strict);
	if (r < 0)
		return r;
	if (changes->count == 0)
		log_info(ctx, "%s: current", request->database);
	return r;
}

/* Looks at everything again under the lock, so the last writer has seen the last change. */
static int rebuild(const struct context *ctx, const struct index_request *request)
{
	_cleanup_(update_release) struct update update = { 0 };
	_cleanup_lock_ struct lock lock = { 0 };
	struct catalog *catalog = &update.scan.catalog;
	int r = lock_acquire(ctx, request->database, &lock);

	if (r < 0)
		return r;
	r = scan_and_load(ctx, request, false, &update);
	if (r < 0)
		return r;
	r = report_skipped(ctx, &update, request->strict);
	if (r < 0)
		return r;

	if (update.unusable.text[0] && file_exists(request->database))
		log_warning(ctx, "%s: %s; rebuilding it", request->database, update.unusable.text);

	/* No library says what gcj-dbtool bound, so that is carried over. */
	catalog->capacity = update.old.capacity;
	for (size_t i = 0; r >= 0 && i < update.old.bindings.count; i++) {
		const struct binding *binding = &update.old.bindings.items[i];

		r = catalog_add_binding(catalog, *binding, span_of(binding->name),
					binding->library);
	}
	return r < 0 ? r : catalog_save(ctx, catalog, &lock);
}

int index_update(const struct context *ctx, const struct index_request *request, bool *was_current)
{
	_cleanup_strings_ struct strings changes = { 0 };
	struct index_request first = *request;
	bool certain =
		request->force || !file_exists(request->database) || lock_exists(request->database);
	int r;

	first.rebuild_follows = true;
	r = certain ? check_operands(ctx, request) : index_check(ctx, &first, &changes);
	*was_current = !certain && changes.count == 0;
	return r < 0 || *was_current ? r : rebuild(ctx, request);
}
