#include "image/lacks/user-home.h"

#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "base/tree.h"
#include "image/lacks/records.h"
#include "image/layers/system.h"

static const struct {
	const char *name;
	const char *way;
} variables[] = {
	{ "HOME", "" },
	{ HOME_VARIABLE, "" },
	{ "XDG_CACHE_HOME", "/.cache" },
	{ "XDG_CONFIG_HOME", "/.config" },
	{ "XDG_DATA_HOME", "/.local/share" },
	{ "XDG_STATE_HOME", "/.local/state" },
};

char *user_home_find(void)
{
	const char *home = getenv("HOME");

	return home && !streq(home, "/") ? realpath(home, NULL) : NULL;
}

/* REST is empty, or starts with a slash. */
static int add_link(const char *target, const char *home, const char *rest)
{
	_cleanup_free_ char *path = target ? text_format("%s%s", home, rest) : NULL;
	int r = path ? tree_make_parents(path) : -ENOMEM;

	return r >= 0 && symlink(target, path) < 0 && errno != EEXIST ? last_error() : r;
}

/* The copies come first, so that no link is ever made in a directory of the user's. */
static int add_links(const struct app_files *files, const char *copy, const char *home)
{
	_cleanup_free_ char *own = user_home_find();
	_cleanup_strings_ struct strings excluded = { 0 };
	int r = strings_add_all(&excluded, &files->excluded);

	for (size_t i = 0; r >= 0 && i < files->additions.count; i++) {
		const struct addition *addition = &files->additions.items[i];
		const char *rest = addition->link ? path_within(addition->link, USER_HOME) : NULL;
		const char *place = rest ? app_files_place(files, addition->real) : NULL;
		_cleanup_free_ char *target = place ? path_join(copy, place) : NULL;

		r = place ? add_link(target, home, rest) : 0;
	}
	strings_sort(&excluded);
	for (size_t i = 0; r >= 0 && own && i < excluded.count; i++) {
		const char *rest = path_within(excluded.items[i], own);

		r = rest ? add_link(excluded.items[i], home, rest) : 0;
	}
	return r;
}

int user_home_make(const struct app_files *files, const char *copy, const char *home,
		   struct strings *environment)
{
	int r = add_links(files, copy, home);

	if (r >= 0 && mkdir(home, 0700) < 0 && errno != EEXIST)
		r = last_error();
	for (size_t i = 0; r >= 0 && i < ARRAY_SIZE(variables); i++) {
		_cleanup_free_ char *assignment =
			text_format("%s=%s%s", variables[i].name, home, variables[i].way);

		r = assignment ? environment_set(environment, assignment) : -ENOMEM;
	}
	return r < 0 ? log_errno(files->ctx, r, home) : 0;
}
