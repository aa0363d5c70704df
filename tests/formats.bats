#!/usr/bin/env bats
# Every release must read the files in data/, which are never made again. A new version of a format
# adds to them. jmods-strip.bats reads the jmod_resources there.

load helpers
load libraries

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	tar -xzf "$BATS_TEST_DIRNAME/data/formats-1.tar.gz"
	cd formats || return
}

@test "a class database of version 1 is read, is current, and keeps its bindings" {
	jvmdb index --check ext
	assert_equal "$(jvmdb find --path ext p.A p/a.txt | cut -f1,2)" $'p.A\tjar\np.A\tjni\np.A\tgcj\np/a.txt\tjar'
	assert_contains "$(jvmdb find --path ext p.New)" "$(row p.New jar ext/a.jar)"
	rm ext/liba.so
	jvmdb index ext
	assert_contains "$(gcj-dbtool -l ext/classes.db)" "$(printf one | md5sum | cut -c 1-32) -> /usr/lib/gcj/a.so"
}

@test "an archive's record of version 1 is read" {
	expect 0 "$JVMDB_BUILD/tests/programs/read-record" app.jsa
	assert_equal "$output" $'static A 17\napp.jar 351 81846489eced1a6c18d6e71f33573d43\nslot -1\nslot 0'
}

@test "a ledger of version 1 is read" {
	expect 0 jvmdb refresh --root root --remove
	assert_equal "$stderr$(find root -type f)" ""
}

@test "an archive's record and a ledger of version 2 are read" {
	tar -xzf "$BATS_TEST_DIRNAME/data/formats-2.tar.gz"
	expect 0 "$JVMDB_BUILD/tests/programs/read-record" formats-2/app.jsa
	assert_equal "$output" $'static Hello 17\nhello.jar 718 6a0689db1cdf99f795843e8288853f09\nslot -1\nslot 0'
	expect 0 jvmdb refresh --root formats-2/root --remove
	assert_equal "$stderr$(find formats-2/root ! -type d -printf '%f\n' | sort | xargs)" 'jvm.cfg modules'
}

@test "a class database of version 2 is read, and is current" {
	tar -xzf "$BATS_TEST_DIRNAME/data/classdb-format-2.tar.gz"
	jvmdb index --check --nested classdb-2
	assert_equal "$(jvmdb find --all --path classdb-2 p.A | sed 's,.*classdb-2/,,' | xargs)" 'z.jar b.jar a.war!/in.jar'
}

@test "a class database and a ledger of version 3 are read" {
	tar -xzf "$BATS_TEST_DIRNAME/data/formats-3.tar.gz"
	jvmdb index --check formats-3/root/usr/share/java
	assert_contains "$(jvmdb find --root formats-3/root p.A)" /below/a.jar
	assert_equal "$(sqlite3 formats-3/root/var/lib/jvmdb/ledger.db 'SELECT max(kind) FROM deed')" 6
	expect 0 jvmdb refresh --root formats-3/root --remove
	assert_equal "$stderr$(find formats-3/root ! -type d -printf '%f\n')" a.jar
}

@test "a repository's database of version 1 is read, and is current" {
	tar -xzf "$BATS_TEST_DIRNAME/data/packages-1.tar.gz"
	expect 0 jvmdb find --repo packages-1 --package App lib.L
	assert_equal "$(cut -f 2- <<<"$output" | xargs)" 'jar /usr/share/six/app.jar six jar /usr/share/java/lib.jar six'
	expect 1 jvmdb linkcheck --repo packages-1 --no-optional
	assert_equal "$(cut -f 4,5 <<<"$output" | sort -u | xargs)" 'UnsatisfiedLinkError lib.L.f()V'
	assert_lacks "$(jvmdb repo index --verbose packages-1 2>&1)" reading
}
