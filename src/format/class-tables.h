/* The tables of strings that a generated class fills as it is initialised, read with no JVM. */
#pragma once

#include "format/classfile.h"

/* TABLE.put(KEY, VALUE). An array of values gives a row for each. The spans are the class's. */
struct table_row {
	struct span table; /* the name of a static Map */
	struct span key;   /* empty for the constant ROOT */
	struct span value;
};

struct table_rows {
	struct table_row *items;
	size_t count;
	size_t capacity;
};

/* Adds the rows in the order in which the class puts them. The caller frees ITEMS. */
int class_tables_read(struct span bytes, struct table_rows *rows, struct cause *cause);
