#!/usr/bin/env bats
# make install, uninstall and dist.

load helpers

@test "uninstall removes all that install put under DESTDIR" {
	root="$BATS_TEST_TMPDIR/root"
	make -s -C "$JVMDB_BUILD" install DESTDIR="$root"
	assert_contains "$(find "$root")" bin/gcj-dbtool
	make -s -C "$JVMDB_BUILD" uninstall DESTDIR="$root"
	assert_silent find "$root" ! -type d
}

@test "pkg-config tells where the fragments are" {
	directory=$(PKG_CONFIG_PATH=$JVMDB_PREFIX/share/pkgconfig pkg-config --variable=mkdir jvmdb)
	[[ -f $JVMDB_STAGE$directory/extdir.mk ]]
}

@test "a release has every test, and nothing that was built" {
	top=$BATS_TEST_TMPDIR/release
	make -s -C "$JVMDB_BUILD" distdir distdir="$top" top_distdir="$top"
	assert_silent find "$top" -name '*.o' -o -name .deps
	sources() { find "$1" -regextype egrep -regex '.*\.(bash|bats|c|h|java)' -printf '%P\n' | sort; }
	assert_equal "$(sources "$top/tests")" "$(sources "$BATS_TEST_DIRNAME")"
}
