/* What a finished image has, and what it still needs of the system that runs it. */
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "base/context.h"
#include "image/system-libraries.h"

/* A zeroed one is empty. */
struct image_report {
	char *launcher; /* from the image's top */
	uint64_t size;  /* of its files, in bytes */
	uint64_t archive_size;
	struct strings modules;
	struct system_libraries libraries; /* sorted, with those that they need in turn */
	struct strings data;               /* files and directories, such as those of fonts */
};

#define _cleanup_image_report_ _cleanup_(image_report_release)

/* REPORT has its launcher already. */
int image_report_make(const struct context *ctx, const char *top, struct image_report *report);
void image_report_release(struct image_report *report);
