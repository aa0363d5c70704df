#!/usr/bin/env bats
# gcj-dbtool's command line.

load helpers
load libraries

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	make_jar a.jar p/A.class=aaa p/note.txt
	make_jar b.jar p/B.class=bbb
	make_library a.so Java_p_A_f
}

md5_of() {
	printf %s "$1" | md5sum | cut -c1-32
}

bindings() {
	gcj-dbtool -l "$1" | sed -n 's/^\[[0-9]*\] //p' | sort -k 3
}

@test "-n makes an empty database, which -t and -l accept" {
	gcj-dbtool -n x.db 101
	expect 0 gcj-dbtool -t x.db
	assert_equal "$output$stderr" ""
	assert_equal "$(gcj-dbtool -l x.db)" $'Capacity: 101\nSize: 0\n\nElements: '
}

@test "-a binds the MD5 of each class to the library's canonical path" {
	ln -s a.so link.so
	gcj-dbtool -a x.db a.jar link.so
	assert_equal "$(bindings x.db)" "$(md5_of aaa) -> $(pwd -P)/a.so"
	assert_equal "$(jvmdb find --path x.db p.A)" "$(row p.A gcj a.so)"
}

@test "-a needs the library and -f does not" {
	expect 2 gcj-dbtool -a x.db b.jar /absent/b.so
	assert_contains "$stderr" /absent/b.so
	expect 2 gcj-dbtool -f x.db absent.jar a.so
	expect 0 jvmdb -f x.db b.jar /absent/b.so
	assert_equal "$(bindings x.db)" "$(md5_of bbb) -> /absent/b.so"
}

@test "-m merges, and keeps the destination's content only if it is a source" {
	gcj-dbtool -f a.db a.jar /a.so
	gcj-dbtool -f 'b b.db' b.jar /b.so
	both="$(md5_of aaa) -> /a.so"$'\n'"$(md5_of bbb) -> /b.so"
	printf 'a.db\r\n\nb b.db\n' | gcj-dbtool - -m lines.db
	assert_equal "$(bindings lines.db)" "$both"
	printf 'a.db\0b b.db\0' | gcj-dbtool -0 -m zeros.db
	cmp lines.db zeros.db
	gcj-dbtool -m zeros.db a.db
	assert_equal "$(bindings zeros.db)" "$(md5_of aaa) -> /a.so"
	gcj-dbtool -m a.db a.db 'b b.db'
	assert_equal "$(bindings a.db)" "$both"
}

@test "-m keeps indexed libraries too, as seen from the destination" {
	mkdir sub
	jvmdb index .
	gcj-dbtool -m sub/all.db classes.db
	assert_equal "$(jvmdb list sub/all.db)" "$(jvmdb list .)"
}

@test "the exit codes are gcj-dbtool's" {
	echo junk >junk.db
	expect 1 gcj-dbtool
	expect 1 gcj-dbtool -a x.db
	expect 1 gcj-dbtool -n x.db many
	expect 2 gcj-dbtool -n absent/x.db
	expect 2 gcj-dbtool -l junk.db
	expect 3 gcj-dbtool -t junk.db
	expect 3 gcj-dbtool -m x.db junk.db
	[[ ! -e x.db ]]
}

@test "-p and -v" {
	assert_equal "$(gcj-dbtool -p /opt/lib)" /opt/lib/jvmdb/classmap.db
	assert_contains "$(gcj-dbtool -p)" /jvmdb/classmap.db
	assert_contains "$(gcj-dbtool -v)" "gcj-dbtool (jvmdb) "
}

@test "find --bytes picks the library that was compiled from that version" {
	for version in 1 2; do
		compile_java "v$version" "V=class V { int v = $version; }"
		zip -qj "v$version.jar" "v$version/V.class"
		gcj-dbtool -f x.db "v$version.jar" "v$version.so"
	done
	assert_equal "$(jvmdb find --path x.db --bytes v2/V.class)" "$(row V gcj v2.so)"
}

@test "the classic rule works as written" {
	make_library b.so.1 Java_p_B_f
	printf 'gcj.so.db: *.so *.so.*\n\tgcj-dbtool --addlibs gcj.so.db *.so *.so.*\n' >Makefile
	expect 0 make
	assert_equal "$(names)" $'p.A\np.B'
	rm b.so.1
	touch -d '1 minute ago' gcj.so.db
	make_library c.so Java_p_C_f
	expect 0 make
	assert_equal "$(names)" $'p.A\np.C'
}

@test "--addlibs adds to what is there, and passes over unmatched patterns" {
	gcj-dbtool -f x.db b.jar /b.so
	jvmdb --addlibs x.db a.so
	expect 0 jvmdb --addlibs x.db a.jar x.db '*.so.*'
	assert_equal "$stderr" ""
	assert_equal "$(jvmdb list x.db | cut -f1,2)" $'p.A\tjar\np.A\tjni\np.B\tgcj\np/note.txt\tjar'
}
