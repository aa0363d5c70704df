#include "cds/dump/class-list.h"

#include "base/text.h"
#include "format/classfile.h"
#include "format/zip.h"
#include "java/jar-path.h"

/* The file is open only while it is read, since there may be more jars than descriptors. */
struct source {
	const char *path;
	struct file file;
	struct zip zip;
};

struct member {
	struct span name; /* a/b/C */
	struct source *source;
	struct zip_entry entry;
	bool reached;
};

struct reach {
	const struct context *ctx;
	struct source *sources;
	size_t source_count;
	ARRAY(struct member) members; /* by name, and only the first of each */
	ARRAY(struct member *) queue;
	struct strings outside; /* named, but in no jar: mostly the JDK's */
};

static void reach_release(struct reach *reach)
{
	for (size_t i = 0; i < reach->source_count; i++)
		zip_close(&reach->sources[i].zip);
	free(reach->sources);
	free(reach->members.items);
	free(reach->queue.items);
	strings_release(&reach->outside);
}

static int by_name(const void *a, const void *b)
{
	struct span first = ((const struct member *)a)->name;
	struct span second = ((const struct member *)b)->name;
	int order = memcmp(first.data, second.data, MIN(first.size, second.size));

	return order != 0 ? order : COMPARE(first.size, second.size);
}

static int by_name_then_jar(const void *a, const void *b)
{
	int order = by_name(a, b);

	return order != 0 ? order
			  : COMPARE(((const struct member *)a)->source,
				    ((const struct member *)b)->source);
}

static int add_members(struct reach *reach, struct source *source)
{
	struct zip_entry entry;
	struct cause cause;
	size_t position = 0;
	int r = file_open(source->path, &source->file);

	if (r < 0)
		return log_errno(reach->ctx, r, source->path);
	r = zip_open(&source->zip, &source->file, &cause);
	file_close(&source->file);

	while (r > 0 && (r = zip_next(&source->zip, &position, &entry, &cause)) > 0) {
		struct member *member;
		struct span name;

		if (!jar_path_is_class(entry.name, &name))
			continue;
		member = ARRAY_ADD(&reach->members);
		if (!member)
			return -ENOMEM;
		*member = (struct member){ name, source, entry, false };
	}
	return r < 0 ? log_cause(reach->ctx, r, source->path, &cause) : 0;
}

static int index_jars(struct reach *reach, const struct closure *closure)
{
	size_t kept = 0;

	reach->sources = calloc(closure->jars.count + 1, sizeof(*reach->sources));
	if (!reach->sources)
		return -ENOMEM;
	for (size_t i = 0; i < closure->jars.count; i++) {
		struct source *source = &reach->sources[reach->source_count++];
		int r;

		source->path = closure->jars.items[i].real;
		r = add_members(reach, source);
		if (r < 0)
			return r;
	}

	ARRAY_SORT(&reach->members, by_name_then_jar);
	for (size_t i = 0; i < reach->members.count; i++)
		if (kept == 0 ||
		    by_name(&reach->members.items[kept - 1], &reach->members.items[i]) != 0)
			reach->members.items[kept++] = reach->members.items[i];
	reach->members.count = kept;
	return 0;
}

static int reach_name(struct reach *reach, struct span name)
{
	struct member *member =
		ARRAY_FIND(&reach->members, &(struct member){ .name = name }, by_name);
	struct member **slot;

	if (!member)
		return class_name_valid(name, '/') ? strings_take(&reach->outside, span_dup(name))
						   : 0;
	if (member->reached)
		return 0;
	slot = ARRAY_ADD(&reach->queue);
	if (!slot)
		return -ENOMEM;
	*slot = member;
	member->reached = true;
	return 0;
}

static int reach_constants(struct reach *reach, const struct classfile *class)
{
	int r = 0;

	for (uint16_t i = 1; r >= 0 && i < class->pool_count; i++) {
		struct span name = classfile_named(class, i, POOL_CLASS);

		if (name.size > 0)
			r = reach_name(reach, name);
	}
	return r;
}

static int follow(struct reach *reach, const struct member *member)
{
	_cleanup_classfile_ struct classfile class = { 0 };
	_cleanup_buffer_ struct buffer bytes = { 0 };
	struct source *source = member->source;
	struct cause cause;
	int r = file_open(source->path, &source->file);

	if (r < 0)
		return log_errno(reach->ctx, r, source->path);
	r = zip_read(&source->zip, &member->entry, CLASS_MAX_SIZE, &bytes, &cause);
	file_close(&source->file);
	if (r >= 0)
		r = classfile_open(&class, buffer_span(&bytes), &cause);
	if (r >= 0 || r == -ENOMEM)
		return r < 0 ? r : reach_constants(reach, &class);

	log_warning(reach->ctx, "%s: %.*s: %s", source->path, SPAN_ARGS(member->entry.name),
		    cause.text);
	return 0;
}

static int reach_start(struct reach *reach, const char *main_class)
{
	_cleanup_free_ char *name = main_class ? strdup(main_class) : NULL;
	int r = 0;

	for (size_t i = 0; r >= 0 && !main_class && i < reach->members.count; i++)
		r = reach_name(reach, reach->members.items[i].name);
	if (!main_class)
		return r;
	if (!name)
		return -ENOMEM;
	for (char *dot = name; (dot = strchr(dot, '.'));)
		*dot = '/';
	return reach_name(reach, span_of(name));
}

int reach_classes(const struct context *ctx, const struct app *app, struct buffer *list)
{
	_cleanup_(reach_release) struct reach reach = { .ctx = ctx };
	int r = index_jars(&reach, &app->closure);

	if (r >= 0)
		r = reach_start(&reach, app->main_class);
	if (r >= 0 && reach.queue.count == 0)
		return log_error(ctx, -ENOENT, "%s is in none of the jars that can be archived",
				 app->main_class ? app->main_class : "a class");
	for (size_t i = 0; r >= 0 && i < reach.queue.count; i++) {
		buffer_printf(list, "%.*s\n", SPAN_ARGS(reach.queue.items[i]->name));
		r = follow(&reach, reach.queue.items[i]);
	}

	strings_sort(&reach.outside);
	for (size_t i = 0; i < reach.outside.count; i++)
		buffer_printf(list, "%s\n", reach.outside.items[i]);
	return r < 0 ? r : buffer_status(list);
}
