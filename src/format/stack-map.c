#include "format/stack-map.h"

enum item {
	ITEM_DOUBLE = 3,
	ITEM_LONG = 4,
	ITEM_UNINITIALIZED_THIS = 6,
	ITEM_OBJECT = 7,
	ITEM_UNINITIALIZED = 8,
};

/* The first tag of each kind of frame. */
enum frame_tag {
	FRAME_ONE_ITEM = 64,
	FRAME_RESERVED = 128,
	FRAME_ONE_ITEM_FAR = 247,
	FRAME_CHOP = 248,
	FRAME_SAME_FAR = 251,
	FRAME_FULL = 255,
};

enum {
	MAX_TYPES_PER_BYTE = 64
};

struct map_reader {
	struct stack_map *map;
	const struct classfile *class;
	struct span self;
	struct span instructions;
	struct cursor table;
};

int stack_map_add_type(struct stack_map *map, struct java_type type)
{
	struct java_type *added = ARRAY_ADD(&map->types);

	if (!added)
		return -ENOMEM;
	*added = type;
	return 0;
}

static struct java_type take_type(struct map_reader *reader)
{
	struct cursor code = cursor_be(reader->instructions);
	struct cursor *index = &reader->table;
	uint8_t item = cursor_u8(&reader->table);

	if (item == ITEM_UNINITIALIZED_THIS)
		return type_of_class(reader->self);
	if (item < ITEM_OBJECT)
		return (struct java_type){ .slots = item == ITEM_DOUBLE || item == ITEM_LONG ? 2
											     : 1 };
	if (item == ITEM_UNINITIALIZED) {
		cursor_seek(&code, cursor_u16(&reader->table) + 1U); /* to the operand of a new */
		index = &code;
	}
	return type_of_class(classfile_named(reader->class, cursor_u16(index), POOL_CLASS));
}

/* Makes RUN a copy of its first KEPT types, and then COUNT more from the table. */
static int take_run(struct map_reader *reader, size_t kept, size_t count, struct type_run *run)
{
	struct stack_map *map = reader->map;
	size_t first = map->types.count;

	for (size_t i = 0; i < kept + count && !reader->table.overrun; i++)
		if (stack_map_add_type(map, i < kept ? map->types.items[run->first + i]
						     : take_type(reader)) < 0)
			return -ENOMEM;
	*run = (struct type_run){ first, map->types.count - first };
	return 0;
}

/* FRAME is the one before, and becomes the next. */
static int take_frame(struct map_reader *reader, struct stack_frame *frame)
{
	struct cursor *table = &reader->table;
	size_t tag = cursor_u8(table);

	frame->pc +=
		1 + (tag < FRAME_RESERVED ? (uint32_t)tag % FRAME_ONE_ITEM : cursor_u16(table));
	frame->stack.count = 0;
	if (tag == FRAME_FULL)
		return take_run(reader, 0, cursor_u16(table), &frame->locals) < 0
			       ? -ENOMEM
			       : take_run(reader, 0, cursor_u16(table), &frame->stack);
	if (tag > FRAME_SAME_FAR)
		return take_run(reader, frame->locals.count, tag - FRAME_SAME_FAR, &frame->locals);
	if (tag >= FRAME_CHOP)
		frame->locals.count -= MIN(FRAME_SAME_FAR - tag, frame->locals.count);
	else if (tag >= FRAME_RESERVED && tag < FRAME_ONE_ITEM_FAR)
		table->overrun = true;
	else if (tag >= FRAME_ONE_ITEM)
		return take_run(reader, 0, 1, &frame->stack);
	return 0;
}

int stack_map_read(struct stack_map *map, const struct classfile *class, struct span self,
		   const struct code *code)
{
	struct map_reader reader = { map, class, self, code->instructions,
				     cursor_be(code->frames) };
	struct stack_frame frame = { UINT32_MAX, .locals.count = map->types.count };
	size_t limit = map->types.count + MAX_TYPES_PER_BYTE * code->frames.size;

	for (unsigned count = cursor_u16(&reader.table); count > 0; count--) {
		struct stack_frame *added = ARRAY_ADD(&map->frames);

		if (!added || take_frame(&reader, &frame) < 0)
			return -ENOMEM;
		*added = frame;
		if (reader.table.overrun || map->types.count > limit || frame.pc > UINT16_MAX) {
			map->frames.count = 0;
			break;
		}
	}
	return 0;
}

static int compare_frames(const void *a, const void *b)
{
	return COMPARE(((const struct stack_frame *)a)->pc, ((const struct stack_frame *)b)->pc);
}

const struct stack_frame *stack_map_find(const struct stack_map *map, uint32_t pc)
{
	return ARRAY_FIND(&map->frames, &(struct stack_frame){ .pc = pc }, compare_frames);
}

void stack_map_release(struct stack_map *map)
{
	free(map->types.items);
	free(map->frames.items);
}
