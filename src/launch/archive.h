/* Giving a run its archive, in such a way that the program does not notice. */
#pragma once

#include "cds/cache/store.h"

/* What keeps the application from having an archive of a kind other than static, or NULL. */
const char *archive_obstacle(const struct app *app, enum jsa_kind kind, bool has_base);

/* RECORDS says that the run writes a class list too. */
void archive_reply(const struct app *app, const struct stored *found, bool records,
		   struct buffer *reply);
