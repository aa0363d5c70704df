#include "linkage/subject.h"

#include "base/parallel.h"
#include "base/text.h"
#include "java/nested.h"

enum {
	MAX_CLASS_MB = 1024, /* of all its classes together */
	BATCH_SIZE = 32,
	BATCHES_MAPPED = 256, /* after so many, the pages of a large jar are given back */
};

struct opening {
	const struct libraries *libraries;
	struct subject *subject;
	enum subject_depth depth;
	size_t embedded_count;
	int error; /* under --strict */
};

static int take_part(struct subject *subject, struct code_source *part)
{
	if (code_sources_add(&subject->parts, part) >= 0)
		return 0;
	code_source_free(part);
	return -ENOMEM;
}

static int add_part(void *data, const char *path, const struct zip *zip, const char *folder,
		    struct cause *cause)
{
	struct opening *opening = data;
	struct code_source *part = NULL;
	int r = code_source_of_zip(path, zip, folder, opening->libraries->jdk->release, &part,
				   cause);

	if (r < 0)
		return r;
	r = take_part(opening->subject, part);
	return r < 0 || *folder || opening->depth == SUBJECT_NAMES
		       ? r
		       : jni_exports_add_embedded(&opening->subject->embedded, zip,
						  &opening->embedded_count);
}

static int skip_part(void *data, const char *path, const struct cause *cause)
{
	struct opening *opening = data;

	if (opening->depth > SUBJECT_NAMES &&
	    libraries_skip(opening->libraries, -EBADMSG, path, cause->text) < 0)
		opening->error = -EBADMSG;
	return 0;
}

static int add_stored_parts(struct opening *opening, const char *path,
			    const struct skeleton_source *stored, struct cause *cause)
{
	unsigned release = opening->libraries->jdk->release;
	struct code_source *file = NULL;
	int r = code_source_of_skeleton(path, stored, release, &file, cause);

	if (r < 0 || take_part(opening->subject, file) < 0)
		return r < 0 ? r : -ENOMEM;
	for (size_t i = 1; i < file->skeleton->parts.count; i++) {
		const struct skeleton_part *inner = &file->skeleton->parts.items[i];
		_cleanup_free_ char *name = text_format("%s%s", path, inner->name);
		struct code_source *part = NULL;

		r = name ? code_source_of_part(file, inner, release, &part, cause) : -ENOMEM;
		if (r == -ENOMEM || (r < 0 ? skip_part(opening, name, cause)
					   : take_part(opening->subject, part)) < 0)
			return -ENOMEM;
	}
	return jni_exports_copy(&opening->subject->embedded, &file->skeleton->embedded);
}

static int add_parts(struct opening *opening, const char *path, struct cause *cause)
{
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	_cleanup_free_ char *real = NULL;
	struct code_source *part = NULL;
	int r = root_realpath(opening->libraries->root, path, &real);

	if (r < 0)
		return cause_errno(cause, r);
	if (libraries_skeleton(opening->libraries, real)) {
		r = add_stored_parts(opening, path, libraries_skeleton(opening->libraries, real),
				     cause);
	} else if (is_directory(real)) {
		r = class_directory_open(opening->libraries->ctx, real, &part);
		r = r < 0 ? cause_errno(cause, r) : take_part(opening->subject, part);
	} else if (root_is_directory(opening->libraries->root, real)) {
		r = cause_set(cause, -EISDIR,
			      "a repository's database keeps no directory of classes");
	} else {
		r = jar_open(&jar, real, cause);
		if (r >= 0)
			r = add_part(opening, path, &jar.zip, "", cause);
	}
	if (r < 0)
		return r;
	opening->subject->parts.items[0]->real = TAKE_PTR(real);
	return !jar.zip.file
		       ? 0
		       : nested_walk(&(struct nested_walk){ add_part, skip_part, .data = opening },
				     path, &jar.zip);
}

static int list_classes(struct subject *subject, struct cause *cause)
{
	uint64_t size = 0;

	for (size_t i = 0; i < subject->parts.count; i++) {
		struct code_source *part = subject->parts.items[i];

		for (size_t j = 0; j < part->classes.count; j++) {
			struct subject_class *class = ARRAY_ADD(&subject->classes);

			if (!class)
				return -ENOMEM;
			*class = (struct subject_class){ part, &part->classes.items[j] };
			size += MIN(class->entry->stored.size, CLASS_MAX_SIZE);
			if (!table_get(&subject->owners, class->entry->name) &&
			    table_put(&subject->owners, class->entry->name, part) < 0)
				return -ENOMEM;
		}
	}
	if (size >> 20 >= MAX_CLASS_MB)
		return cause_set(cause, -EFBIG, "its classes are over the limit of %d MB",
				 MAX_CLASS_MB);
	return 0;
}

static int parse_batch(void *data, size_t batch)
{
	const struct opening *opening = data;
	const struct subject *subject = opening->subject;
	size_t end = MIN(subject->classes.count, (batch + 1) * BATCH_SIZE);

	for (size_t i = batch * BATCH_SIZE; i < end; i++) {
		const struct subject_class *class = &subject->classes.items[i];

		if (class_entry_parse(class->part, class->entry) < 0 ||
		    (opening->depth == SUBJECT_CODE &&
		     parsed_class_read_uses(class->entry->parsed) < 0))
			return -ENOMEM;
	}
	if (batch % BATCHES_MAPPED == BATCHES_MAPPED - 1)
		mapping_forget(&subject->classes.items[end - 1].part->file);
	return 0;
}

static int report_damage(struct opening *opening)
{
	for (size_t i = 0; i < opening->subject->classes.count; i++) {
		const struct subject_class *class = &opening->subject->classes.items[i];
		_cleanup_free_ char *name = NULL;
		struct cause cause;

		if (!class->entry->parsed->damage)
			continue;
		name = text_format("%s: %.*s", class->part->path,
				   SPAN_ARGS(class->entry->stored.name));
		if (!name)
			return -ENOMEM;
		cause_format(&cause, "%s", class->entry->parsed->damage);
		skip_part(opening, name, &cause);
	}
	return 0;
}

int subject_open(const struct libraries *libraries, const char *path, enum subject_depth depth,
		 struct subject *subject, struct cause *cause)
{
	struct opening opening = { libraries, subject, .depth = depth };
	int r = add_parts(&opening, path, cause);

	if (r < 0)
		return r;
	r = list_classes(subject, cause);
	if (r < 0 || depth == SUBJECT_NAMES)
		return r;
	if (parallel_for(libraries->ctx, NULL,
			 (subject->classes.count + BATCH_SIZE - 1) / BATCH_SIZE, parse_batch,
			 &opening) < 0 ||
	    report_damage(&opening) < 0)
		return -ENOMEM;
	return opening.error < 0 ? cause_set(cause, opening.error, "some of it cannot be read") : 0;
}

int subject_open_empty(const char *path, struct subject *subject)
{
	struct code_source *part = NULL;

	if (code_source_of_directory(path, &(struct strings){ 0 }, &part) < 0 ||
	    take_part(subject, part) < 0)
		return -ENOMEM;
	return (part->real = strdup(path)) ? 0 : -ENOMEM;
}

void subject_release(struct subject *subject)
{
	for (size_t i = 0; i < subject->parts.count; i++)
		code_source_free(subject->parts.items[i]);
	free(subject->parts.items);
	free(subject->classes.items);
	table_release(&subject->owners);
	strings_release(&subject->embedded.symbols);
}

int subject_visit_newest(const struct root *root, const char *path, unsigned release,
			 int (*visit)(void *data, const struct parsed_class *class), void *data)
{
	const struct jdk_modules jdk = { .release = release };
	_cleanup_libraries_ struct libraries libraries = libraries_of(&silent_context, NULL, &jdk);
	_cleanup_subject_ struct subject subject = { 0 };
	const struct parsed_class *newest = NULL;
	struct cause cause;
	int r;

	libraries.root = root;
	r = subject_open(&libraries, path, SUBJECT_CLASSES, &subject, &cause);
	if (r < 0)
		return r == -ENOMEM ? r : 0;
	for (size_t i = 0; i < subject.classes.count; i++) {
		const struct class_entry *entry = subject.classes.items[i].entry;
		const struct parsed_class *class = entry->parsed;

		if (!class->damage && span_equal(class->body.name, entry->name) &&
		    (!newest || class->body.release > newest->body.release))
			newest = class;
	}
	return newest ? visit(data, newest) : 0;
}
