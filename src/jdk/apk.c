#include "jdk/apk.h"

#include "base/path.h"
#include "base/root.h"
#include "base/text.h"

#define JVM_DIRECTORY "/usr/lib/jvm"
#define DATABASE "/lib/apk/db"

int apk_open_root(const char *home, struct root *root, bool *is_at_risk)
{
	_cleanup_free_ char *top = path_directory(home);
	_cleanup_free_ char *database = NULL;
	int r;

	*is_at_risk = false;
	if (!top || !ends_with(top, JVM_DIRECTORY))
		return top ? 0 : -ENOMEM;
	top[strlen(top) - strlen(JVM_DIRECTORY) + 1] = '\0';
	r = root_open(&silent_context, top, root);
	if (r >= 0)
		r = root_resolve(root, DATABASE, &database);
	*is_at_risk = r >= 0;
	return r == -ENOMEM ? r : 0;
}

int apk_record_path(const char *home, char **path)
{
	_cleanup_(root_close) struct root root = { 0 };
	_cleanup_free_ char *state = NULL;
	bool is_at_risk;
	int r = apk_open_root(home, &root, &is_at_risk);

	*path = NULL;
	if (r < 0 || !is_at_risk)
		return r;
	/* A refresh that writes has made the directory. Until then the path leads nowhere. */
	if (root_resolve(&root, STATE_DIRECTORY, &state) == -ENOMEM)
		return -ENOMEM;
	*path = text_format("%s/%s.jmod_resources", state ? state : "/dev/null", path_name(home));
	return *path ? 0 : -ENOMEM;
}
