/* A class that implements SystemModules: one resolved graph of modules, as code. */
#pragma once

#include "link/native/boot-api.h"

/* What the JDK asks of such a class. A zeroed one is closed. */
struct graph_interface {
	struct strings methods;
	/* Up to JDK 16, the packages of Java 8, as a/b. The class path may reflect on them. */
	struct strings old_packages;
};

#define _cleanup_graph_interface_ _cleanup_(graph_interface_close)

int graph_interface_open(struct entry_reader *reader, const struct java_module *base,
			 struct graph_interface *interface);
void graph_interface_close(struct graph_interface *interface);

/* Appends the class to OUT. It fails as class_writer_end() does, and does not log. */
int graph_class_write(const struct graph_interface *interface, const struct module_set *graph,
		      const char *name, struct buffer *out);
