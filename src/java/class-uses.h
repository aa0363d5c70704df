/* All that the JVM resolves or checks in other classes when it runs every method of one. */
#pragma once

#include "format/bytecode.h"
#include "format/class-body.h"
#include "java/link-error.h"

/* A use of a member has the opcode of its instruction for its kind, as has OP_NEW. */
enum use_kind {
	USE_CLASS,   /* the owner is resolved */
	USE_ASSIGN,  /* the verifier wants OTHER to be the owner or below it */
	USE_LAMBDA,  /* a lambda implements the member, and no other */
	USE_CAST,    /* OTHER is cast to the owner */
	USE_CONVERT, /* a method reference passes OTHER as the owner, which may be an interface */
};

struct class_use {
	struct member_ref member;
	struct span other;    /* for a member, the class of the object, if that is known */
	struct span constant; /* a string that is loaded just before, and so the last argument */
	uint16_t caught;      /* a bit for each link_error that is caught around it, by name */
	uint8_t kind;
	bool in_interface; /* the constant says that the owner is an interface */
};

/* Whether NoClassDefFoundError is caught around it. */
static inline bool use_may_lack_class(const struct class_use *use)
{
	return use->caught & 1U << LINK_NO_CLASS;
}

/* Whether it is one of the JDK's methods that load a shared library, by its name or its path. */
static inline bool member_loads_library(const struct member_ref *member)
{
	return (span_is(member->name, "load") || span_is(member->name, "loadLibrary")) &&
	       (span_is(member->owner, "java/lang/System") ||
		span_is(member->owner, "java/lang/Runtime"));
}

/* A zeroed list is empty. It points into the class file, and may have repeats. */
struct class_uses {
	struct class_use *items;
	size_t count;
	size_t capacity;
};

int class_uses_read(struct class_uses *uses, const struct classfile *class,
		    const struct class_body *body, struct cause *cause);
