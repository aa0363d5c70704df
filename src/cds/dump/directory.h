/* A private directory in which a dump is made, and the JVMs that run no application code. */
#pragma once

#include "base/atomic.h"
#include "cds/app.h"

#define ARCHIVE_NAME "archive"
#define CLASS_LOG_NAME "loaded"

/* A zeroed one is closed. Closing it removes the directory. */
struct dump_directory {
	const struct context *ctx;
	const struct app *app;
	struct atomic_directory directory;
	bool (*must_stop)(void); /* as for a process, or NULL */
};

#define _cleanup_dump_directory_ _cleanup_(dump_directory_close)

/* It is beside the target of LOCK, which must outlive it. */
int dump_directory_open(const struct context *ctx, const struct app *app, const struct lock *lock,
			struct dump_directory *dir);
void dump_directory_close(struct dump_directory *dir);

/* Sets PATH to that of the file NAME, which then has CONTENT. */
int dump_directory_write(const struct dump_directory *dir, const char *name, struct span content,
			 char **path);

/*
 * Runs java with OPTIONS, which ends with NULL and must keep it from running the program, and with
 * the flags and modules of the application. Gives -ECANCELED, and what it said, if it fails, and
 * -EINTR if it was killed. It appends to OUTPUT what java says, unless that is NULL.
 */
int dump_directory_java(const struct dump_directory *dir, const char *class_path,
			const char *const *options, struct buffer *output, struct cause *cause);

/* The same with only WORDS, and an OUTPUT. */
int dump_directory_ask(const struct dump_directory *dir, const char *const *words,
		       struct buffer *output, struct cause *cause);
/* Whether dump_directory_java() names the application's main module. */
bool dump_has_main_module(const struct app *app);

/* The option that has java use the archive at PATH. NULL is -ENOMEM. */
char *archive_option(enum jsa_kind kind, const char *path);
/* Adds our environment, less the variables from which java takes options. */
int java_clean_environment(struct strings *environment);
/* Puts the end of the OUTPUT of a java that has failed in CAUSE, and gives -ECANCELED. */
int java_quote_failure(int status, struct span output, struct cause *cause);
