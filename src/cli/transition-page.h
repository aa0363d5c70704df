/* The page that 'transition --html' writes. It has no script, and loads nothing. */
#pragma once

#include "cli/linkcheck-report.h"

/* SUBJECT is what would break them, such as "libfoo-java 2.0-1". */
int transition_page_write(const struct context *ctx, const char *path, const char *subject,
			  const struct report *report, const struct findings *findings);
