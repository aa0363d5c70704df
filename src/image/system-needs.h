/*
 * The standard utilities that an application starts, and the shared libraries that it opens by
 * name. No header lists them, and a program seldom says so when one is missing.
 */
#pragma once

#include "image/app/program.h"
#include "java/class-data.h"

/* A zeroed one is empty. */
struct system_needs {
	struct table packages;
	struct table names; /* that may be those of libraries */
	struct strings
		own_paths;  /* that classes name, in directories called after their packages */
	uint64_t utilities; /* a bit for each */
	bool starts_processes;
};

#define _cleanup_system_needs_ _cleanup_(system_needs_release)

/* Whether an image gets the file at PATH unasked, once the application is known to use it. */
bool system_has_utility(const char *path);
bool system_has_library(const char *path);
bool system_has_data(const char *path);

int system_needs_read(struct system_needs *needs, const struct class_data *class, struct span name);
/*
 * Adds to PATHS, sorted, the files of this machine that the classes and the scripts of PROGRAM
 * name, those that a run has USED, and the programs that --add leaves in place. None is excluded.
 */
int system_needs_find(struct system_needs *needs, const struct program *program,
		      const struct strings *used, struct strings *paths);
void system_needs_release(struct system_needs *needs);
