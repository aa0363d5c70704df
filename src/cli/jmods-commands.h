/* The commands for JDKs without jmods, and what they share. */
#pragma once

#include "cli/cli.h"
#include "jmods/record/recorder.h"

#define FLAG_JMODS_JDK                                                                        \
	{                                                                                     \
		"jdk", 0, "JDK", "the JDK to use, in place of $JAVA_HOME or the java on PATH" \
	}
#define FLAG_TREE                                                                       \
	{                                                                               \
		"tree", 0, "DIR", "a staging root that is installed along with the JDK" \
	}
#define FLAG_LEAN                                                \
	{                                                        \
		"lean", 0, NULL, "record names and digests only" \
	}
#define FLAG_NO_DEBUG                                                                       \
	{                                                                                   \
		"no-debug", 0, NULL, "leave out debug information that only the jmods hold" \
	}
#define FLAG_WHOLE                                                                            \
	{                                                                                     \
		"whole", 0, "PATTERN", "also record these files whole, such as 'lib/libfoo*'" \
	}
#define FLAG_STORED                                                            \
	{                                                                      \
		"stored", 0, NULL, "write uncompressed jmods, which is faster" \
	}
#define FLAG_INSTALLED                                                       \
	{                                                                    \
		"installed", 0, NULL, "take the JDK's files as they are now" \
	}

extern const struct command record_command;
extern const struct command strip_command;
extern const struct command restore_command;
extern const struct command view_command;
extern const struct command jmods_run_command;
extern const struct command verify_command;
extern const struct command jmods_list_command;
extern const struct command repack_command;
extern const struct command wrap_command;
extern const struct command unwrap_command;
extern const struct command jlink_command;
extern const struct command jpackage_command;

/* The JDK that the first operand, --root and --tree name. */
struct jdk_place place_of(const struct invocation *call);
/* The mode that --lean or --no-debug asks for. */
int read_record_mode(const struct invocation *call, enum record_mode *mode);
int open_install(const struct invocation *call, struct install *install);
/* For a command that puts files in the JDK. See jdk/apk.h. */
int refuse_apk_jdk(const struct invocation *call);
