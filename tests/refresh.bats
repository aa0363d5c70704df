#!/usr/bin/env bats
# jvmdb refresh and status, under --root.

load helpers
load libraries
load jmods
load roots

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir -p r/{etc/jvmdb/conf.d,usr/share/{java,jvmdb/conf.d},opt/lib}
	make_jar r/usr/share/java/a.jar p/A.class
	make_jar r/opt/lib/b.jar p/B.class
	jdk=r/usr/lib/jvm/small
}

configure() {
	printf '%s\n' "$@" >r/etc/jvmdb/jvmdb.conf
}

drop_in() {
	printf '%s\n' "${@:2}" >"r/usr/share/jvmdb/conf.d/$1"
}

refresh() {
	expect 0 jvmdb refresh --root r "$@"
	assert_equal "$output$stderr" ""
}

snapshot() {
	find r ! -type d -printf '%p %i %T@\n' | sort
}

@test "status and --dry-run say what is stale and change nothing; a second refresh touches nothing" {
	before=$(snapshot)
	expect 1 jvmdb status --root r
	assert_equal "${lines[0]}" $'stale\tclassdb\t/usr/share/java\thas no database'
	expect 0 jvmdb refresh --root r --dry-run
	assert_contains "$output" "has no database"
	assert_equal "$(snapshot)" "$before"

	DPKG_ROOT=r jvmdb refresh
	before=$(snapshot)
	refresh
	assert_equal "$(snapshot)" "$before"
	expect 0 jvmdb status --root r --json
	assert_equal "$(jq -c '.findings | map(.state)' <<<"$output")" '["current"]'
	cp r/opt/lib/b.jar r/usr/share/java
	expect 1 jvmdb status --root r
	assert_contains "$output" "b.jar is new"
}

@test "a drop-in adds a directory, and can be masked, replaced and removed" {
	drop_in x.conf '[classdb]' 'directory = /opt/lib/'
	refresh
	jvmdb find --path r/opt/lib p.B
	assert_equal "$(cat r/var/lib/jvmdb/path)" $'/usr/share/java\n/opt/lib'
	ln -s /dev/null r/etc/jvmdb/conf.d/x.conf
	refresh
	assert_equal "$(ls -A r/opt/lib)" b.jar

	rm r/etc/jvmdb/conf.d/x.conf
	configure '[classdb]' 'directory =' 'directory = /opt/lib'
	refresh
	assert_equal "$(find r -name classes.db)" r/opt/lib/classes.db
}

@test "the off switch leaves all as it is, and --remove still undoes it" {
	before=$(snapshot)
	refresh
	configure '[jvmdb]' 'enabled = no'
	rm r/usr/share/java/classes.db
	refresh
	[[ ! -e r/usr/share/java/classes.db ]]
	jvmdb index r/usr/share/java
	refresh --remove
	rm r/etc/jvmdb/jvmdb.conf
	assert_equal "$(snapshot)" "$before"
}

@test "a file as any editor saves it, with a long line, reads the same" {
	long=/opt/$(printf 'x%.0s' {1..200})/'a b;c#d=e'
	mkdir -p "r$long"
	printf '\xef\xbb\xbf; comment\r\n\r\n  [classdb] \r\n\tdirectory=/opt/lib ; why # not\r\n   directory =  %s \r\n' \
		"$long" >r/etc/jvmdb/jvmdb.conf
	refresh
	[[ -f r/opt/lib/classes.db && -f r$long/classes.db ]]
}

@test "an error gives the file and the line" {
	while IFS='|' read -r section line cause; do
		configure '# comment' '' "$section" "$line"
		expect 2 jvmdb refresh --root r
		assert_contains "$stderr" "jvmdb.conf:$cause"
	done <<-'EOF'
		[classdb]|directory = lib|4: expected an absolute path
		[classdb]|directroy = /lib|4: [classdb] has no key 'directroy'
		[classdb]|directory /lib|4: expected [SECTION] or KEY = VALUE
		[classdb|directory = /lib|3: expected [SECTION]
		[jvmdb]|enabled = maybe|4: expected yes or no
		[cds]|time-limit = 0|4: expected seconds
		[application]|jar = /a.jar|4: an application needs a name
		|enabled = no|4: enabled comes before any [SECTION]
	EOF
	assert_equal "$(find r -name classes.db)" ""
}

@test "a bad drop-in fails the run, but neither stops the rest nor undoes anything" {
	drop_in x.conf '[classdb]' 'directory = /opt/lib'
	refresh
	drop_in x.conf '[classdb]' 'directory = /opt/lib' junk
	rm r/usr/share/java/classes.db
	expect 2 jvmdb refresh --root r
	assert_contains "$stderr" x.conf:3
	[[ -f r/opt/lib/classes.db && -f r/usr/share/java/classes.db ]]
}

@test "absolute links resolve inside the root, for reading and for writing" {
	mkdir -p host "r$PWD/host" r/var
	make_jar host/c.jar p/Host.class
	make_jar "r$PWD/host/c.jar" p/Inside.class
	make_jar host/only.jar p/OnlyHost.class
	ln -s "$PWD/host/c.jar" "$PWD/host/only.jar" r/usr/share/java
	ln -s ../../../../host/only.jar r/usr/share/java/climbs.jar
	ln -s "$PWD/host" r/opt/linked
	ln -s "$PWD/host" r/var/lib
	configure '[classdb]' 'directory = /opt/linked'
	refresh
	assert_equal "$(jvmdb list r/usr/share/java | cut -f1)" $'p.A\np.Inside'
	assert_equal "$(ls -A host)" $'c.jar\nonly.jar'
	[[ -f r$PWD/host/classes.db && -f r$PWD/host/jvmdb/ledger.db ]]
}

@test "under a root an application is pending, and nothing runs" {
	drop_in app.conf '[application app]' 'jar = /opt/lib/b.jar'
	refresh
	expect 1 jvmdb status --root r
	assert_contains "$output" $'pending\tcds\tapp\tunder a root'
}

@test "a database with gcj's bindings is not removed" {
	refresh
	gcj-dbtool -f r/usr/share/java/classes.db r/opt/lib/b.jar /b.so
	refresh --remove
	assert_contains "$(gcj-dbtool -l r/usr/share/java/classes.db)" /b.so
}

# bats test_tags=slow
@test "a record that is a package's, or cannot be read, is never overwritten" {
	small_jdk "$jdk"
	configure '[jmods]' 'strip = /usr/lib/jvm/*'
	echo precious >"$jdk/lib/jmod_resources"
	expect 2 jvmdb refresh --root r
	assert_contains "$stderr" "jmod_resources: damaged"

	for list in 'var/lib/dpkg/info/j.list|/usr/lib/jvm/small/lib/jmod_resources' \
		'var/lib/pacman/local/j-1/files|%FILES%\nusr/lib/jvm/small/lib/jmod_resources' \
		'lib/apk/db/installed|F:usr/lib/jvm/small/lib\nR:modules\nR:jmod_resources' 'var/lib/rpm/rpmdb.sqlite|'; do
		printf '%b\n' "${list#*|}" | install -D /dev/stdin "r/${list%|*}"
		refresh
		rm "r/${list%|*}"
	done
	assert_equal "$(cat "$jdk/lib/jmod_resources")" precious
	[[ -f $jdk/jmods/java.base.jmod ]]
}

@test "stripping is opt-in and reversible, and a record that is the only way back stays" {
	small_jdk "$jdk"
	ln -s /usr/lib/jvm/small r/usr/lib/jvm/default-java
	size=$(cat "$jdk"/jmods/* | wc -c)
	refresh
	[[ -f $jdk/lib/jmod_resources && -f $jdk/jmods/java.base.jmod ]]
	configure '[jmods]' 'strip = /usr/lib/jvm/default-java'
	refresh
	[[ ! -e $jdk/jmods ]]
	assert_equal "$(jvmdb status --root r --json | jq .saved_bytes)" \
		"$((size - $(stat -c %s "$jdk/lib/jmod_resources")))"

	mv "$jdk/lib/libjava.so" .
	expect 2 jvmdb refresh --root r --remove
	[[ -f $jdk/lib/jmod_resources ]]
	mv libjava.so "$jdk/lib"
	configure
	refresh
	diff -r "$jdk/jmods" "$BATS_SUITE_TMPDIR/small-jdk-/jmods"
}

# bats test_tags=slow
@test "restored jmods are retired when the JDK changes, and removed with it" {
	small_jdk "$jdk"
	refresh
	jvmdb jmods strip "$jdk"
	jvmdb jmods restore --stored "$jdk"
	cp -a "$jdk/jmods" restored
	echo >>"$jdk/lib/server/libjvm.so"
	expect 1 jvmdb status --root r
	assert_contains "$output" "restored jmods are of an older JDK"
	refresh
	[[ ! -e $jdk/jmods ]]

	find "$jdk" ! -type d ! -name jmod_resources -delete
	find "$jdk" -type d -empty -delete
	mv restored "$jdk/jmods"
	refresh
	[[ ! -e $jdk ]]
}

# A JDK whose java says who runs it, and then hangs.
spy_on_dump() {
	small_jdk system-files/usr/lib/jvm/small
	copy_product system-files
	rm -r system-files/usr/lib/jvm/small/jmods
	cc -x c -o system-files/usr/lib/jvm/small/bin/java - <<-'EOF'
		#include <stdio.h>
		#include <stdlib.h>
		int main(void) { return system("{ id -u; env; } >/tmp/spied; exec sleep 4242"); }
	EOF
	in_system cp -a system-files/usr r/etc r/opt /
}

# bats test_tags=slow
@test "a dump has no privileges, none of the caller's environment, and a time limit" {
	start_system
	configure '[cds]' 'time-limit = 2' '[application app]' 'class-path = /opt/lib/b.jar' \
		'jdk = /usr/lib/jvm/small'
	spy_on_dump
	expect 2 in_system env JAVA_TOOL_OPTIONS=-Dsecret jvmdb refresh
	assert_contains "$stderr" "the dump took over 2 s"
	assert_equal "$(in_system head -n 1 /tmp/spied)" 65520
	assert_lacks "$(in_system cat /tmp/spied)" secret
	run -1 pgrep -u 65520 -r R,S
	assert_equal "$(in_system ls -A /var/cache/jvmdb)" ""

	in_system rm /usr/lib/jvm/small/lib/jvm.cfg
	expect 0 in_system jvmdb refresh
	expect 1 in_system jvmdb status
	assert_contains "$output" "not configured yet"
}

teardown() {
	stop_system
}

@test "racing refreshes lose nothing, and status never sees a partial file" {
	tiny_jdk "$jdk"
	configure '[classdb]' 'directory = /opt/lib' '[jmods]' 'strip = /usr/lib/jvm/*'
	pids=()
	for n in {1..6}; do
		(make_jar "$n.jar" "p/N$n.class" && mv "$n.jar" r/opt/lib && jvmdb refresh --root r) &
		pids+=($!)
		run --separate-stderr jvmdb status --root r
		assert_lacks "$stderr" damaged
	done
	for pid in "${pids[@]}"; do
		wait "$pid"
	done
	expect 0 jvmdb status --root r
	assert_equal "$(jvmdb find --path r/opt/lib 'p.N*' | wc -l)" 6
	[[ ! -e $jdk/jmods ]]
	jvmdb jmods restore -o out "$jdk"
	same_jmods out "$tiny_jmods"
}
