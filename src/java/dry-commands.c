/* The commands that a dry run knows. */
#include <ctype.h>
#include <errno.h>

#include "base/path.h"
#include "base/text.h"
#include "java/dry-run.h"

static const char *get(const struct dry_run *run, const char *name)
{
	const char *value = dry_shell_get(&run->shell, name);

	return value ? value : "";
}

static int do_nothing(struct dry_run *run, char *const *fields)
{
	(void)run;
	(void)fields;
	return 0;
}

static int do_exit(struct dry_run *run, char *const *fields)
{
	(void)fields;
	run->is_over = true;
	return 0;
}

static int do_exec(struct dry_run *run, char *const *fields)
{
	run->is_over = true;
	return fields[1] && streq(path_name(fields[1]), "java") ? dry_run_command(run, fields + 1)
								: -ENOTSUP;
}

static int do_cd(struct dry_run *run, char *const *fields)
{
	if (run->java.count > 0)
		return 0;
	if (!fields[1] || fields[2] || *fields[1] != '/' || strpbrk(fields[1], DRY_MARKS))
		return -ENOTSUP;
	free(run->directory);
	run->directory = strdup(fields[1]);
	return run->directory ? dry_shell_set(&run->shell, span_of("PWD"), run->directory)
			      : -ENOMEM;
}

static int do_set(struct dry_run *run, char *const *fields)
{
	if (!fields[1] || fields[2] || *fields[1] != '-' || !fields[1][1] ||
	    fields[1][1 + strspn(fields[1] + 1, "eux")])
		return -ENOTSUP;
	run->shell.is_strict |= strchr(fields[1], 'u') != NULL;
	return 0;
}

static int do_unset(struct dry_run *run, char *const *fields)
{
	int r = 0;

	while (r >= 0 && *++fields)
		r = dry_shell_set(&run->shell, span_of(*fields), NULL);
	return r;
}

/* A user's own files, and the preferences of javapackages, are not there by default. */
static int evaluate(char *const *terms, size_t count, bool *answer)
{
	if (count == 2 && strlen(terms[0]) == 2 && terms[0][0] == '-' &&
	    strchr("efr", terms[0][1]) &&
	    (*terms[1] == '~' ||
	     (starts_with(terms[1], "/etc/java/") && ends_with(terms[1], ".conf")))) {
		*answer = false;
		return 0;
	}
	for (size_t i = 0; i < count; i++)
		if (strpbrk(terms[i], DRY_MARKS))
			return -ENOTSUP;
	if (count < 2)
		*answer = count == 1 && *terms[0];
	else if (count == 2 && (streq(terms[0], "-n") || streq(terms[0], "-z")))
		*answer = streq(terms[0], "-z") == !*terms[1];
	else if (count == 3 && (streq(terms[1], "=") || streq(terms[1], "!=")))
		*answer = streq(terms[1], "=") == streq(terms[0], terms[2]);
	else
		return -ENOTSUP;
	return 0;
}

static int do_test(struct dry_run *run, char *const *fields)
{
	const bool has_brackets = streq(*fields++, "[");
	size_t count = 0;
	bool is_negated, answer = false;
	int r;

	while (fields[count])
		count++;
	if (has_brackets && (count == 0 || !streq(fields[--count], "]")))
		return -ENOTSUP;
	is_negated = count > 1 && streq(*fields, "!");
	r = evaluate(fields + is_negated, count - is_negated, &answer);
	run->has_failed = answer == is_negated;
	run->shell.has_choice = true;
	return r;
}

static int do_source(struct dry_run *run, char *const *fields)
{
	if (fields[1] && streq(fields[1], "/usr/lib/java-wrappers/java-wrappers.sh"))
		run->library = LIBRARY_JAVA_WRAPPERS;
	else if (fields[1] && streq(fields[1], "/usr/share/java-utils/java-functions"))
		run->library = LIBRARY_JAVAPACKAGES;
	else
		return -ENOTSUP;
	return run->shell.is_strict ? -ENOTSUP : 0;
}

static int do_java(struct dry_run *run, char *const *fields)
{
	static const char *const names[] = { "CLASSPATH", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS",
					     "LD_LIBRARY_PATH", "_JAVA_OPTIONS" };
	int r = run->java.count == 0 ? 0 : -ENOTSUP;

	for (; r >= 0 && *fields; fields++)
		r = strings_add(&run->java, *fields);
	for (size_t i = 0; r >= 0 && i < ARRAY_SIZE(names); i++) {
		const char *value = dry_shell_getenv(&run->shell, names[i]);

		r = value ? strings_take(&run->environment, text_format("%s=%s", names[i], value))
			  : 0;
	}
	return r;
}

/* For javapackages, it may also be a directory, or a jar with native code. */
int script_library_find(enum script_library library, const char *name, struct strings *entries)
{
	static const char *const places[][2] = { { "share", ".jar" },
						 { "share", "/*" },
						 { "lib", ".jar" } };
	const int length = (int)(strlen(name) - (ends_with(name, ".jar") ? strlen(".jar") : 0));
	int r = 0;

	if (!isalnum((uint8_t)*name))
		return strings_take(entries, text_format("%.*s.jar", length, name));
	for (size_t i = 0; r >= 0 && i < (library == LIBRARY_JAVAPACKAGES ? ARRAY_SIZE(places) : 1);
	     i++)
		r = strings_take(entries, text_format("/usr/%s/java/%.*s%s", places[i][0], length,
						      name, places[i][1]));
	return r;
}

/* A name with a colon is one of Maven's. */
static int find_entries(const struct dry_run *run, const char *name, struct strings *entries)
{
	_cleanup_strings_ struct strings names = { 0 };
	int r = *get(run, "JAVA_JARPATH") || strpbrk(name, ": ") ? -ENOTSUP
								 : dry_shell_glob(name, &names);

	for (size_t i = 0; r >= 0 && i < names.count; i++)
		r = script_library_find(run->library, names.items[i], entries);
	return r;
}

static int extend_path(struct dry_run *run, const char *variable, const char *start,
		       char *const *names)
{
	_cleanup_strings_ struct strings entries = { 0 };
	_cleanup_buffer_ struct buffer path = { 0 };
	int r = 0;

	for (; r >= 0 && *names; names++)
		r = find_entries(run, *names, &entries);
	buffer_append(&path, span_of(start));
	for (size_t i = 0; i < entries.count; i++)
		buffer_printf(&path, "%s%s", path.size > 0 ? ":" : "", entries.items[i]);
	if (r < 0 || path.failed)
		return r < 0 ? r : -ENOMEM;
	return dry_shell_set(&run->shell, span_of(variable), buffer_text(&path));
}

static int do_find_jars(struct dry_run *run, char *const *fields)
{
	return extend_path(run, "JAVA_CLASSPATH", get(run, "JAVA_CLASSPATH"), fields + 1);
}

static int do_find_jar_classpath(struct dry_run *run, char *const *fields)
{
	return fields[1] && !fields[2] ? do_find_jars(run, fields) : -ENOTSUP;
}

static int do_set_classpath(struct dry_run *run, char *const *fields)
{
	return extend_path(run, "CLASSPATH", "", fields + 1);
}

/* set_flags or set_options. */
static int do_set_words(struct dry_run *run, char *const *fields)
{
	const char *variable = streq(*fields, "set_flags") ? "FLAGS" : "OPTIONS";
	_cleanup_buffer_ struct buffer words = { 0 };

	while (*++fields)
		buffer_printf(&words, " %s", *fields);
	return words.failed ? -ENOMEM
			    : dry_shell_set(&run->shell, span_of(variable), buffer_text(&words));
}

/*
 * Replaces the script with the java that its variables choose, the words of START, and FIELDS.
 * These choices are the library's, and no edit of the script changes them.
 */
static int exec_java(struct dry_run *run, const char *start, char *const *fields)
{
	_cleanup_strings_ struct strings words = { 0 };
	const bool has_choice = run->shell.has_choice;
	struct span text = span_of(start), word;
	int r = dry_shell_expand(
		&run->shell, span_of("${JAVA_CMD:-${JAVACMD:-${JAVA_HOME:+$JAVA_HOME/bin/}java}}"),
		&words);

	while (r >= 0 && (r = dry_shell_take_word(&text, &word)) >= 0 && word.size > 0)
		r = dry_shell_expand(&run->shell, word, &words);
	for (; r >= 0 && *fields; fields++)
		r = strings_add(&words, *fields);
	run->shell.has_choice = has_choice;
	run->is_over = true;
	return r < 0 || words.count == 0 ? r : do_java(run, words.items);
}

static int do_run_java(struct dry_run *run, char *const *fields)
{
	return *get(run, "FORCE_CLASSPATH")
		       ? -ENOTSUP
		       : exec_java(run, "$JAVA_ARGS ${JAVA_CLASSPATH:+-classpath} $JAVA_CLASSPATH",
				   fields + 1);
}

static int do_run_jar(struct dry_run *run, char *const *fields)
{
	int r = fields[1] ? extend_path(run, "found_jar", "", (char *[]){ fields[1], NULL })
			  : -ENOTSUP;

	return r < 0 ? r : exec_java(run, "$JAVA_ARGS -jar \"$found_jar\"", fields + 2);
}

static int do_run(struct dry_run *run, char *const *fields)
{
	return exec_java(run, "$FLAGS -classpath \"$CLASSPATH\" $OPTIONS \"$MAIN_CLASS\"",
			 fields + 1);
}

int dry_run_command(struct dry_run *run, char *const *fields)
{
	static const struct {
		const char *name;
		int (*run)(struct dry_run *run, char *const *fields);
		enum script_library library;
	} commands[] = {
		{ ".", do_source, LIBRARY_NONE },
		{ ":", do_nothing, LIBRARY_NONE },
		{ "[", do_test, LIBRARY_NONE },
		{ "cd", do_cd, LIBRARY_NONE },
		{ "echo", do_nothing, LIBRARY_NONE },
		{ "exec", do_exec, LIBRARY_NONE },
		{ "exit", do_exit, LIBRARY_NONE },
		{ "printf", do_nothing, LIBRARY_NONE },
		{ "set", do_set, LIBRARY_NONE },
		{ "test", do_test, LIBRARY_NONE },
		{ "umask", do_nothing, LIBRARY_NONE },
		{ "unset", do_unset, LIBRARY_NONE },
		{ "find_jar_classpath", do_find_jar_classpath, LIBRARY_JAVA_WRAPPERS },
		{ "find_jars", do_find_jars, LIBRARY_JAVA_WRAPPERS },
		{ "find_java_runtime", do_nothing, LIBRARY_JAVA_WRAPPERS },
		{ "run_jar", do_run_jar, LIBRARY_JAVA_WRAPPERS },
		{ "run_java", do_run_java, LIBRARY_JAVA_WRAPPERS },
		{ "run", do_run, LIBRARY_JAVAPACKAGES },
		{ "set_classpath", do_set_classpath, LIBRARY_JAVAPACKAGES },
		{ "set_flags", do_set_words, LIBRARY_JAVAPACKAGES },
		{ "set_jvm", do_nothing, LIBRARY_JAVAPACKAGES },
		{ "set_options", do_set_words, LIBRARY_JAVAPACKAGES },
	};

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (streq(*fields, commands[i].name) &&
		    (commands[i].library == LIBRARY_NONE || commands[i].library == run->library))
			return commands[i].run(run, fields);
	return streq(path_name(*fields), "java") ? do_java(run, fields) : -ENOTSUP;
}
