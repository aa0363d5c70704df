#include "format/bytecode.h"

bool code_read(struct code *code, const struct classfile *class, struct span attribute)
{
	struct cursor cursor = cursor_be(attribute);

	cursor_take(&cursor, 4); /* the sizes of the stack and of the locals */
	code->instructions = cursor_take(&cursor, cursor_u32(&cursor));
	code->handlers = cursor_take(&cursor, 8U * cursor_u16(&cursor));
	code->frames = span_of("");
	for (unsigned count = cursor_u16(&cursor); count > 0 && !cursor.overrun; count--) {
		struct span name = classfile_text(class, cursor_u16(&cursor));
		struct span content = cursor_take(&cursor, cursor_u32(&cursor));

		if (span_is(name, "StackMapTable"))
			code->frames = content;
	}
	return !cursor.overrun && code->instructions.size <= UINT16_MAX;
}

/* A switch's table starts at a multiple of four. */
static size_t padding(const struct instruction *instruction)
{
	return 3 - instruction->pc % 4;
}

/* CODE is just past the opcode. */
static uint64_t remainder_size(struct cursor code, const struct instruction *instruction)
{
	/* By opcode, twenty to a line. */
	static const char sizes[] = "00000000000000001212"
				    "21111100000000000000"
				    "00000000000000111110"
				    "00000000000000000000"
				    "00000000000000000000"
				    "00000000000000000000"
				    "00000000000020000000"
				    "00000000000002222222"
				    "22222222210000000022"
				    "22222442120022000322"
				    "44";
	uint32_t low;

	if (instruction->opcode >= strlen(sizes))
		return UINT64_MAX;
	if (instruction->opcode == OP_WIDE)
		return cursor_u8(&code) == OP_IINC ? 5 : 3;
	if (instruction->opcode != OP_TABLESWITCH && instruction->opcode != OP_LOOKUPSWITCH)
		return (uint64_t)(sizes[instruction->opcode] - '0');
	cursor_take(&code, padding(instruction) + 4);
	low = cursor_u32(&code);
	if (instruction->opcode == OP_LOOKUPSWITCH)
		return padding(instruction) + 8 + 8 * (uint64_t)low;
	return padding(instruction) + 16 + 4 * (uint64_t)(cursor_u32(&code) - low);
}

/* The short forms come in fours, one set for each type. */
static void lengthen(struct instruction *instruction, uint8_t first_short, uint8_t first_long)
{
	unsigned number = instruction->opcode - (unsigned)first_short;

	instruction->opcode = (uint8_t)(first_long + number / 4);
	instruction->operand = (uint16_t)(number % 4);
}

bool instruction_next(struct cursor *code, struct instruction *instruction)
{
	struct cursor rest;
	uint8_t opcode;

	if (cursor_left(code) == 0)
		return false;
	instruction->pc = (uint32_t)code->position;
	instruction->opcode = opcode = cursor_u8(code);
	instruction->remainder = cursor_take(code, remainder_size(*code, instruction));
	rest = cursor_be(instruction->remainder);
	if (opcode == OP_WIDE) {
		instruction->opcode = cursor_u8(&rest);
		code->overrun |= instruction->opcode > OP_RET;
	}
	instruction->operand = rest.bytes.size == 1 ? cursor_u8(&rest) : cursor_u16(&rest);
	if (opcode >= OP_ILOAD_0 && opcode <= OP_ALOAD_3)
		lengthen(instruction, OP_ILOAD_0, OP_ILOAD);
	if (opcode >= OP_ISTORE_0 && opcode <= OP_ASTORE_3)
		lengthen(instruction, OP_ISTORE_0, OP_ISTORE);
	return !code->overrun;
}

bool instruction_target(const struct instruction *instruction, size_t index, uint32_t *pc)
{
	struct cursor rest = cursor_be(instruction->remainder);
	uint8_t opcode = instruction->opcode;

	if ((opcode >= OP_IFEQ && opcode <= OP_GOTO) || opcode == OP_IFNULL ||
	    opcode == OP_IFNONNULL) {
		*pc = (uint32_t)((int32_t)instruction->pc + (int16_t)instruction->operand);
		return index == 0;
	}
	if (opcode == OP_TABLESWITCH)
		cursor_take(&rest, padding(instruction) + (index > 0 ? 8 + 4 * index : 0));
	else if (opcode == OP_LOOKUPSWITCH)
		cursor_take(&rest, padding(instruction) + (index > 0 ? 4 + 8 * index : 0));
	else if (opcode != OP_GOTO_W || index > 0)
		return false;
	*pc = instruction->pc + cursor_u32(&rest);
	return !rest.overrun;
}
