/* What replacements would newly break. */
#pragma once

#include "linkage/launchers.h"
#include "linkage/new-needs.h"
#include "linkage/users.h"

/* One way to run a jar, on each side of the replacements. */
struct view {
	struct loader before;
	struct loader after;
};

/* What is worked out once for a replacement. */
struct jar_change {
	struct subject old_jar;
	struct code_sources before, after; /* where the Class-Path of each jar leads */
	struct new_needs needs;
};

/*
 * Its owner sets the first two, which it borrows. It must not move. Threads may share it once open.
 */
struct upgrade {
	const struct view *view;
	const struct replacements *replacements;
	struct view own; /* with nothing but a jar's own Class-Path, as java -jar runs it */
	struct jar_change *changes; /* for each replacement */
	struct launchers launchers;
	struct class_set changed;
	bool is_narrowed; /* only the classes that name one of those are checked */
};

/* Adds to FINDINGS the links and the scripts of packages that lose their jars. */
int upgrade_open(struct upgrade *upgrade, struct findings *findings);
void upgrade_release(struct upgrade *upgrade);

/* Adds what is new for a subject that stays. It opens BEFORE, which is that subject's scope. */
int upgrade_check_user(const struct upgrade *upgrade, struct scope *before,
		       struct findings *findings);
/* Adds what is newly wrong in the new jar of the replacement of that INDEX. */
int upgrade_check_jar(const struct upgrade *upgrade, size_t index, struct findings *findings);

/* upgrade-users.c */

/* Adds to USERS those of JARS that may be hurt. */
int upgrade_find_users(struct upgrade *upgrade, const struct strings *jars, struct strings *users);
/* Adds a finding for each entry of the Class-Path of JAR that loses its jar. */
int upgrade_check_class_path(const struct upgrade *upgrade, const struct code_source *jar,
			     struct findings *findings);
