#include "cli/print.h"

#include <inttypes.h>
#include <stdarg.h>

#include "base/text.h"

void print_row(const char *first, ...)
{
	va_list columns;

	print_text(stdout, first);
	va_start(columns, first);
	for (const char *column; (column = va_arg(columns, const char *));) {
		putchar('\t');
		print_text(stdout, column);
	}
	va_end(columns);
	putchar('\n');
}

/* Each item of the outermost array or object gets a line of its own. */
static void start_value(struct json *json, const char *key)
{
	if (json->need_comma)
		fputs(json->depth == 1 ? "," : ", ", stdout);
	if (json->depth == 1)
		fputs("\n  ", stdout);
	if (key) {
		print_json_text(stdout, key);
		fputs(": ", stdout);
	}
	json->need_comma = true;
}

void json_open(struct json *json, const char *key, char bracket)
{
	start_value(json, key);
	putchar(bracket);
	json->depth++;
	json->need_comma = false;
}

void json_close(struct json *json, char bracket)
{
	if (--json->depth == 0)
		printf("%s%c\n", json->need_comma ? "\n" : "", bracket);
	else
		putchar(bracket);
	json->need_comma = true;
}

void json_string(struct json *json, const char *key, const char *value)
{
	start_value(json, key);
	if (value)
		print_json_text(stdout, value);
	else
		fputs("null", stdout);
}

void json_number(struct json *json, const char *key, int64_t value)
{
	start_value(json, key);
	printf("%" PRId64, value);
}

void json_bool(struct json *json, const char *key, bool value)
{
	start_value(json, key);
	fputs(value ? "true" : "false", stdout);
}
