#include "linkage/users.h"

#include "base/parallel.h"
#include "base/text.h"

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
	bool is_opened;
	bool is_read;        /* its classes too */
	struct buffer bytes; /* of the summary, for a jar that has one and is not read yet */
	struct skeleton_summary summary;
};

struct user_search {
	struct libraries *libraries;
	const struct strings *jars;
	const struct user_query *query;
	struct mentions *mentions; /* for each jar */
	ARRAY(size_t) round;       /* the jars that are read next */
};

struct jar_reading {
	const struct user_search *search;
	struct mentions *mentions;
	uint64_t class; /* that is being read */
	uint64_t recent[RECENT_COUNT];
};

static void user_search_release(struct user_search *search)
{
	for (size_t i = 0; search->mentions && i < search->jars->count; i++) {
		free(search->mentions[i].names.items);
		free(search->mentions[i].parents.items);
		buffer_release(&search->mentions[i].bytes);
	}
	free(search->mentions);
	free(search->round.items);
}

static int add_name(void *data, struct span name)
{
	struct jar_reading *reading = data;
	uint64_t hash = span_hash(name);
	uint64_t *added;

	if (reading->recent[hash % RECENT_COUNT] == hash)
		return 0;
	reading->recent[hash % RECENT_COUNT] = hash;
	reading->mentions->is_user |= class_set_has_hash(reading->search->query->classes, hash) ||
				      (reading->search->query->more &&
				       class_set_has_hash(reading->search->query->more, hash));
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

static int add_parent(void *data, struct span name)
{
	struct jar_reading *reading = data;
	struct parentage *added = ARRAY_ADD(&reading->mentions->parents);

	if (added)
		*added = (struct parentage){ span_hash(name), reading->class };
	return added ? 0 : -ENOMEM;
}

/* A damaged class names nothing. */
static int read_class(struct jar_reading *reading, const struct subject_class *class,
		      struct buffer *bytes)
{
	_cleanup_class_data_ struct class_data data = { 0 };
	struct cause cause;
	int r = code_source_open_class(class->part, &class->entry->stored, bytes, &data, &cause);

	reading->class = span_hash(class->entry->name);
	if (r >= 0 && !reading->mentions->is_user)
		r = class_data_refs(&data, NAME_DESCRIBED, add_name, reading, &cause);
	if (r >= 0 && reading->search->query->kind == USERS_THROUGH_SUBCLASSES)
		r = class_data_parents(&data, add_parent, reading);
	return r == -ENOMEM ? r : 0;
}

static int read_jar(void *data, size_t place)
{
	const struct user_search *search = data;
	size_t index = search->round.items[place];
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
	if (!reading.mentions->is_read)
		return r == -ENOMEM ? r : 0;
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
				if (class_set_has_hash(search->query->classes,
						       mentions->parents.items[j].parent) &&
				    class_set_add_hash(search->query->classes,
						       mentions->parents.items[j].child) < 0)
					return -ENOMEM;
		}
	}
	return 0;
}

static bool may_name_wanted(const struct user_query *query, const struct skeleton_summary *summary)
{
	return class_set_may_be_named(query->classes, summary) ||
	       (query->more && class_set_may_be_named(query->more, summary));
}

/* A jar that has no summary is read in the first round. */
static int read_summary(struct user_search *search, size_t index)
{
	struct mentions *mentions = &search->mentions[index];
	const char *real = search->libraries->root->tree
				   ? libraries_real(search->libraries, search->jars->items[index])
				   : "";
	const struct skeleton_source *stored =
		real ? libraries_skeleton(search->libraries, real) : NULL;
	struct cause cause;
	int r = stored ? skeleton_read_summary(stored, &mentions->bytes, &mentions->summary, &cause)
		       : 0;

	return !real ? -ENOMEM : r < 0 ? log_cause(search->libraries->ctx, r, real, &cause) : 0;
}

static int choose_round(struct user_search *search)
{
	search->round.count = 0;
	for (size_t i = 0; i < search->jars->count; i++) {
		struct mentions *mentions = &search->mentions[i];
		size_t *added;

		if (mentions->is_read)
			continue;
		mentions->is_read = mentions->bytes.size == 0 ||
				    may_name_wanted(search->query, &mentions->summary);
		if (!mentions->is_read &&
		    (mentions->is_opened || !(mentions->summary.traits & search->query->traits)))
			continue;
		/* Its summary says as much as reading it would. */
		mentions->is_user = mentions->bytes.size > 0 && search->query->kind == USERS_DIRECT;
		if (mentions->is_user)
			continue;
		mentions->is_opened = true;
		added = ARRAY_ADD(&search->round);
		if (!added)
			return -ENOMEM;
		*added = i;
	}
	return 0;
}

/* The subclasses that one round finds may be named by more jars. */
static int read_jars(struct user_search *search)
{
	size_t count = SIZE_MAX;
	int r = 0;

	for (size_t i = 0; r >= 0 && i < search->jars->count; i++)
		r = read_summary(search, i);
	while (r >= 0 && count != search->query->classes->hashes.count) {
		count = search->query->classes->hashes.count;
		if (choose_round(search) < 0 ||
		    parallel_for(search->libraries->ctx, "Reading jars", search->round.count,
				 read_jar, search) < 0 ||
		    want_subclasses(search) < 0)
			return -ENOMEM;
	}
	return r;
}

int users_find(struct libraries *libraries, const struct strings *jars,
	       const struct user_query *query, struct strings *users)
{
	_cleanup_(user_search_release) struct user_search search = { libraries, jars,
								     .query = query };
	int r;

	search.mentions = calloc(jars->count + 1, sizeof(*search.mentions));
	r = search.mentions ? read_jars(&search) : -ENOMEM;
	for (size_t i = 0; r >= 0 && i < jars->count; i++) {
		struct mentions *mentions = &search.mentions[i];

		for (size_t j = 0; !mentions->is_user && j < mentions->names.count; j++)
			mentions->is_user =
				class_set_has_hash(query->classes, mentions->names.items[j]);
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
