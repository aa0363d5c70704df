/* Carrying out a plan. The system must be open for writing. */
#pragma once

#include "system/plan.h"

/*
 * Takes the steps in order, apart from the dumps. A step that fails adds one that says so, and
 * does not stop those of other subjects. It gives only -ENOMEM.
 */
int plan_apply(struct system *system, struct plan *plan);

/* The actions on a JDK. */
int apply_to_jdk(const struct system *system, const struct step *step);

/*
 * Removes the directory at PATH if it is empty, and then each above it that is empty too and that
 * the owner in NOTE has given up: its package manager would have done that, but for our files.
 */
int prune_directory(const struct system *system, const char *path, const char *note);
