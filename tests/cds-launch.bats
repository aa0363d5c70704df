#!/usr/bin/env bats
# `jvmdb java`: archives that make themselves, follow their jars, and never run a stale class.

load helpers
load cds

# follows_the_jars MODE KIND
follows_the_jars() {
	local long place
	export JVMDB_CDS=$1
	prepare -cp "$both" Foo
	assert_not_shared Foo Bar
	assert_equal "$(jvmdb cds list | cut -f2,4,5)" "$2	$jdk	Foo"
	launch -cp "$both" Foo
	assert_shared Foo Bar
	[[ $2 != dynamic ]] || assert_contains "$(source_of Bar)" "(top)"

	touch -d 2001-01-01 dir1/Foo.jar
	launch -cp "$both" Foo
	assert_shared Foo Bar
	assert_equal "$(archives | wc -l)" 1

	long=$(long_directory)
	mkdir -p "$long"
	cp dir1/Foo.jar dir2/Bar.jar "$long"
	mv dir1/Foo.jar dir2/Bar.jar .
	for place in "$long" .; do
		launch -cp "$place/Foo.jar:$place/Bar.jar" Foo
		assert_shared Foo Bar
	done
	assert_equal "$(archives | wc -l)" 1

	# From here on no archive matches, and none need be made.
	export JVMDB_CDS_LIMIT=0
	cp Bar.jar Bxx.jar
	launch -cp Foo.jar:Bxx.jar Foo
	assert_not_shared Foo Bar
	launch -cp Bar.jar:Foo.jar Foo
	assert_not_shared Foo Bar
	swap Bar.jar Bar.class
	launch -cp Foo.jar:Bar.jar Foo
	assert_contains "$output" "value two"
	unset JVMDB_CDS_LIMIT
}

@test "a static archive makes itself, follows its jars, and is not used for others" {
	follows_the_jars auto static
}

@test "so does a dynamic one" {
	follows_the_jars dynamic dynamic
}

# bats test_tags=slow
@test "so does a static one on every JDK, with or without a base archive" {
	on_other_jdks 11 follows_the_jars static static
}

# bats test_tags=slow
@test "so does a dynamic one on every JDK that has them" {
	on_other_releases 17 follows_the_jars dynamic dynamic
}

# bats test_tags=slow
@test "so does an AOT cache" {
	on_jdks "$(grep '^25 ' "$fixtures/jdks")" 25 follows_the_jars aot aot
}

# bats test_tags=slow
@test "a changed jar gets an archive of its own" {
	prepare -cp "$both" Foo
	swap dir2/Bar.jar Bar.class
	prepare -cp "$both" Foo
	launch -cp "$both" Foo
	assert_contains "$output" "value two"
	assert_shared Bar
}

follows_manifests() {
	pack app/Foo.jar one "Main-Class: Foo\nClass-Path: lib/early.jar ../app/lib/Mid.jar" Foo.class
	pack app/lib/Mid.jar one "Class-Path: $PWD/dir2/Bar.jar" Agent.class
	prepare -jar app/Foo.jar
	launch -jar app/Foo.jar
	assert_shared Foo Bar

	mv app moved
	mv moved/lib/Mid.jar .
	mkdir -p app/lib
	mv Mid.jar app/lib
	launch -jar moved/Foo.jar
	assert_shared Foo Bar

	pack moved/lib/early.jar two '' Bar.class
	JVMDB_CDS_LIMIT=0 launch -jar moved/Foo.jar
	assert_contains "$output" "value two"
}

@test "relative and absolute Class-Path entries are archived, and one that appears later is seen" {
	follows_manifests
}

# bats test_tags=slow
@test "Class-Path entries on every JDK" {
	on_other_releases 11 follows_manifests
}

# bats test_tags=slow
@test "an absolute Class-Path entry gets a static archive in place of a layer, and no longer class path" {
	export JVMDB_CDS=dynamic
	pack Foo.jar one "Class-Path: $PWD/dir2/Bar.jar" Foo.class
	prepare -cp Foo.jar Foo
	launch -cp Foo.jar Foo
	assert_shared Foo Bar
	assert_equal "$(jvmdb cds list | cut -f2)" static
}

keeps_links() {
	ln -s dir2/Bar.jar link.jar
	pack absolute.jar one "Main-Class: Foo\nClass-Path: $PWD/link.jar" Foo.class
	JVMDB_CDS=aot prepare -jar absolute.jar
	JVMDB_CDS=aot launch -jar absolute.jar
	assert_shared Foo Bar
	assert_contains "$output" "Bar file:$PWD/link.jar"
}

# bats test_tags=slow
@test "a jar behind a link keeps its CodeSource, and is archived if the entry is absolute" {
	keeps_links
	JVMDB_CDS_CLASSPATH=keep launch -jar absolute.jar
	assert_not_shared Bar

	pack relative.jar one "Main-Class: Foo\nClass-Path: link.jar" Foo.class
	JVMDB_CDS=dynamic prepare -jar relative.jar
	launch -jar relative.jar
	assert_shared Foo
}

# bats test_tags=slow
@test "links on every JDK" {
	on_other_releases 11 keeps_links
}

# bats test_tags=slow
@test "a class in a directory hides one in a later jar, whenever it appears" {
	mkdir classes
	pack manifest.jar one "Class-Path: classes/ dir2/Bar.jar" Foo.class
	for path in dir1/Foo.jar:classes:dir2/Bar.jar manifest.jar; do
		JVMDB_CDS=dynamic prepare -cp "$path" Foo
		cp "$fixtures/two/Bar.class" classes
		prepare -cp "$path" Foo
		assert_contains "$output" "value two"
		launch -cp "$path" Foo
		assert_shared Foo
		rm classes/Bar.class
	done
}

follows_modules() {
	pack mods/m.jar one '' m/Main.class
	prepare -p mods -m m/m.Main
	assert_contains "$(jvmdb cds list)" "m: only the JDK's classes are archived"
	launch --module-path=mods --module m/m.Main
	assert_not_shared m.Main
	assert_shared java.lang.module.ModuleDescriptor
	swap mods/m.jar m/Main.class
	launch -p mods -m m/m.Main
	assert_contains "$output" "module two"
	assert_equal "$(archives | wc -l)" 1
}

# bats test_tags=slow
@test "a program on the module path gets an archive of the JDK's classes" {
	follows_modules
}

# bats test_tags=slow
@test "modules on every JDK" {
	on_other_releases 11 follows_modules
}

@test "every spelling of a class path finds the same archive" {
	mkdir 'a lib'
	cp dir1/Foo.jar dir2/Bar.jar 'a lib'
	prepare -cp 'a lib/*' Foo
	path=$(sed -n 's/^path //p' <<<"$output")
	printf '# comment\r\n\r\n -Dx="a\\tb \\\r\n   c" -cp\r\n"a lib"/*  \r\nFoo @one\r\n' >arguments
	printf -- "-classpath '%s'" "$path" >options

	shares() {
		launch "$@"
		assert_shared Foo Bar
	}
	shares -classpath "$path" Foo -cp other
	shares --class-path "$path" -ea -Xmx200m Foo
	shares -cp other "--class-path=$path" Foo
	shares "-Djava.class.path=$path" Foo
	shares -cp "missing.jar:$path:dir1" Foo
	shares @arguments @two
	CLASSPATH='a lib/*' shares Foo
	JDK_JAVA_OPTIONS=@options shares Foo
	JAVA_TOOL_OPTIONS=-Dx=tool shares @options Foo
}

keeps_streams_and_status() {
	local run
	for run in recording sharing; do
		echo "$run"
		expect 7 jvmdb java -cp "$both" Foo exit 7 '' 'a b' <<<input
		assert_equal "$stderr" input
		assert_equal "$output" "$("$jdk/bin/java" -cp "$both" Foo exit 7 '' 'a b' </dev/null)"
		jvmdb cds wait
		assert_equal "$(archives | wc -l)" 1
	done
}

@test "stdin, stdout, stderr and the exit status are the program's own" {
	keeps_streams_and_status
	jvmdb cds clean
	JVMDB_CDS=dynamic keeps_streams_and_status
}

# Starts a first run that waits, as $pid, with its output on descriptor 5 and its input on 6.
start_waiting() {
	local line
	mkfifo in out
	jvmdb java -cp "$both" Foo wait <in >out 2>&1 3>&- &
	pid=$!
	exec 6>in 5<out
	while read -r line <&5 && [[ $line != ready* ]]; do :; done
	assert_equal "$line" "ready $pid"
}

@test "signals reach the program, and its recording is still used" {
	start_waiting
	kill -TERM "$pid"
	assert_equal "$(cat <&5)" hook
	wait "$pid" || status=$?
	assert_equal "$status" 143
	jvmdb cds wait
	launch -cp "$both" Foo
	assert_shared Foo
}

# bats test_tags=slow
@test "the next run is recorded in place of one that was killed" {
	start_waiting
	kill -KILL "$pid"
	wait "$pid" || :
	prepare -cp "$both" Foo
	launch -cp "$both" Foo
	assert_shared Foo Bar
}

@test "a jar that is swapped during the recording leaves no archive" {
	JVMDB_CDS=dynamic start_waiting
	cp -p dir2/Bar.jar kept.jar
	swap dir2/Bar.jar Bar.class
	cp -p kept.jar dir2/Bar.jar
	exec 6>&-
	wait "$pid"
	jvmdb cds wait
	assert_silent jvmdb cds list
}

@test "a run that never finds its main class leaves nothing" {
	expect 1 jvmdb java -cp "$both" Missing
	jvmdb cds wait
	assert_silent cache_files cache
}

@test "a dynamic archive covers a custom loader's classes, by content" {
	export JVMDB_CDS=dynamic
	pack plugin.jar one '' Plugin.class
	prepare -cp "$both" Foo load plugin.jar
	launch -cp "$both" Foo load plugin.jar
	assert_shared Plugin
	swap plugin.jar Plugin.class
	launch -cp "$both" Foo load plugin.jar
	assert_contains "$output" "plugin two"
}

# bats test_tags=slow
@test "maven's own loaders are covered through the shim" {
	need_command mvn
	export JVMDB_CDS=dynamic JVMDB_JDK=$jdk MAVEN_OPTS=-Xlog:class+load:file=loaded:none:filecount=0
	expect 0 mvn --version
	plain=$output
	for _ in recording sharing; do
		rm loaded
		JAVA_HOME=$(jvmdb cds shim) expect 0 mvn --version
		assert_equal "$output" "$plain"
		jvmdb cds wait
	done
	assert_shared org.apache.maven.cli.MavenCli
}

# bats test_tags=slow
@test "flags that change an archive's layout get an archive of their own" {
	prepare -cp "$both" Foo
	prepare -Xmx40g -cp "$both" Foo
	launch -Xmx40g -cp "$both" Foo
	assert_shared Foo
	assert_equal "$(archives | wc -l)" 2
}

# bats test_tags=slow
@test "a changed base archive or JDK gets a new archive, and a JDK with no base a static one" {
	export JVMDB_CDS=dynamic
	prepare -cp "$both" Foo
	copied_jdk
	launch -cp "$both" Foo
	assert_shared Foo

	change_base
	prepare -cp "$both" Foo
	assert_not_shared Foo
	launch -cp "$both" Foo
	assert_contains "$(source_of Foo)" "(top)"

	echo >>jdk/lib/server/libjvm.so
	JVMDB_CDS_LIMIT=0 launch -cp "$both" Foo
	assert_not_shared Foo

	overwrite jdk/lib/server/classes.jsa 0 '\0'
	# Some JDKs warn that they cannot use the base, and jvmdb turns off all that CDS has to say.
	expect 0 "$jdk/bin/java" -Xshare:off -cp "$both" Foo
	plain=$output/$stderr
	expect 0 jvmdb java -cp "$both" Foo
	assert_equal "$output/$stderr" "$plain"
	jvmdb cds wait
	assert_contains "$(jvmdb cds list)" "the base archive cannot be used"
	rm jdk/lib/server/*.jsa
	launch -cp "$both" Foo
	assert_shared Foo
}

@test "the shim serves on PATH and as JAVA_HOME, and finds the real java" {
	shim=$(jvmdb cds shim)
	assert_equal "$(jvmdb cds shim --json | jq -r .)" "$shim"
	export PATH=$shim/bin:$shim/bin:$jdk/bin:$PATH
	unset JAVA_HOME
	logged java -- -cp "$both" Foo
	jvmdb cds wait
	JAVA_HOME=$shim logged "$shim/bin/java" -- -cp "$both" Foo env JAVA_HOME
	assert_shared Foo
	assert_contains "$output" "env $jdk"

	expect 1 java --jdk "$jdk" -version
	assert_contains "$stderr" "Unrecognized option: --jdk"
	expect 125 env PATH="$shim/bin" java -version
	assert_contains "$stderr" "no java under JAVA_HOME or on PATH"
	expect 125 jvmdb java --jdk nowhere -version
	assert_contains "$stderr" "nowhere/bin/java"
}
