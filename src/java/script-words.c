#include "java/script-words.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/path.h"
#include "base/text.h"
#include "java/shell.h"

/* A script with more counts as one that computes the rest. */
enum {
	MAX_WORDS = 2048
};

void script_words_release(struct script_words *words)
{
	strings_release(&words->list);
	strings_release(&words->needs);
}

/* The end of PATH that is certain. A script may join a directory to what starts with a slash. */
static const char *certain_end(const char *path)
{
	const bool is_absolute = starts_with(path, "/usr/") || starts_with(path, "/opt/") ||
				 starts_with(path, "/etc/") || starts_with(path, "/var/");
	const char *end = path + (*path == '/' && !is_absolute);

	for (const char *part = path, *slash; (slash = strchr(part, '/')); part = slash + 1)
		if ((slash > path && part + strspn(part, ".") == slash) ||
		    part + strcspn(part, SHELL_UNKNOWN "*?") < slash)
			end = slash + 1;
	return end;
}

bool script_words_may_call(const char *path)
{
	return (starts_with(path, "/usr/share/") || starts_with(path, "/usr/lib") ||
		starts_with(path, "/opt/")) &&
	       (ends_with(path, ".sh") || !strchr(path_name(path), '.')) &&
	       certain_end(path) == path && !strchr(path, *SHELL_UNKNOWN);
}

static bool may_execute(const char *path)
{
	return script_words_may_call(path) ||
	       (ends_with(path, ".jar") && certain_end(path) == path);
}

int script_words_add(struct script_words *words, enum script_word kind, const char *text)
{
	if (words->list.count == 2 * (size_t)MAX_WORDS && !words->is_full) {
		strings_sort(&words->list);
		words->is_full = words->list.count > MAX_WORDS;
	}
	words->is_computed |= words->is_full;
	if (kind == SCRIPT_CALLED || kind == SCRIPT_EXECUTED || kind == SCRIPT_HELPER ||
	    kind == SCRIPT_OPTION || kind == SCRIPT_SETTING)
		return words->needs.count < MAX_WORDS
			       ? strings_take(&words->needs, text_format("%c%s", kind, text))
			       : 0;
	return words->is_full
		       ? 0
		       : strings_take(&words->list, text_replace(text_format("%c%s", kind, text),
								 *SHELL_UNKNOWN, '*'));
}

int script_words_add_executed(struct script_words *words, const char *path)
{
	return may_execute(path) ? script_words_add(words, SCRIPT_EXECUTED, path) : 0;
}

/* A name has to tell something, unless it is a pattern for a directory that does. */
int script_words_add_jar(struct script_words *words, enum script_word kind, const char *path)
{
	const char *end = certain_end(path), *name = path_name(end);

	if (strspn(name, SHELL_UNKNOWN "*?-") + strlen(".jar") < strlen(name) ||
	    (name > end && streq(name, "*.jar")))
		return script_words_add(words, kind, end);
	words->is_computed = true;
	return 0;
}

int script_words_add_entry(struct script_words *words, enum script_word kind, const char *value)
{
	_cleanup_free_ char *jar = path_trim(value);
	bool is_jar;

	if (jar && ends_with(jar, "/*")) {
		free(jar);
		jar = text_format("%s.jar", value);
	}
	if (!jar)
		return -ENOMEM;
	is_jar = ends_with(jar, ".jar");
	if (!is_jar && strchr(path_name(jar), *SHELL_UNKNOWN)) {
		words->is_computed = true;
		words->has_computed_boot |= kind == SCRIPT_BOOT_JAR;
	}
	words->has_more |= kind == SCRIPT_BOOT_JAR && !is_jar;
	return is_jar ? script_words_add_jar(words, kind, jar) : 0;
}

static size_t count_kind(const struct strings *list, enum script_word kind)
{
	size_t count = 0;

	for (size_t i = 0; i < list->count; i++)
		count += list->items[i][0] == (char)kind;
	return count;
}

static void change_kind(struct strings *list, enum script_word from, enum script_word to)
{
	for (size_t i = 0; i < list->count; i++)
		if (list->items[i][0] == (char)from)
			list->items[i][0] = (char)to;
}

/* Draws what follows from the whole script. One that does not run java only names jars. */
static void conclude(struct script_words *words)
{
	struct strings *list = &words->list;

	if (words->has_hidden || words->has_computed_boot)
		change_kind(list, SCRIPT_JAR, SCRIPT_PATH_JAR);
	if (words->has_computed_boot && count_kind(list, SCRIPT_STARTED_JAR) == 0)
		change_kind(list, SCRIPT_PATH_JAR, SCRIPT_BOOT_JAR);
	if (words->has_more || !words->runs_java)
		change_kind(list, SCRIPT_STARTED_JAR, SCRIPT_PATH_JAR);
	if (!words->runs_java || !words->is_plain)
		change_kind(list, SCRIPT_MAIN_CLASS, SCRIPT_CLASS);
	else if (count_kind(list, SCRIPT_CLASS) == 1 &&
		 count_kind(list, SCRIPT_MAIN_CLASS) + count_kind(list, SCRIPT_STARTED_JAR) == 0)
		change_kind(list, SCRIPT_CLASS, SCRIPT_MAIN_CLASS);
	/* With -jar, the JVM ignores the class path. */
	if (count_kind(list, SCRIPT_STARTED_JAR) > 0 && count_kind(list, SCRIPT_MAIN_CLASS) == 0)
		change_kind(list, SCRIPT_PATH_JAR, SCRIPT_JAR);
	if (count_kind(list, SCRIPT_CLASS) + count_kind(list, SCRIPT_MAIN_CLASS) < list->count)
		return;
	words->is_computed = true;
	if (!words->runs_java)
		strings_release(list);
}

static void append_line(struct buffer *lines, enum script_word kind, const char *text)
{
	buffer_append_byte(lines, (uint8_t)kind);
	buffer_append(lines, span_of(text));
	buffer_append_byte(lines, '\n');
}

static void append_lines(struct buffer *lines, struct strings *list)
{
	strings_sort(list);
	for (size_t i = 0; i < list->count; i++)
		append_line(lines, list->items[i][0], list->items[i] + 1);
}

/* Whether the words of a dry run tell what it starts, and where each jar is. */
static bool is_exact(const struct script_words *launch)
{
	const struct strings *list = &launch->list;

	for (size_t i = 0; i < list->count; i++)
		if (list->items[i][0] != SCRIPT_MAIN_CLASS && list->items[i][1] != '/')
			return false;
	return !launch->is_computed &&
	       count_kind(list, SCRIPT_MAIN_CLASS) + count_kind(list, SCRIPT_STARTED_JAR) > 0;
}

/* What a script hands to java only in another environment is then merely named. */
static int adopt(struct script_words *words, struct script_words *launch)
{
	struct strings *list = &launch->list;
	int r = strings_add_all(&words->needs, &launch->needs);

	strings_sort(list);
	for (size_t i = 0; r >= 0 && i < words->list.count; i++) {
		char *word = words->list.items[i];

		if (!strings_search(list, word))
			*word = (char)(ends_with(word, ".jar") ? SCRIPT_JAR : SCRIPT_CLASS);
	}
	words->runs_java = true;
	words->is_computed = false;
	return r < 0 ? r : strings_add_all(&words->list, list);
}

/* A file that names a jar may bring it to java in a way that is not seen. */
int script_words_write(struct script_words *words, struct script_words *launch,
		       struct buffer *lines)
{
	const bool is_followed = launch && is_exact(launch);
	char digest[2 * sizeof(words->digest) + 1];

	strings_sort(&words->list);
	conclude(words);
	words->is_computed |= !words->is_plain;
	if (is_followed && adopt(words, launch) < 0)
		return -ENOMEM;
	append_lines(lines, &words->list);
	append_lines(lines, &words->needs);
	if (words->runs_java)
		append_line(lines, SCRIPT_HELPER, ANY_RUNTIME);
	if (words->runs_java && words->is_computed)
		append_line(lines, SCRIPT_COMPUTED, "");
	snprintf(digest, sizeof(digest), "%" PRIx64, words->digest);
	if ((!is_followed || launch->has_choice) && (words->runs_java || words->list.count > 0))
		append_line(lines, SCRIPT_DIGEST, digest);
	return buffer_status(lines);
}

/* Debian's jarwrapper has the kernel run a jar. */
int script_words_write_link(const char *target, struct buffer *lines)
{
	if (strchr(target, '\n'))
		return 0;
	if (may_execute(target))
		append_line(lines, SCRIPT_EXECUTED, target);
	if (ends_with(target, ".jar")) {
		append_line(lines, SCRIPT_STARTED_JAR, certain_end(target));
		append_line(lines, SCRIPT_HELPER, "jarwrapper");
	} else if (script_words_may_call(target)) {
		append_line(lines, SCRIPT_CALLED, target);
	}
	return buffer_status(lines);
}

bool script_words_next(struct span *lines, enum script_word *kind, struct span *text)
{
	const struct span line = span_split(lines, '\n');

	if (line.size == 0)
		return false;
	*kind = line.data[0];
	*text = span_slice(line, 1, line.size);
	return true;
}
