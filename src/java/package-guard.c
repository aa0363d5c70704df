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

static struct digest signers_of(const struct parsed_class *class)
{
	return signatures_signers(&class->source->signatures, class->entry_name);
}

int package_guard_check(const struct parsed_class *one, const struct parsed_class *other,
			struct span package, const char **why)
{
	bool is_split = one->source != other->source;
	bool sealed = false;

	*why = NULL;
	if (is_split && (is_sealed(one->source, package, &sealed) < 0 ||
			 is_sealed(other->source, package, &sealed) < 0))
		return -ENOMEM;
	if (sealed)
		*why = "is a sealed package, and is split over two jars";
	else if (!digest_equal(signers_of(one), signers_of(other)))
		*why = is_split ? "is a package that is split over jars with different signers"
				: "is a package to which a class was added after it was signed";
	return 0;
}

int package_guard_check_section(const struct code_source *source, struct span package,
				const char **why)
{
	_cleanup_buffer_ struct buffer name = { 0 };

	*why = NULL;
	if (source->signatures.entries.count == 0 || package.size == 0)
		return 0;
	buffer_printf(&name, "%.*s/", SPAN_ARGS(package));
	if (!signatures_cover_section(&source->signatures, buffer_span(&name)))
		*why = "is a package whose section of the manifest was added after the jar was signed";
	return buffer_status(&name);
}
