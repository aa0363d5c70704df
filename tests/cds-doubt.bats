#!/usr/bin/env bats
# Where an archive could change a program, the run or the jar gets none.

load helpers
load cds

# declined WHY ARG...: the run says why it has no archive, and prepares none.
declined() {
	JVMDB_CDS_VERBOSE=1 run --separate-stderr jvmdb java "${@:2}"
	assert_contains "$stderr" "no archive: $1"
	[[ ! -e cache ]]
}

@test "an option that may reach a parsed class rules the archive out, and tuning does not" {
	for option in -XX:-RestrictContended -XX:ContendedPaddingWidth=64 -XX:+NoSuchOption \
		-agentlib:jdwp=help; do
		declined "the command has $option" "$option" -cp "$both" Foo
	done
	declined "no archive is used with the option --finalization" --finalization=disabled -cp "$both" Foo

	tuning=(-XX:MaxGCPauseMillis=50 -XX:ReservedCodeCacheSize=64m -XX:-OmitStackTraceInFastThrow)
	prepare "${tuning[@]}" -cp "$both" Foo
	launch "${tuning[@]}" -cp "$both" Foo
	assert_shared Foo Bar
}

@test "an agent with a Boot-Class-Path leaves the JDK its own archive" {
	pack agent.jar one 'Premain-Class: Agent\nBoot-Class-Path: agent.jar' Agent.class
	declined "-javaagent:agent.jar=x may have a Boot-Class-Path" -javaagent:agent.jar=x -cp "$both" Foo
}

versions_under_an_agent() {
	pack agent.jar one 'Premain-Class: Agent' Agent.class
	pack dir2/Bar.jar one 'Multi-Release: true' Bar.class
	install -D "$fixtures/two/Bar.class" META-INF/versions/11/Bar.class
	zip -q dir2/Bar.jar META-INF/versions/11/Bar.class
	prepare -cp "$both" Foo
	launch -javaagent:agent.jar -cp "$both" Foo
	if ((version < 24)); then assert_not_shared Foo; else assert_shared Foo; fi
}

@test "an agent sees the classes of a multi-release jar that java would load" {
	versions_under_an_agent
}

# bats test_tags=slow
@test "multi-release jars and agents on the newest JDKs" {
	on_other_releases 21 versions_under_an_agent
}

@test "a Class-Path that the class loader ignores brings no class into an archive" {
	pack dir1/hidden.jar two '' Bar.class
	mkdir META-INF
	for text in 'Class-Path: hidden.jar\n  other.jar' 'Class-Path: hidden.jar\nClass-Path: other.jar\n' \
		'\nName: x\nClass-Path: hidden.jar\n'; do
		printf 'Manifest-Version: 1.0\n%b' "$text" >META-INF/MANIFEST.MF
		zip -q dir1/Foo.jar META-INF/MANIFEST.MF
		for _ in recording sharing; do
			logged jvmdb java -- -cp "$both" Foo
			assert_contains "$output" "value one"
			jvmdb cds wait
		done
	done
}

@test "jars that name each other get no layer, which would crash java" {
	pack dir1/Foo.jar one 'Class-Path: ./Bar.jar' Foo.class
	pack dir1/Bar.jar one 'Class-Path: ./Foo.jar' Bar.class
	JVMDB_CDS=dynamic launch -cp dir1/Foo.jar Foo
}

# bats test_tags=slow
@test "a class path that would outgrow one argument is left as it is" {
	far=$PWD/$(long_directory)
	mkdir -p "$far"
	for i in {1..50}; do cp dir2/Bar.jar "$far/$i.jar"; done
	pack dir1/Foo.jar one "Class-Path: $(echo "$far"/*.jar)" Foo.class
	JVMDB_CDS=dynamic prepare -cp dir1/Foo.jar Foo
	JVMDB_CDS=dynamic launch -cp dir1/Foo.jar Foo
}

ships_no_machine_code() {
	jvmdb cds dump --aot -o app.aot -- -cp "$both" Foo >/dev/null
	expect 0 "$jdk/bin/java" -XX:AOTMode=on -XX:AOTCache=app.aot -Xlog:aot+codecache+init -cp "$both" Foo
	[[ ! $output =~ Loaded\ [1-9][0-9]*\ AOT\ code ]] || fail "$output"
}

# bats test_tags=slow
@test "a trained AOT cache holds no code for the CPU that made it" {
	on_other_releases 25 ships_no_machine_code
}
