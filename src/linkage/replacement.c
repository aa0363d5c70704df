#include "linkage/replacement.h"

#include "base/text.h"
#include "linkage/path-files.h"

static int open_new(struct libraries *after, struct replacement *replacement)
{
	const char *path = replacement->new.path;
	unsigned contents = replacement->is_removed ? 0 : replacement->new.identity.contents;
	struct code_source *jar;
	struct cause cause;
	int r = contents & CONTENTS_ELF
			? libraries_read_exports(after, path, &replacement->new_exports, &cause)
			: 0;

	if (r >= 0 && replacement->old_jar)
		r = replacement->is_removed ? subject_open_empty(path, &replacement->new_subject)
					    : subject_open(after, path, SUBJECT_CODE,
							   &replacement->new_subject, &cause);
	if (r < 0 || !replacement->old_jar)
		return r < 0 ? log_cause(after->ctx, r, path, &cause) : 0;
	replacement->new_jar = jar = replacement->new_subject.parts.items[0];
	free(jar->real);
	jar->real = strdup(replacement->old_jar->real);
	return jar->real ? 0 : -ENOMEM;
}

/* It ranks after the files of the first database. */
static int add_place(struct replacement *added)
{
	added->old = added->place = malloc(sizeof(*added->place));
	if (!added->place)
		return -ENOMEM;
	*added->place =
		(struct recorded_file){ added->old_path, added->new.identity, .rank = UINT32_MAX };
	if (!(added->new.identity.contents &CONTENTS_JAR))
		return 0;
	if (subject_open_empty(added->old_path, &added->nothing) < 0)
		return -ENOMEM;
	added->old_jar = added->nothing.parts.items[0];
	return 0;
}

static int check_kinds(const struct context *ctx, const struct replacement *replacement)
{
	bool is_jar = replacement->old->identity.contents & CONTENTS_JAR;

	return replacement->new.identity.contents &(is_jar ? CONTENTS_JAR : CONTENTS_ELF)
		       ? 0
		       : log_error(ctx, -ENOEXEC, "%s: not a %s, as %s is", replacement->new.path,
				   is_jar ? "jar" : "shared library", replacement->old_path);
}

int replacements_add_side(struct replacements *replacements, struct libraries *libraries,
			  const char *old, struct libraries *after, const char *new)
{
	struct replacement *added = ARRAY_ADD(replacements);
	int r = added && (added->old_path = strdup(old ? old : new)) ? 0 : -ENOMEM;

	if (r >= 0 && old)
		r = path_include(libraries, old, &added->old);
	if (r >= 0)
		r = new                               ? path_identify(after, new, &added->new)
		    : (added->new.path = strdup(old)) ? 0
						      : -ENOMEM;
	if (r < 0)
		return r;
	added->is_removed = !new;
	r = !old ? add_place(added) : new ? check_kinds(libraries->ctx, added) : 0;
	if (r >= 0 && old && (added->old->identity.contents & CONTENTS_JAR))
		r = libraries_jar(libraries, added->old, &added->old_jar);
	return r < 0 ? r : open_new(after, added);
}

int replacements_add(struct replacements *replacements, struct libraries *libraries,
		     const char *old, const char *new)
{
	for (size_t i = 0; i < replacements->count; i++)
		if (streq(replacements->items[i].old_path, old))
			return log_error(libraries->ctx, -EINVAL, "%s: is replaced twice", old);
	return replacements_add_side(replacements, libraries, old, libraries, new);
}

void replacements_release(struct replacements *replacements)
{
	for (size_t i = 0; i < replacements->count; i++) {
		struct replacement *replacement = &replacements->items[i];

		free(replacement->old_path);
		free(replacement->new.path);
		free(replacement->place);
		subject_release(&replacement->new_subject);
		subject_release(&replacement->nothing);
		strings_release(&replacement->new_exports.symbols);
	}
	free(replacements->items);
	file_tree_release(&replacements->gone);
	strings_release(&replacements->out_of_reach);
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

int replacements_list_lost(const struct replacements *replacements,
			   const struct code_sources *before, const struct code_sources *after,
			   struct code_sources *lost)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < before->count; i++)
		if (!code_sources_contain(after,
					  replacements_apply(replacements, before->items[i])))
			r = code_sources_add(lost, before->items[i]);
	return r;
}

const struct replacement *replacement_recorded(const struct replacements *replacements,
					       const struct recorded_file *file)
{
	for (size_t i = 0; replacements && i < replacements->count; i++)
		if (file == replacements->items[i].old)
			return &replacements->items[i];
	return NULL;
}

const struct replacement *replacement_uploaded(const struct replacements *replacements,
					       const char *real)
{
	for (size_t i = 0; replacements && replacements->root.tree && i < replacements->count; i++)
		if (!replacements->items[i].is_removed &&
		    streq(real, replacements->items[i].new.path))
			return &replacements->items[i];
	return NULL;
}
