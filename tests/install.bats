#!/usr/bin/env bats
# make install and make uninstall.

load helpers

@test "uninstall removes all that install put under DESTDIR" {
	root="$BATS_TEST_TMPDIR/root"
	make -s -C "$JVMDB_BUILD" install DESTDIR="$root"
	assert_contains "$(find "$root")" bin/gcj-dbtool
	make -s -C "$JVMDB_BUILD" uninstall DESTDIR="$root"
	assert_equal "$(find "$root" ! -type d)" ""
}

@test "pkg-config tells where the fragments are" {
	directory=$(PKG_CONFIG_PATH=$JVMDB_PREFIX/share/pkgconfig pkg-config --variable=mkdir jvmdb)
	[[ -f $JVMDB_STAGE$directory/extdir.mk ]]
}
