/* What a class file declares: its parents, fields and methods. */
#pragma once

#include "format/classfile.h"

#define OBJECT_CLASS "java/lang/Object"

enum access_flag {
	ACC_PUBLIC = 0x1,
	ACC_PRIVATE = 0x2,
	ACC_PROTECTED = 0x4,
	ACC_STATIC = 0x8,
	ACC_FINAL = 0x10,
	ACC_SUPER = 0x20,
	ACC_BRIDGE = 0x40,
	ACC_VARARGS = 0x80,
	ACC_NATIVE = 0x100,
	ACC_INTERFACE = 0x200,
	ACC_ABSTRACT = 0x400,
};

/* Some of the names of a class's body, one after the other. */
struct class_list {
	uint32_t first;
	uint32_t count;
};

struct class_member {
	struct span name;
	struct span descriptor;
	struct span code;             /* its Code attribute, or nothing */
	struct class_list exceptions; /* the classes that it is declared to throw */
	uint32_t hash;                /* of its name and descriptor */
	uint16_t flags;
	bool is_virtual; /* it is a method that can override, or be overridden unless it is final */
	bool is_deprecated;
};

/* Its spans point into the class file. */
struct class_body {
	unsigned release; /* the first of Java that can load it */
	bool is_preview;  /* and then no later one can */
	uint16_t flags;
	struct span name;
	struct span super; /* nothing for Object */
	struct span nest_host;
	struct class_list interfaces;
	struct class_list permitted;
	struct class_list nest_members;
	ARRAY(struct span) names; /* of all its lists */
	bool is_sealed;
	bool is_deprecated;
	bool has_final_method;              /* that is virtual */
	struct span bootstraps;             /* the BootstrapMethods attribute */
	ARRAY(struct class_member) members; /* fields and methods */
	uint32_t *slots;                    /* a hash table of those, counted from 1 */
	uint32_t slot_mask;
};

#define _cleanup_class_body_ _cleanup_(class_body_release)

int class_body_read(struct class_body *body, const struct classfile *class, struct cause *cause);
void class_body_release(struct class_body *body);
/* Returns NULL if the class itself declares none. */
const struct class_member *class_body_find(const struct class_body *body, struct span name,
					   struct span descriptor);

/* The same, for a search of many classes. KEY may be another class's member. */
struct class_member class_member_key(struct span name, struct span descriptor);
const struct class_member *class_body_match(const struct class_body *body,
					    const struct class_member *key);

static inline struct span class_list_at(const struct class_body *body, struct class_list list,
					size_t index)
{
	return body->names.items[list.first + index];
}

bool class_list_has(const struct class_body *body, struct class_list list, struct span name);

/* These make a body of what is not a class file. The first two add to a list, and NULL is -ENOMEM.
 * One list is finished before the next is begun, and class_body_index() comes last. */
int class_body_list(struct class_body *body, struct class_list *list, struct span name);
struct class_member *class_body_declare(struct class_body *body, uint16_t flags, struct span name,
					struct span descriptor);
int class_body_index(struct class_body *body);

static inline bool is_method(struct span descriptor)
{
	return span_starts_with(descriptor, "(");
}
