/* What a jmods directory holds, seen from the JDK that it belongs to. */
#pragma once

#include "jmods/module/install.h"
#include "jmods/stamp.h"

#define JMOD_SUFFIX ".jmod"
#define BASE_JMOD JAVA_BASE JMOD_SUFFIX

enum packaged_state {
	PACKAGED_ABSENT,   /* no java.base, whatever else there is */
	PACKAGED_ORIGINAL, /* not of our making */
	PACKAGED_RESTORED,
	PACKAGED_STALE, /* restored from a JDK that has been replaced since */
};

/* The lists hold sorted file names, and no name is in two of them. */
struct packaged {
	char *path;
	enum packaged_state state;
	struct stamp stamp;
	struct strings restored; /* just as the stamp describes them */
	struct strings real;     /* the other jmods of the image's modules */
	struct strings extra;    /* all else that is not hidden */
	const char *lacking;     /* a module of the image that has no jmod, or NULL */
};

#define _cleanup_packaged_ _cleanup_(packaged_release)

/* DIRECTORY is NULL for the JDK's own jmods. It need not exist. */
int packaged_scan(const struct install *install, const char *directory, struct packaged *packaged);
void packaged_release(struct packaged *packaged);

/* Whether they are the originals, with none lacking. */
static inline bool packaged_are_whole(const struct packaged *packaged)
{
	return packaged->state == PACKAGED_ORIGINAL && !packaged->lacking;
}

/* Whether the JDK's own java.base.jmod is of the build that its image is of. */
int packaged_is_of_image(const struct install *install, bool *same);

/* Adds the path of each module's jmod in the JDK's own jmods, or "" for one that is not there. */
int packaged_paths(const struct install *install, const struct packaged *packaged,
		   struct strings *paths);

/*
 * Removes files by name. java.base goes first: from then on the directory counts as having no
 * jmods, so nobody links against a part of them.
 */
int packaged_remove(const struct context *ctx, const char *directory, const struct strings *names);
/* Removes the restored jmods and then their stamp. The caller holds the directory's lock. */
int packaged_remove_restored(const struct context *ctx, const struct packaged *packaged);
