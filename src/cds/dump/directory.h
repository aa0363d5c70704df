/* A private directory in which a dump is made, and the JVMs that run no application code. */
#pragma once

#include "base/atomic.h"
#include "cds/app.h"

/* A zeroed one is closed. Closing it removes the directory. */
struct workshop {
	const struct context *ctx;
	const struct app *app;
	struct atomic_directory directory;
};

#define _cleanup_workshop_ _cleanup_(workshop_close)

/* It is beside the target of LOCK, which must outlive it. */
int workshop_open(const struct context *ctx, const struct app *app, const struct lock *lock,
		  struct workshop *shop);
void workshop_close(struct workshop *shop);

/* Sets PATH to that of the file NAME, which then has CONTENT. */
int workshop_write(const struct workshop *shop, const char *name, struct span content, char **path);

/*
 * Runs java with OPTIONS, which ends with NULL and must keep it from running the program, and with
 * the flags and modules of the application. Gives -ECANCELED, and what it said, if it fails.
 */
int workshop_java(const struct workshop *shop, const char *class_path, const char *const *options,
		  struct cause *cause);

/* The option that has java use the archive at PATH. NULL is -ENOMEM. */
char *archive_option(enum jsa_kind kind, const char *path);
/* Whether PATH means itself in such an option, and in those that name a class list. */
bool option_can_name(const char *path);
