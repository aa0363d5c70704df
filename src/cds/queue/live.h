/*
 * The recording of a run that is going on. The JVM writes it to files in memory, which can neither
 * go away nor meet a full disk. The cache has only a note of where they are.
 */
#pragma once

#include "cds/cache/cache.h"

/* Returns the descriptor of a new file in memory. */
int memory_file_make(struct cause *cause);

/* LOG is our descriptor for the file that our parent has as HELD_LOG. */
void live_recording_note(const struct cache *cache, struct digest key, const char *program,
			 int log);
void live_recording_forget(const struct cache *cache, struct digest key);
/* Whether a run of the application with KEY is being recorded. */
bool live_recording_exists(const struct cache *cache, struct digest key);

/* These take the path of a note. The name is for the caller to free, and NULL once it has ended. */
char *live_recording_program(const char *path);
void live_recording_await(const char *path);
