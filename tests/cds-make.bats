#!/usr/bin/env bats
# mk/cds.mk, under GNU make and bmake.

load helpers
load cds

# write_makefile LINE...
write_makefile() {
	printf '%s\n' "$@" "include $JVMDB_PREFIX/share/jvmdb/cds.mk" >Makefile
}

keeps_an_archive() {
	local before
	need_command "$1"
	write_makefile "JVMDB_CDS_ARGS = -cp $both Foo 'a b'" 'JVMDB_CDS_DEPS = dir2/Bar.jar'
	printf 'dir2/Bar.jar:\n\tcp built.jar dir2/Bar.jar\n' >>Makefile
	mv dir2/Bar.jar built.jar
	expect 0 "$@"
	assert_contains "$output" "[a b]"
	expect 0 "$@" check
	before=$(stat -c '%i %y' app.jsa*)
	expect 0 "$@"
	assert_equal "$(stat -c '%i %y' app.jsa*)" "$before"

	touch -d 2001-01-01 dir1/Foo.jar
	run ! "$@" check
	expect 0 "$@"
	assert_lacks "$output" value
	with_archive app.jsa -cp "$both" Foo
	assert_shared Foo Bar

	swap dir2/Bar.jar Bar.class
	run ! "$@" check
	assert_contains "$output" "its content differs"
	expect 0 "$@"
	with_archive app.jsa -cp "$both" Foo
	assert_contains "$output" "value two"
	expect 0 "$@" clean
	[[ ! -e app.jsa && ! -e app.jsa.jvmdb ]]
}

keeps_a_list() {
	need_command "$1"
	ln -s "$jdk" 'the jdk'
	write_makefile "JVMDB_CDS_ARGS = -cp $both Foo" "JVMDB_CDS_LIST = it's a list" \
		'JVMDB_CDS_ARCHIVE =' 'JVMDB_CDS_JDK = the jdk'
	expect 0 "$@"
	grep -qx Bar "it's a list"
	[[ ! -e app.jsa ]]
	expect 0 "$@" check
	expect 0 "$@" JVMDB_CDS_ARCHIVE='my app.jsa'
	assert_lacks "$output" value
	with_archive 'my app.jsa' -cp "$both" Foo
	assert_shared Bar

	swap dir2/Bar.jar Bar.class
	run ! "$@" check
	assert_contains "$output" "it's a list: stale"
	expect 0 "$@" clean
	[[ ! -e "it's a list" ]]
}

@test "GNU make builds, rebinds, checks and cleans an archive" {
	keeps_an_archive make -j4
}

# bats test_tags=slow
@test "GNU make builds a class list, and an archive from it" {
	keeps_a_list make
}

# bats test_tags=slow
@test "bmake builds, rebinds, checks and cleans an archive" {
	keeps_an_archive bmake
}

# bats test_tags=slow
@test "bmake builds a class list, and an archive from it" {
	keeps_a_list bmake -j4
}
