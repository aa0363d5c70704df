/* `jvmdb cds dump` and `jvmdb cds classlist`: making an archive or a class list on request. */
#pragma once

#include "cds/app.h"
#include "cds/cache/cache.h"
#include "format/jsa.h"
#include "java/command.h"
#include "jdk/jdk.h"

/* What follows from a failure of app_check_writers(). */
#define NOT_FOR_SYSTEM "so its classes must not go into the cache that all users share"

/* What a dump asks of the resolver, which is a layer above it. */
struct class_lister {
	int (*list)(const struct context *ctx, const struct app *app, struct buffer *list);
	/* Fails unless the filtered LIST, which was read from FILE, names some class that there is.
	 */
	int (*check)(const struct context *ctx, const struct app *app, struct span list,
		     const char *file);
	int (*warn_of_launcher)(const struct context *ctx, const struct app *app,
				const char *subject);
};

struct dump_request {
	const struct class_lister *lister;
	const struct jdk *jdk;
	const struct java_command *command;
	enum jsa_kind kind;
	/* With neither of these, a command that names a program is run for training. */
	const char *class_list;
	bool no_run;
	bool any_status;
	/* Where it goes: a file for plain java, or else a cache for `jvmdb java`. */
	const char *output;
	const struct cache *cache;
	bool cache_is_user,
		cache_is_system; /* or neither, as for one that is only passed through */
	bool any_mtime;
	/* Keep a file that still suits, and only rebind an archive if the jars moved. */
	bool update;
	/* For a class list: write nothing. */
	bool check;
};

int cds_dump_archive(const struct context *ctx, const struct dump_request *request);
/* What CHECK may find, and the exit code for that. */
#define LIST_IS_STALE 1
/* Writes to OUTPUT a list that suits any JDK and any place. */
int cds_dump_class_list(const struct context *ctx, const struct dump_request *request);
