#include "image/system-needs.h"

#include <glob.h>
#include <strings.h>

#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "java/class-uses.h"

#define UTILITY_DIRECTORIES "/bin/ /usr/bin/"
#define BETWEEN_WORDS " \t\r\n\"'`|&;()<>"

enum {
	MAX_NAME = 100,
	MAX_SCRIPT_SIZE = 1 << 20,
};

/* A program may count on these without saying so, and they need no data of their own. */
static const char *const utilities[64] = {
	"awk",      "basename", "bash",  "cat",     "chgrp",    "chmod",   "chown",  "cp",
	"cut",      "date",     "dd",    "df",      "dirname",  "du",      "echo",   "env",
	"expr",     "false",    "find",  "getconf", "grep",     "groups",  "gzip",   "head",
	"hostname", "id",       "kill",  "ln",      "ls",       "mkdir",   "mkfifo", "mktemp",
	"mv",       "nice",     "nohup", "nproc",   "printenv", "printf",  "ps",     "pwd",
	"readlink", "rm",       "rmdir", "sed",     "sh",       "sleep",   "sort",   "stat",
	"stty",     "tail",     "tar",   "tee",     "test",     "timeout", "touch",  "tr",
	"true",     "tty",      "uname", "uniq",    "wc",       "which",   "whoami", "xargs",
};

/* One class often has the commands, and its neighbor runs them. */
struct package_use {
	bool starts_processes;
	uint64_t utilities;
};

struct class_scan {
	struct system_needs *needs;
	struct span package;
	struct package_use own;
	bool opens_libraries;
};

static int compare_utility(const void *word, const void *utility)
{
	return span_compare(*(const struct span *)word, span_of(*(const char *const *)utility));
}

/* WORD is a name or a path. */
static uint64_t utility_bit(struct span word)
{
	struct span name = path_last_part(word);
	const char *const *found =
		bsearch(&name, utilities, ARRAY_SIZE(utilities), sizeof(*found), compare_utility);

	return found && (name.size == word.size ||
			 text_any_of(UTILITY_DIRECTORIES, span_is,
				     span_slice(word, 0, word.size - name.size)))
		       ? UINT64_C(1) << (found - utilities)
		       : 0;
}

bool system_has_utility(const char *path)
{
	return utility_bit(span_of(path)) != 0;
}

bool system_has_library(const char *path)
{
	return text_any_of("/lib* /usr/lib* /usr/local/lib*", text_matches, span_of(path)) &&
	       text_any_of("*.so *.so.[0-9]*", text_matches, span_of(path));
}

bool system_has_data(const char *path)
{
	return text_any_of(
		"/etc/*release /etc/*_version /etc/locale.alias /usr/lib*/gconv/* /usr/lib/locale/* "
		"/usr/lib/os-release /usr/share/locale/* /usr/share/zoneinfo/*",
		text_matches, span_of(path));
}

static struct span take_word(struct span *text)
{
	struct span word = *text;

	for (word.size = 0; word.size < text->size && !strchr(BETWEEN_WORDS, word.data[word.size]);)
		word.size++;
	*text = span_slice(*text, MIN(word.size + 1, text->size), text->size);
	return word;
}

/* Those among the words of TEXT, if it starts with one. */
static uint64_t utilities_of_command(struct span text)
{
	uint64_t found = utility_bit(take_word(&text));

	while (found && text.size > 0)
		found |= utility_bit(take_word(&text));
	return found;
}

/* A jar may have these under another package. */
static bool calls_foreign_functions(struct span class)
{
	return span_ends_with(class, "/foreign/SymbolLookup") ||
	       span_ends_with(class, "/ffi/Library") ||
	       span_ends_with(class, "/ffi/LibraryLoader") ||
	       span_ends_with(class, "/jna/Native") || span_ends_with(class, "/jna/NativeLibrary");
}

/* The libraries for starting processes have a package called exec. */
static int read_member(void *data, const struct member_ref *member)
{
	struct class_scan *scan = data;

	scan->own.starts_processes |= span_ends_with(member->descriptor, ")Ljava/lang/Process;") ||
				      span_is(member->owner, "java/lang/ProcessBuilder") ||
				      span_ends_with(class_package(member->owner), "/exec");
	scan->opens_libraries |=
		member_loads_library(member) || calls_foreign_functions(member->owner);
	return 0;
}

/* A distribution has a program find its settings and its data there. */
static bool is_own_path(struct span package, struct span text)
{
	static const char *const parents[] = { "/etc/", "/opt/", "/usr/lib/", "/usr/share/",
					       "/var/lib/" };
	struct span name = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(parents); i++) {
		struct span rest = span_slice(text, MIN(strlen(parents[i]), text.size), text.size);

		if (span_starts_with(text, parents[i]))
			name = span_split(&rest, '/');
	}
	while (name.size > 0 && package.size > 0) {
		struct span part = span_split(&package, '/');

		if (part.size == name.size &&
		    strncasecmp((const char *)part.data, (const char *)name.data, name.size) == 0)
			return true;
	}
	return false;
}

static int read_text(void *data, struct span text)
{
	struct class_scan *scan = data;

	if (span_starts_with(text, "/") && is_own_path(scan->package, text) &&
	    strings_take(&scan->needs->own_paths, span_dup(text)) < 0)
		return -ENOMEM;
	/* A path is a command wherever it stands. */
	*(span_starts_with(text, "/") ? &scan->needs->utilities : &scan->own.utilities) |=
		utilities_of_command(text);
	return scan->opens_libraries && text.size <= MAX_NAME &&
			       !table_intern(&scan->needs->names, path_last_part(text), 0)
		       ? -ENOMEM
		       : 0;
}

int system_needs_read(struct system_needs *needs, const struct class_data *class, struct span name)
{
	struct class_scan scan = { needs, .package = class_package(name) };
	struct package_use *package;
	int r = class_data_members(class, read_member, &scan);

	if (r >= 0)
		r = class_data_texts(class, read_text, &scan);
	if (r < 0 || (!scan.own.starts_processes && !scan.own.utilities))
		return r;
	package = table_intern(&needs->packages, scan.package, sizeof(*package));
	if (!package)
		return -ENOMEM;
	package->starts_processes |= scan.own.starts_processes;
	package->utilities |= scan.own.utilities;
	needs->starts_processes |= package->starts_processes;
	needs->utilities |= package->starts_processes ? package->utilities : 0;
	return 0;
}

static int read_script(struct system_needs *needs, const char *path)
{
	_cleanup_buffer_ struct buffer bytes = { 0 };
	int r = access(path, X_OK) == 0 ? file_load(path, MAX_SCRIPT_SIZE, &bytes) : 0;
	struct span text = buffer_span(&bytes);

	if (r >= 0 && span_starts_with(text, "#!"))
		needs->utilities |=
			utilities_of_command(span_trim(span_slice(text, strlen("#!"), text.size)));
	return r == -ENOMEM ? r : 0;
}

static int read_scripts(struct system_needs *needs, const struct app_files *files)
{
	_cleanup_strings_ struct strings places = { 0 };
	int r = tree_list(files->top, &places);

	if (r < 0)
		return log_errno(files->ctx, r, files->top);
	for (size_t i = 0; r >= 0 && i < files->programs.count; i++)
		r = read_script(needs, files->programs.items[i]);
	for (size_t i = 0; r >= 0 && i < places.count; i++) {
		_cleanup_free_ char *path = path_join(files->top, places.items[i]);

		r = path ? read_script(needs, path) : -ENOMEM;
	}
	return r;
}

/* One may be a script itself, which leads to more. */
static int find_utilities(struct system_needs *needs, struct strings *paths)
{
	int r = 0;

	for (uint64_t done = 0; r >= 0 && done != needs->utilities;) {
		int i = __builtin_ctzll(needs->utilities & ~done);

		done |= UINT64_C(1) << i;
		r = strings_take(paths, text_format("/usr/bin/%s", utilities[i]));
		if (r >= 0)
			r = strings_take(paths, text_format("/bin/%s", utilities[i]));
		if (r >= 0)
			r = read_script(needs, paths->items[paths->count - 1]);
	}
	return r;
}

/* The name x stands for libx.so and libx.so.1, since JNA and its like try both. */
static bool is_named(const struct system_needs *needs, const char *file)
{
	const char *ending = strstr(file, ".so");

	return table_get(&needs->names, span_of(file)) ||
	       (!text_matches(span_of(ending), ".so.*.*") &&
		table_get(&needs->names,
			  span_slice(span_of(file), strlen("lib"), (size_t)(ending - file))));
}

static int find_libraries(const struct system_needs *needs, struct strings *paths)
{
	static const char *const patterns[] = { "/usr/lib*/lib*.so*", "/usr/lib/*-linux-*/lib*.so*",
						"/usr/local/lib*/lib*.so*" };
	_cleanup_(globfree) glob_t found = { 0 };
	int r = 0;

	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++)
		if (glob(patterns[i], i > 0 ? GLOB_APPEND : 0, NULL, &found) == GLOB_NOSPACE)
			return -ENOMEM;
	for (size_t i = 0; r >= 0 && i < found.gl_pathc; i++)
		if (is_named(needs, path_name(found.gl_pathv[i])))
			r = strings_add(paths, found.gl_pathv[i]);
	return r;
}

int system_needs_find(struct system_needs *needs, const struct program *program,
		      const struct strings *used, struct strings *paths)
{
	_cleanup_strings_ struct strings found = { 0 };
	int r = needs->starts_processes ? read_scripts(needs, &program->files) : 0;

	if (!needs->starts_processes)
		needs->utilities = 0;
	for (size_t i = 0; i < used->count; i++)
		needs->utilities |= utility_bit(span_of(used->items[i]));
	if (r >= 0)
		r = find_utilities(needs, &found);
	if (r >= 0)
		r = find_libraries(needs, &found);
	if (r >= 0)
		r = strings_add_all(&found, used);
	if (r >= 0)
		r = strings_add_all(&found, &program->files.programs);
	strings_sort(&found);
	for (size_t i = 0; r >= 0 && i < found.count; i++) {
		_cleanup_free_ char *real = realpath(found.items[i], NULL);

		if (real && !path_within_any(real, &program->files.excluded))
			r = strings_add(paths, found.items[i]);
	}
	return r;
}

void system_needs_release(struct system_needs *needs)
{
	table_destroy(&needs->packages, free);
	table_destroy(&needs->names, free);
	strings_release(&needs->own_paths);
}
