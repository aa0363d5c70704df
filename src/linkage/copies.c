#include "linkage/copies.h"

#include <ctype.h>

#include "base/path.h"

enum {
	NAMESPACE_PARTS = 3,   /* org/objectweb/asm */
	CLEAR_DIFFERENCE = 20, /* in percent */
};

bool copies_is_bundle_of(const struct code_source *bundle, const struct code_source *library)
{
	size_t lacking = 0, other = 0;

	for (size_t i = 0; i < library->classes.count; i++) {
		lacking += !code_source_find(bundle, library->classes.items[i].name);
		if (100 * lacking > CLEAR_DIFFERENCE * library->classes.count)
			return false;
	}
	for (size_t i = 0;
	     i < bundle->classes.count && 100 * other < CLEAR_DIFFERENCE * bundle->classes.count;
	     i++)
		other += !table_get(&library->packages,
				    class_package(bundle->classes.items[i].name));
	return 100 * other >= CLEAR_DIFFERENCE * bundle->classes.count;
}

/* The percentage of its classes that are outside the namespace of the class NAME. */
static int foreign_share(const struct code_source *source, struct span name)
{
	struct span rest = class_package(name);
	size_t length = 0, foreign = 0;

	for (int i = 0; i < NAMESPACE_PARTS && rest.size > 0; i++)
		length += span_split(&rest, '/').size + 1;
	for (size_t i = 0; i < source->classes.count; i++) {
		struct span other = source->classes.items[i].name;

		foreign += other.size < length || memcmp(other.data, name.data, length) != 0;
	}
	return (int)(100 * foreign / MAX(1, source->classes.count));
}

const char *copies_version(const char *name)
{
	while (*name && !(name[0] == '-' && isdigit((uint8_t)name[1])))
		name++;
	return name;
}

/* How much two files are named alike: by their version above all, and by their first word. */
static int likeness(const struct code_source *source, const struct code_source *model)
{
	const char *own = path_name(model->path);
	const char *name = path_name(source->path);

	return 2 * (*copies_version(own) &&
		    strcmp(copies_version(own), copies_version(name)) == 0) +
	       (strncmp(own, name, strcspn(own, "-") + 1) == 0);
}

/* Takes the next run of letters, or nothing. */
static struct span next_word(struct span *rest)
{
	struct span word;

	while (rest->size > 0 && !isalpha(rest->data[0]))
		*rest = span_slice(*rest, 1, rest->size);
	word = span_slice(*rest, 0, 0);
	while (word.size < rest->size && isalpha(rest->data[word.size]))
		word.size++;
	*rest = span_slice(*rest, word.size, rest->size);
	return word;
}

static struct span stem_of(const struct code_source *source)
{
	const char *name = path_name(source->path);
	struct span stem = span_slice(span_of(name), 0, (size_t)(copies_version(name) - name));

	stem.size -= span_ends_with(stem, ".jar") ? strlen(".jar") : 0;
	return stem;
}

/* Whether the name of A has each word of that of B, as log4j-over-slf4j has log4j. */
static bool is_named_after(const struct code_source *a, const struct code_source *b)
{
	struct span wanted = stem_of(b), rest = stem_of(a);
	struct span word = next_word(&wanted);

	while (word.size > 0 && rest.size > 0)
		if (span_equal(next_word(&rest), word))
			word = next_word(&wanted);
	return word.size == 0;
}

/* Whether A has every class of B, and more. */
static bool extends(const struct code_source *a, const struct code_source *b)
{
	for (size_t i = 0; i < b->classes.count; i++)
		if (!code_source_find(a, b->classes.items[i].name))
			return false;
	return a->classes.count > b->classes.count;
}

bool copies_share_a_package(const struct code_source *one, const struct code_source *other)
{
	for (size_t i = 0; i < one->packages.capacity; i++)
		if (one->packages.slots[i].value &&
		    table_get(&other->packages, one->packages.slots[i].key))
			return true;
	return false;
}

bool copies_share_a_class(const struct code_source *one, const struct code_source *other)
{
	if (!copies_share_a_package(one, other))
		return false;
	for (size_t i = 0; i < one->classes.count; i++)
		if (code_source_find(other, one->classes.items[i].name))
			return true;
	return false;
}

bool copies_go_together(const struct code_source *a, const struct code_source *b)
{
	return likeness(a, b) == 3;
}

struct ranking copies_rank(const struct code_source *a, const struct code_source *b,
			   struct span name, const struct code_source *user)
{
	int nearer = user ? likeness(b, user) - likeness(a, user) : 0;
	int foreign = foreign_share(a, name) - foreign_share(b, name);
	int order = 0;

	if (abs(foreign) < CLEAR_DIFFERENCE && nearer == 0)
		order = is_named_after(a, b) - is_named_after(b, a);
	if (order == 0)
		order = copies_is_bundle_of(a, b) - copies_is_bundle_of(b, a);
	if (order != 0 || abs(foreign) >= CLEAR_DIFFERENCE)
		return (struct ranking){ order != 0 ? order : foreign, true };
	return (struct ranking){ 1000 * nearer + 100 * (extends(a, b) - extends(b, a)) + foreign,
				 false };
}
