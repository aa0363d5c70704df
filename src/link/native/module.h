/* What a link takes from a module, wherever that is kept. */
#pragma once

#include "java/module-set.h"
#include "jmods/module/module.h"

enum entry_origin {
	FROM_SOURCE,
	FROM_IMAGE,
	FROM_ARCHIVE, /* the module's jar or jmod */
	FROM_FILE,
	FROM_MEMORY,
};

/* It owns nothing. */
struct link_entry {
	/*
	 * Of a resource, in the JVM's own UTF-8: a/B.class. Of a file, as in a jmod:
	 * lib/liba.so.
	 */
	struct span name;
	uint64_t size; /* an estimate */
	enum entry_origin origin;
	union {
		const struct entry *entry;
		const struct jimage_resource *resource;
		struct {
			struct zip_entry stored;
			size_t position; /* in the central directory */
		};
		const char *path;
		struct span bytes;
	};
	bool as_installed; /* a file of the JDK's jmods, for which the installed one will do */
};

struct link_entries {
	struct link_entry *items;
	size_t count;
	size_t capacity;
};

#define _cleanup_link_entries_ _cleanup_(link_entries_release)

/* It gives 0 or -ENOMEM. */
int link_entries_add(struct link_entries *entries, const struct link_entry *entry);
/* Sorts them by name. Of several of one name in an archive, the last stays. */
void link_entries_sort(struct link_entries *entries);
void link_entries_release(struct link_entries *entries);

struct module_contents {
	struct link_entries resources; /* sorted by name */
	struct link_entries files;
	bool is_as_in_image; /* its classes are those that the JDK was built with */
	struct module described;
};

/* Frees the contents of each. */
void module_contents_release(const struct module_set *modules);

/* Returns NULL if there is none. */
struct link_entry *link_module_resource(const struct java_module *module, struct span name);
/* Adds a resource, or replaces that of its name. These two give 0 or -ENOMEM. */
int link_module_set_resource(struct java_module *module, const struct link_entry *resource);
/* The same with BYTES, which the module takes over. */
int link_module_put(struct java_module *module, const char *name, struct buffer *bytes);
/* Lists, sorted, the entries of its jar or jmod. */
int link_module_list_archive(const struct java_module *module, struct link_entries *entries,
			     struct cause *cause);
