#!/usr/bin/env bats
# The agent: classes and resources from ext jars.

load helpers
load libraries
load agent

# jar_of JAR VALUE [NAME=CONTENT...]: a jar whose p.Dup is a Runnable that prints as VALUE.
jar_of() {
	make_jar "$1" "value.txt=$2" 'META-INF/services/java.lang.Runnable=p.Dup' "${@:3}"
	(cd "$BATS_FILE_TMPDIR/$2" && zip -q "$OLDPWD/$1" p/ p/*)
}

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	compile_programs "$PWD/app" Probe.java Shuffle.java
	for value in a b c; do
		compile_java "$value" "Only$value=package p; public class Only$value {}" \
			"Dup=package p; public class Dup implements Runnable {
				public void run() {} public String toString() { return \"$value\"; } }"
	done
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	app=$BATS_FILE_TMPDIR/app
	mkdir ext
	jar_of ext/a.jar a 'META-INF/MANIFEST.MF=Implementation-Version: 1.2\n'
	jar_of 'ext/b ü.jar' b '😀.txt'
	jvmdb index ext
}

# The answers with the agent must be those with the jars on the class path, before the application.
as_on_a_class_path() {
	local jars
	jars=$(LC_ALL=C && printf '%s:' ext/*.jar)
	expect 0 agent_java ext -cp "$app" Probe "${questions[@]}"
	assert_equal "$stderr" "${warning:-}"
	assert_equal "$output" "$(LC_ALL=C.UTF-8 "$jdk/bin/java" -cp "$jars$app" Probe "${questions[@]}")"
	assert_contains "$output" "$wanted"
}

@test "classes, resources, directories, services and packages are as on a class path" {
	questions=(version:p.Dup class:p.Onlyb new:p.Dup class:p.Dup class:p.None resource:value.txt
		resources:value.txt resources:p/Dup.class resources:p resources:p/ resource:none resource:
		resource:😀.txt resource:p.Dup services:java.lang.Runnable class:Probe)
	wanted=$'1.2\nfile:'$(pwd -P)/ext/b%20
	each_jdk as_on_a_class_path
}

@test "the winner is the same after a loser was opened, and beats the class path" {
	app=$BATS_FILE_TMPDIR/c:$app
	questions=(class:p.Onlyb new:p.Dup) wanted=$'.jar\na'
	each_jdk as_on_a_class_path
}

@test "multi-release jars" {
	jar_of ext/0.jar a 'META-INF/MANIFEST.MF=Multi-Release: true\n' META-INF/versions/99/😀.txt \
		META-INF/versions/8/😀.txt META-INF/versions/11/new.txt
	mkdir -p META-INF/versions/17/p
	cp "$BATS_FILE_TMPDIR/c/p/Dup.class" META-INF/versions/17/p
	zip -qr ext/0.jar META-INF
	jvmdb index ext
	questions=(new:p.Dup resource:😀.txt resource:new.txt) wanted=versions/11/new.txt
	each_jdk as_on_a_class_path
}

# bats test_tags=slow
@test "signed jars" {
	keytool -genkeypair -keyalg EC -keystore keys -storepass secret -alias a -dname CN=a 2>/dev/null
	jarsigner -keystore keys -storepass secret ext/a.jar a
	jvmdb index ext
	questions=(signers:p.Dup class:p.Onlyb) wanted=$'1\njava.lang.SecurityException'
	each_jdk as_on_a_class_path
}

@test "what an open jar's Class-Path names outside the directory comes last" {
	jar_of c.jar c
	jar_of ext/a.jar a 'META-INF/MANIFEST.MF=Class-Path: ../c.jar\n'
	rm ext/b*
	jvmdb index ext
	questions=(new:p.Dup class:p.Onlyc resources:value.txt) wanted=/c.jar!/value.txt
	each_jdk as_on_a_class_path
}

@test "a superclass that only another jar's Class-Path leads to is found" {
	compile_java classes 'Sub=public class Sub extends Base {}' 'Base=public class Base {}'
	zip -qj base.jar classes/Base.class
	zip -qj ext/sub.jar classes/Sub.class
	make_jar ext/z.jar "META-INF/MANIFEST.MF=Class-Path: $PWD/base.jar\n"
	jvmdb index ext
	questions=(class:Sub) wanted=/sub.jar
	each_jdk as_on_a_class_path
}

opens_only_the_winner() {
	expect 0 strace -f -o trace -e trace=openat "$jdk/bin/java" -cp "$app" \
		"-agentpath:$JVMDB_PREFIX/lib/jvmdb/libjvmdb-agent.so=path=ext" -Xlog:class+load:file=loaded \
		Probe class:p.None resources:none.txt new:p.Dup
	assert_equal "$(grep -o 'ext/[^/]*\.jar' trace | sort -u)" ext/a.jar
	if [[ -e $jdk/lib/server/classes.jsa ]]; then
		grep -q 'java.lang.Object source: shared objects file' loaded
	fi
}

# bats test_tags=slow
@test "only the winning jar is opened, and the base CDS archive stays in use" {
	preload_sanitizer
	each_jdk opens_only_the_winner
}

loads_the_winners() {
	for seed in 1 2; do
		expect 0 agent_java ext -cp "$app" Shuffle names "$seed"
		assert_equal "$output" "$(xargs jvmdb find --path ext <names | cut -f1,3)"
	done
}

@test "among overlapping jars every class comes from its winner, in any order on 8 threads" {
	sources=()
	for i in {100..299}; do
		sources+=("C$i=package q; public class C$i $( ((i < 110)) || echo "extends C$((i / 3 + 67))") {}")
	done
	compile_java classes "${sources[@]}"
	for i in {2..9} 99; do
		make_jar "ext/q$i.jar" "META-INF/MANIFEST.MF=Class-Path: q99.jar q$((11 - i)).jar\n"
		(cd classes && seq -f q/C%g.class 100 $((i < 99 ? 11 - i : 1)) 299 | zip -q "../ext/q$i.jar" -@)
	done
	seq -f q.C%g 100 299 >names
	jvmdb index ext
	each_jdk loads_the_winners
}

warns_once() {
	expect 0 agent_java ext -cp "$app" Probe new:p.Dup class:p.None resources:value.txt
	assert_equal "$(wc -l <<<"$stderr")" 1
	assert_contains "$stderr" "$cause"
	assert_contains "$stderr" "run make"
	assert_equal "${lines[0]}" "$wanted"
}

@test "a changed, new or removed jar gives one warning, and the class that make would" {
	jar_of ext/a.jar c
	cause='a.jar: changed since it was indexed' wanted=c each_jdk warns_once
	rm ext/a.jar
	cause='a.jar: gone since it was indexed' wanted=b each_jdk warns_once
	jvmdb index ext
	jar_of ext/0.jar c
	cause='0.jar: not indexed yet' wanted=c each_jdk warns_once
}

@test "a damaged or missing database gives one warning, and the program runs" {
	overwrite ext/classes.db "$(grep -abo p.Dup ext/classes.db | sed 's/:.*//;q')" q
	cause='classes.db: damaged' wanted=a each_jdk warns_once
	rm ext/classes.db
	cause='has no classes.db' wanted=a each_jdk warns_once
}

@test "links, bad libraries and other files do not make a database stale" {
	ln -s a.jar ext/alias.jar
	ln -s ../ext/a.jar ext/roundabout.jar
	head -c 99 ext/a.jar >ext/cut.jar
	echo 'GROUP ( libc.so )' >ext/libscript.so
	questions=(new:p.Dup) wanted=a
	each_jdk as_on_a_class_path
}

system_ext_gives() {
	expect 0 agent_java r/usr/share/java -cp "$BATS_FILE_TMPDIR/c:$app" Probe new:p.Dup
	assert_equal "$output$stderr" "$1"
}

@test "a package's subdirectory is no part of the ext directory, unless a link there leads to it" {
	mkdir -p r/usr/share/java/a
	cp ext/a.jar r/usr/share/java/a
	jvmdb refresh --root r
	jvmdb find --root r p.Dup
	from_class_path() { system_ext_gives c; }
	each_jdk from_class_path
	ln -s a/a.jar r/usr/share/java/z.jar
	jvmdb refresh --root r
	from_link() { system_ext_gives a; }
	each_jdk from_link
}

survives_other_names() {
	local class=jdk/internal/loader/URLClassPath.class
	"$jdk/bin/jimage" extract --dir "image$version" --include "/java.base/$class" "$jdk/lib/modules"
	LC_ALL=C sed -i s/toFileURL/toFileUrl/g "image$version/java.base/$class"
	expect 0 agent_java ext --patch-module "java.base=image$version/java.base" -cp "$BATS_FILE_TMPDIR/c:$app" Probe new:p.Dup
	assert_contains "$stderr" "this JVM lacks the private name toFileURL"
	assert_equal "$output" a
}

# bats test_tags=slow
@test "on a JVM with other private names it says so, and an ext jar still wins" {
	each_jdk survives_other_names
}

refuses_bad_options() {
	expect 1 "$jdk/bin/java" "-agentpath:$JVMDB_PREFIX/lib/jvmdb/libjvmdb-agent.so=ext" -version
	assert_contains "$stderr" "the agent takes path=DIR"
}

# bats test_tags=slow
@test "a bad option is refused" {
	preload_sanitizer
	each_jdk refuses_bad_options
}
