/*
 * The class path for a dump, under which HotSpot archives just the jars that it should.
 *
 * Where their own paths will not do, the jars get names in the dump directory. HotSpot looks for
 * Class-Path entries beside the name that it is given, so it finds none from a link there. And most
 * releases archive nothing from a path that a URL would escape, so such a jar is copied.
 */
#pragma once

#include "cds/dump/directory.h"

/* Sets CLASS_PATH, for the caller to free. */
int stage_jars(const struct dump_directory *dir, char **class_path);
/* After the dump: makes each of those names lead to the real jar. */
int stage_finish(const struct dump_directory *dir);
