/* The system's configuration. See jvmdb.conf(5). */
#pragma once

#include "base/root.h"
#include "cds/exclusions.h"

struct application {
	char *name;
	struct strings class_path;
	struct strings options;
	char *main_class;
	char *jar;
	char *class_list;
	char *jdk;
	bool disabled;
};

/* What the value of a key should name. */
enum referent {
	NAMES_NOTHING,
	NAMES_DIRECTORY,
	NAMES_JAR,
	NAMES_JDK,
	NAMES_JDKS,       /* it is a pattern */
	NAMES_KNOWN_JDKS, /* a pattern, of those that refresh knows */
	NAMES_USER,
	NAMES_PROGRAM,
};

/* A value that is in force and should name something, as a file has it. */
struct reference {
	const char *key;
	const char *application; /* or NULL */
	enum referent referent;
	char *text;
	char *file;
	bool is_packaged; /* that is a package's drop-in */
};

/* A zeroed one is empty. A NULL text is not set, and each path is the system's own. */
struct config {
	bool disabled;
	struct strings directories;
	struct strings recursive; /* some of those */
	struct strings nested;
	bool no_record;
	bool no_debug;        /* for the JDKs that are stripped */
	struct strings jdks;  /* besides those in /usr/lib/jvm */
	struct strings strip; /* patterns of JDKs */
	struct strings wrap;
	struct strings restore;
	struct strings enable;
	struct exclusions exclusions;
	char *user;
	unsigned time_limit;
	uint64_t cache_limit;
	ARRAY(struct application) applications;
	ARRAY(struct reference) references;
	struct strings misnamed; /* the files among the drop-ins that are not read */
	char *private_path;      /* a part of it that not every user can read, or NULL */
	bool incomplete;         /* a drop-in had an error, and none of it counts */
};

/* Only an error in the main file fails it. */
int config_load(const struct context *ctx, const struct root *root, struct config *config);
void config_release(struct config *config);
/* Whether a package's drop-in names DIRECTORY, or without PACKAGED the administrator does. */
bool config_names_directory(const struct config *config, const char *directory, bool packaged);
/* Returns NULL if there is none. */
const struct application *config_application(const struct config *config, const char *name);
/* Those of the running system. */
exclusions_reader config_read_exclusions;
