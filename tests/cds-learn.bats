#!/usr/bin/env bats
# What an archive comes to hold: later runs, custom loaders, and what follows a directory.

load helpers
load cds

pack_many() {
	pack many-1.0.jar one 'Main-Class: Many' Many.class C{1..300}.class
}

# runs COUNT ARG...: with the dumps that follow.
runs() {
	for _ in $(seq "$1"); do
		logged jvmdb java -- "${@:2}"
		jvmdb cds wait
	done
}

inode() {
	stat -c '%i %y' "$(archives)"
}

learns() {
	pack_many
	runs 1 -jar many-1.0.jar 1 1
	runs 2 -jar many-1.0.jar 51 100
	assert_shared Many
	assert_not_shared C100
	runs 1 -jar many-1.0.jar 1 100
	assert_shared C1 C100
	assert_not_shared C2
	assert_equal "$(archives | wc -l)" 1
	assert_equal "$(jvmdb cds list --json | jq -r '.[] | select(.jdk) | [.name, .last_run_unshared >= 49] | @tsv')" $'many\ttrue'
}

@test "a run that loads much that the archive lacks leads to a better one, which keeps the rest" {
	learns
	[[ $(jvmdb cds list | cut -f 6-) =~ ^many$'\t'[89][0-9]'% of '[0-9]+' classes'$ ]]
}

# bats test_tags=slow
@test "and so it does on every release" {
	on_other_releases 11 learns
}

# bats test_tags=slow
@test "a few classes bring no dump, a light run in between no loss, and the dumps come to an end" {
	pack_many
	runs 1 -jar many-1.0.jar 1 1
	before=$(inode)
	runs 3 -jar many-1.0.jar 1 10
	assert_equal "$(inode)" "$before"

	for last in 40 1 40 40; do
		runs 1 -jar many-1.0.jar 1 "$last"
	done
	assert_shared C40

	for last in 80 120 160 200 240; do
		runs 2 -jar many-1.0.jar 1 "$last"
	done
	assert_shared C160
	assert_not_shared C200
}

@test "an archive of the system is where a user starts from" {
	pack_many
	echo Many >list
	jvmdb cds dump --system --class-list list -- -jar many-1.0.jar
	runs 2 -jar many-1.0.jar 1 50
	assert_shared Many
	runs 1 -jar many-1.0.jar 1 50
	assert_shared C50
	assert_equal "$(jvmdb cds list | grep -c '\.jsa')" 2
}

@test "a dump for the system warns if all that it can find is a launcher" {
	expect 0 jvmdb cds dump --no-run --system -- -cp "$both" Foo
	assert_contains "$stderr" "the archive holds only a launcher of 2 classes"
}

covers_loaders() {
	pack plugin.jar one '' Plugin.class
	prepare -cp "$both" Foo load plugin.jar
	launch -cp "$both" Foo load plugin.jar
	assert_shared Foo Plugin
	swap plugin.jar Plugin.class
	launch -cp "$both" Foo load plugin.jar
	assert_not_shared Plugin

	pack fat.jar one 'Main-Class: Nested' Nested.class Foo.class
	pack lib/in.jar one '' Plugin.class
	install -D "$fixtures/one/Bar.class" classes/Bar.class
	zip -q fat.jar lib/in.jar classes/Bar.class
	prepare -jar fat.jar
	launch -jar fat.jar
	assert_shared Nested Plugin Bar
}

@test "the classes of custom loaders and nested jars are archived, and matched by content" {
	covers_loaders
}

# bats test_tags=slow
@test "and so they are on later releases" {
	on_other_releases 17 covers_loaders
}

chooses_aot() {
	ln -s Bar.jar dir2/link.jar
	pack dir1/Foo.jar one "Class-Path: $PWD/dir2/link.jar" Foo.class Late.class
	prepare -cp dir1/Foo.jar Foo
	launch -cp dir1/Foo.jar Foo
	assert_contains "$output" "Bar file:$PWD/dir2/link.jar"
	assert_shared Foo Bar
	kind_is aot

	jvmdb cds clean
	prepare -Djdk.attach.allowAttachSelf -cp dir1/Foo.jar Late
	JVMDB_CDS=static prepare -cp dir1/Foo.jar Foo
	kind_is 'static static'
}

# bats test_tags=slow
@test "auto takes the AOT cache, even behind a link, but not where an agent may attach" {
	on_movable_aot chooses_aot
}

# A run is long once it has reported, which `cds wait` awaits of one that is recorded.
long_runs_are_static() {
	pack_server
	serve jvmdb java -cp "$both" Server await
	jvmdb cds wait
	release
	kind_is static

	jvmdb cds clean
	prepare -cp "$both" Server
	kind_is aot
	serve jvmdb java -cp "$both" Server await
	eventually kind_is static
	release
	jvmdb cds wait

	pack agent.jar one 'Agent-Class: Agent' Agent.class
	serve jvmdb java -Xlog:class+load:file=loaded:none -cp "$both" Server await
	"$jdk/bin/jcmd" "$pid" JVMTI.agent_load "$PWD/agent.jar"
	release
	assert_contains "$output" "spy file:"
	assert_shared Server
}

# bats test_tags=slow
@test "a program with a long run gets a static archive, so that a later agent sees its classes load" {
	on_movable_aot long_runs_are_static
}

logs_despite_options() {
	prepare -Xlog:disable -cp "$both" Foo
	expect 0 jvmdb java -Xlog:disable -Xlog:class+load::none -cp "$both" Foo
	assert_contains "$output" "Bar source: shared"

	jvmdb cds clean
	for _ in 1 2; do
		_JAVA_OPTIONS=-Xlog:disable JVMDB_CDS_VERBOSE=1 expect 0 jvmdb java -cp "$both" Foo
		jvmdb cds wait
	done
	assert_lacks "$stderr" "recording this run"
}

# bats test_tags=slow
@test "a program that turns all logs off is not recorded for ever" {
	on_jdks "$(sort -n "$fixtures/jdks" | head -n 1)" 11 logs_despite_options
}

# A dump resolves ../classes/ in its own directory, where nothing may have that name.
passes_directories() {
	mkdir -p conf/deep classes
	echo text | tee conf/deep/a.properties >classes/b.properties
	pack dir1/Foo.jar one 'Class-Path: ../classes/ ../dir2/Bar.jar' Foo.class
	prepare -cp conf:dir1/Foo.jar Foo
	launch -cp conf:dir1/Foo.jar Foo
	assert_contains "$output" "path conf:dir1/Foo.jar"
	assert_shared Foo Bar

	for directory in classes conf; do
		cp "$fixtures/two/Bar.class" "$directory"
		JVMDB_CDS_LIMIT=0 launch -cp conf:dir1/Foo.jar Foo
		assert_contains "$output" "Bar file:$PWD/$directory/"
		rm "$directory/Bar.class"
	done
	launch -cp conf:dir1/Foo.jar Foo
	assert_shared Bar
}

@test "a directory with no class may come first, and a class that appears there wins" {
	passes_directories
}

# bats test_tags=slow
@test "and so it may on every release" {
	on_other_releases 11 passes_directories
}

archives_ext_jars() {
	local command=(-Djava.ext.dirs=ext -cp dir2/Bar.jar Foo)
	pack ext/b.jar one '' Foo.class Bar.class
	pack ext/c.jar one '' Plugin.class
	jvmdb index ext
	runs 1 "${command[@]}"
	first=$output
	runs 1 "${command[@]}"
	assert_equal "$output$stderr" "$first"
	assert_shared Foo Bar

	pack ext/a.jar two '' Bar.class
	jvmdb index ext
	runs 1 "${command[@]}"
	assert_contains "$output" "value two"
	runs 1 "${command[@]}"
	assert_contains "$output" $'value two\n'"Foo file:$PWD/ext/b.jar"$'\n'"Bar file:$PWD/ext/a.jar"
	assert_shared Foo Bar
}

@test "a program in ext directories gets an archive, and always the winner" {
	[[ -z ${JVMDB_SANITIZED:-} ]] || skip "java does not load an agent that has a sanitizer"
	need_file "$JVMDB_PREFIX/lib/jvmdb/libjvmdb-agent.so"
	archives_ext_jars
	on_other_releases 11 archives_ext_jars
}
