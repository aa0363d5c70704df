/* The jars that a JVM would search, in its order, as far as their classes can be archived. */
#pragma once

#include "java/jar-facts.h"

/* HotSpot passes over a path that cannot be opened, and Java takes the dots out of it first. */
#define DETOUR "/proc/jvmdb/../.."

enum {
	CLOSURE_MAX_JARS = 4096
};

/* Directory and mtime are no part of it. */
struct jar_identity {
	char *name;
	uint64_t size;
	struct digest digest;  /* jar_digest() */
	struct digest content; /* of every byte */
	bool is_module;
};

struct closure_jar {
	struct jar_identity id;
	char *path;  /* absolute, as its classes' CodeSource has it */
	char *real;  /* the same with no links */
	char *entry; /* as the class path has it, or NULL if something else led to it */
	uint64_t mtime;
	struct digest stat_digest;
	unsigned traits; /* of enum jar_trait */
	size_t position; /* how many files the class loader opens before it */
	/* Only an absolute Class-Path entry leads to it, and HotSpot follows none. */
	bool absolute;
	bool is_ext; /* it comes before the class path, and is no part of that */
};

/* A zeroed one is empty. */
struct closure {
	ARRAY(struct closure_jar) jars; /* the class path's, then the module path's */
	/* The class path's own entries among them, with no links, and with any repeats. */
	struct strings listed;
	/*
	 * The first entry whose classes cannot be archived, such as a directory, or NULL. They
	 * would hide later ones, so JARS ends before it. An exact closure goes on past a directory
	 * that holds no class.
	 */
	char *stop;
	const char *why_stop; /* "is not a jar" */
	size_t stops;         /* how many entries are left out, with that one */
	bool dropped;         /* some jar is left out for that reason */
	bool split;           /* one of JARS leads to the stop, or to a directory */
	bool revisited; /* a Class-Path entry with dots leads back to a jar, perhaps in a circle */
	size_t text_length; /* how much of the class path's text JARS covers */
	/* That text for HotSpot, which must not see a directory there. */
	struct buffer vm_text;
	bool respelled; /* the two differ */
	size_t passed;  /* how many directories held no class */
	/* Of the first jar. */
	char *main_class;
	bool launcher_agent;
};

struct closure_rules {
	bool reads_jar_index; /* the JDK follows INDEX.LIST */
	/* Stop also where an archive would only change what a program can find out. */
	bool exact;
	struct jar_memo *memo;
	const struct strings *ext_jars; /* with no links, or NULL */
	bool has_security_manager;      /* the JDK lets a program set one */
};

/* Follows Class-Path attributes. CLASS_PATH has its wildcards expanded. */
int closure_add_class_path(struct closure *closure, struct closure_rules rules,
			   const char *class_path);
/* Gives -EINVAL if a module is not a jar. */
int closure_add_module_path(struct closure *closure, struct jar_memo *memo, const char *module_path,
			    struct cause *cause);
void closure_release(struct closure *closure);

/* Whether the class loader may find classes in something that JARS leaves out. */
bool closure_misses_classes(const struct closure *closure);
/* Whether Java knows the jar by a name that HotSpot would resolve to another. */
bool jar_is_linked(const struct closure_jar *jar);
