#include "java/start-script.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>

#include "base/path.h"
#include "base/text.h"
#include "format/classfile.h"
#include "java/dry-run.h"
#include "java/script-launch.h"
#include "java/shell.h"

/* What the next word is, to the command that it is part of. */
enum operand {
	OPERAND_NONE,
	OPERAND_CLASS_PATH,
	OPERAND_BOOT_PATH,
	OPERAND_STARTED,
	OPERAND_STARTED_NAME, /* one of /usr/share/java, which may lack its suffix */
	OPERAND_NAMES,        /* likewise, to the end of the command */
	OPERAND_MAIN,
	OPERAND_ARGUMENT, /* of java, which is the main class only if it looks like a class */
	OPERAND_TEXT,     /* to the end of the command */
};

struct script_reader {
	struct shell shell;
	struct script_words words;
	enum operand operand;
	struct span list; /* the variable that the words go on into, or empty */
	char closer;      /* of that, or 0 for the end of the command */
	bool is_in_doubt; /* the lines run only if some jar is installed */
	enum script_library library;
	bool exports; /* CLASSPATH */
};

/* The functions are of Fedora's javapackages and of Debian's java-wrappers. */
static const struct {
	const char *word;
	enum operand operand;
} openers[] = {
	{ "-cp", OPERAND_CLASS_PATH },
	{ "-classpath", OPERAND_CLASS_PATH },
	{ "--class-path", OPERAND_CLASS_PATH },
	{ "--module-path", OPERAND_BOOT_PATH },
	{ "-jar", OPERAND_STARTED },
	{ "set_classpath", OPERAND_NAMES },
	{ "find_jars", OPERAND_NAMES },
	{ "find_jar_classpath", OPERAND_STARTED_NAME },
	{ "run_jar", OPERAND_STARTED_NAME },
	{ "run_java", OPERAND_MAIN },
};

static void script_reader_release(struct script_reader *reader)
{
	shell_release(&reader->shell);
	script_words_release(&reader->words);
}

static int add_name(struct script_reader *reader, enum script_word kind, const char *name)
{
	_cleanup_strings_ struct strings entries = { 0 };
	int r = script_library_find(reader->library, name, &entries);

	for (size_t i = 0; r >= 0 && i < entries.count; i++)
		r = script_words_add_entry(&reader->words, kind, entries.items[i]);
	return r;
}

/* Unless a class IS_AWAITED, the name has to be one by the custom: a.b.C, which may be a/b/C. */
static bool may_be_main_class(const char *value, bool is_awaited)
{
	const char separator = strchr(value, '/') ? '/' : '.';
	const char *last = strrchr(value, separator);

	if (!isalpha((uint8_t)*value) || strpbrk(value, SHELL_UNKNOWN "*-") ||
	    ends_with(value, ".jar") || ends_with(value, ".java") ||
	    !class_name_valid(span_of(value), separator))
		return false;
	return (is_awaited && separator == '.') || (last && isupper((uint8_t)last[1]));
}

/* A relative VALUE is in the directory that the script goes to, if that is only one. */
static int add_entry(struct script_reader *reader, enum script_word kind, const char *value)
{
	const struct strings *places = table_get(&reader->shell.variables, span_of("PWD"));
	_cleanup_free_ char *path = NULL;

	if (!places || places->count != 1 || places->items[0][0] != '/' ||
	    strchr(SHELL_UNKNOWN "/", *value))
		return script_words_add_entry(&reader->words, kind, value);
	path = path_join(places->items[0], value + (starts_with(value, "./") ? strlen("./") : 0));
	return path ? script_words_add_entry(&reader->words, kind, path) : -ENOMEM;
}

static int read_value(struct script_reader *reader, enum operand operand, const char *value)
{
	switch (operand) {
	case OPERAND_CLASS_PATH:
		return add_entry(reader, SCRIPT_PATH_JAR, value);
	case OPERAND_BOOT_PATH:
		return add_entry(reader, SCRIPT_BOOT_JAR, value);
	case OPERAND_STARTED:
		return add_entry(reader, SCRIPT_STARTED_JAR, value);
	case OPERAND_STARTED_NAME:
		return add_name(reader, SCRIPT_STARTED_JAR, value);
	case OPERAND_NAMES:
		return add_name(reader, SCRIPT_PATH_JAR, value);
	case OPERAND_MAIN:
	case OPERAND_ARGUMENT:
		return script_words_add(&reader->words, SCRIPT_MAIN_CLASS, value);
	default:
		if (ends_with(value, ".jar"))
			return script_words_add_jar(&reader->words, SCRIPT_JAR, value);
		return !strchr(value, *SHELL_UNKNOWN) && text_names_class(span_of(value))
			       ? script_words_add(&reader->words, SCRIPT_CLASS, value)
			       : 0;
	}
}

static int is_quote(int byte)
{
	return byte == '"' || byte == '\'' || byte == '(' || byte == '[';
}

static int is_in_option(int byte)
{
	return isalpha(byte) || byte == '-' || byte == '_';
}

/* Takes from WORD what says that an operand follows, if it starts with that. */
static bool take_opener(struct script_reader *reader, struct span *word)
{
	struct span rest = *word, first;

	span_take_while(&rest, is_quote);
	first = span_take_while(&rest, is_in_option);
	if (span_starts_with(first, "-Xbootclasspath")) {
		span_split(&rest, ':');
		/* The environment may add to it. */
		reader->words.has_more |= span_contains(rest, '$') && !span_has(rest, ".jar");
		reader->operand = OPERAND_BOOT_PATH;
		*word = rest;
		return true;
	}
	if (span_ends_with(*word, "build-classpath")) {
		reader->operand = OPERAND_NAMES;
		reader->list.size = word->size = 0;
		return true;
	}
	for (size_t i = 0; i < ARRAY_SIZE(openers); i++)
		if (span_is(first, openers[i].word) &&
		    (rest.size == 0 || strchr("\"'=", rest.data[0]))) {
			reader->operand = openers[i].operand;
			*word = rest;
			return true;
		}
	return false;
}

static bool is_unclosed(struct span word, char quote)
{
	bool is_open = false;

	for (size_t i = 0; i < word.size; i++)
		is_open ^= word.data[i] == (uint8_t)quote;
	return is_open;
}

/* Takes NAME= from WORD. A value in quotes or brackets goes on, unless it is computed. */
static struct span take_variable(struct script_reader *reader, struct span *word)
{
	struct span rest = *word, name = shell_take_name(&rest);

	if (name.size == 0 || !(span_starts_with(rest, "=") || span_starts_with(rest, "+=")))
		return reader->list;
	span_split(&rest, '=');
	*word = rest;
	reader->closer = (char)(span_starts_with(rest, "(") ? ')'
				: is_unclosed(rest, '"')    ? '"'
				: is_unclosed(rest, '\'')   ? '\''
							    : 0);
	reader->list = reader->closer && !span_has(rest, "$(") && !span_contains(rest, '`')
			       ? name
			       : span_of("");
	if (reader->closer == ')' && span_contains(rest, ')'))
		reader->list.size = 0;
	return name;
}

/* Whether VALUES are those of an option, or tell nothing. */
static bool may_be_option(const struct strings *values)
{
	for (size_t i = 0; i < values->count; i++)
		if (strchr(SHELL_UNKNOWN "-", values->items[i][0]) &&
		    !ends_with(values->items[i], ".jar"))
			return true;
	return values->count == 0;
}

/* What comes after WORD, which has those VALUES. Options may come before a jar or a main class. */
static enum operand next_operand(enum operand operand, struct span word,
				 const struct strings *values)
{
	switch (operand) {
	case OPERAND_CLASS_PATH:
		return is_unclosed(word, '"') || span_has(word, "$(") || span_contains(word, '`')
			       ? OPERAND_ARGUMENT
			       : OPERAND_MAIN;
	case OPERAND_BOOT_PATH:
		return OPERAND_ARGUMENT;
	case OPERAND_NAMES:
		return span_contains(word, ')') || span_ends_with(word, "`") ? OPERAND_NONE
									     : operand;
	case OPERAND_STARTED:
	case OPERAND_STARTED_NAME:
		return may_be_option(values) ? operand : OPERAND_NONE;
	case OPERAND_MAIN:
	case OPERAND_ARGUMENT:
		if (!may_be_option(values))
			return OPERAND_NONE;
		return (span_starts_with(word, "-D") || span_starts_with(word, "-X")) &&
				       !is_unclosed(word, '"')
			       ? operand
			       : OPERAND_ARGUMENT;
	default:
		return operand;
	}
}

/* Whether VALUES are the OPERAND that is awaited. */
static bool is_operand(enum operand operand, const struct strings *values)
{
	for (size_t i = 0; i < values->count; i++)
		if (operand == OPERAND_MAIN || operand == OPERAND_ARGUMENT
			    ? !may_be_main_class(values->items[i], operand == OPERAND_MAIN)
			    : values->items[i][0] == '-')
			return false;
	return true;
}

static int read_word(struct script_reader *reader, struct span word)
{
	_cleanup_strings_ struct strings values = { 0 };
	const bool ends_list =
		reader->closer && reader->list.size > 0 && span_contains(word, reader->closer);
	const struct span variable = take_variable(reader, &word);
	const bool is_opener = reader->operand != OPERAND_TEXT && take_opener(reader, &word);
	enum operand operand = reader->operand;
	int r = shell_expand(&reader->shell, word, &values);

	reader->words.runs_java |= is_opener;
	if (ends_list)
		reader->list.size = 0;
	if (values.count > 0 || !is_opener)
		reader->operand = next_operand(operand, word, &values);
	if (!is_operand(operand, &values))
		operand = OPERAND_NONE;
	/* Maven's coordinates stand for a jar too. */
	reader->words.is_computed |= operand == OPERAND_NAMES && span_contains(word, ':');
	if (span_ends_with(variable, "_CLASSPATH") && operand == OPERAND_NONE)
		operand = OPERAND_CLASS_PATH;
	/* A pattern in quotes is not expanded, and the JVM knows only dir/ and a star. */
	if (operand == OPERAND_CLASS_PATH && variable.size == 0 && span_starts_with(word, "\"") &&
	    span_ends_with(word, "*.jar\"") && !span_has(word, "$("))
		operand = OPERAND_NONE;
	for (size_t i = 0; r >= 0 && i < values.count; i++)
		r = read_value(reader, operand, values.items[i]);
	return r < 0 || variable.size == 0 ? r : shell_assign(&reader->shell, variable, &values);
}

static int is_in_word(int byte)
{
	return !isspace(byte);
}

static struct span take_word(struct span *command)
{
	span_take_while(command, isspace);
	return span_take_while(command, is_in_word);
}

static bool names_java(struct span word)
{
	return !span_contains(word, '=') &&
	       (text_any_of("java java\"", span_is, path_last_part(word)) ||
		(span_contains(word, '$') && !span_contains(word, '/') &&
		 text_any_of("JAVA java", span_has, word)));
}

/* Whether WORD is all of one, so that a command may follow. */
static bool is_assignment(struct span word)
{
	return shell_take_name(&word).size > 0 && span_starts_with(word, "=") &&
	       !is_unclosed(word, '"') && !is_unclosed(word, '\'') && !is_unclosed(word, '`') &&
	       !span_contains(word, '(');
}

/* WORD is a command, or a unit's setting for one. The kernel does not run what IS_SOURCED. */
static int add_called(struct script_reader *reader, struct span word, bool is_sourced)
{
	_cleanup_free_ char *path = NULL;

	if (span_starts_with(word, "Exec"))
		span_split(&word, '=');
	if (!span_starts_with(word, "/"))
		return 0;
	path = span_dup(word);
	if (!path)
		return -ENOMEM;
	if (streq(path_name(path), "java-wrappers.sh"))
		return script_words_add(&reader->words, SCRIPT_HELPER, "java-wrappers");
	if (!is_sourced && script_words_add_executed(&reader->words, path) < 0)
		return -ENOMEM;
	return script_words_may_call(path) ? script_words_add(&reader->words, SCRIPT_CALLED, path)
					   : 0;
}

static int change_directory(struct script_reader *reader, struct span word)
{
	_cleanup_strings_ struct strings values = { 0 };
	int r = shell_expand(&reader->shell, word, &values);

	if (r >= 0 && values.count == 0)
		r = strings_add(&values, SHELL_UNKNOWN);
	return r < 0 ? r : shell_assign(&reader->shell, span_of("PWD"), &values);
}

/* The libraries of java-wrappers and javapackages set no class path of their own. */
static int read_command(struct script_reader *reader, struct span command)
{
	bool is_first = true, is_export = false, is_sourced = false;
	int r = 0;

	for (struct span word; r >= 0 && (word = take_word(&command)).size > 0;) {
		if (text_any_of(". source read eval", span_is, word))
			reader->shell.has_hidden |= !text_any_of(
				"java-wrappers java-functions", span_has,
				span_slice(command, 0, MIN(command.size, (size_t)PATH_MAX)));
		reader->exports |= is_export && span_starts_with(word, "CLASSPATH");
		reader->exports |= is_first && span_starts_with(word, "CLASSPATH=") &&
				   !is_unclosed(word, '"') && command.size > 0;
		is_export |= text_any_of("export env declare typeset", span_is, word);
		if (is_first || span_starts_with(word, "Exec"))
			r = add_called(reader, word, is_sourced);
		if (r < 0)
			break;
		if (span_is(word, "for")) {
			reader->list = take_word(&command);
			reader->closer = 0;
			shell_forget(&reader->shell, reader->list);
			take_word(&command);
		} else if (text_any_of("cd pushd", span_is, word)) {
			r = change_directory(reader, take_word(&command));
		} else if (text_any_of("echo printf", span_is, word)) {
			reader->operand = OPERAND_TEXT;
		} else if (text_any_of("| || &&", span_is, word) || span_starts_with(word, ">") ||
			   span_starts_with(word, "2>")) {
			reader->operand = OPERAND_NONE;
		} else if (is_first && reader->operand == OPERAND_NONE && reader->list.size == 0 &&
			   names_java(word)) {
			reader->operand = OPERAND_MAIN;
			reader->words.runs_java = true;
		} else {
			r = read_word(reader, word);
		}
		is_sourced = text_any_of(". source", span_is, word);
		is_first = is_sourced ||
			   (is_first && is_assignment(word) && !span_starts_with(word, "Exec")) ||
			   text_any_of("exec eval env nohup then else do && ||", span_is, word);
	}
	reader->operand = OPERAND_NONE;
	if (!reader->closer)
		reader->list.size = 0;
	return r;
}

/* Other spacing is no change. */
static void add_to_digest(uint64_t *digest, struct span line)
{
	*digest *= line.size > 0 ? 31 : 1;
	for (struct span word; (word = take_word(&line)).size > 0;)
		*digest = *digest * 131 + span_hash(word);
}

/* What java-wrappers adds only beside some other jar cannot be counted on. */
static int read_line(struct script_reader *reader, struct span line)
{
	int r = 0;

	add_to_digest(&reader->words.digest, line);
	reader->is_in_doubt =
		span_has(line, "if locate_jar") || (reader->is_in_doubt && !span_is(line, "fi"));
	while (r >= 0 && line.size > 0 && !reader->is_in_doubt && !span_has(line, "cygpath"))
		r = read_command(reader, span_split(&line, ';'));
	return r;
}

static int add_environment(struct script_reader *reader)
{
	_cleanup_strings_ struct strings values = { 0 };
	int r = shell_expand(&reader->shell, span_of("$CLASSPATH"), &values);

	for (size_t i = 0; r >= 0 && i < values.count; i++)
		r = read_value(reader, OPERAND_CLASS_PATH, values.items[i]);
	return r;
}

/* Appends a line for each of those of TEXT, with no comments, and joined where they go on. */
static int join_lines(struct span text, bool is_desktop_entry, struct buffer *lines)
{
	for (bool goes_on = false; text.size > 0;) {
		const struct span whole = span_split(&text, '\n');
		const struct span line = span_uncomment(whole, '#');

		if (is_desktop_entry && !span_starts_with(line, "Exec"))
			continue;
		if (goes_on && whole.size > 0 && isblank(whole.data[0]))
			buffer_append_byte(lines, ' ');
		goes_on = span_ends_with(line, "\\") &&
			  (span_ends_with(whole, "\\") || span_ends_with(whole, "\\\r"));
		buffer_append(lines, span_slice(line, 0, line.size - goes_on));
		if (!goes_on)
			buffer_append_byte(lines, '\n');
	}
	return buffer_status(lines);
}

static int read_lines(struct script_reader *reader, struct span text)
{
	int r = 0;

	reader->library = text_any_of("build-classpath set_classpath", span_has, text)
				  ? LIBRARY_JAVAPACKAGES
				  : LIBRARY_JAVA_WRAPPERS;
	reader->words.has_more = span_has(text, "find_jar_classpath") &&
				 text_any_of("find_jars CLASSPATH", span_has, text);
	reader->exports = reader->library == LIBRARY_JAVAPACKAGES || span_has(text, "set -a");
	while (r >= 0 && text.size > 0)
		r = read_line(reader, span_split(&text, '\n'));
	reader->words.has_hidden = reader->shell.has_hidden;
	return r >= 0 && (reader->exports || reader->shell.has_hidden) ? add_environment(reader)
								       : r;
}

/* An archive may follow a script. The kernel finds no shell whose name ends with a CR. */
int start_script_read(struct span path, struct span content, struct buffer *words)
{
	_cleanup_(script_reader_release) struct script_reader reader = { 0 };
	_cleanup_(script_words_release) struct script_words launch = { 0 };
	_cleanup_buffer_ struct buffer lines = { 0 };
	const bool has_nul = span_contains(content, '\0');
	const bool is_desktop_entry = span_ends_with(path, ".desktop");
	const struct span text = span_split(&content, '\0');
	const struct span first = span_split(&(struct span){ text.data, text.size }, '\n');
	const bool is_script = span_starts_with(first, "#!") && !is_desktop_entry;
	int r;

	if (!(is_script ||
	      (!has_nul && (path_has_script_suffix(path) || path_is_configuration(path)))) ||
	    !text_any_of("jar java classpath CLASSPATH ExecStart", span_has, text))
		return 0;
	reader.words.is_plain =
		!has_nul && (is_script ? span_has(first, "sh") && !span_ends_with(first, "\r")
				       : !path_is_other_language(path));
	reader.words.runs_java = is_script && !reader.words.is_plain &&
				 text_any_of("\"java\" 'java'", span_has, text);
	r = join_lines(text, is_desktop_entry, &lines);
	if (r >= 0)
		r = read_lines(&reader, buffer_span(&lines));
	reader.words.runs_java &= !path_is_configuration(path);
	if (r >= 0)
		r = reader.words.is_plain && !path_is_configuration(path)
			    ? script_launch_read(path, text, &launch)
			    : -ENOTSUP;
	return r == -ENOMEM ? r : script_words_write(&reader.words, r < 0 ? NULL : &launch, words);
}

int start_script_link(struct span path, const char *target, struct buffer *words)
{
	_cleanup_free_ char *directory = NULL;
	_cleanup_free_ char *absolute = NULL;

	if (!path_is_command(path))
		return 0;
	directory = span_dup(span_slice(path, 0, path.size - path_last_part(path).size - 1));
	absolute = directory ? path_absolute(directory, target) : NULL;
	return absolute ? script_words_write_link(absolute, words) : -ENOMEM;
}
