/* --tar and --oci. A helper writes them, so that no other command pays for loading libarchive. */
#pragma once

#include "image/app/program.h"
#include "image/report.h"

/* Fails now for what would fail once the image is made. PREFIX is where a layer has the tree. */
int layers_check(const struct context *ctx, const struct image_request *request,
		 const char *prefix);
/* Writes what was asked for of the finished tree at TOP. */
int layers_write(const struct image_request *request, const struct program *program,
		 const struct image_report *report, const char *top, const char *prefix);
