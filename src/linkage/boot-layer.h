/* The modules that a JVM resolves when it starts, and what each lets the others see. */
#pragma once

#include "linkage/findings.h"
#include "linkage/replacement.h"

/* What java is started with. */
struct module_options {
	struct strings path;  /* the elements of the module path */
	struct strings roots; /* of --add-modules */
	struct strings
		grants; /* as java takes them: --add-exports=M/P=T, --add-opens= or --add-reads= */
	bool has_class_path;
};

/* A package of a resolved module. */
struct module_package {
	const struct java_module *module;
	struct code_source *source; /* NULL for one of the JDK */
};

/* Its owner sets the first three, which it borrows, and zeroes the rest. */
struct boot_layer {
	struct libraries *libraries;
	const struct module_options *options;
	const struct replacements *replacements; /* or NULL */
	struct finder finder;                    /* of the module path */
	struct module_set observable;
	struct module_set resolved;
	struct code_sources sources; /* of the module path's resolved modules */
	struct table modules;        /* those, by where their sources stand */
	struct table packages;
	struct table reads; /* for each of those modules, by its name */
	struct buffer java_8_text;
	struct table java_8_packages; /* which a JDK with no strong encapsulation leaves open */
};

/* Those of the jars NAMED that are modules are roots too. What stops the JVM goes in FINDINGS. */
int boot_layer_open(struct boot_layer *layer, const struct strings *named,
		    struct findings *findings);
void boot_layer_release(struct boot_layer *layer);

/* That of the class a/b/C, or NULL if the class path may have it. */
const struct module_package *boot_layer_find(const struct boot_layer *layer, struct span class);
/* The resolved module that the jar or directory SOURCE is, or NULL. */
const struct java_module *boot_layer_module(const struct boot_layer *layer,
					    const struct code_source *source);
