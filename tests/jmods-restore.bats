#!/usr/bin/env bats
# jmods restore, view, wrap and unwrap, and jvmdb jlink, on a tiny JDK.
# shellcheck disable=SC2154

load helpers
load jmods

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	tiny_jdk jdk
	jvmdb jmods strip jdk
	mkdir tmp
	export TMPDIR=$PWD/tmp
}

# Replaces the tiny jlink, which only echoes, with these commands.
fake_jlink() {
	cp -a jdk host
	printf '#!/bin/sh\n%s\n' "$1" >host/bin/jlink
}

# As an upgrade would, to a JDK that has been stripped again.
upgrade() {
	tiny_jdk new
	edit new/lib/server/libjvm.so
	jvmdb jmods strip --lean new
	cp -a new/lib jdk
}

@test "the original bytes come back after edits and removals" {
	edit jdk/conf/net.properties
	echo updated >jdk/lib/security/cacerts
	rm -r jdk/man jdk/legal jdk/lib/libawt_xawt.so
	umask 077
	expect 0 jvmdb jmods restore jdk
	assert_equal "$output$stderr" ""
	same_jmods jdk/jmods "$tiny_jmods"
	assert_equal "$(stat -c %a jdk/jmods jdk/jmods/java.base.jmod)" $'755\n644'

	before=$(stat -c '%i %y' jdk/jmods/*)
	expect 0 jvmdb jmods restore jdk
	assert_equal "$(stat -c '%i %y' jdk/jmods/*)" "$before"
}

@test "--stored gives the same entries, uncompressed" {
	mkdir out
	expect 0 jvmdb jmods restore --stored -o out/ jdk
	assert_equal "$(jmod_entries out)" "$(jmod_entries "$tiny_jmods")"
	assert_lacks "$(unzip -v out/java.base.jmod 2>&1)" Defl
	expect 0 jvmdb jmods restore -o out jdk
	same_jmods out "$tiny_jmods"
}

@test "a changed binary is refused by name, and --installed takes it" {
	edit jdk/lib/server/libjvm.so
	edit jdk/conf/net.properties
	rm jdk/lib/libtool.so
	before=$(snapshot jdk)
	expect 2 jvmdb jmods restore jdk
	[[ $stderr == *"lib/server/libjvm.so: changed since"* || $stderr == *"libtool.so: missing"* ]]
	assert_contains "$stderr" --installed
	assert_equal "$(snapshot jdk)" "$before"

	expect 0 jvmdb jmods restore --installed jdk
	assert_contains "$stderr" "lib/libtool.so: missing; left out"
	jmod_cat jdk/jmods/java.base.jmod lib/server/libjvm.so | cmp - jdk/lib/server/libjvm.so
	jmod_cat jdk/jmods/java.base.jmod conf/net.properties | cmp - jdk/conf/net.properties
}

@test "changed classes link under --installed, with new hashes" {
	LC_ALL=C sed -i 's/A\.java/Z.java/' jdk/lib/modules
	expect 2 jvmdb jmods restore jdk
	expect 0 jvmdb jmods restore --installed jdk
	assert_contains "$(jmod_cat jdk/jmods/tiny.tool.jmod classes/tool/A.class | strings)" Z.java
	"$stock/bin/jlink" "${tiny_link[@]}" -p jdk/jmods --add-modules tiny.tool --output image
}

@test "real jmods win, and are never replaced" {
	cp -a "$tiny_jmods" jdk/jmods
	rm jdk/lib/libtool.so
	expect 0 jvmdb jmods restore --stored jdk
	diff -r jdk/jmods "$tiny_jmods"
	expect 0 jvmdb jmods restore -o copy jdk
	same_jmods copy "$tiny_jmods"
	expect 0 jvmdb jmods restore --stored -o stored jdk
	assert_equal "$(jmod_entries stored)" "$(jmod_entries "$tiny_jmods")"

	echo mine >copy/java.base.jmod
	expect 2 jvmdb jmods restore -o copy jdk
	assert_contains "$stderr" "java.base.jmod: in the way"
	assert_equal "$(cat copy/java.base.jmod)" mine
}

@test "a JDK with no record gives what it can, and says so" {
	rm jdk/lib/jmod_resources
	expect 1 jvmdb jmods verify jdk
	expect 2 jvmdb jmods record jdk
	expect 0 jvmdb jmods restore jdk
	assert_contains "$stderr" "the original bytes cannot be had"
	assert_equal "$(jmod_entries jdk/jmods | grep ^classes/t | sort)" \
		"$(jmod_entries "$tiny_jmods" | grep ^classes/t | sort)"
	jmod_cat jdk/jmods/java.base.jmod lib/libtool.so | cmp - jdk/lib/libtool.so
	assert_lacks "$(jmod_entries jdk/jmods)" lib/modules
	expect 0 jvmdb jmods strip jdk
	[[ ! -e jdk/jmods && ! -e jdk/lib/jmod_resources ]]
}

@test "stale jmods are never linked, even by name" {
	jvmdb jmods restore jdk
	jvmdb jmods view jdk view
	upgrade
	# shellcheck disable=SC2016
	printf '#!/bin/sh\nfor a; do case $a in *jmods*) unzip -p "${a#*=}"/java.base.jmod lib/server/libjvm.so;; esac; done 2>/dev/null; :\n' >jdk/bin/jlink
	cp jdk/bin/jlink new/bin/jlink
	printf -- '--module-path="%s"\r\n' "$PWD/jdk/jmods/" >arguments
	for words in 'jdk -p jdk/jmods' 'jdk @arguments' 'view -p view/jmods'; do
		# shellcheck disable=SC2086
		expect 0 jvmdb jlink --jdk $words --add-modules java.base
		assert_contains "$stderr" "restored before the JDK last changed"
		assert_equal "$output" "$(cat jdk/lib/server/libjvm.so)"
	done
	assert_silent ls -A tmp
}

@test "restore replaces stale jmods, and an upgrade's real jmods are not taken for stale" {
	need_command jq
	jvmdb jmods restore --stored jdk
	upgrade
	expect 0 jvmdb jmods verify --json jdk
	assert_equal "$(jq -r .jmods <<<"$output")" stale
	expect 0 jvmdb jmods restore --stored jdk
	jmod_cat jdk/jmods/java.base.jmod lib/server/libjvm.so | cmp - jdk/lib/server/libjvm.so

	edit jdk/lib/server/libjvm.so
	cp "$tiny_jmods"/* jdk/jmods
	run jvmdb jmods verify --json jdk
	assert_contains "$output" '"original"'
	expect 0 jvmdb jmods strip jdk
	[[ ! -e jdk/jmods ]]
	jvmdb jmods restore jdk
	same_jmods jdk/jmods "$tiny_jmods"
}

@test "a stamp that an editor saved still counts, and a damaged one is refused" {
	jvmdb jmods restore jdk
	upgrade
	sed -i '1s/^/\xef\xbb\xbf/; s/$/ \r\n/' jdk/jmods/.jvmdb-stamp
	expect 0 jvmdb jmods verify --json jdk
	assert_contains "$output" '"stale"'
	truncate -s 80 jdk/jmods/.jvmdb-stamp
	expect 125 jvmdb jlink --jdk jdk --add-modules java.base
	assert_contains "$stderr" ".jvmdb-stamp: damaged"
}

@test "a view replaces only a view" {
	mkdir mine
	echo data >mine/file
	expect 2 jvmdb jmods view jdk mine
	assert_contains "$stderr" "not empty, and not a view"
	expect 0 jvmdb jmods view --stored jdk view
	expect 0 jvmdb jmods view jdk view/
	same_jmods view/jmods "$tiny_jmods"
	cmp view/lib/modules jdk/lib/modules
	expect 2 jvmdb jmods strip view

	mv mine/file view/jmods/mine.jmod
	expect 2 jvmdb jmods view jdk view
	assert_equal "$(cat view/jmods/mine.jmod)" data
}

@test "wrap is idempotent and reversible, and the record does not see it" {
	before=$(snapshot jdk)
	expect 0 jvmdb jmods wrap jdk
	wrapped=$(snapshot jdk && stat -c '%i %y' jdk/bin/jlink)
	expect 0 jvmdb jmods wrap jdk
	assert_equal "$(snapshot jdk && stat -c '%i %y' jdk/bin/jlink)" "$wrapped"
	for options in '' --installed; do
		expect 0 jvmdb jmods restore ${options:+"$options"} -o out jdk
		jmod_cat out/tiny.tool.jmod bin/jlink | cmp - "$tiny_jmods/../tiny.tool/bin/jlink"
	done

	mv jdk "it's moved"
	ln -s "it's moved/bin/jlink" alternative
	# shellcheck disable=SC2016
	expect 0 ./alternative --add-modules java.base '$(a) b'
	# shellcheck disable=SC2016
	[[ $output == 'stock '*'-J-Djava.home='*' --add-modules java.base $(a) b' ]]
	mv "it's moved" jdk

	expect 0 jvmdb jmods unwrap jdk
	expect 0 jvmdb jmods unwrap jdk
	assert_equal "$(snapshot jdk)" "$before"
}

@test "a wrapper outlives jvmdb, and an upgraded launcher wins over the kept one" {
	cp -a "$JVMDB_PREFIX" "it's here"
	"./it's here/bin/jvmdb" jmods wrap jdk
	assert_contains "$(PATH=/usr/bin:/bin jdk/bin/jlink --version)" UseSerialGC
	rm -r "it's here"
	mkdir path
	ln -s "$(command -v readlink)" path
	assert_equal "$(PATH=$PWD/path jdk/bin/jlink --version)" "stock --version"

	rm jdk/bin/jlink
	printf '#!/bin/sh\necho upgraded\n' >jdk/bin/jlink
	chmod +x jdk/bin/jlink
	jvmdb jmods wrap jdk
	assert_equal "$(jdk/bin/jlink)" upgraded
	jvmdb jmods unwrap jdk
	assert_equal "$(jdk/bin/jlink)" upgraded
}

@test "jlink's exit code is passed on, and jvmdb's own failures exit 125" {
	fake_jlink 'exit 4'
	expect 4 jvmdb jlink --jdk host --target jdk --add-modules tiny.tool
	rm jdk/lib/libtool.so
	expect 125 jvmdb jlink --jdk host --target jdk --add-modules tiny.tool
	assert_contains "$stderr" "lib/libtool.so: missing"
	# That file is not java.base's.
	expect 4 jvmdb jlink --jdk host --target jdk --add-modules java.base
	expect 125 jvmdb jlink --jdk host --target jdk --add-modules java.base --bind-services
	expect 4 jvmdb jlink --jdk host --target jdk --installed --add-modules tiny.tool
	expect 125 jvmdb jpackage --jdk jdk --version
	assert_contains "$stderr" bin/jpackage
	assert_silent ls -A tmp
}

@test "a collector of the user's choosing is not overridden" {
	expect 0 jvmdb jlink --jdk jdk -J-XX:+UseG1GC --version
	assert_equal "$output" "stock -J-XX:+UseG1GC --version"
	JAVA_TOOL_OPTIONS=-XX:+UseG1GC expect 0 jvmdb jlink --jdk jdk --version
	assert_equal "$output" "stock --version"
}

@test "rebuilt jmods outlast neither a signal nor, for long, a kill" {
	# shellcheck disable=SC2016
	fake_jlink 'kill -$SIGNAL $PPID; [ $SIGNAL = KILL ] || exec sleep 20'
	SIGNAL=TERM expect 143 jvmdb jlink --jdk host --target jdk --add-modules java.base
	assert_silent ls -A tmp
	SIGNAL=KILL expect 137 jvmdb jlink --jdk host --target jdk --add-modules java.base
	[[ -n $(ls -A tmp) ]]
	expect 0 jvmdb jlink --jdk jdk --add-modules java.base
	assert_silent ls -A tmp
}

@test "--target links a big-endian JDK, and passes --endian" {
	tiny_jdk big --endian=big
	jvmdb jmods strip big
	expect 0 jvmdb jlink --jdk "$stock" --target big "${tiny_link[@]}" --add-modules tiny.tool \
		--output image --verbose
	assert_contains "$output" "tiny.tool jrt:/tiny.tool (jmod-less)"
	assert_equal "$(od -An -tx1 -N4 image/lib/modules)" " ca fe da da"
	diff -r image "$tiny_jmods/../image--endian=big"
}

@test "an @argfile may start with a byte order mark" {
	printf '\xef\xbb\xbf--add-modules java.base \r\n\r\n"@a b"\r\n' >arguments
	expect 0 jvmdb jlink --jdk jdk @arguments
	[[ $output == *'-J-Djava.home='*' --add-modules java.base @@a b' ]]
}

@test "nothing is rebuilt for a module path that has its own java.base" {
	rm jdk/lib/libjava.so
	expect 0 jvmdb jlink --jdk jdk -p "$tiny_jmods" --add-modules tiny.tool
	assert_lacks "$output" java.home
}

@test "missing jmods are filled in, but not from the record of an older JDK" {
	install -D "$tiny_jmods/java.base.jmod" jdk/jmods/java.base.jmod
	expect 0 jvmdb jmods restore jdk
	same_jmods jdk/jmods "$tiny_jmods"

	rm jdk/jmods/tiny.tool.jmod
	LC_ALL=C sed -i 's/Object\.java/Abject.java/' jdk/lib/modules
	expect 2 jvmdb jmods restore jdk
	assert_contains "$stderr" "module java.base changed"
}
