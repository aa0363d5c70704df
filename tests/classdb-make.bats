#!/usr/bin/env bats
# mk/extdir.mk, under GNU make and bmake.

load helpers
load libraries

setup() {
	need_command make bmake pkg-config
	fragment=$(PKG_CONFIG_PATH=$JVMDB_PREFIX/share/pkgconfig pkg-config --variable=extdir_mk jvmdb)
	include="include $JVMDB_STAGE$fragment"
}

# each_make FUNCTION: runs it with each make in $make, in a new directory with an awkward name.
each_make() {
	for make in make 'make -j4' bmake 'bmake -j4'; do
		echo "under $make"
		mkdir "$BATS_TEST_TMPDIR/it's: $make"
		cd "$BATS_TEST_TMPDIR/it's: $make" || return
		echo "$include" >Makefile
		read -ra make_words <<<"$make"
		"$1"
	done
}

run_make() {
	"${make_words[@]}" "$@"
}

follows_the_directory() {
	expect 0 run_make
	assert_silent jvmdb list .
	make_jar 'a b.jar' p/A.class
	make_jar 'c:d.jar' p/B.class
	make_library "lib\$(false)\$x.so" Java_p_C_f
	ln -s nowhere dangling.so
	expect 0 run_make
	assert_equal "$(names)" $'p.A\np.B\np.C'

	rm 'a b.jar'
	make_jar old.jar p/Old.class
	touch -d 2001-01-01 old.jar
	expect 0 run_make
	assert_equal "$(names)" $'p.B\np.C\np.Old'
}

@test "one include follows an empty directory, odd names, removals and old files" {
	each_make follows_the_directory
}

checks_and_cleans() {
	make_jar a.jar p/A.class
	run ! run_make check
	run_make
	run_make check
	make_jar b.jar p/B.class
	run ! run_make check
	assert_contains "$output" "b.jar is new"
	run_make clean
	assert_equal "$(ls -A)" $'Makefile\na.jar\nb.jar'
}

@test "check fails on a stale database, and clean removes it" {
	each_make checks_and_cleans
}

sits_in_a_larger_makefile() {
	printf '%s\n' 'all: report' "$include" 'report: classes.db' $'\techo made >>report' \
		'check:' $'\ttouch checked' 'clean:' $'\trm report' >Makefile
	make_jar a.jar p/A.class
	expect 0 run_make
	assert_equal "$stderr" ""
	touch -d '1 minute ago' classes.db
	touch -d '30 seconds ago' report
	touch a.jar
	run_make
	assert_equal "$(cat report)" made

	make_jar b.jar p/B.class
	run_make
	assert_equal "$(cat report)" $'made\nmade'
	expect 0 run_make check
	expect 0 run_make clean
	assert_equal "$stderr" ""
	assert_equal "$(ls -A)" $'Makefile\na.jar\nb.jar\nchecked'
}

@test "in a larger makefile nothing clashes, and dependents follow only real changes" {
	each_make sits_in_a_larger_makefile
}

takes_settings() {
	mkdir "my \$ext: it's"
	make_jar "my \$ext: it's/a.jar" p/A.class
	printf '%s\n' "JVMDB_EXTDIR = my \$\$ext: it's" 'JVMDB_INDEXFLAGS = --strict' \
		'JVMDB_NO_ALIASES = yes' 'all:: extdir' "$include" >Makefile
	expect 0 run_make
	assert_equal "$(cd my* && names)" p.A
	echo junk >"my \$ext: it's/bad.jar"
	run ! run_make
	assert_contains "$output" "bad.jar: not a zip file"
}

@test "another directory, flags, and double-colon targets of one's own" {
	each_make takes_settings
}

ignores_obj() {
	mkdir obj
	make_jar a.jar p/A.class
	expect 0 run_make
	assert_equal "$(names)" p.A
	run_make check
	run_make clean
	assert_silent find . -name '*.db'
}

@test "an obj directory does not move the database" {
	each_make ignores_obj
}

bundles() {
	mkdir build obj
	make_jar build/foo.jar p/Foo.class
	make_library build/libfoo.so Java_p_Foo_f
	printf '%s\n' 'JVMDB_BUNDLES = libfoo.so' "$include" \
		'libfoo.so: build/libfoo.so build/foo.jar' >Makefile
	expect 0 run_make
	assert_equal "$(jvmdb list .)" "$(row p.Foo jar libfoo.so && row p.Foo jni libfoo.so)"
	before=$(stamp_of libfoo.so classes.db)
	run_make
	assert_equal "$(stamp_of libfoo.so classes.db)" "$before"
}

@test "a bundle is made from a library and a jar, and indexed" {
	each_make bundles
}
