/* Noticing at run time, without reading every library, that a database is out of date. */
#pragma once

#include "classdb/read/reader.h"

/*
 * Opens a library as FILE, and as ZIP if it is a jar, unless it differs from its record. Then it
 * logs that, and gives -ESTALE.
 */
int stale_open(const struct context *ctx, const struct recorded_file *record, struct file *file,
	       struct zip *zip);

/* Logs and gives -ESTALE if a library has come into the database's directory, or has left it. */
int stale_check_directory(const struct context *ctx, struct database *database);
