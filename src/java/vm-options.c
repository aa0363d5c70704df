#include "java/vm-options.h"

#include "base/path.h"
#include "base/text.h"
#include "format/argfile.h"
#include "format/jimage.h"

#define COMMAND_PROPERTY "-Dsun.java.command="
#define MAIN_MODULE_PROPERTY "-Djdk.module.main="
#define IMAGE_MODULE "java.base"

static int split(const char *source, struct span text, struct strings *options, struct cause *cause)
{
	int r = argfile_split_variable(text, options);

	return r < 0 ? cause_set(cause, r, "%s has an open quote", source) : 0;
}

int vm_options_of_variable(const char *name, struct strings *options, struct cause *cause)
{
	const char *value = getenv(name);

	return split(name, span_of(value ? value : ""), options, cause);
}

int vm_options_of_file(const char *option, struct strings *options, struct cause *cause)
{
	const char *path = option + strlen(OPTIONS_FILE_OPTION);
	_cleanup_buffer_ struct buffer text = { 0 };
	int r = argfile_load(path, &text, cause);

	/* The cause may be kept in a cache, so it has no value of an option. */
	if (r < 0)
		return cause_set(cause, r,
				 "the file of " OPTIONS_FILE_OPTION " cannot be read twice");
	return split("the file of " OPTIONS_FILE_OPTION, buffer_span(&text), options, cause);
}

int vm_options_of_image(const char *home, struct strings *options, struct cause *cause)
{
	_cleanup_free_ char *path = path_join(home, "lib/modules");
	_cleanup_mapping_ struct mapping file = { 0 };
	_cleanup_jimage_ struct jimage image = { 0 };
	_cleanup_buffer_ struct buffer scratch = { 0 };
	const struct jimage_resource *resource;
	struct span text;
	int r = path ? mapping_open(path, &file) : -ENOMEM;

	if (r < 0)
		return cause_errno(cause, r);
	r = jimage_open_one(&image, file.bytes, "/" IMAGE_MODULE "/" IMAGE_OPTIONS, cause);
	if (r < 0)
		return r;
	resource = jimage_find(jimage_module(&image, IMAGE_MODULE), IMAGE_OPTIONS);
	if (!resource)
		return 0;
	r = jimage_read(&image, resource, &scratch, &text, cause);
	return r < 0 ? r : split(path, text, options, cause);
}

/* There are no escapes, but each kind of quote can hold the other. */
void vm_options_quote(struct buffer *value, const char *option)
{
	const char *quote = strpbrk(option, " \t\n\r\f\v'\"") ? "\"" : "";

	buffer_printf(value, "%s%s", value->size > 0 ? " " : "", quote);
	for (; *option; option++)
		if (*option == '"')
			buffer_append(value, span_of("\"'\"'\""));
		else
			buffer_append_byte(value, (uint8_t)*option);
	buffer_append(value, span_of(quote));
}

/* The launcher tells of the program only in one text, with its arguments. */
static int find_main(const struct strings *launcher, struct java_command *command)
{
	const struct java_command given = { .options = *launcher };
	const char *words = java_command_value(&given, COMMAND_PROPERTY);
	const char *class_path = java_command_value(&given, CLASS_PATH_PROPERTY);
	size_t length = class_path ? strlen(class_path) : 0;
	struct stat status;

	if (!words)
		return 0;
	if (length > 0 && starts_with(words, class_path) && strchr(" ", words[length]) &&
	    stat(class_path, &status) == 0 && S_ISREG(status.st_mode)) {
		command->kind = MAIN_JAR;
	} else {
		length = strcspn(words, " ");
		command->kind =
			java_command_value(&given, MAIN_MODULE_PROPERTY) ? MAIN_MODULE : MAIN_CLASS;
	}
	command->main = strndup(words, length);
	return command->main ? 0 : -ENOMEM;
}

static int add_options(const struct strings *given, struct strings *options, struct cause *cause)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < given->count; i++) {
		const char *option = given->items[i];

		if (starts_with(option, OPTIONS_FILE_OPTION))
			r = vm_options_of_file(option, options, cause);
		else if (!starts_with(option, MAIN_MODULE_PROPERTY))
			r = strings_add(options, option);
	}
	return r;
}

static int add_variable(const char *name, struct strings *options, struct cause *cause)
{
	_cleanup_strings_ struct strings given = { 0 };
	int r = vm_options_of_variable(name, &given, cause);

	return r < 0 ? r : add_options(&given, options, cause);
}

int java_command_of_vm(const struct strings *launcher, struct java_command *command,
		       struct cause *cause)
{
	int r = find_main(launcher, command);

	if (r < 0)
		return r;
	command->from_vm = true;
	r = add_variable(FIRST_VARIABLE, &command->options, cause);
	if (r < 0)
		return r;
	r = add_options(launcher, &command->options, cause);
	if (r < 0)
		return r;
	r = add_variable(LAST_VARIABLE, &command->options, cause);
	if (r < 0)
		return r;
	if (command->kind == MAIN_JAR &&
	    !streq(java_command_value(command, CLASS_PATH_PROPERTY), command->main))
		return cause_set(cause, -EINVAL, LAST_VARIABLE " replaces the class path of -jar");
	return 0;
}

int java_command_anchor(struct java_command *command, struct cause *cause)
{
	_cleanup_free_ char *class_path = NULL;
	_cleanup_free_ char *here = getcwd(NULL, 0);
	_cleanup_buffer_ struct buffer text = { 0 };
	int r = java_command_class_path(command, &class_path);

	/* An empty class path is the current directory, except to a module. */
	if (r < 0 || (!class_path[0] && command->kind == MAIN_MODULE))
		return r;
	for (char *rest = class_path; rest;) {
		const char *entry = strsep(&rest, ":");

		if (entry[0] != '/' && (!here || strchr(here, ':')))
			return cause_set(
				cause, -EINVAL,
				"the working directory has no name that a class path can hold");
		if (entry[0] != '/')
			buffer_printf(&text, "%s/", streq(here, "/") ? "" : here);
		buffer_printf(&text, "%s%s", entry, rest ? ":" : "");
	}
	command->directory = TAKE_PTR(here);
	if (command->kind == MAIN_JAR) {
		char *jar = text.failed ? NULL : strdup(buffer_text(&text));

		if (!jar)
			return -ENOMEM;
		free(command->main);
		command->main = jar;
	}
	return text.failed ? -ENOMEM
			   : strings_take(&command->options, text_format(CLASS_PATH_PROPERTY "%s",
									 buffer_text(&text)));
}
