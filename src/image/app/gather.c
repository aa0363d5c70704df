#include "image/app/gather.h"

#include "base/path.h"
#include "base/text.h"
#include "format/classfile.h"
#include "format/elf.h"
#include "image/app/ext.h"
#include "image/app/module-path.h"
#include "image/app/options.h"
#include "image/app/preload.h"
#include "image/app/siblings.h"
#include "image/app/spring.h"
#include "java/jar.h"
#include "java/main-jar.h"

/* Unless it is NEEDED, what java would pass over draws a warning. */
static int add_entry(struct program *program, const char *path, enum jar_role role, bool needed,
		     struct strings *list)
{
	const char *place;
	struct cause cause;
	int r = image_jars_add(&program->jars, path, role, NULL, &place, &cause);

	if (r == -ENOENT && needed)
		return log_cause(program->files.ctx, r, path, &cause);
	if (r == -ENOENT)
		log_warning(program->files.ctx, "%s: %s; left out", path, cause.text);
	if (r < 0)
		return r == -ENOENT ? 0 : r;
	return strings_contain(list, place) ? 0 : strings_add(list, place);
}

static int add_main_jar(struct program *program, const struct java_command *command,
			const char *scratch)
{
	const char *place = NULL;
	int r = program->files.home.anchor ? siblings_imply(program) : 0;

	if (r >= 0)
		r = spring_lay_out(program, command, scratch, &place);
	if (r >= 0)
		r = place ? strings_add(&program->class_path, place)
			  : add_entry(program, command->main, ROLE_CLASS_PATH, true,
				      &program->class_path);
	return r < 0 ? r : strings_add(&program->own, program->class_path.items[0]);
}

/* The first jar that has the main class is the application's own. */
static int find_own(struct program *program, const char *main_class)
{
	_cleanup_free_ char *class = class_name_internal(span_of(main_class));
	_cleanup_free_ char *name = class ? text_format("%s.class", class) : NULL;

	for (size_t i = 0; name && i < program->jars.places.count; i++) {
		const char *place = program->jars.places.items[i];
		_cleanup_free_ char *path = path_join(program->files.top, place);
		_cleanup_jar_ struct jar jar = JAR_CLOSED;
		struct cause cause;
		struct zip_walk walk = zip_walk_of(&jar.zip, &cause);
		int r = path ? jar_open(&jar, path, &cause) : -ENOMEM;

		if (r == -ENOMEM)
			return r;
		while (r >= 0 && zip_next(&walk))
			if (span_is(walk.entry.name, name))
				return strings_add(&program->own, place);
	}
	return name ? 0 : -ENOMEM;
}

static int add_class_path(struct program *program, const struct java_command *command,
			  const char *scratch)
{
	_cleanup_free_ char *text = NULL;
	int r = java_command_class_path(command, &text);

	if (r >= 0)
		r = home_find(&program->files.home, text);
	if (r < 0 || command->kind == MAIN_JAR)
		return r < 0 ? r : add_main_jar(program, command, scratch);
	/* java would take the current directory, which is seldom what an image is to hold. */
	if (!*text && command->kind == MAIN_CLASS && !java_command_value(command, EXT_OPTION))
		return log_error(
			program->files.ctx, -EINVAL,
			"the java command has no class path; write -cp . if that is meant");
	for (char *rest = *text ? text : NULL; r >= 0 && rest;) {
		_cleanup_free_ char *entry = path_trim(strsep(&rest, ":"));

		if (!entry)
			return -ENOMEM;
		if (!*entry)
			log_warning(
				program->files.ctx,
				"the class path has an empty entry, so all of the current directory comes along");
		r = add_entry(program, *entry ? entry : ".", ROLE_CLASS_PATH, false,
			      &program->class_path);
	}
	return r >= 0 && command->kind == MAIN_CLASS ? find_own(program, command->main) : r;
}

static int leave_main_jar(struct program *program, const char *name)
{
	_cleanup_free_ char *path = path_join(program->files.top, program->main);
	struct cause cause;
	int r = path ? run_main_class(path, &program->main, &program->options, &cause) : -ENOMEM;

	program->kind = MAIN_CLASS;
	return r < 0 ? log_cause(program->files.ctx, r, name, &cause) : 0;
}

/* System.loadLibrary() may know it by the name of a link beside it. */
static int add_library(struct program *program, const char *path)
{
	_cleanup_free_ char *directory = path_directory(path);
	_cleanup_free_ char *real = realpath(path, NULL);
	_cleanup_strings_ struct strings names = { 0 };
	int r = directory && real ? directory_list(directory, &names) : last_error();

	if (r < 0)
		return log_errno(program->files.ctx, r, path);
	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		_cleanup_free_ char *other = path_join(directory, names.items[i]);
		_cleanup_free_ char *target =
			other && strstr(names.items[i], ".so") ? realpath(other, NULL) : NULL;

		if (!other)
			return -ENOMEM;
		if ((streq(names.items[i], path_name(path)) || (target && streq(target, real))) &&
		    !strings_contain(&program->libraries, other))
			r = strings_add(&program->libraries, other);
	}
	return r;
}

static int add_preloader(struct program *program, const struct strings *libraries)
{
	_cleanup_buffer_ struct buffer jar = { 0 };
	_cleanup_free_ char *class = NULL;
	const char *place;
	int r;

	if (program->kind != MAIN_CLASS)
		return log_error(program->files.ctx, -ENOTSUP,
				 "%s: no class loads it, and only the agent could for a module",
				 libraries->items[0]);
	r = preload_write(program->main, libraries, &class, &jar);
	if (r >= 0)
		r = image_jars_put(&program->jars, "libraries.jar", buffer_span(&jar), &place);
	if (r < 0)
		return r;
	free(program->main);
	program->main = TAKE_PTR(class);
	return strings_add(&program->class_path, place);
}

static bool is_in_any(const char *path, const struct strings *directories)
{
	_cleanup_free_ char *located = NULL;

	for (size_t i = 0; i < directories->count; i++)
		if ((located || path_locate(path, &located) >= 0) &&
		    path_within(located, directories->items[i]) &&
		    !strchr(located + strlen(directories->items[i]) + 1, '/'))
			return true;
	return false;
}

/* The order is the agent's: the ext jars, the class path, and what their Class-Path names
 * elsewhere. */
static int take_ext(struct program *program, const struct ext_needs *needs)
{
	_cleanup_strings_ struct strings own = program->class_path;
	const struct strings *deferred = &program->jars.deferred;
	int r = 0;

	program->class_path = (struct strings){ 0 };
	for (size_t i = 0; r >= 0 && i < needs->jars.count; i++)
		r = add_entry(program, needs->jars.items[i], ROLE_EXT, true, &program->class_path);
	for (size_t i = 0; r >= 0 && i < own.count; i++)
		if (!strings_contain(&program->class_path, own.items[i]))
			r = strings_add(&program->class_path, own.items[i]);
	for (size_t i = 0; r >= 0 && i < deferred->count; i++)
		if (access(deferred->items[i], F_OK) == 0 &&
		    !is_in_any(deferred->items[i], &needs->directories))
			r = add_entry(program, deferred->items[i], ROLE_CLASS_PATH, false,
				      &program->class_path);
	for (size_t i = 0; r >= 0 && i < needs->libraries.count; i++)
		r = add_library(program, needs->libraries.items[i]);
	return r;
}

static int add_ext(struct program *program, const char *ext_path, const struct jdk_modules *jdk,
		   struct ext_needs *needs)
{
	_cleanup_strings_ struct strings own = { 0 };
	int r = program_paths(program, &own);

	if (r >= 0)
		r = ext_needs_find(program->files.ctx, ext_path, jdk, &own,
				   program->kind == MAIN_CLASS ? program->main : NULL, needs);
	return r < 0 ? r : take_ext(program, needs);
}

static int add_extra(struct program *program, const char *path)
{
	struct elf_platform platform;

	if (elf_platform_of(path, &platform) >= 0)
		return add_library(program, path);
	return add_entry(program, path, ROLE_CLASS_PATH, true, &program->class_path);
}

static int add_own(struct program *program, const struct image_request *request,
		   const struct jdk_modules *jdk, const char *scratch)
{
	const struct java_command *command = request->command;
	int r;

	if (command->kind == MAIN_NONE || java_command_is_source(command))
		return log_error(program->files.ctx, -EINVAL,
				 "the java command needs -jar, -m or a compiled main class");
	r = options_check(program->files.ctx, command);
	if (r < 0)
		return r;
	r = add_class_path(program, command, scratch);
	if (r < 0)
		return r;
	program->kind = command->kind;
	program->main =
		strdup(command->kind == MAIN_JAR ? program->class_path.items[0] : command->main);
	r = program->main ? module_path_gather(program, command, jdk) : -ENOMEM;
	for (size_t i = 0; r >= 0 && i < request->with->count; i++)
		r = add_extra(program, request->with->items[i]);
	return r;
}

int program_gather(struct program *program, const struct image_request *request,
		   const struct jdk_modules *jdk, const char *scratch)
{
	const char *ext_path = java_command_value(request->command, EXT_OPTION);
	_cleanup_ext_needs_ struct ext_needs needs = { 0 };
	int r;

	program->jars.files = &program->files;
	r = add_own(program, request, jdk, scratch);
	if (r >= 0 && ext_path)
		r = add_ext(program, ext_path, jdk, &needs);
	if (r >= 0)
		r = options_take(program, request);
	if (r >= 0)
		r = app_files_add_rest(&program->files);
	if (r >= 0)
		r = image_jars_complete(&program->jars);
	if (r >= 0)
		r = app_files_conclude(&program->files);
	if (r >= 0 && !ext_path && request->with->count == 0)
		r = siblings_check(program, request->jdk);
	if (r >= 0 && !request->training.is_wanted)
		r = siblings_check_home(&program->files);
	if (r >= 0 && program->kind == MAIN_JAR &&
	    (program->class_path.count > 1 || needs.preloaded.count > 0))
		r = leave_main_jar(program, request->command->main);
	return r >= 0 && needs.preloaded.count > 0 ? add_preloader(program, &needs.preloaded) : r;
}
