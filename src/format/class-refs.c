#include "format/class-refs.h"

enum {
	MAX_NESTING = 64, /* of annotations */
};

struct walk {
	const struct classfile *class;
	class_ref_fn *visit;
	void *data;
	bool generics; /* and nothing else */
	int error;
};

static void visit_name(struct walk *walk, struct span name)
{
	if (walk->error == 0)
		walk->error = walk->visit(walk->data, name);
}

static void visit_types(struct walk *walk, struct span descriptor)
{
	/* What is between the classes is a few bytes, for which memchr() is too slow to start. */
	for (size_t i = 0; i < descriptor.size; i++) {
		if (descriptor.data[i] == 'L') {
			struct span rest = span_slice(descriptor, i + 1, descriptor.size);
			struct span name = span_split(&rest, ';');

			visit_name(walk, name);
			i += name.size + 1;
		}
	}
}

/* Between two of its delimiters stands a class, a type variable, or the name of a new one. */
static void visit_signature(struct walk *walk, struct span signature)
{
	size_t start = 0;

	for (size_t i = 0; i < signature.size; i++) {
		struct span part = span_slice(signature, start, i);
		uint8_t delimiter = signature.data[i];

		if (delimiter != ':' && delimiter != ';' && delimiter != '<')
			continue;
		start = i + 1;
		while (part.size > 0 && !strchr("LT.", part.data[0]))
			part = span_slice(part, 1, part.size);
		if (delimiter != ':' && span_starts_with(part, "L")) {
			part = span_slice(part, 1, part.size);
			visit_name(walk, span_split(&part, '.'));
		}
	}
}

static void take_descriptor(struct walk *walk, struct cursor *cursor)
{
	uint16_t index = cursor_u16(cursor);

	if (!walk->generics)
		visit_types(walk, classfile_text(walk->class, index));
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

		if (walk->generics && span_is(name, "Signature"))
			visit_signature(walk, classfile_text(walk->class, cursor_u16(&body)));
		if (walk->generics)
			continue;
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

static int walk_class(struct walk walk, struct cause *cause)
{
	const struct classfile *class = walk.class;
	struct cursor cursor = cursor_be(class->bytes);

	for (size_t i = 1; !walk.generics && i < class->pool_count; i++)
		if (class->pool[i] > 0)
			visit_constant(&walk, class->pool[i]);

	cursor_seek(&cursor, class->body + 6); /* past the flags, the class and its parent */
	cursor_take(&cursor, 2U * cursor_u16(&cursor));
	take_members(&walk, &cursor);
	take_members(&walk, &cursor);
	take_attributes(&walk, &cursor);
	if (walk.error == 0 && cursor.overrun)
		return classfile_corrupt(cause);
	return walk.error;
}

int class_refs(const struct classfile *class, class_ref_fn *visit, void *data, struct cause *cause)
{
	return walk_class((struct walk){ class, visit, data, .generics = false }, cause);
}

int class_refs_signatures(const struct classfile *class, class_ref_fn *visit, void *data,
			  struct cause *cause)
{
	return walk_class((struct walk){ class, visit, data, .generics = true }, cause);
}

int class_refs_constants(const struct classfile *class, class_ref_fn *visit, void *data)
{
	int r = 0;

	for (uint16_t i = 1; r >= 0 && i < class->pool_count; i++) {
		struct span name = classfile_tag(class, i) == POOL_CLASS
					   ? classfile_named(class, i, POOL_CLASS)
					   : span_of("");

		if (name.size > 0 && name.data[0] != '[')
			r = visit(data, name);
	}
	return r;
}
