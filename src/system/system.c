#include "system/system.h"

#include <fnmatch.h>

#include "base/path.h"
#include "base/text.h"
#include "jdk/apk.h"

/* openSUSE has the second. */
static const char *const jvm_directories[] = { "/usr/lib/jvm", "/usr/lib64/jvm" };

int system_open(const struct context *ctx, const struct system_request *request,
		struct system *system)
{
	int r = root_open(ctx, request->root, &system->root);

	system->ctx = ctx;
	system->request = *request;
	if (r < 0)
		return r;
	if (request->remove)
		system->config = (struct config){ .no_record = true, .cache_limit = UINT64_MAX };
	else
		r = config_load(ctx, &system->root, &system->config);
	if (r < 0 || system->config.disabled)
		return r;
	return ledger_open(ctx, &system->root, request->access == SYSTEM_WRITE, &system->ledger);
}

void system_close(struct system *system)
{
	ledger_close(&system->ledger);
	config_release(&system->config);
	root_close(&system->root);
}

static int add_home(const struct root *root, const char *path, struct strings *homes)
{
	_cleanup_free_ char *host = NULL;
	int r = path ? root_resolve(root, path, &host) : -ENOMEM;

	return r >= 0 ? strings_add(homes, root_inside(root, host)) : r == -ENOMEM ? r : 0;
}

int system_list_jdks(const struct system *system, const struct context *ctx, struct strings *homes)
{
	for (size_t i = 0; i < ARRAY_SIZE(jvm_directories); i++) {
		_cleanup_strings_ struct strings names = { 0 };
		int r = root_list(&system->root, jvm_directories[i], &names);

		if (r < 0 && r != -ENOENT)
			return log_errno(ctx, r, jvm_directories[i]);
		for (size_t j = 0; j < names.count; j++) {
			_cleanup_free_ char *path = path_join(jvm_directories[i], names.items[j]);

			if (add_home(&system->root, path, homes) < 0)
				return -ENOMEM;
		}
	}
	for (size_t i = 0; i < system->config.jdks.count; i++)
		if (add_home(&system->root, system->config.jdks.items[i], homes) < 0)
			return -ENOMEM;
	strings_sort(homes);
	return 0;
}

int system_pattern_has_jdk(const struct system *system, const char *pattern, const char *home,
			   bool *has)
{
	_cleanup_free_ char *host = NULL;
	int r = root_resolve(&system->root, pattern, &host);

	*has = fnmatch(pattern, home, FNM_PATHNAME) == 0 ||
	       (r >= 0 && streq(root_inside(&system->root, host), home));
	return r == -ENOMEM ? r : 0;
}

int system_outer_record(const struct system *system, const char *home, char **record)
{
	_cleanup_free_ char *host = text_format("%s%s", root_top(&system->root), home);

	return host ? apk_record_path(host, record) : -ENOMEM;
}

static int add_scope(const struct system *system, const struct strings *directories,
		     enum scope_flag flag, struct index_request *request)
{
	for (size_t i = 0; i < directories->count; i++) {
		_cleanup_free_ char *host = NULL;

		if (root_resolve(&system->root, directories->items[i], &host) == -ENOMEM)
			return -ENOMEM;
		if (host && streq(host, request->directory))
			request->added.configured |= flag;
	}
	return 0;
}

int system_complete_index(const struct system *system, struct index_request *request)
{
	int r = add_scope(system, &system->config.recursive, SCOPE_RECURSIVE, request);

	request->root = &system->root;
	request->dropped.configured = system_may_undo(system) ? ~0U : 0;
	return r < 0 ? r : add_scope(system, &system->config.nested, SCOPE_NESTED, request);
}
