/* The modules of a JDK's image, and their packages, which no class path can add to. */
#pragma once

#include "java/module-finder.h"
#include "jdk/jdk.h"

struct jdk_package {
	const char *module;
	const struct java_module *described;
	bool exported; /* to every module */
};

/* A zeroed one has no modules. */
struct jdk_modules {
	char *path; /* of the image */
	unsigned release;
	struct mapping file;
	struct jimage image;
	struct finder finder;
	struct table packages;
};

#define _cleanup_jdk_modules_ _cleanup_(jdk_modules_close)

int jdk_modules_open(const struct context *ctx, const struct jdk *jdk, struct jdk_modules *modules);
void jdk_modules_close(struct jdk_modules *modules);

/* That of the class a/b/C, or NULL if it is not one of the JDK's. */
const struct jdk_package *jdk_package_of(const struct jdk_modules *modules, struct span class);
/* Puts the file of the class a/b/C in the empty OUT, or gives -ENOENT. */
int jdk_read_class(const struct jdk_modules *modules, struct span class, struct buffer *out,
		   struct cause *cause);
/* The same for any PATH in a MODULE. */
int jdk_read_resource(const struct jdk_modules *modules, const char *module, const char *path,
		      struct buffer *out, struct cause *cause);
