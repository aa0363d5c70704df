/* A module, wherever it is kept, and sets of them. */
#pragma once

#include "base/table.h"
#include "format/module-info.h"
#include "java/jar.h"

#define JAVA_BASE "java.base"

enum module_form {
	MODULE_IN_IMAGE, /* of the JDK */
	MODULE_JMOD,
	MODULE_JAR,
	MODULE_AUTOMATIC, /* a jar with no descriptor */
	MODULE_DIRECTORY,
};

struct java_module {
	enum module_form form;
	char *path;
	struct jar jar;
	struct mapping mapping;       /* of the jar or jmod, whose descriptor is closed */
	struct jar_entries versioned; /* of a multi-release jar, as the JDK sees them */
	struct buffer descriptor;
	struct module_info info;
	struct strings owned;
	/* These two are for whoever reads the module's entries to fill in. */
	struct spans packages;
	struct module_contents *contents; /* of a link, which frees them */
};

void java_module_free(struct java_module *module);
DEFINE_CLEANUP(struct java_module *, java_module_free)

/* For printf's "%.*s". */
#define MODULE_NAME(module) SPAN_ARGS((module)->info.name)

/* It borrows its modules, no two of which have one name. A zeroed one is empty. */
struct module_set {
	struct java_module **items;
	size_t count;
	size_t capacity;
	struct table by_name;
};

#define _cleanup_module_set_ _cleanup_(module_set_release)

/* It does nothing if the set has one of that name, and gives 0 or -ENOMEM. */
int module_set_add(struct module_set *set, struct java_module *module);
/* Returns NULL if there is none. */
struct java_module *module_set_find(const struct module_set *set, struct span name);
/* By name. */
void module_set_sort(struct module_set *set);
void module_set_release(struct module_set *set);
