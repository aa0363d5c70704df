/* An image as an OCI image layout, in four layers that change ever more often. */
#pragma once

#include "base/context.h"

struct oci_request {
	const char *top;
	const char *prefix; /* with no slash at either end */
	const char *output;
	const char *launcher; /* its place */
	const char *tag;
	char *const *words; /* those of oci-layout.h, and then NULL */
};

/* The layout appears whole or not at all, and one that is as it should be is not touched. */
int oci_write(const struct context *ctx, const struct oci_request *request);
