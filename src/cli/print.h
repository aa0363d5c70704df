/* Results, as text or JSON on stdout. main() checks that it was all written. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "base/escape.h"

/* Prints one line of tab-separated names. The list ends with NULL. */
void print_row(const char *first, ...) __attribute__((sentinel));

/* A zeroed writer starts a document. KEY is NULL outside an object. */
struct json {
	unsigned depth;
	bool need_comma;
};

/* BRACKET is '{' or '[' to open, and '}' or ']' to close. */
void json_open(struct json *json, const char *key, char bracket);
void json_close(struct json *json, char bracket);
/* NULL prints as null. A byte that is not UTF-8 prints as \udcNN. */
void json_string(struct json *json, const char *key, const char *value);
void json_number(struct json *json, const char *key, int64_t value);
void json_bool(struct json *json, const char *key, bool value);
