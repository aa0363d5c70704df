/* Bringing a whole system up to date, or telling how far it is. */
#pragma once

#include "system/pass.h"

/*
 * ROOT may be NULL. With REMOVE, the pass wants nothing, and so undoes all that earlier ones did.
 * One thing's failure is a finding, and does not stop the rest.
 */
int refresh_system(struct pass *pass, const char *root, bool remove);
