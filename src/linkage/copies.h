/* Telling a library from the jars that have copies of its classes, by their contents and names. */
#pragma once

#include "java/code-source.h"

/* How two jars compare. Less than zero puts the first ahead. */
struct ranking {
	int order;
	bool is_clear;
};

/* What follows the first dash before a digit in a file's NAME, as -8.7.0.jar; or "". */
const char *copies_version(const char *name);
bool copies_share_a_package(const struct code_source *one, const struct code_source *other);
bool copies_share_a_class(const struct code_source *one, const struct code_source *other);
/* Whether BUNDLE has nearly all of LIBRARY, and a good part of other packages besides. */
bool copies_is_bundle_of(const struct code_source *bundle, const struct code_source *library);
/* Both have the class NAME, which USER needs, unless that is NULL. */
struct ranking copies_rank(const struct code_source *a, const struct code_source *b,
			   struct span name, const struct code_source *user);
/* Whether they are named as parts of one release are, such as tomcat9-coyote and tomcat9-catalina.
 */
bool copies_go_together(const struct code_source *a, const struct code_source *b);
