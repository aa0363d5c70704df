#include "java/package-guard.h"

#include <strings.h>

#include "format/manifest.h"

/* The package's own section counts first. */
static int is_sealed(const struct code_source *source, struct span package, bool *sealed)
{
	_cleanup_buffer_ struct buffer name = { 0 };
	_cleanup_buffer_ struct buffer value = { 0 };
	struct span manifest = buffer_span(&source->manifest);
	struct span section;

	if (!source->may_seal || package.size == 0)
		return 0;
	buffer_printf(&name, "%.*s/", SPAN_ARGS(package));
	if (name.failed || manifest_section(manifest, buffer_span(&name), &section) < 0)
		return -ENOMEM;
	if (!manifest_attribute(section, "Sealed", &value))
		manifest_attribute(manifest, "Sealed", &value);
	*sealed |= strcasecmp(buffer_text(&value), "true") == 0;
	return buffer_status(&value);
}

int package_guard_check(const struct code_source *one, const struct code_source *other,
			struct span package, const char **why)
{
	bool sealed = false;

	*why = NULL;
	if (one == other)
		return 0;
	if (is_sealed(one, package, &sealed) < 0 || is_sealed(other, package, &sealed) < 0)
		return -ENOMEM;
	if (sealed)
		*why = "is a sealed package, and is split over two jars";
	else if (!digest_equal(one->signers, other->signers))
		*why = "is a package that is split over jars with different signers";
	return 0;
}
