/*
 * How the forwarding libjvm talks to jvmdb.
 *
 * It starts the program HELPER_NAME, which lies beside it, with the arguments below. The request is
 * on standard input and the reply on standard output, and both are pipes. Standard error is
 * /dev/null. An item starts with its tag and ends with a NUL. A message that lacks ITEM_END counts
 * for nothing. The library closes the request's pipe once it has all that the reply names.
 *
 * The descriptor LIFELINE is a third pipe, which carries nothing. The kernel kills the helper when
 * its other end is closed, so a helper that hangs outlives neither the library's patience nor the
 * program. A helper that has work worth finishing first clears O_ASYNC on it.
 */
#pragma once

#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

#include "cds/held.h"
#include "jdk/switch-names.h"

#define PROTOCOL_VERSION "3"

enum helper_argument {
	ARGUMENT_VERSION,
	ARGUMENT_HOME,
	ARGUMENT_ROLE,
	ARGUMENT_COUNT,
};

/* The request has the options of a JVM that is about to start. */
#define ROLE_START "start"
/* The same in an enabled JDK, where the user has not asked for jvmdb. */
#define ROLE_GUEST "guest"
/* The request has fields that tell of a run, and the helper inherits the held files to record in.
 */
#define ROLE_REPORT "report"

enum {
	/* The longest that a run waits for jvmdb, at its start and at its exit together. */
	PATIENCE_MILLISECONDS = 200,
	LIFELINE = 3,
};

enum item_tag {
	/* A line for the program's standard error. */
	ITEM_MESSAGE = 'm',

	/* In a reply, these take the place of the options that the JVM was given. */
	ITEM_OPTION = 'o',
	/* NAME=VALUE, for as long as the JVM takes to start. */
	ITEM_VARIABLE = 'v',
	/* Ends those two kinds, which count whether or not the rest arrives. */
	ITEM_END_OF_OPTIONS = 'e',

	/* These go before and after the other options, and the program is not to see them. */
	ITEM_FIRST_OPTION = 'h',
	ITEM_LAST_OPTION = 'z',
	/* NUMBER PATH: a file to hold as that descriptor. */
	ITEM_HELD_FILE = 'f',
	/* NAME PATH: what the archive calls a jar, and where the class loader has it. */
	ITEM_JAR_PLACE = 'c',
	/* SLOT NAME: the entry of the archive's table whose URL is to be made before main. */
	ITEM_JAR_URL = 'l',
	/* STAMP PATH: the archive is wrong unless the class loader opens this very file. */
	ITEM_JAR_STAMP = 's',
	/* A property of the JDK's own, which that removes unless it has an archive's modules. */
	ITEM_CLEAR_PROPERTY = 'x',
	/* How many entries of the class path the class loader is to open before main. */
	ITEM_OPEN_JARS = 'j',
	/* A resource for the class loader to find at once, and so to open its jar. */
	ITEM_FIND_RESOURCE = 'r',

	/* NAME=VALUE. A reply that has any asks for a report at exit, which gives them back. */
	ITEM_FIELD = 'd',
	/* SHARED UNSHARED: no report is needed of a run with about as many classes of each kind. */
	ITEM_USUAL_COUNTS = 'u',
	/* BYTES: report also once a long run has started up, and record no more than that. */
	ITEM_WATCH = 'w',

	ITEM_END = '.',
};

struct file_stamp {
	char text[96];
};

/* One word that changes whenever the file is written or replaced. */
static inline struct file_stamp file_stamp_of(const struct stat *status)
{
	struct file_stamp stamp;

	snprintf(stamp.text, sizeof(stamp.text), "%jx-%jx-%jx-%jx-%jx", (uintmax_t)status->st_dev,
		 (uintmax_t)status->st_ino, (uintmax_t)status->st_size,
		 (uintmax_t)status->st_ctim.tv_sec, (uintmax_t)status->st_ctim.tv_nsec);
	return stamp;
}
