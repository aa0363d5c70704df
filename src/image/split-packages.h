/*
 * An AOT cache loads its classes in an order of its own. A package that jars share would then get
 * another jar's version, or escape the check of a seal, so its classes have to stay out. HotSpot
 * caches nothing from an absolute Class-Path entry, and so the recorded run gets them from one.
 */
#pragma once

#include "image/dump.h"

/*
 * If there are such packages, it sets *FRONT to a jar that has that entry. It goes ahead of the
 * class path, or takes the place of the jar of -jar.
 */
int split_packages_hide(const struct image_dump *dump, char **front);
