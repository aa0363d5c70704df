/* Bringing a whole system up to date, or telling how far it is. */
#pragma once

#include "system/plan.h"

enum refresh_mode {
	REFRESH_PLAN, /* only make the plan */
	REFRESH_APPLY,
	REFRESH_HOOK, /* apply it, but leave the dumps to the background */
};

struct refresh_request {
	const char *root; /* or NULL */
	enum refresh_mode mode;
	bool remove; /* want nothing, and so undo all that earlier ones did */
};

struct refresh_result {
	bool enabled;
	struct plan plan; /* with a step added for each that failed; the caller releases it */
};

/* One thing's failure is a step of the plan, and does not stop the rest. */
int refresh_system(const struct context *ctx, const struct refresh_request *request,
		   struct refresh_result *result);
