/* Having a run recorded. */
#pragma once

#include "cds/cache/history.h"

/* Whether a JVM of APP can map its base archive. Without that it would not start for a layer. */
int record_probe_base(const struct cache *cache, const struct app *app, struct cause *cause);
/*
 * Adds to ITEMS what a run needs to prepare an archive of KIND, and returns the descriptor of its
 * log. The files stay open for as long as this process lasts.
 */
int record_reply(const struct app *app, enum jsa_kind kind, struct buffer *items,
		 struct cause *cause);
