#include "java/link-error.h"

#define JAVA_LANG "java/lang/"

const char *link_error_name(enum link_error error)
{
	static const char *const names[LINK_ERROR_COUNT] = {
		[LINK_OK] = "",
		[LINK_NO_CLASS] = "NoClassDefFoundError",
		[LINK_NO_FIELD] = "NoSuchFieldError",
		[LINK_NO_METHOD] = "NoSuchMethodError",
		[LINK_ILLEGAL_ACCESS] = "IllegalAccessError",
		[LINK_ABSTRACT_METHOD] = "AbstractMethodError",
		[LINK_INSTANTIATION] = "InstantiationError",
		[LINK_INCOMPATIBLE] = "IncompatibleClassChangeError",
		[LINK_VERIFY] = "VerifyError",
		[LINK_VERSION] = "UnsupportedClassVersionError",
		[LINK_FORMAT] = "ClassFormatError",
		[LINK_CIRCULARITY] = "ClassCircularityError",
		[LINK_NO_NATIVE] = "UnsatisfiedLinkError",
		[LINK_BOOTSTRAP] = "BootstrapMethodError",
		[LINK_SECURITY] = "SecurityException",
		[LINK_UNSUPPORTED] = "UnsupportedOperationException",
		[LINK_CAST] = "ClassCastException",
		[LINK_SERVICE] = "ServiceConfigurationError",
		[LINK_NO_MODULE] = "FindException",
		[LINK_RESOLUTION] = "ResolutionException",
		[LINK_LAYER] = "LayerInstantiationException",
		[LINK_UNKNOWN] = "-",
	};

	return names[error];
}

enum link_error link_error_of(struct span name)
{
	if (!span_starts_with(name, JAVA_LANG))
		return LINK_OK;
	for (enum link_error error = LINK_NO_CLASS; error <= LINK_UNSUPPORTED; error++)
		if (span_is(span_slice(name, strlen(JAVA_LANG), name.size), link_error_name(error)))
			return error;
	return LINK_OK;
}
