/* The copy of an image in which its archive is made, so that nothing else that is written there
 * ships. */
#pragma once

#include "cds/bind/bind.h"
#include "cds/dump/directory.h"
#include "image/app/program.h"

/* Set the first two, and leave the rest zero. It must not move. */
struct image_dump {
	const struct context *ctx;
	const struct program *program;
	char *top;
	struct jdk runtime;
	struct java_command command;
	struct app app;
	struct lock lock;
	struct dump_directory dir;
	struct cds_archive archive;
};

#define _cleanup_image_dump_ _cleanup_(image_dump_release)
/* The application is open as far as its flags, and CAUSE says why `jvmdb java` would use no
 * archive. */
#define NO_ARCHIVE_SERVES (-EMEDIUMTYPE)

/* PURPOSE is as for program_copy(). */
int image_dump_open(struct image_dump *dump, const char *purpose, struct cause *cause);
/* Has the archive in BYTES, which it changes, name the jars as the launcher makes them reachable.
 */
int image_dump_pin(struct image_dump *dump, struct buffer *bytes, struct cause *cause);
void image_dump_release(struct image_dump *dump);
