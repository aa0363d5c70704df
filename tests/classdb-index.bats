#!/usr/bin/env bats
# jvmdb index: what it takes in, when it writes, and how it fails.

load helpers
load libraries

setup() {
	mkdir "$BATS_TEST_TMPDIR/ext"
	cd "$BATS_TEST_TMPDIR/ext" || return
	make_jar a.jar p/A.class=first p/a.txt
	make_library libn.so Java_p_N_f
}

@test "success is silent, and the mode does not follow the umask" {
	umask 077
	expect 0 jvmdb index .
	assert_equal "$output$stderr" ""
	assert_equal "$(stat -c %a classes.db)" 644
	assert_equal "$(ls -A)" $'a.jar\nclasses.db\nlibn.so'
	assert_equal "$(sqlite3 classes.db 'PRAGMA integrity_check')" ok
}

@test "--verbose says whether the database was written" {
	expect 0 jvmdb index --verbose .
	assert_contains "$stderr" "classes.db: written"
	expect 0 jvmdb index --verbose --force .
	assert_contains "$stderr" "classes.db: unchanged"
}

@test "a touch, --force or a move writes nothing" {
	jvmdb index .
	before=$(stamp_of classes.db)
	touch a.jar libn.so
	jvmdb index .
	jvmdb index --force .
	mv ../ext ../moved
	cd ../moved
	jvmdb index --check .
	jvmdb index .
	assert_equal "$(stamp_of classes.db)" "$before"
	assert_equal "$(jvmdb find --path . p.A)" "$(row p.A jar a.jar)"
}

@test "the same libraries give the same bytes, whatever the directory and its history" {
	mkdir -p '../else where/deep'
	cp libn.so '../else where/deep'
	make_jar '../else where/deep/gone.jar' q/Gone.class
	jvmdb index '../else where/deep'
	rm '../else where/deep/gone.jar'
	cp a.jar '../else where/deep'
	jvmdb index . '../else where/deep'
	cmp classes.db '../else where/deep/classes.db'
}

@test "a change with the same size and mtime is noticed" {
	jvmdb index .
	make_jar ../a.jar p/A.class=other p/a.txt
	assert_equal "$(stat -c %s ../a.jar)" "$(stat -c %s a.jar)"
	touch -r a.jar ../a.jar
	mv ../a.jar .
	overwrite libn.so "$(grep -abo Java_p_N libn.so | sed 's/:.*//;q')" Java_p_M
	expect 1 jvmdb index --check .
	assert_contains "$stderr" "a.jar has changed"
	assert_contains "$stderr" "libn.so has changed"
	jvmdb index .
	assert_equal "$(names)" $'p.A\np.M\np/a.txt'
}

@test "--check writes nothing, and --json lists the changes" {
	expect 1 jvmdb index --check .
	[[ ! -e classes.db ]]
	jvmdb index .
	mv a.jar b.jar
	expect 1 jvmdb index --check --json .
	assert_equal "$(jq -c '.[0] | [.current, .changes]' <<<"$output")" \
		'[false,["b.jar is new","a.jar is gone"]]'
}

@test "links to one file are one provider, named after the file or else the first link" {
	make_jar ../outside.jar q/B.class
	ln -s a.jar 0.jar
	ln -s ../outside.jar y.jar
	ln -s y.jar x.jar
	jvmdb index .
	assert_equal "$(jvmdb find --all --path . p.A q.B)" "$(row p.A jar a.jar && row q.B jar x.jar)"
}

@test "dangling links, loops, FIFOs, directories and other files are no error" {
	ln -s nowhere dangling.jar
	ln -s loop.so loop.so
	ln -s /dev/zero zero.jar
	mkfifo fifo.jar
	mkdir directory.jar
	echo 'GROUP ( libn.so )' >libscript.so
	echo notes >README
	cc -c -x c /dev/null -o object.o
	expect 0 timeout 60 jvmdb index --strict .
	assert_equal "$stderr" ""
	assert_equal "$(names)" $'p.A\np.N\np/a.txt'
}

@test "backups and half-installed files are left out" {
	for name in .hidden.jar old.jar~ old.jar.dpkg-new old.jar.rpmsave 'old.jar;5f3a1b2c'; do
		make_jar "$name" q/Old.class
	done
	jvmdb index .
	expect 1 jvmdb find --path . q.Old
}

@test "each bad library gets one warning, and the rest is indexed" {
	head -c 100 a.jar >cut.jar
	head -c 300 libn.so >libcut.so
	: >empty.jar
	expect 0 jvmdb index .
	assert_equal "$(wc -l <<<"$stderr")" 3
	assert_contains "$stderr" "cut.jar: truncated"
	assert_contains "$stderr" "libcut.so: truncated"
	assert_contains "$stderr" "empty.jar: the file is empty"
	assert_equal "$(names)" $'p.A\np.N\np/a.txt'
}

@test "--strict exits 2 and keeps the old database" {
	jvmdb index .
	before=$(stamp_of classes.db)
	make_jar b.jar q/B.class
	head -c 100 a.jar >cut.jar
	expect 2 jvmdb index --strict .
	assert_contains "$stderr" cut.jar
	assert_equal "$(stamp_of classes.db)" "$before"
}

@test "a corrupt database is named by find and rebuilt by index" {
	jvmdb index .
	cp classes.db ../good.db
	for damage in 'truncate -s 5000' 'truncate -s 8192' 'truncate -s 0' 'cp libn.so'; do
		$damage classes.db
		expect 2 jvmdb find --path . p.A
		assert_contains "$stderr" "classes.db: damaged"
		expect 0 jvmdb index .
		cmp classes.db ../good.db
	done
}

@test "one flipped byte in a name is not taken for an answer" {
	jvmdb index .
	cp classes.db ../good.db
	while read -r offset; do
		cp ../good.db classes.db
		overwrite classes.db "$offset" q
		expect 2 jvmdb find --path . p.A p/a.txt
		assert_contains "$stderr" "classes.db: damaged"
		expect 0 jvmdb index .
		cmp classes.db ../good.db
	done < <(grep -abo -e 'p\.A' -e a.jar ../good.db | cut -d: -f1)
}

@test "a newer format, or a file of something else, is refused and kept" {
	jvmdb index .
	sqlite3 classes.db 'PRAGMA user_version = 99'
	expect 2 jvmdb index .
	assert_contains "$stderr" "upgrade jvmdb"
	expect 2 jvmdb find --path . p.A
	assert_contains "$stderr" "version 99"

	sqlite3 ../mine.db 'CREATE TABLE t(x)'
	before=$(stamp_of ../mine.db a.jar)
	expect 2 jvmdb index -o ../mine.db .
	expect 2 jvmdb index -o a.jar .
	assert_equal "$(stamp_of ../mine.db a.jar)" "$before"
}

@test "a full disk leaves the old database whole, and no litter" {
	unshare -rm true || missing "user namespaces"
	jvmdb index .
	mkdir ../small
	make_jar ../b.jar q/B.class
	# shellcheck disable=SC2016
	expect 0 unshare -rm bash -ec '
		mount -t tmpfs -o size=128k none ../small
		cp ./* ../b.jar ../small && cd ../small
		cat /dev/zero >filler 2>/dev/null || :
		jvmdb index . || echo "exit $?"
		cmp classes.db ../ext/classes.db && ls -A'
	assert_contains "$stderr" "No space left on device"
	assert_equal "$output" $'exit 2\na.jar\nb.jar\nclasses.db\nfiller\nlibn.so'
}

@test "a kill at each step of writing leaves a whole database, and the next run tidies up" {
	need_command strace
	for call in flock write fsync /^rename fsync:when=2 /^unlink; do
		rm -f b.jar
		jvmdb index .
		make_jar b.jar q/B.class
		run -137 strace -o /dev/null -e "inject=$call:signal=KILL" jvmdb index .
		jvmdb -t classes.db
		jvmdb index .
		jvmdb find --path . q.B
		assert_equal "$(ls -A)" $'a.jar\nb.jar\nclasses.db\nlibn.so'
	done
}

@test "racing writers lose nothing, and readers never see a partial database" {
	jvmdb index .
	for i in {1..12}; do
		make_jar "../$i.jar" "q/C$i.class"
	done
	writers=()
	for i in {1..12}; do
		mv "../$i.jar" . && jvmdb index . &
		writers+=($!)
		jvmdb find --path . p.A
	done
	for writer in "${writers[@]}"; do
		wait "$writer"
	done
	jvmdb index --check .
	assert_equal "$(jvmdb find --path . 'q.*' | wc -l)" 12
}

@test "reading, and an index that finds nothing to do, need no write permission" {
	jvmdb index .
	chmod a-w . classes.db
	expect 0 unprivileged jvmdb find --path . p.A
	expect 0 unprivileged jvmdb index .
	chmod u+w .
	rm a.jar
	chmod a-w .
	expect 2 unprivileged jvmdb index .
	chmod u+w .
	assert_contains "$stderr" "Permission denied"
}

@test "one directory's trouble does not leave the next stale" {
	expect 2 jvmdb index ../absent .
	assert_contains "$stderr" "../absent: No such file"
	jvmdb index --check .
}

@test "-o writes elsewhere, and the files are still found" {
	jvmdb index -o ../other.db .
	[[ ! -e classes.db ]]
	assert_equal "$(jvmdb find --path ../other.db p.A)" "$(row p.A jar a.jar)"
	expect 2 jvmdb index -o ../other.db . ..
}
