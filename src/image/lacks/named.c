#include "image/lacks/named.h"

#include <ctype.h>

#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "image/lacks/lacks.h"
#include "image/system-needs.h"

#define ENDS_OF_PATH " \t\r\n\"'<>,;:)]}"
#define LOGS "*.log *.log.* *.out */log/* */logs/* */conda-meta/*"
/* A path in one of these may be meant for the container, or only be an example. */
#define OF_THE_SYSTEM \
	"/bin/* /boot/* /dev/* /etc/* /lib* /proc/* /run/* /sbin/* /sys/* /tmp/* /usr/* /var/[!tw]* /var/tmp /var/tmp/"

enum {
	MAX_SETTINGS_SIZE = 1 << 20
};

/* No container has those of this machine. */
static bool leads_to_jars(const char *path)
{
	_cleanup_strings_ struct strings names = { 0 };

	directory_list(path, &names);
	for (size_t i = 0; i < names.count; i++)
		if (ends_with(names.items[i], ".jar"))
			return true;
	return ends_with(path, ".jar");
}

static bool is_of_this_machine(const struct lacks *lacks, const char *path)
{
	if (path_within(path, lacks->program->files.here))
		return lacks_way_to(lacks, path);
	return text_matches(span_of(path), "/[!/.]*/[!/.]*") &&
	       (!text_any_of(OF_THE_SYSTEM, text_matches, span_of(path)) || leads_to_jars(path));
}

static int judge_absolute(struct lacks *lacks, const char *holder, const char *path)
{
	_cleanup_free_ char *use = NULL;

	if (!is_of_this_machine(lacks, path))
		return 0;
	use = text_format("%s names it", holder);
	return use ? lacks_follow_absolute(lacks, path, use) : -ENOMEM;
}

/* The working directory may have a space in its name. */
static int judge_paths(struct lacks *lacks, const char *place, const char *text)
{
	const char *here = lacks->program->files.here;
	int r = 0;

	for (const char *rest = text; r >= 0 && (rest = strchr(rest, '/'));) {
		bool is_start = rest == text ||
				(!isalnum((unsigned char)rest[-1]) && !strchr("._-}", rest[-1]));
		size_t end;

		rest += starts_with(rest, "///") ? 2 : 0;
		end = starts_with(rest, here) ? strlen(here) : 1;
		end += strcspn(rest + end, ENDS_OF_PATH);
		if (is_start) {
			_cleanup_free_ char *path = strndup(rest, end);
			char *pattern = path ? strpbrk(path, "*?") : NULL;

			/* That stands for files of its directory. */
			if (pattern)
				*(char *)memrchr(path, '/', (size_t)(pattern - path)) = '\0';
			r = path ? judge_absolute(lacks, place, path) : -ENOMEM;
		}
		rest += end;
	}
	return r;
}

static int judge_text(struct lacks *lacks, const char *place)
{
	_cleanup_free_ char *file = path_join(lacks->program->files.top, place);
	_cleanup_buffer_ struct buffer text = { 0 };
	int r = file ? file_load(file, MAX_SETTINGS_SIZE, &text) : -ENOMEM;

	if (r < 0 || span_contains(buffer_span(&text), '\0') ||
	    text_any_of(LOGS, text_matches, span_of(place)))
		return r == -ENOMEM ? r : 0;
	return judge_paths(lacks, place, buffer_text(&text));
}

/* A word that only happens to be the name of a file takes --exclude. */
static int judge_argument(struct lacks *lacks, const char *path)
{
	if (*path != '/')
		return lacks_follow(lacks, lacks_working_route(lacks, path));
	return lacks_way_to(lacks, path) || (addition_may_link(path) && !streq(path, "/tmp"))
		       ? lacks_follow_absolute(lacks, path, "--cmd names it")
		       : 0;
}

static int make_parent(const struct lacks *lacks, const char *path)
{
	_cleanup_free_ char *directory = path_directory(path);

	if (*path == '/' || !strchr(path, '/'))
		return 0;
	return directory ? lacks_make_directory(lacks, directory) : -ENOMEM;
}

int named_files_check(const struct image_request *request, const struct program *program,
		      struct strings *system)
{
	_cleanup_lacks_ struct lacks lacks = { program, .system = request->oci ? NULL : system };
	_cleanup_strings_ struct strings places = { 0 };
	_cleanup_strings_ struct strings paths = { 0 };
	int r = tree_list(program->files.top, &places);

	if (r < 0)
		return log_errno(program->files.ctx, r, program->files.top);
	for (size_t i = 0; r >= 0 && i < places.count; i++)
		r = judge_text(&lacks, places.items[i]);
	if (r < 0 || !request->oci)
		return r;
	r = lacks_split_words(request->cmd, &paths);
	for (size_t i = 0; r >= 0 && i < paths.count; i++)
		r = judge_argument(&lacks, paths.items[i]);
	if (r >= 0)
		r = lacks_split_words(&program->options, &paths);
	for (size_t i = 0; r >= 0 && i < paths.count; i++)
		r = make_parent(&lacks, paths.items[i]);
	return r < 0 ? r : lacks_conclude(&lacks);
}

int named_paths_check(const struct image_request *request, const struct program *program,
		      const struct strings *paths, struct strings *system)
{
	_cleanup_lacks_ struct lacks lacks = { program, .system = request->oci ? NULL : system };
	int r = 0;

	for (size_t i = 0; r >= 0 && i < paths->count; i++)
		if (!lacks_is_of_every_system(paths->items[i]) && !system_has_data(paths->items[i]))
			r = lacks_follow_absolute(&lacks, paths->items[i], "a class names it");
	return r < 0 ? r : lacks_conclude(&lacks);
}
