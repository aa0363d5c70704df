/*
 * The ext directories of an application. The JVM takes an archived class without asking who wins,
 * so an archive is good for just one state of all their files. It holds only the jars that runs
 * used.
 */
#pragma once

#include "base/digest.h"

/* A zeroed one has no directories. */
struct ext_jars {
	struct strings directories;
	char *agent_option;
	/*
	 * In the order of the search, with no links. Signed and sealed ones are always among
	 * them.
	 */
	struct strings jars;
	struct strings witnesses; /* for each, a class file that it is the winner for, or "" */
};

#define _cleanup_ext_jars_ _cleanup_(ext_jars_release)

void ext_jars_release(struct ext_jars *ext);
/* Of the name and the stat_digest() of every file. It gives 0 or -ENOMEM, as the rest do. */
int ext_jars_state(const struct ext_jars *ext, struct digest *state);

/* These fill in a zeroed one. */
int ext_jars_copy(const struct ext_jars *ext, struct ext_jars *copy);
/* Makes LARGER a copy of EXT that also has the jars in the class LOG of a run. */
int ext_jars_learn(const struct ext_jars *ext, struct span log, struct ext_jars *larger);
/* The jars as text, and back. */
void ext_jars_write(const struct ext_jars *ext, struct buffer *text);
int ext_jars_read(struct ext_jars *ext, struct span text);
