/*
 * For the C tests. Each is a program, tests/unit/test-NAME, that tests/unit.bats finds and runs in
 * an empty directory. It stops at the first failed check.
 */
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) check_that(condition, #condition, __FILE__, __LINE__)

static inline void check_that(_Bool holds, const char *condition, const char *file, int line)
{
	if (!holds) {
		fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
		abort();
	}
}

/* A number below LIMIT. The sequence is the same on every run with the same JVMDB_TEST_SEED. */
static inline uint32_t random_below(size_t limit)
{
	static uint64_t state;

	if (state == 0) {
		const char *seed = getenv("JVMDB_TEST_SEED");

		state = 2 * strtoull(seed ? seed : "1", NULL, 10) + 1;
	}
	state *= 0xd1342543de82ef95;
	return (uint32_t)((state >> 32) * limit >> 32);
}

/* Overwrites a few bytes, mostly with the values that trip parsers. */
static inline void mutate(uint8_t *bytes, size_t size)
{
	static const uint8_t edges[] = { 0, 1, 0x7f, 0x80, 0xff };

	for (uint32_t count = 1 + random_below(4); size > 0 && count > 0; count--)
		bytes[random_below(size)] = random_below(2) ? edges[random_below(sizeof(edges))]
							    : (uint8_t)random_below(256);
}
