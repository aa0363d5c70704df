#include "jmods/module/layout.h"

enum operation {
	OPERATION_RESOURCE,
	OPERATION_ROW,
	OPERATION_TIME,
	OPERATION_SETTINGS,
};

static void append_operation(struct buffer *out, enum operation operation, uint64_t value)
{
	uint8_t bytes[VARINT_MAX];

	buffer_append(out,
		      (struct span){ bytes,
				     (size_t)(varint_put(bytes, value << 2 | operation) - bytes) });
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

static bool is_level(uint64_t value)
{
	return value >= 1 && value <= 9;
}

bool layout_next(struct layout_state *state, struct cursor *cursor, struct layout_item *item)
{
	while (cursor_left(cursor) > 0) {
		uint64_t number = cursor_varint(cursor, (UINT64_C(1) << 35) - 1);
		enum operation operation = (enum operation)(number & 3);
		uint64_t value = number >> 2;

		if (operation == OPERATION_SETTINGS)
			cursor->overrun |= !is_level(value / 16) || !is_level(value % 16);
		if (cursor->overrun)
			return false;
		if (operation == OPERATION_TIME) {
			state->time = (uint32_t)value;
		} else if (operation == OPERATION_SETTINGS) {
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
			return true;
		}
	}
	return false;
}
