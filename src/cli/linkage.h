/*
 * What depends, linkcheck and transition share: their operands, and the libraries that those are
 * put against.
 */
#pragma once

#include "cli/classdb-commands.h"
#include "cli/queried.h"
#include "linkage/loader.h"

#define FLAG_LINKAGE_JDK                                    \
	{                                                   \
		"jdk", 0, "DIR", "the JDK that will run it" \
	}
#define FLAG_LINKAGE_WITH                                                                \
	{                                                                                \
		"with", 0, "JAR", "a library that is not on the path, and is to be used" \
	}
#define FLAG_LINKAGE_STRICT                                          \
	{                                                            \
		"strict", 0, NULL, "fail on a bad jar or class file" \
	}

enum linkage_option {
	LINKAGE_DEFAULT_PATH = 1, /* without --path, there is the usual one */
	LINKAGE_NEEDS_PATH = 2,   /* all its jars are examined */
	LINKAGE_NEEDS_JDK = 4,
	LINKAGE_EXAMINES_OPERANDS = 8, /* so that they provide for one another */
	LINKAGE_PROPOSES = 16,         /* any jar of the path may be the best provider */
	LINKAGE_OF_PACKAGES = 32, /* it is about the system's packages, and no operand is a jar */
};

/* A zeroed one is closed. It must not move. */
struct linkage {
	struct queried queried;
	struct search_path path;
	struct jdk_modules jdk;
	struct strings operands; /* absolute, with no links, each once */
	struct strings with;
	struct strings given;
	struct packages packages; /* read only if the path is the system's */
	struct class_search search;
	struct libraries libraries;
};

#define _cleanup_linkage_ _cleanup_(linkage_close)

int linkage_open(const struct invocation *call, unsigned options, struct linkage *linkage);
void linkage_close(struct linkage *linkage);
/* The host's path, with no links, of a file that the user has named. It does not log. */
int linkage_locate(const struct linkage *linkage, const char *name, char **real);
