/* A place that classes load from: a jar, a class folder in one, or a directory. */
#pragma once

#include "base/table.h"
#include "java/class-data.h"
#include "java/jar.h"
#include "java/signatures.h"

struct code_source;

struct parsed_class {
	const struct code_source *source; /* NULL for one of the JDK */
	const struct zip_entry *stored;   /* in its jar */
	struct buffer bytes;              /* empty if it is from a skeleton */
	struct class_data data;
	struct class_body body;
	struct class_uses uses; /* empty unless they were asked for */
	char *damage;           /* why it cannot be read, or NULL */
};

/* A class as the JDK in question sees it, whatever other versions a jar has. */
struct class_entry {
	struct span name;        /* a/b/C, as a class file spells it */
	struct zip_entry stored; /* in a directory, only its name */
	struct parsed_class *_Atomic parsed;
};

/* It holds no descriptor, since there may be thousands. */
struct code_source {
	char *path; /* a nested one is OUTER!/INNER */
	char *real; /* where it stands, with no links; or NULL, if it is nested */
	struct digest digest;
	struct mapping file;
	struct zip zip;
	struct skeleton *skeleton; /* in place of those two, or NULL */
	const struct skeleton_part *part;
	bool is_inner;        /* it borrows the skeleton */
	struct strings names; /* of a directory's files, and other text that entries point to */
	bool is_directory;
	bool may_seal; /* its manifest speaks of that */
	struct signatures signatures;
	struct buffer manifest;
	struct zip_entry module_info; /* its name is empty if there is none */
	ARRAY(struct class_entry) classes;
	ARRAY(struct zip_entry) poms;       /* what Maven has left in it */
	ARRAY(struct class_entry) services; /* their files, each named as its service is: a.b.C */
	struct table by_name;
	struct table packages; /* each leads to the first of its classes */
};

struct code_sources {
	struct code_source **items;
	size_t count;
	size_t capacity;
};

#define _cleanup_code_sources_ _cleanup_(code_sources_release)

/* A list borrows its sources. */
static inline void code_sources_release(struct code_sources *list)
{
	free(list->items);
}

int code_sources_add(struct code_sources *list, struct code_source *source);
/* The first that has the class a/b/C, or NULL. */
struct code_source *code_sources_find(const struct code_sources *list, struct span name);
bool code_sources_contain(const struct code_sources *list, const struct code_source *source);

void code_source_free(struct code_source *source);
DEFINE_CLEANUP(struct code_source *, code_source_free)

/* FOLDER is as nested_walk() gives it. The classes of a jar's own class folders are left out. */
int code_source_of_zip(const char *path, const struct zip *zip, const char *folder,
		       unsigned release, struct code_source **out, struct cause *cause);
/* The same for a jar of which only a skeleton is at hand. */
int code_source_of_skeleton(const char *path, const struct skeleton_source *stored,
			    unsigned release, struct code_source **out, struct cause *cause);
/* The same for a later PART of the skeleton of FILE, which it borrows. */
int code_source_of_part(const struct code_source *file, const struct skeleton_part *part,
			unsigned release, struct code_source **out, struct cause *cause);
/* It takes over FILES, the paths of all that is below PATH. It gives 0 or -ENOMEM. */
int code_source_of_directory(const char *path, struct strings *files, struct code_source **out);

/* Whether its manifest has a Main-Class. */
bool code_source_is_program(const struct code_source *source);
/* Puts that in the empty NAME, as a/b/C. It gives 0 or -ENOMEM. */
int code_source_main_class(const struct code_source *source, struct buffer *name);
/* Returns NULL if there is none. */
struct class_entry *code_source_find(const struct code_source *source, struct span name);
/* Frees the classes that were parsed, and the pages that were read. */
void code_source_forget(struct code_source *source);
/* Threads may share SOURCE. */
int code_source_read(const struct code_source *source, const struct zip_entry *entry,
		     struct buffer *out, struct cause *cause);

/* The error for an entry that can be read, and is no sound class file. */
#define NOT_A_CLASS (-ENOEXEC)
/* Opens a class, with no look at what it declares. DATA may borrow from BYTES, which it replaces.
 */
int code_source_open_class(const struct code_source *source, const struct zip_entry *entry,
			   struct buffer *bytes, struct class_data *data, struct cause *cause);
/* Whether ENTRY was changed, or damaged, after it was signed. It gives 0 or -ENOMEM. */
int code_source_is_tampered(const struct code_source *source, const struct zip_entry *entry,
			    bool *answer);
/* Visits every entry of a jar, whatever its release. */
int code_source_walk(const struct code_source *source,
		     int (*visit)(void *data, const struct zip_entry *entry), void *data);

/* Visits the lines of a service's file as ServiceLoader reads them. */
int code_source_providers(const struct code_source *source, const struct class_entry *service,
			  int (*visit)(void *data, struct span line), void *data,
			  struct cause *cause);

/* These give 0 or -ENOMEM, and leave any other failure in the class. Threads may share ENTRY. */
int class_entry_parse(const struct code_source *source, struct class_entry *entry);
int parsed_class_read_uses(struct parsed_class *class);
/* Sets *USES to those that the class keeps, or else reads them into SCRATCH. */
int parsed_class_uses(const struct parsed_class *class, struct class_uses *scratch,
		      const struct class_uses **uses, struct cause *cause);
/* CLASS is open, or if it is the JDK's has its bytes, unless reading it gave the ERROR and the
 * CAUSE. */
int parsed_class_complete(struct parsed_class *class, int error, struct cause *cause);
void parsed_class_free(struct parsed_class *class);
