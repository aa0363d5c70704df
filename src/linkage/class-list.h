/* A class list with no run: all that the main class leads to in the graph of classes. */
#pragma once

#include "cds/dump/plan.h"

extern const struct class_lister class_lister;

/* Appends it to LIST. With no main class known, it has every class of the jars. */
int class_list_of_app(const struct context *ctx, const struct app *app, struct buffer *list);
/* If the jars only launch classes that no such list can have, *COUNT is how many they have; else 0.
 */
int class_list_count_launcher(const struct app *app, size_t *count);
/* Warns of such a launcher, about SUBJECT. */
int class_list_warn_of_launcher(const struct context *ctx, const struct app *app,
				const char *subject);
