/* Reads the classes of a skeleton. */
#include "base/mutex.h"
#include "java/skeleton.h"

/* One of a class's streams, or the table of uses. */
struct id_reader {
	const struct skeleton *skeleton;
	struct cursor cursor;
	uint64_t highest;
};

static struct id_reader reader_of(const struct skeleton_class *class, enum class_stream stream)
{
	return (struct id_reader){ class->skeleton, .cursor = cursor_le(class->streams[stream]) };
}

static uint32_t checked_id(struct id_reader *reader, uint64_t code, size_t count)
{
	uint64_t id = id_decode(code, &reader->highest);

	reader->cursor.overrun |= id >= count;
	return id < count ? (uint32_t)id : 0;
}

static uint32_t take_id(struct id_reader *reader)
{
	return checked_id(reader, cursor_varint(&reader->cursor, UINT64_MAX),
			  reader->skeleton->string_count);
}

static struct span take_string(struct id_reader *reader)
{
	return reader->skeleton->strings[take_id(reader)];
}

static size_t take_count(struct cursor *cursor)
{
	return (size_t)cursor_varint(cursor, cursor_left(cursor));
}

static bool has_more(const struct cursor *cursor)
{
	return cursor_left(cursor) > 0 && !cursor->overrun;
}

/* The empty string is first, and then come the names of the entries, less any ".class". */
static int take_strings(struct skeleton *skeleton, struct cursor *cursor)
{
	size_t first = 1 + skeleton->entries.count;

	skeleton->string_count = first + take_count(cursor);
	skeleton->strings = malloc(skeleton->string_count * sizeof(*skeleton->strings));
	if (!skeleton->strings)
		return -ENOMEM;
	skeleton->strings[0] = span_of("");
	for (size_t i = 1; i < first; i++)
		skeleton->strings[i] = entry_stem(skeleton->entries.items[i - 1].stored.name);
	for (size_t i = first; i < skeleton->string_count; i++)
		skeleton->strings[i].size = take_count(cursor);
	for (size_t i = first; i < skeleton->string_count; i++)
		skeleton->strings[i] = cursor_take(cursor, skeleton->strings[i].size);
	return 0;
}

/* One more is left zeroed, for an id that is out of range. */
static int take_uses(struct skeleton *skeleton, struct id_reader *reader)
{
	skeleton->use_count = take_count(&reader->cursor);
	skeleton->uses = calloc(skeleton->use_count + 1, sizeof(*skeleton->uses));
	for (size_t i = 0; skeleton->uses && i < skeleton->use_count; i++) {
		struct stored_use *use = &skeleton->uses[i];
		uint8_t parts = cursor_u8(&reader->cursor);

		use->kind = cursor_u8(&reader->cursor);
		use->in_interface = (parts & USE_IN_INTERFACE) != 0;
		use->owner = take_id(reader);
		use->name = parts & USE_HAS_MEMBER ? take_id(reader) : 0;
		use->descriptor = parts & USE_HAS_MEMBER ? take_id(reader) : 0;
		use->other = parts & USE_OTHER_IS_OWNER ? use->owner
			     : parts & USE_HAS_OTHER    ? take_id(reader)
							: 0;
		use->constant = parts & USE_HAS_CONSTANT ? take_id(reader) : 0;
		use->caught = parts & USE_IS_CAUGHT ? cursor_u16(&reader->cursor) : 0;
	}
	return skeleton->uses ? 0 : -ENOMEM;
}

static int take_streams(struct skeleton *skeleton, struct cursor *cursor)
{
	size_t count = skeleton->entries.count;

	skeleton->records = calloc(count + 1, sizeof(*skeleton->records));
	for (int stream = 0; skeleton->records && stream < STREAM_COUNT; stream++) {
		struct cursor sizes = cursor_le(cursor_take(cursor, take_count(cursor)));

		for (size_t i = 0; i <= count; i++) {
			skeleton->records[i].starts[stream] = (uint32_t)cursor->position;
			if (i < count && skeleton->entries.items[i].form == ENTRY_CLASS)
				cursor_take(cursor, cursor_varint(&sizes, SECTION_MAX_SIZE));
		}
		cursor->overrun |= sizes.overrun;
	}
	return skeleton->records ? 0 : -ENOMEM;
}

static int read_classes(struct skeleton *skeleton, struct cause *cause)
{
	struct id_reader reader = { .skeleton = skeleton };
	int r = skeleton_expand(skeleton->source, SECTION_CLASSES, &skeleton->classes, cause);

	if (r < 0)
		return r;
	reader.cursor = cursor_le(buffer_span(&skeleton->classes));
	if (take_strings(skeleton, &reader.cursor) < 0 || take_uses(skeleton, &reader) < 0 ||
	    take_streams(skeleton, &reader.cursor) < 0)
		return -ENOMEM;
	return reader.cursor.overrun ? skeleton_damaged(cause) : 0;
}

static int expand_once(struct skeleton *skeleton, struct cause *cause)
{
	int r;

	LOCK_SCOPE(&skeleton->mutex);
	r = skeleton->is_expanded ? 0 : read_classes(skeleton, cause);
	if (r < 0)
		skeleton_forget(skeleton);
	skeleton->is_expanded = r >= 0;
	return r;
}

int skeleton_class_open(struct skeleton *skeleton, const struct zip_entry *stored,
			struct skeleton_class *class, struct cause *cause)
{
	const struct skeleton_entry *entry = &skeleton->entries.items[stored->offset];
	int r;

	if (entry->form == ENTRY_DAMAGED)
		return cause_set(cause, -EBADMSG, "%.*s", SPAN_ARGS(entry->content));
	r = entry->form != ENTRY_CLASS ? skeleton_damaged(cause)
	    : skeleton->is_expanded    ? 0
				       : expand_once(skeleton, cause);
	if (r < 0)
		return r;
	class->skeleton = skeleton;
	class->entry_stem = entry_stem(stored->name);
	for (int stream = 0; stream < STREAM_COUNT; stream++)
		class->streams[stream] =
			span_slice(buffer_span(&skeleton->classes),
				   skeleton->records[stored->offset].starts[stream],
				   skeleton->records[stored->offset + 1].starts[stream]);
	return 0;
}

static int take_list(struct id_reader *reader, struct class_body *body, struct class_list *list)
{
	for (size_t left = take_count(&reader->cursor); left > 0 && !reader->cursor.overrun; left--)
		if (class_body_list(body, list, take_string(reader)) < 0)
			return -ENOMEM;
	return 0;
}

static int take_members(struct id_reader *reader, struct class_body *body)
{
	size_t count = (size_t)cursor_varint(&reader->cursor, 2 * UINT16_MAX);

	for (; count > 0 && !reader->cursor.overrun; count--) {
		uint64_t flags = cursor_varint(&reader->cursor, 2 * UINT16_MAX + 1);
		struct span name = take_string(reader);
		struct class_member *member =
			class_body_declare(body, (uint16_t)(flags / 2), name, take_string(reader));

		if (!member || ((flags & 1) && take_list(reader, body, &member->exceptions) < 0))
			return -ENOMEM;
	}
	return 0;
}

int skeleton_class_body(const struct skeleton_class *class, struct class_body *body,
			struct cause *cause)
{
	struct id_reader reader = reader_of(class, STREAM_BODY);
	uint8_t marks;

	body->super = take_string(&reader);
	if (take_list(&reader, body, &body->interfaces) < 0)
		return -ENOMEM;
	marks = cursor_u8(&reader.cursor);
	body->is_preview = marks & CLASS_IS_PREVIEW;
	body->is_sealed = marks & CLASS_IS_SEALED;
	body->release = (unsigned)cursor_varint(&reader.cursor, UINT16_MAX);
	body->flags = cursor_u16(&reader.cursor);
	body->name = marks & CLASS_IS_AT_ITS_NAME ? class->entry_stem : take_string(&reader);
	body->nest_host = marks & CLASS_HAS_HOST ? take_string(&reader) : body->name;
	if (take_list(&reader, body, &body->permitted) < 0 ||
	    take_list(&reader, body, &body->nest_members) < 0 || take_members(&reader, body) < 0)
		return -ENOMEM;
	return reader.cursor.overrun ? skeleton_damaged(cause) : class_body_index(body);
}

int skeleton_class_parents(const struct skeleton_class *class, class_ref_fn *visit, void *data)
{
	struct id_reader reader = reader_of(class, STREAM_BODY);
	int r = visit(data, take_string(&reader));

	for (size_t left = take_count(&reader.cursor); r >= 0 && left > 0; left--)
		r = visit(data, take_string(&reader));
	return r;
}

int skeleton_class_names(const struct skeleton_class *class, enum name_role first,
			 enum name_role last, class_ref_fn *visit, void *data)
{
	struct id_reader reader = reader_of(class, STREAM_NAMES);
	int r = 0;

	while (r >= 0 && has_more(&reader.cursor)) {
		uint64_t code = cursor_varint(&reader.cursor, UINT64_MAX);
		uint32_t id = checked_id(&reader, code / 4, class->skeleton->string_count);

		if (code % 4 >= first && code % 4 <= last)
			r = visit(data, class->skeleton->strings[id]);
	}
	return r;
}

/* *IS_FIRST tells whether it is the class's first use of a member's constant. */
static struct class_use take_use(struct id_reader *reader, bool *is_first)
{
	const struct span *strings = reader->skeleton->strings;
	uint64_t code = cursor_varint(&reader->cursor, UINT64_MAX);
	const struct stored_use *use =
		&reader->skeleton->uses[checked_id(reader, code / 2, reader->skeleton->use_count)];

	*is_first = code & 1;
	return (struct class_use){
		{ strings[use->owner], strings[use->name], strings[use->descriptor] },
		strings[use->other],
		strings[use->constant],
		use->caught,
		use->kind,
		use->in_interface,
	};
}

int skeleton_class_members(const struct skeleton_class *class, member_ref_fn *visit, void *data)
{
	struct id_reader reader = reader_of(class, STREAM_USES);
	int r = 0;

	cursor_u8(&reader.cursor);
	while (r >= 0 && has_more(&reader.cursor)) {
		bool is_first;
		struct class_use use = take_use(&reader, &is_first);

		if (is_first)
			r = visit(data, &use.member);
	}
	return r;
}

int skeleton_class_uses(const struct skeleton_class *class, struct class_uses *uses,
			struct cause *cause)
{
	struct id_reader reader = reader_of(class, STREAM_USES);

	if (cursor_u8(&reader.cursor))
		return classfile_corrupt(cause);
	while (has_more(&reader.cursor)) {
		bool is_first;
		struct class_use use = take_use(&reader, &is_first);
		struct class_use *added = use.kind == USE_NONE ? &use : ARRAY_ADD(uses);

		if (!added)
			return -ENOMEM;
		*added = use;
	}
	return reader.cursor.overrun ? skeleton_damaged(cause) : 0;
}
