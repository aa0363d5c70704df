/* Changing which function one of the JDK's libraries calls, and no other library. */
#pragma once

#include <stdbool.h>

typedef void any_function(void);

/*
 * Has the loaded LIBRARY call REPLACEMENT for the function NAME of another library. Returns what it
 * called until now, or NULL if it does not import that.
 */
any_function *import_redirect(void *library, const char *name, any_function *replacement);
