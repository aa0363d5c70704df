#include "format/runtime-link.h"

#include <errno.h>

enum {
	CHANGES_MAGIC = 0xabba,
	SHA512_DIGITS = 128,
};

int runtime_link_next_file(struct span *rest, struct linked_file *file)
{
	struct span line = { 0 };
	struct span is_link, detail;

	while (line.size == 0 && rest->size > 0)
		line = span_trim(span_split(rest, '\n'));
	if (line.size == 0)
		return 0;

	span_split(&line, '|'); /* the section, which the path tells too */
	is_link = span_split(&line, '|');
	detail = span_split(&line, '|');
	if (span_is(is_link, "1"))
		*file = (struct linked_file){ .path = line, .target = detail };
	else if (span_is(is_link, "0") && detail.size == SHA512_DIGITS)
		*file = (struct linked_file){ .path = line, .sha512 = detail, .target = line };
	else
		return -EBADMSG;
	return 1;
}

int runtime_link_next_change(struct cursor *cursor, struct link_change *change)
{
	uint16_t kind;

	if (cursor->position == 0) {
		if (cursor_u32(cursor) != CHANGES_MAGIC)
			return -EBADMSG;
		cursor_u32(cursor); /* the count */
	}
	if (cursor_left(cursor) == 0)
		return cursor->overrun ? -EBADMSG : 0;

	kind = cursor_u16(cursor);
	change->name = cursor_take(cursor, cursor_u32(cursor));
	change->original = cursor_take(cursor, cursor_u32(cursor));
	if (cursor->overrun || kind < LINK_ADDED || kind > LINK_MODIFIED)
		return -EBADMSG;

	change->kind = (enum link_change_kind)kind;
	span_split(&change->name, '/');
	span_split(&change->name, '/'); /* the module */
	return 1;
}
