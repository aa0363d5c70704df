/*
 * The part of the JVM's verifier that depends on other classes. It follows the types of a method's
 * values, and tells where one class has to be a subclass of another. What it cannot follow has no
 * name, and asks for nothing.
 */
#pragma once

#include "format/class-body.h"
#include "format/stack-map.h"

#define THROWABLE_CLASS "java/lang/Throwable"

/* A long or a double takes two items. */
struct slots {
	struct java_type *items;
	size_t count;
	size_t capacity;
};

/* Its owner sets the first four, and zeroes the rest. */
struct verifier {
	const struct classfile *class;
	struct span self;
	void (*assigns)(void *data, struct span from, struct span to);
	void *data;
	struct stack_map map;
	size_t next_frame;
	struct slots locals;
	struct slots stack;
	struct java_type result;
	size_t work;
	int error; /* -ENOMEM */
};

void verifier_start(struct verifier *verifier, const struct class_member *method,
		    const struct code *code);
/*
 * Takes the method's next instruction, and the MEMBER that this names, if any. Returns the class of
 * the object whose member it is, if that is known.
 */
struct span verifier_step(struct verifier *verifier, const struct instruction *instruction,
			  const struct member_ref *member);
/* The class of the value that the next instruction finds on top, if that is known and is no array.
 */
struct span verifier_top(const struct verifier *verifier, uint32_t pc);
void verifier_release(struct verifier *verifier);
