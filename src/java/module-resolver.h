/* Module resolution, as java.lang.module specifies it. What fails is logged. */
#pragma once

#include "java/module-set.h"

enum binding {
	BIND_NOTHING,
	BIND_STABLE, /* the providers of what is used, unless they are incubating */
	BIND_ALL,
};

/* Adds to RESOLVED the modules of those NAMES. */
int resolve_roots(const struct context *ctx, const struct module_set *observable,
		  const struct strings *names, struct module_set *resolved);
/* Adds to RESOLVED all that its modules need, and sorts it. */
int resolve_closure(const struct context *ctx, const struct module_set *observable,
		    enum binding binding, struct module_set *resolved);
/* Lists each after those that it requires, and otherwise by name. It fails on a cycle. */
int resolve_order(const struct context *ctx, const struct module_set *resolved,
		  struct module_set *ordered);
/* Lists, sorted, the others that MODULE reads. It gives 0 or -ENOMEM. */
int resolve_reads(const struct module_set *resolved, const struct java_module *module,
		  struct module_set *reads);

/* The next two need the modules' packages listed. */

/* Checks that each module has one supplier for a package, and one for each of its services. */
int resolve_check(const struct context *ctx, const struct module_set *resolved);

/* A package that two modules contain. Its name is empty if there is none. */
struct split_package {
	struct span name;
	const struct java_module *modules[2];
};

/* It gives 0 or -ENOMEM. */
int resolve_find_split(const struct module_set *resolved, struct split_package *split);
