#include "launch/java.h"

#include "base/path.h"
#include "base/process.h"
#include "launch/cds.h"
#include "launch/ext.h"

/* The shim has only bin/java, and a program may look for the rest of a JDK under JAVA_HOME. */
static int restore_java_home(const struct jdk *jdk)
{
	const char *home = getenv("JAVA_HOME");
	_cleanup_free_ char *java = NULL;

	if (!home || !*home)
		return 0;
	java = path_join(home, "bin/java");
	return !java || (process_is_self(java) && setenv("JAVA_HOME", jdk->home, 1) < 0) ? -ENOMEM
											 : 0;
}

static int add_steps(const struct context *ctx, const struct jdk *jdk, struct java_command *command,
		     struct strings *argv)
{
	bool has_agent = false;
	int r = ext_apply(ctx, command, &has_agent);

	if (r < 0 || !has_agent)
		return r < 0 ? r : cds_apply(ctx, jdk, command, argv);
	/* The JVM takes an archived class without asking its loader who wins. */
	cds_decline(ctx, &(struct cause){ "an archive could hide a class of java.ext.dirs" });
	return 0;
}

/* ARGV holds java. A JDK or a command that is not understood gets the original words. */
static int build_argv(const struct context *ctx, const struct strings *words, struct strings *argv)
{
	_cleanup_command_ struct java_command command = { 0 };
	_cleanup_jdk_ struct jdk jdk = { 0 };
	struct cause cause;
	int parsed = java_command_parse(words, &command, &cause);
	int opened = jdk_open_java(argv->items[0], &jdk, &cause);
	int r = opened < 0 ? 0 : restore_java_home(&jdk);

	if (r < 0 || parsed == -ENOMEM)
		return r < 0 ? r : parsed;
	if (opened < 0 || parsed < 0)
		cds_decline(ctx, &cause);
	else
		r = add_steps(ctx, &jdk, &command, argv);
	return r < 0 ? r : java_command_words(&command, argv);
}

int launch_java(const struct context *ctx, const char *directory, const struct strings *words)
{
	_cleanup_strings_ struct strings argv = { 0 };
	char *java = NULL;
	int r = jdk_find_java(ctx, directory, &java);

	if (r < 0)
		return r;
	r = strings_take(&argv, java);
	if (r < 0)
		return r;
	r = build_argv(ctx, words, &argv);
	return r < 0 ? r : log_errno(ctx, process_exec(argv.items), argv.items[0]);
}
