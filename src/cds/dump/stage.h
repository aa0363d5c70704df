/*
 * The class path for a dump, under which HotSpot archives just the classes that it should.
 *
 * Where their own paths will not do, the jars get links in the dump directory. HotSpot looks for
 * Class-Path entries beside the name that it is given, so it finds none from a link there.
 *
 * A small jar of ours may come first. It hides each class that is to stay out behind an empty file,
 * so that not even a subclass brings it in. And most releases archive nothing from a path that a
 * URL would escape, so its Class-Path can name the links, which Java then leaves unresolved.
 */
#pragma once

#include "cds/dump/directory.h"

/* HIDDEN names classes as a/b/C. Sets CLASS_PATH, for the caller to free. */
int stage_jars(const struct dump_directory *dir, const struct strings *hidden, char **class_path);
