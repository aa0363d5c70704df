#!/usr/bin/env bats
# jvmdb find, list and conflicts.

load helpers
load libraries

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir one two
	make_jar one/b.jar p/A.class=1 p/Same.class=s "p/A\$In.class" module-info.class=1 'r/x[1].txt'
	make_jar one/B.jar p/A.class=2 p/B.class=2 module-info.class=2 r/y.txt=1
	make_jar two/a.jar p/A.class=3 p/B.class=3 p/Same.class=s q/Only.class r/y.txt=2
	make_library two/liba.so Java_p_A_f
	jvmdb index one two
	export JVMDB_PATH=one:two
}

@test "every spelling of a class finds the winner of each kind" {
	for name in p.A p/A p/A.class; do
		expect 0 jvmdb find "$name"
		assert_equal "$output" "$(row p.A jar one/B.jar && row p.A jni two/liba.so)"
	done
}

@test "--all goes by the path, then by name in byte order" {
	expect 0 jvmdb find --all --path two:one/classes.db:./two p.A
	assert_equal "$(cut -f3 <<<"$output" | sed 's,.*/,,')" $'a.jar\nB.jar\nb.jar\nliba.so'
}

@test "resources and globs" {
	assert_equal "$(jvmdb find 'r/x[1].txt')" "$(row 'r/x[1].txt' jar one/b.jar)"
	assert_equal "$(jvmdb find 'p/A$*' | cut -f1)" "p.A\$In"
	assert_equal "$(jvmdb find '*.Only' | cut -f1)" q.Only
	assert_equal "$(jvmdb find 'p.[!A]' | cut -f1)" p.B
	assert_equal "$(jvmdb find 'r/?.txt' | cut -f1)" r/y.txt
}

@test "every name of a large jar is found, alone and by a glob" {
	mkdir -p many/p
	(cd many && touch p/C{1000..3999}.class && zip -qr many.jar p && jvmdb index .)
	assert_equal "$(jvmdb find --path many p.C{1000..3999} | wc -l)" 3000
	assert_equal "$(jvmdb find --path many 'p.C2*' | cut -f1)" "$(printf 'p.C%s\n' {2000..2999})"
}

@test "a miss exits 1, and the hits are still printed" {
	expect 1 jvmdb find p.Absent q.Only "x' OR 1 --" 'p.%' p.a ''
	assert_equal "$output" "$(row q.Only jar two/a.jar)"
	assert_contains "$stderr" "p.Absent: not found"
}

@test "a directory with no database says what to do" {
	mkdir bare
	expect 2 jvmdb find --path bare p.A
	assert_contains "$stderr" "run make"
	expect 0 jvmdb find --path absent:two q.Only
	assert_contains "$stderr" "absent: no such directory"
}

@test "list prints every provider, sorted, and as JSON" {
	expect 0 jvmdb list one
	assert_equal "$(wc -l <<<"$output")" 9
	LC_ALL=C sort -c <<<"$output"
	assert_equal "$(jvmdb list --json one/classes.db | jq -r '.[] | [.name, .kind, .file] | @tsv')" "$output"
}

@test "control characters in names garble no line, and survive in JSON" {
	mkdir odd
	make_jar $'odd/new\nline".jar' $'tab\there\e[0m'
	jvmdb index odd
	assert_equal "$(jvmdb list odd)" "$(row 'tab\x09here\x1b[0m' jar 'odd/new\x0aline".jar')"
	assert_equal "$(jvmdb list --json odd | jq -r '.[0].name')" $'tab\there\e[0m'
}

@test "conflicts groups differing classes by pair of files" {
	expect 1 jvmdb conflicts
	assert_equal "${output//$(pwd -P)\//}" "one/B.jar hides one/b.jar (jar, 1 class)
	p.A
one/B.jar hides two/a.jar (jar, 2 classes)
	p.A
	p.B"
	expect 1 jvmdb conflicts --json
	assert_equal "$(jq -c 'map(.classes)' <<<"$output")" '[["p.A"],["p.A","p.B"]]'
}

@test "equal copies are no conflict, and variant libraries are one" {
	cp two/a.jar two/copy.jar
	cp two/liba.so two/libcopy.so
	jvmdb index two
	expect 0 jvmdb conflicts --path two
	make_library two/libvariant.so Java_p_A_f Java_p_A_g
	jvmdb index two
	expect 1 jvmdb conflicts --path two
	assert_contains "$output" "libvariant.so (jni, 1 class)"
}

@test "--bytes tells two versions of a class apart" {
	mkdir versions
	for version in 1 2; do
		compile_java "v$version" "V=package p; class V { int v = $version; }"
		(cd "v$version" && zip -qr "../versions/$version.jar" p)
	done
	jvmdb index versions
	assert_equal "$(jvmdb find --path versions --bytes v2/p/V.class)" "$(row p.V jar versions/2.jar)"
	expect 1 jvmdb find --bytes v2/p/V.class
	expect 2 jvmdb find --bytes one/b.jar
	assert_contains "$stderr" "one/b.jar: not a class file"
}
