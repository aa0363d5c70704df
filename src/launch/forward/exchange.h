/*
 * One request to jvmdb and its reply. jvmdb runs in a process of its own, and a thread does all
 * that could block, so whatever hangs there costs the program no more than PATIENCE_MILLISECONDS.
 * That thread also collects the process. It needs only the system calls of a ProcessBuilder.
 */
#pragma once

#include "launch/forward/items.h"

/* Where the helper is, and the JDK. Both last as long as the process. */
struct installation {
	const char *directory;
	const char *home;
};

/* It is never freed, since its thread may never end, and the JVM keeps pointers into the reply. */
struct exchange;

/* NULL stands for one that has failed, in all these functions. */
struct exchange *exchange_new(const struct installation *installation, const char *role);
/* Has a new thread start the helper, which can then get ready before the request does. */
void exchange_start(struct exchange *exchange);
/* Takes REQUEST over, and adds its end. */
void exchange_send(struct exchange *exchange, struct items *request);

/* Waits long for the part of the reply that has the options. It is empty if none came. */
struct items exchange_await_options(struct exchange *exchange);
/* The whole reply, whose files are now held; or an empty one. Nothing later is taken. */
struct items exchange_await_reply(struct exchange *exchange);
/* Gives up on the reply, and waits while there is patience for the helper to be gone. */
void exchange_end(struct exchange *exchange);

/* In place of exchange_start(): does the thread's work, up to the end of the helper. */
void exchange_run(struct exchange *exchange);
/* After that: collects what the helper has left running, if orphans come to this process. */
void exchange_collect(const struct exchange *exchange);
