/* Choosing a run's archive, and whether the run is to prepare one. */
#pragma once

#include "launch/run.h"

/* RUN is identified. It adds to the reply all that the JVM needs, or nothing. */
int choose_archive(struct run *run, struct cause *cause);
