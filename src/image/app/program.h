/* The application of an image: its files, and the java command that runs them from there. */
#pragma once

#include "image/app/jars.h"

/* A zeroed one is empty. It must not move. Paths are places in the image, unless said otherwise. */
struct program {
	struct app_files files;
	struct image_jars jars;
	struct strings options; /* in which a file has its whole path, under the files' top */
	struct strings class_path;
	struct strings module_path;
	enum main_kind kind;
	char *main; /* a class, a module, or the place of a jar */
	/* The jars and directories that are the application's own, and no dependencies. */
	struct strings own;
	/* How the options and variables start that only a launcher which was left out would obey.
	 */
	struct strings unheeded;
	bool is_laid_out; /* as its framework wants it, so no jar is missing */

	/* On the host: the JNI libraries that belong in the runtime's lib/, under each of their
	 * names. */
	struct strings libraries;
	/* On the host: the modules that have to be linked into the runtime. */
	struct strings linked;
	struct strings linked_modules; /* their names, and those that they require */
};

/* Adds the host's paths of all the jars and directories that it has copied. */
int program_paths(const struct program *program, struct strings *paths);
/* Adds the JVM's options, for an image at TOP. */
int program_options(const struct program *program, const char *top, struct strings *words);
/* Adds the rest of java's arguments, with another CLASS_PATH or jar unless that is NULL. */
int program_main_words(const struct program *program, const char *top, const char *class_path,
		       struct strings *words);
/* Adds both. */
int program_words(const struct program *program, const char *top, struct strings *words);
/* Copies the image as it is so far to a directory beside it, whose name ends with PURPOSE. */
int program_copy(const struct program *program, const char *purpose, char **top);
/* Whether the file at PLACE is a library that changes less often than the application. */
bool program_depends_on(const struct program *program, const char *place);
void program_release(struct program *program);
