#include "java/script-launch.h"

#include <errno.h>
#include <regex.h>

#include "base/path.h"
#include "base/text.h"
#include "format/classfile.h"
#include "java/command.h"
#include "java/dry-run.h"
#include "java/shell.h"

#define BOOT_OPTION "-Xbootclasspath/a:"

enum {
	MAX_OPTIONS = 256
};

/* The words that make no difference, or whose say in what the JVM finds is judged. */
static const char neutral[] =
	"^(((/usr)?/bin/|/usr/lib/jvm/default-java/bin/)?java|-server|-client|-Xshare:(auto|off)|"
	"(-splash:|CLASSPATH=|" CLASS_PATH_OPTION "|" BOOT_OPTION ").*)$";

/* Those with which any JVM starts, and which only the program may depend on. */
static const char settings[] =
	"^(-ea|-da|-enableassertions|-Xmx([0-9]{2,}[mM]|[0-9]+[gG])|-Djava\\.(awt|io|net|util)\\..*|"
	"--enable-native-access=ALL-UNNAMED)$";

static int match(const char *pattern, const char *text, bool *answer)
{
	regex_t compiled;

	if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0)
		return -ENOMEM;
	*answer = regexec(&compiled, text, 0, NULL, 0) == 0;
	regfree(&compiled);
	return 0;
}

/* Any other property is the program's own. */
static bool is_own_property(const char *word)
{
	return starts_with(word, "-D") && !starts_with(word, "-Djava.") &&
	       !starts_with(word, "-Djdk.") && !starts_with(word, "-Dsun.boot.") &&
	       !starts_with(word, "-Djna.");
}

/* It takes TEXT over. What only a run would tell, and spacing, become question marks. */
static int add_setting(struct script_words *words, char *text)
{
	_cleanup_free_ char *owned = text;

	for (char *mark = owned; mark && (mark = strpbrk(mark, DRY_MARKS " \t\n"));)
		*mark = '?';
	return owned ? script_words_add(words, SCRIPT_SETTING, owned) : -ENOMEM;
}

static int add_option(struct script_words *words, const char *word)
{
	bool is_neutral, is_setting;
	int r = match(neutral, word, &is_neutral);

	if (r < 0 || is_neutral)
		return r;
	if (match(settings, word, &is_setting) < 0)
		return -ENOMEM;
	if (is_setting || is_own_property(word))
		return add_setting(words, strdup(word));
	return strpbrk(word, DRY_MARKS " \t\n") ? -ENOTSUP
						: script_words_add(words, SCRIPT_OPTION, word);
}

/* The script's own arguments come last, wherever it has put them. */
static int add_arguments(const struct dry_run *run, const struct java_command *command,
			 struct script_words *words)
{
	_cleanup_buffer_ struct buffer list = { 0 };
	int r = run->directory ? add_setting(words, text_format("PWD=%s", run->directory)) : 0;

	for (size_t i = 0; i < command->arguments.count; i++)
		buffer_printf(&list, ",%s", command->arguments.items[i]);
	for (size_t i = 0; i < run->shell.arguments_passed; i++)
		buffer_append(&list, span_of(",$@"));
	if (r < 0 || list.failed)
		return -ENOMEM;
	return add_setting(words, text_format("main(%s)", buffer_text(&list) + (list.size > 0)));
}

/*
 * What is relative to the user's directory is not there. The JVM knows no pattern but a lone star.
 */
static int add_entry(const struct dry_run *run, enum script_word kind, const char *entry,
		     struct script_words *words)
{
	_cleanup_free_ char *path = NULL;
	const char *star = strchr(entry, '*');

	if (strpbrk(entry, DRY_UNKNOWN DRY_STAR SHELL_UNKNOWN "?[{\n"))
		return -ENOTSUP;
	if ((*entry != '/' && !run->directory) ||
	    (star && (star[1] || star != path_name(entry) || kind != SCRIPT_PATH_JAR)))
		return 0;
	path = *entry == '/' ? strdup(entry)
			     : path_join(run->directory,
					 entry + (starts_with(entry, "./") ? strlen("./") : 0));
	return path ? script_words_add_entry(words, kind, text_replace(path, *DRY_FIRST, '*'))
		    : -ENOMEM;
}

/*
 * A word with a colon matches no file, so the shell leaves its stars. A loop over a pattern has to
 * keep each file, and not only the last.
 */
static int add_path(const struct dry_run *run, enum script_word kind, const char *path,
		    struct script_words *words)
{
	_cleanup_free_ char *whole =
		text_replace(strdup(path), *DRY_STAR, *(strchr(path, ':') ? "*" : DRY_STAR));
	_cleanup_strings_ struct strings entries = { 0 };
	int r = whole ? strings_add_split(&entries, whole, ':') : -ENOMEM;

	strings_sort(&entries);
	for (size_t i = 0; r >= 0 && i < entries.count; i++) {
		const bool is_second = strchr(entries.items[i], *DRY_SECOND);
		const char *marks = is_second ? DRY_SECOND DRY_FIRST : DRY_FIRST DRY_SECOND;
		_cleanup_free_ char *twin =
			text_replace(strdup(entries.items[i]), marks[0], marks[1]);

		if (!twin || !strings_search(&entries, twin))
			return twin ? -ENOTSUP : -ENOMEM;
		r = is_second ? 0 : add_entry(run, kind, entries.items[i], words);
	}
	return r;
}

static int add_options(const struct dry_run *run, const struct java_command *command,
		       struct script_words *words)
{
	int r = add_option(words, run->java.items[0]);

	for (size_t i = 0; r >= 0 && i < run->environment.count; i++)
		r = add_option(words, run->environment.items[i]);
	for (size_t i = 0; r >= 0 && i < command->options.count; i++) {
		const char *option = command->options.items[i];

		r = add_option(words, option);
		if (r >= 0 &&
		    (starts_with(option, BOOT_OPTION) || starts_with(option, MODULE_PATH_OPTION)))
			r = add_path(run, SCRIPT_BOOT_JAR, strpbrk(option, ":=") + 1, words);
	}
	return r;
}

static int add_main(const struct dry_run *run, const struct java_command *command,
		    struct script_words *words)
{
	const char *path = java_command_value(command, CLASS_PATH_OPTION), *main = command->main;
	int r;

	if (command->kind == MAIN_JAR)
		return ends_with(main, ".jar") && !strpbrk(main, ":*" DRY_MARKS)
			       ? add_entry(run, SCRIPT_STARTED_JAR, main, words)
			       : -ENOTSUP;
	if (command->kind != MAIN_CLASS || java_command_is_source(command) ||
	    strpbrk(main, DRY_MARKS "@\n") ||
	    !class_name_valid(span_of(main), strchr(main, '/') ? '/' : '.'))
		return -ENOTSUP;
	if (!path && run->environment.count > 0 &&
	    starts_with(run->environment.items[0], "CLASSPATH="))
		path = strchr(run->environment.items[0], '=') + 1;
	r = script_words_add(words, SCRIPT_MAIN_CLASS, main);
	return r < 0 ? r : add_path(run, SCRIPT_PATH_JAR, path ? path : ".", words);
}

/* A unit or a desktop entry has its command in one line. Its variables are not a shell's. */
static int find_command(struct span *text)
{
	struct span command = span_of("");

	for (struct span rest = *text; rest.size > 0;) {
		struct span value = span_trim(span_split(&rest, '\n'));
		const struct span key = span_split(&value, '=');
		const bool is_command = span_is(key, "Exec") || span_is(key, "ExecStart");

		if (span_starts_with(key, "Environment") || span_is(key, "WorkingDirectory") ||
		    span_is(key, "Path") ||
		    (is_command &&
		     (command.size > 0 || span_contains(value, '$') || span_contains(value, '*'))))
			return -ENOTSUP;
		command = is_command ? value : command;
	}
	*text = command;
	return 0;
}

static int check_shell(struct span text)
{
	_cleanup_free_ char *line = span_dup(span_split(&text, '\n'));
	bool is_known = !line || !starts_with(line, "#!");
	int r = is_known ? 0
			 : match("^#! *((/usr)?/bin/(ba|da)?sh( +-e)?|/usr/bin/env +(ba|da)?sh) *$",
				 line, &is_known);

	if (r < 0 || !line)
		return -ENOMEM;
	return is_known ? 0 : -ENOTSUP;
}

int script_launch_read(struct span path, struct span text, struct script_words *words)
{
	_cleanup_dry_run_ struct dry_run run = { 0 };
	_cleanup_command_ struct java_command command = { 0 };
	struct cause cause;
	int r = span_ends_with(path, ".desktop") || span_ends_with(path, ".service")
			? find_command(&text)
			: check_shell(text);

	if (r >= 0)
		r = dry_run_script(&run, text);
	if (r >= 0)
		r = java_command_parse_alone(
			&(struct strings){ run.java.items + 1, .count = run.java.count - 1 },
			&command, &cause);
	if (r < 0 || !command.main || command.options.count > MAX_OPTIONS)
		return r == -ENOMEM ? r : -ENOTSUP;
	words->has_choice = run.shell.has_choice;
	r = add_options(&run, &command, words);
	if (r >= 0)
		r = add_arguments(&run, &command, words);
	return r < 0 ? r : add_main(&run, &command, words);
}
