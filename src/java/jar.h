/* A jar: its identity, its manifest, and its entries as a JDK of one release sees them. */
#pragma once

#include "base/digest.h"
#include "format/zip.h"

struct jar {
	struct file file;
	struct zip zip;
};

#define JAR_CLOSED ((struct jar){ .file.fd = -1 })
#define _cleanup_jar_ _cleanup_(jar_close)

struct jar_entry {
	struct span name; /* of a versioned entry, what follows the version */
	uint16_t release;
	struct zip_entry stored;
};

/* A zeroed one is empty. It borrows from the zip. */
struct jar_entries {
	struct jar_entry *items; /* by name, each once */
	size_t count;
	size_t capacity;
};

int jar_open(struct jar *jar, const char *path, struct cause *cause);
void jar_close(struct jar *jar);

/* Of its central directory, which has each entry's name and CRC. */
struct digest jar_digest(const struct zip *zip);
/* These leave the buffer empty if there is no manifest, or no such main attribute. */
int jar_manifest(const struct zip *zip, struct buffer *text, struct cause *cause);
int jar_attribute(const struct zip *zip, const char *name, struct buffer *value,
		  struct cause *cause);
/* This one gives 0 or -ENOMEM. */
int manifest_is_multi_release(struct span manifest, bool *answer);
int jar_is_multi_release(const struct zip *zip, bool *answer, struct cause *cause);

int jar_entries_read(struct jar_entries *entries, const struct zip *zip, unsigned release,
		     struct cause *cause);
/* The same in two steps, for entries that are not a zip's. RELEASE is 0 unless versions count. */
int jar_entries_add(struct jar_entries *entries, const struct zip_entry *stored);
void jar_entries_settle(struct jar_entries *entries, unsigned release);
/* Returns NULL if there is none. */
const struct jar_entry *jar_entries_find(const struct jar_entries *entries, struct span name);
void jar_entries_release(struct jar_entries *entries);
