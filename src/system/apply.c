#include "system/apply.h"

#include "base/path.h"
#include "base/text.h"
#include "cds/cache/store.h"
#include "cds/cache/trim.h"
#include "classdb/read/listing.h"
#include "classdb/read/schema.h"
#include "classdb/write/index.h"
#include "system/declared.h"
#include "system/dump.h"
#include "system/owner.h"

/* Only where packages install, and never /usr/share or the like. */
static bool is_package_territory(const char *path)
{
	const char *below = starts_with(path, "/usr/") ? strchr(path + strlen("/usr/"), '/') : NULL;

	return starts_with(path, "/opt/") || (below && !starts_with(path, "/usr/local/"));
}

int prune_directory(const struct system *system, const char *path, const char *note)
{
	_cleanup_free_ char *parent = path_directory(path);
	_cleanup_free_ char *host = NULL;
	bool let_go;
	int r = parent ? root_locate(&system->root, path, &host) : -ENOMEM;

	if (r == -ENOMEM)
		return r;
	if (!is_package_territory(path))
		return 0;
	if (r >= 0 && rmdir(host) < 0 && errno != ENOENT)
		return errno == EIO ? log_errno(system->ctx, -EIO, host) : 0;
	if (owner_has_let_go(&system->root, note, parent, &let_go) < 0)
		return -ENOMEM;
	return let_go ? prune_directory(system, parent, note) : 0;
}

static int remove_locked(const struct context *ctx, const char *path)
{
	_cleanup_lock_ struct lock lock = { 0 };
	int r = lock_acquire(ctx, path, &lock);

	if (r < 0)
		return r;
	r = file_remove(ctx, path);
	if (r < 0)
		return r;
	lock_release(&lock);
	/* No later refresh would look here again. */
	return lock_exists(path) ? log_errno(ctx, -EBUSY, path) : 0;
}

static int apply_to_directory(const struct system *system, const struct step *step)
{
	_cleanup_free_ char *database = NULL;
	_cleanup_free_ char *host = NULL;
	struct index_request request;
	int r = root_resolve(&system->root, step->path, &host);

	if (r < 0)
		return log_errno(system->ctx, r, step->path);
	database = path_join(host, CLASSDB_NAME);
	if (!database)
		return -ENOMEM;
	if (step->action == ACTION_REMOVE_DATABASE)
		return remove_locked(system->ctx, database);
	request = (struct index_request){ database, host, .force = true };
	r = system_complete_index(system, &request);
	return r < 0 ? r : index_update(system->ctx, &request, &(bool){ false });
}

static int add_if_indexed(const struct root *root, const char *directory, struct strings *indexed)
{
	_cleanup_free_ char *database = path_join(directory, CLASSDB_NAME);
	_cleanup_free_ char *host = NULL;
	int r = database ? root_resolve(root, database, &host) : -ENOMEM;

	if (r < 0 || strings_contain(indexed, directory))
		return r == -ENOMEM ? r : 0;
	return strings_add(indexed, directory);
}

/* A drop-in that has gone bad keeps the directories that it had, and holds up no other's. */
static int list_indexed(const struct system *system, const char *path, struct buffer *text)
{
	_cleanup_strings_ struct strings directories = { 0 };
	_cleanup_strings_ struct strings indexed = { 0 };

	if (strings_add_all(&directories, &system->config.directories) < 0 ||
	    (system->config.incomplete && listing_read_path_file(path, &directories) == -ENOMEM))
		return -ENOMEM;
	for (size_t i = 0; i < directories.count; i++)
		if (add_if_indexed(&system->root, directories.items[i], &indexed) < 0)
			return -ENOMEM;
	for (size_t i = 0; i < indexed.count; i++)
		buffer_printf(text, "%s\n", indexed.items[i]);
	return buffer_status(text);
}

static int publish_search_path(const struct system *system)
{
	_cleanup_free_ char *path =
		path_join(system->ledger.directory, path_name(SYSTEM_PATH_FILE));
	_cleanup_buffer_ struct buffer text = { 0 };
	_cleanup_lock_ struct lock lock = { 0 };
	int r = path ? list_indexed(system, path, &text) : -ENOMEM;

	if (r < 0)
		return r;
	r = lock_acquire(system->ctx, path, &lock);
	if (r < 0)
		return r;
	return text.size > 0 ? atomic_write(system->ctx, &lock, 0644, buffer_span(&text))
			     : file_remove(system->ctx, path);
}

static int remove_archive(const struct system *system, const char *path)
{
	_cleanup_free_ char *host = NULL;
	bool exposed;
	int r = root_locate(&system->root, path, &host);

	if (r < 0 || (r = root_is_exposed(&system->root, path, &exposed)) < 0)
		return r == -ENOENT ? 0 : log_errno(system->ctx, r, path);
	if (exposed)
		return log_error(system->ctx, -EPERM, "%s: " EXPOSED_TEXT, path);
	r = cache_remove(system->ctx, host);
	/* Under a root, this is the only step that comes to the cache. */
	host[path_name(host) - host] = '\0';
	if (system->root.directory)
		cache_remove_empty(host);
	return r;
}

static int remove_outer_record(const struct system *system, const char *jdk)
{
	_cleanup_free_ char *record = NULL;
	int r = system_outer_record(system, jdk, &record);

	return r < 0 || !record ? r : remove_locked(system->ctx, record);
}

static int check_archive(const struct system *system, const struct cache *cache, const char *name)
{
	_cleanup_declared_ struct declared declared = { 0 };
	_cleanup_stored_ struct stored found = { 0 };
	struct cause cause;
	int r = declared_open(system, config_application(&system->config, name), &declared, &cause);

	if (r < 0)
		return r == -EAGAIN ? 0 : r;
	r = store_find(system->ctx, &(struct cache){ 0 }, cache, &declared.app, JSA_STATIC, &found);
	store_note_use(system->ctx, &found);
	return MIN(r, 0);
}

static int apply_to_cache(const struct system *system, const struct step *step)
{
	_cleanup_cache_ struct cache cache = { 0 };
	int r = system_cache_open(system, CACHE_WRITE, &cache);

	if (r < 0)
		return r == -ENOENT ? 0 : r;
	if (step->action == ACTION_CHECK_ARCHIVE)
		return check_archive(system, &cache, step->subject);
	r = system->request.remove ? system_dump_tidy(system->ctx, &cache) : 0;
	if (r < 0)
		return r;
	r = cache_trim(system->ctx, &cache, cache.limit);
	if (system->request.remove)
		cache_remove_empty(cache.directory);
	return r;
}

static int apply_step(struct system *system, const struct step *step)
{
	switch (step->action) {
	case ACTION_NONE:
	case ACTION_DUMP:
		return 0;
	case ACTION_ENTER:
		return ledger_enter(&system->ledger, step->kind, step->path, step->note);
	case ACTION_FORGET:
		return ledger_forget(&system->ledger, step->kind, step->path);
	case ACTION_INDEX:
	case ACTION_REMOVE_DATABASE:
		return apply_to_directory(system, step);
	case ACTION_REMOVE_OUTER_RECORD:
		return remove_outer_record(system, step->path);
	case ACTION_PRUNE:
		return prune_directory(system, step->path, step->note);
	case ACTION_PUBLISH:
		return publish_search_path(system);
	case ACTION_REMOVE_ARCHIVE:
		return remove_archive(system, step->path);
	case ACTION_TRIM_CACHE:
	case ACTION_CHECK_ARCHIVE:
		return apply_to_cache(system, step);
	default:
		return apply_to_jdk(system, step);
	}
}

int plan_apply(struct system *system, struct plan *plan)
{
	const size_t count = plan->steps.count;

	for (size_t i = 0; i < count && !plan->failed; i++) {
		/* A copy, since noting a failure may move the steps. */
		const struct step step = plan->steps.items[i];
		int r = apply_step(system, &step);

		plan_settle(&(struct topic){ plan, step.job, step.subject, NULL }, r);
		while (r < 0 && i + 1 < count && streq(plan->steps.items[i + 1].job, step.job) &&
		       streq(plan->steps.items[i + 1].subject, step.subject))
			i++;
	}
	return plan_status(plan);
}
