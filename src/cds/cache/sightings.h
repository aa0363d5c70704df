/*
 * The programs that an enabled JDK has run once. They share one file of a fixed size, so that JVMs
 * that never come back cost nothing more.
 */
#pragma once

#include "base/array.h"
#include "cds/cache/cache.h"

bool sighting_is_known(const struct cache *cache, struct digest key);
/* Notes that the program with KEY, called NAME, is running. */
void sighting_note(const struct cache *cache, struct digest key, const char *name);
/* Adds the names of those that the file at PATH has seen only once, and sorts them. */
int sightings_list(const char *path, struct strings *names);
