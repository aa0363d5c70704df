/*
 * Copies an application's jars and directories into an image, with all that their Class-Path names.
 * A jar is copied as it is unless that attribute would lead elsewhere from its new place.
 */
#pragma once

#include "image/app/files.h"

enum jar_role {
	ROLE_CLASS_PATH,
	ROLE_MODULE, /* java ignores its Class-Path */
	ROLE_EXT,    /* it loses its Class-Path, which is searched after all else */
	ROLE_NESTED, /* it was inside a jar, where its Class-Path led nowhere */
};

/* Set the first, and leave the rest zero. */
struct image_jars {
	struct app_files *files;
	struct strings places;   /* of all that was copied */
	struct strings absent;   /* the places that a Class-Path names, and where nothing is */
	struct strings deferred; /* what the Class-Path of ext jars names, as paths of the host */
};

/*
 * Sets *PLACE, which lasts as long as the files do, and is WANTED unless that is taken. With none,
 * a jar keeps its way from the home.
 * What java would pass over gives -ENOENT and a CAUSE.
 */
int image_jars_add(struct image_jars *jars, const char *path, enum jar_role role,
		   const char *wanted, const char **place, struct cause *cause);
/*
 * A loader of the program's own may take any other jar that has come along. This brings what the
 * Class-Path of those names, where it would lead nowhere from the new place.
 */
int image_jars_complete(struct image_jars *jars);
/* Adds a file of our own making under a free place like NAME. */
int image_jars_put(struct image_jars *jars, const char *name, struct span content,
		   const char **place);
void image_jars_release(struct image_jars *jars);
