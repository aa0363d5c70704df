#!/usr/bin/env bats
# Runs the C unit and property tests.

load helpers

@test "the C unit and property tests pass" {
	cd "$BATS_TEST_TMPDIR"
	for source in "$BATS_TEST_DIRNAME"/unit/test-*.c; do
		echo "$source"
		"$JVMDB_BUILD/tests/unit/$(basename "$source" .c)"
	done
}
