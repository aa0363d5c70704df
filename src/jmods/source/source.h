/* Where rebuilt jmods come from: three sources behind one interface. */
#pragma once

#include "jmods/packaged.h"
#include "jmods/record/record.h"

enum source_kind {
	SOURCE_RECORD,       /* lib/jmod_resources */
	SOURCE_RUNTIME_LINK, /* the lists of a JDK built with JEP 493 */
	SOURCE_BARE,         /* only what is installed */
};

/* What to do about an installed file that is not as the source describes it. */
enum source_trust {
	TAKE_ORIGINALS, /* refuse, unless it is configuration */
	TAKE_CHANGED,   /* warn, and take it as it is */
	TAKE_INSTALLED, /* take every file as it is, with no check */
};

/* A zeroed one is closed. Threads may share it. */
struct source {
	const struct install *install;
	enum source_kind kind;
	enum source_trust trust;
	struct record record; /* for SOURCE_RECORD */
	struct strings files; /* for SOURCE_BARE: all that the modules own */
	struct strings jmods; /* if the record has just been made: their paths */
};

#define _cleanup_source_ _cleanup_(source_close)

/* Picks the best source that the JDK has, apart from its jmods. */
int source_open(const struct install *install, enum source_trust trust, struct source *source);
/* The same, but if OWN are the JDK's original jmods, as if they had just been recorded. */
int source_open_best(const struct install *install, const struct packaged *own,
		     enum source_trust trust, struct source *source);
void source_close(struct source *source);
/* One word, for stamps and JSON. */
const char *source_name(enum source_kind kind);
/* What ends "changed since". */
const char *source_since(const struct source *source);
/* Warns of what this source cannot give, if there is any such thing. */
void source_state_limits(const struct source *source);

/*
 * Here and below, -ESTALE means that the JDK is not as the source describes it. The file has been
 * named; source_advise() then tells the way out, once.
 */
int source_describe(const struct source *source, const char *name, struct module *module);
/* Returns ERROR. */
int source_advise(const struct source *source, int error);

/* Each source's own part. */
int recorded_describe(const struct source *source, struct module *module);
/* Whether the record was made for this image's java.base. */
int record_fits_image(const struct install *install, const struct record *record, bool *fits);
bool runtime_link_present(const struct install *install);
int runtime_link_describe(const struct source *source, struct module *module);
int bare_open(struct source *source);
int bare_describe(const struct source *source, struct module *module);
