/* What an upgrade takes away that is found by its name, so that no reference to a class fails. */
#pragma once

#include "linkage/findings.h"
#include "linkage/natives.h"

/*
 * Adds a finding for each entry of the Class-Path of JAR that led to an old jar, and leads nowhere
 * AFTER.
 */
int losses_in_class_path(const struct loader *before, const struct loader *after,
			 const struct code_source *jar, struct findings *findings);
/* Adds one for each provider of a service that the new jar still has, and no longer lists. */
int losses_in_services(const struct replacement *replacement, struct findings *findings);
/* Adds one if the new jar has classes for later releases, and has ceased to be Multi-Release. */
int losses_in_versions(const struct replacement *replacement, struct findings *findings);
/* Adds one if an upload has lost a resource that it may still read. CLOSURE is its Class-Path. */
int losses_in_resources(const struct replacement *replacement, const struct code_sources *closure,
			struct findings *findings);
/* Sets *WHY to a phrase if the subject of AFTER can no longer load the libraries of BINDING. */
int losses_of_library(const struct scope *after, const struct native_binding *binding,
		      const char **why);
