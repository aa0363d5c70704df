#!/usr/bin/env bats
# Training an image, and the archives that come of it.
# shellcheck disable=SC2154
# bats file_tags=slow

load helpers
load libraries
load linkage
load agent
load image
load image-small

# archive_kind IMAGE
archive_kind() {
	sed -n 's/^archive [0-9]* //p' "$1/lib/launcher.cfg"
}

check_modules() {
	rm -rf image moved
	expect 0 jvmdb image --jdk "$jdk" --train --no-services -o image -- -p mods --add-modules ALL-MODULE-PATH -m app/app.Show class:lib.A
	mv image moved
	((version < 25)) || assert_contains "$(shared_classes moved/bin/app class:lib.A)" $'\nlib.A'
	assert_equal "$(moved/bin/app class:lib.A package:lib.A url:Show.class)" \
		"$("$jdk/bin/java" -p mods -m app/app.Show class:lib.A package:lib.A url:Show.class | sed 's|/mods/|/moved/app/|')"
}

@test "the classes of a module path are archived, and have the place, the URLs and the Package that java gives" {
	jar_of mods/app.jar Show
	jar_of mods/lib.jar A=1 'Implementation-Version: 7'
	each_jdk check_modules
	need_release 25
	version=25 check_modules
	expect 0 jvmdb image --jdk "$jdk" --no-services -o static -- -p mods -m app/app.Show
	assert_contains "$(shared_classes static/bin/app)" $'\napp.Show'
	assert_equal "$(static/bin/app package:app.Show)" 'null true'
}

@test "on 25 it makes an AOT cache with profiles and no code, from runs that leave nothing in the image" {
	need_release 25
	jar_of app.jar Show 'Main-Class: app.Show' 'Class-Path: a.jar b.jar' 'Add-Opens: java.base/java.lang'
	jar_of a.jar A=1 'Implementation-Version: 1'
	jar_of b.jar B=1 'Implementation-Version: 2'
	echo hello | jvmdb image --jdk "$jdk" --train --train-option -Dp=training -o image --tar layer.tar -- \
		--add-opens java.base/java.util=ALL-UNNAMED -jar app.jar property:p input: create:first-start.key \
		home:conf/security/first-start.key load:java.sql.Date class:lib.{A,B} >report 2>said || fail "$(<said)"
	assert_equal "$(grep -cxE 'training|ello' said)" 4
	assert_equal "$(archive_kind image)" aot
	assert_lacks "$(tar -tf layer.tar; ls "$jdk/conf/security")" first-start

	mv image moved
	assert_equal "$(moved/bin/app property:p load:java.sql.Date package:lib.{B,A} | xargs)" 'null class java.sql.Date 2 false 2 false'
	assert_contains "$(shared_classes moved/bin/app)" app.Show
	JDK_JAVA_OPTIONS='-XX:AOTMode=on -Xlog:aot*' expect 0 moved/bin/app
	assert_contains "$output" "Using AOT-linked classes: true"
	assert_lacks "$output" "AOT code entries"
	JDK_JAVA_OPTIONS='-XX:+UnlockDiagnosticVMOptions -XX:+AOTPrintTrainingInfo' expect 0 "moved/bin/java" \
		-XX:AOTCache=/proc/self/fd/200/lib/app.jsa --add-opens java.base/java.util=ALL-UNNAMED -jar moved/app/app.jar 200<moved
	assert_contains "$output" "TrainingData Dictionary"
	for option in --add-opens=java.base/java.io --enable-native-access; do
		JVMDB_CDS_VERBOSE=1 JDK_JAVA_OPTIONS=$option=ALL-UNNAMED expect 0 moved/bin/app
		assert_contains "$stderr" "no archive: this run has the option ${option%=*}"
	done
}

@test "a second run that fails stops the build only if the image is the cause" {
	need_release 25
	jar_of app.jar Show
	mkdir conf last && touch conf/settings last/more
	options=(--jdk "$jdk" --train --no-services --name app)
	refuses "runs on the whole JDK, and not on the image's" "${options[@]}" --exclude-modules java.sql -- \
		-cp conf:app.jar app.Show load:java.sql.Date
	expect 0 jvmdb image "${options[@]}" -o image -- -cp app.jar app.Show "create:$here/once"
	assert_equal "$(archive_kind image)" static
	expect 0 jvmdb image "${options[@]}" -o warns -- --add-opens java.base/none=ALL-UNNAMED -cp app.jar app.Show
	assert_contains "$(warns/bin/app 2>&1)" "WARNING: package none"
	expect 0 jvmdb image "${options[@]}" -o other -- -Xshare:auto -cp conf:app.jar:last app.Show resource:more
	assert_equal "$(archive_kind other) $(other/bin/app resource:{settings,more} word | xargs)" 'aot word'
	assert_contains "$(shared_classes other/bin/app)" app.Show
}

@test "a signal stops the build whatever status is accepted, unless it is ignored" {
	java_jar app.jar 'App=class App { public static void main(String[] a) throws Exception {
		new java.io.File("begun").createNewFile();
		while (!new java.io.File("go").exists()) Thread.sleep(20); } }'
	command=(jvmdb image --train --any-status "${options[@]}" -o image -- -cp app.jar App)
	"${command[@]}" 2>said 3>&- &
	eventually test -e begun
	kill -TERM $!
	wait $! || status=$?
	assert_equal "${status:-0} $(<said)" '2 jvmdb: the training run was interrupted'
	[[ ! -e image ]]

	rm begun
	nohup "${command[@]}" >said 2>&1 3>&- &
	eventually test -e begun
	kill -HUP $!
	touch go
	wait $!
}

@test "--train-with runs a command beside a server, and fails if either does or the time is up" {
	need_command curl
	compile_programs "$PWD" image/Service.java
	zip -q service.jar Service.class
	# shellcheck disable=SC2016
	ask='until test -s port; do sleep 0.05; done; curl -fsS "http://127.0.0.1:$(cat port)"/'
	command=(--no-services --name app -- -cp service.jar Service port)
	expect 0 jvmdb image -o image --train-with "${ask}java.sql.Date" "${command[@]}"
	assert_contains "$stderr" "class java.sql.Date"
	assert_contains "$output" ,java.sql,

	refuses "exited with 134, which is a crash" --any-status --train-with "${ask}crash; sleep 1000" "${command[@]}"
	refuses "the command of --train-with exited with 3" --train-with 'exit 3' "${command[@]}"
	refuses "stopped after 2 seconds" --train-time 2 --train-with 'sleep 1000.5 & wait' "${command[@]}"
	run ! pgrep -f "sleep 1000.5|$here/.*Service"
}

# bats test_tags=long
@test "a server that listens nowhere gets its command too, and one that hangs on its way out is killed" {
	compile_java . 'Stuck=class Stuck { public static void main(String[] a) throws Exception {
		Runtime.getRuntime().addShutdownHook(new Thread(() -> new java.util.concurrent.Semaphore(0).acquireUninterruptibly()));
		Thread.sleep(1000000); } }'
	zip -q stuck.jar Stuck.class
	expect 0 jvmdb image --no-services --no-archive --train-time 60 --train-with 'touch ran' -o image -- -cp stuck.jar Stuck
	[[ -e ran ]]
}

# bats test_tags=slow
@test "the recording of an AOT cache has its class path where the image has it, if it has one" {
	need_release 25
	expect 0 jvmdb image --jdk "$jdk" --train --no-services --name tool -o tool -- -m jdk.jartool/sun.tools.jar.Main --version
	assert_contains "$(<tool/lib/launcher.cfg)" 'archive 25 aot'
	jar_of q/bin/app.jar 'Show A=1' 'Main-Class: app.Show' 'Class-Path: b.jar' && jar_of q/bin/b.jar B=1 'Implementation-Version: 2'
	expect 0 jvmdb image --jdk "$jdk" --train --no-services -o image -- -jar q/bin/app.jar property:java.class.path
	assert_contains "$stderr" /app/bin/jvmdb-front.jar
	assert_equal "$(ls image/app/bin)" $'app.jar\nb.jar'
}
