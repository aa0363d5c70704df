#include "image/app/program.h"

#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "java/nested.h"

int program_paths(const struct program *program, struct strings *paths)
{
	const struct strings *added = &program->files.added;
	int r = 0;

	for (size_t i = 0; r >= 0 && i < program->jars.places.count; i++)
		r = strings_take(paths,
				 path_join(program->files.top, program->jars.places.items[i]));
	for (size_t i = 0; r >= 0 && i < added->count; i++) {
		_cleanup_free_ char *path = path_join(program->files.top, added->items[i]);

		if (!path || is_directory(path) || nested_is_archive(span_of(path)))
			r = strings_take(paths, TAKE_PTR(path));
	}
	return r;
}

static int add_path(const char *option, const char *top, const struct strings *places,
		    struct strings *words)
{
	_cleanup_buffer_ struct buffer text = { 0 };

	for (size_t i = 0; i < places->count; i++)
		buffer_printf(&text, "%s%s/%s", i == 0 ? option : ":", top, places->items[i]);
	return text.size > 0 && !text.failed ? strings_add(words, buffer_text(&text))
					     : buffer_status(&text);
}

static int add_moved(const char *option, const char *from, const char *to, struct strings *words)
{
	_cleanup_buffer_ struct buffer text = { 0 };

	for (const char *found; (found = strstr(option, from)); option = found + strlen(from))
		buffer_printf(&text, "%.*s%s", (int)(found - option), option, to);
	buffer_append(&text, span_of(option));
	return text.failed ? -ENOMEM : strings_add(words, buffer_text(&text));
}

int program_options(const struct program *program, const char *top, struct strings *words)
{
	const char *given;

	for (size_t i = 0; i < program->options.count; i++)
		if (add_moved(program->options.items[i], program->files.top, top, words) < 0)
			return -ENOMEM;
	/* Some programs look through that property by themselves. */
	given = java_command_value(&(struct java_command){ .options = *words }, LIBRARY_OPTION);
	return program->libraries.count == 0
		       ? 0
		       : strings_take(words, text_format(LIBRARY_OPTION "%s/lib%s%s", top,
							 given ? ":" : "", given ? given : ""));
}

int program_main_words(const struct program *program, const char *top, const char *class_path,
		       struct strings *words)
{
	if (add_path(MODULE_PATH_OPTION, top, &program->module_path, words) < 0)
		return -ENOMEM;
	if (program->kind == MAIN_JAR)
		return strings_add(words, "-jar") < 0
			       ? -ENOMEM
			       : strings_take(words, class_path ? strdup(class_path)
								: path_join(top, program->main));
	if (class_path ? strings_take(words, text_format(CLASS_PATH_OPTION "%s", class_path)) < 0
		       : add_path(CLASS_PATH_OPTION, top, &program->class_path, words) < 0)
		return -ENOMEM;
	/* $CLASSPATH is not to count. */
	if (program->class_path.count == 0 && strings_add(words, CLASS_PATH_PROPERTY) < 0)
		return -ENOMEM;
	return strings_take(words,
			    text_format("%s%s", program->kind == MAIN_MODULE ? "--module=" : "",
					program->main));
}

int program_words(const struct program *program, const char *top, struct strings *words)
{
	int r = program_options(program, top, words);

	return r < 0 ? r : program_main_words(program, top, NULL, words);
}

int program_copy(const struct program *program, const char *purpose, char **top)
{
	int r;

	*top = text_format("%s-%s", program->files.top, purpose);
	r = *top ? tree_copy(program->files.top, *top) : -ENOMEM;
	return r < 0 ? log_errno(program->files.ctx, r, *top) : 0;
}

bool program_depends_on(const struct program *program, const char *place)
{
	return ends_with(place, ".jar") && !strstr(path_name(place), "SNAPSHOT") &&
	       path_within(place, APP_DIRECTORY) && !path_within_any(place, &program->own);
}

void program_release(struct program *program)
{
	image_jars_release(&program->jars);
	app_files_close(&program->files);
	strings_release(&program->options);
	strings_release(&program->class_path);
	strings_release(&program->module_path);
	strings_release(&program->own);
	strings_release(&program->unheeded);
	strings_release(&program->libraries);
	strings_release(&program->linked);
	strings_release(&program->linked_modules);
	free(program->main);
}
