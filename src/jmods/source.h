/* Where rebuilt jmods come from: three sources behind one interface. */
#pragma once

#include "jmods/record.h"

enum source_kind {
	SOURCE_RECORD,       /* lib/jmod_resources */
	SOURCE_RUNTIME_LINK, /* the lists of a JDK built with JEP 493 */
	SOURCE_BARE,         /* only what is installed */
};

/* A zeroed one is closed. Threads may share it. */
struct source {
	const struct install *install;
	enum source_kind kind;
	bool installed;       /* files are taken as they are now */
	struct record record; /* for SOURCE_RECORD */
	struct strings files; /* for SOURCE_BARE: all that the modules own */
};

#define _cleanup_source_ _cleanup_(source_close)

/* Picks the best source that the JDK has. */
int source_open(const struct install *install, bool installed, struct source *source);
/* As if a record had just been made from PATHS, which are as for a survey. */
int source_open_jmods(const struct install *install, const struct strings *paths, bool installed,
		      struct source *source);
void source_close(struct source *source);
/* One word, for stamps and JSON. */
const char *source_name(enum source_kind kind);
/* Warns of what this source cannot give, if there is any such thing. */
void source_state_limits(const struct source *source);

/*
 * Here and below, -ESTALE means that the JDK is not as the source describes it. The file has been
 * named; source_advise() then tells the way out, once.
 */
int source_describe(const struct source *source, const char *name, struct module *module);
/* Returns ERROR. */
int source_advise(const struct source *source, int error);

/* A zeroed one is ready, and serves for one entry after another. */
struct content {
	struct span bytes;
	bool substitute; /* it may not be what the jmod had */
	struct mapping file;
	struct buffer resource;
	struct buffer decoded;
};

#define _cleanup_content_ _cleanup_(content_release)

/* Returns 1, or 0 after a warning for an entry that must be left out. */
int source_read(const struct source *source, const struct entry *entry, struct content *content);
void content_release(struct content *content);

/* Reads every entry of every module, and names all that is amiss. */
int source_verify(const struct source *source);

/* Each source's own part. */
int recorded_describe(const struct source *source, struct module *module);
/* Whether the record is for another image altogether: 1 or 0. */
int recorded_is_foreign(const struct source *source);
bool runtime_link_present(const struct install *install);
int runtime_link_describe(const struct source *source, struct module *module);
int bare_open(struct source *source);
int bare_describe(const struct source *source, struct module *module);
