#include "java/skeleton-encoder.h"

#include "java/services.h"

static struct span item_bytes(const struct dictionary *dictionary, size_t id)
{
	const struct dictionary_item *item = &dictionary->items.items[id];

	return span_slice(buffer_span(&dictionary->bytes), item->start, item->start + item->size);
}

/* The slot that has KEY, or the free one that would. */
static uint32_t *slot_of(const struct dictionary *dictionary, uint64_t hash, struct span key)
{
	for (size_t i = (size_t)hash;; i++) {
		uint32_t *slot = &dictionary->slots[i & (dictionary->slot_count - 1)];

		if (*slot == 0 || (dictionary->items.items[*slot - 1].hash == hash &&
				   span_equal(item_bytes(dictionary, *slot - 1), key)))
			return slot;
	}
}

static bool make_room(struct dictionary *dictionary)
{
	size_t count = MAX(1024, 4 * dictionary->slot_count);
	uint32_t *slots;

	if (2 * dictionary->items.count < dictionary->slot_count)
		return true;
	slots = calloc(count, sizeof(*slots));
	if (!slots)
		return false;
	free(dictionary->slots);
	dictionary->slots = slots;
	dictionary->slot_count = count;
	for (uint32_t id = 0; id < dictionary->items.count; id++)
		*slot_of(dictionary, dictionary->items.items[id].hash, item_bytes(dictionary, id)) =
			id + 1;
	return true;
}

/* Adds KEY, unless it is there and MUST_ADD is false. After a failure it gives any id. */
static uint32_t intern(struct class_encoder *encoder, struct dictionary *dictionary,
		       struct span key, bool must_add)
{
	uint64_t hash = span_hash(key);
	struct dictionary_item *item;
	uint32_t *slot;

	encoder->failed = encoder->failed || !make_room(dictionary);
	if (encoder->failed)
		return 0;
	slot = slot_of(dictionary, hash, key);
	if (*slot != 0 && !must_add)
		return *slot - 1;
	buffer_append(&dictionary->bytes, key);
	item = dictionary->bytes.failed ? NULL : ARRAY_ADD(&dictionary->items);
	encoder->failed = !item;
	if (!item)
		return 0;
	*item = (struct dictionary_item){ hash, (uint32_t)(dictionary->bytes.size - key.size),
					  .size = (uint32_t)key.size };
	*slot = (uint32_t)dictionary->items.count;
	return *slot - 1;
}

static uint32_t string_id(struct class_encoder *encoder, struct span text)
{
	return text.size > 0 ? intern(encoder, &encoder->strings, text, false) : 0;
}

/* Whether this is the first time that the class has that item. */
static bool is_first_in_class(struct class_encoder *encoder, struct dictionary *dictionary,
			      uint32_t id)
{
	bool is_first = !encoder->failed && dictionary->items.items[id].class != encoder->class;

	if (is_first)
		dictionary->items.items[id].class = encoder->class;
	return is_first;
}

void class_encoder_add_entry(struct class_encoder *encoder, struct span name)
{
	if (encoder->implied_count == 0)
		intern(encoder, &encoder->strings, span_of(""), true);
	intern(encoder, &encoder->strings, entry_stem(name), true);
	encoder->implied_count = encoder->strings.items.count;
}

static void put_string(struct class_encoder *encoder, struct span text)
{
	buffer_append_varint(encoder->stream,
			     id_encode(string_id(encoder, text), &encoder->highest));
}

static void put_list(struct class_encoder *encoder, const struct class_body *body,
		     struct class_list list)
{
	buffer_append_varint(encoder->stream, list.count);
	for (size_t i = 0; i < list.count; i++)
		put_string(encoder, class_list_at(body, list, i));
}

static void put_body(struct class_encoder *encoder, const struct class_body *body,
		     struct span entry)
{
	bool is_at_name = span_equal(body->name, entry_stem(entry));
	bool has_host = !span_equal(body->nest_host, body->name);

	put_string(encoder, body->super);
	put_list(encoder, body, body->interfaces);
	buffer_append_byte(encoder->stream, (uint8_t)((body->is_preview ? CLASS_IS_PREVIEW : 0) |
						      (body->is_sealed ? CLASS_IS_SEALED : 0) |
						      (is_at_name ? CLASS_IS_AT_ITS_NAME : 0) |
						      (has_host ? CLASS_HAS_HOST : 0)));
	buffer_append_varint(encoder->stream, body->release);
	buffer_append_le(encoder->stream, body->flags, 2);
	if (!is_at_name)
		put_string(encoder, body->name);
	if (has_host)
		put_string(encoder, body->nest_host);
	put_list(encoder, body, body->permitted);
	put_list(encoder, body, body->nest_members);
	buffer_append_varint(encoder->stream, body->members.count);
	for (size_t i = 0; i < body->members.count; i++) {
		const struct class_member *member = &body->members.items[i];

		buffer_append_varint(encoder->stream,
				     2U * member->flags + (member->exceptions.count > 0));
		put_string(encoder, member->name);
		put_string(encoder, member->descriptor);
		if (member->exceptions.count > 0)
			put_list(encoder, body, member->exceptions);
	}
}

/* A name keeps the first role that it is met in. */
static int put_name(void *data, struct span name)
{
	struct class_encoder *encoder = data;
	uint32_t id = string_id(encoder, name);

	if (encoder->role != NAME_TEXT && !is_first_in_class(encoder, &encoder->strings, id))
		return 0;
	buffer_append_varint(encoder->stream, 4 * id_encode(id, &encoder->highest) + encoder->role);
	if (encoder->role <= NAME_DESCRIBED && !encoder->failed)
		encoder->strings.items.items[id].is_named = true;
	return 0;
}

static int put_text(void *encoder, struct span text)
{
	return text_names_class(text) || services_may_need_text(text) ? put_name(encoder, text) : 0;
}

static void put_names(struct class_encoder *encoder, const struct class_data *class)
{
	struct cause cause;

	/* The body has been read, so the file is whole. */
	encoder->role = NAME_CONSTANT;
	class_refs_constants(&class->file, put_name, encoder);
	encoder->role = NAME_DESCRIBED;
	class_refs(&class->file, put_name, encoder, &cause);
	encoder->role = NAME_GENERIC;
	class_refs_signatures(&class->file, put_name, encoder, &cause);
	encoder->role = NAME_TEXT;
	class_data_texts(class, put_text, encoder);
}

static void define_use(struct class_encoder *encoder, const struct stored_use *use)
{
	struct buffer *table = &encoder->use_table;
	bool has_member = use->name || use->descriptor;
	bool has_other = use->other && use->other != use->owner;
	const struct {
		uint32_t id;
		bool is_written;
	} ids[] = { { use->owner, true },
		    { use->name, has_member },
		    { use->descriptor, has_member },
		    { use->other, has_other },
		    { use->constant, use->constant != 0 } };

	buffer_append_byte(table, (uint8_t)((use->in_interface ? USE_IN_INTERFACE : 0) |
					    (has_member ? USE_HAS_MEMBER : 0) |
					    (use->other == use->owner ? USE_OTHER_IS_OWNER : 0) |
					    (has_other ? USE_HAS_OTHER : 0) |
					    (use->constant ? USE_HAS_CONSTANT : 0) |
					    (use->caught ? USE_IS_CAUGHT : 0)));
	buffer_append_byte(table, use->kind);
	for (size_t i = 0; i < ARRAY_SIZE(ids); i++)
		if (ids[i].is_written)
			buffer_append_varint(table,
					     id_encode(ids[i].id, &encoder->highest_in_table));
	if (use->caught)
		buffer_append_le(table, use->caught, 2);
}

/* Nothing outside the class can break its use of its own fields, or of what is private to it. */
static bool is_internal(const struct class_body *body, const struct class_use *use)
{
	bool wants_static = use->kind == OP_GETSTATIC || use->kind == OP_PUTSTATIC ||
			    use->kind == OP_INVOKESTATIC;
	const struct class_member *member =
		span_equal(use->member.owner, body->name)
			? class_body_find(body, use->member.name, use->member.descriptor)
			: NULL;

	return member && (!is_method(member->descriptor) || (member->flags & ACC_PRIVATE)) &&
	       !(body->flags & ACC_INTERFACE) && !use->in_interface &&
	       (use->kind == USE_NONE || wants_static == ((member->flags & ACC_STATIC) != 0));
}

static void put_use(struct class_encoder *encoder, const struct class_use *use)
{
	bool is_constant = use->kind >= OP_GETSTATIC && use->kind != OP_NEW;
	struct stored_use stored = { .caught = use->caught, use->kind, use->in_interface };
	size_t count = encoder->uses.items.count;
	bool is_first = false;
	uint32_t id;

	if (is_constant && is_internal(encoder->body, use))
		return;
	stored.owner = string_id(encoder, use->member.owner);
	stored.name = string_id(encoder, use->member.name);
	stored.descriptor = string_id(encoder, use->member.descriptor);
	if (is_constant) {
		const uint32_t key[] = { stored.owner, stored.name, stored.descriptor };

		is_first = is_first_in_class(
			encoder, &encoder->members,
			intern(encoder, &encoder->members,
			       (struct span){ (const uint8_t *)key, sizeof(key) }, false));
	}
	if (use->kind == USE_NONE && !is_first)
		return;
	stored.other = string_id(encoder, use->other);
	if (member_loads_library(&use->member))
		stored.constant = string_id(encoder, use->constant);
	id = intern(encoder, &encoder->uses,
		    (struct span){ (const uint8_t *)&stored, sizeof(stored) }, false);
	if (encoder->uses.items.count > count)
		define_use(encoder, &stored);
	if (is_first_in_class(encoder, &encoder->uses, id))
		buffer_append_varint(encoder->stream,
				     2 * id_encode(id, &encoder->highest) + is_first);
}

static int put_unused(void *encoder, const struct member_ref *member)
{
	put_use(encoder, &(struct class_use){ .member = *member, .kind = USE_NONE });
	return 0;
}

/* The first byte says whether its code is damaged. */
static void put_uses(struct class_encoder *encoder, const struct class_data *class)
{
	struct class_uses *uses = &encoder->class_uses;
	struct cause cause;
	int r;

	uses->count = 0;
	r = class_data_uses(class, encoder->body, uses, &cause);
	encoder->failed |= r == -ENOMEM;
	buffer_append_byte(encoder->stream, r < 0);
	for (size_t i = 0; r >= 0 && i < uses->count; i++)
		put_use(encoder, &uses->items[i]);
	class_data_members(class, put_unused, encoder);
}

int class_encoder_add(struct class_encoder *encoder, struct span name, struct span bytes,
		      struct cause *cause)
{
	_cleanup_class_data_ struct class_data class = { 0 };
	_cleanup_class_body_ struct class_body body = { 0 };
	int r = classfile_open(&class.file, bytes, cause);

	if (r >= 0)
		r = class_body_read(&body, &class.file, cause);
	if (r < 0)
		return r;
	encoder->class ++;
	encoder->body = &body;
	for (int stream = 0; stream < STREAM_COUNT; stream++) {
		size_t start = encoder->streams[stream].size;

		encoder->stream = &encoder->streams[stream];
		encoder->highest = 0;
		if (stream == STREAM_BODY)
			put_body(encoder, &body, name);
		else if (stream == STREAM_NAMES)
			put_names(encoder, &class);
		else
			put_uses(encoder, &class);
		buffer_append_varint(&encoder->sizes[stream], encoder->stream->size - start);
	}
	encoder->body = NULL;
	return encoder->failed ? -ENOMEM : 0;
}

void class_encoder_mention(struct class_encoder *encoder, struct span name)
{
	uint32_t id = string_id(encoder, name);

	if (!encoder->failed)
		encoder->strings.items.items[id].is_named = true;
}

size_t class_encoder_size(const struct class_encoder *encoder)
{
	size_t size = encoder->strings.bytes.size + encoder->uses.bytes.size +
		      sizeof(struct dictionary_item) *
			      (encoder->strings.items.count + 2 * encoder->uses.items.count);

	for (int stream = 0; stream < STREAM_COUNT; stream++)
		size += encoder->streams[stream].size;
	return size;
}

static void append_checked(struct buffer *out, const struct buffer *part)
{
	buffer_append(out, buffer_span(part));
	out->failed |= part->failed;
}

int class_encoder_finish(const struct class_encoder *encoder, struct buffer *classes,
			 struct buffer *names)
{
	const struct dictionary *strings = &encoder->strings;

	if (encoder->failed)
		return -ENOMEM;
	buffer_append_varint(classes, strings->items.count - encoder->implied_count);
	for (size_t i = encoder->implied_count; i < strings->items.count; i++)
		buffer_append_varint(classes, strings->items.items[i].size);
	for (size_t i = encoder->implied_count; i < strings->items.count; i++)
		buffer_append(classes, item_bytes(strings, i));
	buffer_append_varint(classes, encoder->uses.items.count);
	append_checked(classes, &encoder->use_table);
	for (int stream = 0; stream < STREAM_COUNT; stream++) {
		buffer_append_varint(classes, encoder->sizes[stream].size);
		append_checked(classes, &encoder->sizes[stream]);
		append_checked(classes, &encoder->streams[stream]);
	}
	for (size_t i = 0; i < strings->items.count; i++)
		if (strings->items.items[i].is_named)
			buffer_append_le(names, strings->items.items[i].hash, 4);
	return classes->failed ? -ENOMEM : buffer_status(names);
}

static void dictionary_release(struct dictionary *dictionary)
{
	buffer_release(&dictionary->bytes);
	free(dictionary->items.items);
	free(dictionary->slots);
}

void class_encoder_release(struct class_encoder *encoder)
{
	dictionary_release(&encoder->strings);
	dictionary_release(&encoder->uses);
	dictionary_release(&encoder->members);
	buffer_release(&encoder->use_table);
	for (int stream = 0; stream < STREAM_COUNT; stream++) {
		buffer_release(&encoder->streams[stream]);
		buffer_release(&encoder->sizes[stream]);
	}
	free(encoder->class_uses.items);
}
