/*
 * A skeleton is what the resolver needs of a jar or of a JNI library, so that the file itself can
 * be gone: its entries, what each class declares and uses, and its symbols. packages.db(5)
 * describes the bytes, and the numbers here are stored.
 */
#pragma once

#include <pthread.h>

#include "base/digest.h"
#include "format/class-refs.h"
#include "format/zip.h"
#include "java/class-uses.h"
#include "java/jni-exports.h"

/* Each is read only when it is needed. */
enum skeleton_section {
	SECTION_SUMMARY,
	SECTION_LISTING,
	SECTION_CLASSES,
	SECTION_COUNT,
};

enum {
	SECTION_MAX_SIZE = 512 << 20
};

/* Where the sections of one skeleton are kept. Threads may share it. */
struct skeleton_source {
	unsigned contents; /* as a class database has them; 0 for a file that cannot be read */
	uint64_t size;
	struct digest digest;
	/* It replaces the content of OUT, and fails unless that is what was stored. */
	int (*read)(const struct skeleton_source *source, enum skeleton_section section,
		    struct buffer *out, struct cause *cause);
};

/* The summary tells, with nothing expanded, whether a jar can matter to a search. */
enum skeleton_trait {
	TRAIT_JAR = 1,
	TRAIT_PROGRAM = 2,
	TRAIT_GUARDED = 4, /* it is signed, or may seal a package */
};

struct skeleton_summary {
	unsigned traits;
	/* Four bytes for each class that it names: the lower half of that name's span_hash(). */
	struct span names;
};

/* SUMMARY borrows from BYTES, whose content is replaced. */
int skeleton_read_summary(const struct skeleton_source *source, struct buffer *bytes,
			  struct skeleton_summary *summary, struct cause *cause);

enum entry_form {
	ENTRY_NAMED,   /* nothing is kept of its content */
	ENTRY_KEPT,    /* all of it is */
	ENTRY_CLASS,   /* it is among the classes */
	ENTRY_DAMAGED, /* the content says why */
	ENTRY_FORM_COUNT,
	ENTRY_TAMPERED = 4, /* with any form: it was changed after it was signed */
};

struct skeleton_entry {
	struct zip_entry stored; /* its offset is its place among the skeleton's entries */
	struct span content;
	uint8_t form;
	bool is_tampered;
};

/* The file itself, and then all that nested_walk() meets in it. */
struct skeleton_part {
	const char *name;   /* what follows the file's path */
	const char *folder; /* as nested_walk() gives it */
	const char *damage; /* why it cannot be read, or "" */
	struct digest digest;
	size_t first, end; /* its entries */
};

/* The three streams that make up a class. */
enum class_stream {
	STREAM_BODY,
	STREAM_NAMES,
	STREAM_USES,
	STREAM_COUNT,
};

/* One byte of a class's body. */
enum class_mark {
	CLASS_IS_PREVIEW = 1,
	CLASS_IS_SEALED = 2,
	CLASS_IS_AT_ITS_NAME = 4,
	CLASS_HAS_HOST = 8,
};

/* The lower two bits of a name in its stream. */
enum name_role {
	NAME_CONSTANT,
	NAME_DESCRIBED, /* by a descriptor or an annotation */
	NAME_GENERIC,
	NAME_TEXT, /* a string constant, and no class */
};

/* The kind of a use that stands for a member's constant which no instruction uses. */
#define USE_NONE UINT8_MAX

/* What the table of uses has for one of them. */
enum use_part {
	USE_IN_INTERFACE = 1,
	USE_HAS_MEMBER = 2,
	USE_HAS_OTHER = 4,
	USE_OTHER_IS_OWNER = 8,
	USE_HAS_CONSTANT = 16,
	USE_IS_CAUGHT = 32,
};

/* A use, with the ids of its strings. */
struct stored_use {
	uint32_t owner, name, descriptor, other, constant;
	uint16_t caught;
	uint8_t kind;
	uint8_t in_interface;
};

struct class_record {
	uint32_t starts[STREAM_COUNT];
};

/* Threads may share it. */
struct skeleton {
	const struct skeleton_source *source;
	struct buffer listing;
	struct buffer entry_names;
	ARRAY(struct skeleton_part) parts;
	ARRAY(struct skeleton_entry) entries;
	struct jni_exports exports;  /* of the file, if it is a shared library */
	struct jni_exports embedded; /* of the shared libraries in it */
	/* The rest is expanded when the first class is asked for. */
	pthread_mutex_t mutex;
	_Atomic bool is_expanded;
	struct buffer classes;
	struct span *strings;
	size_t string_count;
	struct stored_use *uses;
	size_t use_count;
	struct class_record *records; /* for each entry, and one more for the end */
};

int skeleton_open(const struct skeleton_source *source, struct skeleton **out, struct cause *cause);
void skeleton_free(struct skeleton *skeleton);
DEFINE_CLEANUP(struct skeleton *, skeleton_free)
/* Frees what was expanded. No class of it may be in use. */
void skeleton_forget(struct skeleton *skeleton);
/* Replaces the content of OUT with that of an entry which was kept. */
int skeleton_read(const struct skeleton *skeleton, const struct zip_entry *entry,
		  struct buffer *out, struct cause *cause);

/* Replaces the content of OUT with a section that is compressed. */
int skeleton_expand(const struct skeleton_source *source, enum skeleton_section section,
		    struct buffer *out, struct cause *cause);
/* Says that the skeleton itself is damaged, and not what it was made from. Returns -EBADMSG. */
int skeleton_damaged(struct cause *cause);

/* skeleton-class.c */

/* One class. It borrows from the skeleton, and so does all that is read from it. */
struct skeleton_class {
	const struct skeleton *skeleton;
	struct span entry_stem;
	struct span streams[STREAM_COUNT];
};

int skeleton_class_open(struct skeleton *skeleton, const struct zip_entry *entry,
			struct skeleton_class *class, struct cause *cause);
int skeleton_class_body(const struct skeleton_class *class, struct class_body *body,
			struct cause *cause);
int skeleton_class_parents(const struct skeleton_class *class, class_ref_fn *visit, void *data);
/* Visits the names whose role is from FIRST to LAST. */
int skeleton_class_names(const struct skeleton_class *class, enum name_role first,
			 enum name_role last, class_ref_fn *visit, void *data);
int skeleton_class_members(const struct skeleton_class *class, member_ref_fn *visit, void *data);
int skeleton_class_uses(const struct skeleton_class *class, struct class_uses *uses,
			struct cause *cause);

static inline struct span entry_stem(struct span name)
{
	name.size -= span_ends_with(name, ".class") ? strlen(".class") : 0;
	return name;
}

/*
 * An id is written as twice itself. One above all before it in its stream is new, and is written
 * as its distance from the highest of those, doubled and less one.
 */
static inline uint64_t id_encode(uint32_t id, uint32_t *highest)
{
	uint32_t before = *highest;

	*highest = MAX(id, before);
	return id > before ? 2 * (uint64_t)(id - before) - 1 : 2 * (uint64_t)id;
}

static inline uint64_t id_decode(uint64_t code, uint64_t *highest)
{
	return code & 1 ? *highest += (code + 1) / 2 : code / 2;
}
