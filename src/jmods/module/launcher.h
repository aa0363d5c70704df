/* The launchers that read jmods, and the scripts that send them through jvmdb. */
#pragma once

#include "base/buffer.h"

/* Later releases know a wrapper by this second line, so it never changes. */
#define WRAPPER_MARK "# A jvmdb wrapper."

enum launcher_kind {
	LAUNCHER_JLINK,
	LAUNCHER_JPACKAGE,
	LAUNCHER_COUNT,
};

struct launcher {
	const char *name;
	const char *path;  /* from the JDK's home */
	const char *stock; /* where it is kept while wrapped: in bin/, or it loses its way home */
	const char *local_stock; /* the same, for the reason that LOCAL_RECORD_NAME gives */
};

extern const struct launcher launchers[LAUNCHER_COUNT];

/* The launcher with this path, or NULL. */
const struct launcher *launcher_at(const char *path);
bool launcher_is_wrapper(struct span content);
/* Whether it is either of the scripts below. */
bool launcher_is_script(struct span content);

/* PROGRAM is the path of jvmdb. The script falls back on PATH, and then on the launcher STOCK. */
void launcher_write_wrapper(struct buffer *script, const struct launcher *launcher,
			    const char *stock, const char *program);
/* A script for a view's bin/ that runs the JDK's launcher NAME with the view as java.home. */
void launcher_write_relay(struct buffer *script, const char *name, const char *view_link);
