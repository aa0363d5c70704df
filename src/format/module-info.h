/* What linking needs from a module-info.class. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "base/context.h"

#define MODULE_INFO "module-info.class"

/* The hash that ties another module to this one. */
struct module_hash {
	struct span module;
	struct span hash;
};

struct module_package {
	struct span name; /* a/b */
	bool exported;    /* to every module */
};

/* Its spans point into the bytes that it was parsed from. */
struct module_info {
	struct span name;
	ARRAY(struct span) needs; /* what it requires at run time */
	ARRAY(struct module_hash) hashes;
	ARRAY(struct module_package) packages; /* one may come more than once */
};

#define _cleanup_module_info_ _cleanup_(module_info_release)

int module_info_parse(struct module_info *info, struct span bytes, struct cause *cause);
void module_info_release(struct module_info *info);
