#include "jmods/module/layout.h"

#include <errno.h>

enum operation {
	OPERATION_RESOURCE,
	OPERATION_ROW,
	OPERATION_TIME,
	OPERATION_SETTINGS,
};

static void append_operation(struct buffer *out, enum operation operation, uint64_t value)
{
	for (value = value << 2 | operation; value >= 0x80; value >>= 7)
		buffer_append_byte(out, (uint8_t)(value | 0x80));
	buffer_append_byte(out, (uint8_t)value);
}

void layout_append(struct layout_state *state, struct buffer *out, const struct layout_item *item)
{
	if (item->time != state->time)
		append_operation(out, OPERATION_TIME, item->time);
	if (!deflate_settings_equal(item->settings, state->settings))
		append_operation(out, OPERATION_SETTINGS,
				 16U * item->settings.level + item->settings.memory_level);
	state->time = item->time;
	state->settings = item->settings;

	if (!item->in_image) {
		append_operation(out, OPERATION_ROW, 0);
		return;
	}
	append_operation(out, OPERATION_RESOURCE,
			 item->index >= state->next_index
				 ? 2 * (uint64_t)(item->index - state->next_index)
				 : 2 * (uint64_t)(state->next_index - item->index) - 1);
	state->next_index = item->index + 1;
}

static uint64_t read_number(struct cursor *cursor)
{
	uint64_t value = 0;

	for (unsigned shift = 0; shift < 35; shift += 7) {
		uint8_t byte = cursor_u8(cursor);

		value |= (uint64_t)(byte & 0x7f) << shift;
		if (byte < 0x80)
			return value;
	}
	cursor->overrun = true;
	return 0;
}

static bool is_level(uint64_t value)
{
	return value >= 1 && value <= 9;
}

int layout_next(struct layout_state *state, struct cursor *cursor, struct layout_item *item)
{
	while (cursor_left(cursor) > 0) {
		uint64_t number = read_number(cursor);
		enum operation operation = (enum operation)(number & 3);
		uint64_t value = number >> 2;

		if (cursor->overrun)
			return -EBADMSG;
		if (operation == OPERATION_TIME) {
			state->time = (uint32_t)value;
		} else if (operation == OPERATION_SETTINGS) {
			if (!is_level(value / 16) || !is_level(value % 16))
				return -EBADMSG;
			state->settings = (struct deflate_settings){ (uint8_t)(value / 16),
								     (uint8_t)(value % 16) };
		} else {
			*item = (struct layout_item){ 0, state->time, state->settings,
						      operation == OPERATION_RESOURCE };
			if (item->in_image) {
				item->index = value % 2 == 0
						      ? state->next_index + (size_t)(value / 2)
						      : state->next_index - (size_t)(value / 2) - 1;
				state->next_index = item->index + 1;
			}
			return 1;
		}
	}
	return 0;
}
