/*
 * How the forwarding libjvm asks jvmdb what to do with a JVM's options.
 *
 * It starts the program HELPER_NAME, which lies beside it, with the arguments below. Standard input
 * is a socket, standard output is the file for a layer, and standard error is /dev/null, so that a
 * helper that cannot start says nothing. It sends the options and shuts its side down. Each option,
 * and each item of the reply, ends with a NUL. An item starts with its tag. A reply that lacks its
 * end counts for nothing.
 */
#pragma once

#include "jdk/switch-names.h"

#define PROTOCOL_VERSION "1"

enum helper_argument {
	ARGUMENT_VERSION,
	ARGUMENT_HOME,
	/* GUEST in an enabled JDK, where the user has not asked for jvmdb; and otherwise empty. */
	ARGUMENT_ROLE,
	ARGUMENT_LAYER,  /* the JVM's own number for that file */
	ARGUMENT_ERRORS, /* the descriptor of the program's standard error, or -1 */
	ARGUMENT_COUNT,
};

#define GUEST "guest"

enum reply_tag {
	/* These three make up the JVM's options. The program is not to see a hidden one. */
	REPLY_HIDDEN_OPTION = 'h',
	REPLY_OPTION = 'o',
	REPLY_LAST_OPTION = 'z',
	/* NAME=VALUE, for as long as the JVM takes to start. */
	REPLY_VARIABLE = 'v',
	/* The JVM is to write a layer, so that file stays open. */
	REPLY_KEEP_LAYER = 'l',
	/* Two URLs, with a space between: what HotSpot makes of a jar, and what Java does. */
	REPLY_CODE_SOURCE = 'c',
	/* The java.class.path for the program, where HotSpot gets another spelling of it. */
	REPLY_CLASS_PATH = 'p',
	/* A property of the JDK's own, which that removes unless it has an archive's modules. */
	REPLY_CLEAR_PROPERTY = 'x',
	/* How many entries of the class path the class loader is to open before long. */
	REPLY_OPEN_JARS = 'j',
	/* A resource for the class loader to find at once, and so to open its jar. */
	REPLY_FIND_RESOURCE = 'r',
	/*
	 * A file whose start is overwritten at exit with two uint64_t: how many classes came from
	 * an archive, and how many did not.
	 */
	REPLY_TALLY = 't',
	REPLY_END = '.',
};
