#include "java/command.h"

#include <dirent.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"
#include "format/argfile.h"

DEFINE_CLEANUP(DIR *, closedir)

/* The options whose value may be the next word, and their usual names. */
static const struct {
	const char *name;
	const char *usual;
} valued[] = {
	{ "-cp", "--class-path" },     { "-classpath", "--class-path" },
	{ "--class-path", NULL },      { "-p", "--module-path" },
	{ "--module-path", NULL },     { "-m", "--module" },
	{ "--module", NULL },          { "-d", "--describe-module" },
	{ "--describe-module", NULL }, { "--add-exports", NULL },
	{ "--add-modules", NULL },     { "--add-opens", NULL },
	{ "--add-reads", NULL },       { "--enable-native-access", NULL },
	{ "--limit-modules", NULL },   { "--patch-module", NULL },
	{ "--source", NULL },          { "--upgrade-module-path", NULL },
};

struct reader {
	struct java_command *command;
	struct strings *options; /* where they go now */
	const char *waiting;     /* an option that lacks its value so far */
	size_t words_begun;      /* of the command's own */
	bool no_argfiles;
	bool jar;
	struct cause *cause;
};

static int take_main(struct reader *reader, enum main_kind kind, const char *name)
{
	if (reader->jar && kind == MAIN_MODULE)
		return cause_set(reader->cause, -EINVAL, "both -jar and --module are given");
	reader->command->vm_beside_main =
		reader->command->vm_words > 0 && reader->command->vm_words == reader->words_begun;
	reader->command->kind = kind;
	reader->command->main = strdup(name);
	return reader->command->main ? 0 : -ENOMEM;
}

static int take_option(struct reader *reader, const char *word)
{
	if (starts_with(word, "--module="))
		return take_main(reader, MAIN_MODULE, word + strlen("--module="));
	if (streq(word, "-server") || streq(word, "-client"))
		reader->command->vm_words = reader->words_begun;
	if (streq(word, "-jar")) {
		reader->jar = true;
		return 0;
	}
	if (streq(word, "--disable-@files")) {
		reader->no_argfiles = true;
		return 0;
	}
	for (size_t i = 0; i < ARRAY_SIZE(valued); i++) {
		if (streq(word, valued[i].name)) {
			reader->waiting = valued[i].usual ? valued[i].usual : valued[i].name;
			return 0;
		}
	}
	return strings_add(reader->options, word);
}

static int take_word(struct reader *reader, const char *word)
{
	_cleanup_free_ char *joined = NULL;

	if (reader->command->main)
		return strings_add(&reader->command->arguments, word);
	if (!reader->waiting && word[0] == '-')
		return take_option(reader, word);
	if (!reader->waiting)
		return take_main(reader, reader->jar ? MAIN_JAR : MAIN_CLASS, word);

	if (word[0] == '-')
		return cause_set(reader->cause, -EINVAL, "%s lacks its value", reader->waiting);
	joined = text_format("%s=%s", TAKE_PTR(reader->waiting), word);
	return joined ? take_option(reader, joined) : -ENOMEM;
}

static int take_argfile(struct reader *reader, const char *path)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	_cleanup_strings_ struct strings words = { 0 };
	int r = argfile_load(path, &text, reader->cause);

	if (r < 0)
		return r;
	r = argfile_split(buffer_span(&text), &words);
	if (r < 0)
		return cause_set(reader->cause, r,
				 "@%s: has an open quote, a NUL, or a # inside a word", path);

	for (size_t i = 0; r >= 0 && i < words.count; i++)
		r = take_word(reader, words.items[i]);
	return r;
}

static int take_words(struct reader *reader, const struct strings *words)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < words->count; i++) {
		const char *word = words->items[i];

		reader->words_begun += reader->options == &reader->command->options;
		if (reader->command->main || reader->no_argfiles || word[0] != '@' || !word[1])
			r = take_word(reader, word);
		else if (word[1] == '@')
			r = take_word(reader, word + 1);
		else
			r = take_argfile(reader, word + 1);
	}
	if (r < 0)
		return r;
	if (reader->waiting)
		return cause_set(reader->cause, -EINVAL, "%s lacks its value", reader->waiting);
	return r;
}

static int split_variable(const char *name, struct strings *words, struct cause *cause)
{
	const char *value = getenv(name);
	int r = argfile_split_variable(span_of(value ? value : ""), words);

	return r < 0 ? cause_set(cause, r, "%s has an open quote", name) : 0;
}

static int take_launcher_variable(struct reader *reader)
{
	_cleanup_strings_ struct strings words = { 0 };
	int r = split_variable("JDK_JAVA_OPTIONS", &words, reader->cause);

	if (r < 0)
		return r;
	r = take_words(reader, &words);
	if (r < 0)
		return r;
	if (reader->command->main || reader->jar)
		return cause_set(reader->cause, -EINVAL, "JDK_JAVA_OPTIONS names a program");
	return r;
}

/* The VM reads these, and ranks them around the launcher's options in a way of its own. */
static int take_vm_variable(struct reader *reader, const char *name)
{
	struct strings *options = reader->options;
	size_t first = options->count;
	int r = split_variable(name, options, reader->cause);

	for (size_t i = first; r >= 0 && i < options->count; i++)
		if (starts_with(options->items[i], CLASS_PATH_PROPERTY) ||
		    starts_with(options->items[i], "--module-path"))
			return cause_set(reader->cause, -EINVAL, "%s sets a path", name);
	return r;
}

int java_command_parse(const struct strings *words, struct java_command *command,
		       struct cause *cause)
{
	struct reader reader = { command, &command->inherited, .cause = cause };
	int r = strings_add_all(&command->original, words);

	if (r < 0)
		return r;
	r = take_vm_variable(&reader, "JAVA_TOOL_OPTIONS");
	if (r < 0)
		return r;
	r = take_launcher_variable(&reader);
	if (r < 0)
		return r;
	r = take_vm_variable(&reader, "_JAVA_OPTIONS");

	if (r < 0)
		return r;
	reader.options = &command->options;
	r = take_words(&reader, words);
	if (r < 0)
		return r;
	if (reader.jar && !command->main)
		return cause_set(cause, -EINVAL, "-jar lacks its value");
	return r;
}

int java_command_parse_alone(const struct strings *words, struct java_command *command,
			     struct cause *cause)
{
	return take_words(
		&(struct reader){ command, &command->options, .no_argfiles = true, .cause = cause },
		words);
}

void java_command_release(struct java_command *command)
{
	strings_release(&command->original);
	strings_release(&command->inherited);
	strings_release(&command->options);
	strings_release(&command->arguments);
	free(command->main);
	free(command->directory);
	*command = (struct java_command){ 0 };
}

bool java_command_is_source(const struct java_command *command)
{
	const char *main = command->main ? command->main : "";

	return starts_with(main, "jdk.compiler/com.sun.tools.javac.launcher.") ||
	       java_command_value(command, "--source=") ||
	       (command->kind == MAIN_CLASS && ends_with(main, ".java"));
}

const char *java_command_option(const struct java_command *command, size_t index)
{
	if (index < command->inherited.count)
		return command->inherited.items[index];
	index -= command->inherited.count;
	return index < command->options.count ? command->options.items[index] : NULL;
}

const char *java_command_value(const struct java_command *command, const char *prefix)
{
	const char *value = NULL;
	const char *option;

	for (size_t i = 0; (option = java_command_option(command, i)); i++)
		if (starts_with(option, prefix))
			value = option + strlen(prefix);
	return value;
}

/* Appends the jars that ENTRY stands for, in the directory's own order, or else ENTRY itself. */
static void expand_entry(const char *entry, struct buffer *out)
{
	_cleanup_(closedirp) DIR *directory = NULL;
	_cleanup_free_ char *prefix = NULL;
	const struct dirent *file;
	size_t count = 0;

	if ((streq(entry, "*") || ends_with(entry, "/*")) && access(entry, F_OK) < 0) {
		prefix = strndup(entry, strlen(entry) - 1);
		out->failed |= !prefix;
		directory = prefix ? opendir(*prefix ? prefix : ".") : NULL;
	}
	while (directory && (file = readdir(directory)))
		if ((ends_with(file->d_name, ".jar") || ends_with(file->d_name, ".JAR")) &&
		    !strchr(file->d_name, ':'))
			buffer_printf(out, "%s%s%s", count++ > 0 ? ":" : "", prefix, file->d_name);
	if (count == 0)
		buffer_append(out, span_of(entry));
}

int class_path_expand(const char *class_path, char **out)
{
	_cleanup_buffer_ struct buffer expanded = { 0 };
	_cleanup_free_ char *copy = strdup(class_path);

	if (!copy)
		return -ENOMEM;
	for (char *rest = copy; rest;) {
		expand_entry(strsep(&rest, ":"), &expanded);
		if (rest)
			buffer_append_byte(&expanded, ':');
	}
	*out = expanded.failed ? NULL : strdup(buffer_text(&expanded));
	return *out ? 0 : -ENOMEM;
}

int java_command_class_path(const struct java_command *command, char **out)
{
	const char *value = getenv("CLASSPATH");
	bool wildcards = !command->from_vm;
	const char *option;

	for (size_t i = 0; (option = java_command_option(command, i)); i++) {
		if (starts_with(option, CLASS_PATH_OPTION) ||
		    starts_with(option, CLASS_PATH_PROPERTY)) {
			value = strchr(option, '=') + 1;
			wildcards = starts_with(option, CLASS_PATH_OPTION);
		}
	}
	if (command->kind != MAIN_JAR && value && wildcards)
		return class_path_expand(value, out);

	*out = strdup(command->kind == MAIN_JAR ? command->main : value ? value : "");
	return *out ? 0 : -ENOMEM;
}

int java_command_set_class_path(struct java_command *command, const char *class_path)
{
	command->edited = true;
	return strings_take(&command->options, text_format(CLASS_PATH_OPTION "%s", class_path));
}

int java_command_words(const struct java_command *command, struct strings *argv)
{
	static const char *const markers[] = { [MAIN_JAR] = "-jar", [MAIN_MODULE] = "--module" };
	int r;

	/* Argfiles keep secrets out of ps, and long commands within the kernel's limit. */
	if (!command->edited)
		return strings_add_all(argv, &command->original);

	r = strings_add_all(argv, &command->options);
	if (r < 0)
		return r;
	r = markers[command->kind] ? strings_add(argv, markers[command->kind]) : 0;
	if (r < 0)
		return r;
	if (command->main)
		r = strings_take(argv, text_format("%s%s", command->main[0] == '@' ? "@" : "",
						   command->main));
	return r < 0 ? r : strings_add_all(argv, &command->arguments);
}

bool option_can_name(const char *path)
{
	return !strpbrk(path, ":%\"");
}
