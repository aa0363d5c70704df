#!/usr/bin/env bats
# jmods record, strip, verify and list, on a tiny JDK.
# shellcheck disable=SC2154

load helpers
load jmods

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	tiny_jdk jdk
}

restores_exactly() {
	rm -rf out
	expect 0 jvmdb jmods restore -o out "$@"
	assert_equal "$stderr" ""
	same_jmods out "$tiny_jmods"
}

@test "strip is silent, leaves only a record and a notice, and loses nothing" {
	cp -a jdk before
	umask 077
	expect 0 jvmdb jmods strip jdk
	assert_equal "$output$stderr" ""
	assert_equal "$(diff -rq before jdk)" $'Only in before: jmods\nOnly in jdk: jmods.README\nOnly in jdk/lib: jmod_resources'
	assert_equal "$(stat -c %a jdk/lib/jmod_resources jdk/jmods.README)" $'644\n644'
	expect 0 jvmdb jmods verify jdk
	restores_exactly jdk
}

@test "the same JDK gives the same record, and a second run touches nothing" {
	cp -r jdk "other place"
	expect 0 jvmdb jmods record jdk
	same_jmods jdk/jmods "$tiny_jmods"
	expect 0 jvmdb jmods strip "other place/"
	cmp jdk/lib/jmod_resources "other place/lib/jmod_resources"

	before=$(stat -c '%i %y' jdk/lib/jmod_resources)
	for command in record strip strip record; do
		expect 0 jvmdb jmods "$command" jdk
	done
	assert_equal "$(stat -c '%i %y' jdk/lib/jmod_resources)" "$before"
}

@test "the record is SQLite, and names each module's files" {
	need_command sqlite3
	jvmdb jmods strip jdk
	expect 0 sqlite3 jdk/lib/jmod_resources 'PRAGMA application_id; PRAGMA user_version;
		PRAGMA integrity_check; SELECT module.name FROM entry JOIN module ON module.id = module
		WHERE entry.name = '\''lib/libtool.so'\'
	assert_equal "$output" $'1246580548\n1\nok\ntiny.tool'
}

@test "a record of format 1 is still read" {
	tar -xzf "$BATS_TEST_DIRNAME/data/jmods-format-1.tar.gz"
	expect 0 jvmdb jmods restore --stored format-1
	assert_equal "$(jmod_entries format-1/jmods)" "$(cat format-1/entries)"
}

@test "list tells how each file is kept" {
	need_command jq
	expect 0 jvmdb jmods list jdk tiny.tool
	assert_contains "$output" $'installed\tlib/libtool.so'
	jvmdb jmods strip --whole 'lib/libt*' jdk
	expect 0 jvmdb jmods list jdk java.base
	assert_contains "$output" $'java.base\tdelta\tlib/server/libjvm.so'
	assert_contains "$output" $'java.base\tinstalled\tlib/libjava.so'
	assert_contains "$output" $'java.base\twhole\tlegal/java.base/LICENSE'
	assert_lacks "$output" tiny.tool
	assert_lacks "$output" .class
	expect 0 jvmdb jmods list --json jdk
	assert_equal "$(jq -r '.[] | select(.path == "lib/libtool.so") | .kept' <<<"$output")" whole
	expect 1 jvmdb jmods list jdk no.such
	assert_contains "$stderr" "no module no.such"

	rm jdk/lib/libtool.so
	restores_exactly jdk
}

@test "verify names every changed or missing binary" {
	need_command jq
	jvmdb jmods strip jdk
	edit jdk/lib/server/libjvm.so
	rm jdk/lib/libjava.so jdk/lib/libtool.so
	expect 1 jvmdb jmods verify --json jdk
	assert_contains "$stderr" "lib/server/libjvm.so: changed since jmod_resources was recorded"
	assert_contains "$stderr" "lib/libjava.so: missing"
	assert_equal "$(jq -c '[.ok, .source, .jmods, (.errors | length)]' <<<"$output")" \
		'[false,"record","absent",3]'
}

@test "a changed class is noticed, and a recompressed image is not a change" {
	jvmdb jmods strip jdk
	tiny_jdk zipped --compress=2
	cp zipped/lib/modules jdk/lib
	restores_exactly jdk

	tiny_jdk plain
	LC_ALL=C sed 's/A\.java/Z.java/' plain/lib/modules >jdk/lib/modules
	expect 1 jvmdb jmods verify jdk
	assert_contains "$stderr" "lib/modules: module tiny.tool changed"
}

@test "big-endian and compressed images are read" {
	for options in --endian=big --compress=1 '--endian=big --compress=2'; do
		rm -rf jdk
		# shellcheck disable=SC2086
		tiny_jdk jdk $options
		expect 0 jvmdb jmods strip jdk
		restores_exactly jdk
		assert_lacks "$(strings jdk/lib/jmod_resources)" classes/tool
	done
}

@test "modules that are not in the image stay" {
	cp jdk/jmods/tiny.tool.jmod jdk/jmods/javafx.base.jmod
	echo note >jdk/jmods/README
	expect 0 jvmdb jmods strip jdk
	assert_equal "$(ls -A jdk/jmods)" $'README\njavafx.base.jmod'
	expect 0 jvmdb jmods restore jdk
	cmp jdk/jmods/java.base.jmod "$tiny_jmods/java.base.jmod"
	expect 0 jvmdb jmods strip jdk
	assert_equal "$(ls -A jdk/jmods)" $'README\njavafx.base.jmod'
}

@test "strip follows no link to jmods" {
	mv jdk/jmods elsewhere
	ln -s ../elsewhere jdk/jmods
	expect 2 jvmdb jmods strip jdk
	assert_contains "$stderr" "jmods: a symbolic link"
	expect 0 jvmdb jmods record jdk
	expect 2 jvmdb jmods strip jdk

	rm jdk/jmods
	cp -rs "$PWD/elsewhere" jdk/jmods
	expect 2 jvmdb jmods strip jdk
	same_jmods elsewhere "$tiny_jmods"
}

@test "restored or partial jmods never replace a good record" {
	jvmdb jmods strip jdk
	cp jdk/lib/jmod_resources good
	edit jdk/conf/net.properties
	for options in --stored --installed; do
		expect 0 jvmdb jmods restore "$options" jdk
		expect 0 jvmdb jmods record --lean jdk
		expect 0 jvmdb jmods strip jdk
		[[ ! -e jdk/jmods ]]
		cmp good jdk/lib/jmod_resources
	done

	# With the stamp lost, the entries decide.
	jvmdb jmods restore --stored jdk
	rm jdk/jmods/.jvmdb-stamp
	expect 0 jvmdb jmods strip jdk
	jvmdb jmods restore --installed jdk
	rm jdk/jmods/.jvmdb-stamp
	expect 2 jvmdb jmods strip jdk
	assert_contains "$stderr" "entry conf/net.properties is not as jmod_resources would rebuild it"
	[[ -f jdk/jmods/java.base.jmod && -f jdk/jmods/tiny.tool.jmod ]]

	cp "$tiny_jmods/java.base.jmod" jdk/jmods
	rm jdk/jmods/tiny.tool.jmod
	expect 0 jvmdb jmods strip jdk
	cmp good jdk/lib/jmod_resources
}

@test "restored jmods stay while they are the only copy" {
	jvmdb jmods strip jdk
	jvmdb jmods restore --stored jdk
	edit jdk/lib/libtool.so
	expect 2 jvmdb jmods strip jdk
	rm jdk/lib/jmod_resources
	expect 2 jvmdb jmods strip jdk
	assert_equal "$(jmod_entries jdk/jmods)" "$(jmod_entries "$tiny_jmods")"
}

@test "partial jmods with no record are refused" {
	rm jdk/jmods/tiny.tool.jmod
	before=$(snapshot jdk)
	expect 2 jvmdb jmods strip jdk
	assert_contains "$stderr" "tiny.tool.jmod is missing"
	assert_equal "$(snapshot jdk)" "$before"
}

@test "a bad jmod is named, and nothing is lost" {
	good=$tiny_jmods/tiny.tool.jmod
	head -c 900 "$good" >truncated
	{ head -c 100 "$good" && printf XXXX && tail -c +105 "$good"; } >corrupt
	LC_ALL=C sed 's|lib/libtool.so|../../libto.so|g' "$good" >escaping
	: >empty
	for bad in truncated corrupt escaping empty; do
		cp "$bad" jdk/jmods/tiny.tool.jmod
		before=$(snapshot jdk)
		expect 2 jvmdb jmods strip jdk
		assert_contains "$stderr" "jmods/tiny.tool.jmod: "
		assert_equal "$(snapshot jdk)" "$before"
	done
}

@test "what is not a JDK is refused" {
	mkdir empty
	expect 2 jvmdb jmods strip empty
	assert_contains "$stderr" "empty: not a whole JDK"
	expect 2 jvmdb jmods verify nowhere
	truncate -s 200 jdk/lib/modules
	expect 2 jvmdb jmods strip jdk
	assert_contains "$stderr" "lib/modules: the module image is truncated"
}

@test "a damaged record is refused or remade, and a newer one is left alone" {
	jvmdb jmods record jdk
	cp jdk/lib/jmod_resources good
	printf X | dd of=jdk/lib/jmod_resources bs=1 seek=20000 conv=notrunc status=none
	expect 1 jvmdb jmods verify jdk
	assert_contains "$stderr" "jmod_resources: damaged"
	expect 0 jvmdb jmods record jdk
	cmp good jdk/lib/jmod_resources

	printf '\3' | dd of=jdk/lib/jmod_resources bs=1 seek=63 conv=notrunc status=none
	before=$(snapshot jdk)
	expect 2 jvmdb jmods strip jdk
	assert_contains "$stderr" "upgrade jvmdb"
	assert_equal "$(snapshot jdk)" "$before"
}

@test "jmods from another deflater keep their entries, and that is said" {
	need_command zip
	mkdir lib
	head -c 2000000 "$stock/lib/modules" >lib/extra.dat
	rezip jdk/jmods/tiny.tool.jmod lib/extra.dat
	cp -r jdk/jmods original
	expect 0 jvmdb jmods strip jdk
	assert_contains "$stderr" "this machine's zlib cannot give the bytes of 1 jmods"
	expect 0 jvmdb jmods restore jdk
	assert_contains "$stderr" "their entries are exact"
	assert_equal "$(jmod_entries jdk/jmods)" "$(jmod_entries original)"
}

@test "a large record points to --no-debug, and to --lean, which gives the installed files" {
	need_command zip
	mkdir lib
	{ cat jdk/lib/libtool.so && head -c 5000000 /dev/urandom; } >lib/libtool.so
	rezip jdk/jmods/tiny.tool.jmod -0 lib/libtool.so
	expect 0 jvmdb jmods record jdk
	assert_contains "$stderr" "above all in lib/libtool.so"
	assert_contains "$stderr" "--no-debug"
	assert_contains "$stderr" "--lean"

	gzip jdk/man/man1/java.1
	expect 0 jvmdb jmods strip --lean jdk
	(($(stat -c %s jdk/lib/jmod_resources) < 30000))
	edit jdk/conf/net.properties
	expect 0 jvmdb jmods restore -o out jdk
	assert_contains "$stderr" "warning: $PWD/jdk/conf/net.properties: changed"
	jmod_cat out/tiny.tool.jmod lib/libtool.so | cmp - jdk/lib/libtool.so
	jmod_cat out/java.base.jmod man/man1/java.1.gz | cmp - jdk/man/man1/java.1.gz
	edit jdk/lib/libtool.so
	expect 1 jvmdb jmods verify jdk
}

@test "under --root, links resolve inside it" {
	mkdir -p root/usr/lib/jvm "root$PWD"
	cp -a jdk root/usr/lib/jvm/real
	# On the host, both of these links lead to the other JDK.
	ln -s /usr/lib/jvm/real "root$PWD/jdk"
	ln -s "$PWD/jdk" root/usr/lib/jvm/default
	mv root/usr/lib/jvm/real/lib/modules "root$PWD/modules"
	ln -s "$PWD/modules" root/usr/lib/jvm/real/lib/modules
	echo decoy >modules

	before=$(snapshot jdk)
	expect 0 jvmdb jmods strip --root root root/usr/lib/jvm/default
	[[ ! -e root/usr/lib/jvm/real/jmods ]]
	assert_equal "$(snapshot jdk)" "$before"
	restores_exactly --root root root/usr/lib/jvm/real
	expect 2 jvmdb jmods verify root/usr/lib/jvm/real
	expect 2 jvmdb jmods strip --root root jdk
	assert_contains "$stderr" "not under the root"
}

@test "staging trees give the record of the installed JDK" {
	home=usr/lib/jvm/tiny
	mkdir -p {jdk-package,jre-package,etc-package}/$home etc-package/etc
	cp -a jdk/. jre-package/$home
	mv jre-package/$home/{jmods,bin} jdk-package/$home
	mv jre-package/$home/conf etc-package/etc/tiny
	ln -s /etc/tiny jre-package/$home/conf

	expect 2 jvmdb jmods strip jdk-package/$home
	expect 0 jvmdb jmods strip --tree jre-package --tree etc-package jdk-package/$home
	jvmdb jmods record jdk
	cmp jdk/lib/jmod_resources jdk-package/$home/lib/jmod_resources

	mkdir root
	cp -a ./*-package/* root
	restores_exactly --root root root/$home
}

@test "strips and restores at once do not disturb each other" {
	pids=()
	for command in strip restore strip record restore strip; do
		jvmdb jmods "$command" jdk &
		pids+=($!)
	done
	for pid in "${pids[@]}"; do
		wait "$pid"
	done
	restores_exactly jdk
}
