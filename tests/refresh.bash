# What the refresh suites share. A test starts with a small system in ./r.
# shellcheck shell=bash

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir -p r/{etc/jvmdb/conf.d,usr/share/{java,jvmdb/conf.d},opt/lib}
	make_jar r/usr/share/java/a.jar p/A.class
	make_jar r/opt/lib/b.jar p/B.class
	# shellcheck disable=SC2034
	jdk=r/usr/lib/jvm/small
}

configure() {
	printf '%s\n' "$@" >r/etc/jvmdb/jvmdb.conf
}

drop_in() {
	printf '%s\n' "${@:2}" >"r/usr/share/jvmdb/conf.d/$1"
}

refresh() {
	expect 0 jvmdb refresh --root r "$@"
	assert_equal "$output$stderr" ""
}

snapshot() {
	local files
	files=$(find r ! -type d -printf '%p %i %T@\n') && [[ -n $files ]] && sort <<<"$files"
}

teardown() {
	stop_system
}
