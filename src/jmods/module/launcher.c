#include "jmods/module/launcher.h"

#include "base/text.h"

/* Later releases know our scripts by these lines, so they never change. */
#define WRAPPER_START "#!/bin/sh\n" WRAPPER_MARK "\n"
#define RELAY_START "#!/bin/sh\n# Part of a jvmdb view.\n"
#define FIND_HOME "self=$(readlink -f -- \"$0\") || exit 125\nhome=${self%/*/*}\n"

const struct launcher launchers[LAUNCHER_COUNT] = {
	[LAUNCHER_JLINK] = { "jlink", "bin/jlink", "bin/.jlink.stock", "bin/.jlink.stock.local" },
	[LAUNCHER_JPACKAGE] = { "jpackage", "bin/jpackage", "bin/.jpackage.stock",
				"bin/.jpackage.stock.local" },
};

const struct launcher *launcher_at(const char *path)
{
	for (size_t i = 0; i < LAUNCHER_COUNT; i++)
		if (streq(launchers[i].path, path))
			return &launchers[i];
	return NULL;
}

bool launcher_is_wrapper(struct span content)
{
	return span_starts_with(content, WRAPPER_START);
}

bool launcher_is_script(struct span content)
{
	return launcher_is_wrapper(content) || span_starts_with(content, RELAY_START);
}

void launcher_write_wrapper(struct buffer *script, const struct launcher *launcher,
			    const char *stock, const char *program)
{
	buffer_append(script, span_of(WRAPPER_START FIND_HOME "jvmdb="));
	shell_quote(script, program);
	buffer_printf(
		script,
		"\n[ -x \"$jvmdb\" ] || jvmdb=$(command -v jvmdb) || exec \"$home/%s\" \"$@\"\n"
		"exec \"$jvmdb\" %s --jdk \"$home\" \"$@\"\n",
		stock, launcher->name);
}

void launcher_write_relay(struct buffer *script, const char *name, const char *view_link)
{
	buffer_append(script, span_of(RELAY_START FIND_HOME));
	buffer_printf(script, "exec \"$home\"/%s/bin/", view_link);
	shell_quote(script, name);
	buffer_printf(script, " \"%s-Djava.home=$home\" \"$@\"\n", streq(name, "java") ? "" : "-J");
}
