#!/usr/bin/env bats
# Runs the C unit and property tests.

load helpers
load libraries

@test "the C unit and property tests pass" {
	cd "$BATS_TEST_TMPDIR"
	make_library libsample.so Java_p_A_f Java_p_A_g
	for source in "$BATS_TEST_DIRNAME"/unit/test-*.c; do
		echo "$source"
		"$JVMDB_BUILD/tests/unit/$(basename "$source" .c)"
	done
}
