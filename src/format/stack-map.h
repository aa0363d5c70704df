/* The StackMapTable of a method: the types that its variables have where branches meet. */
#pragma once

#include "format/bytecode.h"

/* A run of the map's types. */
struct type_run {
	size_t first;
	size_t count;
};

struct stack_frame {
	uint32_t pc;
	struct type_run locals;
	struct type_run stack;
};

/* A zeroed one is empty. A null, like a primitive, has no name. */
struct stack_map {
	ARRAY(struct java_type) types;
	ARRAY(struct stack_frame) frames; /* by pc */
};

int stack_map_add_type(struct stack_map *map, struct java_type type);
/*
 * MAP has the types of the method's parameters, and no frames. It gets none if the table is corrupt
 * or out of all proportion. SELF is the method's class. It gives 0 or -ENOMEM.
 */
int stack_map_read(struct stack_map *map, const struct classfile *class, struct span self,
		   const struct code *code);
/* Returns NULL if there is none. */
const struct stack_frame *stack_map_find(const struct stack_map *map, uint32_t pc);
void stack_map_release(struct stack_map *map);
