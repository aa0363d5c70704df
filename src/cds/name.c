#include "cds/name.h"

#include <ctype.h>

#include "base/path.h"
#include "base/text.h"

#define HOME_PROPERTY ".home="

/* A jar's name, less its directory, its version and its suffix. */
static struct span stem_of(struct span path)
{
	struct span name = path_last_part(path);
	size_t end = 0;

	while (end < name.size && name.data[end] != '.' &&
	       (name.data[end] != '-' || end + 1 == name.size || !isdigit(name.data[end + 1])))
		end++;
	return end > 0 ? span_slice(name, 0, end) : name;
}

/* A start script that sets -Dmaven.home=DIRECTORY takes its first jar from there. */
static struct span find_home(const struct java_command *command, const char *class_path)
{
	const char *option;

	for (size_t i = 0; (option = java_command_option(command, i)); i++) {
		const char *property =
			starts_with(option, "-D") ? strstr(option, HOME_PROPERTY) : NULL;
		const char *home = property ? property + strlen(HOME_PROPERTY) : "";

		if (*path_name(home) && !starts_with(option, "-Duser.") &&
		    path_within(class_path, home))
			return stem_of(span_of(home));
	}
	return span_of("");
}

/* The longest name of a jar that the main class's name has too. */
static struct span find_namesake(const char *main_class, const char *class_path)
{
	struct span best = span_of("");

	for (struct span rest = span_of(class_path); rest.size > 0;) {
		struct span entry = span_split(&rest, ':');
		struct span stem = stem_of(entry);

		if (span_ends_with(entry, ".jar") && stem.size > MAX(best.size, 2) &&
		    memmem(main_class, strlen(main_class), stem.data, stem.size))
			best = stem;
	}
	return best;
}

char *program_name(const struct java_command *command)
{
	const char *main = command->main ? command->main : "";
	_cleanup_free_ char *class_path = NULL;
	struct span name;

	if (command->kind == MAIN_MODULE)
		return strndup(main, strcspn(main, "/"));
	if (java_command_class_path(command, &class_path) < 0)
		return NULL;
	name = find_home(command, class_path);
	if (name.size == 0)
		name = command->kind == MAIN_JAR ? stem_of(span_of(main))
						 : find_namesake(main, class_path);
	return name.size > 0 ? span_dup(name) : strdup(path_name(main));
}
