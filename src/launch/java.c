#include "launch/java.h"

#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "java/vm-options.h"
#include "launch/cds.h"
#include "launch/ext.h"
#include "launch/library.h"

/* The shim has only bin/java, and a program may look for the rest of a JDK under JAVA_HOME. */
static int restore_java_home(const char *real_home)
{
	const char *home = getenv("JAVA_HOME");
	_cleanup_free_ char *java = NULL;

	if (!home || !*home)
		return 0;
	java = path_join(home, "bin/java");
	return !java || (process_is_self(java) && setenv("JAVA_HOME", real_home, 1) < 0) ? -ENOMEM
											 : 0;
}

static int find_home(const char *java, char **home, struct cause *cause)
{
	_cleanup_free_ char *image = NULL;
	int r = jdk_home_of(java, home, cause);

	if (r < 0)
		return r;
	image = path_join(*home, "lib/modules");
	if (!image)
		return -ENOMEM;
	return file_exists(image)
		       ? 0
		       : cause_set(cause, -ENOENT, "%s: not a JDK of version 11 or later", *home);
}

/* A VM that is named later takes the place of the library, so that follows any -server. */
static int add_words(const struct strings *words, size_t vm_words, const char *option,
		     struct strings *argv)
{
	for (size_t i = 0; i <= words->count; i++)
		if ((i == vm_words && strings_add(argv, option) < 0) ||
		    (i < words->count && strings_add(argv, words->items[i]) < 0))
			return -ENOMEM;
	return 0;
}

/*
 * With no library there is no archive, but the command can be written anew for its ext
 * directories.
 */
static int add_words_unaided(const struct context *ctx, struct java_command *command,
			     struct strings *argv)
{
	_cleanup_free_ char *ext_dirs = NULL;
	int r = ext_take(&command->options, &ext_dirs);

	command->edited = ext_dirs != NULL;
	if (r >= 0 && ext_dirs && *ext_dirs)
		r = ext_apply(ctx, ext_dirs, command, &command->options, NULL);
	return r < 0 ? r : java_command_words(command, argv);
}

static bool may_have_ext_dirs(const struct java_command *command)
{
	return java_command_value(command, EXT_OPTION) ||
	       java_command_value(command, OPTIONS_FILE_OPTION);
}

struct decline {
	struct cds_launch launch;
	const char *why;
};

static bool note_decline(const void *data)
{
	const struct decline *decline = data;

	cds_decline(&silent_context, &decline->launch, decline->why);
	return true;
}

/* A child writes the note for `cds list`, since the cache may not answer. */
static void decline_command(const struct context *ctx, const struct decline *decline)
{
	cds_decline(ctx, &(struct cds_launch){ 0 }, decline->why);
	process_try(note_decline, decline, PATIENCE_MILLISECONDS);
}

/*
 * ARGV holds java. The words are read only to learn which VM they ask for, and java gets them
 * all.
 */
static int build_argv(const struct context *ctx, const struct strings *words,
		      exclusions_reader *read_exclusions, struct strings *argv)
{
	_cleanup_command_ struct java_command command = { 0 };
	_cleanup_free_ char *option = NULL;
	_cleanup_free_ char *home = NULL;
	struct cause cause;
	int parsed = java_command_parse(words, &command, &cause);
	int r = parsed == -ENOMEM ? parsed : find_home(argv->items[0], &home, &cause);

	if (r == -ENOMEM || (r >= 0 && restore_java_home(home) < 0))
		return -ENOMEM;
	if (r < 0)
		cds_decline(ctx, &(struct cds_launch){ 0 }, cause.text);
	if (r < 0 || (cds_mode() == MODE_OFF && parsed >= 0 && !may_have_ext_dirs(&command)))
		return strings_add_all(argv, words);

	r = command.vm_beside_main ? cause_set(&cause, -ENOTSUP,
					       "an argument file names both the VM and the program")
				   : library_option(home, &command, &option, &cause);
	if (r >= 0 || r == -ENOMEM)
		return r < 0 ? r : add_words(words, command.vm_words, option, argv);
	decline_command(
		ctx, &(struct decline){ { .command = &command, .read_exclusions = read_exclusions },
					cause.text });
	return parsed < 0 ? strings_add_all(argv, words) : add_words_unaided(ctx, &command, argv);
}

int launch_java(const struct context *ctx, const char *directory, const struct strings *words,
		exclusions_reader *read_exclusions)
{
	_cleanup_strings_ struct strings argv = { 0 };
	char *java = NULL;
	int r = jdk_find_java(ctx, directory, &java);

	if (r < 0)
		return r;
	r = strings_take(&argv, java);
	if (r < 0)
		return r;
	r = build_argv(ctx, words, read_exclusions, &argv);
	return r < 0 ? r : log_errno(ctx, process_exec(argv.items), argv.items[0]);
}
