#include "cds/dump/stage.h"

#include <ctype.h>

#include "base/path.h"
#include "base/text.h"

#define STAGED_NAME "%zu/staged.jar"

static bool needs_escapes(const char *path)
{
	for (; *path; path++)
		if (!isalnum((unsigned char)*path) && !strchr("/._+-~@", *path))
			return true;
	return false;
}

/* From a copy, Java would not find a jar that stays out, whose classes may hide later ones. */
static bool can_copy(const struct closure *closure)
{
	for (size_t i = 0; i < closure->jars.count; i++)
		if (jar_stays_out(&closure->jars.items[i]))
			return false;
	return true;
}

static int copy_jar(const struct dump_directory *dir, const struct closure_jar *jar,
		    const char *name)
{
	_cleanup_mapping_ struct mapping file = { 0 };
	_cleanup_free_ char *path = NULL;
	int r = mapping_open(jar->real, &file);

	return r < 0 ? log_errno(dir->ctx, r, jar->real)
		     : dump_directory_write(dir, name, file.bytes, &path);
}

/* Appends the new name of jar number INDEX to OUT. */
static int stage_jar(const struct dump_directory *dir, size_t index, bool copy, struct buffer *out)
{
	const struct closure_jar *jar = &dir->app->closure.jars.items[index];
	_cleanup_free_ char *name = text_format(STAGED_NAME, index);
	_cleanup_free_ char *path = name ? path_join(dir->directory.path, name) : NULL;
	_cleanup_free_ char *directory = path ? path_directory(path) : NULL;

	if (!directory)
		return -ENOMEM;
	buffer_append(out, span_of(path));
	if (mkdir(directory, 0700) < 0 || (!copy && symlink(jar->real, path) < 0))
		return log_errno(dir->ctx, last_error(), path);
	return copy ? copy_jar(dir, jar, name) : 0;
}

int stage_jars(const struct dump_directory *dir, char **class_path)
{
	const struct closure *closure = &dir->app->closure;
	_cleanup_buffer_ struct buffer text = { 0 };
	bool aliases = app_needs_aliases(dir->app);
	bool copies = can_copy(closure);
	int r = 0;

	for (size_t i = 0; r >= 0 && i < closure->jars.count; i++) {
		const struct closure_jar *jar = &closure->jars.items[i];
		bool copy = copies && needs_escapes(jar->path);

		if (jar->id.is_module || jar_stays_out(jar))
			continue;
		if (text.size > 0)
			buffer_append_byte(&text, ':');
		if (aliases || copy)
			r = stage_jar(dir, i, copy, &text);
		else
			buffer_append(&text, span_of(jar->path));
	}
	*class_path = text.failed ? NULL : strdup(buffer_text(&text));
	return *class_path ? r : -ENOMEM;
}

int stage_finish(const struct dump_directory *dir)
{
	const struct closure *closure = &dir->app->closure;

	for (size_t i = 0; i < closure->jars.count; i++) {
		_cleanup_free_ char *path = text_format("%s/" STAGED_NAME, dir->directory.path, i);

		if (!path)
			return -ENOMEM;
		if (unlink(path) == 0 && symlink(closure->jars.items[i].real, path) < 0)
			return log_errno(dir->ctx, last_error(), path);
	}
	return 0;
}
