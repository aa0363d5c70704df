#include "java/signatures.h"

#include <errno.h>

#include "format/manifest.h"
#include "format/signature-file.h"

struct manifest_entry {
	struct buffer sections; /* all that have its name, which a JVM digests as one */
	struct digest signers;
};

static int read_manifest(struct signatures *signatures, struct span rest)
{
	_cleanup_buffer_ struct buffer name = { 0 };

	for (manifest_take_section(&rest); rest.size > 0;) {
		struct span section = manifest_take_section(&rest);
		struct manifest_entry *entry;

		if (!manifest_attribute(section, "Name", &name))
			continue;
		entry = table_intern(&signatures->entries, buffer_span(&name), sizeof(*entry));
		if (entry)
			buffer_append(&entry->sections, section);
		if (!entry || entry->sections.failed)
			return -ENOMEM;
	}
	return buffer_status(&name);
}

static int check_section(struct signatures *signatures, struct span section, const char *suffix,
			 struct span signed_text)
{
	enum digest_match match;
	int r = section_match_digests(section, suffix, signed_text, &match);

	signatures->are_stale |= match == DIGEST_DIFFERS;
	return r;
}

/* The sum does not depend on the order of the signatures. */
static void add_signer(struct digest *sum, struct digest signer)
{
	for (size_t i = 0; i < sizeof(signer.bytes); i++)
		sum->bytes[i] = (uint8_t)(sum->bytes[i] + signer.bytes[i]);
}

/* Sections may be added to a signed manifest. Then each that was signed is compared by itself. */
int signatures_add(struct signatures *signatures, struct span manifest, struct span file,
		   struct span block)
{
	_cleanup_buffer_ struct buffer name = { 0 };
	const struct pkcs7 parsed = pkcs7_read(block);
	const struct digest signer = digest_of(parsed.certificates);
	const bool is_foreign = block_is_of_another_file(&parsed, file);
	const struct span head = manifest_take_section(&file);
	enum digest_match whole;
	int r = section_match_digests(head, "-Digest-Manifest", manifest, &whole);

	signatures->are_stale |= is_foreign;
	add_signer(&signatures->signers, signer);
	if (r >= 0 && signatures->entries.count == 0)
		r = read_manifest(signatures, manifest);
	if (r >= 0 && whole != DIGEST_AGREES)
		r = check_section(signatures, head, "-Digest-Manifest-Main-Attributes",
				  manifest_take_section(&manifest));
	while (r >= 0 && file.size > 0) {
		struct span section = manifest_take_section(&file);
		struct manifest_entry *entry;

		if (!manifest_attribute(section, "Name", &name))
			continue;
		entry = table_get(&signatures->entries, buffer_span(&name));
		if (entry)
			add_signer(&entry->signers, signer);
		if (whole != DIGEST_AGREES)
			r = check_section(signatures, section, "-Digest",
					  entry ? buffer_span(&entry->sections) : span_of(""));
	}
	return r < 0 ? r : buffer_status(&name);
}

bool signatures_cover(const struct signatures *signatures, struct span name)
{
	return !digest_equal(signatures_signers(signatures, name), (struct digest){ 0 });
}

int signatures_check_entry(const struct signatures *signatures, struct span name, struct span bytes,
			   bool *is_changed)
{
	const struct manifest_entry *entry = table_get(&signatures->entries, name);
	enum digest_match match = DIGEST_ABSENT;
	int r = 0;

	if (!signatures_cover(signatures, name))
		return 0;
	for (struct span rest = buffer_span(&entry->sections);
	     r >= 0 && match != DIGEST_DIFFERS && rest.size > 0;)
		r = section_match_digests(manifest_take_section(&rest), "-Digest", bytes, &match);
	*is_changed |= match == DIGEST_DIFFERS;
	return r;
}

struct digest signatures_signers(const struct signatures *signatures, struct span name)
{
	const struct manifest_entry *entry = table_get(&signatures->entries, name);

	return entry ? entry->signers : (struct digest){ 0 };
}

bool signatures_cover_section(const struct signatures *signatures, struct span name)
{
	const struct manifest_entry *entry = table_get(&signatures->entries, name);

	return !entry || digest_equal(entry->signers, signatures->signers);
}

static void drop_entry(void *entry)
{
	buffer_release(&((struct manifest_entry *)entry)->sections);
	free(entry);
}

void signatures_release(struct signatures *signatures)
{
	table_destroy(&signatures->entries, drop_entry);
}
