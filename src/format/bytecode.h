/* A method's Code attribute, its instructions, and the types in descriptors. */
#pragma once

#include "format/classfile.h"

enum opcode {
	OP_BIPUSH = 16,
	OP_SIPUSH = 17,
	OP_LDC = 18,
	OP_LDC_W = 19,
	OP_ILOAD = 21,
	OP_ALOAD = 25,
	OP_ILOAD_0 = 26,
	OP_ALOAD_0 = 42,
	OP_ALOAD_3 = 45,
	OP_AALOAD = 50,
	OP_ISTORE = 54,
	OP_ASTORE = 58,
	OP_ISTORE_0 = 59,
	OP_ASTORE_3 = 78,
	OP_AASTORE = 83,
	OP_BASTORE = 84,
	OP_DUP = 89,
	OP_DUP2_X2 = 94,
	OP_SWAP = 95,
	OP_IINC = 132,
	OP_IFEQ = 153,
	OP_GOTO = 167,
	OP_JSR = 168,
	OP_RET = 169,
	OP_TABLESWITCH = 170,
	OP_LOOKUPSWITCH = 171,
	OP_IRETURN = 172,
	OP_ARETURN = 176,
	OP_RETURN = 177,
	OP_GETSTATIC = 178,
	OP_PUTSTATIC = 179,
	OP_GETFIELD = 180,
	OP_PUTFIELD = 181,
	OP_INVOKEVIRTUAL = 182,
	OP_INVOKESPECIAL = 183,
	OP_INVOKESTATIC = 184,
	OP_INVOKEINTERFACE = 185,
	OP_INVOKEDYNAMIC = 186,
	OP_NEW = 187,
	OP_NEWARRAY = 188,
	OP_ANEWARRAY = 189,
	OP_ATHROW = 191,
	OP_CHECKCAST = 192,
	OP_INSTANCEOF = 193,
	OP_WIDE = 196,
	OP_MULTIANEWARRAY = 197,
	OP_IFNULL = 198,
	OP_IFNONNULL = 199,
	OP_GOTO_W = 200,
	OP_JSR_W = 201,
};

struct code {
	struct span instructions;
	struct span handlers; /* of exceptions: start, end, handler and class, in two bytes each */
	struct span frames;   /* the StackMapTable attribute, or nothing */
};

/* False if ATTRIBUTE is corrupt. */
bool code_read(struct code *code, const struct classfile *class, struct span attribute);

/* Loads and stores come in their long form, whatever form they have in the file. */
struct instruction {
	uint32_t pc;
	uint8_t opcode;
	uint16_t operand;      /* the index of a constant or of a local variable */
	struct span remainder; /* all that follows the opcode */
};

/* CODE is over the instructions. It has overrun if it met one that is corrupt. */
bool instruction_next(struct cursor *code, struct instruction *instruction);
/* Where the branch of that INDEX goes. False if it has no more. */
bool instruction_target(const struct instruction *instruction, size_t index, uint32_t *pc);

/* The name of a primitive, or of an array of them, is empty. */
struct java_type {
	struct span name;
	uint8_t dimensions;
	uint8_t slots; /* 0 for void, 2 for long and double */
};

/* Takes one type from the start of a DESCRIPTOR. The verifier does little else, so it is inline. */
static inline struct java_type type_take(struct span *descriptor)
{
	struct java_type type = { span_of(""), .slots = 1 };
	size_t size = 0;
	uint8_t letter;

	while (size < descriptor->size && descriptor->data[size] == '[')
		size++;
	type.dimensions = (uint8_t)size;
	letter = size < descriptor->size ? descriptor->data[size++] : 0;
	*descriptor = span_slice(*descriptor, size, descriptor->size);
	if (letter == 'L')
		type.name = span_split(descriptor, ';');
	else if (type.dimensions == 0)
		type.slots = letter == 'V' ? 0 : letter == 'J' || letter == 'D' ? 2 : 1;
	return type;
}

/* Of the text of a class constant, which is a name or the descriptor of an array. */
static inline struct java_type type_of_class(struct span text)
{
	return span_starts_with(text, "[") ? type_take(&text)
					   : (struct java_type){ text, .slots = 1 };
}
