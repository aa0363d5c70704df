#include "image/lacks/copy.h"

#include "base/path.h"
#include "base/text.h"
#include "image/runtime.h"

/* A runtime in the copy looks for files of its own there. */
int copy_check_path(struct lacks *lacks, const char *copy, const char *path, bool listed)
{
	const struct app_files *files = &lacks->program->files;
	const char *jar = files->home.jar ? app_files_place(files, files->home.jar) : NULL;
	const char *place = path_below(path, copy);
	_cleanup_free_ char *base = NULL;
	_cleanup_free_ char *from = NULL;
	_cleanup_free_ char *way = NULL;

	if (!place || !jar ||
	    ((listed || runtime_has_additions(lacks->program)) &&
	     !path_within(place, APP_DIRECTORY)))
		return 0;
	base = path_directory(jar);
	from = base ? path_join(copy, base) : NULL;
	way = from ? path_relative(from, path) : NULL;
	return way ? (listed ? lacks_list : lacks_follow)(
			     lacks, (struct route){ copy, base, files->home.anchor, way })
		   : -ENOMEM;
}

int copy_check_runtime(const struct program *program, const char *home,
		       const struct strings *places)
{
	_cleanup_lacks_ struct lacks lacks = { .program = program };
	int r = 0;

	for (size_t i = 0; r >= 0 && i < places->count; i++)
		r = lacks_follow(&lacks,
				 (struct route){ program->files.top, ".", home, places->items[i] });
	return r < 0 ? r : lacks_conclude(&lacks);
}
