#include "cds/bind/hold.h"

#include "base/text.h"

/* HotSpot checks that a file which a manifest named is still missing. We have done that. */
#define NOWHERE "/dev/null/none"

/* Each binary digit of the number is a step that leads nowhere else. */
char *held_jar_name(size_t slot)
{
	_cleanup_buffer_ struct buffer steps = { 0 };

	for (; slot > 0; slot /= 2)
		buffer_append(&steps, span_of(slot % 2 ? "../fd/" : "./"));
	return steps.failed
		       ? NULL
		       : text_format(HELD_JAR_PREFIX "%s%d", buffer_text(&steps), HELD_ARCHIVE);
}

/*
 * An entry that is no jar of the application becomes like the one at FIRST_JAR, if there is one.
 * HotSpot compares none with the class path, since they all pass for a manifest's.
 */
static int plan(const struct jsa *jsa, const struct cds_record *record, size_t first_jar,
		struct jsa_edit *edits, struct strings *names)
{
	for (size_t i = 1; i < jsa->paths.count; i++) {
		const struct jsa_path *path = &jsa->paths.items[i];
		bool is_held = !path->missing && first_jar < record->slots.count;

		if (strings_take(names, is_held ? held_jar_name(i)
						: strdup(path->missing ? NOWHERE : path->name)) < 0)
			return -ENOMEM;
		edits[i] =
			(struct jsa_edit){ names->items[names->count - 1],
					   is_held && record->slots.items[i] == NO_JAR ? first_jar
										       : i,
					   .from_manifest = true, .unversioned = true };
	}
	return 0;
}

int hold_archive(const struct jsa *jsa, struct span classes, struct cds_archive *archive,
		 struct cause *cause)
{
	_cleanup_free_ struct jsa_edit *edits = calloc(jsa->paths.count, sizeof(*edits));
	_cleanup_strings_ struct strings names = { 0 };
	const struct cds_record *record = &archive->record;
	size_t first_jar = 0;
	int r;

	while (first_jar < record->slots.count && record->slots.items[first_jar] == NO_JAR)
		first_jar++;
	r = edits ? plan(jsa, record, first_jar, edits, &names) : -ENOMEM;
	/* The first pass tells how large the file will be. */
	if (r >= 0)
		r = jsa_rewrite(jsa, edits, NULL, &archive->bytes, cause);
	for (size_t i = 1; r >= 0 && i < jsa->paths.count; i++)
		if (starts_with(edits[i].name, HELD_JAR_PREFIX))
			edits[i].size = archive->bytes.size + classes.size;
	if (r >= 0)
		r = jsa_rewrite(jsa, edits, NULL, &archive->bytes, cause);
	if (r < 0)
		return r;
	buffer_append(&archive->bytes, classes);
	archive->record.archive_digest = digest_of(buffer_span(&archive->bytes));
	return buffer_status(&archive->bytes);
}
