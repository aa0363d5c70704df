/* What a jar says that it can do without: in its pom, its OSGi headers and its module-info. */
#pragma once

#include "java/code-source.h"

/* A dependency in a pom, other than one for tests. */
struct artifact {
	char *id;
	char *place;       /* of its jar, in a Maven repository */
	size_t group_size; /* of the start of that which its group makes */
	bool is_optional;
	/* The jar may not need it: it may have a copy, or a scope that the pom inherits. */
	bool is_doubtful;
	const char *real; /* where its owner has found that jar, or NULL */
};

/* Whether JAR is named after it, with any version, or has its pom and no other. 0 or -ENOMEM. */
int artifact_is_jar(const struct artifact *artifact, const struct code_source *jar, bool *answer);

/* A zeroed one is empty. Each list of strings is sorted. */
struct optional_marks {
	struct strings packages; /* a.b */
	struct strings bundles;
	struct strings modules;
	ARRAY(struct artifact) artifacts;
};

#define _cleanup_optional_marks_ _cleanup_(optional_marks_release)

/* These give 0 or -ENOMEM. What cannot be read marks nothing. */
int optional_marks_read(struct optional_marks *marks, const struct code_source *jar);
/* Adds those of a pom that is beside the jar. */
int optional_marks_add_pom(struct optional_marks *marks, struct span pom);
/* Sets *WHY to a phrase if the marks cover all of LIBRARY, and else to NULL. */
int optional_marks_cover(const struct optional_marks *marks, const struct code_source *library,
			 const char **why);
/* The same for the one class a/b/C. */
int optional_marks_cover_class(const struct optional_marks *marks, struct span class,
			       const char **why);
/* Whether a pom alone marks the class a/b/C, which is in LIBRARY, or in none if that is NULL. */
int optional_marks_in_pom(const struct optional_marks *marks, struct span class,
			  const struct code_source *library, bool *answer);
void optional_marks_release(struct optional_marks *marks);
