#include "image/lacks/named.h"

#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "image/lacks/lacks.h"

#define ENDS_OF_PATH " \t\r\n\"'<>,;:)]}"

enum {
	MAX_SETTINGS_SIZE = 1 << 20
};

/* Only a path in the working directory is surely not meant for the container. */
static int judge_absolute(struct lacks *lacks, const char *holder, const char *path)
{
	const char *way = path_within(path, lacks->program->files.here);
	_cleanup_free_ char *use = text_format("%s names it", holder);

	if (!use)
		return -ENOMEM;
	return way && strlen(way) > 1 ? lacks_follow_absolute(lacks, path, use) : 0;
}

static int judge_text(struct lacks *lacks, const char *place)
{
	const struct app_files *files = &lacks->program->files;
	_cleanup_free_ char *file = path_join(files->top, place);
	_cleanup_buffer_ struct buffer text = { 0 };
	size_t length = strlen(files->here);
	int r = file ? file_load(file, MAX_SETTINGS_SIZE, &text) : -ENOMEM;

	if (r < 0 || span_contains(buffer_span(&text), '\0'))
		return r == -ENOMEM ? r : 0;
	for (const char *rest = buffer_text(&text); r >= 0 && (rest = strstr(rest, files->here));) {
		size_t end = length + strcspn(rest + length, ENDS_OF_PATH);
		_cleanup_free_ char *path = strndup(rest, end);

		r = path ? judge_absolute(lacks, place, path) : -ENOMEM;
		rest += end;
	}
	return r;
}

/* A mere word may only happen to be the name of a file. */
static int judge_argument(struct lacks *lacks, const char *path)
{
	if (*path == '/')
		return judge_absolute(lacks, "--cmd", path);
	return strpbrk(path, "/.") ? lacks_follow(lacks, lacks_working_route(lacks, path)) : 0;
}

static int make_parent(const struct lacks *lacks, const char *path)
{
	_cleanup_free_ char *directory = path_directory(path);

	if (*path == '/' || !strchr(path, '/'))
		return 0;
	return directory ? lacks_make_directory(lacks, directory) : -ENOMEM;
}

int named_files_check(const struct image_request *request, const struct program *program)
{
	_cleanup_lacks_ struct lacks lacks = { .program = program };
	_cleanup_strings_ struct strings places = { 0 };
	_cleanup_strings_ struct strings paths = { 0 };
	int r = tree_list(program->files.top, &places);

	if (r < 0)
		return log_errno(program->files.ctx, r, program->files.top);
	for (size_t i = 0; r >= 0 && i < places.count; i++)
		r = judge_text(&lacks, places.items[i]);
	if (r >= 0)
		r = lacks_split_words(request->cmd, &paths);
	for (size_t i = 0; r >= 0 && i < paths.count; i++)
		r = judge_argument(&lacks, paths.items[i]);
	if (r >= 0)
		r = lacks_split_words(&program->options, &paths);
	for (size_t i = 0; r >= 0 && i < paths.count; i++)
		r = make_parent(&lacks, paths.items[i]);
	return r < 0 ? r : lacks_conclude(&lacks);
}
