/* A shared library that was checked against its record and opened. */
#pragma once

#include "classdb/read/reader.h"

struct class_symbol {
	char *class;
	char *symbol;
};

struct loaded {
	const struct recorded_file *record;
	void *handle;
	ARRAY(struct class_symbol) symbols; /* gcj's, by class */
};

#define _cleanup_loaded_ _cleanup_(loaded_release)

int loaded_open(const struct context *ctx, const struct recorded_file *record,
		struct loaded *loaded);
/* The address of the class$ of CLASS, or NULL. */
void *loaded_class(const struct loaded *loaded, const char *class);
/* The library itself stays in memory. */
void loaded_release(struct loaded *loaded);
