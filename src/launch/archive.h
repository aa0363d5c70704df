/* Giving a run its archive, in such a way that the program does not notice. */
#pragma once

#include "cds/cache/store.h"

/* What keeps the application from having an archive of a kind other than static, or NULL. */
const char *archive_obstacle(const struct app *app, enum jsa_kind kind, bool has_base);

/*
 * Adds to ITEMS what the run needs. RECORDS says that it writes a class list too. FOUND must stay
 * open until the reply is finished.
 */
int archive_reply(const struct app *app, const struct stored *found, bool records,
		  struct buffer *items, struct cause *cause);
