/*
 * The descriptors that a JVM holds for jvmdb. HotSpot gets no other names for these files, so what
 * becomes of a cache does not concern it. The forwarding libjvm includes this too.
 */
#pragma once

/* They are past those that shells and programs choose, and within the usual limit of 1,024. */
enum held_file {
	HELD_ARCHIVE = 1000,
	HELD_LOG,
	HELD_LIST,
	HELD_LAYER,
	HELD_END,
};

enum {
	HELD_COUNT = HELD_END - HELD_ARCHIVE
};

#define HELD_DIRECTORY "/proc/self/fd/"
#define HELD_ARCHIVE_PATH HELD_DIRECTORY "1000"
#define HELD_LOG_PATH HELD_DIRECTORY "1001"
#define HELD_LIST_PATH HELD_DIRECTORY "1002"
#define HELD_LAYER_PATH HELD_DIRECTORY "1003"
/* How the name of each jar starts in an archive of a cache. See bind/hold.h. */
#define HELD_JAR_PREFIX HELD_DIRECTORY "./"
