/* A java command line, read as the java launcher reads it. */
#pragma once

#include "base/array.h"
#include "base/context.h"

#define CLASS_PATH_PROPERTY "-Djava.class.path="
#define CLASS_PATH_OPTION "--class-path="
#define MODULE_PATH_OPTION "--module-path="
#define LIBRARY_OPTION "-Djava.library.path="
#define EXT_OPTION "-Djava.ext.dirs="

enum main_kind {
	MAIN_NONE,
	MAIN_CLASS, /* or a source file */
	MAIN_JAR,
	MAIN_MODULE,
};

/*
 * An option is always one word here: "-cp P" becomes "--class-path=P", "-p P" becomes
 * "--module-path=P", and "--add-opens X" becomes "--add-opens=X". A zeroed command is empty.
 */
struct java_command {
	struct strings original;
	/* From the variables that java reads for itself, where they stay as they are. */
	struct strings inherited;
	struct strings options; /* with @argfiles expanded */
	enum main_kind kind;
	char *main;
	struct strings arguments;
	/* Set by whoever changes the fields above. Until then java gets the original words. */
	bool edited;
	/* How many of the original words it takes to reach the last -server or -client. */
	size_t vm_words;
	bool vm_beside_main; /* that word is an argument file, which names the program too */
	/* It is what a JVM was given, so OPTIONS has those of every source, and no other list
	 * counts. */
	bool from_vm;
	char *directory; /* where it was run, if its class path has been made absolute */
};

#define _cleanup_command_ _cleanup_(java_command_release)

/* WORDS lacks the program's name. Gives -EINVAL if it is not certain how java would read them. */
int java_command_parse(const struct strings *words, struct java_command *command,
		       struct cause *cause);
/* The same for the command of another machine: no variable or argument file of this one is read. */
int java_command_parse_alone(const struct strings *words, struct java_command *command,
			     struct cause *cause);
void java_command_release(struct java_command *command);

/* Whether it runs a source file, which is compiled first. */
bool java_command_is_source(const struct java_command *command);

/* The inherited options, then the others, then NULL. */
const char *java_command_option(const struct java_command *command, size_t index);
/* What follows PREFIX in the last option that starts with it, or NULL. */
const char *java_command_value(const struct java_command *command, const char *prefix);

/* CLASS_PATH with its wildcards expanded, for the caller to free. */
int class_path_expand(const char *class_path, char **out);
/* What java.class.path will be, with its wildcards expanded. It is for the caller to free. */
int java_command_class_path(const struct java_command *command, char **out);
/* It has no effect on a MAIN_JAR command, as -cp has none. */
int java_command_set_class_path(struct java_command *command, const char *class_path);

/* Adds the command's words to ARGV, which holds the program and any options to go first. */
int java_command_words(const struct java_command *command, struct strings *argv);

/* Whether PATH means itself in the options that name an archive or a class list. */
bool option_can_name(const char *path);
