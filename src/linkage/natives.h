/* Which JNI libraries implement the native methods of a class. */
#pragma once

#include "linkage/findings.h"
#include "linkage/scope.h"

/* A zeroed one is empty. */
struct native_binding {
	struct providers libraries; /* all that the path has for the class */
	/* The one that has the most of its methods, and another that has as many; or NULL. */
	const struct recorded_file *best;
	const struct recorded_file *rival;
	ARRAY(struct class_member) unbound; /* the methods that none has a symbol for */
	size_t method_count;
	bool may_register; /* some library can bind methods that have no symbol */
};

#define _cleanup_native_binding_ _cleanup_(native_binding_release)

int native_bind(const struct scope *scope, const struct class_body *class,
		struct native_binding *binding);
/* Whether the package of the subject leads to LIBRARY, or either has no package. 0 or -ENOMEM. */
int native_is_declared(const struct scope *scope, const struct recorded_file *library,
		       bool *answer);
/* Adds a finding that says WHY the best library cannot be loaded for a CLASS of JAR. */
int native_report(const struct native_binding *binding, const struct code_source *jar,
		  const struct class_body *class, const char *why, struct findings *findings);
void native_binding_release(struct native_binding *binding);
