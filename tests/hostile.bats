#!/usr/bin/env bats
# Names that try to leave a directory or to garble a line, and sizes past the limits.

load helpers
load libraries
load jmods

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir outside tmp
	export TMPDIR=$PWD/tmp
}

# Nothing was written outside, and no message has a raw control character.
harmless() {
	assert_silent find outside tmp -mindepth 1
	assert_silent find "$BATS_TEST_TMPDIR/.." -name escaped -ignore_readdir_race
	[[ ${output//[$'\t\n']/}${stderr//$'\n'/} != *[[:cntrl:]]* ]]
	[[ -z $stderr ]] || run ! grep -v '^jvmdb: ' <<<"$stderr"
}

# refused CAUSE COMMAND...: at once, and in little memory.
refused() {
	local limit=400000
	[[ -z ${JVMDB_SANITIZED:-} ]] || limit=unlimited
	expect 2 bash -c "ulimit -v $limit"' && exec timeout 60 "$@"' - "${@:2}"
	assert_contains "$stderr" "$1"
}

# little_endian WIDTH NUMBER
little_endian() {
	local i
	for ((i = 0; i < $1; i++)); do
		printf '\\x%02x' $(($2 >> 8 * i & 255))
	done
}

@test "a jmod's entry cannot leave the JDK" {
	for name in ../../../escaped /.//.././escaped lib/../../escaped; do
		rm -rf jdk
		tiny_jdk jdk
		LC_ALL=C sed -i "s,lib/libawt_xawt.so,$(printf '%-18s' "$name" | tr ' ' x),g" jdk/jmods/tiny.tool.jmod
		expect 2 jvmdb jmods strip jdk
		assert_contains "$stderr" tiny.tool.jmod
		harmless
		[[ -f jdk/jmods/java.base.jmod ]]
	done
}

@test "a record's names cannot leave the JDK or the output" {
	tiny_jdk jdk
	jvmdb jmods strip jdk
	cp jdk/lib/jmod_resources good
	for change in "entry SET name = 'lib/../../outside/escaped' WHERE name = 'lib/libtool.so'" \
		"entry SET name = '$PWD/outside/escaped' WHERE name = 'conf/net.properties'" \
		"module SET name = 'x/../../outside/escaped' || char(10, 27) WHERE id = 2"; do
		cp good jdk/lib/jmod_resources
		sqlite3 jdk/lib/jmod_resources "UPDATE $change"
		"$JVMDB_BUILD/tests/programs/reseal" jdk/lib/jmod_resources
		expect 2 jvmdb jmods restore -o out jdk
		assert_lacks "$stderr" checksum
		harmless
	done
}

@test "a tarball's names and links cannot leave the scratch directory" {
	tiny_jdk jdk
	echo text >payload
	ln -s "$PWD/outside" link
	ln payload second
	echo kept >victim
	tar -cf base.tar jdk link
	for rename in 's,payload,../../outside/escaped,' "s,payload,$PWD/outside/escaped," \
		's,payload,link/escaped,' "s,payload,$PWD/victim,Rh"; do
		cp base.tar in.tar
		tar -rPf in.tar --transform "$rename" payload second
		run --separate-stderr jvmdb jmods repack in.tar out.tar
		((status == 0 || status == 2))
		harmless
		assert_equal "$(stat -c %h victim)$(cat victim)" 1kept
	done
}

@test "control characters in a JDK's names garble nothing" {
	tiny_jdk $'new\nline\e[2J'
	jvmdb jmods strip new*
	rm new*/lib/libtool.so
	expect 1 jvmdb jmods verify new*
	harmless

	mkdir -p root/usr/lib/jvm
	mv new* root/usr/lib/jvm
	expect 0 jvmdb status --root root
	assert_equal "${#lines[@]}" 2
	assert_contains "$output" 'new\x0aline\x1b[2J'
	harmless
}

@test "a FIFO in place of any input does not block" {
	mkdir -p ext root/etc/jvmdb
	make_library ext/liba.so Java_p_A_f
	mkfifo fifo ext/liba.so.classes root/etc/jvmdb/jvmdb.conf
	tiny_jdk jdk
	mkfifo jdk/lib/jmod_resources
	refused liba.so.classes jvmdb index --strict ext
	refused fifo jvmdb find --path fifo p.A
	refused fifo jvmdb cds info fifo
	refused jvmdb.conf jvmdb refresh --root root
	refused jmod_resources jvmdb jmods strip jdk
}

@test "a central directory past the limit" {
	mkdir ext
	truncate -s 3G ext/a.jar
	printf %b "PK\5\6\0\0\0\0\1\0\1\0$(little_endian 4 $((3 << 30)))\0\0\0\0\0\0" >>ext/a.jar
	refused "over the limit of 256 MB" jvmdb index --strict ext
}

@test "an entry that expands past the limit" {
	mkdir -p ext META-INF/versions/9
	truncate -s 100M META-INF/MANIFEST.MF
	zip -1qr ext/a.jar META-INF
	refused "over the limit of 16 MB" jvmdb index --strict ext
}

@test "text files past their limits" {
	mkdir -p ext root/etc/jvmdb
	make_library ext/liba.so Java_p_A_f
	truncate -s 4G ext/liba.so.classes root/etc/jvmdb/jvmdb.conf list
	make_jar a.jar A.class
	refused "liba.so.classes: File too large" jvmdb index --strict ext
	refused "jvmdb.conf: File too large" jvmdb refresh --root root
	refused "list: File too large" jvmdb cds dump --class-list list -o a.jsa -- -cp a.jar
}

@test "a jmod's entry and an image's table past their limits" {
	tiny_jdk jdk
	offset=$(grep -abo lib/libtool.so jdk/jmods/tiny.tool.jmod | sed -n '$s/:.*//p')
	overwrite jdk/jmods/tiny.tool.jmod $((offset - 22)) "$(little_endian 4 $((3 << 30)))"
	refused "over the limit" jvmdb jmods strip jdk
	overwrite jdk/lib/modules 12 '\xff\xff\xff\x7f\xff\xff\xff\x7f'
	refused lib/modules jvmdb jmods strip jdk
}
