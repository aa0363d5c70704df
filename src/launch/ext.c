#include "launch/ext.h"

#include "base/process.h"
#include "base/text.h"
#include "classdb/read/listing.h"
#include "java/jar.h"

#define EXT_OPTION "-Djava.ext.dirs="
#define LIBRARY_OPTION "-Djava.library.path="
#define AGENT "jvmdb/libjvmdb-agent.so"

/* Removes every such option. The last goes to *OPTION. */
static void take_options(struct java_command *command, char **option)
{
	struct strings *options = &command->options;
	size_t kept = 0;

	for (size_t i = 0; i < options->count; i++) {
		char *each = TAKE_PTR(options->items[i]);

		if (starts_with(each, EXT_OPTION)) {
			free(*option);
			*option = each;
			command->edited = true;
		} else {
			options->items[kept++] = each;
		}
	}
	options->count = kept;
}

/* It goes first, so that a Java agent's classes can come from the ext directories too. */
static int add_agent(struct java_command *command, const char *agent, const char *path)
{
	struct strings *options = &command->options;
	char *option;

	if (strings_take(options, text_format("-agentpath:%s=path=%s", agent, path)) < 0)
		return -ENOMEM;
	option = options->items[options->count - 1];
	memmove(options->items + 1, options->items, (options->count - 1) * sizeof(option));
	options->items[0] = option;
	return 0;
}

/* -jar allows no other class path. */
static int run_main_class(const struct context *ctx, struct java_command *command)
{
	_cleanup_buffer_ struct buffer name = { 0 };
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	struct cause cause;
	int r = jar_open(&jar, command->main, &cause);

	if (r == 0)
		r = jar_attribute(&jar.zip, "Main-Class", &name, &cause);
	if (r == NOT_A_ZIP || (r == 0 && name.size == 0))
		r = cause_set(&cause, -ENOEXEC, "not a jar with a Main-Class");
	if (r < 0)
		return log_cause(ctx, r, command->main, &cause);

	free(command->main);
	command->kind = MAIN_CLASS;
	command->main = span_dup(span_trim(buffer_span(&name)));
	return command->main ? 0 : -ENOMEM;
}

static int add_plainly(const struct context *ctx, struct java_command *command, const char *path)
{
	const char *libraries = java_command_value(command, LIBRARY_OPTION);
	_cleanup_strings_ struct strings places = { 0 };
	_cleanup_strings_ struct strings jars = { 0 };
	_cleanup_buffer_ struct buffer text = { 0 };
	_cleanup_free_ char *old = NULL;
	int r = java_command_class_path(command, &old);

	if (r < 0)
		return r;
	r = listing_places(path, &places);
	for (size_t i = 0; r >= 0 && i < places.count; i++)
		r = listing_jars(places.items[i], &jars);
	if (r < 0)
		return r;
	r = command->kind == MAIN_JAR ? run_main_class(ctx, command) : 0;
	if (r < 0)
		return r;
	r = strings_take(&command->options,
			 text_format(LIBRARY_OPTION "%s%s%s", libraries ? libraries : "",
				     libraries ? ":" : "", path));
	if (r < 0)
		return r;

	/* An empty entry at the end is the current directory, as an empty class path is. */
	for (size_t i = 0; i < jars.count; i++)
		buffer_printf(&text, "%s:", jars.items[i]);
	buffer_printf(&text, "%s", old);
	return text.failed ? -ENOMEM : java_command_set_class_path(command, buffer_text(&text));
}

int ext_apply(const struct context *ctx, struct java_command *command, bool *has_agent)
{
	_cleanup_free_ char *option = NULL;
	_cleanup_free_ char *agent = NULL;
	const char *path;
	int r;

	take_options(command, &option);
	if (!option || streq(option, EXT_OPTION))
		return 0;

	path = option + strlen(EXT_OPTION);
	r = process_installed_path(JVMDB_LIBDIR, AGENT, &agent);
	if (r < 0)
		return r;
	/* java would take what follows an equals sign for the agent's options. */
	*has_agent = file_exists(agent) && !strchr(agent, '=');
	if (*has_agent)
		return add_agent(command, agent, path);

	log_warning(ctx, "%s: cannot be used; all ext jars go on the class path instead", agent);
	return add_plainly(ctx, command, path);
}
