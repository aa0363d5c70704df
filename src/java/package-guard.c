#include "java/package-guard.h"

#include <strings.h>

#include "format/manifest.h"

/* The package's own section, which has that NAME, counts first. */
static int is_sealed(const struct code_source *source, struct span name, bool *sealed)
{
	_cleanup_buffer_ struct buffer value = { 0 };
	struct span manifest = buffer_span(&source->manifest);
	struct span section;

	if (!source->may_seal)
		return 0;
	if (manifest_section(manifest, name, &section) < 0)
		return -ENOMEM;
	if (!manifest_attribute(section, "Sealed", &value))
		manifest_attribute(manifest, "Sealed", &value);
	*sealed |= strcasecmp(buffer_text(&value), "true") == 0;
	return buffer_status(&value);
}

static struct digest signers_of(const struct parsed_class *class)
{
	return signatures_signers(&class->source->signatures, class->stored->name);
}

int package_guard_check(const struct parsed_class *first, const struct parsed_class *class,
			struct package_refusal *out)
{
	/* That of the package's section ends with the slash. The unnamed package has none. */
	size_t length = class_package(class->body.name).size;
	struct span name = span_slice(class->body.name, 0, length + 1);
	bool is_split = first->source != class->source;
	bool sealed = false;

	*out = (struct package_refusal){ .other = class->source };
	if (length > 0 && !signatures_cover_section(&class->source->signatures, name)) {
		out->why =
			"is a package whose section of the manifest was added after the jar was signed";
		return 0;
	}
	if (length > 0 && is_split &&
	    (is_sealed(first->source, name, &sealed) < 0 ||
	     is_sealed(class->source, name, &sealed) < 0))
		return -ENOMEM;
	out->other = first->source;
	if (sealed)
		out->why = "is a sealed package, and is split over two jars";
	else if (!digest_equal(signers_of(first), signers_of(class)))
		out->why = is_split ? "is a package that is split over jars with different signers"
				    : "is a package to which a class was added after it was signed";
	return 0;
}
