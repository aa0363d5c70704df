# What the CDS suites share. A test starts in a directory with dir1/Foo.jar and dir2/Bar.jar, an
# empty cache, and JAVA_HOME set to $jdk, whose feature version is $version.
# shellcheck shell=bash

export both=dir1/Foo.jar:dir2/Bar.jar

# pack JAR FROM MANIFEST CLASS-FILE...: uncompressed, so that classes of one size give jars of one size.
pack() {
	local jar from=$fixtures/$2 manifest=$3 staging
	jar=$(realpath -m "$1")
	staging=$(mktemp -d "$BATS_FILE_TMPDIR/pack.XXXXXX")
	shift 3
	mkdir -p "$staging/META-INF" "${jar%/*}"
	printf 'Manifest-Version: 1.0\n%b\n' "$manifest" | sed -E 's/(.{70})(.)/\1\n \2/g' >"$staging/META-INF/MANIFEST.MF"
	(cd "$from" && cp --parents "$@" "$staging")
	rm -f "$jar"
	(cd "$staging" && zip -q0X "$jar" META-INF/MANIFEST.MF "$@")
}

# swap JAR CLASS-FILE...: gives it the classes that say "two", and keeps its size and mtime.
swap() {
	local jar=$1 before
	shift
	before=$(stat -c '%s %y' "$jar")
	pack swapped.jar two '' "$@"
	touch -r "$jar" swapped.jar
	cp -p swapped.jar "$jar"
	assert_equal "$(stat -c '%s %y' "$jar")" "$before"
}

setup_file() {
	have_command zip jq || return 0
	export fixtures=$BATS_RUN_TMPDIR/cds-fixtures
	[[ ! -d $fixtures ]] || return 0
	local home sources=$BATS_TEST_DIRNAME/programs/cds class
	home=$(test_jdks | head -n 1)
	[[ -n $home ]] || return 0
	printf 'class C%d {}\n' {1..300} >"$fixtures.java"
	"$home/bin/javac" --release 11 -nowarn -d "$fixtures/one" "$sources"/*.java "$sources"/m/*.java "$fixtures.java"
	cp -r "$fixtures/one" "$fixtures/two"
	for class in Bar Plugin m/Main; do
		LC_ALL=C sed -i s/one/two/ "$fixtures/two/$class.class"
	done
	for home in $(test_jdks); do
		echo "$(jdk_version "$home") $home"
	done >"$fixtures/jdks"
}

# enter NAME VERSION JDK: starts afresh.
enter() {
	version=$2 jdk=$3
	echo "on $jdk"
	mkdir -m 755 "$BATS_TEST_TMPDIR/$1"
	cd "$BATS_TEST_TMPDIR/$1" || return
	export JAVA_HOME=$jdk XDG_CACHE_HOME=$PWD/cache JVMDB_SYSTEM_CACHE=$PWD/system
	unset CLASSPATH JVMDB_CDS JVMDB_JDK JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
	pack dir1/Foo.jar one 'Main-Class: Foo' Foo.class
	pack dir2/Bar.jar one '' Bar.class
}

# The usual JDK is the oldest that has a base archive.
setup() {
	local number home
	need_command zip jq
	[[ -d $fixtures ]] || missing "a JDK"
	umask 022
	while read -r number home; do
		if [[ -f $home/lib/server/classes.jsa ]]; then
			enter usual "$number" "$home"
			return
		fi
	done < <(sort -n "$fixtures/jdks")
	missing "a JDK with a base archive"
}

teardown() {
	[[ -z ${pid:-} ]] || kill -KILL "$pid" 2>/dev/null || :
	jvmdb cds wait 2>/dev/null || :
	# Copies of JDKs would add up.
	rm -rf "${BATS_TEST_TMPDIR:?}"/* 2>/dev/null || :
}

# on_jdks LIST OLDEST FUNCTION [ARG...]: runs it, side by side, with each JDK of the list but the
# usual one, from version OLDEST. A JDK that is tried by itself has to stand for the others too.
on_jdks() {
	local list=$1 oldest=$2 number home pids=() i failed=0
	shift 2
	while read -r number home; do
		[[ ($home != "$jdk" || -n ${JVMDB_TEST_ONLY_JDK:-}) && $number -ge $oldest ]] || continue
		(
			enter "other${#pids[@]}" "$number" "$home"
			"$@"
			jvmdb cds wait
		) </dev/null >"log${#pids[@]}" 2>&1 &
		pids+=($!)
	done <<<"$list"
	((${#pids[@]} > 0)) || missing "another JDK of version $oldest or later, in JVMDB_TEST_JDKS"
	for i in "${!pids[@]}"; do
		wait "${pids[i]}" || { failed=1 && cat "log$i"; }
	done
	return "$failed"
}

on_other_jdks() {
	on_jdks "$(<"$fixtures/jdks")" "$@"
}

# The same, with one JDK of each version.
on_other_releases() {
	on_jdks "$(sort -unk1,1 "$fixtures/jdks" | awk -v usual="$version" -v oldest="$1" \
		'($1 != usual || ENVIRON["JVMDB_TEST_ONLY_JDK"]) && $1 >= oldest' | sampled 1)" "$@"
}

# Only on 25 does an AOT cache follow its jars, and so serve `jvmdb java`.
on_movable_aot() {
	on_jdks "$(grep '^25 ' "$fixtures/jdks" | sampled 1)" 25 "$@"
}

# logged JAVA... -- ARG...: runs it, which must succeed, with the classes that it loads in ./loaded.
logged() {
	local java=()
	while [[ $1 != -- ]]; do
		java+=("$1")
		shift
	done
	rm -f loaded
	expect 0 "${java[@]}" -Xlog:class+load:file=loaded:none "${@:2}"
}

# Runs `jvmdb java`, which must print just what plain java prints.
launch() {
	local plain
	expect 0 "$jdk/bin/java" "$@"
	plain=$output$'\n--\n'$stderr
	logged jvmdb java -- "$@"
	assert_equal "$output"$'\n--\n'"$stderr" "$plain"
}

# A first run, and the dump that follows it.
prepare() {
	launch "$@"
	jvmdb cds wait
	assert_lacks "$(jvmdb cds list)" failed
}

# with_archive ARCHIVE ARG...: plain java, made to check the archive and to insist on it.
with_archive() {
	local options=(-Xshare:on "-XX:SharedArchiveFile=$1")
	[[ $(jvmdb cds info --json "$1" | jq -r .kind) != aot ]] || options=(-XX:AOTMode=on "-XX:AOTCache=$1")
	logged "$jdk/bin/java" "${options[@]}" -XX:+VerifySharedSpaces -- "${@:2}"
}

source_of() {
	awk -v class="$1" '$1 == class { sub(/^[^ ]* source: /, ""); print; exit }' loaded
}

assert_shared() {
	local class
	for class; do
		assert_contains "$class: $(source_of "$class")" "$class: shared objects file"
	done
}

assert_not_shared() {
	local class
	for class; do
		assert_contains "$class: $(source_of "$class")" "$class: file:"
	done
}

# On a slow disk, the helper that takes a run's report outlives the run. It has the cache locked.
await_helpers() {
	flock "$XDG_CACHE_HOME/jvmdb" true
}

archives() {
	find "$XDG_CACHE_HOME" -name '*.jsa' 2>/dev/null | sort
}

# The kinds of the archives in the caches.
kind_is() {
	assert_equal "$(jvmdb cds list | grep '\.jsa' | cut -f 2 | sort | xargs)" "$1"
}

# What a cache holds besides its tag.
cache_files() {
	find "$@" -type f ! -name CACHEDIR.TAG
}

pack_server() {
	pack dir1/Foo.jar one '' Server.class Plugin.class
}

# serve COMMAND...: starts Server, as $pid and with its output in ./said, and returns once it awaits.
serve() {
	rm -f pid go loaded
	"$@" >said 2>&1 3>&- &
	pid=$!
	eventually test -s pid
}

# Lets it go on, and leaves its output in $output.
release() {
	touch go
	wait "$pid" || fail "exit $?" "$(<said)"
	pid='' output=$(<said)
}

# overwrite FILE OFFSET BYTES, which printf expands.
overwrite() {
	chmod u+w "$1"
	printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# A path that is longer than the free space at the end of any region.
long_directory() {
	local part path=. i
	printf -v part '%0230d' 0
	for ((i = 0; i < 12; i++)); do
		path+=/$part
	done
	echo "${path#./}"
}

# wrapped_jdk: makes ./wrapped, the JDK with stdin's script for its java. $real is the real one.
# Its lib is the machine's own; a test that changes a JDK takes copied_jdk.
wrapped_jdk() {
	mkdir -p wrapped/bin
	ln -s "$jdk/lib" wrapped/lib
	cp "$jdk/bin/java" wrapped/bin/launcher
	{
		printf '#!/usr/bin/env bash\nreal=%q here=%q\n' "$PWD/wrapped/bin/launcher" "$PWD"
		cat
	} >wrapped/bin/java
	chmod +x wrapped/bin/java
	export JAVA_HOME=$PWD/wrapped
}

# copied_jdk: makes ./jdk, which a test may damage. Links are followed, so that nothing in the copy
# leads to the machine's files.
copied_jdk() {
	mkdir jdk
	# Distributions leave some links dangling.
	cp -RL --preserve=mode,timestamps "$jdk"/{bin,conf,lib} jdk 2>/dev/null || :
	cmp "$jdk/lib/modules" jdk/lib/modules
	chmod -R u+w jdk
	jdk=$PWD/jdk
	export JAVA_HOME=$jdk
}

change_base() {
	echo java/lang/Object >base.list
	"$jdk/bin/java" -Xshare:dump -XX:SharedClassListFile=base.list -XX:SharedArchiveFile=base.jsa >/dev/null
	mv -f base.jsa jdk/lib/server/classes.jsa
}
