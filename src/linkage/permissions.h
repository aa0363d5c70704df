/* The modes by which an upload keeps users from loading a library, or from running a command. */
#pragma once

#include "linkage/findings.h"
#include "linkage/loader.h"

/* In these, AFTER has the uploads. They give 0 or -ENOMEM. */

/* Adds a finding for each library or script of the uploads that newly lacks a permission. */
int permissions_check(const struct loader *after, struct findings *findings);
/*
 * Whether the file at the system's own PATH, which a command runs on those SIDES, newly cannot be
 * run.
 */
int permissions_stop_command(const struct loader *after, const char *path, unsigned sides,
			     bool *answer);
/*
 * Whether PATH leads to no known file after the uploads. The old one is gone if its package
 * IS_REPLACED.
 */
int permissions_lack_file(const struct loader *after, const char *path, bool is_replaced,
			  bool *answer);
