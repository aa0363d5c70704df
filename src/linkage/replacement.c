#include "linkage/replacement.h"

#include "base/text.h"
#include "linkage/path-files.h"

static int open_jars(struct libraries *libraries, struct replacement *replacement)
{
	struct code_source *jar;
	struct cause cause;
	int r = libraries_jar(libraries, replacement->old, &replacement->old_jar);

	if (r < 0)
		return r;
	r = subject_open(libraries, replacement->new.path, SUBJECT_CODE, &replacement->new_subject,
			 &cause);
	if (r < 0)
		return log_cause(libraries->ctx, r, replacement->new.path, &cause);
	replacement->new_jar = jar = replacement->new_subject.parts.items[0];
	free(jar->real);
	jar->real = strdup(replacement->old_jar->real);
	return jar->real ? 0 : -ENOMEM;
}

int replacements_add(struct replacements *replacements, struct libraries *libraries,
		     const char *old, const char *new)
{
	struct replacement *added = ARRAY_ADD(replacements);
	int r = added && (added->old_path = strdup(old)) ? path_include(libraries, old, &added->old)
							 : -ENOMEM;

	if (r >= 0)
		r = path_identify(libraries, new, &added->new);
	if (r < 0)
		return r;
	for (size_t i = 0; i + 1 < replacements->count; i++)
		if (streq(replacements->items[i].old_path, old))
			return log_error(libraries->ctx, -EINVAL, "%s: is replaced twice", old);
	if (!(added->old->identity.contents & CONTENTS_JAR))
		return added->new.identity.contents &CONTENTS_ELF
			       ? 0
			       : log_error(libraries->ctx, -ENOEXEC,
					   "%s: not a shared library, as %s is", new, old);
	if (!(added->new.identity.contents &CONTENTS_JAR))
		return log_error(libraries->ctx, -ENOEXEC, "%s: not a jar, as %s is", new, old);
	return open_jars(libraries, added);
}

void replacements_release(struct replacements *replacements)
{
	for (size_t i = 0; i < replacements->count; i++) {
		free(replacements->items[i].old_path);
		free(replacements->items[i].new.path);
		subject_release(&replacements->items[i].new_subject);
	}
	free(replacements->items);
}

/* Another copy of the old jar stays as it is. */
const struct replacement *replacement_at(const struct replacements *replacements, const char *real)
{
	for (size_t i = 0; replacements && real && i < replacements->count; i++) {
		const struct replacement *replacement = &replacements->items[i];

		if (replacement->old_jar &&
		    (streq(real, replacement->old_jar->real) || streq(real, replacement->old_path)))
			return replacement;
	}
	return NULL;
}

const struct replacement *replacement_of(const struct replacements *replacements,
					 const struct code_source *source)
{
	return source ? replacement_at(replacements, source->real) : NULL;
}

struct code_source *replacements_apply(const struct replacements *replacements,
				       struct code_source *source)
{
	const struct replacement *replacement = replacement_of(replacements, source);

	return replacement ? replacement->new_jar : source;
}
