#include "image/system-libraries.h"

#include <errno.h>

#include "base/file.h"
#include "base/process.h"
#include "base/text.h"

#define BEFORE_PATH " => "
#define AFTER_PATH " (0x"

/* /usr/local may have another library of the same name. */
static bool is_listed(const struct system_library *library, struct span name, const char *path)
{
	struct stat listed, other;

	return span_is(name, library->name) &&
	       (!library->path || !path || stat(library->path, &listed) < 0 ||
		stat(path, &other) < 0 ||
		(listed.st_dev == other.st_dev && listed.st_ino == other.st_ino));
}

int system_libraries_add(struct system_libraries *libraries, struct span name, struct span path)
{
	_cleanup_free_ char *copy = path.size > 0 ? span_dup(path) : NULL;
	struct system_library *library;

	if (path.size > 0 && !copy)
		return -ENOMEM;
	for (size_t i = 0; i < libraries->count; i++)
		if (is_listed(&libraries->items[i], name, copy))
			return 0;
	library = ARRAY_ADD(libraries);
	if (!library)
		return -ENOMEM;
	*library = (struct system_library){ span_dup(name), TAKE_PTR(copy) };
	return library->name ? 0 : -ENOMEM;
}

static int add_line(struct system_libraries *libraries, struct span line)
{
	_cleanup_free_ char *text = span_dup(span_trim(line));
	char *path = text ? strstr(text, BEFORE_PATH "/") : NULL;
	char *end = path ? strstr(path, AFTER_PATH) : NULL;

	if (!end)
		return text ? 0 : -ENOMEM;
	*path = *end = '\0';
	return system_libraries_add(libraries, span_of(text), span_of(path + strlen(BEFORE_PATH)));
}

int system_libraries_ask(struct system_libraries *libraries, char *loader, char *program,
			 char *library)
{
	const char *directories = getenv("LD_LIBRARY_PATH");
	bool is_path = *library == '/';
	_cleanup_free_ char *preload = text_format("LD_PRELOAD=%s", is_path ? "" : library);
	_cleanup_free_ char *search =
		text_format("LD_LIBRARY_PATH=%s", directories ? directories : "");
	_cleanup_buffer_ struct buffer said = { 0 };
	char list[] = "--list";
	char *argv[] = { loader, list, is_path ? library : program, NULL };
	struct span line;
	int r = preload && search
			? process_run(&(struct process){ argv, (char *[]){ preload, search, NULL },
							 .output = &said })
			: -ENOMEM;

	for (struct lines lines = lines_of(buffer_span(&said));
	     r >= 0 && lines_next(&lines, &line);)
		r = add_line(libraries, line);
	return r == -ENOMEM ? r : 0;
}

static int compare_libraries(const void *a, const void *b)
{
	return strcmp(((const struct system_library *)a)->name,
		      ((const struct system_library *)b)->name);
}

void system_libraries_sort(struct system_libraries *libraries)
{
	ARRAY_SORT(libraries, compare_libraries);
}

void system_libraries_release(struct system_libraries *libraries)
{
	for (size_t i = 0; i < libraries->count; i++) {
		free(libraries->items[i].name);
		free(libraries->items[i].path);
	}
	free(libraries->items);
}
