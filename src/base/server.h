/* Running a server for as long as one client takes. Nothing here logs. */
#pragma once

#include "base/process.h"

enum {
	NOT_STARTED = -1
};

/* Each is a status as process_run() gives it. A server that ends as it was asked to has 0. */
struct server_outcome {
	int server;
	int client; /* or NOT_STARTED */
};

/*
 * Starts the CLIENT once the SERVER listens on a port or has come to rest, and then sends the
 * server SIGTERM. A server that fails takes the client with it. Gives -ETIME at the server's time
 * limit, and -EINTR if we are asked to stop, with both killed.
 */
int server_run(const struct process *server, char *const *client, struct server_outcome *outcome);
