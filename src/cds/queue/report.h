/* What comes of a run's report: its history, a pending dump, and the start of that if it fits. */
#pragma once

#include "cds/queue/job.h"

/* This process is a child of the run, has its held files, leads a session and is about to exit. */
int report_take(const struct cache *cache, struct dump_job *job);
