/* What jvmdb and its helper both know of an OCI image layout. */
#pragma once

#include "base/context.h"

/* How the helper's arguments start that describe the image. */
#define WORD_DEPENDENCY "dependency=" /* a place */
#define WORD_ADDED "added="           /* a place that is the application's, wherever it is */
#define WORD_LIBRARY "library="       /* these three are paths of this machine */
#define WORD_DATA "data="
#define WORD_EXCLUDED "excluded="
#define WORD_LINK "link="           /* a path in the image */
#define WORD_TARGET "target="       /* the place that it leads to */
#define WORD_DIRECTORY "directory=" /* the place in which the program starts */
#define WORD_CMD "cmd="
#define WORD_UPDATE "update"

#define OCI_INDEX "index.json"
#define OCI_MANIFEST_TYPE "application/vnd.oci.image.manifest.v1+json"
/* Another tool that adds to the index does not keep its lines. */
#define OCI_INDEX_START "{\n\"annotations\": {\"made-by\": \"jvmdb image\"},\n"

/* Fails if something is at PATH, unless that is a layout just as jvmdb has written it. */
int oci_layout_check(const struct context *ctx, const char *path);
