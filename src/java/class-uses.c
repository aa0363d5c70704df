#include "java/class-uses.h"

#include "java/link-error.h"
#include "java/verifier.h"

enum {
	RECENT_COUNT = 509,
	TESTED_COUNT = 61,
	MAX_GUARDS = 64, /* in one method */
	HANDLE_STATIC = 6,
	HANDLE_CONSTRUCTOR = 8,
};

/* A range of code around which a link_error is caught. */
struct guard {
	uint16_t start;
	uint16_t end;
	enum link_error error;
};

struct use_reader {
	struct class_uses *uses;
	const struct classfile *class;
	struct verifier verifier;
	ARRAY(struct span) bootstraps; /* each is a handle, a count, and arguments */
	struct guard guards[MAX_GUARDS];
	size_t guard_count;
	/* Constants of the classes that the method has tested for so far, by instanceof or a
	 * literal. */
	uint16_t tested[TESTED_COUNT];
	uint32_t recent[RECENT_COUNT]; /* uses, counted from 1, by a hash of their addresses */
	int error;
};

static void use_reader_release(struct use_reader *reader)
{
	verifier_release(&reader->verifier);
	free(reader->bootstraps.items);
}

static bool is_repeat(const struct class_use *a, const struct class_use *b)
{
	return a->kind == b->kind && a->caught == b->caught && a->in_interface == b->in_interface &&
	       a->member.owner.data == b->member.owner.data &&
	       a->member.name.data == b->member.name.data &&
	       a->member.descriptor.data == b->member.descriptor.data &&
	       a->other.data == b->other.data && a->constant.data == b->constant.data;
}

static void add_use(struct use_reader *reader, struct class_use use)
{
	uintptr_t hash = (uintptr_t)use.member.owner.data * 31 +
			 (uintptr_t)use.member.name.data * 17 + (uintptr_t)use.other.data * 7 +
			 (uintptr_t)use.member.descriptor.data + use.kind;
	uint32_t *recent = &reader->recent[hash % RECENT_COUNT];
	struct class_use *added;

	if (use.member.owner.size == 0 ||
	    (*recent > 0 && is_repeat(&reader->uses->items[*recent - 1], &use)))
		return;
	added = ARRAY_ADD(reader->uses);
	if (!added) {
		reader->error = -ENOMEM;
		return;
	}
	*added = use;
	*recent = (uint32_t)reader->uses->count;
}

static void add_assignment(void *reader, struct span from, struct span to)
{
	add_use(reader,
		(struct class_use){ .member.owner = to, .other = from, .kind = USE_ASSIGN });
}

static void add_class(struct use_reader *reader, struct java_type type, uint16_t caught)
{
	add_use(reader, (struct class_use){ .member.owner = type.name, .caught = caught });
}

/* Unlike an instruction, a method type or a handle resolves each class of its descriptor. */
static void add_descriptor(struct use_reader *reader, struct span descriptor)
{
	/* No method has more parameters, and a result. */
	for (unsigned left = UINT8_MAX + 3; descriptor.size > 0 && left > 0; left--)
		add_class(reader, type_take(&descriptor), 0);
}

/* A member of an array is Object's, and only the array's class has to resolve. */
static void add_member(struct use_reader *reader, uint16_t index, struct class_use use)
{
	use.in_interface = classfile_tag(reader->class, index) == POOL_INTERFACE_METHOD;
	if (span_starts_with(use.member.owner, "["))
		add_class(reader, type_of_class(use.member.owner), use.caught);
	else
		add_use(reader, use);
}

static void add_handle(struct use_reader *reader, uint16_t index)
{
	static const uint8_t opcodes[] = {
		0,
		OP_GETFIELD,
		OP_GETSTATIC,
		OP_PUTFIELD,
		OP_PUTSTATIC,
		OP_INVOKEVIRTUAL,
		OP_INVOKESTATIC,
		OP_INVOKESPECIAL,
		OP_INVOKESPECIAL,
		OP_INVOKEINTERFACE,
	};
	struct cursor handle = classfile_constant(reader->class, index, POOL_METHOD_HANDLE);
	uint8_t kind = cursor_u8(&handle);
	uint16_t target = cursor_u16(&handle);
	struct class_use use = { .member = classfile_member(reader->class, target) };

	if (span_is(use.member.name, "<init>"))
		add_use(reader,
			(struct class_use){ .member.owner = use.member.owner, .kind = OP_NEW });
	use.kind = kind < ARRAY_SIZE(opcodes) ? opcodes[kind] : USE_CLASS;
	add_member(reader, target, use);
	add_descriptor(reader, use.member.descriptor);
}

static void add_conversion(struct use_reader *reader, struct java_type from, struct java_type to)
{
	if (from.name.size > 0 && from.dimensions == to.dimensions &&
	    !span_equal(from.name, to.name) && !span_is(to.name, OBJECT_CLASS))
		add_use(reader, (struct class_use){ .member.owner = to.name,
						    .other = from.name,
						    .kind = USE_CONVERT });
}

/* Of a method's descriptor, or nothing. */
static struct span parameters_of(struct span descriptor)
{
	span_split(&descriptor, '(');
	return span_split(&descriptor, ')');
}

/* What a call site has CAPTURED, and then the ARGUMENTS of a call, go to the method of a HANDLE. */
static void add_conversions(struct use_reader *reader, uint16_t handle, struct span captured,
			    struct span arguments)
{
	struct cursor cursor = classfile_constant(reader->class, handle, POOL_METHOD_HANDLE);
	uint8_t kind = cursor_u8(&cursor);
	struct member_ref method = classfile_member(reader->class, cursor_u16(&cursor));
	struct span parameters = parameters_of(method.descriptor);

	if (kind != HANDLE_STATIC && kind != HANDLE_CONSTRUCTOR)
		add_conversion(reader, type_take(captured.size > 0 ? &captured : &arguments),
			       type_of_class(method.owner));
	for (unsigned left = UINT8_MAX; parameters.size > 0 && left > 0; left--) {
		struct java_type from = type_take(captured.size > 0 ? &captured : &arguments);

		add_conversion(reader, from, type_take(&parameters));
	}
}

static void add_lambda(struct use_reader *reader, uint16_t index, struct member_ref site)
{
	const struct classfile *class = reader->class;
	struct cursor cursor = classfile_constant(class, index, POOL_INVOKE_DYNAMIC);
	uint16_t number = cursor_u16(&cursor);
	struct span captured = parameters_of(site.descriptor);
	struct member_ref factory;
	struct cursor handle;
	uint16_t target;

	if (number >= reader->bootstraps.count)
		return;
	cursor = cursor_be(reader->bootstraps.items[number]);
	handle = classfile_constant(class, cursor_u16(&cursor), POOL_METHOD_HANDLE);
	cursor_u8(&handle);
	factory = classfile_member(class, cursor_u16(&handle));
	if (!span_is(factory.owner, "java/lang/invoke/LambdaMetafactory") ||
	    cursor_u16(&cursor) < 3)
		return;
	span_split(&site.descriptor, ')');
	site.owner = type_take(&site.descriptor).name;
	site.descriptor = classfile_named(class, cursor_u16(&cursor), POOL_METHOD_TYPE);
	target = cursor_u16(&cursor);
	add_conversions(
		reader, target, captured,
		parameters_of(classfile_named(class, cursor_u16(&cursor), POOL_METHOD_TYPE)));
	/* The other factory may add bridges and interfaces. */
	if (span_is(factory.name, "metafactory"))
		add_use(reader, (struct class_use){ .member = site, .kind = USE_LAMBDA });
}

static void add_class_constant(struct use_reader *reader, uint16_t index, uint16_t caught)
{
	add_class(reader, type_of_class(classfile_named(reader->class, index, POOL_CLASS)), caught);
}

static void read_bootstraps(struct use_reader *reader, struct span attribute)
{
	struct cursor cursor = cursor_be(attribute);

	for (unsigned count = cursor_u16(&cursor); count > 0 && !cursor.overrun; count--) {
		struct span *added = ARRAY_ADD(&reader->bootstraps);
		size_t start = cursor.position;

		if (!added) {
			reader->error = -ENOMEM;
			return;
		}
		cursor_u16(&cursor);
		for (unsigned left = cursor_u16(&cursor); left > 0 && !cursor.overrun; left--)
			add_class_constant(reader, cursor_u16(&cursor), 0);
		*added = span_slice(attribute, start, cursor.position);
	}
}

/* A class file has no constant of these kinds unless its code uses it. */
static void add_dynamic_constants(struct use_reader *reader)
{
	const struct classfile *class = reader->class;

	for (uint16_t i = 1; i < class->pool_count; i++) {
		uint8_t tag = classfile_tag(class, i);

		if (tag == POOL_METHOD_HANDLE)
			add_handle(reader, i);
		if (tag == POOL_METHOD_TYPE)
			add_descriptor(reader, classfile_named(class, i, POOL_METHOD_TYPE));
		if (tag == POOL_DYNAMIC || tag == POOL_INVOKE_DYNAMIC)
			add_descriptor(reader, classfile_member(class, i).descriptor);
		if (tag == POOL_INVOKE_DYNAMIC)
			add_lambda(reader, i, classfile_member(class, i));
	}
}

static void read_handlers(struct use_reader *reader, struct span handlers)
{
	reader->guard_count = 0;
	for (struct cursor cursor = cursor_be(handlers); cursor_left(&cursor) > 0;) {
		struct guard guard;
		struct span name;

		guard.start = cursor_u16(&cursor);
		guard.end = cursor_u16(&cursor);
		cursor_u16(&cursor);
		name = classfile_named(reader->class, cursor_u16(&cursor), POOL_CLASS);
		guard.error = link_error_of(name);
		if (guard.error != LINK_OK && reader->guard_count < MAX_GUARDS)
			reader->guards[reader->guard_count++] = guard;
		if (name.size > 0)
			add_assignment(reader, name, span_of(THROWABLE_CLASS));
	}
}

static uint16_t caught_at(const struct use_reader *reader, uint32_t pc)
{
	unsigned caught = 0;

	for (size_t i = 0; i < reader->guard_count; i++)
		if (pc >= reader->guards[i].start && pc < reader->guards[i].end)
			caught |= 1U << reader->guards[i].error;
	return (uint16_t)caught;
}

/* Kotlin casts to a parent where javac leaves that to the verifier. */
static void add_cast(struct use_reader *reader, const struct instruction *instruction)
{
	struct span from = verifier_top(&reader->verifier, instruction->pc);
	struct span to = classfile_named(reader->class, instruction->operand, POOL_CLASS);

	if (from.size > 0 && !span_is(from, OBJECT_CLASS) && !span_starts_with(to, "["))
		add_use(reader,
			(struct class_use){ .member.owner = to, .other = from, .kind = USE_CAST });
}

/* CONSTANT is the string that the instruction before has loaded, and becomes this one's. */
static void read_instruction(struct use_reader *reader, const struct instruction *instruction,
			     struct span *constant)
{
	uint8_t opcode = instruction->opcode;
	uint16_t index = instruction->operand;
	bool is_load = opcode == OP_LDC || opcode == OP_LDC_W;

	if (opcode == OP_INSTANCEOF ||
	    (is_load && classfile_tag(reader->class, index) == POOL_CLASS))
		reader->tested[index % TESTED_COUNT] = index;
	if (opcode == OP_CHECKCAST && index != reader->tested[index % TESTED_COUNT])
		add_cast(reader, instruction);
	if (opcode >= OP_GETSTATIC && opcode <= OP_INVOKEDYNAMIC) {
		struct class_use use = { classfile_member(reader->class, index),
					 .constant = *constant, caught_at(reader, instruction->pc),
					 .kind = opcode };

		use.other = verifier_step(&reader->verifier, instruction, &use.member);
		add_member(reader, index, use);
	} else {
		verifier_step(&reader->verifier, instruction, NULL);
	}
	if (opcode == OP_NEW)
		add_use(reader, (struct class_use){ .member.owner = classfile_named(
							    reader->class, index, POOL_CLASS),
						    .caught = caught_at(reader, instruction->pc),
						    .kind = opcode });
	if (is_load || opcode == OP_ANEWARRAY || opcode == OP_CHECKCAST ||
	    opcode == OP_INSTANCEOF || opcode == OP_MULTIANEWARRAY)
		add_class_constant(reader, index, caught_at(reader, instruction->pc));
	*constant =
		is_load ? classfile_named(reader->class, index, POOL_STRING) : (struct span){ 0 };
}

/* False if the method is corrupt. */
static bool read_method(struct use_reader *reader, const struct class_member *method)
{
	struct instruction instruction;
	struct span constant = { 0 };
	struct cursor cursor;
	struct code code;

	if (!code_read(&code, reader->class, method->code))
		return false;
	memset(reader->tested, 0, sizeof(reader->tested));
	read_handlers(reader, code.handlers);
	/* javac writes bridges to abstract methods, which every subclass overrides. */
	if ((method->flags & ACC_BRIDGE) && reader->guard_count < MAX_GUARDS)
		reader->guards[reader->guard_count++] =
			(struct guard){ 0, UINT16_MAX, LINK_ABSTRACT_METHOD };
	verifier_start(&reader->verifier, method, &code);
	for (cursor = cursor_be(code.instructions); instruction_next(&cursor, &instruction);)
		read_instruction(reader, &instruction, &constant);
	return !cursor.overrun;
}

int class_uses_read(struct class_uses *uses, const struct classfile *class,
		    const struct class_body *body, struct cause *cause)
{
	_cleanup_(use_reader_release) struct use_reader reader = {
		uses, class, .verifier = { class, body->name, add_assignment, .data = &reader }
	};

	read_bootstraps(&reader, body->bootstraps);
	add_dynamic_constants(&reader);
	for (size_t i = 0; i < body->members.count; i++)
		if (body->members.items[i].code.size > 0 &&
		    !read_method(&reader, &body->members.items[i]))
			return classfile_corrupt(cause);
	return MIN(reader.error, reader.verifier.error);
}
