#include "image/app/native.h"

#include "base/path.h"
#include "base/text.h"
#include "image/run-path.h"

struct user {
	struct app_files *files;
	struct copied_file file;
};

static int bring_need(void *data, const struct run_path_need *need)
{
	const struct user *user = data;
	struct app_files *files = user->files;
	_cleanup_free_ char *real = need->way ? realpath(need->path, NULL) : NULL;
	_cleanup_buffer_ struct buffer to = { 0 };
	const char *place;

	if (!real || path_within_any(real, &files->excluded))
		return need->way && !real ? log_errno(files->ctx, last_error(), need->path) : 0;
	buffer_printf(&to, "%s/%s", files->top, user->file.place);
	path_append_way(&to, span_of(".."));
	path_append_way(&to, span_of(need->way));
	if (to.failed)
		return -ENOMEM;
	place = path_below(buffer_text(&to), files->top);
	if (place)
		return file_exists(buffer_text(&to)) ? 0 : app_files_copy(files, real, place);
	return log_error(
		files->ctx, -ENOENT,
		"%s: its way to %s would lead out of the image; pass --add for a directory that has both, or --exclude %s if the system will have that",
		user->file.real, need->name, real);
}

int native_files_complete(struct app_files *files)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < files->copied.count; i++)
		r = run_path_walk(files->copied.items[i].real, bring_need,
				  &(struct user){ files, files->copied.items[i] });
	return r;
}
