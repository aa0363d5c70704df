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

int class_body_index(struct class_body *body)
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

int class_body_list(struct class_body *body, struct class_list *list, struct span name)
{
	struct span *added = ARRAY_ADD(&body->names);

	if (!added)
		return -ENOMEM;
	*added = name;
	list->first = (uint32_t)body->names.count - ++list->count;
	return 0;
}

struct class_member *class_body_declare(struct class_body *body, uint16_t flags, struct span name,
					struct span descriptor)
{
	struct class_member *member = ARRAY_ADD(&body->members);

	if (!member)
		return NULL;
	*member = class_member_key(name, descriptor);
	member->flags = flags;
	member->is_virtual = !(flags & (ACC_PRIVATE | ACC_STATIC)) && is_method(descriptor) &&
			     !span_starts_with(name, "<");
	body->has_final_method |= member->is_virtual && (flags & ACC_FINAL);
	return member;
}

/* Takes a count, and that many indexes of classes. */
static int take_list(struct class_body *body, const struct classfile *class, struct cursor *cursor,
		     struct class_list *list)
{
	struct cursor indexes = cursor_be(cursor_take(cursor, 2U * cursor_u16(cursor)));

	list->count = 0;
	while (cursor_left(&indexes) > 0)
		if (class_body_list(body, list,
				    classfile_named(class, cursor_u16(&indexes), POOL_CLASS)) < 0)
			return -ENOMEM;
	return 0;
}

static int read_members(struct class_body *body, const struct classfile *class,
			struct cursor *cursor)
{
	for (unsigned count = cursor_u16(cursor); count > 0 && !cursor->overrun; count--) {
		uint16_t flags = cursor_u16(cursor);
		struct span own_name = classfile_text(class, cursor_u16(cursor));
		struct class_member *member = class_body_declare(
			body, flags, own_name, classfile_text(class, cursor_u16(cursor)));

		if (!member)
			return -ENOMEM;
		cursor->overrun |= member->name.size == 0 || member->descriptor.size == 0;
		for (unsigned left = cursor_u16(cursor); left > 0 && !cursor->overrun; left--) {
			struct span name = classfile_text(class, cursor_u16(cursor));
			struct cursor content = cursor_be(cursor_take(cursor, cursor_u32(cursor)));

			if (span_is(name, "Code"))
				member->code = content.bytes;
			else if (span_is(name, "Exceptions") &&
				 take_list(body, class, &content, &member->exceptions) < 0)
				return -ENOMEM;
			member->is_deprecated |= span_is(name, "Deprecated");
		}
	}
	return 0;
}

static int read_attributes(struct class_body *body, const struct classfile *class,
			   struct cursor *cursor)
{
	int r = 0;

	for (unsigned count = cursor_u16(cursor); r >= 0 && count > 0 && !cursor->overrun;
	     count--) {
		struct span name = classfile_text(class, cursor_u16(cursor));
		struct cursor content = cursor_be(cursor_take(cursor, cursor_u32(cursor)));

		body->is_deprecated |= span_is(name, "Deprecated");
		if (span_is(name, "BootstrapMethods")) {
			body->bootstraps = content.bytes;
		} else if (span_is(name, "NestHost") && body->release >= 11) {
			body->nest_host = classfile_named(class, cursor_u16(&content), POOL_CLASS);
		} else if (span_is(name, "NestMembers") && body->release >= 11) {
			r = take_list(body, class, &content, &body->nest_members);
		} else if (span_is(name, "PermittedSubclasses") && body->release >= 17) {
			body->is_sealed = true;
			r = take_list(body, class, &content, &body->permitted);
		}
	}
	return r;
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
	if (take_list(body, class, &cursor, &body->interfaces) < 0)
		return -ENOMEM;
	for (int list = 0; list < 2; list++)
		if (read_members(body, class, &cursor) < 0)
			return -ENOMEM;
	if (read_attributes(body, class, &cursor) < 0)
		return -ENOMEM;
	if (cursor.overrun || body->name.size == 0)
		return classfile_corrupt(cause);
	return class_body_index(body);
}

void class_body_release(struct class_body *body)
{
	free(body->members.items);
	free(body->names.items);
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

bool class_list_has(const struct class_body *body, struct class_list list, struct span name)
{
	for (size_t i = 0; i < list.count; i++)
		if (span_equal(class_list_at(body, list, i), name))
			return true;
	return false;
}
