/* Module resolution, as java.lang.module specifies it. What fails is logged. */
#pragma once

#include "java/module-set.h"

#define ALL_MODULE_PATH "ALL-MODULE-PATH"

enum binding {
	BIND_NOTHING,
	BIND_STABLE, /* the providers of what is used, unless they are incubating */
	BIND_ALL,
};

/* How a JVM of that RELEASE binds services when it starts. */
enum binding binding_at_boot(unsigned release);

/* Adds to RESOLVED the modules of those NAMES. */
int resolve_roots(const struct context *ctx, const struct module_set *observable,
		  const struct strings *names, struct module_set *resolved);
/* Adds those that a class path sees unasked. It gives 0 or -ENOMEM. */
int resolve_default_roots(const struct module_set *system, struct module_set *resolved);
/* Adds to RESOLVED all that its modules need, and sorts it. With no CTX it goes on as far as a JVM
 * would if nothing were missing, where one automatic module brings in all. */
int resolve_closure(const struct context *ctx, const struct module_set *observable,
		    enum binding binding, struct module_set *resolved);
/* Lists each after those that it requires, and otherwise by name. It fails on a cycle. */
int resolve_order(const struct context *ctx, const struct module_set *resolved,
		  struct module_set *ordered);
/* Lists, sorted, the others that MODULE reads. It gives 0 or -ENOMEM. */
int resolve_reads(const struct module_set *resolved, const struct java_module *module,
		  struct module_set *reads);

/* Whether an exports or opens CLAUSE is for the module READER, or if that is NULL for the class
 * path. */
bool clause_is_for(const struct module_clause *clause, const struct java_module *reader);

/* The next two need the modules' packages listed. */

/*
 * Checks that MODULE has one supplier for a package, or else gives -EEXIST, and that it has one for
 * each of its services.
 */
int resolve_check(const struct context *ctx, const struct module_set *resolved,
		  struct java_module *module);

/* A package that two modules contain. Its name is empty if there is none. */
struct split_package {
	struct span name;
	const struct java_module *modules[2];
};

/* It gives 0 or -ENOMEM. */
int resolve_find_split(const struct module_set *resolved, struct split_package *split);
