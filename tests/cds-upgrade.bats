#!/usr/bin/env bats
# What becomes of a jar while a program runs concerns it no more than under plain java.

load helpers
load cds

server=(jvmdb java -Xlog:class+load:file=loaded:none:filecount=0 -cp "$both" Server)

uninstalls_itself() {
	pack_server
	prepare -cp "$both" Server
	logged jvmdb java -- -cp "$both" Server uninstall plugin
	assert_equal "$output" $'plugin one\n'"one file:$PWD/dir2/Bar.jar"
	((version == 24)) || assert_shared Server Bar
	assert_not_shared Plugin
}

@test "a program that removes its own jars still has their classes, and each its CodeSource" {
	uninstalls_itself
}

# bats test_tags=slow
@test "and so it does on every release" {
	on_other_releases 11 uninstalls_itself
}

# The class that java loads is under META-INF/versions.
pack_versioned() {
	pack dir2/Bar.jar two 'Multi-Release: true' Bar.class
	install -D "$fixtures/one/Bar.class" META-INF/versions/11/Bar.class
	zip -q dir2/Bar.jar META-INF/versions/11/Bar.class
}

survives_agents() {
	local upgrade
	export JVMDB_CDS=static
	pack_server
	pack_versioned
	pack agent.jar one 'Agent-Class: Agent' Agent.class
	cp dir2/Bar.jar kept.jar
	prepare -cp "$both" Server
	for upgrade in 'install agent.jar dir2/Bar.jar' 'cp agent.jar dir2/Bar.jar' 'rm -r dir2/Bar.jar cache'; do
		install kept.jar dir2/Bar.jar
		serve "${server[@]}" await
		$upgrade
		[[ $upgrade != install* ]] || "$jdk/bin/jcmd" "$pid" JFR.start
		"$jdk/bin/jcmd" "$pid" JVMTI.agent_load "$PWD/agent.jar"
		release
		assert_contains "$output" "spy file:$PWD/dir2/Bar.jar"
		((version == 24)) || assert_shared Server
	done
}

@test "an agent or a flight recording gets an archived class whose jar has been replaced, overwritten or removed" {
	survives_agents
}

# bats test_tags=slow
@test "and so they do on every release" {
	on_other_releases 11 survives_agents
}

# The JVM's log is a FIFO, which holds it: at once, or with ./hold open, once the pipe is full.
start_held() {
	rm -f pid go
	JAVA_TOOL_OPTIONS=-Dx jvmdb java -Xlog:class+load=debug,class+init:file=hold::filecount=0 \
		-cp dir1/Foo.jar:current/Bar.jar Server await plugin >said 2>&1 3>&- 5>&- &
	pid=$!
}

sees_only_the_new_jar() {
	cat <&5 >/dev/null 3>&- &
	eventually test -s pid
	assert_equal "$(find "/proc/$pid/fd" -lname '*/Foo.jar' -ignore_readdir_race | wc -l)" 1
	release
	kill $!
	assert_equal "$output" $'Picked up JAVA_TOOL_OPTIONS: -Dx\nplugin two\n'"two file:$PWD/new/Bar.jar"
}

is_in_open() {
	grep -qs wait_for_partner "/proc/$pid"/task/*/wchan
}

@test "a jar that is replaced while java starts is not mixed with its archived classes" {
	pack dir1/Foo.jar one '' Server.class
	pack old/Bar.jar one '' Bar.class Plugin.class
	pack new/Bar.jar two '' Bar.class Plugin.class
	ln -s old current
	prepare -cp dir1/Foo.jar:current/Bar.jar Server
	mkfifo hold

	start_held
	eventually is_in_open
	ln -sfn new current
	exec 5<>hold
	sees_only_the_new_jar

	ln -sfn old current
	exec 5>&- 5<>hold
	start_held
	while read -r line <&5 && [[ $line != *'source: shared'* ]]; do :; done
	ln -sfn new current
	sees_only_the_new_jar
}

sets_a_security_manager() {
	local allow=()
	((version < 18)) || allow=(-Djava.security.manager=allow)
	pack_server
	prepare "${allow[@]}" -cp "$both" Server
	launch "${allow[@]}" -Xcheck:jni -cp "$both" Server guard
	assert_shared Bar

	cat - dir2/Bar.jar <<<'#!/bin/sh' >script.jar
	prepare "${allow[@]}" -cp dir1/Foo.jar:script.jar Server
	expect 1 jvmdb java "${allow[@]}" -cp dir1/Foo.jar:script.jar Server guard
	assert_contains "$stderr" "ClassNotFoundException: Bar"
}

@test "a security manager that the program sets refuses an archived class only if it would refuse its jar" {
	((version < 24)) || skip "JDK $version has no security manager"
	sets_a_security_manager
	on_jdks "$(sort -unk1,1 "$fixtures/jdks" | awk '$1 < 24')" 11 sets_a_security_manager
}
