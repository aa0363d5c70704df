/*
 * The places where classes are looked for after the modules, in order. They make up the policy: as
 * loaded, with jars and databases in the JVM's order; or the best provider, for a class whose place
 * on a class path nobody has stated.
 */
#pragma once

#include "linkage/boot-layer.h"
#include "linkage/replacement.h"

enum stage_kind {
	STAGE_JARS,             /* the first of a list that has the class */
	STAGE_DATABASES,        /* their winner, as in ext directories */
	STAGE_SUBJECT,          /* the jar under examination, and then its Class-Path */
	STAGE_UNLISTED_SUBJECT, /* the same, unless it has a place of its own in the class path */
	STAGE_BEST,             /* of all providers, the one that suits the subject */
};

struct stage {
	enum stage_kind kind;
	struct code_sources jars;
	struct table classes; /* the first of those jars to have each */
	size_t first, end;    /* the databases, by their places in the path */
};

static inline bool stage_has(const struct stage *stage, const struct recorded_file *file)
{
	return recorded_file_database(file) >= stage->first &&
	       recorded_file_database(file) < stage->end;
}

/* Its owner sets the first three, which it borrows, and zeroes the rest. */
struct loader {
	struct libraries *libraries;
	const struct replacements
		*replacements;          /* if set, each new file is in its old one's place */
	const struct boot_layer *layer; /* if NULL, all the JDK's modules count */
	ARRAY(struct stage) stages;
	struct code_sources class_path;     /* as the path lists it, with what that leads to */
	const struct code_source *main_jar; /* if it lists only one, as java -jar does; or NULL */
	struct table listed;                /* those, by where they stand */
};

#define _cleanup_loader_ _cleanup_(loader_release)

/* These append, and give 0 or -ENOMEM. A stage of databases has them all. */
int loader_add_stage(struct loader *loader, enum stage_kind kind);
/* The same for the jar or directory at PATH, which it opens. Its Class-Path is not followed. */
int loader_add_file(struct loader *loader, const char *path, struct code_source **out);

/* What the user has said of where classes are. */
struct class_search {
	bool as_loaded;             /* the user has given the path, which is not the system's */
	size_t database_count;      /* how many that has; the path's others were added later */
	const struct strings *with; /* files that go ahead of ext directories */
};

/* Adds all the stages. Unless it is as loaded, they are the subject and then the best provider. */
int loader_add_search(struct loader *loader, const struct class_search *search);
bool loader_has(const struct loader *loader, enum stage_kind kind);
/* Adds the paths of all the jars and directories that can be loaded from, each file once. */
int loader_list_jars(const struct loader *loader, struct strings *jars);
void loader_release(struct loader *loader);

/* These are as those of the libraries, on this side of the replacements. */
int loader_providers(const struct loader *loader, struct span name, struct providers *found);
int loader_jar(const struct loader *loader, const struct recorded_file *file,
	       struct code_source **out);
int loader_native(const struct loader *loader, const struct recorded_file *file,
		  const struct jni_exports **out);
int loader_open(const struct loader *loader, const char *path, struct code_source **out,
		struct cause *cause);
int loader_owner(const struct loader *loader, const char *path, const struct package **out);

static inline enum side loader_side(const struct loader *loader)
{
	return loader->replacements ? SIDE_AFTER : SIDE_BEFORE;
}

/* The path that the Class-Path of SOURCE counts from. */
const char *loader_base(const struct loader *loader, const struct code_source *source);
/*
 * Adds the jars and directories that the Class-Path of SOURCE leads to, in the JVM's order. Where
 * several packages have one path, DISTANCES say which is installed, unless they are NULL.
 */
int loader_closure(const struct loader *loader, const struct code_source *source,
		   const uint8_t *distances, struct code_sources *closure);
/* Whether the distances AFTER do not lead to SOURCE, though it is new or those BEFORE did. */
int loader_is_lost(const struct loader *loader, const uint8_t *before, const uint8_t *after,
		   const struct code_source *source, bool *answer);
/* Drops such SOURCES, from FIRST on. */
int loader_drop_lost(const struct loader *loader, const uint8_t *before, const uint8_t *after,
		     struct code_sources *sources, size_t first);
