#!/usr/bin/env bats
# Plain java is the judge of generated cases. See differential/run.

load helpers
load cds

# bats test_tags=slow
@test "generated applications do what they do under plain java" {
	local homes
	mapfile -t homes < <(sort -unk1,1 "$fixtures/jdks" | cut -d' ' -f2-)
	expect 0 "$BATS_TEST_DIRNAME/differential/run" "${JVMDB_DIFFERENTIAL_WORK:-$PWD}" "${JVMDB_TEST_SEED:-0}" \
		"${JVMDB_DIFFERENTIAL_CASES:-12}" "${homes[@]}"
	assert_contains "$output" "agreed=${JVMDB_DIFFERENTIAL_CASES:-12}"
	assert_contains "$output" "static="
	assert_contains "$output" "enabled="
}
