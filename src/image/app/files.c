#include "image/app/files.h"

#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "image/app/secrets.h"

#define NOT_PUBLIC "is not readable by everyone"
#define ROOT_DIRECTORY APP_DIRECTORY "/.root"

enum {
	MAX_FILES = 100000,
	MAX_DEPTH = 64,
	MAX_REPORTED = 20,
};

/* Where a copy is, on its way down a tree. */
struct descent {
	unsigned depth;
	bool is_classes; /* the top is a directory of a class path, whose mode means nothing */
	/* --add names a directory above. If that is private, so may its files be. */
	bool may_be_private;
	bool may_be_anything; /* its name says what it holds */
	const char *origin;   /* the directory from which the file is reached, or NULL */
};

static int exclude(struct app_files *files, const char *path)
{
	char *real = path ? realpath(path, NULL) : NULL;

	return real || (path && errno == ENOMEM) ? strings_take(&files->excluded, real) : 0;
}

int app_files_open(struct app_files *files, const struct context *ctx,
		   const struct image_request *request, const char *scratch, const char *top)
{
	const char *const own[] = { scratch, request->output, request->tar, request->oci };
	int r = 0;

	*files = (struct app_files){ ctx, top, scratch, .here = getcwd(NULL, 0) };
	if (!files->here)
		return log_errno(ctx, last_error(), "the working directory");
	for (size_t i = 0; r >= 0 && i < ARRAY_SIZE(own); i++)
		r = exclude(files, own[i]);
	for (size_t i = 0; r >= 0 && i < request->excluded->count; i++)
		r = exclude(files, request->excluded->items[i]);
	for (size_t i = 0; r >= 0 && i < request->added->count; i++)
		r = additions_parse(ctx, &files->additions, request->added->items[i], request->oci);
	additions_drop_inner_links(&files->additions);
	return r;
}

void app_files_close(struct app_files *files)
{
	additions_release(&files->additions);
	home_release(&files->home);
	free(files->here);
	strings_release(&files->excluded);
	strings_release(&files->added);
	strings_release(&files->programs);
	for (size_t i = 0; i < files->copied.count; i++) {
		free(files->copied.items[i].real);
		free(files->copied.items[i].place);
	}
	free(files->copied.items);
	table_destroy(&files->by_source, free);
	table_destroy(&files->taken, free);
}

const char *app_files_working_place(const struct app_files *files)
{
	const char *place = app_files_place(files, files->here);

	return place ? place : APP_DIRECTORY;
}

bool app_files_is_excluded(const struct app_files *files, const char *real)
{
	return strings_contain(&files->excluded, real);
}

bool app_files_is_named(const struct app_files *files, const char *real)
{
	for (size_t i = 0; i < files->additions.count; i++)
		if (files->additions.items[i].is_named &&
		    streq(files->additions.items[i].real, real))
			return true;
	return false;
}

bool app_files_is_linked(const struct app_files *files, const char *path)
{
	for (size_t i = 0; i < files->additions.count; i++)
		if (files->additions.items[i].link &&
		    path_within(path, files->additions.items[i].link))
			return true;
	return false;
}

int app_files_imply(struct app_files *files, const char *path)
{
	return is_directory(path) ? additions_imply(files->ctx, &files->additions, path) : 0;
}

int app_files_reserve(struct app_files *files, const char *place, const char **reserved)
{
	*reserved = table_intern(&files->taken, span_of(place), 0);
	return *reserved ? 0 : -ENOMEM;
}

/* Takes PLACE if nothing has it, is to have it, or is a file on the way to it. */
static int try_place(struct app_files *files, const char *place, const char **taken)
{
	_cleanup_free_ char *path = path_join(files->top, place);

	if (!path)
		return -ENOMEM;
	for (size_t end = 0; end <= strlen(place); end++)
		if ((!place[end] || place[end] == '/') &&
		    table_get(&files->taken, span_slice(span_of(place), 0, end)))
			return 0;
	return file_exists(path) ? 0 : app_files_reserve(files, place, taken);
}

/* A file keeps its name, since that of an automatic module comes from it. */
int app_files_choose(struct app_files *files, const char *wanted, const char *name,
		     const char **place)
{
	int r;

	*place = NULL;
	r = wanted ? try_place(files, wanted, place) : 0;
	for (size_t i = 1; r >= 0 && !*place; i++) {
		_cleanup_free_ char *choice =
			i == 1 ? text_format(APP_DIRECTORY "/%s", *name ? name : "root")
			       : text_format(APP_DIRECTORY "/%zu/%s", i, name);

		r = choice ? try_place(files, text_replace(choice, ':', '_'), place) : -ENOMEM;
	}
	return r;
}

/* Whether others can read REAL if they can reach ORIGIN, which may be NULL. It leaves REAL as it
 * was. */
static bool is_public(char *real, const struct stat *status, const char *origin)
{
	bool answer = status->st_mode & S_IROTH;

	for (char *end = real; answer && origin && (end = strchr(end + 1, '/'));) {
		struct stat directory;

		*end = '\0';
		answer = path_within(origin, real) || stat(real, &directory) < 0 ||
			 (directory.st_mode & S_IXOTH);
		*end = '/';
	}
	return answer;
}

bool app_files_is_public(char *real)
{
	struct stat status;

	return stat(real, &status) == 0 && is_public(real, &status, "/");
}

/* The directories above the first jar and the working directory may be the builder's own. */
static const char *origin_of(const struct app_files *files, const char *real)
{
	const char *anchor = files->home.anchor;

	return anchor && text_common_length(real, anchor) > text_common_length(real, files->here)
		       ? anchor
		       : files->here;
}

static void refuse(struct app_files *files, const char *path, const char *objection)
{
	if (++files->refused <= MAX_REPORTED)
		log_message(files->ctx, LEVEL_ERROR, "%s: %s", path, objection);
}

int app_files_judge(struct app_files *files, const char *path, bool public)
{
	const char *objection = public ? app_files_objection(files, path) : secret_find(path);
	_cleanup_free_ char *real = realpath(path, NULL);

	if (!real)
		return log_errno(files->ctx, last_error(), path);
	if (objection && !app_files_is_named(files, real))
		refuse(files, path, objection);
	return 0;
}

const char *app_files_objection(const struct app_files *files, const char *path)
{
	_cleanup_free_ char *real = realpath(path, NULL);
	const char *secret = secret_find(path);
	struct stat status;

	if (secret || stat(path, &status) < 0)
		return secret;
	return real && is_public(real, &status, origin_of(files, real)) ? NULL : NOT_PUBLIC;
}

int app_files_conclude(const struct app_files *files)
{
	return files->refused == 0
		       ? 0
		       : log_error(
				 files->ctx, -EPERM,
				 "%zu file%s would ship by accident; name %s with --add to ship it, or with --exclude to leave it out",
				 files->refused, files->refused == 1 ? "" : "s",
				 files->refused == 1 ? "it" : "each");
}

static int remember(struct app_files *files, const char *real, const char *place)
{
	const char **known = table_intern(&files->by_source, span_of(real), sizeof(*known));

	if (!known)
		return -ENOMEM;
	return *known ? 0 : app_files_reserve(files, place, known);
}

int app_files_stand_in(struct app_files *files, const char *path, const char *place)
{
	_cleanup_free_ char *real = realpath(path, NULL);

	return real ? remember(files, real, place) : log_errno(files->ctx, last_error(), path);
}

static int list_copy(struct app_files *files, const char *path, const char *real, const char *place)
{
	struct copied_file *file = ARRAY_ADD(&files->copied);

	if (file)
		*file = (struct copied_file){ strdup(real), strdup(place), is_symlink(path) };
	return file && file->real && file->place ? 0 : -ENOMEM;
}

/* What is private stays so, also if only its directory made it so. */
static int copy_one(char *real, const char *to, const struct stat *status, const char *origin,
		    struct strings *names)
{
	mode_t readers = is_public(real, status, origin) ? 0755 : 0700;
	mode_t mode = status->st_mode;
	int r;

	if (S_ISREG(mode))
		return tree_copy_file(real, to, mode & S_IXUSR ? readers : readers & 0644);
	r = tree_make_parents(to);
	if (r >= 0 && ((mkdir(to, readers) < 0 && !is_directory(to)) || chmod(to, readers) < 0))
		r = last_error();
	return r < 0 ? r : directory_list(real, names);
}

/* Reports the file unless it may ship. DESCENT learns what goes for those below it. */
static bool admit(struct app_files *files, const char *path, char *real, const struct stat *status,
		  struct descent *descent)
{
	const char *secret = descent->may_be_anything ? NULL : secret_find(path);
	bool is_private = !descent->may_be_anything && !descent->may_be_private &&
			  !is_public(real, status, descent->origin);

	if (!secret && !is_private)
		return true;
	if (!app_files_is_named(files, real)) {
		refuse(files, path, secret ? secret : NOT_PUBLIC);
		return false;
	}
	descent->may_be_anything = secret;
	descent->may_be_private |= is_private;
	return true;
}

static int copy_tree(struct app_files *files, const char *from, const char *place,
		     struct descent descent)
{
	_cleanup_strings_ struct strings names = { 0 };
	_cleanup_free_ char *to = path_join(files->top, place);
	_cleanup_free_ char *real = to ? realpath(from, NULL) : NULL;
	struct stat status;
	int r;

	if (!real || stat(real, &status) < 0)
		return errno == ENOENT ? 0 : log_errno(files->ctx, last_error(), from);
	if ((descent.depth > 0 && app_files_is_excluded(files, real)) ||
	    (!S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode)))
		return 0;
	if (++files->count > MAX_FILES || descent.depth > MAX_DEPTH)
		return log_error(files->ctx, -E2BIG,
				 "%s: over the limit of %d files or %d levels of directories", from,
				 MAX_FILES, MAX_DEPTH);
	if (S_ISREG(status.st_mode) && file_exists(to))
		return log_error(files->ctx, -EEXIST, "%s: the image has a %s already", from,
				 place);
	if (descent.depth == 0 && descent.is_classes && S_ISDIR(status.st_mode))
		status.st_mode |= S_IROTH;

	if (!admit(files, from, real, &status, &descent) && S_ISDIR(status.st_mode))
		return 0;
	r = copy_one(real, to, &status, descent.origin, &names);
	if (r < 0)
		return r == -ENOMEM ? r
				    : log_error(files->ctx, r, "%s: cannot copy: %s", from,
						error_text(r));

	r = remember(files, real, place);
	if (r >= 0 && S_ISREG(status.st_mode))
		r = list_copy(files, from, real, place);
	descent.depth++;
	descent.origin = real;
	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		_cleanup_free_ char *source = path_join(from, names.items[i]);
		_cleanup_free_ char *target = path_join(place, names.items[i]);

		r = source && target ? copy_tree(files, source, target, descent) : -ENOMEM;
	}
	return r;
}

int app_files_copy_classes(struct app_files *files, const char *path, const char *place)
{
	return copy_tree(files, path, place, (struct descent){ .is_classes = true });
}

static int copy_added(struct app_files *files, const char *path, const char *place,
		      const char *origin)
{
	int r = copy_tree(files, path, place, (struct descent){ .origin = origin });

	return r < 0 ? r : strings_add(&files->added, place);
}

int app_files_copy(struct app_files *files, const char *path, const char *place)
{
	return copy_tree(files, path, place, (struct descent){ 0 });
}

const char *app_files_place(const struct app_files *files, const char *real)
{
	const char *const *known = table_get(&files->by_source, span_of(real));

	return known ? *known : NULL;
}

/* A program may know the way to it from its jar, or else from its working directory. */
static int place_beside(const struct app_files *files, const char *located, char **wanted)
{
	int r = home_place(&files->home, located, wanted);

	return r < 0 || *wanted ? r
				: place_keeping_way(located, files->here,
						    app_files_working_place(files), wanted);
}

static int copy_beside(struct app_files *files, const char *path, const char *real,
		       const char **place)
{
	_cleanup_free_ char *trimmed = path_trim(path);
	_cleanup_free_ char *located = NULL;
	_cleanup_free_ char *wanted = NULL;
	int r = trimmed ? path_locate(trimmed, &located) : -ENOMEM;

	if (r >= 0 && text_any_of(". ..", span_is, span_of(path_name(trimmed)))) {
		free(located);
		r = (located = strdup(real)) ? 0 : -ENOMEM;
	}
	if (r < 0)
		return log_errno(files->ctx, r, path);
	r = place_beside(files, located, &wanted);
	if (r >= 0)
		r = app_files_choose(files, wanted, path_name(located), place);
	return r < 0 ? r : copy_added(files, trimmed, *place, origin_of(files, real));
}

/*
 * A file that keeps its own path may lead to others from where it really is. So a program stays
 * there, and the copies of the rest keep their ways to each other.
 */
static int copy_foreign(struct app_files *files, const struct addition *addition)
{
	_cleanup_free_ char *wanted = NULL;
	const char *place;
	int r;

	if (addition_is_program(addition) && app_files_is_public(addition->real))
		return strings_add(&files->programs, addition->link);
	r = place_keeping_way(addition->real, "/", ROOT_DIRECTORY, &wanted);
	if (r >= 0)
		r = app_files_choose(files, wanted, path_name(addition->real), &place);
	return r < 0 ? r
		     : copy_added(files, addition->path, place, origin_of(files, addition->real));
}

static int copy_addition(struct app_files *files, struct addition *addition)
{
	_cleanup_free_ char *beside = NULL;
	const char *place;

	if (addition->is_copied)
		return 0;
	addition->is_copied = true;
	if (addition->place)
		return copy_added(files, addition->path, addition->place,
				  origin_of(files, addition->real));
	if (app_files_place(files, addition->real))
		return 0;
	if (place_beside(files, addition->real, &beside) < 0)
		return -ENOMEM;
	return !beside && addition_keeps_path(addition)
		       ? copy_foreign(files, addition)
		       : copy_beside(files, addition->path, addition->real, &place);
}

/* The outermost addition goes first, since the others are then parts of it. */
static int copy_holder(struct app_files *files, const char *real)
{
	struct addition *holder = NULL;

	for (size_t i = 0; i < files->additions.count; i++) {
		struct addition *addition = &files->additions.items[i];
		const char *rest = path_within(real, addition->real);

		if (rest && (*rest || addition->place) &&
		    (!holder || strlen(addition->real) < strlen(holder->real)))
			holder = addition;
	}
	return holder ? copy_addition(files, holder) : 0;
}

int app_files_find(struct app_files *files, const char *real, const char **place)
{
	int r = copy_holder(files, real);

	*place = app_files_place(files, real);
	return r;
}

int app_files_bring(struct app_files *files, const char *path, const char **place)
{
	_cleanup_free_ char *real = realpath(path, NULL);
	int r = real ? app_files_find(files, real, place)
		     : log_errno(files->ctx, last_error(), path);

	return r < 0 || *place ? r : copy_beside(files, path, real, place);
}

int app_files_bring_to(struct app_files *files, const char *real, const char *wanted,
		       const char **place)
{
	int r = app_files_choose(files, wanted, path_name(real), place);

	return r < 0 ? r : copy_added(files, real, *place, NULL);
}

int app_files_add_rest(struct app_files *files)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < files->additions.count; i++) {
		r = copy_holder(files, files->additions.items[i].real);
		if (r >= 0)
			r = copy_addition(files, &files->additions.items[i]);
	}
	return r;
}
