#include "launch/ext.h"

#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "classdb/read/listing.h"
#include "java/main-jar.h"
#include "java/vm-options.h"

#define AGENT "jvmdb/libjvmdb-agent.so"
#define AGENT_OPTION "-agentpath:%s=path=%s"

static int take_direct(struct strings *options, char **path)
{
	_cleanup_strings_ struct strings kept = { 0 };

	for (size_t i = 0; i < options->count; i++) {
		if (!starts_with(options->items[i], EXT_OPTION)) {
			if (strings_add(&kept, options->items[i]) < 0)
				return -ENOMEM;
			continue;
		}
		free(*path);
		*path = strdup(options->items[i] + strlen(EXT_OPTION));
		if (!*path)
			return -ENOMEM;
	}
	strings_release(options);
	*options = kept;
	kept = (struct strings){ 0 };
	return 0;
}

/* Adds OPTION, or what it leads to if that is a file of options with ours among them. */
static int add_expanded(const char *option, struct strings *options)
{
	_cleanup_strings_ struct strings inner = { 0 };
	struct cause cause;
	int r = starts_with(option, OPTIONS_FILE_OPTION)
			? vm_options_of_file(option, &inner, &cause)
			: 0;

	for (size_t i = 0; r >= 0 && i < inner.count; i++)
		if (starts_with(inner.items[i], EXT_OPTION))
			return strings_add_all(options, &inner);
	return r == -ENOMEM ? r : strings_add(options, option);
}

int ext_take(struct strings *options, char **path)
{
	_cleanup_strings_ struct strings given = *options;

	*options = (struct strings){ 0 };
	for (size_t i = 0; i < given.count; i++)
		if (add_expanded(given.items[i], options) < 0)
			return -ENOMEM;
	return take_direct(options, path);
}

/* It goes first, so that a Java agent's classes can come from the ext directories too. */
static int add_agent(struct strings *options, const char *agent, const char *path)
{
	char *option;

	if (strings_take(options, text_format(AGENT_OPTION, agent, path)) < 0)
		return -ENOMEM;
	option = options->items[options->count - 1];
	memmove(options->items + 1, options->items, (options->count - 1) * sizeof(option));
	options->items[0] = option;
	return 0;
}

static int add_to_class_path(const struct context *ctx, const char *path,
			     struct java_command *command, struct strings *options)
{
	_cleanup_strings_ struct strings places = { 0 };
	_cleanup_strings_ struct strings jars = { 0 };
	_cleanup_buffer_ struct buffer text = { 0 };
	_cleanup_free_ char *old = NULL;
	struct cause cause;
	int r = java_command_class_path(command, &old);

	if (r < 0)
		return r;
	r = listing_places(path, &places);
	for (size_t i = 0; r >= 0 && i < places.count; i++)
		r = listing_jars(places.items[i], &jars);
	if (r < 0)
		return r;
	/* -jar allows no other class path. */
	if (command->kind == MAIN_JAR && !command->from_vm) {
		r = run_main_class(old, &command->main, options, &cause);
		if (r < 0)
			return log_cause(ctx, r, old, &cause);
		command->kind = MAIN_CLASS;
	}

	/* An empty entry at the end is the current directory, as an empty class path is. */
	buffer_append(&text, span_of(CLASS_PATH_PROPERTY));
	for (size_t i = 0; i < jars.count; i++)
		buffer_printf(&text, "%s:", jars.items[i]);
	buffer_append(&text, span_of(old));
	return text.failed ? -ENOMEM : strings_add(options, buffer_text(&text));
}

static int add_to_library_path(const char *path, const struct java_command *command,
			       struct strings *options)
{
	const char *libraries = java_command_value(command, LIBRARY_OPTION);

	return strings_take(options,
			    text_format(LIBRARY_OPTION "%s%s%s", libraries ? libraries : "",
					libraries ? ":" : "", path));
}

/*
 * A dump has another working directory. A database that is named by itself may have jars
 * anywhere.
 */
static int describe(const char *path, const char *agent, struct ext_jars *ext)
{
	_cleanup_strings_ struct strings places = { 0 };
	_cleanup_buffer_ struct buffer option = { 0 };
	_cleanup_free_ char *here = getcwd(NULL, 0);

	if (listing_places(path, &places) < 0)
		return -ENOMEM;
	buffer_printf(&option, AGENT_OPTION, agent, "");
	for (size_t i = 0; i < places.count; i++) {
		const char *place = places.items[i];

		if ((file_exists(place) && !is_directory(place)) ||
		    (place[0] != '/' && (!here || strchr(here, ':'))))
			return 0;
		if (strings_take(&ext->directories,
				 place[0] == '/' ? strdup(place) : path_join(here, place)) < 0)
			return -ENOMEM;
		buffer_printf(&option, "%s%s", i > 0 ? ":" : "", ext->directories.items[i]);
	}
	ext->agent_option = option.failed ? NULL : strdup(buffer_text(&option));
	return ext->agent_option ? 0 : -ENOMEM;
}

int ext_apply(const struct context *ctx, const char *path, struct java_command *command,
	      struct strings *options, struct ext_jars *ext)
{
	_cleanup_free_ char *agent = NULL;
	int r = process_installed_path(JVMDB_LIBDIR, AGENT, &agent);
	bool has_agent;

	if (r < 0)
		return r;
	/* java would take what follows an equals sign for the agent's options. */
	has_agent = file_exists(agent) && !strchr(agent, '=');
	if (!has_agent)
		log_warning(ctx, "%s: cannot be used; all ext jars go on the class path instead",
			    agent);
	r = has_agent ? add_agent(options, agent, path)
		      : add_to_library_path(path, command, options);

	if (r < 0)
		return r;
	/* The compiler of a source file reads the class path by itself, and asks no loader. */
	if (has_agent && !java_command_is_source(command))
		return ext ? describe(path, agent, ext) : 0;
	return add_to_class_path(ctx, path, command, options);
}
