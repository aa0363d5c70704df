/* A class name that is mangled as the JNI specification says demangles to itself. */
#include <ctype.h>

#include "base/text.h"
#include "format/mangle.h"
#include "unit.h"

/* Appends an identifier to both the name and the symbol. */
static void add_identifier(struct buffer *name, struct buffer *symbol)
{
	static const uint16_t units[] = { 'a', 'Z', '_', '$', 0xfc, 0x8cc7, '0', '1', '7' };

	for (uint32_t i = 0, size = 1 + random_below(5); i < size; i++) {
		uint16_t unit = units[random_below(ARRAY_SIZE(units) - (i == 0 ? 3 : 0))];

		utf8_append(name, unit);
		if (unit == '_')
			buffer_printf(symbol, "_1");
		else if (unit < 0x80 && isalnum(unit))
			buffer_append_byte(symbol, (uint8_t)unit);
		else
			buffer_printf(symbol, "_0%04x", unit);
	}
}

static void check_round_trip(void)
{
	static const char *const signatures[] = { "", "__", "__I", "___3BLjava_lang_String_2" };
	_cleanup_buffer_ struct buffer symbol = { 0 };
	_cleanup_buffer_ struct buffer method = { 0 };
	_cleanup_buffer_ struct buffer name = { 0 };
	_cleanup_buffer_ struct buffer got = { 0 };

	buffer_printf(&symbol, "Java_");
	for (uint32_t i = 0, parts = 1 + random_below(4); i < parts; i++) {
		if (i > 0)
			buffer_append_byte(&name, '.');
		add_identifier(&name, &symbol);
		buffer_append_byte(&symbol, '_');
	}
	add_identifier(&method, &symbol);
	buffer_printf(&symbol, "%s", signatures[random_below(ARRAY_SIZE(signatures))]);

	CHECK(demangle_jni(buffer_text(&symbol), &got));
	CHECK(span_equal(buffer_span(&got), buffer_span(&name)));
}

static void check_damaged(const char *sample, bool (*demangle)(const char *, struct buffer *))
{
	_cleanup_buffer_ struct buffer name = { 0 };
	_cleanup_free_ char *symbol = strdup(sample);

	CHECK(demangle(symbol, &name));
	mutate((uint8_t *)symbol, strlen(symbol));
	if (demangle(symbol, &name))
		CHECK(name.size > 0 && utf8_valid(buffer_span(&name)));
}

int main(void)
{
	for (int round = 0; round < 20000; round++) {
		check_round_trip();
		check_damaged("Java_p_Gr_000fc_1x_f__I", demangle_jni);
		check_damaged("_ZN1p8Gr__Ufc_6class$E", demangle_gcj);
		check_damaged("Lp/Foo;", demangle_aot);
	}
	return 0;
}
