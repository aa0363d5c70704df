/* Copies a JDK's package with a record in place of its jmods. Only the helper links this. */
#pragma once

#include "jmods/record/recorder.h"

struct repack_request {
	const char *input;
	const char *output;  /* it may be the input */
	struct strings with; /* packages that hold the rest of the JDK */
	const char *root;    /* a tree that does, or NULL */
	const char *rules;   /* these two are as for install_open() */
	struct strings whole;
	enum record_mode mode;
	bool wrap;
};

int jmods_repack(const struct context *ctx, const struct repack_request *request);
