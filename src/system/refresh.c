#include "system/refresh.h"

static const struct undoer {
	const char *job;
	int (*undo)(struct pass *pass, const struct deed *deed);
} undoers[DEED_KIND_COUNT] = {
	[DEED_DATABASE] = { "classdb", directories_undo },
	[DEED_ARCHIVE] = { "cds", applications_undo },
	[DEED_WRAPPED] = { "jmods", jdks_undo },
	[DEED_STRIPPED] = { "jmods", jdks_undo },
	[DEED_RECORD] = { "jmods", jdks_undo },
};

static int undo_unwanted(struct pass *pass, enum deed_kind kind)
{
	for (size_t i = pass->ledger.deeds.count; i-- > 0;) {
		struct deed *deed = &pass->ledger.deeds.items[i];
		int r;

		if (deed->kind != kind || deed->wanted)
			continue;
		r = undoers[kind].undo(pass, deed);
		r = r == 0 ? ledger_drop(&pass->ledger, deed)
			   : pass_settle(pass, undoers[kind].job, deed->path, r);
		if (r < 0)
			return r;
	}
	return 0;
}

static int keep_all(struct pass *pass)
{
	int r = directories_keep(pass);

	if (r >= 0)
		r = jdks_keep(pass);
	return r < 0 ? r : applications_keep(pass);
}

int refresh_system(struct pass *pass, const char *root, bool remove)
{
	int r = root_open(pass->ctx, root, &pass->root);

	if (r >= 0 && !remove)
		r = config_load(pass->ctx, &pass->root, &pass->config);
	if (r < 0 || pass->config.disabled)
		return r;

	r = ledger_open(pass->ctx, &pass->root, pass->act, &pass->ledger);
	if (r >= 0 && !remove)
		r = keep_all(pass);
	if (r < 0)
		return r;

	/* What the bad drop-in asks for is not known, so nothing counts as unwanted. */
	if (pass->config.incomplete)
		return pass_settle(pass, "config", "a drop-in", -EINVAL);
	for (enum deed_kind kind = 0; r >= 0 && kind < DEED_KIND_COUNT; kind++)
		r = undo_unwanted(pass, kind);
	return r < 0 || !pass->act ? r : directories_publish(pass);
}
