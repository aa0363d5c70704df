/* The options of jlink and jpackage, in every JDK. A test compares them with --help. */
#pragma once

#include "jmods/module/launcher.h"

/* What an option tells jvmdb. */
enum link_meaning {
	MEANS_NOTHING, /* but its value may look like an option */
	MEANS_ROOTS,
	MEANS_MODULE_PATH,
	MEANS_OUTPUT,
	MEANS_ANY_MODULE,
	MEANS_KEEP_JMODS,
	MEANS_VERBOSE,
	MEANS_ENDIAN,
	MEANS_COMPRESS,
	MEANS_NO_LINK,
	MEANS_RUNTIME_IMAGE,
	MEANS_IGNORE_CHANGES,
	MEANS_JLINK_OPTIONS,
};

struct link_option {
	const char *name;
	bool has_value; /* the next word is its value. One that is optional counts as none */
	enum link_meaning meaning;
};

/* The option that WORD is, with or without "=VALUE", or NULL. */
const struct link_option *link_option_find(enum launcher_kind tool, const char *word);
