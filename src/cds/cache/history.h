/* What the runs of an application have shown, from which its archive learns. */
#pragma once

#include "cds/app.h"
#include "cds/cache/cache.h"

/* The file holds just this. A zeroed one has seen no run. */
struct history {
	/* The classes of the last run, as its JVM reported them. */
	uint64_t shared, unshared;
	uint64_t expected; /* how many may be unshared with nothing to learn */
	/* A run that had SOUGHT unshared ones may not be the next, so TRIES more are recorded. */
	uint64_t sought, tries;
	uint64_t dumps; /* since the time SINCE */
	int64_t since;
	/* A run was long, or had an agent attached, so neither an AOT cache nor a layer will do. */
	uint64_t needs_static;
	/* The identity of the layer for which the base archive was found sound. */
	struct digest probed;
};

/* The name of an application's files, whatever the kind of its archive. APP has no ext jars yet. */
int history_key(const struct app *app, struct digest *key);

/* False, with HISTORY zeroed, if there is none. */
bool history_load(const struct cache *cache, struct digest key, struct history *history);
void history_save(const struct cache *cache, struct digest key, const struct history *history);

/* Whether COUNT classes, of a run that loaded TOTAL, are worth a dump. */
bool history_is_much(uint64_t count, uint64_t total);
/* False once an application has had its share of dumps for the time being. */
bool history_allows_dump(const struct history *history);
bool history_wants_recording(const struct history *history);

/* What a recording showed. */
struct lesson {
	uint64_t shared, unshared;
	uint64_t hidden; /* among the unshared */
	uint64_t fresh;  /* among those too: a dump could add them */
	bool cut_short;  /* the run went on */
};

void history_note_recording(struct history *history, const struct lesson *lesson);
void history_note_dump(struct history *history, const struct lesson *lesson, bool succeeded);

/* Its other files. One that is missing, or not to be trusted, reads as empty. */
int history_load_text(const struct cache *cache, struct digest key, const char *suffix,
		      struct buffer *text);
int history_save_text(const struct context *ctx, const struct cache *cache, struct digest key,
		      const char *suffix, struct span text);
