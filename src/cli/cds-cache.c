/* jvmdb cds list, jvmdb cds clean and jvmdb cds wait */
#include <inttypes.h>

#include "base/text.h"
#include "cds/cache/cache.h"
#include "cds/cache/trim.h"
#include "cds/record.h"
#include "cli/cds-commands.h"

struct row {
	const char *file;
	const char *state;
	uint64_t size;
	const char *jdk;
	const char *about; /* the main class, or what went wrong */
};

/* Leaves CACHE closed if there is none. */
static int open_cache(const struct invocation *call, enum cache_scope scope, struct cache *cache)
{
	struct cause cause;
	int r = cache_open(cache, scope, CACHE_WRITE, CACHE_DEFAULT_LIMIT, &cause);

	return r < 0 && r != -ENOENT ? log_cause(call->ctx, r, "the cache", &cause) : 0;
}

static void print_entry(struct json *json, struct row row)
{
	char size[32];

	if (!json) {
		snprintf(size, sizeof(size), "%" PRIu64, row.size);
		print_row(row.file, row.state, size, row.jdk ? row.jdk : "-",
			  row.about ? row.about : "-", NULL);
		return;
	}
	json_open(json, NULL, '{');
	json_string(json, "file", row.file);
	json_string(json, "kind", row.state);
	json_number(json, "size", (int64_t)row.size);
	json_string(json, "jdk", row.jdk);
	json_string(json, row.jdk ? "main" : "cause", row.about);
	json_close(json, '}');
}

static int list_archive(struct json *json, const char *path, uint64_t size)
{
	_cleanup_cds_record_ struct cds_record record = { 0 };
	struct cause cause;
	int r = cds_record_load(&record, path, &cause);

	if (r >= 0)
		print_entry(json, (struct row){ path, jsa_kind_name(record.kind), size,
						record.jdk_home, record.main });
	else if (r != -ENOMEM)
		print_entry(json, (struct row){ path, "damaged", size, NULL, cause.text });
	return r == -ENOMEM ? r : 0;
}

static int list_file(struct json *json, const char *path)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	struct stat status;

	if (stat(path, &status) < 0)
		return 0;
	if (ends_with(path, SUFFIX_ARCHIVE))
		return list_archive(json, path, (uint64_t)status.st_size);
	if (ends_with(path, SUFFIX_CLAIM) && claim_is_held(path, false))
		print_entry(json, (struct row){ .file = path, .state = "pending" });
	if ((ends_with(path, SUFFIX_FAILED) || ends_with(path, SUFFIX_DECLINED)) &&
	    marker_read(path, &text) >= 0)
		print_entry(json, (struct row){ .file = path,
						.state = strrchr(path, '.') + 1,
						.about = buffer_text(&text) });
	return buffer_status(&text);
}

static int list_paths(const struct invocation *call, enum cache_scope scope, const char *suffix,
		      struct strings *paths)
{
	_cleanup_cache_ struct cache cache = { 0 };
	int r = open_cache(call, scope, &cache);

	if (r < 0 || !cache.directory)
		return r;
	r = cache_list(&cache, NULL, suffix, paths);
	return r < 0 ? log_errno(call->ctx, r, cache.directory) : 0;
}

static int run_list(const struct invocation *call)
{
	_cleanup_strings_ struct strings paths = { 0 };
	struct json *json = flag_set(call, "json") ? &(struct json){ 0 } : NULL;
	int user = list_paths(call, CACHE_USER, "", &paths);
	int system = list_paths(call, CACHE_SYSTEM, "", &paths);
	int r = 0;

	if (json)
		json_open(json, NULL, '[');
	for (size_t i = 0; r >= 0 && i < paths.count; i++)
		r = list_file(json, paths.items[i]);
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
	_cleanup_strings_ struct strings paths = { 0 };
	int r = list_paths(call, CACHE_USER, SUFFIX_CLAIM, &paths);

	for (size_t i = 0; i < paths.count; i++)
		claim_is_held(paths.items[i], true);
	return r;
}

const struct command cds_list_command = {
	.name = "cds list",
	.synopsis = "[--json]",
	.summary = "List the cached archives, and what is pending, has failed or was declined",
	.details = "The columns are FILE, KIND, SIZE, JDK, and the main class or the cause.",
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
	.summary = "Wait until the background dumps are done",
	.run = run_wait,
};
