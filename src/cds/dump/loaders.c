#include "cds/dump/loaders.h"

#include <sys/mman.h>

#include "base/output.h"
#include "base/text.h"
#include "format/classfile.h"
#include "format/classlist.h"
#include "format/jmod.h"
#include "java/class-source.h"

enum {
	MAX_CLASSES = 60000,
	MAX_DEPTH = 200,
	/* Beyond any that the rest of the list has. */
	FIRST_ID = 1 << 24,
};

static int by_url(const void *a, const void *b)
{
	return strcmp(((const struct loader_class *)a)->url, ((const struct loader_class *)b)->url);
}

static int by_name(const void *a, const void *b)
{
	return strcmp(((const struct loader_class *)a)->name,
		      ((const struct loader_class *)b)->name);
}

/* An archive has room for one class of a name. The list is sorted. */
static int read_origins(struct loader_classes *loaded, struct span list)
{
	struct span line, last = span_of("");

	for (struct lines lines = lines_of(list);
	     loaded->classes.count < MAX_CLASSES && lines_next(&lines, &line);) {
		struct loader_class *class;
		struct span name;

		if (!span_has(line, CLASSLIST_ORIGIN))
			continue;
		name = span_split(&line, ' ');
		if (span_equal(name, last) || class_is_reserved(name))
			continue;
		last = name;
		span_split(&line, ' ');
		span_split(&line, ' ');
		class = ARRAY_ADD(&loaded->classes);
		if (!class || !(class->name = span_dup(name)) || !(class->url = span_dup(line)))
			return -ENOMEM;
	}
	return 0;
}

struct open_source {
	struct jar jar;
	struct jar_entries entries;
	const char *prefix;
};

static void open_source_close(struct open_source *source)
{
	jar_entries_release(&source->entries);
	jar_close(&source->jar);
}

static int copy_class(const struct open_source *source, struct loader_class *class,
		      struct jmod_writer *writer)
{
	size_t skipped = *source->prefix ? strlen(source->prefix) + 1 : 0;
	_cleanup_free_ char *name =
		text_format("%s%s%s.class", source->prefix, skipped ? "/" : "", class->name);
	_cleanup_classfile_ struct classfile file = { 0 };
	_cleanup_buffer_ struct buffer bytes = { 0 };
	const struct jar_entry *entry =
		name ? jar_entries_find(&source->entries, span_of(name)) : NULL;
	struct cause cause;
	int r;

	if (!entry)
		return name ? 0 : -ENOMEM;
	r = zip_read(&source->jar.zip, &entry->stored, CLASS_MAX_SIZE, &bytes, &cause);
	if (r >= 0)
		r = classfile_open(&file, buffer_span(&bytes), &cause);
	if (r >= 0)
		r = classfile_parents(&file, &class->parents);
	if (r < 0) {
		strings_release(&class->parents);
		return r == -ENOMEM ? r : 0;
	}
	jmod_add_stored(writer, name + skipped, buffer_span(&bytes));
	return 0;
}

/* The COUNT classes have one URL. */
static int copy_classes(struct loader_class *classes, size_t count, unsigned release,
			struct jmod_writer *writer)
{
	_cleanup_class_source_ struct class_source where = { 0 };
	_cleanup_(open_source_close) struct open_source source = { .jar = JAR_CLOSED };
	struct cause cause;
	int r = class_source_parse(span_of(classes->url), &where);

	if (r >= 0)
		r = class_source_open(&where, &source.jar, &source.prefix, &cause);
	if (r >= 0)
		r = jar_entries_read(&source.entries, &source.jar.zip, release, &cause);
	for (size_t i = 0; r >= 0 && i < count; i++)
		r = copy_class(&source, &classes[i], writer);
	return r == -ENOMEM ? r : 0;
}

/* A jmod serves, as anything may precede a zip. */
static int write_jar(struct loader_classes *loaded, unsigned release)
{
	struct output output = { .fd = loaded->jar };
	_cleanup_jmod_writer_ struct jmod_writer writer = { .write = output_sink, .data = &output };
	struct loader_class *classes = loaded->classes.items;
	int r = 0, flushed;

	ARRAY_SORT(&loaded->classes, by_url);
	for (size_t start = 0, end = 0; r >= 0 && start < loaded->classes.count; start = end) {
		while (end < loaded->classes.count && streq(classes[end].url, classes[start].url))
			end++;
		r = copy_classes(classes + start, end - start, release, &writer);
	}
	ARRAY_SORT(&loaded->classes, by_name);
	if (r >= 0)
		r = jmod_write_end(&writer);
	flushed = output_flush(&output);
	return r < 0 ? r : flushed;
}

int loader_classes_open(struct loader_classes *loaded, struct span list, unsigned release)
{
	int r;

	loaded->jar = -1;
	r = read_origins(loaded, list);
	if (r < 0 || loaded->classes.count == 0)
		return r;
	loaded->jar = memfd_create("loader-classes", 0);
	return loaded->jar < 0 ? last_error() : write_jar(loaded, release);
}

void loader_classes_close(struct loader_classes *loaded)
{
	if (loaded->classes.count > 0)
		closep(&loaded->jar);
	for (size_t i = 0; i < loaded->classes.count; i++) {
		free(loaded->classes.items[i].name);
		free(loaded->classes.items[i].url);
		strings_release(&loaded->classes.items[i].parents);
	}
	free(loaded->classes.items);
	*loaded = (struct loader_classes){ 0 };
}

struct lister {
	struct loader_classes *loaded;
	struct strings built_in; /* the list's own classes, sorted; the index gives the id */
	bool *numbered;
	struct buffer *list;
	unsigned next_id;
};

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

/*
 * The dump lacks the program's --add-exports, and stops at the child of a class that did not
 * load.
 */
static bool may_be_internal(const char *name)
{
	return starts_with(name, "sun/") || starts_with(name, "com/sun/") ||
	       starts_with(name, "jdk/internal/");
}

static unsigned list_class(struct lister *lister, struct loader_class *class, unsigned depth);

/* These give the id of a class that they have listed, or 0. A loader's own copy hides the other. */
static unsigned list_parent(struct lister *lister, char *name, unsigned depth)
{
	struct loader_class *own = ARRAY_FIND(&lister->loaded->classes,
					      &(struct loader_class){ .name = name }, by_name);
	char **built_in = own || may_be_internal(name)
				  ? NULL
				  : ARRAY_FIND(&lister->built_in, &name, compare_names);
	unsigned index;

	if (!built_in)
		return own ? list_class(lister, own, depth) : 0;
	index = (unsigned)(built_in - lister->built_in.items);
	if (!lister->numbered[index])
		buffer_printf(lister->list, "%s id: %u\n", name, FIRST_ID + index);
	lister->numbered[index] = true;
	return FIRST_ID + index;
}

static unsigned list_class(struct lister *lister, struct loader_class *class, unsigned depth)
{
	_cleanup_buffer_ struct buffer parents = { 0 };

	if (class->visited || class->parents.count == 0 || depth > MAX_DEPTH)
		return class->id;
	class->visited = true;
	for (size_t i = 0; i < class->parents.count; i++) {
		unsigned id = list_parent(lister, class->parents.items[i], depth + 1);

		if (id == 0)
			return 0;
		buffer_printf(&parents, "%s %u",
			      i == 0   ? " super:"
			      : i == 1 ? " interfaces:"
				       : "",
			      id);
	}
	class->id = lister->next_id++;
	lister->list->failed |= parents.failed;
	buffer_printf(lister->list, "%s id: %u%s source: /proc/self/fd/%d\n", class->name,
		      class->id, buffer_text(&parents), lister->loaded->jar);
	return class->id;
}

int loader_classes_append(struct loader_classes *loaded, struct buffer *list)
{
	_cleanup_strings_ struct strings built_in = { 0 };
	_cleanup_free_ bool *numbered = NULL;
	struct lister lister;

	if (loaded->classes.count == 0)
		return 0;
	if (classlist_split(buffer_span(list), &built_in) < 0 ||
	    !(numbered = calloc(built_in.count + 1, sizeof(*numbered))))
		return -ENOMEM;
	lister = (struct lister){ loaded, built_in, numbered, list,
				  FIRST_ID + (unsigned)built_in.count };
	for (size_t i = 0; i < loaded->classes.count; i++) {
		loaded->classes.items[i].id = 0;
		loaded->classes.items[i].visited = false;
	}
	for (size_t i = 0; i < loaded->classes.count; i++)
		list_class(&lister, &loaded->classes.items[i], 0);
	return buffer_status(list);
}
