/* `jvmdb jlink --native`: links an image in this process, with no JVM. */
#pragma once

#include "link/native/options.h"
#include "link/request.h"

/*
 * The image appears whole or not at all. OUTPUT gets what jlink would print. Gives NOT_NATIVE if
 * the stock jlink might still do it.
 */
int native_link(const struct context *ctx, const struct link_request *request,
		struct buffer *output);
