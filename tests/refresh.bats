#!/usr/bin/env bats
# jvmdb refresh and status, under --root.
# shellcheck disable=SC2154

load helpers
load libraries
load jmods
load roots
load refresh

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
		[jmod]|strip = /opt/jdk|4: there is no section [jmod]
		[classdb]|directory /lib|4: expected [SECTION] or KEY = VALUE
		[classdb|directory = /lib|3: expected [SECTION]
		[jvmdb]|enabled = maybe|4: expected yes or no
		[cds]|time-limit = 0|4: expected seconds
		[cds]|cache-limit = 1,5G|4: expected a size
		[application]|jar = /a.jar|4: an application needs a name
		|enabled = no|4: enabled comes before any [SECTION]
	EOF
	assert_silent find r -name classes.db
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

# bats test_tags=slow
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

@test "a bad drop-in keeps its own directories on the search path, and holds up nobody else's" {
	mkdir r/opt/new
	drop_in x.conf '[classdb]' 'directory = /opt/lib'
	refresh
	drop_in x.conf '[classdb]' 'directory = /opt/lib' junk
	drop_in y.conf '[classdb]' 'directory = /opt/new'
	expect 2 jvmdb refresh --root r
	assert_equal "$(cat r/var/lib/jvmdb/path)" $'/usr/share/java\n/opt/new\n/opt/lib'
}

@test "lines and names of any length are read whole" {
	name=$(printf 'application%.0s' {1..30})
	configure "[application $name]" "class-path = $(printf '/usr/share/java/library-%s.jar:' {1..400})" \
		"[application $name-2]" 'jar = /a.jar'
	expect 1 jvmdb status --root r --json
	assert_equal "$(jq -r '.findings[] | select(.job == "cds") | .subject' <<<"$output")" "$name"$'\n'"$name-2"
}

@test "refreshes at once succeed, also where there is nothing to do" {
	rm -r r/usr/share/java
	for _ in {1..25}; do
		for _ in 1 2 3 4; do
			{ jvmdb refresh --root r || echo "exit $?"; } >>said 2>&1 &
		done
		wait
	done
	[[ ! -s said ]] || fail "$(cat said)"
	[[ ! -e r/var/lib/jvmdb ]]
}

@test "refresh draws no progress bar, even on a terminal" {
	need_command script
	small_jdk "$jdk"
	expect 0 script -qec 'taskset -c 0 jvmdb refresh --root r' /dev/null
	assert_equal "$output" ""
	[[ -f $jdk/lib/jmod_resources ]]
}

@test "openSUSE's directories are looked after" {
	mkdir -p r/usr/lib64/java
	cp r/opt/lib/b.jar r/usr/lib64/java
	tiny_jdk r/usr/lib64/jvm/tiny
	refresh
	[[ -f r/usr/lib64/java/classes.db && -f r/usr/lib64/jvm/tiny/lib/jmod_resources ]]
}

@test "a JDK that is too new is passed over, named by status, and rid of an older one's record" {
	tiny_jdk "$jdk"
	refresh
	overwrite "$jdk/lib/modules" 4 '\2'
	configure '[jmods]' 'strip = /usr/lib/jvm/*' 'wrap = /usr/lib/jvm/*'
	refresh
	same_jmods "$jdk/jmods" "$tiny_jmods"
	[[ ! -e $jdk/lib/jmod_resources && ! -e $jdk/bin/.jlink.stock ]]
	expect 0 jvmdb status --root r
	assert_contains "$output" $'skipped\tjmods\t/usr/lib/jvm/small\tthe module image has version 1.2'
}

@test "status counts what jvmdb costs" {
	tiny_jdk "$jdk"
	refresh
	expect 0 jvmdb status --root r --json
	assert_equal "$(jq -c '[.saved_bytes, .cost_bytes]' <<<"$output")" \
		"[0,$(cat r/usr/share/java/classes.db "$jdk/lib/jmod_resources" | wc -c)]"
	cost=$(jq .cost_bytes <<<"$output" | LC_ALL=C awk '{ printf "%.1f", $1 / 1e6 }')
	expect 0 jvmdb status --root r
	assert_contains "${lines[-1]}" "Stripped jmods save 0.0 MB. jvmdb's other files cost $cost MB"
}

@test "root leaves alone whatever another user can change" {
	((EUID == 0)) || missing root
	for change in 'chown 4242 r/home' 'chown 4242 r/home/jdk/lib' 'chmod g+w r/home/jdk/jmods' \
		'chmod 1777 r/home/jdk/bin' 'chmod o+w r/home'; do
		rm -rf r/home r/usr/lib
		tiny_jdk r/home/jdk
		mkdir -p r/usr/lib/jvm
		ln -s /home/jdk r/usr/lib/jvm/theirs
		$change
		configure '[jmods]' 'strip = /usr/lib/jvm/theirs' 'wrap = /usr/lib/jvm/theirs'
		before=$(find r/home -printf '%p %T@\n')
		refresh
		assert_equal "$change: $(find r/home -printf '%p %T@\n')" "$change: $before"
		expect 0 jvmdb status --root r
		assert_contains "$output" $'skipped\tjmods\t/home/jdk\tanother user can change it'
	done

	configure '[classdb]' 'directory = /opt/lib'
	refresh
	chown 4242 r/opt/lib
	rm r/opt/lib/b.jar
	before=$(find r/opt -printf '%p %T@\n')
	expect 0 jvmdb refresh --root r
	assert_contains "$stderr" "/opt/lib: another user can change it"
	refresh --remove
	assert_equal "$(find r/opt -printf '%p %T@\n')" "$before"
}
