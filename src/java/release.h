/* What is known of each release of the JDK, as traits that releases gain and lose. */
#pragma once

#include <stdbool.h>

enum {
	OLDEST_RELEASE = 11
};

enum trait {
	NO_TRAIT,

	/* Loading and linking classes. */
	JAR_INDEXES,
	STRONG_ENCAPSULATION, /* without it, the packages that Java 8 had are open to the class path
			       */
	FINAL_IS_INCOMPATIBLE, /* to override what is final is no longer a VerifyError */
	STRICT_NESTS, /* a host that does not list a class is an IncompatibleClassChangeError */
	NATIVE_ACCESS_RULES,
	UNSAFE_REFERENCES, /* the internal Unsafe has putReference() for putObject() */
	SECURITY_MANAGER,
	MANAGER_ON_REQUEST, /* a program can set one only with -Djava.security.manager=allow */

	/* Archives. */
	DYNAMIC_ARCHIVES,
	AOT_CACHES,
	/* -XX:DumpLoadedClassList does not write to stdout too, so no class log stands in for it.
	 */
	CLEAN_CLASS_LISTS,
	LISTED_LAMBDAS,
	LISTED_CONSTANTS,
	MOVABLE_MODULES, /* an archived class serves a module whose jar has another name than at the
			    dump */
	PINNED_MODULES,  /* an archive holds the graph, with the places of the modules' jars */
	PINNED_CODE_SOURCES, /* an AOT cache holds each class's CodeSource, as it was at the dump */
	OWN_CLASS_POINTERS,  /* they are compressed whether or not those of objects are */
	COMPACT_HEADERS,     /* by default */
	WIDE_BASE_ARCHIVE,   /* for a heap too large for compressed pointers */
	/*
	 * For an agent, HotSpot reads an archived class again. With neither of these it takes the
	 * entry that the archive names, with no look at META-INF/versions.
	 */
	REREADS_BY_LOADER, /* it takes the loader's resource, which is opened by the jar's path */
	REREADS_AS_MARKED, /* it does that only for a jar that the archive marks as multi-release */

	/* jlink, and what a JVM expects of an image. */
	IMAGE_VM_OPTIONS,     /* --add-options */
	ZIP_LEVELS,           /* --compress=zip-N */
	STRIPS_NATIVE_DEBUG,  /* --strip-debug strips libraries and programs too */
	STRIPS_PARAMETERS,    /* it removes the names of parameters */
	STRIPS_UNUSED_TEXTS,  /* it drops from the constant pool what only debugging used */
	CHECKED_ENDIAN,       /* --endian must be the JDK's own */
	EXPLICIT_MODULE_PATH, /* ALL-MODULE-PATH needs a module path */
	KNOWN_LOCALE_FILTER,  /* --include-locales has been compared with ours */
	NEW_LANGUAGE_CODES,   /* Hebrew is he and not iw, and no comes before nb */
	BINDS_INCUBATORS,     /* an incubating module is resolved because it provides a service */
};

/* A release that is newer than the table is taken to be like the last one in it. */
bool release_has(unsigned release, enum trait trait);
/* The last release on which every job has been tried. */
unsigned newest_release(void);

static inline bool release_is_known(unsigned release)
{
	return release >= OLDEST_RELEASE && release <= newest_release();
}

/* Whether it has AOT caches that still serve when their jars are somewhere else. */
static inline bool release_moves_aot_caches(unsigned release)
{
	return release_has(release, AOT_CACHES) && !release_has(release, PINNED_CODE_SOURCES);
}
