#include "format/runtime-link.h"

#include <errno.h>

enum {
	CHANGES_MAGIC = 0xabba,
	SHA512_DIGITS = 128,
};

bool runtime_link_next_file(struct cursor *cursor, struct linked_file *file)
{
	struct span line = { 0 };
	struct span is_link, detail;

	while (line.size == 0 && cursor->bytes.size > 0)
		line = span_trim(span_split(&cursor->bytes, '\n'));
	if (line.size == 0)
		return false;

	span_split(&line, '|'); /* the section, which the path tells too */
	is_link = span_split(&line, '|');
	detail = span_split(&line, '|');
	if (span_is(is_link, "1"))
		*file = (struct linked_file){ .path = line, .target = detail };
	else if (span_is(is_link, "0") && detail.size == SHA512_DIGITS)
		*file = (struct linked_file){ .path = line, .sha512 = detail, .target = line };
	else
		cursor->overrun = true;
	return !cursor->overrun;
}

bool runtime_link_next_change(struct cursor *cursor, struct link_change *change)
{
	uint16_t kind;

	if (cursor->position == 0) {
		if (cursor_u32(cursor) != CHANGES_MAGIC)
			cursor->overrun = true;
		cursor_u32(cursor); /* the count */
	}
	if (cursor->overrun || cursor_left(cursor) == 0)
		return false;

	kind = cursor_u16(cursor);
	change->name = cursor_take(cursor, cursor_u32(cursor));
	change->original = cursor_take(cursor, cursor_u32(cursor));
	cursor->overrun |= kind < LINK_ADDED || kind > LINK_MODIFIED;

	change->kind = (enum link_change_kind)kind;
	span_split(&change->name, '/');
	span_split(&change->name, '/'); /* the module */
	return !cursor->overrun;
}
