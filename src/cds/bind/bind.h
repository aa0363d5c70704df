/*
 * Binding an archive to where an application's jars are.
 *
 * A dump is given every jar on its class path, since HotSpot archives nothing from an absolute
 * Class-Path entry. Binding then marks the jars that the real command does not list as coming from
 * a manifest, so the archive serves that command as it stands.
 */
#pragma once

#include "base/atomic.h"
#include "cds/record.h"

/* The one jar that a dump may have besides the application's. It holds no class. */
#define FRONT_JAR "jvmdb-front.jar"

struct cds_archive {
	struct buffer bytes;
	struct cds_record record;
};

#define _cleanup_archive_ _cleanup_(cds_archive_release)

struct bind_options {
	/* HotSpot is to check only the sizes of the jars. */
	bool any_mtime;
	/* A staging directory, with no links, that the paths are written without; or NULL. */
	const char *root;
	/*
	 * What takes its place, or NULL. The caller then sees to it that java gets the
	 * application's own class path, since HotSpot is kept from comparing what it would take for
	 * another.
	 */
	const char *new_root;
};

/* Fills in RECORD's slots from an archive that was just dumped for APP, and has not moved. */
int bind_find_slots(const struct jsa *jsa, const struct app *app, struct cds_record *record,
		    struct cause *cause);
/* Puts the bound archive in ARCHIVE, whose record must match APP, and updates its digest. */
int bind_archive(const struct jsa *jsa, const struct app *app, struct bind_options options,
		 struct cds_archive *archive, struct cause *cause);

/* Refuses to replace what cannot be an archive, such as a device or one of the jars. */
int cds_archive_check_target(const struct context *ctx, const char *path);
/* Writes the record and then the archive, whose lock is held. */
int cds_archive_save(const struct context *ctx, const struct cds_archive *archive,
		     const struct lock *lock, mode_t mode);
void cds_archive_release(struct cds_archive *archive);
