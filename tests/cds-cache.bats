#!/usr/bin/env bats
# The cache of `jvmdb java`, when things go wrong. Every run must still be correct.

load helpers
load cds

@test "sixteen first runs at once are all correct, and make one archive" {
	"$jdk/bin/java" -cp "$both" Foo >plain
	crowd() {
		local pids=() i
		for i in {1..16}; do
			jvmdb java "-Xlog:class+load:file=log$i:none:filecount=0" -cp "$both" Foo >"out$i" 2>&1 &
			pids+=($!)
		done
		for i in {1..16}; do
			wait "${pids[i - 1]}"
			cmp plain "out$i"
		done
		jvmdb cds wait
	}
	crowd
	assert_equal "$(cache_files cache | grep -vc '\.jars$')" 4

	mkdir moved
	mv dir1 dir2 moved
	cd moved
	"$jdk/bin/java" -cp "$both" Foo >plain
	crowd
	assert_equal "$(cat log* | grep -c '^Foo source: shared')" 16
	assert_equal "$(archives | wc -l)" 1
}

@test "a damaged archive or record is not used, and is replaced" {
	prepare -cp "$both" Foo
	archive=$(archives)
	cp -p "$archive" good.jsa
	cp -p "$archive.jvmdb" good.jvmdb
	unused() {
		JVMDB_CDS_LIMIT=0 launch -cp "$both" Foo
		assert_not_shared Foo
		cp -f good.jsa "$archive"
		cp good.jvmdb "$archive.jvmdb"
	}
	chmod u+w "$archive"
	truncate -s 3M "$archive"
	unused
	overwrite "$archive.jvmdb" 9000 damage
	unused
	rm "$archive.jvmdb"
	unused
	launch -cp "$both" Foo
	assert_shared Foo

	touch -r "$archive" stamp
	chmod u+w "$archive"
	dd if=/dev/zero of="$archive" bs=4096 seek=200 count=100 conv=notrunc status=none
	touch -r stamp "$archive"
	prepare -cp "$both" Foo
	assert_not_shared Foo
	launch -cp "$both" Foo
	assert_shared Foo
}

@test "an archive that others could have written is not used" {
	prepare -cp "$both" Foo
	export JVMDB_CDS_LIMIT=0
	for path in "$(archives)" "$(archives).jvmdb" cache/jvmdb cache .; do
		# A directory may be written by a group that has nobody else.
		((EUID != 0)) || chgrp 4242 "$path"
		for who in g o; do
			[[ $who == o || -f $path || $EUID == 0 ]] || continue
			chmod "$who+w" "$path"
			logged jvmdb java -- -cp "$both" Foo
			assert_not_shared Foo
			chmod "$who-w" "$path"
		done
	done
	chmod 1777 cache
	launch -cp "$both" Foo
	assert_shared Foo
	chmod 1777 cache/jvmdb
	expect 2 jvmdb cds list
	assert_contains "$stderr" "others can write it"
}

@test "root neither uses nor makes a cache in another user's directory" {
	((EUID == 0)) || skip "needs root, to give a directory away"
	mkdir home
	chown 65534 home
	unset XDG_CACHE_HOME
	HOME=$PWD/home launch -cp "$both" Foo
	assert_silent ls -A home
}

@test "with no HOME, or a read-only or full cache, the program just runs" {
	expect 0 env -u HOME -u XDG_CACHE_HOME jvmdb java -cp "$both" Foo
	assert_equal "$stderr" ""
	HOME=$PWD/nonexistent XDG_CACHE_HOME='' launch -cp "$both" Foo
	[[ ! -e nonexistent ]]

	mkdir -p cache/jvmdb
	chmod 555 cache/jvmdb
	for mode in auto dynamic; do
		export JVMDB_CDS=$mode
		expect 0 unprivileged jvmdb java -cp "$both" Foo
		assert_equal "${lines[0]}$stderr" "value one"
		XDG_CACHE_HOME=$PWD/full expect 0 prlimit --fsize=100000 jvmdb java -cp "$both" Foo
		assert_equal "${lines[0]}$stderr" "value one"
	done
	assert_silent cache_files cache full
}

@test "the system's cache serves a user who has none, and the same jars in another place" {
	expect 0 jvmdb cds dump --system -- -cp "$both" Foo
	touch dir1/Foo.jar
	expect 0 unprivileged env -u HOME -u XDG_CACHE_HOME jvmdb java -Xlog:class+load::none -cp "$both" Foo
	assert_contains "$output" "Foo source: shared objects file"

	cp dir1/Foo.jar dir2/Bar.jar .
	launch -cp Foo.jar:Bar.jar Foo
	assert_shared Foo
	assert_equal "$(jvmdb cds list --json | jq -r '.[].file' | xargs dirname)" "$PWD/system"
	expect 0 jvmdb cds clean --system
	assert_equal "$(ls -A system)" CACHEDIR.TAG
}

@test "a dump that fails is not tried again at each start" {
	wrapped_jdk <<'EOF'
if [[ $1 == @* ]] && grep -q Xshare:dump "${1#@}"; then
	echo >>"$here/dumps"
	echo "no room"
	exit 1
fi
exec "$real" "$@"
EOF
	counts=()
	for age in now now '2 days ago'; do
		find cache -name '*.failed' -exec touch -d "$age" {} + 2>/dev/null || :
		launch -cp "$both" Foo
		jvmdb cds wait
		counts+=("$(wc -l <dumps)")
	done
	((counts[0] > 0 && counts[1] == counts[0] && counts[2] == 2 * counts[0]))
	assert_contains "$(jvmdb cds list --json | jq -r '.[] | .kind, .cause')" $'failed\nFoo: the dump failed'
	assert_contains "$(jvmdb cds list)" "no room"
}

# bats test_tags=slow
@test "the cache is bounded, drops what was used longest ago, and can be emptied" {
	prepare -cp "$both" Foo
	first=$(archives)
	export JVMDB_CDS_LIMIT=$(($(stat -c %s "$first") * 11 / 4096))K
	prepare -XX:+UseSerialGC -cp "$both" Foo
	second=$(archives | grep -vF "$first")
	touch -d '2 hours ago' "$first.jvmdb"
	touch -d '1 hour ago' "$second.jvmdb"
	launch -cp "$both" Foo
	prepare -XX:+UseParallelGC -cp "$both" Foo
	assert_equal "$(archives | wc -l)" 2
	[[ -f $first && ! -e $second && ! -e $second.jvmdb ]]

	touch cache/jvmdb/{notes.jsa,.dump.lock}
	mkdir cache/jvmdb/.dump.tmp-killed
	expect 0 jvmdb cds clean
	assert_equal "$(cache_files cache)" cache/jvmdb/notes.jsa
	[[ ! -e cache/jvmdb/.dump.tmp-killed ]]
	assert_equal "$(jvmdb cds list --json | jq length)" 0
}

# bats test_tags=slow
@test "fresh directories add nothing to the cache, and a program's many builds push out only each other" {
	prepare -cp "$both" Foo
	first=$(archives)
	for place in 1 2 3; do
		mkdir "$place"
		cp dir?/*.jar "$place"
	done
	sleep 3
	for place in 1 2 3; do
		prepare -cp "$place/Foo.jar:$place/Bar.jar" Foo
		assert_shared Foo
		counts+=("$(cache_files cache | wc -l)")
	done
	assert_equal "${counts[*]}" "5 5 5"

	for build in {1..5}; do
		pack m.jar one "Build: $build" m/Main.class
		prepare -cp m.jar m.Main
	done
	launch -cp m.jar m.Main
	assert_shared m.Main
	assert_equal "$(archives | wc -l)" 5
	[[ -f $first ]]
}

# bats test_tags=slow
@test "an archive of unknown layout serves plain java where it was made, and goes in no cache" {
	# This java writes its archives with another format number and header CRC, and reads them so too.
	wrapped_jdk <<'EOF'
[[ $1 != @* ]] || eval "set -- $(tr '\n' ' ' <"${1#@}")"
words=()
for word; do
	if [[ $word == -XX:SharedArchiveFile=* ]]; then
		archive=${word#*=}
		if [[ $* != *Xshare:dump* ]]; then
			cp "$archive" "$here/decoded.jsa"
			dd if="$here/format" of="$here/decoded.jsa" bs=1 seek=4 conv=notrunc status=none
			word=-XX:SharedArchiveFile=$here/decoded.jsa
		fi
	fi
	words+=("$word")
done
"$real" "${words[@]}" || exit
if [[ $* == *Xshare:dump* ]]; then
	chmod u+w "$archive"
	dd if="$archive" of="$here/format" bs=1 skip=4 count=5 status=none
	printf nonec | dd of="$archive" bs=1 seek=4 conv=notrunc status=none
fi
EOF
	expect 0 jvmdb cds dump -o app.jsa -- -cp "$both" Foo
	expect 0 jvmdb cds check app.jsa -- -cp "$both" Foo
	assert_contains "$(jvmdb cds info app.jsa)" $'format\t99'
	launch -cp "$both" Foo
	jvmdb cds wait
	assert_silent archives
	assert_contains "$(jvmdb cds list)" "cannot be made safe from a change of their jars"
	cp dir1/Foo.jar dir2/Bar.jar .

	expect 1 jvmdb cds check app.jsa -- -cp Foo.jar:Bar.jar Foo
	assert_contains "$stderr" "format 99 cannot be rebound"
	cp app.jsa before.jsa
	expect 2 jvmdb cds rebind app.jsa -cp Foo.jar:Bar.jar
	assert_contains "$stderr" "does not know the layout"
	cmp app.jsa before.jsa
}

@test "a limit may have a fraction, and one that is not understood is named and makes nothing" {
	JVMDB_CDS_LIMIT=1,5G expect 0 jvmdb java -cp "$both" Foo
	assert_contains "$stderr" "JVMDB_CDS_LIMIT: expected a size such as 500M or 1.5G, not '1,5G'"
	JVMDB_CDS_LIMIT=lots expect 2 jvmdb cds dump --cache -- -cp "$both" Foo
	jvmdb cds wait
	expect 0 jvmdb cds list
	assert_equal "$output" ""

	export JVMDB_CDS_LIMIT=1.5G
	prepare -cp "$both" Foo
	launch -cp "$both" Foo
	assert_shared Foo
}

# bats test_tags=slow
@test "a dump copies no jar, whatever its path, and no file outgrows the limit" {
	mkdir 'my app'
	mv dir1/Foo.jar dir2/Bar.jar 'my app'
	head -c 60M /dev/zero >blob
	zip -q0m 'my app/Bar.jar' blob
	wrapped_jdk <<'EOF'
"$real" "$@"
status=$?
[[ $1 != @* ]] || du -sk --apparent-size "$here/cache" | cut -f1 >>"$here/sizes"
exit $status
EOF
	export JVMDB_CDS_LIMIT=30M
	prepare -cp 'my app/*' Foo
	launch -cp 'my app/*' Foo
	assert_shared Foo Bar
	(($(sort -n sizes | tail -n 1) < 30 << 10))

	jvmdb cds clean
	rm sizes
	JVMDB_CDS_LIMIT=2M launch -cp 'my app/*' Foo
	jvmdb cds wait
	(($(sort -n sizes | tail -n 1) < 3 << 10))
	assert_silent archives
}

@test "at a warm start jvmdb reads no jar, until one is written" {
	need_command strace
	[[ -z ${JVMDB_SANITIZED:-} ]] || export ASAN_OPTIONS=detect_leaks=0
	prepare -cp "$both" Foo
	remembers() {
		jvmdb java -cp "$both" Foo && compgen -G 'cache/jvmdb/*.jars'
	}
	# Only a file that has not changed for some seconds is remembered.
	touch -r dir2/Bar.jar stamp
	sleep 3
	remembers
	expect 0 strace -ff -o trace -e trace=openat,open jvmdb java --dry-run -cp "$both" Foo
	helper=$(grep -l '\.jsa\.jvmdb' trace.*)
	assert_lacks "$(<"$helper")" Bar.jar

	overwrite dir2/Bar.jar "$(grep -abo one dir2/Bar.jar | head -n 1 | cut -d: -f1)" two
	touch -r stamp dir2/Bar.jar
	prepare -cp "$both" Foo
	launch -cp "$both" Foo
	assert_contains "$output" "value two"
	assert_shared Foo
}

# swapped_in_dump JAR: the dump alone sees that in place of dir2/Bar.jar, which has its size.
swapped_in_dump() {
	assert_equal "$(stat -c %s "$1")" "$(stat -c %s dir2/Bar.jar)"
	install -D "$1" other/Bar.jar
	wrapped_jdk <<'EOF'
[[ $1 == @* ]] && grep -q Xshare:dump "${1#@}" || exec "$real" "$@"
mv "$here/dir2" "$here/away" && mv "$here/other" "$here/dir2"
"$real" "$@"
mv "$here/dir2" "$here/other" && mv "$here/away" "$here/dir2"
EOF
	launch -cp "$both" Foo
	jvmdb cds wait
}

@test "a directory that is swapped during the dump, and back, gives the archive no class" {
	pack new.jar two '' Bar.class
	swapped_in_dump new.jar
	launch -cp "$both" Foo
	assert_shared Foo
	assert_not_shared Bar
}

@test "nor does it give the archive a manifest" {
	pack dir2/Bar.jar one 'Implementation-Version: 1' Bar.class
	pack new.jar one 'Implementation-Version: 2' Bar.class
	swapped_in_dump new.jar
	assert_silent archives
}
