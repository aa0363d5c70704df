#include "image/gather.h"

#include "base/path.h"
#include "base/text.h"
#include "format/elf.h"
#include "format/manifest.h"
#include "image/ext.h"
#include "image/preload.h"
#include "java/jar.h"
#include "java/main-jar.h"
#include "java/module-finder.h"

#define ADD_AT_RUN_TIME "leave it out, and pass it in JDK_JAVA_OPTIONS when the image runs"

static int take_options(struct program *program, const struct java_command *command)
{
	static const char *const replaced[] = { CLASS_PATH_OPTION, CLASS_PATH_PROPERTY,
						MODULE_PATH_OPTION, EXT_OPTION };
	static const char *const with_files[] = {
		"-javaagent:",           "-agentpath:", "-Xbootclasspath", "--patch-module",
		"--upgrade-module-path", "-splash:",    "-XX:Flags=",      "-XX:VMOptionsFile=",
	};
	const struct context *ctx = program->jars.ctx;

	for (size_t i = 0; i < command->options.count; i++) {
		const char *option = command->options.items[i];
		bool keep = true;

		for (size_t j = 0; j < ARRAY_SIZE(with_files); j++)
			if (starts_with(option, with_files[j]))
				return log_error(
					ctx, -EINVAL,
					"%s: names a file that the image would lack; " ADD_AT_RUN_TIME,
					option);
		for (size_t j = 0; j < ARRAY_SIZE(replaced); j++)
			keep &= !starts_with(option, replaced[j]);
		if (starts_with(option, LIBRARY_OPTION))
			log_warning(ctx,
				    "%s: its libraries do not come along; name them with --with",
				    option);
		if (keep && strings_add(&program->options, option) < 0)
			return -ENOMEM;
	}
	return 0;
}

/* Unless it is NEEDED, what java would pass over draws a warning. */
static int add_entry(struct program *program, const char *path, enum jar_role role, bool needed,
		     struct strings *list)
{
	const char *place;
	struct cause cause;
	int r = image_jars_add(&program->jars, path, role, &place, &cause);

	if (r == -ENOENT && needed)
		return log_cause(program->jars.ctx, r, path, &cause);
	if (r == -ENOENT)
		log_warning(program->jars.ctx, "%s: %s; left out", path, cause.text);
	if (r < 0)
		return r == -ENOENT ? 0 : r;
	return strings_contain(list, place) ? 0 : strings_add(list, place);
}

static int add_class_path(struct program *program, const struct java_command *command)
{
	_cleanup_free_ char *text = NULL;
	int r = java_command_class_path(command, &text);

	if (r < 0)
		return r;
	if (command->kind == MAIN_JAR)
		return add_entry(program, text, ROLE_CLASS_PATH, true, &program->class_path);
	/* java would take the current directory, which is seldom what an image is to hold. */
	if (!*text && command->kind == MAIN_CLASS && !java_command_value(command, EXT_OPTION))
		return log_error(
			program->jars.ctx, -EINVAL,
			"the java command has no class path; write -cp . if that is meant");
	for (char *rest = *text ? text : NULL; r >= 0 && rest;) {
		const char *entry = strsep(&rest, ":");

		if (!*entry)
			log_warning(
				program->jars.ctx,
				"the class path has an empty entry, so all of the current directory comes along");
		r = add_entry(program, *entry ? entry : ".", ROLE_CLASS_PATH, false,
			      &program->class_path);
	}
	return r;
}

static int add_module_path(struct program *program, const struct java_command *command)
{
	const char *text = java_command_value(command, MODULE_PATH_OPTION);
	_cleanup_strings_ struct strings elements = { 0 };
	_cleanup_strings_ struct strings files = { 0 };
	int r = text ? strings_add_split(&elements, text, ':') : 0;

	for (size_t i = 0; r >= 0 && i < elements.count; i++) {
		r = module_path_files(elements.items[i], PHASE_RUN, &files);
		if (r < 0)
			return log_errno(program->jars.ctx, r, elements.items[i]);
	}
	for (size_t i = 0; r >= 0 && i < files.count; i++)
		r = add_entry(program, files.items[i], ROLE_MODULE, false, &program->module_path);
	return r;
}

static int leave_main_jar(struct program *program, const char *name)
{
	_cleanup_free_ char *path = path_join(program->jars.top, program->main);
	struct cause cause;
	int r = path ? run_main_class(path, &program->main, &program->options, &cause) : -ENOMEM;

	program->kind = MAIN_CLASS;
	return r < 0 ? log_cause(program->jars.ctx, r, name, &cause) : 0;
}

/* System.loadLibrary() may know it by the name of a link beside it. */
static int add_library(struct program *program, const char *path)
{
	_cleanup_free_ char *directory = path_directory(path);
	_cleanup_free_ char *real = realpath(path, NULL);
	_cleanup_strings_ struct strings names = { 0 };
	int r = directory && real ? directory_list(directory, &names) : last_error();

	if (r < 0)
		return log_errno(program->jars.ctx, r, path);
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
		return log_error(program->jars.ctx, -ENOTSUP,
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
		r = ext_needs_find(program->jars.ctx, ext_path, jdk, &own,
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

static int add_own(struct program *program, const struct image_request *request)
{
	const struct java_command *command = request->command;
	int r;

	if (command->kind == MAIN_NONE || java_command_is_source(command))
		return log_error(program->jars.ctx, -EINVAL,
				 "the java command needs -jar, -m or a compiled main class");
	r = take_options(program, command);
	if (r < 0)
		return r;
	r = add_class_path(program, command);
	if (r < 0)
		return r;
	program->kind = command->kind;
	program->main =
		strdup(command->kind == MAIN_JAR ? program->class_path.items[0] : command->main);
	r = program->main ? add_module_path(program, command) : -ENOMEM;
	for (size_t i = 0; r >= 0 && i < request->with->count; i++)
		r = add_extra(program, request->with->items[i]);
	return r;
}

int program_gather(struct program *program, const struct image_request *request,
		   const struct jdk_modules *jdk)
{
	const char *ext_path = java_command_value(request->command, EXT_OPTION);
	_cleanup_ext_needs_ struct ext_needs needs = { 0 };
	int r = add_own(program, request);

	if (r >= 0 && ext_path)
		r = add_ext(program, ext_path, jdk, &needs);
	if (r >= 0 && program->kind == MAIN_JAR &&
	    (program->class_path.count > 1 || needs.preloaded.count > 0))
		r = leave_main_jar(program, request->command->main);
	return r >= 0 && needs.preloaded.count > 0 ? add_preloader(program, &needs.preloaded) : r;
}
