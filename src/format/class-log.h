/* What -Xlog:class+load=debug writes of each class, with no decorations. */
#pragma once

#include "base/text.h"

/* The spans borrow from the log. */
struct logged_class {
	struct span name;   /* a.b.C */
	struct span source; /* a URL, or the words "shared objects file" */
	bool by_app_loader;
	/* Of the bytes that were parsed, after any agent. */
	uint64_t size;
	uint32_t crc;
};

/* The option that has the log written to PATH, for the caller to free. NULL is -ENOMEM. */
char *class_log_option(const char *path);
/* LOG starts as lines_of() the text. */
bool class_log_next(struct lines *log, struct logged_class *class);
