/* Sizes as people write them. */
#pragma once

#include "base/buffer.h"
#include "base/context.h"

/*
 * A number of bytes, or a decimal number and then K, M, G or T, which are powers of 1024. Case and
 * spaces do not matter, and B or iB may follow.
 */
int size_parse(const char *text, uint64_t *size, struct cause *cause);
