/*
 * How the forwarding libjvm asks jvmdb what to do with a JVM's options.
 *
 * It starts the program HELPER_NAME, which lies beside it, with PROTOCOL_VERSION, the JDK's
 * directory and its own number for the layer's file as arguments. Standard input is a socket, and
 * standard output is that file. It sends the options and shuts its side down. Each option, and each
 * item of the reply, ends with a NUL. An item starts with its tag. A reply that lacks its end
 * counts for nothing.
 */
#pragma once

#define HELPER_NAME "jvmdb-launch"
#define PROTOCOL_VERSION "1"

enum reply_tag {
	/* These two make up the JVM's options. The program is not to see a hidden one. */
	REPLY_OPTION = 'o',
	REPLY_HIDDEN_OPTION = 'h',
	/* NAME=VALUE, for as long as the JVM takes to start. */
	REPLY_VARIABLE = 'v',
	/* The JVM is to write a layer, so that file stays open. */
	REPLY_KEEP_LAYER = 'l',
	/* Two URLs with a space between: what HotSpot makes of a jar, and what the class loader
	 * does. */
	REPLY_CODE_SOURCE = 'c',
	/* How many entries of the class path the class loader is to open before long. */
	REPLY_OPEN_JARS = 'j',
	REPLY_END = '.',
};
