#!/usr/bin/env bats
# jvmdb repo index and merge, and repo.mk.
# shellcheck disable=SC2016,SC2030,SC2031,SC2034,SC2154

load helpers
load libraries
load linkage
load repo

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	BATS_TEST_TMPDIR=$PWD
	java_jar lib.jar 'L=package lib; public class L { public static native void f(); }'
	java_jar app.jar 'App=class App { public static void main(String[] a) { lib.L.f(); } }'
	make_library libl.so Java_lib_L_f
}

setup() {
	need_command dpkg-deb
	cd "$BATS_TEST_TMPDIR" || return
	cp "$BATS_FILE_TMPDIR"/*.{jar,so} .
}

# library DIRECTORY VERSION: the package lib, whose jar has a resource of that version's name.
library() {
	cp lib.jar versioned.jar
	add_entries versioned.jar "version-${2//:/_}"
	put lib /usr/share/java/lib.jar versioned.jar
	package "$1" lib "$2"
}

small_pool() {
	library pool/l 1.0-1
	put jni /usr/lib/jni/libl.so libl.so
	package pool/j jni 1-1
	put app /usr/share/app/app.jar app.jar
	put app /usr/share/app/lib '->../java'
	package pool/a app 1-1 'lib>=1.0' '?jni'
}

@test "each format gives its packages' names, versions, relations, jars, links and JNI libraries" {
	need_command rpmbuild
	for format in deb rpm pacman apk; do
		small_pool
		assert_silent jvmdb repo index pool
		mv pool/packages.db "$format.db"
		rm -r pool
		assert_equal "$(versions_in "$format.db" | sed 's/=0:/=/g')" 'app=1-1 jni=1-1 lib=1.0-1'
		expect 0 jvmdb find --repo "$format.db" --package App lib.L
		assert_equal "$(columns 1-)" 'App jar /usr/share/app/app.jar app,lib.L jar /usr/share/java/lib.jar lib,lib.L jni /usr/lib/jni/libl.so jni'
		assert_silent jvmdb linkcheck --repo "$format.db" --no-optional
		assert_equal "$(jvmdb depends --repo "$format.db" --reverse --packages /usr/share/app/lib/lib.jar)" app
	done
}

@test "each compression is read, and a hard link is a file, and nothing is unpacked" {
	need_command rpmbuild
	need_command strace
	for kind in deb/{none,gzip,xz,zstd} rpm/{w0.ufdio,w1.gzdio,w1.bzdio,w1.xzdio} pacman/ apk/; do
		format=${kind%/*} compression=${kind#*/} payload=${kind#*/}
		put lib /usr/share/java/lib.jar lib.jar
		ln trees/lib/usr/share/java/{lib,same}.jar
		package "pool/$kind" lib 1-1
		assert_silent jvmdb repo index "pool/$kind"
		assert_equal "$(jvmdb find --repo "pool/$kind" --all lib.L | cut -f 3 | xargs)" '/usr/share/java/lib.jar /usr/share/java/same.jar'
	done
	ASAN_OPTIONS=detect_leaks=0 strace -f -o trace -e trace=openat,mkdir jvmdb repo index -o all.db pool
	assert_silent sh -c 'grep -E "O_CREAT|O_TMPFILE|mkdir" trace | grep -v "\.all\.db\." || :'
}

@test "the payload of version 6 of rpm's format is read" {
	tar -xzf "$BATS_TEST_DIRNAME/data/packages-1.tar.gz"
	assert_silent jvmdb repo index -o six.db packages-1/six-1-1.noarch.rpm
	assert_equal "$(jvmdb find --repo six.db --all lib.L | cut -f 3 | xargs)" '/usr/share/java/lib.jar /usr/share/java/same.jar'
	assert_equal "$(jvmdb depends --repo six.db /usr/share/six/link.jar)" /usr/share/java/lib.jar
}

# newest_is FORMAT JUDGE VERSION...: of each pair, jvmdb takes the one that JUDGE A B, which succeeds if A is newer, does.
newest_is() {
	local format=$1 versions=("${@:3}") i j
	for i in "${!versions[@]}"; do
		package "all/$i" lib "${versions[i]}"
	done
	for i in "${!versions[@]}"; do
		for ((j = 0; j < i; j++)); do
			jvmdb repo index -o pair.db "all/$i" "all/$j"
			"$2" "${versions[i]}" "${versions[j]}" && newer=$i || newer=$j
			assert_equal "$(versions_in pair.db | sed 's/=0:/=/')" "lib=${versions[newer]}"
		done
	done
	rm -r all
}

@test "of several versions the newest counts, as dpkg has it" {
	by_dpkg() { dpkg --compare-versions "$1" gt "$2"; }
	newest_is deb by_dpkg 1.0 1.0-1 1.0~rc1-1 1.0+dfsg-1 1.0a-1 1.10-1 1.9-1 1:0.1-1 1.0-1~bpo1 1.0-1+b1 1.0.0-1 \
		1.99999999999999999999-1 1.0-2-1
}

@test "as rpm has it" {
	need_command rpmbuild
	by_rpm() { [[ $(rpm --eval "%{lua: print(rpm.vercmp('$1', '$2'))}") == 1 ]]; }
	newest_is rpm by_rpm 1.0-1 1.0~rc1-1 1.0^git1-1 1.0a-1 1.0.1-1 1.10-1 1.9-1 1:0.1-1 1.0-1.fc40 1.0-10 1.a-1
}

@test "as pacman has it" {
	need_command vercmp
	by_pacman() { (($(vercmp "$1" "$2") > 0)); }
	newest_is pacman by_pacman 1.0-1 1.0a-1 1.0rc1-1 1.0.a-1 1.0.1-1 1.10-1 1.9-1 1:0.1-1 1.0-1.1 1.0-10 1.0..1-1 1.0+r5-1
}

@test "and as apk's manual has it" {
	ordered=(1.0_alpha-r0 1.0_rc2-r0 1.0_rc10-r0 1.0-r0 1.0-r9 1.0-r10 1.0_git5-r0 1.0_p1-r0 1.0a-r0 1.0.1-r0 1.9-r0 1.10-r0)
	by_order() { [[ " ${ordered[*]} " == *" $2 "*"$1 "* ]]; }
	newest_is apk by_order "${ordered[@]}"
}

@test "of one version, the usual architecture counts, and sources and other files do not" {
	for architecture in s390x amd64 arm64; do
		put jni "/usr/lib/$architecture-linux-gnu/jni/libl.so" libl.so
		package pool jni 1
	done
	echo nonsense | tee pool/{a.src.rpm,a.dsc,a.pkg.tar.zst.sig,.hidden.deb} >/dev/null
	assert_silent jvmdb repo index pool
	assert_equal "$(jvmdb find --repo pool --all lib.L | cut -f 3)" /usr/lib/amd64-linux-gnu/jni/libl.so
}

@test "a second run reads only what has changed, and history and places leave no trace in the bytes" {
	small_pool
	jvmdb repo index pool
	stamp=$(stamp_of pool/packages.db)
	touch pool/*/*.deb
	assert_lacks "$(jvmdb repo index --verbose pool 2>&1)" reading
	assert_equal "$(stamp_of pool/packages.db)" "$stamp"

	library pool/l 2.0-1
	library pool/l 0.9-1
	assert_equal "$(jvmdb repo index --verbose pool 2>&1 | grep -o '[^/]*: reading')" 'lib_2.0-1_all.deb: reading'
	jvmdb find --repo pool version-2.0-1
	mkdir flat
	cp pool/*/*.deb flat
	(umask 077 && taskset -c 0 jvmdb repo index flat pool/l)
	cmp flat/packages.db pool/packages.db
	assert_equal "$(stat -c %a flat/packages.db)" 644

	rm {pool/l,flat}/lib_2.0-1_all.deb flat/packages.db
	jvmdb repo index pool
	jvmdb repo index flat
	cmp flat/packages.db pool/packages.db
	jvmdb find --repo pool version-1.0-1
	assert_equal "$(find pool -name '.*')" ''
}

@test "a large repository's unchanged files are not even opened, and one with its old size and mtime is" {
	need_command strace
	compression=none
	small_pool
	head -c 70M /dev/zero >big
	put big /usr/share/big big
	package pool big 1
	sleep 3
	jvmdb repo index pool
	ASAN_OPTIONS=detect_leaks=0 strace -f -o trace -e trace=openat jvmdb repo index pool
	assert_lacks "$(<trace)" .deb
	overwrite pool/j/jni_1-1_all.deb "$(grep -abo 'Version: 1' pool/j/jni_1-1_all.deb | cut -d : -f 1)" 'Version: 7'
	jvmdb repo index pool
	assert_contains "$(versions_in pool/packages.db)" jni=7-1
}

@test "a run that is killed keeps the old database, and what it had read" {
	need_command strace
	small_pool
	jvmdb repo index pool
	cp pool/packages.db old.db
	for name in {a..h}; do
		put "new-$name" "/usr/share/java/$name.jar" lib.jar
		package pool "new-$name" 1
	done
	# Each package takes a second.
	ASAN_OPTIONS=detect_leaks=0 strace -f -o trace -e trace=memfd_create -e inject=memfd_create:delay_exit=1s \
		taskset -c 0 sh -c 'echo $$ >pid; exec jvmdb repo index pool' &
	eventually test -f pool/.packages.db.work/part-0
	kill -KILL "$(<pid)"
	wait $! || :
	cmp old.db pool/packages.db
	(($(jvmdb repo index --verbose pool 2>&1 | grep -c reading) < 8))
	assert_equal "$(find pool -name '.*')" ''
	jvmdb repo index -o fresh.db pool
	cmp fresh.db pool/packages.db
}

@test "it shows progress on a terminal" {
	need_command strace
	for name in {a..c}; do
		put "lib-$name" "/usr/share/java/$name.jar" lib.jar
		package pool "lib-$name" 1
	done
	assert_contains "$(ASAN_OPTIONS=detect_leaks=0 script -qec 'strace -f -o trace -e trace=memfd_create \
		-e inject=memfd_create:delay_exit=600ms taskset -c 0 jvmdb repo index pool' /dev/null)" 'Reading packages ['
}

@test "parts merge into the bytes of the whole, however they were cut" {
	small_pool
	library pool/other 2.0-1
	echo nonsense >pool/a/bad_1_all.deb
	jvmdb repo index -o whole.db pool 2>/dev/null
	for part in a j l other; do
		jvmdb repo index -o "$part.db" "pool/$part" 2>/dev/null
	done
	jvmdb repo merge -o merged.db other.db l.db j.db a.db l.db
	cmp whole.db merged.db
	stamp=$(stamp_of merged.db)
	for part in 1 2 3; do
		jvmdb repo index --part $part/3 -o "$part.db" pool 2>/dev/null
	done
	jvmdb repo merge -o merged.db {1,2,3}.db
	assert_equal "$(stamp_of merged.db)" "$stamp"
	assert_equal "$(for part in 1 2 3; do sqlite3 $part.db 'SELECT file FROM package'; done | wc -l)" 5
	expect 2 jvmdb repo index --part 4/3 -o 4.db pool
	expect 2 jvmdb repo merge -o merged.db a.db lib.jar
	assert_contains "$stderr" 'lib.jar: '
	cmp whole.db merged.db
}

@test "repo.mk keeps it current, under both makes and in any directory" {
	need_command bmake
	small_pool
	jvmdb repo index -o whole.db pool
	odd="it's a \"pool\""
	mv pool "$odd"
	printf '%s\n' "JVMDB_REPO = $odd" "include $JVMDB_PREFIX/share/jvmdb/repo.mk" >Makefile
	put lib /usr/share/java/lib.jar app.jar
	package uploads lib 2
	for make in make bmake; do
		$make -s -j 3
		cmp whole.db "$odd/packages.db"
		stamp=$(stamp_of "$odd/packages.db")
		$make -s JVMDB_PARTS='1 2'
		assert_equal "$(stamp_of "$odd/packages.db")" "$stamp"
		run ! $make -s repo-transition JVMDB_UPLOADS=uploads
		assert_contains "$output" $'app\t1 broken'
		run ! $make -s repo-transition
		assert_contains "$output" 'JVMDB_UPLOADS has to name'
		$make -s clean
		assert_equal "$(find "$odd" -mindepth 1 -maxdepth 1 -printf '%f\n' | sort | xargs)" 'a j l'
	done
}

# deb_of FILE DATA: a package named evil, with that archive for its data.
deb_of() {
	printf 'Package: evil\nVersion: 1\n' >control
	echo 2.0 >debian-binary
	tar -czf control.tar.gz ./control
	ar rc "$1" debian-binary control.tar.gz "$2"
}

@test "a damaged or hostile package gets one warning, at each run, and is skipped" {
	small_pool
	cp -r pool good
	cp lib.jar x.jar
	tar -cPf data.tar --transform 's,^,usr/../../,' x.jar
	deb_of pool/escape.deb data.tar
	tar -c x.jar | gzip | gzip >data.tar.gz
	deb_of pool/nested.deb data.tar.gz
	tar -c x.jar x.jar --hard-dereference >data.tar
	deb_of pool/twice.deb data.tar
	truncate -s 17G huge
	tar -c huge | head -c 10240 >data.tar || :
	deb_of pool/bomb.deb data.tar
	deb_of pool/no-data.deb x.jar
	library cut 3.0-1
	head -c -200 cut/lib_3.0-1_all.deb >pool/lib_3.0-1_all.deb
	printf 'pkgname = a b\npkgver = 1\n' >.PKGINFO
	tar -cf pool/name.pkg.tar .PKGINFO
	printf 'ADBd' >pool/three.apk
	cp x.jar pool/android.apk
	printf '\xed\xab\xee\xdb%0200d' 0 >pool/header.rpm
	touch pool/empty.deb
	for _ in first second; do
		expect 0 jvmdb repo index pool
		assert_equal "$(grep -c '^jvmdb: warning: .*; skipped$' <<<"$stderr") $(wc -l <<<"$stderr")" '11 11'
		for said in 'escape.deb: its member usr/../../x.jar leads out' 'nested.deb: it is compressed more than once' \
			'twice.deb: it has /x.jar twice' 'bomb.deb: it expands to over the limit of 16 GB' 'no-data.deb: it has no data.tar' \
			'name.pkg.tar: its name is missing or malformed' 'three.apk: it is in version 3' 'header.rpm: its header is truncated'; do
			assert_contains "$stderr" "$said"
		done
		assert_equal "$(versions_in pool/packages.db)" 'app=1-1 jni=1-1 lib=1.0-1'
	done
	expect 2 jvmdb repo index --strict -o strict.db pool
	[[ ! -e strict.db ]]
}

@test "a jar that cannot be read gets one warning, and the rest of its package counts" {
	head -c 100 lib.jar >cut.jar
	put lib /usr/share/java/cut.jar cut.jar
	put lib /usr/share/java/text.jar <(echo text)
	put lib /usr/share/java/loop.jar '->loop.jar'
	put lib /usr/share/java/host.jar "->$PWD/app.jar"
	library pool 1
	expect 0 jvmdb repo index pool
	assert_contains "$stderr" 'lib_1_all.deb: /usr/share/java/cut.jar: not a zip file, or a truncated one; it and 1 more'
	assert_equal "$(jvmdb find --repo pool --package --all '*' | cut -f 3 | uniq)" /usr/share/java/lib.jar
}

@test "it replaces only a database of its own, makes a damaged one again, and refuses a newer one" {
	small_pool
	mkdir ext
	jvmdb index ext
	cp ext/classes.db classes.db
	for other in lib.jar classes.db; do
		expect 2 jvmdb repo index -o "$other" pool
		assert_contains "$stderr" "$other: not a repository's database"
	done
	jvmdb repo index pool
	cp pool/packages.db good.db
	overwrite pool/packages.db "$(grep -abo 'lib (>= 1.0)' good.db | cut -d : -f 1)" x
	expect 2 jvmdb linkcheck --repo pool
	assert_contains "$stderr" 'packages.db: damaged'
	jvmdb repo index pool
	cmp good.db pool/packages.db

	sqlite3 pool/packages.db "UPDATE section SET bytes = x'00' WHERE id >> 32 = 2"
	expect 2 jvmdb linkcheck --repo pool
	assert_equal "$output" ''
	sqlite3 pool/packages.db 'PRAGMA user_version = 2'
	expect 2 jvmdb repo index pool
	assert_contains "$stderr" 'upgrade jvmdb'

	jvmdb repo index ext
	expect 2 jvmdb linkcheck --repo ext
	assert_contains "$stderr" 'has no package'
	expect 2 jvmdb repo index -o a.db missing
	expect 2 jvmdb repo index -o a.db lib.jar
	expect 2 jvmdb find --repo good.db --root / App
}
