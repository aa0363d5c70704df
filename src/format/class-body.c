#include "format/class-body.h"

#include "base/table.h"

enum {
	FIRST_WITH_PREVIEWS = 12,
	INDEX_MASK = (1 << 17) - 1, /* which counts all fields and methods */
};

struct class_member class_member_key(struct span name, struct span descriptor)
{
	return (struct class_member){
		name, descriptor, .hash = (uint32_t)(span_hash(name) * 31 + span_hash(descriptor))
	};
}

/* The slot that has KEY, or the free one that would. Its upper bits spare a look at most members.
 */
static uint32_t *slot_of(const struct class_body *body, const struct class_member *key)
{
	for (uint32_t i = key->hash;; i++) {
		uint32_t *slot = &body->slots[i & body->slot_mask];
		const struct class_member *member;

		if (*slot == 0)
			return slot;
		member = &body->members.items[(*slot & INDEX_MASK) - 1];
		if ((*slot ^ key->hash) <= INDEX_MASK && span_equal(member->name, key->name) &&
		    span_equal(member->descriptor, key->descriptor))
			return slot;
	}
}

static int index_members(struct class_body *body)
{
	size_t count = 4;

	while (count < 2 * body->members.count)
		count *= 2;
	body->slots = calloc(count, sizeof(*body->slots));
	body->slot_mask = (uint32_t)count - 1;
	for (uint32_t i = 0; body->slots && i < body->members.count; i++)
		*slot_of(body, &body->members.items[i]) =
			(body->members.items[i].hash & ~(uint32_t)INDEX_MASK) | (i + 1);
	return body->slots ? 0 : -ENOMEM;
}

static int read_members(struct class_body *body, const struct classfile *class,
			struct cursor *cursor)
{
	for (unsigned count = cursor_u16(cursor); count > 0 && !cursor->overrun; count--) {
		struct class_member *member = ARRAY_ADD(&body->members);
		uint16_t flags = cursor_u16(cursor);
		struct span own_name = classfile_text(class, cursor_u16(cursor));

		if (!member)
			return -ENOMEM;
		*member = class_member_key(own_name, classfile_text(class, cursor_u16(cursor)));
		member->flags = flags;
		member->is_virtual = !(flags & (ACC_PRIVATE | ACC_STATIC)) &&
				     is_method(member->descriptor) &&
				     !span_starts_with(own_name, "<");
		body->has_final_method |= member->is_virtual && (flags & ACC_FINAL);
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

		body->is_deprecated |= span_is(name, "Deprecated");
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
	return index_members(body);
}

void class_body_release(struct class_body *body)
{
	free(body->members.items);
	free(body->slots);
	*body = (struct class_body){ 0 };
}

const struct class_member *class_body_match(const struct class_body *body,
					    const struct class_member *key)
{
	uint32_t index = body->slots ? *slot_of(body, key) & INDEX_MASK : 0;

	return index > 0 ? &body->members.items[index - 1] : NULL;
}

const struct class_member *class_body_find(const struct class_body *body, struct span name,
					   struct span descriptor)
{
	const struct class_member key = class_member_key(name, descriptor);

	return class_body_match(body, &key);
}

bool class_list_has(const struct classfile *class, struct span list, struct span name)
{
	for (struct cursor cursor = cursor_be(list); cursor_left(&cursor) > 0;)
		if (span_equal(classfile_named(class, cursor_u16(&cursor), POOL_CLASS), name))
			return true;
	return false;
}
