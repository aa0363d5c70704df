/* What jvmdb needs to know of the arguments of jlink or jpackage. It checks none of them. */
#pragma once

#include "base/array.h"
#include "jmods/launcher.h"

struct link_args {
	struct strings words; /* with the @argfiles expanded */
	const char *unread;   /* an @argfile that could not be, or NULL */
	struct strings roots; /* from --add-modules */
	/* The module paths: each is a word, from some byte on. */
	ARRAY(struct word_part { size_t word; size_t start; }) module_paths;
	const char *output;
	bool needs_modules;
	bool beyond_roots;  /* what the roots require may not be all that is used */
	bool keeps_jmods;   /* they are copied to where the user sees them */
	bool verbose;
	bool has_endian;
	bool shares_strings; /* --compress=1, which is slow without the optimising compiler */
	bool tunes_vm;
};

#define _cleanup_link_args_ _cleanup_(link_args_release)

int link_args_parse(struct link_args *args, enum launcher_kind tool, const struct strings *given);
void link_args_release(struct link_args *args);

/* The module path that counts, or "". */
const char *link_args_module_path(const struct link_args *args);
