/*
 * The files that make every launcher of a JDK load the forwarding libjvm: a copy of that library,
 * and either an edit of jvm.cfg or a library in front of the launchers' own. java starts after each
 * step of putting them in and of taking them out, and either can be taken up again after a kill.
 */
#pragma once

#include "base/atomic.h"
#include "jdk/files.h"
#include "jdk/switch-names.h"

/* What an enabled JDK has. Without a LIBRARY, it is to have nothing. */
struct switch_parts {
	struct mapping library;
	struct mapping shim; /* empty where jvm.cfg is edited instead */
	char *helper;        /* the path of jvmdb, on the JDK's own system */
};

/* A package manager's promise to write its jvm.cfg to STOCK_VM_LIST. */
struct diversion {
	bool present;
	int (*set)(const struct diversion *diversion, bool present); /* NULL if it makes none */
	const void *data;
};

#define _cleanup_switch_parts_ _cleanup_(switch_parts_release)
void switch_parts_release(struct switch_parts *parts);

/* HOME has no links. These tell whether it has any of the files, and whether it is enabled. */
bool switch_has_traces(const char *home);
bool switch_is_on(const char *home);
/* Whether the file at PATH, on the host, is one of them. */
bool switch_has_file(const char *home, const char *path);
/* Whether its jvm.cfg is ours, and whether its LAUNCHER_SHIM is. */
bool switch_has_edited_list(const char *home);
bool switch_has_shim(const char *home);

/* Maps the JDK's own jvm.cfg, enabled or not. It does not log. */
int switch_map_stock(const struct jdk_files *files, bool diverted, struct mapping *list);
/* Whether switch_set() would change nothing. */
bool switch_is_current(const struct jdk_files *files, const struct switch_parts *parts,
		       bool diverted);
int switch_set(const struct context *ctx, const struct jdk_files *files,
	       const struct switch_parts *parts, const struct diversion *diversion);
