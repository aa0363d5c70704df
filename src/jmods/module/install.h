/* An installed JDK, as what jmods are rebuilt from: its module image and its other files. */
#pragma once

#include "base/digest.h"
#include "java/module-set.h"
#include "jdk/fingerprint.h"
#include "jmods/module/rules.h"

#define RECORD_NAME "jmod_resources"
/* For refresh under pacman, which will not install a package over a file that none owns. */
#define LOCAL_RECORD_NAME RECORD_NAME ".local"
/* In a view: a link to the JDK that it shows. */
#define VIEW_LINK ".jvmdb-view"

/* A JDK's own record always wins. This is about the one that refresh keeps under another name. */
enum record_choice {
	RECORD_AS_FOUND,
	RECORD_LOCAL,  /* a new record is that one */
	RECORD_WITHIN, /* it does not count if it is outside the JDK, which may be copied alone */
};

struct install_request {
	struct jdk_place place;
	const char *rules;           /* as for rules_load() */
	const struct strings *whole; /* more patterns to record whole, or NULL */
	bool shallow; /* list no classes: enough to look, but not to record or rebuild */
	enum record_choice record_choice;
};

/* A zeroed one is closed. Threads may share it. */
struct install {
	const struct context *ctx;
	struct jdk_files files;
	struct rules rules;
	char *image_path;
	struct mapping image_file;
	struct jimage image;
	char *record_path; /* whether or not there is one */
};

#define _cleanup_install_ _cleanup_(install_close)

int install_open(const struct context *ctx, const struct install_request *request,
		 struct install *install);
void install_close(struct install *install);

/* The host path of the record that refresh keeps under pacman or apk. NULL is -ENOMEM. */
char *local_record_path(const char *home, const char *lib);

/* The host path of NAME in the JDK's own tree, or of where a link there leads. It may not exist. */
char *install_path(const struct install *install, const char *name);

/*
 * Maps a file, or the stock one where jvmdb has put its own. OUTSIDE, unless NULL, learns whether a
 * link led out of the JDK. It does not log.
 */
int install_map(const struct install *install, const char *name, struct mapping *file,
		bool *outside);
/* As jimage_read(), but it logs. */
int install_read(const struct install *install, const struct jimage_resource *resource,
		 struct buffer *scratch, struct span *content);

/* Whether the table has KEYWORD for a resource: RULE_GENERATED or RULE_REWRITTEN. */
bool install_resource_is(const struct install *install, const struct jimage_resource *resource,
			 const char *keyword);
/* Of the names and contents of a module's resources, however the image stores them. */
int install_digest_module(const struct install *install, const struct jimage_module *module,
			  struct digest *digest);
