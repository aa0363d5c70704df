/*
 * The files that a program uses on this machine, and that its image would lack. A tree lacks what
 * lies near the first jar and has not come along. An OCI image lacks the working directory too, and
 * the rest of this machine. The functions only report a lack, and lacks_conclude() then fails.
 */
#pragma once

#include "image/app/program.h"

#define PROGRAM_USES "the program uses it"

/* Set the first two, and leave the rest zero. */
struct lacks {
	const struct program *program;
	struct strings
		*system; /* gets the absolute paths that a tree needs; NULL for an OCI image */
	struct table reported;
};

#define _cleanup_lacks_ _cleanup_(lacks_release)

/* The program goes the WAY from DIRECTORY, for which the image at TOP has the place BASE. */
struct route {
	const char *top;
	const char *base;
	const char *directory;
	const char *way;
};

/* The route of an OCI image's program from its working directory. */
struct route lacks_working_route(const struct lacks *lacks, const char *way);

/* That is a lack if it leads to something on this machine, and to nothing in the image. */
int lacks_follow(struct lacks *lacks, struct route route);
/* That is a lack if it leads to a directory of which the image has only a part. */
int lacks_list(struct lacks *lacks, struct route route);
/* Follows an absolute PATH. USE says how the program comes to it. */
int lacks_follow_absolute(struct lacks *lacks, const char *path, const char *use);
/* An OCI image lacks the file at PATH, which it would have at the absolute PLACE. */
int lacks_note(struct lacks *lacks, const char *path, const char *place);
/* The program starts the java at that absolute PATH, which is not its own. */
int lacks_start_java(struct lacks *lacks, const char *path);
/* The program of an OCI image writes into the DIRECTORY of that absolute path. */
int lacks_write(struct lacks *lacks, const char *directory);
/* Gives the image an empty directory where the WAY from the working directory leads to one. */
int lacks_make_directory(const struct lacks *lacks, const char *way);
/* The same for one that the program has only found, unless it is excluded or must not ship. */
int lacks_find_directory(struct lacks *lacks, const char *way);
int lacks_conclude(const struct lacks *lacks);
void lacks_release(struct lacks *lacks);

/* Whether the report has that absolute PATH, a container is given it, or a JDK can do without. */
bool lacks_is_of_every_system(const char *path);
/* The way to PATH from the working directory, or NULL. From the root, every path is absolute. */
const char *lacks_way_to(const struct lacks *lacks, const char *path);
/* Adds to PATHS each of WORDS, and each of their ends and parts that may be a path. */
int lacks_split_words(const struct strings *words, struct strings *paths);
