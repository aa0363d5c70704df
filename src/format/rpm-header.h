/* The header of an .rpm file, which says what the package is and which files it has. */
#pragma once

#include "base/context.h"
#include "base/cursor.h"
#include "base/file.h"

enum rpm_tag {
	RPM_NAME = 1000,
	RPM_VERSION = 1001,
	RPM_RELEASE = 1002,
	RPM_EPOCH = 1003,
	RPM_ARCHITECTURE = 1022,
	RPM_POST_INSTALL = 1024,
	RPM_FILE_MODES = 1030,
	RPM_FILE_FLAGS = 1037,
	RPM_PROVIDE_NAMES = 1047,
	RPM_REQUIRE_FLAGS = 1048,
	RPM_REQUIRE_NAMES = 1049,
	RPM_REQUIRE_VERSIONS = 1050,
	RPM_CONFLICT_FLAGS = 1053,
	RPM_CONFLICT_NAMES = 1054,
	RPM_CONFLICT_VERSIONS = 1055,
	RPM_OBSOLETE_NAMES = 1090,
	RPM_FILE_INODES = 1096,
	RPM_OBSOLETE_FLAGS = 1114,
	RPM_OBSOLETE_VERSIONS = 1115,
	RPM_DIRECTORY_INDEXES = 1116,
	RPM_BASE_NAMES = 1117,
	RPM_DIRECTORY_NAMES = 1118,
	RPM_POST_TRANSACTION = 1152,
	RPM_LONG_FILE_SIZES = 5008,
	RPM_RECOMMEND_NAMES = 5046,
	RPM_SUGGEST_NAMES = 5049,
	RPM_ENHANCE_NAMES = 5055,
};

/* The bits of a requirement's flags that make its operator. */
enum rpm_sense {
	RPM_LESS = 2,
	RPM_GREATER = 4,
	RPM_EQUAL = 8,
};

/* A zeroed one is empty. */
struct rpm_header {
	struct buffer bytes; /* the index, and then the values */
	size_t index_size;
	uint64_t payload; /* where that starts in the file */
};

/* The values of one tag: strings that end with a NUL, or big-endian numbers. */
struct rpm_values {
	struct cursor cursor;
	uint32_t count; /* 0 if there is no such tag; no more than there are bytes */
};

int rpm_header_read(struct rpm_header *header, const struct file *file, struct cause *cause);
struct rpm_values rpm_header_find(const struct rpm_header *header, enum rpm_tag tag);
/* The first string of TAG, or an empty one. */
struct span rpm_header_text(const struct rpm_header *header, enum rpm_tag tag);
void rpm_header_release(struct rpm_header *header);
