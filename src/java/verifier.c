#include "java/verifier.h"

enum {
	/* Code can be made to need time that grows with its square. No compiler's comes near. */
	WORK_PER_BYTE = 256,
};

static const struct java_type unknown = { .slots = 1 };

static bool can_afford(struct verifier *verifier, size_t work)
{
	verifier->work += work;
	return verifier->work / WORK_PER_BYTE <= verifier->class->bytes.size;
}

static inline void push(struct verifier *verifier, struct slots *slots, struct java_type type)
{
	for (unsigned i = 0; i < type.slots; i++) {
		struct java_type *added = slots->count < slots->capacity
						  ? &slots->items[slots->count++]
						  : ARRAY_ADD(slots);

		if (added)
			*added = type.slots == 1 ? type : unknown;
		else
			verifier->error = -ENOMEM;
	}
}

static struct java_type slot_at(const struct slots *slots, size_t index)
{
	return index < slots->count ? slots->items[index] : unknown;
}

/* Returns the lowest of them. */
static struct java_type pop(struct verifier *verifier, size_t count)
{
	struct java_type lowest = slot_at(&verifier->stack, verifier->stack.count - count);

	verifier->stack.count -= MIN(count, verifier->stack.count);
	return lowest;
}

static void assign(const struct verifier *verifier, struct java_type from, struct java_type to)
{
	if (from.name.size > 0 && to.name.size > 0 && from.dimensions == to.dimensions &&
	    !span_equal(from.name, to.name) && !span_is(to.name, OBJECT_CLASS))
		verifier->assigns(verifier->data, from.name, to.name);
}

static void assign_run(struct verifier *verifier, const struct slots *slots, struct type_run run)
{
	size_t slot = 0;

	if (!can_afford(verifier, run.count))
		return;
	for (size_t i = run.first; i < run.first + run.count; i++) {
		assign(verifier, slot_at(slots, slot), verifier->map.types.items[i]);
		slot += verifier->map.types.items[i].slots;
	}
}

static void go_to(struct verifier *verifier, const struct stack_frame *frame)
{
	if (!frame)
		return;
	assign_run(verifier, &verifier->locals, frame->locals);
	assign_run(verifier, &verifier->stack, frame->stack);
}

static void load_run(struct verifier *verifier, struct slots *slots, struct type_run run)
{
	slots->count = 0;
	if (can_afford(verifier, run.count))
		for (size_t i = 0; i < run.count; i++)
			push(verifier, slots, verifier->map.types.items[run.first + i]);
}

/* Takes a method's descriptor up to its parameters, and then each of those. */
static bool next_parameter(struct span *descriptor, struct java_type *type)
{
	bool is_end;

	if (is_method(*descriptor))
		*descriptor = span_slice(*descriptor, 1, descriptor->size);
	is_end = descriptor->size == 0 || span_starts_with(*descriptor, ")");
	*type = type_take(descriptor);
	return !is_end;
}

void verifier_start(struct verifier *verifier, const struct class_member *method,
		    const struct code *code)
{
	struct stack_map *map = &verifier->map;
	struct span rest =
		can_afford(verifier, method->descriptor.size) ? method->descriptor : span_of("");
	struct java_type type;
	int r = 0;

	map->types.count = map->frames.count = verifier->next_frame = verifier->stack.count = 0;
	if (!(method->flags & ACC_STATIC))
		r = stack_map_add_type(map, type_of_class(verifier->self));
	while (r >= 0 && next_parameter(&rest, &type))
		r = stack_map_add_type(map, type);
	verifier->result = type_take(&rest);
	load_run(verifier, &verifier->locals, (struct type_run){ 0, map->types.count });
	if (r < 0 || stack_map_read(map, verifier->class, verifier->self, code) < 0)
		verifier->error = -ENOMEM;
}

/* Pops the arguments or the value that an instruction passes to MEMBER. Returns its result. */
static struct java_type pass_arguments(struct verifier *verifier, uint8_t opcode,
				       struct span descriptor)
{
	struct span rest = descriptor;
	struct java_type type;
	struct java_type classes[UINT8_MAX + 1]; /* no method has more parameters */
	size_t slots[ARRAY_SIZE(classes)];
	size_t count = 0, class_count = 0;

	if (opcode <= OP_PUTFIELD) {
		type = type_take(&rest);
		if (opcode == OP_GETSTATIC || opcode == OP_GETFIELD)
			return type;
		assign(verifier, pop(verifier, type.slots), type);
		return (struct java_type){ .slots = 0 };
	}
	for (size_t left = ARRAY_SIZE(classes); left > 0 && next_parameter(&rest, &type); left--) {
		if (type.name.size > 0) {
			classes[class_count] = type;
			slots[class_count++] = count;
		}
		count += type.slots;
	}
	for (size_t i = 0; i < class_count; i++)
		assign(verifier,
		       slot_at(&verifier->stack, verifier->stack.count - count + slots[i]),
		       classes[i]);
	pop(verifier, count);
	return type_take(&rest);
}

static struct span use_member(struct verifier *verifier, uint8_t opcode,
			      const struct member_ref *member)
{
	struct java_type receiver = unknown;
	struct java_type result;

	if (!can_afford(verifier, member->descriptor.size)) {
		verifier->stack.count = 0;
		return unknown.name;
	}
	result = pass_arguments(verifier, opcode, member->descriptor);
	if (opcode >= OP_GETFIELD && opcode != OP_INVOKESTATIC && opcode != OP_INVOKEDYNAMIC)
		receiver = pop(verifier, 1);
	if (!span_is(member->name, "<init>"))
		assign(verifier, receiver, type_of_class(member->owner));
	push(verifier, &verifier->stack, result);
	return receiver.dimensions == 0 ? receiver.name : unknown.name;
}

static void store(struct verifier *verifier, const struct instruction *instruction, size_t slots)
{
	struct java_type type = pop(verifier, slots);
	struct slots *locals = &verifier->locals;
	size_t end = instruction->operand + slots;

	if (end > locals->count && can_afford(verifier, end - locals->count))
		while (verifier->error == 0 && locals->count < end)
			push(verifier, locals, unknown);
	for (size_t i = instruction->operand; i < MIN(end, locals->count); i++)
		locals->items[i] = type;
}

/* The six forms of dup, and swap. */
static void shuffle(struct verifier *verifier, uint8_t opcode)
{
	/* The slots that result, where 0 is the lowest of those that are taken. */
	static const char *const orders[] = {
		"00", "101", "2012", "0101", "12012", "230123", "10"
	};
	static const uint8_t counts[] = { 1, 2, 3, 2, 3, 4, 2 };
	struct java_type taken[4] = { unknown, unknown, unknown, unknown };

	for (size_t i = counts[opcode - OP_DUP]; i > 0; i--)
		taken[i - 1] = pop(verifier, 1);
	for (const char *next = orders[opcode - OP_DUP]; *next; next++)
		push(verifier, &verifier->stack, taken[*next - '0']);
}

/* What an instruction pushes, given the lowest slot that it has popped. */
static struct java_type result_of(const struct verifier *verifier,
				  const struct instruction *instruction, struct java_type taken)
{
	switch (instruction->opcode) {
	case OP_ALOAD:
		return slot_at(&verifier->locals, instruction->operand);
	case OP_AALOAD:
		return taken.dimensions-- > 0 ? taken : unknown;
	case OP_NEW:
	case OP_ANEWARRAY:
	case OP_CHECKCAST:
	case OP_MULTIANEWARRAY:
		taken = type_of_class(
			classfile_named(verifier->class, instruction->operand, POOL_CLASS));
		taken.dimensions =
			(uint8_t)(taken.dimensions + (instruction->opcode == OP_ANEWARRAY));
		return taken;
	default:
		return unknown;
	}
}

static void run_simple(struct verifier *verifier, const struct instruction *instruction)
{
	/* How many slots each opcode pops and pushes, twenty to a line. */
	static const char pops[] = "00000000000000000000"
				   "00000000000000000000"
				   "00000022222222121210"
				   "00000000000000000003"
				   "43433331200000002424"
				   "24242424242424241212"
				   "23232324242401112221"
				   "11222111422441111112"
				   "22222220001112121000"
				   "00000000111111110011"
				   "00";
	static const char pushes[] = "01111111122111221111"
				     "21212100000000000000"
				     "00000012121111000000"
				     "00000000000000000000"
				     "00000000000000001212"
				     "12121212121212121212"
				     "12121212121202121121"
				     "22121111111110000000"
				     "00000000000000000000"
				     "00000001111011000100"
				     "00";
	uint8_t opcode = instruction->opcode;
	size_t count = opcode == OP_MULTIANEWARRAY ? instruction->remainder.data[2]
						   : (size_t)(pops[opcode] - '0');
	struct java_type taken;

	if (opcode >= OP_ISTORE && opcode <= OP_ASTORE) {
		store(verifier, instruction, count);
		return;
	}
	taken = pop(verifier, count);
	if (opcode == OP_ARETURN || opcode == OP_ATHROW)
		assign(verifier, taken,
		       opcode == OP_ATHROW ? type_of_class(span_of(THROWABLE_CLASS))
					   : verifier->result);
	for (int i = '0'; i < pushes[opcode]; i++)
		push(verifier, &verifier->stack, result_of(verifier, instruction, taken));
}

static bool ends_path(uint8_t opcode)
{
	return (opcode >= OP_GOTO && opcode <= OP_RETURN) || opcode == OP_ATHROW ||
	       opcode >= OP_GOTO_W;
}

struct span verifier_step(struct verifier *verifier, const struct instruction *instruction,
			  const struct member_ref *member)
{
	const struct stack_map *map = &verifier->map;
	uint8_t opcode = instruction->opcode;
	uint32_t target;

	if (verifier->next_frame < map->frames.count &&
	    map->frames.items[verifier->next_frame].pc <= instruction->pc) {
		const struct stack_frame *frame = &map->frames.items[verifier->next_frame++];

		go_to(verifier, frame);
		load_run(verifier, &verifier->locals, frame->locals);
		load_run(verifier, &verifier->stack, frame->stack);
	}
	if (opcode >= OP_GETSTATIC && opcode <= OP_INVOKEDYNAMIC)
		return use_member(verifier, opcode, member);
	if (opcode >= OP_DUP && opcode <= OP_SWAP)
		shuffle(verifier, opcode);
	else
		run_simple(verifier, instruction);
	for (size_t i = 0; opcode >= OP_IFEQ && instruction_target(instruction, i, &target); i++)
		go_to(verifier, stack_map_find(map, target));
	if (ends_path(opcode))
		verifier->locals.count = verifier->stack.count = 0;
	return unknown.name;
}

struct span verifier_top(const struct verifier *verifier, uint32_t pc)
{
	const struct stack_map *map = &verifier->map;
	struct java_type type = slot_at(&verifier->stack, verifier->stack.count - 1);
	bool is_joined = verifier->next_frame < map->frames.count &&
			 map->frames.items[verifier->next_frame].pc <= pc;

	return is_joined || type.dimensions > 0 ? unknown.name : type.name;
}

void verifier_release(struct verifier *verifier)
{
	stack_map_release(&verifier->map);
	free(verifier->locals.items);
	free(verifier->stack.items);
}
