/* What each JDK release can do with archives, and how it has to be asked. */
#pragma once

#include <stdbool.h>

/* Whether a program can set a security manager while it runs. */
enum security_manager {
	MANAGER_NEVER,
	MANAGER_IF_ALLOWED, /* by -Djava.security.manager=allow */
	MANAGER_ALWAYS,
};

/* Where HotSpot takes the bytes of an archived class from, for an agent. */
enum rereading {
	REREADS_BASE_ENTRY, /* the file that the archive names, with no look at META-INF/versions */
	REREADS_BY_LOADER,  /* the class loader's resource, which is opened by the jar's path */
	REREADS_AS_MARKED,  /* the second for a jar that the archive marks as multi-release, or else
			       the first */
};

struct release {
	unsigned since;
	unsigned list_features; /* of enum classlist_feature */
	/* -XX:DumpLoadedClassList writes to stdout too, so a class log stands in for it. */
	bool records_by_log;
	bool has_layers;
	bool has_aot;
	bool reads_jar_index;
	/* An archive holds the module graph, with the places of the module path's jars. */
	bool pins_modules;
	enum rereading rereading;
	enum security_manager security_manager;
	/* Turns off the warnings about archives, which go to stdout. An unknown tag is fatal. */
	const char *quiet;
};

/* NULL for a JDK older than 11. */
const struct release *release_of(unsigned feature);
