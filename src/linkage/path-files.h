/* The files of a search path, and adding to them. No other thread may be using the libraries. */
#pragma once

#include "linkage/libraries.h"

/* Lists the jars and class directories, by rank. Their providers have no names. */
int path_list_files(struct libraries *libraries, struct providers *files);
/* Reads what the file at PATH is, for a record whose path is then the caller's to free. */
int path_identify(struct libraries *libraries, const char *path, struct recorded_file *out);
/* Adds jars, shared libraries and class directories as one database. Their paths have no links. */
int path_add_files(struct libraries *libraries, const struct strings *files);
/*
 * The record of the jar or shared library at PATH. If no file of the path has its content, it is
 * added to the end.
 */
int path_include(struct libraries *libraries, const char *path, const struct recorded_file **out);
/*
 * Adds the jars of packages that no database has. With STEMS, which are parts of entries' names, it
 * adds only those that have one.
 */
int path_add_packaged(struct libraries *libraries, const struct strings *stems);
/* The same for the packages of JARS, and for those that they declare. */
int path_add_declared(struct libraries *libraries, const struct strings *jars);
/* The same for the packages that are offered. No other file of the path is found from then on. */
int path_keep_offered(struct libraries *libraries);
