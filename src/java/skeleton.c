#include "java/skeleton.h"

#include "base/text.h"
#include "format/delta.h"

int skeleton_damaged(struct cause *cause)
{
	return cause_set(cause, -EBADMSG, "what the repository's database keeps of it is damaged");
}

int skeleton_read_summary(const struct skeleton_source *source, struct buffer *bytes,
			  struct skeleton_summary *summary, struct cause *cause)
{
	int r = source->read(source, SECTION_SUMMARY, bytes, cause);
	struct cursor cursor = cursor_le(buffer_span(bytes));

	summary->traits = cursor_u8(&cursor);
	summary->names = cursor_take(&cursor, cursor_left(&cursor) & ~(size_t)3);
	return r;
}

static int take_exports(struct cursor *cursor, struct jni_exports *exports)
{
	exports->has_on_load = cursor_u8(cursor);
	for (uint64_t left = cursor_varint(cursor, cursor_left(cursor));
	     left > 0 && !cursor->overrun; left--)
		if (strings_add(&exports->symbols, cursor_string(cursor)) < 0)
			return -ENOMEM;
	return 0;
}

static int take_parts(struct cursor *cursor, struct skeleton *skeleton)
{
	for (uint64_t left = cursor_varint(cursor, cursor_left(cursor));
	     left > 0 && !cursor->overrun; left--) {
		struct skeleton_part *part = ARRAY_ADD(&skeleton->parts);
		struct span digest;

		if (!part)
			return -ENOMEM;
		part->name = cursor_string(cursor);
		part->folder = cursor_string(cursor);
		part->damage = cursor_string(cursor);
		digest = cursor_take(cursor, sizeof(part->digest));
		memcpy(part->digest.bytes, digest.data, digest.size);
		part->end = (size_t)cursor_varint(cursor, skeleton->entries.count);
		part->first = (size_t)cursor_varint(cursor, part->end);
	}
	return 0;
}

/* Each name is the start of the one before it, and then its own bytes. */
static int take_entry_names(struct cursor *cursor, struct skeleton *skeleton)
{
	size_t count = (size_t)cursor_varint(cursor, cursor_left(cursor) / 8);
	size_t room = (size_t)cursor_varint(cursor, SECTION_MAX_SIZE);
	uint8_t *end = buffer_extend(&skeleton->entry_names, room);
	struct span last = span_of("");

	skeleton->entries.items = calloc(count + 1, sizeof(*skeleton->entries.items));
	if (!end || !skeleton->entries.items)
		return -ENOMEM;
	for (size_t i = 0; i < count && !cursor->overrun; i++) {
		size_t shared = (size_t)cursor_varint(cursor, MIN(last.size, room));
		struct span own = cursor_take(cursor, cursor_varint(cursor, room - shared));
		struct span name = { end, shared + own.size };

		end = mempcpy(mempcpy(end, last.data, shared), own.data, own.size);
		room -= name.size;
		skeleton->entries.items[skeleton->entries.count++].stored.name = last = name;
	}
	return 0;
}

static void take_entries(struct cursor *cursor, struct skeleton *skeleton)
{
	for (size_t i = 0; i < skeleton->entries.count; i++) {
		struct skeleton_entry *entry = &skeleton->entries.items[i];
		uint8_t form = cursor_u8(cursor);

		entry->form = form % ENTRY_FORM_COUNT;
		entry->is_tampered = form & ENTRY_TAMPERED;
		entry->stored.offset = i;
		entry->stored.size = cursor_varint(cursor, UINT64_MAX);
		entry->stored.crc = cursor_u32(cursor);
		if (entry->form == ENTRY_KEPT || entry->form == ENTRY_DAMAGED)
			entry->content = cursor_take(cursor, cursor_varint(cursor, SIZE_MAX));
	}
}

static int read_listing(struct skeleton *skeleton, struct cause *cause)
{
	struct cursor cursor = cursor_le(buffer_span(&skeleton->listing));
	const char *damage = cursor_string(&cursor);

	if (*damage)
		return cause_set(cause, -EBADMSG, "%s", damage);
	if (take_entry_names(&cursor, skeleton) < 0)
		return -ENOMEM;
	take_entries(&cursor, skeleton);
	if (take_parts(&cursor, skeleton) < 0 || take_exports(&cursor, &skeleton->exports) < 0 ||
	    take_exports(&cursor, &skeleton->embedded) < 0)
		return -ENOMEM;
	return cursor.overrun ? skeleton_damaged(cause) : 0;
}

int skeleton_open(const struct skeleton_source *source, struct skeleton **out, struct cause *cause)
{
	_cleanup_(skeleton_freep) struct skeleton *skeleton = malloc(sizeof(*skeleton));
	int r;

	if (!skeleton)
		return -ENOMEM;
	*skeleton = (struct skeleton){ source, .mutex = PTHREAD_MUTEX_INITIALIZER };
	r = skeleton_expand(source, SECTION_LISTING, &skeleton->listing, cause);
	if (r >= 0)
		r = read_listing(skeleton, cause);
	if (r >= 0)
		*out = TAKE_PTR(skeleton);
	return r;
}

int skeleton_expand(const struct skeleton_source *source, enum skeleton_section section,
		    struct buffer *out, struct cause *cause)
{
	_cleanup_buffer_ struct buffer frame = { 0 };
	int r = source->read(source, section, &frame, cause);

	if (r < 0)
		return r;
	r = delta_decode(span_of(""), buffer_span(&frame), SECTION_MAX_SIZE, out);
	return r == -EBADMSG ? skeleton_damaged(cause) : r;
}

void skeleton_forget(struct skeleton *skeleton)
{
	skeleton->is_expanded = false;
	buffer_release(&skeleton->classes);
	free(TAKE_PTR(skeleton->strings));
	free(TAKE_PTR(skeleton->uses));
	free(TAKE_PTR(skeleton->records));
}

void skeleton_free(struct skeleton *skeleton)
{
	skeleton_forget(skeleton);
	strings_release(&skeleton->exports.symbols);
	strings_release(&skeleton->embedded.symbols);
	free(skeleton->parts.items);
	free(skeleton->entries.items);
	buffer_release(&skeleton->entry_names);
	buffer_release(&skeleton->listing);
	free(skeleton);
}

int skeleton_read(const struct skeleton *skeleton, const struct zip_entry *stored,
		  struct buffer *out, struct cause *cause)
{
	const struct skeleton_entry *entry = &skeleton->entries.items[stored->offset];

	if (entry->form == ENTRY_DAMAGED)
		return cause_set(cause, -EBADMSG, "%.*s", SPAN_ARGS(entry->content));
	if (entry->form != ENTRY_KEPT)
		return cause_set(cause, -ENODATA, "a repository's database does not keep %.*s",
				 SPAN_ARGS(stored->name));
	buffer_truncate(out, 0);
	buffer_append(out, entry->content);
	return buffer_status(out);
}
