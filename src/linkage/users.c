#include "linkage/users.h"

#include "base/parallel.h"
#include "base/text.h"
#include "format/class-refs.h"

enum {
	RECENT_COUNT = 2048
};

/* Classes go by the hashes of their names. If two share one, a jar is examined for nothing. */
struct parentage {
	uint64_t parent;
	uint64_t child;
};

struct mentions {
	ARRAY(uint64_t) names;
	ARRAY(struct parentage) parents;
	bool is_user;
};

struct user_search {
	const struct libraries *libraries;
	const struct strings *jars;
	const struct user_query *query;
	struct mentions *mentions; /* for each jar */
};

struct jar_reading {
	const struct user_search *search;
	struct mentions *mentions;
	uint64_t recent[RECENT_COUNT];
};

static void user_search_release(struct user_search *search)
{
	for (size_t i = 0; search->mentions && i < search->jars->count; i++) {
		free(search->mentions[i].names.items);
		free(search->mentions[i].parents.items);
	}
	free(search->mentions);
}

static bool has_hash(const struct class_set *set, uint64_t hash)
{
	return table_get(&set->hashes, span_of_number(&hash));
}

static int add_hash(struct class_set *set, uint64_t hash)
{
	return table_intern(&set->hashes, span_of_number(&hash), 0) ? 0 : -ENOMEM;
}

int class_set_add(struct class_set *set, struct span name)
{
	return add_hash(set, span_hash(name));
}

static int stop_if_in(void *set, struct span name)
{
	return has_hash(set, span_hash(name)) ? -EEXIST : 0;
}

bool class_set_is_named_by(const struct class_set *set, const struct classfile *class)
{
	struct cause cause;

	return class_refs_unchecked(class, stop_if_in, (void *)set, &cause) == -EEXIST;
}

void class_set_release(struct class_set *set)
{
	table_destroy(&set->hashes, free);
}

static int add_name(void *data, struct span name)
{
	struct jar_reading *reading = data;
	uint64_t hash = span_hash(name);
	uint64_t *added;

	if (reading->recent[hash % RECENT_COUNT] == hash)
		return 0;
	reading->recent[hash % RECENT_COUNT] = hash;
	reading->mentions->is_user |=
		has_hash(reading->search->query->classes, hash) ||
		(reading->search->query->more && has_hash(reading->search->query->more, hash));
	if (reading->mentions->is_user || reading->search->query->kind == USERS_DIRECT)
		return 0;
	added = ARRAY_ADD(&reading->mentions->names);
	if (!added)
		return -ENOMEM;
	*added = hash;
	return 0;
}

static int add_provider(void *reading, struct span line)
{
	_cleanup_free_ char *name = class_name_internal(line);

	return name ? add_name(reading, span_of(name)) : -ENOMEM;
}

static int add_parents(struct mentions *mentions, const struct classfile *class, struct span name)
{
	_cleanup_strings_ struct strings parents = { 0 };

	if (classfile_parents(class, &parents) == -ENOMEM)
		return -ENOMEM;
	for (size_t i = 0; i < parents.count; i++) {
		struct parentage *added = ARRAY_ADD(&mentions->parents);

		if (!added)
			return -ENOMEM;
		*added =
			(struct parentage){ span_hash(span_of(parents.items[i])), span_hash(name) };
	}
	return 0;
}

/* A damaged class names nothing. */
static int read_class(struct jar_reading *reading, const struct subject_class *class,
		      struct buffer *bytes)
{
	_cleanup_classfile_ struct classfile file = { 0 };
	struct cause cause;
	int r = code_source_read(class->part, &class->entry->stored, bytes, &cause);

	if (r >= 0)
		r = classfile_open(&file, buffer_span(bytes), &cause);
	if (r >= 0 && !reading->mentions->is_user)
		r = class_refs_unchecked(&file, add_name, reading, &cause);
	if (r >= 0 && reading->search->query->kind == USERS_THROUGH_SUBCLASSES)
		r = add_parents(reading->mentions, &file, class->entry->name);
	return r == -ENOMEM ? r : 0;
}

static int read_jar(void *data, size_t index)
{
	const struct user_search *search = data;
	struct jar_reading reading = { search, .mentions = &search->mentions[index] };
	_cleanup_subject_ struct subject subject = { 0 };
	_cleanup_buffer_ struct buffer bytes = { 0 };
	struct cause cause;
	int r = subject_open(search->libraries, search->jars->items[index], SUBJECT_NAMES, &subject,
			     &cause);

	reading.mentions->is_user = r < 0;
	if (r >= 0 && search->query->is_user)
		r = search->query->is_user(search->query->data, &subject,
					   &reading.mentions->is_user);
	for (size_t i = 0; r >= 0 && i < subject_file(&subject)->services.count; i++)
		if (code_source_providers(subject_file(&subject),
					  &subject_file(&subject)->services.items[i], add_provider,
					  &reading, &cause) == -ENOMEM)
			return -ENOMEM;
	for (size_t i = 0; r >= 0 && i < subject.classes.count; i++)
		if (!reading.mentions->is_user || search->query->kind == USERS_THROUGH_SUBCLASSES)
			r = read_class(&reading, &subject.classes.items[i], &bytes);
	return r == -ENOMEM ? r : 0;
}

/* Each round goes at least one level down, and no class that loads is this deep. */
static int want_subclasses(struct user_search *search)
{
	size_t count = 0;

	for (int round = 0; round < 1000 && count < search->query->classes->hashes.count; round++) {
		count = search->query->classes->hashes.count;
		for (size_t i = 0; i < search->jars->count; i++) {
			const struct mentions *mentions = &search->mentions[i];

			for (size_t j = 0; j < mentions->parents.count; j++)
				if (has_hash(search->query->classes,
					     mentions->parents.items[j].parent) &&
				    add_hash(search->query->classes,
					     mentions->parents.items[j].child) < 0)
					return -ENOMEM;
		}
	}
	return 0;
}

int users_find(const struct libraries *libraries, const struct strings *jars,
	       const struct user_query *query, struct strings *users)
{
	_cleanup_(user_search_release) struct user_search search = { libraries, jars,
								     .query = query };
	int r = 0;

	search.mentions = calloc(jars->count + 1, sizeof(*search.mentions));
	if (!search.mentions ||
	    parallel_for(libraries->ctx, "Reading jars", jars->count, read_jar, &search) < 0 ||
	    want_subclasses(&search) < 0)
		return -ENOMEM;

	for (size_t i = 0; r >= 0 && i < jars->count; i++) {
		struct mentions *mentions = &search.mentions[i];

		for (size_t j = 0; !mentions->is_user && j < mentions->names.count; j++)
			mentions->is_user = has_hash(query->classes, mentions->names.items[j]);
		if (mentions->is_user)
			r = strings_add(users, jars->items[i]);
	}
	return r;
}

static int list_native_classes(struct libraries *libraries, const struct recorded_file *file,
			       struct class_set *classes)
{
	_cleanup_providers_ struct providers found = { 0 };
	int r = search_glob(libraries->ctx, libraries->path, "*", &found);

	for (size_t i = 0; r >= 0 && i < found.count; i++) {
		struct provider *provider = &found.items[i];

		if (provider->kind != KIND_JNI || provider->file != file)
			continue;
		r = class_set_add(classes, span_of(text_replace(provider->name, '.', '/')));
	}
	return r;
}

int users_list_classes(struct libraries *libraries, const struct recorded_file *file,
		       struct class_set *classes)
{
	struct code_source *source;
	int r = file->identity.contents & CONTENTS_ELF
			? list_native_classes(libraries, file, classes)
			: 0;

	if (r < 0 || file->identity.contents == CONTENTS_ELF)
		return r;
	r = libraries_jar(libraries, file, &source);
	for (size_t i = 0; r >= 0 && i < source->classes.count; i++)
		r = class_set_add(classes, source->classes.items[i].name);
	return r;
}
