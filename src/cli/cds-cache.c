/* jvmdb cds list, jvmdb cds clean and jvmdb cds wait */
#include <inttypes.h>

#include "base/text.h"
#include "cds/cache/history.h"
#include "cds/cache/sightings.h"
#include "cds/cache/trim.h"
#include "cds/queue/live.h"
#include "cds/queue/pending.h"
#include "cli/cds-commands.h"
#include "launch/caller.h"
#include "system/config.h"

struct row {
	const char *file;
	const char *state;
	uint64_t size;
	const char *jdk;
	const char *about; /* the main class, or what went wrong */
	const char *name;
	uint64_t classes;       /* in the archive */
	struct history history; /* of the user's runs */
};

struct listing {
	struct json *json; /* or NULL */
	struct cache user;
};

/* Leaves CACHE closed if there is none. */
static int open_cache(const struct invocation *call, enum cache_scope scope, struct cache *cache)
{
	struct cause cause;
	int r = cache_open(cache, scope, CACHE_WRITE, CACHE_DEFAULT_LIMIT, &cause);

	return r < 0 && r != -ENOENT ? log_cause(call->ctx, r, "the cache", &cause) : 0;
}

static void print_text_entry(const struct row *row)
{
	uint64_t loaded = row->history.shared + row->history.unshared;
	char size[32], share[80] = "-";

	snprintf(size, sizeof(size), "%" PRIu64, row->size);
	if (loaded > 0)
		snprintf(share, sizeof(share), "%" PRIu64 "%% of %" PRIu64 " classes",
			 100 * row->history.shared / loaded, loaded);
	else if (row->classes > 0)
		snprintf(share, sizeof(share), "%" PRIu64 " classes", row->classes);
	print_row(row->file, row->state, size, row->jdk ? row->jdk : "-",
		  row->about ? row->about : "-", row->name && *row->name ? row->name : "-", share,
		  NULL);
}

static void print_entry(struct json *json, struct row row)
{
	if (!json) {
		print_text_entry(&row);
		return;
	}
	json_open(json, NULL, '{');
	json_string(json, "file", row.file);
	json_string(json, "kind", row.state);
	json_number(json, "size", (int64_t)row.size);
	json_string(json, "jdk", row.jdk);
	json_string(json, row.jdk ? "main" : "cause", row.about);
	json_string(json, "name", row.name);
	if (row.jdk) {
		json_number(json, "classes", (int64_t)row.classes);
		json_number(json, "last_run_shared", (int64_t)row.history.shared);
		json_number(json, "last_run_unshared", (int64_t)row.history.unshared);
	}
	json_close(json, '}');
}

static int list_archive(const struct listing *listing, const char *path, uint64_t size)
{
	_cleanup_cds_record_ struct cds_record record = { 0 };
	struct row row = { path, "damaged", .size = size };
	struct cause cause;
	int r = cds_record_load(&record, path, &cause);

	if (r == -ENOMEM)
		return r;
	row.about = cause.text;
	if (r >= 0) {
		row = (struct row){
			path,        jsa_kind_name(record.kind), size, record.jdk_home, record.main,
			record.name, .classes = record.classes
		};
		history_load(&listing->user, record.history_key, &row.history);
	}
	print_entry(listing->json, row);
	return 0;
}

static int list_sightings(struct json *json, const char *path)
{
	_cleanup_strings_ struct strings names = { 0 };
	int r = sightings_list(path, &names);

	for (size_t i = 0; r >= 0 && i < names.count; i++)
		print_entry(json, (struct row){ path, "seen", .about = "it has been run only once",
						.name = names.items[i] });
	return r;
}

/* Such a file starts with the program's name. */
static int list_marker(struct json *json, const char *path, const char *state)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	_cleanup_free_ char *name = NULL;

	if (marker_read(path, &text) < 0)
		return buffer_status(&text);
	name = strndup(buffer_text(&text), strcspn(buffer_text(&text), ":"));
	if (!name)
		return -ENOMEM;
	print_entry(json, (struct row){ path, state, .about = buffer_text(&text), .name = name });
	return 0;
}

static int list_recording(struct json *json, const char *path)
{
	_cleanup_free_ char *name = live_recording_program(path);

	if (name)
		print_entry(json, (struct row){ path, "pending", .about = "a run is being recorded",
						.name = name });
	return 0;
}

static int list_pending(struct json *json, const char *path)
{
	_cleanup_free_ char *claim =
		text_format("%.*s" SUFFIX_CLAIM, (int)(strrchr(path, '.') - path), path);
	_cleanup_dump_job_ struct dump_job job = { 0 };
	struct cause about = { "it is being dumped" };
	int r = claim ? pending_load_file(path, &job) : -ENOMEM;

	if (r < 0)
		return r == -ENOENT ? 0 : r;
	if (!claim_is_held(claim, false))
		cause_format(&about, "%s; 'jvmdb cds wait' makes the archive",
			     job.why ? job.why : "its dump was killed, or lost its jars");
	print_entry(json, (struct row){ path, "pending", .about = about.text, .name = job.name });
	return 0;
}

static int list_file(const struct listing *listing, const char *path)
{
	struct stat status;

	if (stat(path, &status) < 0)
		return 0;
	if (ends_with(path, SUFFIX_ARCHIVE))
		return list_archive(listing, path, (uint64_t)status.st_size);
	if (ends_with(path, SUFFIX_SIGHTINGS))
		return list_sightings(listing->json, path);
	if (ends_with(path, SUFFIX_RECORDING))
		return list_recording(listing->json, path);
	if (ends_with(path, SUFFIX_PENDING))
		return list_pending(listing->json, path);
	if (ends_with(path, SUFFIX_FAILED) || ends_with(path, SUFFIX_DECLINED))
		return list_marker(listing->json, path, strrchr(path, '.') + 1);
	return 0;
}

static int list_paths(const struct invocation *call, enum cache_scope scope, struct strings *paths)
{
	_cleanup_cache_ struct cache cache = { 0 };
	int r = open_cache(call, scope, &cache);

	if (r < 0 || !cache.directory)
		return r;
	r = cache_list(&cache, "", paths);
	return r < 0 ? log_errno(call->ctx, r, cache.directory) : 0;
}

static int run_list(const struct invocation *call)
{
	_cleanup_strings_ struct strings paths = { 0 };
	struct json *json = flag_set(call, "json") ? &(struct json){ 0 } : NULL;
	struct cause cause;
	int caller = caller_explain(config_read_exclusions, &cause);
	int user = caller == -ETIMEDOUT ? log_error(call->ctx, caller, "%s", cause.text)
					: list_paths(call, CACHE_USER, &paths);
	int system = list_paths(call, CACHE_SYSTEM, &paths);
	struct listing listing = { .json = json };
	int r = user < 0 ? 0 : open_cache(call, CACHE_USER, &listing.user);

	if (json)
		json_open(json, NULL, '[');
	if (caller < 0)
		print_entry(json, (struct row){ "-", "declined", .about = cause.text });
	for (size_t i = 0; r >= 0 && i < paths.count; i++)
		r = list_file(&listing, paths.items[i]);
	cache_close(&listing.user);
	if (json)
		json_close(json, ']');
	return MIN(r, MIN(user, system));
}

static int run_clean(const struct invocation *call)
{
	_cleanup_cache_ struct cache cache = { 0 };
	int r = open_cache(call, flag_set(call, "system") ? CACHE_SYSTEM : CACHE_USER, &cache);

	return r < 0 || !cache.directory ? r : cache_trim(call->ctx, &cache, 0);
}

static int run_wait(const struct invocation *call)
{
	_cleanup_cache_ struct cache cache = { 0 };
	struct cause cause;
	int r = open_cache(call, CACHE_USER, &cache);

	if (r < 0 || !cache.directory)
		return r;
	if (cache_read_limit(&cache.limit, &cause) < 0)
		cache.limit = 0;
	/* A dump is to have no directory but its own, as in the background. */
	return chdir("/") < 0 ? log_errno(call->ctx, last_error(), "/")
			      : pending_finish_all(call->ctx, &cache);
}

const struct command cds_list_command = {
	.name = "cds list",
	.synopsis = "[--json]",
	.summary = "List the cached archives, and what is pending, has failed or was declined",
	.details = "The columns are FILE, KIND, SIZE, JDK, the main class or the cause, the\n"
		   "program's name, and how much of its last run came from the archive.",
	.flags = FLAGS(FLAG_JSON),
	.run = run_list,
};

const struct command cds_clean_command = {
	.name = "cds clean",
	.synopsis = "[--system]",
	.summary = "Empty the user's cache of archives",
	.flags = FLAGS({ "system", 0, NULL, "empty the system's cache instead" }),
	.run = run_clean,
};

const struct command cds_wait_command = {
	.name = "cds wait",
	.synopsis = "",
	.summary = "Wait for the background dumps, and make those that were left pending",
	.run = run_wait,
};
