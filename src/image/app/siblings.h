/* The jars that a small launcher loads from beside itself, which no class path names. */
#pragma once

#include "image/app/program.h"

/* Has the directories of a Quarkus application come along, if its jar is beside them. */
int siblings_imply(struct program *program);
/* Refuses any other such launcher that has left jars behind, unless the user has added some. */
int siblings_check(const struct program *program, const struct jdk *jdk);
/* Fails if the first jar is part of an unpacked distribution whose settings have stayed behind. */
int siblings_check_home(const struct app_files *files);
