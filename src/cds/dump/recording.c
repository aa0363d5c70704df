#include "cds/dump/recording.h"

#include <inttypes.h>

#include "base/text.h"
#include "format/class-log.h"
#include "format/classlist.h"
#include "java/class-source.h"
#include "java/file-url.h"

#define SHARED_SOURCE "shared objects file"

struct reading {
	const struct app *app;
	struct recorded *out;
	struct strings listed;   /* the lines of HotSpot's list, sorted */
	struct strings jars;     /* the URLs of the jars that a dump gets, sorted */
	struct strings unwanted; /* listed classes that a dump would not find, or not the same */
	ARRAY(struct logged_class) log;
};

static void reading_release(struct reading *reading)
{
	strings_release(&reading->listed);
	strings_release(&reading->jars);
	strings_release(&reading->unwanted);
	free(reading->log.items);
}

int recording_options(const struct recording *recording, const struct app *app,
		      struct strings *options)
{
	if (strings_take(options, text_format("-Xlog:class+load=info:file=\"%s\":none:filecount=0",
					      recording->log)) < 0)
		return -ENOMEM;
	return !app_jdk_has(app, CLEAN_CLASS_LISTS)
		       ? 0
		       : strings_take(options,
				      text_format("-XX:DumpLoadedClassList=%s", recording->list));
}

int recording_load(const char *path, struct buffer *text)
{
	_cleanup_file_ struct file file = FILE_CLOSED;
	int r = file_open(path, &file);

	if (r < 0)
		return r;
	r = file_append_to(&file, 0, MIN(file.size, CLASSLIST_MAX_SIZE), text);
	while (r >= 0 && text->size > 0 && !span_ends_with(buffer_span(text), "\n"))
		buffer_truncate(text, text->size - 1);
	return r;
}

static int read_list(struct reading *reading, const char *path)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	_cleanup_buffer_ struct buffer list = { 0 };
	int r = !app_jdk_has(reading->app, CLEAN_CLASS_LISTS) ? 0 : recording_load(path, &text);

	if (r < 0)
		return r;
	classlist_filter(buffer_span(&text), CLASSLIST_LAMBDAS | CLASSLIST_CONSTANTS, &list);
	return list.failed ? -ENOMEM : classlist_split(buffer_span(&list), &reading->listed);
}

static int list_jars(struct reading *reading)
{
	const struct closure *closure = &reading->app->closure;

	for (size_t i = 0; i < closure->jars.count; i++)
		if (!jar_stays_out(&closure->jars.items[i]) &&
		    strings_take(&reading->jars, url_of_path(closure->jars.items[i].path)) < 0)
			return -ENOMEM;
	strings_sort(&reading->jars);
	return 0;
}

/* Classes of one name keep the order in which they were loaded. */
static int by_name(const void *a, const void *b)
{
	struct span first = ((const struct logged_class *)a)->name;
	struct span second = ((const struct logged_class *)b)->name;
	int order = memcmp(first.data, second.data, MIN(first.size, second.size));

	if (order == 0 && first.size == second.size)
		return COMPARE(first.data, second.data);
	return order != 0 ? order : COMPARE(first.size, second.size);
}

static int read_log(struct reading *reading, struct span text)
{
	struct logged_class class;

	for (struct lines lines = lines_of(text); class_log_next(&lines, &class);) {
		bool shared = span_starts_with(class.source, SHARED_SOURCE);
		struct logged_class *added;

		reading->out->shared += shared;
		reading->out->unshared += !shared;
		/* A slash marks a class that was made at run time. */
		if (span_contains(class.name, '/') || span_contains(class.name, ' ')) {
			reading->out->hidden += !shared;
			continue;
		}
		added = ARRAY_ADD(&reading->log);
		if (!added)
			return -ENOMEM;
		*added = class;
	}
	ARRAY_SORT(&reading->log, by_name);
	return 0;
}

/* Whether a built-in loader of the dump would find the class where the run did. */
static bool is_within_reach(const struct reading *reading, const char *source)
{
	return starts_with(source, SHARED_SOURCE) || starts_with(source, "jrt:") ||
	       ends_with(source, "/lib/modules") || strings_search(&reading->jars, source);
}

static int add_line(struct recorded *out, const char *line, const char *source)
{
	if (!line || strings_add(&out->lines, line) < 0)
		return -ENOMEM;
	return starts_with(source, SHARED_SOURCE) ? 0 : strings_add(&out->missed, line);
}

/* The stamp makes it another line once the file has been replaced. */
static int add_origin(struct reading *reading, const char *name, const char *url)
{
	_cleanup_class_source_ struct class_source source = { 0 };
	_cleanup_free_ char *line = NULL;
	struct stat status;
	int r = class_source_parse(span_of(url), &source);

	if (r < 0 || !app_jdk_has(reading->app, CLEAN_CLASS_LISTS) ||
	    stat(source.path, &status) < 0)
		return r == -ENOMEM ? r : 0;
	line = text_format("%s" CLASSLIST_ORIGIN "%" PRIx64 " %s", name,
			   (uint64_t)status.st_ctime << 24 ^ (uint64_t)status.st_size, url);
	return add_line(reading->out, line, url);
}

/* Of the COUNT classes of one name, a built-in loader has loaded one at most. */
static int add_classes(struct reading *reading, const struct logged_class *classes, size_t count)
{
	_cleanup_free_ char *name = span_dup(classes->name);
	bool built_in;
	int r = 0;

	if (!name)
		return -ENOMEM;
	text_replace(name, '.', '/');
	built_in = !app_jdk_has(reading->app, CLEAN_CLASS_LISTS) ||
		   strings_search(&reading->listed, name);

	for (size_t i = 0; r >= 0 && i < count; i++) {
		_cleanup_free_ char *source = span_dup(classes[i].source);

		if (!source)
			return -ENOMEM;
		if (built_in && (is_within_reach(reading, source) ||
				 (!reading->app->exact && i == count - 1))) {
			built_in = false;
			r = add_line(reading->out, name, source);
		} else if (!built_in || count > 1) {
			r = add_origin(reading, name, source);
		}
	}
	return r >= 0 && built_in ? strings_add(&reading->unwanted, name) : r;
}

static int add_all(struct reading *reading)
{
	const struct logged_class *log = reading->log.items;

	for (size_t start = 0, end = 0; start < reading->log.count; start = end) {
		while (end < reading->log.count && span_equal(log[end].name, log[start].name))
			end++;
		if (add_classes(reading, log + start, end - start) < 0)
			return -ENOMEM;
	}
	/* The program may have turned the log off. */
	strings_sort(&reading->unwanted);
	for (size_t i = 0; i < reading->listed.count; i++)
		if (!strings_search(&reading->unwanted, reading->listed.items[i]) &&
		    strings_add(&reading->out->lines, reading->listed.items[i]) < 0)
			return -ENOMEM;
	strings_sort(&reading->out->lines);
	return 0;
}

int recording_read(const struct recording *recording, const struct app *app, struct recorded *out)
{
	_cleanup_(reading_release) struct reading reading = { app, .out = out };
	_cleanup_buffer_ struct buffer log = { 0 };
	/* A class that is in the log is in the list by then. */
	int r = recording_load(recording->log, &log);

	if (r < 0)
		return r;
	r = read_list(&reading, recording->list);
	if (r < 0)
		return r;
	if (list_jars(&reading) < 0 || read_log(&reading, buffer_span(&log)) < 0)
		return -ENOMEM;
	return add_all(&reading);
}

void recording_release(struct recording *recording)
{
	free(TAKE_PTR(recording->list));
	free(TAKE_PTR(recording->log));
}

void recorded_release(struct recorded *recorded)
{
	strings_release(&recorded->lines);
	strings_release(&recorded->missed);
}
