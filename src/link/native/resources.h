/* Writes lib/modules, in batches that threads prepare side by side and append in turn. */
#pragma once

#include "base/output.h"
#include "format/jimage-writer.h"
#include "link/native/contents.h"
#include "link/native/options.h"

struct resource_batch {
	const struct java_module *module;
	size_t first; /* among the module's resources */
	size_t count;
	size_t item; /* the first one's index in the whole image */
};

/* A zeroed one is closed. */
struct resource_file {
	const struct link_jdk *jdk;
	const struct native_options *options;
	struct jimage_writer writer;
	ARRAY(struct resource_batch) batches;
	struct output output;
};

#define _cleanup_resource_file_ _cleanup_(resource_file_release)

/* It writes nothing. MODULES are sorted. */
int resource_file_plan(struct resource_file *file, const struct link_jdk *jdk,
		       const struct native_options *options, const struct module_set *modules);
int resource_file_write(struct resource_file *file, const char *directory);
void resource_file_release(struct resource_file *file);
