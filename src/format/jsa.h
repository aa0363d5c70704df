/*
 * HotSpot's CDS archives and AOT caches: their headers, and the table of files that their classes
 * came from. The layout differs between releases, and is trusted only where the file's CRCs agree.
 */
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "base/context.h"

enum {
	JSA_MAX_REGIONS = 8,
	JSA_MAX_PATHS = 1 << 15,
};

enum jsa_kind {
	JSA_STATIC,
	JSA_DYNAMIC, /* a layer over a base archive */
	JSA_AOT,
};

struct jsa_region {
	uint32_t crc;
	uint64_t offset; /* in the file */
	uint64_t address;
	uint64_t used;
};

/* What a layer records of its base. */
struct jsa_crcs {
	uint32_t header;
	uint32_t regions[JSA_MAX_REGIONS];
};

struct jsa_path {
	const char *name; /* borrowed */
	uint64_t size;
	uint64_t mtime; /* or 0 if HotSpot is not to check it */
	bool missing;   /* named by a manifest, and not there at the dump */
	/* HotSpot compares with the class path only the entries for which this is false. */
	bool from_manifest;
	bool is_module;
	struct span manifest; /* in the file; empty if it has none, and before JDK 25 */
	/* Where in the file the entry is, and the pointer that leads to its name. */
	uint64_t record;
	uint64_t pointer;
};

/* It borrows the bytes that it was opened on. A zeroed one is closed. */
struct jsa {
	struct span bytes;
	const struct jsa_layout *layout;
	struct jsa_layout *guessed; /* owns that one, unless it is from the table */
	enum jsa_kind kind;
	uint32_t format;
	unsigned feature;
	const char *vm; /* as "java -Xinternalversion" prints it, cut to 255 bytes */
	uint64_t header_size;
	size_t region_count;
	struct jsa_region regions[JSA_MAX_REGIONS];
	struct jsa_crcs crcs;
	struct jsa_crcs base_crcs;
	uint64_t table_owner;         /* where the structure that describes the path table is */
	const char *base_name;        /* NULL for the JDK's own */
	const char *class_path;       /* as text, or NULL if this release records none */
	ARRAY(struct jsa_path) paths; /* the first is lib/modules */
};

#define _cleanup_jsa_ _cleanup_(jsa_close)

const char *jsa_kind_name(enum jsa_kind kind);

/*
 * Failures: -ENOEXEC not an archive; -EPROTONOSUPPORT a layout that is not known, with KIND and
 * FORMAT set; -EBADMSG damaged.
 */
int jsa_open(struct jsa *jsa, struct span bytes, struct cause *cause);
/* Checks the regions' CRCs too, which reads the whole file. */
int jsa_verify(const struct jsa *jsa, struct cause *cause);
void jsa_close(struct jsa *jsa);

/* What an entry of the path table is to become. */
struct jsa_edit {
	const char *name;
	/* The entry whose size and file type it takes: usually itself. */
	size_t like;
	uint64_t mtime;
	uint64_t size; /* or 0 for that of LIKE */
	bool from_manifest;
	bool unversioned; /* the file has each class under its plain name, even if the jar has not
			   */
};

/*
 * Puts in OUT a verified archive with one edit for each of its paths. The first is ignored. With no
 * CLASS_PATH, a release that compares its text takes any.
 */
int jsa_rewrite(const struct jsa *jsa, const struct jsa_edit *edits, const char *class_path,
		struct buffer *out, struct cause *cause);
