#include "system/system.h"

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
