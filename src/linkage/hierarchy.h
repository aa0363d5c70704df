/* Loading classes with their parents, and finding their members, by the JVM's rules. */
#pragma once

#include "linkage/scope.h"

struct loaded_class {
	struct span name;
	const struct parsed_class *parsed; /* NULL if there is none */
	const struct java_module *module;  /* or NULL */
	struct failure failure;            /* if there is one, the rest does not count */
	const struct loaded_class *super;
	ARRAY(struct loaded_class *) interfaces; /* all, those of its parents too */
	bool is_loaded;
	bool is_exported;                     /* it is in a package that the JDK exports to all */
	const struct loaded_class *listed_by; /* the last that has it among its interfaces */
};

/* A member, and the class that declares it. Both are NULL if there is none. */
struct declaration {
	const struct loaded_class *class;
	const struct class_member *member;
};

/* A zeroed one is closed. */
struct hierarchy {
	struct scope *scope;
	struct table classes;
	unsigned depth;
	struct strings grants; /* the options that manifests stand for */
	struct table packages; /* of the class path, each with its first class to be loaded */
};

#define _cleanup_hierarchy_ _cleanup_(hierarchy_release)

/* The scope has a subject, and a boot layer. One that only loads classes needs no opening. */
int hierarchy_open(struct hierarchy *hierarchy, struct scope *scope);
void hierarchy_release(struct hierarchy *hierarchy);

/* A class with too many parents gives -E2BIG, unlogged. */
int hierarchy_load(struct hierarchy *hierarchy, struct span name, const struct loaded_class **out);
/* Why FROM cannot refer to CLASS, or NULL. Both have loaded. */
const char *hierarchy_hides(const struct hierarchy *hierarchy, const struct loaded_class *from,
			    const struct loaded_class *class);

static inline uint16_t class_flags(const struct loaded_class *class)
{
	return class->parsed->body.flags;
}

/* Whether CLASS is PARENT, or extends it; an interface is not extended. */
bool is_subclass(const struct loaded_class *class, const struct loaded_class *parent);
/* The same, or it implements it. */
bool is_subtype(const struct loaded_class *class, const struct loaded_class *parent);
bool same_package(const struct loaded_class *a, const struct loaded_class *b);

/* What a reference to a field or a method of CLASS resolves to. */
struct declaration resolve_member(const struct loaded_class *class,
				  const struct member_ref *member);
/* What a call of METHOD runs on an instance of CLASS, and the error if there is nothing to run. */
enum link_error select_method(const struct loaded_class *class, struct declaration method);
