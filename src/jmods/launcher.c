#include "jmods/launcher.h"

#include "base/text.h"

/* Later releases know a wrapper by these lines, so they never change. */
#define WRAPPER_START "#!/bin/sh\n# A jvmdb wrapper.\n"
#define RELAY_START "#!/bin/sh\n# Part of a jvmdb view.\n"
#define FIND_HOME "self=$(readlink -f -- \"$0\") || exit 125\nhome=${self%/*/*}\n"

const struct launcher launchers[LAUNCHER_COUNT] = {
	[LAUNCHER_JLINK] = { "jlink", "bin/jlink", "bin/.jlink.stock" },
	[LAUNCHER_JPACKAGE] = { "jpackage", "bin/jpackage", "bin/.jpackage.stock" },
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

static void append_word(struct buffer *script, const char *text)
{
	buffer_append_byte(script, '\'');
	for (; *text; text++) {
		if (*text == '\'')
			buffer_append(script, span_of("'\\'"));
		buffer_append_byte(script, (uint8_t)*text);
	}
	buffer_append_byte(script, '\'');
}

void launcher_write_wrapper(struct buffer *script, const struct launcher *launcher,
			    const char *program)
{
	buffer_append(script, span_of(WRAPPER_START FIND_HOME "jvmdb="));
	append_word(script, program);
	buffer_printf(
		script,
		"\n[ -x \"$jvmdb\" ] || jvmdb=$(command -v jvmdb) || exec \"$home/%s\" \"$@\"\n"
		"exec \"$jvmdb\" %s --jdk \"$home\" \"$@\"\n",
		launcher->stock, launcher->name);
}

void launcher_write_relay(struct buffer *script, const char *name, const char *view_link)
{
	buffer_append(script, span_of(RELAY_START FIND_HOME));
	buffer_printf(script, "exec \"$home\"/%s/bin/", view_link);
	append_word(script, name);
	buffer_printf(script, " \"%s-Djava.home=$home\" \"$@\"\n", streq(name, "java") ? "" : "-J");
}
