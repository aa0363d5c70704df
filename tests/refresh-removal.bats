#!/usr/bin/env bats
# refresh removes only what it made, and only on evidence.
# shellcheck disable=SC2154

load helpers
load libraries
load jmods
load debs

setup() {
	need_command dpkg-deb
	cd "$BATS_TEST_TMPDIR" || return
	mkdir -p root/etc/jvmdb
	jdk=root/$home
}

configure() {
	printf '%s\n' "$@" >root/etc/jvmdb/jvmdb.conf
}

refresh() {
	expect 0 jvmdb refresh --root root "$@"
	assert_equal "$output$stderr" ""
}

install_split_jdk() {
	tiny_jdk "jre/$home"
	split_jdk
	make_deb jre
	make_deb jdk
	root_dpkg --install jre.deb jdk.deb
}

has_jmods() {
	rm -rf out
	expect 0 jvmdb jmods restore --root root -o out "$jdk"
	same_jmods out "$tiny_jmods"
}

away_for_one_run() {
	for part in "$jdk"/{lib/modules,bin/jlink,bin,lib/server,lib} "$jdk" root/var/lib/dpkg; do
		[[ -e $part ]] || continue
		mv "$part" away
		run jvmdb refresh --root root
		mv -T away "$part"
		refresh
		[[ ! -e $jdk/jmods ]]
		has_jmods
	done
}

@test "the only record outlives any part of a stripped JDK being away, with no package manager" {
	tiny_jdk "$jdk"
	configure '[jmods]' 'strip = /usr/lib/jvm/*' 'wrap = /usr/lib/jvm/*'
	refresh
	away_for_one_run
	mv "$jdk/lib/modules" .
	expect 1 jvmdb status --root root
	assert_contains "$output" $'pending\tjmods\t/usr/lib/jvm/tiny\tits lib/modules is missing'
	refresh --remove
	[[ -f $jdk/lib/jmod_resources ]]
}

@test "so it does under dpkg, even if the package has lost its list" {
	install_split_jdk
	configure '[jmods]' 'strip = /usr/lib/jvm/*' 'wrap = /usr/lib/jvm/*'
	refresh
	rm root/var/lib/dpkg/info/jdk.list
	refresh
	has_jmods
	root_dpkg --install jdk.deb
	refresh
	away_for_one_run
}

@test "so it does under rpm, for a JDK that was stripped by hand" {
	tiny_jdk "$jdk"
	install -D /dev/null root/var/lib/rpm/rpmdb.sqlite
	refresh
	jvmdb jmods strip "$jdk"
	refresh
	away_for_one_run
}

@test "the record goes with the package that had the jmods, and is no saving meanwhile" {
	install_split_jdk
	for line in '' 'strip = /usr/lib/jvm/*'; do
		configure '[jmods]' "$line" 'wrap = /usr/lib/jvm/*'
		root_dpkg --install jdk.deb
		refresh
		root_dpkg --purge jdk
		expect 1 jvmdb status --root root --json
		assert_equal "$(jq .saved_bytes <<<"$output")" 0
		refresh
		assert_equal "$(cd root && find usr etc/tiny | sort)" "$(cd jre && find usr etc/tiny | sort)"
		[[ ! -e root/var/lib/jvmdb ]]
	done
}

@test "so does one that an earlier release entered, and one under rpm" {
	need_command sqlite3
	install_split_jdk
	refresh
	sqlite3 root/var/lib/jvmdb/ledger.db "UPDATE deed SET note = ''"
	"$JVMDB_BUILD/tests/programs/reseal" root/var/lib/jvmdb/ledger.db
	root_dpkg --purge jdk
	refresh
	[[ ! -e $jdk/lib/jmod_resources ]]

	root_dpkg --install jdk.deb
	rm -r root/var/lib/dpkg
	install -D /dev/null root/var/lib/rpm/rpmdb.sqlite
	refresh
	rm -r "$jdk"/{jmods,bin/jlink}
	refresh
	[[ ! -e $jdk/lib/jmod_resources ]]
}

@test "a changed file does not keep the jmods from coming back when jvmdb is removed" {
	install_split_jdk
	configure '[jmods]' 'strip = /usr/lib/jvm/*'
	refresh
	echo more >>"$jdk/bin/jlink"
	configure
	expect 2 jvmdb refresh --root root
	assert_contains "$stderr" "$home: its jmods are not restored; reinstall it"
	expect 0 jvmdb refresh --root root --remove
	assert_contains "$stderr" "bin/jlink: changed since"
	assert_contains "$stderr" "are not the original files; reinstall it"
	unzip -qp "$jdk"/jmods/tiny.tool.jmod bin/jlink 2>unzip.log | cmp - "$jdk/bin/jlink"
	root_dpkg --purge jdk jre
	[[ ! -e $jdk && ! -e root/var/lib/jvmdb ]]
}

@test "where no package has the originals, the record then stays too" {
	tiny_jdk "$jdk"
	configure '[jmods]' 'strip = /usr/lib/jvm/*'
	refresh
	mv "$jdk/lib/server" away
	expect 2 jvmdb refresh --root root --remove
	assert_contains "$stderr" "so its record stays"
	[[ -f $jdk/jmods/java.base.jmod ]]
	mv away "$jdk/lib/server"
	refresh --remove
	same_jmods "$jdk/jmods" "$tiny_jmods"
	[[ ! -e $jdk/lib/jmod_resources ]]
}

@test "a record that refresh did not make stays" {
	install_split_jdk
	jvmdb jmods record --root root "$jdk"
	refresh
	refresh --remove
	[[ -f $jdk/lib/jmod_resources ]]
}

@test "jmods of another build than the image are neither recorded nor stripped" {
	need_command zip
	load roots
	small_jdk "$jdk"
	version=$(sed -n 's/^JAVA_VERSION="\(.*\)"/\1/p' "$jdk/release")
	mkdir -p classes/java/lang
	# shellcheck disable=SC2094 # The first is an entry of the jmod.
	jmod_cat "$jdk/jmods/java.base.jmod" classes/java/lang/VersionProps.class |
		LC_ALL=C sed "s/$version/9${version:1}/g" >classes/java/lang/VersionProps.class
	rezip "$jdk/jmods/java.base.jmod" classes/java/lang/VersionProps.class
	configure '[jmods]' 'strip = /usr/lib/jvm/*'
	refresh
	[[ -f $jdk/jmods/java.base.jmod && ! -e $jdk/lib/jmod_resources ]]
	expect 1 jvmdb status --root root
	assert_contains "$output" "not yet of one build"
}

@test "an administrator's directory stays, empty or not, configured or not" {
	mkdir -p root/opt/{site/ext,made} root/usr/share/java root/var/lib/dpkg/info
	touch root/var/lib/dpkg/status
	make_jar root/opt/made/a.jar p/A.class
	jvmdb index root/opt/made
	configure '[classdb]' 'directory = /opt/site/ext' 'directory = /opt/made'
	for _ in 1 2 3; do
		refresh
		[[ -f root/opt/site/ext/classes.db && -f root/usr/share/java/classes.db ]]
	done
	configure
	refresh
	refresh --remove
	assert_equal "$(cd root && find opt usr | sort | xargs)" \
		'opt opt/made opt/made/a.jar opt/made/classes.db opt/site opt/site/ext usr usr/share usr/share/java'
}

@test "a package's directory goes after it, unless the administrator has named it" {
	mkdir -p lib/usr/share/java lib/opt/site/ext
	make_jar lib/usr/share/java/a.jar p/A.class
	cp lib/usr/share/java/a.jar lib/opt/site/ext
	make_deb lib
	root_dpkg --install lib.deb
	configure '[classdb]' 'directory = /opt/site/ext'
	refresh
	root_dpkg --purge lib
	refresh
	[[ ! -e root/usr/share/java && -d root/opt/site/ext ]]
}
