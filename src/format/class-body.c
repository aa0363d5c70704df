#include "format/class-body.h"

enum {
	FIRST_WITH_PREVIEWS = 12
};

/* Sizes come first, which mostly saves looking at the bytes. */
static int compare_members(const void *left, const void *right)
{
	const struct class_member *a = left;
	const struct class_member *b = right;
	int order;

	if (a->name.size != b->name.size)
		return COMPARE(a->name.size, b->name.size);
	if (a->descriptor.size != b->descriptor.size)
		return COMPARE(a->descriptor.size, b->descriptor.size);
	order = span_compare(a->name, b->name);
	return order != 0 ? order : span_compare(a->descriptor, b->descriptor);
}

static int read_members(struct class_body *body, const struct classfile *class,
			struct cursor *cursor)
{
	for (unsigned count = cursor_u16(cursor); count > 0 && !cursor->overrun; count--) {
		struct class_member *member = ARRAY_ADD(&body->members);

		if (!member)
			return -ENOMEM;
		member->flags = cursor_u16(cursor);
		member->name = classfile_text(class, cursor_u16(cursor));
		member->descriptor = classfile_text(class, cursor_u16(cursor));
		cursor->overrun |= member->name.size == 0 || member->descriptor.size == 0;
		for (unsigned left = cursor_u16(cursor); left > 0 && !cursor->overrun; left--) {
			struct span name = classfile_text(class, cursor_u16(cursor));
			struct span content = cursor_take(cursor, cursor_u32(cursor));

			if (span_is(name, "Code"))
				member->code = content;
			else if (span_is(name, "Exceptions") && content.size >= 2)
				member->exceptions =
					span_slice(content, 2, content.size & ~(size_t)1);
			member->is_deprecated |= span_is(name, "Deprecated");
		}
	}
	return 0;
}

static void read_attributes(struct class_body *body, const struct classfile *class,
			    struct cursor *cursor)
{
	for (unsigned count = cursor_u16(cursor); count > 0 && !cursor->overrun; count--) {
		struct span name = classfile_text(class, cursor_u16(cursor));
		struct cursor content = cursor_be(cursor_take(cursor, cursor_u32(cursor)));

		if (span_is(name, "BootstrapMethods")) {
			body->bootstraps = content.bytes;
		} else if (span_is(name, "NestHost") && body->release >= 11) {
			body->nest_host = classfile_named(class, cursor_u16(&content), POOL_CLASS);
		} else if (span_is(name, "NestMembers") && body->release >= 11) {
			body->nest_members = cursor_take(&content, 2U * cursor_u16(&content));
		} else if (span_is(name, "PermittedSubclasses") && body->release >= 17) {
			body->is_sealed = true;
			body->permitted = cursor_take(&content, 2U * cursor_u16(&content));
		}
	}
}

int class_body_read(struct class_body *body, const struct classfile *class, struct cause *cause)
{
	struct cursor cursor = cursor_be(class->bytes);
	uint16_t minor;

	cursor_u32(&cursor); /* the magic */
	minor = cursor_u16(&cursor);
	body->release = classfile_java_release(class);
	body->is_preview = minor == UINT16_MAX && body->release >= FIRST_WITH_PREVIEWS;

	cursor_seek(&cursor, class->body);
	body->flags = cursor_u16(&cursor);
	body->name = body->nest_host = classfile_named(class, cursor_u16(&cursor), POOL_CLASS);
	body->super = classfile_named(class, cursor_u16(&cursor), POOL_CLASS);
	body->interfaces = cursor_take(&cursor, 2U * cursor_u16(&cursor));
	for (int list = 0; list < 2; list++)
		if (read_members(body, class, &cursor) < 0)
			return -ENOMEM;
	read_attributes(body, class, &cursor);
	if (cursor.overrun || body->name.size == 0)
		return classfile_corrupt(cause);
	ARRAY_SORT(&body->members, compare_members);
	return 0;
}

void class_body_release(struct class_body *body)
{
	free(body->members.items);
	*body = (struct class_body){ 0 };
}

const struct class_member *class_body_find(const struct class_body *body, struct span name,
					   struct span descriptor)
{
	const struct class_member key = { .name = name, .descriptor = descriptor };

	return ARRAY_FIND(&body->members, &key, compare_members);
}

bool class_list_has(const struct classfile *class, struct span list, struct span name)
{
	for (struct cursor cursor = cursor_be(list); cursor_left(&cursor) > 0;)
		if (span_equal(classfile_named(class, cursor_u16(&cursor), POOL_CLASS), name))
			return true;
	return false;
}
