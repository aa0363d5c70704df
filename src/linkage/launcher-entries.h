/* The names by which one package may reach a jar or a class: its files, and its scripts' words. */
#pragma once

#include "linkage/loader.h"

enum launcher_role {
	ROLE_ALIAS,    /* a jar or a link where anyone may use it, which is on no class path */
	ROLE_PRIVATE,  /* one elsewhere */
	ROLE_ASSUMED,  /* a jar that a script may have among what it computes */
	ROLE_NAMED,    /* one that it names in any way */
	ROLE_BOOT,     /* one that it puts where the JVM ignores a Class-Path */
	ROLE_LISTED,   /* one that it puts on the class path */
	ROLE_STARTED,  /* one that it starts */
	ROLE_CLASS,    /* a class that it names */
	ROLE_MAIN,     /* one that it starts */
	ROLE_CALLED,   /* another script that it runs */
	ROLE_EXECUTED, /* a script or a jar that it has the kernel run */
	ROLE_HELPER,   /* a package that it needs in order to run java */
	ROLE_OPTION,   /* one that it gives to java */
	ROLE_SETTING,  /* something else of that command, which matters only if it changes */
};

/* It owns its text. */
struct launcher_entry {
	char *origin; /* the host's path of the link or the jar, or SCRIPT!/NAME */
	char *target; /* the host's path at which the JVM looks, the class a/b/C, or as the script
			 has it */
	enum launcher_role role;
	unsigned sides; /* on which the package has it */
	/* The rest is for launcher-path.c to fill in. */
	struct code_source *before, *after; /* what it leads to, or NULL */
	bool is_on_path;
	bool is_stand_in; /* it is kept off the path of the launcher that is being made */
};

/* They are in the order of their origins, and then of their targets. */
struct launcher_entries {
	struct launcher_entry *items;
	size_t count;
	size_t capacity;
};

struct launcher_script {
	char *path; /* the system's own */
	struct launcher_entries named, assumed, options;
	unsigned sides;
	uint64_t digests[BOTH_SIDES]; /* by side, if it is not certain how it runs java */
	unsigned computed;            /* the sides on which it has more than it names */
};

/* What one package has. It is one of an array, which is in the order of the packages. */
struct launcher_source {
	const struct package *package;
	uint8_t *before, *after; /* the distances from it, or NULL if it leads to no upload */
	struct launcher_entries files;
	struct launcher_entries shared; /* what its configuration names */
	struct launcher_entries needs;  /* the scripts and the helpers that its commands run */
	ARRAY(struct launcher_script) scripts;
};

/* Gives the zeroed SOURCES their packages and their files. These give 0 or -ENOMEM. */
int launcher_sources_fill(struct launcher_source *sources, const struct libraries *libraries,
			  const struct packages *uploads);
/* Adds the distances and the scripts of SOURCE, if it leads to an upload or is one. */
int launcher_source_read(struct launcher_source *source, struct libraries *libraries);
/* Adds the assumed entries of one of its scripts, which computes its jars on both sides. */
int launcher_source_assume(const struct launcher_source *source, const struct libraries *libraries,
			   struct launcher_script *script);
/* Frees all but the files, which the other sources look at; or those too. */
void launcher_source_close(struct launcher_source *source);
void launcher_source_release(struct launcher_source *source);

/* Whether SCRIPT is new or changed, and may run java in a way that is not known. */
static inline bool script_is_unknown(const struct launcher_script *script)
{
	return script->digests[SIDE_AFTER] &&
	       script->digests[SIDE_AFTER] != script->digests[SIDE_BEFORE];
}

static inline struct code_source *entry_jar(const struct launcher_entry *entry, enum side side)
{
	return side == SIDE_BEFORE ? entry->before : entry->after;
}
