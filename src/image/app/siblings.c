#include "image/app/siblings.h"

#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "java/nested.h"
#include "linkage/class-list.h"

#define QUARKUS_INDEX "quarkus/quarkus-application.dat"
#define PARTS_OF_HOME "conf config etc plugins"

enum {
	MAX_DEPTH = 3,
	MAX_NAMES = 20000,
};

int siblings_imply(struct program *program)
{
	static const char *const directories[] = { "app", "lib", "quarkus" };
	_cleanup_free_ char *index = path_join(program->files.home.anchor, QUARKUS_INDEX);

	if (!index || !file_exists(index))
		return index ? 0 : -ENOMEM;
	program->is_laid_out = true;
	for (size_t i = 0; i < ARRAY_SIZE(directories); i++) {
		_cleanup_free_ char *path = path_join(program->files.home.anchor, directories[i]);
		int r = path ? app_files_imply(&program->files, path) : -ENOMEM;

		if (r >= 0 && !streq(directories[i], "lib"))
			r = strings_take(&program->own, path_join(APP_DIRECTORY, directories[i]));
		if (r < 0)
			return r;
	}
	return 0;
}

/* A JDK or an image has jars that are nobody's plug-ins. */
static bool is_runtime(const char *directory)
{
	_cleanup_free_ char *modules = path_join(directory, "lib/modules");

	return modules && file_size(modules) > 0 && !is_directory(modules);
}

/* Sets *FOUND to a jar under DIRECTORY that is not in the image, if there is one. */
static int find_left(const struct app_files *files, const char *directory, unsigned depth,
		     size_t *count, char **found)
{
	_cleanup_strings_ struct strings names = { 0 };
	int r = directory_list(directory, &names) == -ENOMEM ? -ENOMEM : 0;

	for (size_t i = 0; r >= 0 && !*found && i < names.count && ++*count < MAX_NAMES; i++) {
		_cleanup_free_ char *path = path_join(directory, names.items[i]);
		_cleanup_free_ char *real = path ? realpath(path, NULL) : NULL;

		if (!real && errno == ENOMEM)
			return -ENOMEM;
		if (!real || names.items[i][0] == '.' || app_files_is_excluded(files, real) ||
		    app_files_place(files, real))
			continue;
		if (is_directory(real))
			r = depth < MAX_DEPTH && !is_runtime(real)
				    ? find_left(files, path, depth + 1, count, found)
				    : 0;
		else if (ends_with(path, ".jar"))
			*found = TAKE_PTR(path);
	}
	return r;
}

/* Whether the jar at PATH holds others, or the directory does. */
static bool holds_jars(const char *path)
{
	_cleanup_strings_ struct strings names = { 0 };
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	struct zip_entry entry;
	struct cause cause;

	if (!is_directory(path))
		return jar_open(&jar, path, &cause) >= 0 &&
		       zip_find_last(&jar.zip, nested_is_archive, &entry, &cause) >= 0;
	tree_list(path, &names);
	for (size_t i = 0; i < names.count; i++)
		if (nested_is_archive(span_of(names.items[i])))
			return true;
	return false;
}

static int is_launcher(const struct program *program, const struct jdk *jdk, bool *answer)
{
	_cleanup_strings_ struct strings words = { 0 };
	_cleanup_command_ struct java_command command = { 0 };
	_cleanup_app_ struct app app = { 0 };
	struct cause cause;
	size_t count;
	int r = program_main_words(program, program->files.top, NULL, &words);

	if (r >= 0)
		r = java_command_parse_alone(&words, &command, &cause);
	if (r >= 0)
		r = app_open(&app, jdk, &command, &cause);
	if (r >= 0)
		r = class_list_count_launcher(&app, &count);
	*answer = r >= 0 && count > 0;
	return r == -ENOMEM ? r : 0;
}

int siblings_check(const struct program *program, const struct jdk *jdk)
{
	const struct app_files *files = &program->files;
	_cleanup_strings_ struct strings paths = { 0 };
	_cleanup_free_ char *left = NULL;
	const char *whole = files->home.is_distribution ? files->home.path : "";
	bool loads = false;
	int r;

	if (!files->home.anchor || program->is_laid_out ||
	    app_files_is_excluded(files, files->home.anchor) ||
	    app_files_is_excluded(files, files->home.path))
		return 0;
	for (size_t i = 0; i < files->additions.count; i++)
		if (nested_is_archive(span_of(files->additions.items[i].real)) ||
		    holds_jars(files->additions.items[i].real))
			return 0;
	r = find_left(files, files->home.path, 0, &(size_t){ 0 }, &left);
	if (r >= 0 && left)
		r = is_launcher(program, jdk, &loads);
	if (r >= 0 && loads)
		r = program_paths(program, &paths);
	if (r < 0 || !loads || holds_jars(paths.items[0]))
		return r;
	return log_error(
		files->ctx, -ENOENT,
		"%s only starts a class loader, which may want %s; bring what it loads with --add%s%s, or pass --exclude %s if it loads nothing from there",
		path_name(paths.items[0]), left, *whole ? " " : "", whole, files->home.path);
}

int siblings_check_home(const struct app_files *files)
{
	_cleanup_strings_ struct strings names = { 0 };

	if (!files->home.is_distribution || app_files_is_excluded(files, files->home.path))
		return 0;
	if (directory_list(files->home.path, &names) == -ENOMEM)
		return -ENOMEM;
	for (size_t i = 0; i < names.count; i++) {
		_cleanup_free_ char *path = path_join(files->home.path, names.items[i]);
		_cleanup_free_ char *real = path ? realpath(path, NULL) : NULL;

		if (real && text_any_of(PARTS_OF_HOME, span_is, span_of(names.items[i])) &&
		    !app_files_place(files, real) && !app_files_is_excluded(files, real))
			return log_error(
				files->ctx, -ENOENT,
				"%s is the home of a program, which may read %s; pass --add %s, or --exclude %s if it reads nothing there, or --train to find out",
				files->home.path, path, files->home.path, files->home.path);
	}
	return 0;
}
