#include "launch/forward/jars.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <string.h>

#include "launch/forward/imports.h"

/* The JDK's libraries call the functions below with no context. A process has one JVM. */
static struct {
	const struct items *reply;
	const char *open_name;
	any_function *open;
	bool checked, withheld;
} bound;

static bool is_first_word(const char *word, const char *text)
{
	return strncmp(text, word, strlen(word)) == 0 && text[strlen(word)] == ' ';
}

/* Where the class loader has the jar that the archive calls NAME, or NULL. */
static const char *place_of(const char *name)
{
	if (!name || strncmp(name, HELD_JAR_PREFIX, strlen(HELD_JAR_PREFIX)) != 0)
		return NULL;
	ITEMS_EACH (text, bound.reply, ITEM_JAR_PLACE)
		if (is_first_word(name, text))
			return item_rest(text);
	return NULL;
}

static char *resolve_to(const char *path, char *resolved)
{
	if (!resolved)
		return strdup(path);
	snprintf(resolved, PATH_MAX, "%s", path);
	return resolved;
}

/* HotSpot has java.nio resolve a jar's name when it first needs that jar's CodeSource. */
static char *realpath_for_code_source(const char *path, char *resolved)
{
	const char *place = place_of(path);

	return place ? resolve_to(place, resolved) : realpath(path, resolved);
}

/* For an agent it has libjava resolve the name, and opens the result, which would be in a cache. */
static char *realpath_for_agent(const char *path, char *resolved)
{
	return place_of(path) ? resolve_to(HELD_ARCHIVE_PATH, resolved) : realpath(path, resolved);
}

/* The JVM would load the library before it opened a jar. A fortified build has the second name. */
static bool redirect_realpath(const char *home, const char *name, __typeof__(realpath) *replacement)
{
	char path[PATH_MAX + 32];
	void *library;
	bool plain;

	snprintf(path, sizeof(path), "%s/lib/%s", home, name);
	library = dlopen(path, RTLD_LAZY);
	plain = import_redirect(library, "realpath", (any_function *)replacement);
	return import_redirect(library, "__realpath_chk", (any_function *)replacement) || plain;
}

bool jars_bind(const char *home, const struct items *reply)
{
	bound.reply = reply;
	return !items_next(reply, ITEM_JAR_PLACE, NULL) ||
	       (redirect_realpath(home, "libjava.so", realpath_for_agent) &&
		redirect_realpath(home, "libnio.so", realpath_for_code_source));
}

bool jars_are_unchanged(const struct items *reply)
{
	struct stat status;

	ITEMS_EACH (text, reply, ITEM_JAR_STAMP)
		if (stat(item_rest(text), &status) < 0 ||
		    !is_first_word(file_stamp_of(&status).text, text))
			return false;
	return true;
}

static int open_if_unchanged(const char *path, int flags, ...)
{
	va_list arguments;
	mode_t mode;

	va_start(arguments, flags);
	mode = flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
	va_end(arguments);
	if (strcmp(path, HELD_ARCHIVE_PATH) != 0)
		return open(path, flags, mode);
	/* It may open the archive twice, and must find it both times or neither. */
	bound.withheld = bound.withheld || (!bound.checked && !jars_are_unchanged(bound.reply));
	bound.checked = true;
	errno = ENOENT;
	return bound.withheld ? -1 : open(path, flags, mode);
}

void jars_guard_archive(void *library, bool guarded)
{
	static const char *const names[] = { "open64", "open" };

	if (!guarded && bound.open)
		import_redirect(library, bound.open_name, bound.open);
	if (!guarded || !bound.reply || !items_next(bound.reply, ITEM_JAR_STAMP, NULL))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(names) && !bound.open; i++) {
		bound.open_name = names[i];
		bound.open = import_redirect(library, names[i], (any_function *)open_if_unchanged);
	}
}

bool jars_archive_was_withheld(void)
{
	return bound.withheld;
}
