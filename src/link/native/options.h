/* The options of jlink that the native linker takes. */
#pragma once

#include "base/array.h"
#include "base/context.h"

/* The error for what only the stock jlink can do. It has been logged with that way out. */
#define NOT_NATIVE (-ENOTSUP)
#define decline(ctx, format, ...)                                                            \
	log_error(ctx, NOT_NATIVE, format "; leave out --native to use the JDK's own jlink", \
		  __VA_ARGS__)

enum {
	NO_COMPRESSION = -1
};

/* The texts are borrowed from the words, and are NULL for an option that was not given. */
struct native_options {
	struct strings roots;
	struct strings limits;
	struct strings module_path;
	struct strings launchers;
	struct strings release_infos;
	const char *output;
	const char *vm_options;
	const char *excluded_files;
	const char *excluded_resources;
	const char *locales;
	const char *vm; /* NULL for all */
	const char *endian;
	int zip_level;
	bool bind_services;
	bool no_man_pages;
	bool no_header_files;
	bool no_commands;
	bool strip_classes;
	bool strip_native;
	bool same_notices; /* two legal files of one name must not differ */
	bool ignore_signatures;
	bool ignore_changes;
	bool verbose;
	bool cds_archive;
	bool for_image; /* as in the request */
};

/* WORDS have had their @argfiles expanded. */
int native_options_parse(const struct context *ctx, const struct strings *words,
			 struct native_options *options);
void native_options_release(struct native_options *options);
