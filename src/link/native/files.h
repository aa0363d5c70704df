/* The files of an image, apart from lib/modules. */
#pragma once

#include "link/native/contents.h"
#include "link/native/options.h"

struct image_file {
	char *path; /* from the image's top */
	mode_t mode;
	char *link;                       /* its text, if it is a symbolic link */
	const struct java_module *module; /* or NULL for one that is made up */
	const struct link_entry *entry;
	struct buffer text;
	bool strip;
};

/* A zeroed one is empty. */
struct image_files {
	struct image_file *items;
	size_t count;
	size_t capacity;
};

#define _cleanup_image_files_ _cleanup_(image_files_release)

/* It writes nothing. MODULES have each after those that it requires. */
int image_files_plan(const struct link_jdk *jdk, const struct native_options *options,
		     const struct module_set *modules, struct image_files *files);
/* Writes one under DIRECTORY. Messages name it under OUTPUT. */
int image_file_write(const struct link_jdk *jdk, const struct image_file *file,
		     const char *directory, const char *output);
void image_files_release(struct image_files *files);
