/* What a JVM throws when classes, or modules, do not fit together. */
#pragma once

#include "base/buffer.h"

enum link_error {
	LINK_OK,
	LINK_NO_CLASS,
	LINK_NO_FIELD,
	LINK_NO_METHOD,
	LINK_ILLEGAL_ACCESS,
	LINK_ABSTRACT_METHOD,
	LINK_INSTANTIATION,
	LINK_INCOMPATIBLE,
	LINK_VERIFY,
	LINK_VERSION,
	LINK_FORMAT,
	LINK_CIRCULARITY,
	LINK_NO_NATIVE,
	LINK_BOOTSTRAP,
	LINK_SECURITY,
	LINK_UNSUPPORTED,
	LINK_CAST,
	LINK_SERVICE,
	LINK_NO_MODULE,
	LINK_RESOLUTION,
	LINK_LAYER,
	LINK_UNKNOWN, /* only a run tells, or no JVM starts */
	LINK_ERROR_COUNT,
};

/* The simple name of its class, such as NoSuchMethodError. */
const char *link_error_name(enum link_error error);
/* The one whose class is NAME, as java/lang/C; or LINK_OK. */
enum link_error link_error_of(struct span name);
