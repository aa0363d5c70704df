/* A script is not run, so only its words count, and the variables that it sets to plain text. */
#include "java/start-script.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>

#include "base/table.h"
#include "base/text.h"
#include "format/classfile.h"

struct script_reader {
	struct table variables; /* the last part of the path that each holds */
	struct buffer word;
	bool has_more; /* it gives the program classes from places that it does not spell out */
	const char *suffix; /* that the name of the jar may lack, or NULL if none is awaited */
	bool is_in_list;    /* the words are those of jars, which may lack their suffix */
	bool is_in_doubt;   /* the lines run only if some jar is installed */
	struct strings named;
};

static void drop_value(void *value)
{
	buffer_release(value);
	free(value);
}

static void script_reader_release(struct script_reader *reader)
{
	table_destroy(&reader->variables, drop_value);
	buffer_release(&reader->word);
	strings_release(&reader->named);
}

bool path_is_command(struct span path)
{
	const uint8_t *slash = path.size > 0 ? memrchr(path.data, '/', path.size) : NULL;
	struct span directory = span_slice(path, 0, slash ? (size_t)(slash - path.data) : 0);

	return (span_is(directory, "bin") || span_ends_with(directory, "/bin") ||
		span_ends_with(directory, "/sbin") || span_ends_with(directory, "/games")) &&
	       !span_ends_with(path, ".jar");
}

bool path_is_configuration(struct span path)
{
	return (span_starts_with(path, "etc/") || span_starts_with(path, "/etc/")) &&
	       !span_ends_with(path, ".jar");
}

bool path_may_name_jars(struct span path)
{
	return path_is_command(path) || path_is_configuration(path) ||
	       ((span_ends_with(path, ".sh") || span_ends_with(path, ".service")) &&
		!span_has(path, "share/doc/"));
}

static int is_in_name(int byte)
{
	return isalnum(byte) || byte == '_';
}

static int is_in_word(int byte)
{
	return !isspace(byte) && byte != ';';
}

static int is_quote(int byte)
{
	return byte == '"' || byte == '\'';
}

static int is_between_words(int byte)
{
	return !is_in_word(byte);
}

/* Leaves the last part of the path that WORD stands for. An unknown variable stands for nothing. */
static void expand(struct script_reader *reader, struct span word)
{
	buffer_truncate(&reader->word, 0);
	while (word.size > 0 && reader->word.size <= NAME_MAX) {
		uint8_t byte = word.data[0];
		const struct buffer *value = NULL;

		word = span_slice(word, byte == '$' && span_starts_with(word, "${") ? 2 : 1,
				  word.size);
		if (byte == '$')
			value = table_get(&reader->variables, span_take_while(&word, is_in_name));
		else if (byte == '/')
			buffer_truncate(&reader->word, 0);
		else if (!strchr("\"'})`", byte))
			buffer_append_byte(&reader->word, byte);
		if (value)
			buffer_append(&reader->word, buffer_span(value));
	}
}

static int assign(struct script_reader *reader, struct span name, struct span text)
{
	struct buffer *value;

	expand(reader, text);
	value = table_intern(&reader->variables, name, sizeof(*value));
	if (!value)
		return -ENOMEM;
	buffer_truncate(value, 0);
	buffer_append(value, buffer_span(&reader->word));
	return buffer_status(value);
}

static int add_boot_jars(struct script_reader *reader, struct span option, struct strings *names)
{
	int r = 0;

	for (span_split(&option, ':'); r >= 0 && option.size > 0;) {
		expand(reader, span_split(&option, ':'));
		reader->has_more |= !ends_with(buffer_text(&reader->word), ".jar");
		r = strings_take(names,
				 text_format(BOOT_JAR_MARK "%s", buffer_text(&reader->word)));
	}
	return r;
}

/* What leads from /usr/share/java to the jar at PATH, from slash to slash; or nothing. */
static struct span place_of(struct span path)
{
	static const char top[] = "/usr/share/java/";

	path = span_slice(path, span_starts_with(path, top) ? strlen(top) - 1 : path.size,
			  path.size);
	while (path.size > 0 && path.data[path.size - 1] != '/')
		path.size--;
	return span_contains(path, '$') || span_has(path, "..") ? span_of("") : path;
}

static int add_named(struct script_reader *reader, struct span path)
{
	_cleanup_free_ char *listed = NULL;
	const char *name;
	bool has_suffix;

	expand(reader, path);
	name = buffer_text(&reader->word);
	has_suffix = ends_with(name, ".jar");
	if (!has_suffix && !span_contains(path, '/') && text_names_class(span_of(name)))
		return strings_take(&reader->named, text_format(CLASS_MARK "%s", name));
	if (!isalnum((uint8_t)*name) || strchr(name, '*') || !(has_suffix || reader->is_in_list))
		return 0;
	if (reader->is_in_list && isalnum(path.data[0])) {
		listed = text_format("/usr/share/java/%.*s", SPAN_ARGS(path));
		if (!listed)
			return -ENOMEM;
		path = span_of(listed);
	}
	return strings_take(&reader->named,
			    text_format(NAMED_JAR_MARK "%.*s%s%s", SPAN_ARGS(place_of(path)), name,
					has_suffix ? "" : ".jar"));
}

/* Debian's java-wrappers and Fedora's javapackages take lists of jars. */
static int find_named(struct script_reader *reader, struct span word)
{
	int r = 0;

	if (span_is(word, "find_jars") || span_ends_with(word, "build-classpath")) {
		reader->is_in_list = true;
		return 0;
	}
	if (span_contains(word, '='))
		span_split(&word, '=');
	while (r >= 0 && word.size > 0) {
		struct span path = span_split(&word, ':');

		span_take_while(&path, is_quote);
		r = add_named(reader, path);
	}
	return r;
}

/* Options may come between -jar and the jar. The other two words are of Debian's java-wrappers. */
static int read_word(struct script_reader *reader, struct span word, struct strings *names)
{
	struct span rest = word, name = span_take_while(&rest, is_in_name);
	const char *suffix = reader->suffix;

	if (span_has(word, "-Xbootclasspath"))
		return add_boot_jars(reader, word, names);
	if (name.size > 0 && span_starts_with(rest, "="))
		return assign(reader, name, span_slice(rest, 1, rest.size));
	if (span_is(word, "-jar") || span_is(word, "run_jar") ||
	    span_is(word, "find_jar_classpath")) {
		reader->suffix = word.data[0] == '-' ? "" : ".jar";
		return 0;
	}
	if (!suffix || span_starts_with(word, "-") || span_is(word, "\\"))
		return 0;
	expand(reader, word);
	if (reader->word.size == 0)
		return 0;
	reader->suffix = NULL;
	if (!span_ends_with(buffer_span(&reader->word), ".jar"))
		buffer_append(&reader->word, span_of(suffix));
	return ends_with(buffer_text(&reader->word), ".jar")
		       ? strings_add(names, buffer_text(&reader->word))
		       : 0;
}

/* A line goes on after a backslash. */
static int read_line(struct script_reader *reader, struct span line, struct strings *started)
{
	bool goes_on = span_ends_with(line, "\\");
	int r = 0;

	/* What java-wrappers adds only beside some other jar cannot be counted on. */
	reader->is_in_doubt = span_has(line, "if locate_jar") ||
			      (reader->is_in_doubt && !span_is(span_trim(line), "fi"));
	for (; r >= 0 && line.size > 0; span_take_while(&line, is_between_words)) {
		struct span word = span_take_while(&line, is_in_word);

		r = reader->is_in_doubt ? 0 : find_named(reader, word);
		if (r >= 0)
			r = read_word(reader, word, started);
	}
	reader->is_in_list &= goes_on;
	reader->suffix = goes_on ? reader->suffix : NULL;
	return r;
}

int start_script_read(struct span path, struct span text, struct strings *names)
{
	_cleanup_(script_reader_release) struct script_reader reader = { 0 };
	_cleanup_strings_ struct strings started = { 0 };
	bool is_command = path_is_command(path);
	int r = 0;

	if ((is_command ? !span_starts_with(text, "#!") : span_contains(text, '\0')) ||
	    !(span_has(text, "jar") || span_has(text, "build-classpath")))
		return 0;
	reader.has_more = span_has(text, "find_jar_classpath") &&
			  (span_has(text, "find_jars") || span_has(text, "CLASSPATH"));
	while (r >= 0 && text.size > 0)
		r = read_line(&reader, span_uncomment(span_split(&text, '\n'), '#'), &started);
	strings_sort(&started);
	strings_sort(&reader.named);
	if (r < 0 || reader.word.failed || strings_add_all(names, &reader.named) < 0)
		return -ENOMEM;
	return reader.has_more || !is_command ? 0 : strings_add_all(names, &started);
}
