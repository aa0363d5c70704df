#include "system/jdks.h"

#include "base/path.h"
#include "base/text.h"
#include "jmods/launcher.h"
#include "system/owner.h"

int system_jdk_rescan(struct system_jdk *jdk)
{
	packaged_release(&jdk->packaged);
	jdk->packaged = (struct packaged){ 0 };
	return packaged_scan(&jdk->install, NULL, &jdk->packaged);
}

/* A pass that was killed at its last step has left nothing to do, but still a lock. */
static int tidy(const struct system_jdk *jdk)
{
	const struct context *ctx = jdk->pass->ctx;
	int r = lock_tidy(ctx, jdk->packaged.path);

	for (size_t i = 0; r >= 0 && i < LAUNCHER_COUNT; i++) {
		_cleanup_free_ char *path = install_path(&jdk->install, launchers[i].path);

		r = path ? lock_tidy(ctx, path) : -ENOMEM;
	}
	return r < 0 ? r : lock_tidy(ctx, jdk->install.record_path);
}

int system_jdk_open(struct system_jdk *jdk)
{
	const struct root *root = &jdk->pass->root;
	_cleanup_free_ char *image = path_join(jdk->path, "lib/modules");
	_cleanup_free_ char *found = NULL;
	int r = image ? root_resolve(root, jdk->path, &jdk->host) : -ENOMEM;

	if (r >= 0 && !streq(root_inside(root, jdk->host), jdk->path)) {
		free(TAKE_PTR(jdk->host));
		return 0;
	}
	jdk->place = (struct jdk_place){ .home = jdk->host, .root = root->directory };
	if (r >= 0)
		r = root_resolve(root, image, &found);
	if (r < 0)
		return r == -ENOENT || r == -ENOTDIR ? 0 : log_errno(jdk->pass->ctx, r, jdk->path);

	r = install_open(jdk->pass->ctx,
			 &(struct install_request){ .place = jdk->place, .shallow = true },
			 &jdk->install);
	if (r < 0)
		return r;
	jdk->jlink = install_path(&jdk->install, "bin/jlink");
	r = jdk->jlink ? system_jdk_rescan(jdk) : -ENOMEM;
	if (r >= 0 && jdk->pass->act)
		r = tidy(jdk);
	return r < 0 ? r : 1;
}

void system_jdk_close(struct system_jdk *jdk)
{
	packaged_release(&jdk->packaged);
	install_close(&jdk->install);
	free(jdk->jlink);
	free(jdk->host);
}

int system_jdk_is_foreign(const struct system_jdk *jdk, const char *host, enum deed_kind kind)
{
	const struct pass *pass = jdk->pass;
	int owner = file_exists(host) ? owner_of(&pass->root, root_inside(&pass->root, host))
				      : OWNED_BY_NONE;

	if (owner == OWNED_PERHAPS)
		return !ledger_find(&pass->ledger, kind, jdk->path);
	return owner < 0 ? owner : owner == OWNED_BY_PACKAGE;
}
