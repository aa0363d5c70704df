/* An application: all that an archive depends on, read from a java command. */
#pragma once

#include "cds/ext-jars.h"
#include "cds/flags.h"
#include "format/jsa.h"
#include "java/closure.h"
#include "java/release.h"
#include "jdk/jdk.h"

/* It borrows the JDK and the command. A zeroed one is closed. */
struct app {
	const struct jdk *jdk;
	const struct java_command *command;
	/*
	 * It is for `jvmdb java`, so its archive leaves out whatever would show: what dump/audit.h
	 * lists, and every jar if there is a module path. An archived class of a module gets
	 * another Package, and HotSpot can take one of the class path for a module's.
	 */
	bool exact;
	bool for_image; /* its paths and options are fixed, so its modules can be archived too */
	struct strings image_options;
	struct flags flags;
	char *class_path;        /* java.class.path */
	const char *module_path; /* or NULL */
	char *main_class;        /* or NULL, as when only a module's descriptor names it */
	struct closure closure;
	const struct ext_jars *ext; /* borrowed, or NULL */
	struct digest ext_state;
};

static inline bool app_jdk_has(const struct app *app, enum trait trait)
{
	return release_has(app->jdk->feature, trait);
}

/* Whether an agent would get the base entry of a class that has versions. */
static inline bool app_rereads_base_entries(const struct app *app)
{
	return !app_jdk_has(app, REREADS_BY_LOADER) && !app_jdk_has(app, REREADS_AS_MARKED);
}

static inline bool app_omits_modules(const struct app *app)
{
	return app->module_path && app->exact && !app->for_image;
}

struct exact_options {
	struct jar_memo *memo;      /* or NULL */
	const struct ext_jars *ext; /* or NULL */
	/* It is for a run, so an option that is in doubt, or about sharing, gives -EINVAL too. */
	bool for_run;
	bool for_image;
};

#define _cleanup_app_ _cleanup_(app_close)

/*
 * Gives -EINVAL if no archive can serve the command. The user's own CDS flags are only noted. Of
 * JDK, only the feature version is needed so far.
 */
int app_open(struct app *app, const struct jdk *jdk, const struct java_command *command,
	     struct cause *cause);
int app_open_exact(struct app *app, const struct jdk *jdk, const struct java_command *command,
		   const struct exact_options *options, struct cause *cause);
void app_close(struct app *app);

/* The identity of an exact application's archive of this kind. It holds no path. */
int app_identity(const struct app *app, enum jsa_kind kind, struct digest *digest);
/* Of where the jars are, of their mtimes and of how they are written. */
int app_paths_digest(const struct app *app, struct digest *digest);
/* Of the stat_digest() that each jar had when the application was opened. */
struct digest app_stat_digest(const struct app *app);
/* Gives -ESTALE unless the command still leads to those very files. */
int app_check_unchanged(const struct app *app);

/* Gives -EPERM if we are root, and another user can change one of its jars, or its JDK. */
int app_check_writers(const struct app *app, struct cause *cause);

#define CLASS_PATH_VARIABLE "JVMDB_CDS_CLASSPATH"
/* Whether that variable says "keep". */
bool keeps_class_path(void);

/* The class path's jars and their Class-Path closure, as a class path to free. NULL is -ENOMEM. */
char *app_full_class_path(const struct app *app);
/*
 * Whether HotSpot misses some jars unless the class path names them, and a training run would
 * notice nothing of that but a longer java.class.path. JVMDB_CDS_CLASSPATH=keep makes it false.
 */
bool app_needs_full_class_path(const struct app *app);
bool app_has_absolute_entries(const struct app *app);
bool app_has_links(const struct app *app);
/* Those that any of its jars has. */
unsigned app_jar_traits(const struct app *app);

/*
 * HotSpot resolves the links in an archived class's CodeSource, and those of a Class-Path entry
 * stay. So a jar behind a link is not archived, unless the entry is absolute, as distributions
 * write them. Even then it stays out if it is sealed, or under JVMDB_CDS_CLASSPATH=keep.
 */
bool jar_stays_out(const struct closure_jar *jar);
/* Whether a dump that followed the manifests by itself would reach a jar that it must not. */
bool app_needs_aliases(const struct app *app);
