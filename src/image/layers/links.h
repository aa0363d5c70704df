/* The links by which an OCI image has the application's files at absolute paths. */
#pragma once

#include "image/app/files.h"

/*
 * Adds the helper's words for those that --add asks for, in the tree at TOP. A class loader counts
 * a Class-Path from the link to its jar, so what that names gets a link too.
 */
int links_describe(const struct app_files *files, const char *top, struct strings *words);
