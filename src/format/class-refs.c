#include "format/class-refs.h"

enum {
	POOL_METHOD_TYPE = 16,
	MAX_NESTING = 64, /* of annotations */
};

struct walk {
	const struct classfile *class;
	class_ref_fn *visit;
	void *data;
	int error;
};

static void visit_name(struct walk *walk, struct span name)
{
	if (walk->error == 0 && class_name_valid(name, '/'))
		walk->error = walk->visit(walk->data, name);
}

static void visit_types(struct walk *walk, struct span descriptor)
{
	while (span_contains(descriptor, 'L')) {
		span_split(&descriptor, 'L');
		visit_name(walk, span_split(&descriptor, ';'));
	}
}

static void take_descriptor(struct walk *walk, struct cursor *cursor)
{
	visit_types(walk, classfile_text(walk->class, cursor_u16(cursor)));
}

static void visit_constant(struct walk *walk, uint32_t offset)
{
	struct cursor cursor = cursor_be(walk->class->bytes);
	uint8_t tag;

	cursor_seek(&cursor, offset);
	tag = cursor_u8(&cursor);
	if (tag == POOL_NAME_AND_TYPE)
		cursor_u16(&cursor);
	if (tag == POOL_NAME_AND_TYPE || tag == POOL_METHOD_TYPE) {
		take_descriptor(walk, &cursor);
	} else if (tag == POOL_CLASS) {
		struct span name = classfile_text(walk->class, cursor_u16(&cursor));

		(span_starts_with(name, "[") ? visit_types : visit_name)(walk, name);
	}
}

/* TAG says what the value is: '@' for an annotation. */
static void take_value(struct walk *walk, struct cursor *cursor, uint8_t tag, unsigned depth)
{
	if (depth > MAX_NESTING)
		cursor_seek(cursor, UINT64_MAX);
	if (tag == '@' || tag == 'e' || tag == 'c')
		take_descriptor(walk, cursor);

	if (tag == '@' || tag == '[') {
		for (unsigned count = cursor_u16(cursor); count > 0 && !cursor->overrun; count--) {
			cursor_take(cursor, tag == '@' ? 2 : 0); /* the element's name */
			take_value(walk, cursor, cursor_u8(cursor), depth + 1);
		}
	} else if (tag != 'c') {
		cursor_u16(cursor); /* a constant */
	}
}

static void take_annotations(struct walk *walk, struct cursor *cursor)
{
	for (unsigned count = cursor_u16(cursor); count > 0 && !cursor->overrun; count--)
		take_value(walk, cursor, '@', 0);
}

/* The JVM loads a class whatever is wrong inside these attributes. */
static void take_attributes(struct walk *walk, struct cursor *cursor)
{
	for (unsigned count = cursor_u16(cursor); count > 0 && !cursor->overrun; count--) {
		struct span name = classfile_text(walk->class, cursor_u16(cursor));
		struct cursor body = cursor_be(cursor_take(cursor, cursor_u32(cursor)));

		if (span_is(name, "RuntimeVisibleAnnotations"))
			take_annotations(walk, &body);
		else if (span_is(name, "AnnotationDefault"))
			take_value(walk, &body, cursor_u8(&body), 0);
		else if (span_is(name, "RuntimeVisibleParameterAnnotations"))
			for (unsigned left = cursor_u8(&body); left > 0; left--)
				take_annotations(walk, &body);
	}
}

static void take_members(struct walk *walk, struct cursor *cursor)
{
	for (unsigned count = cursor_u16(cursor); count > 0 && !cursor->overrun; count--) {
		cursor_take(cursor, 4); /* flags and name */
		take_descriptor(walk, cursor);
		take_attributes(walk, cursor);
	}
}

int class_refs(const struct classfile *class, class_ref_fn *visit, void *data, struct cause *cause)
{
	struct walk walk = { class, visit, data, 0 };
	struct cursor cursor = cursor_be(class->bytes);

	for (size_t i = 1; i < class->pool_count; i++)
		if (class->pool[i] > 0)
			visit_constant(&walk, class->pool[i]);

	cursor_seek(&cursor, class->body + 6); /* past the flags, the class and its parent */
	cursor_take(&cursor, 2U * cursor_u16(&cursor));
	take_members(&walk, &cursor);
	take_members(&walk, &cursor);
	take_attributes(&walk, &cursor);
	if (walk.error == 0 && cursor.overrun)
		return cause_set(cause, -EBADMSG, "the class file is truncated or corrupt");
	return walk.error;
}
