/* Chooses the modules of a link, from the JDK and the module path, and lists their contents. */
#pragma once

#include "java/module-finder.h"
#include "link/native/contents.h"
#include "link/native/options.h"
#include "link/request.h"

/* A zeroed one is closed. It must not move. */
struct selection {
	struct install install;
	struct packaged own;
	struct source source;
	struct link_jdk jdk;
	enum source_trust trust;
	struct content_choice choice;
	struct finder finder;
	struct module_set modules; /* sorted */
	struct module_set ordered; /* each after those that it requires */
};

#define _cleanup_selection_ _cleanup_(selection_close)

/* Opens the JDK that is to be linked. That is the one whose jmods the module path names, if any. */
int selection_open(const struct context *ctx, const struct link_request *request,
		   const struct native_options *options, struct selection *selection);
/* It makes all the checks that jlink makes of a set of modules. */
int selection_resolve(struct selection *selection, const struct native_options *options);
void selection_close(struct selection *selection);
