/* The libraries that a program or a library finds by the run path in its own header. */
#pragma once

struct run_path_need {
	const char *name;
	const char *path; /* or NULL if the run path does not lead to it */
	const char *way;  /* from the directory of the file, or NULL unless it goes by $ORIGIN */
};

/* Visits each library that the file at PATH needs. One that is not ELF, or is corrupt, has none. */
int run_path_walk(const char *path, int (*visit)(void *data, const struct run_path_need *need),
		  void *data);
