#!/usr/bin/env bats
# The programs that a training run starts.
# shellcheck disable=SC2154

load helpers
load libraries
load linkage
load agent
load image
load image-small

teardown() {
	rm -rf "${BATS_TEST_TMPDIR:?}"/* "${outside:-}"
}

# Makes two children and a file for them. run/app.jar starts $CHILD, in which no word is a test input.
make_children() {
	mkdir tools data run
	cc -o tools/dynamic "$BATS_TEST_DIRNAME/programs/image/child.c"
	cc -static -o tools/static "$BATS_TEST_DIRNAME/programs/image/child.c" || missing "a static C library"
	echo hello >data/greeting
	java_jar run/app.jar 'Run=class Run { public static void main(String[] a) throws Exception {
		var words = a.length > 0 ? a : System.getenv("CHILD").split(" ");
		try { new ProcessBuilder(words).inheritIO().start().waitFor(); } catch (java.io.IOException e) {} } }'
	cd run || return
	mkdir tmp
	TMPDIR=$PWD/tmp
	training=(--train --oci out/oci "${options[@]}" -- -cp app.jar Run)
}

# bats test_tags=slow
@test "training sees what a child uses, however it is linked and whatever its environment" {
	make_children
	for jdk in $(test_releases); do
		CHILD="$here/tools/static $here/data/greeting" refuses 'data/greeting: the program uses it' --jdk "$jdk" "${training[@]}"
		assert_contains "$stderr" 'tools/static: the program runs it'
	done
	for command in "static spawn $here/tools/dynamic" "dynamic spawn $here/tools/static"; do
		CHILD="$here/tools/$command ../data/greeting" refuses 'data/greeting: the program uses it' "${training[@]}"
		assert_contains "$stderr" 'tools/static: the program runs it'
		assert_contains "$stderr" 'tools/dynamic: the program runs it'
	done
	CHILD='ldd /usr/bin/env' run_oci --train --cmd no-such-program -- -cp app.jar Run
	cp ../tools/static ../data/greeting .
	CHILD='./static greeting' refuses 'greeting: the program uses it' --add static "${training[@]}"
	CHILD='./static greeting' run_oci --train --add static --add greeting --cmd ./static --cmd greeting -- -cp app.jar Run
	assert_equal "$output" hello
}

# bats test_tags=slow
@test "where ptrace is not allowed or a debugger has it, a run that starts a program stops the build" {
	need_command strace
	make_children
	mkdir out
	for child in static dynamic; do
		CHILD="$here/tools/$child /dev/null" expect 2 "$here/tools/dynamic" unwatched jvmdb image -o out/image "${training[@]}"
		assert_contains "$stderr" "$child: training ran it and cannot tell which files it uses"
	done
	CHILD="$here/tools/static /dev/null" ASAN_OPTIONS=detect_leaks=0 expect 2 \
		strace -f --seccomp-bpf -e trace=reboot -o /dev/null jvmdb image -o out/image "${training[@]}"
	assert_contains "$stderr" 'static: training ran it and cannot tell which files it uses'
	CHILD=no-such-program expect 0 "$here/tools/dynamic" unwatched jvmdb image -o out/image "${training[@]}"
}

# Makes app/app.jar, which has the shell run $SCRIPT or else its argument, and enters ./run.
make_shell_runner() {
	mkdir -p app run/tmp
	java_jar app/app.jar 'Run=class Run { public static void main(String[] a) throws Exception {
		String script = a.length > 0 ? a[0] : System.getenv("SCRIPT");
		System.exit(new ProcessBuilder("sh", "-c", script).inheritIO().start().waitFor()); } }'
	cd run || return
	TMPDIR=$PWD/tmp
	runner=(-- -cp "$here/app/app.jar" Run)
	training=(--train --oci out/oci "${options[@]}")
}

# An image can have no path in /tmp.
make_outside() {
	outside=$(mktemp -d /var/tmp/jvmdb-test.XXXXXX)
	chmod 755 "$outside"
}

# as_advised SCRIPT: the build is refused, and with each --add that it names the image prints the same.
as_advised() {
	local advice plain
	export SCRIPT=$1
	plain=$(sh -c "$1")
	refuses 'would lack' "${training[@]}" "${runner[@]}"
	said=$stderr
	mapfile -t advice < <(sed -n 's/.*; pass \(--add\) /\1=/p' <<<"$stderr")
	run_oci --train "${advice[@]}" --cmd "eval \"\$(echo $(base64 -w0 <<<"$1") | base64 -d)\"" \
		--add /usr/bin/base64=/usr/bin/base64 "${runner[@]}"
	assert_equal "$output" "$plain"
}

@test "what a child only lists, tests for or enters in the working directory is in the image" {
	make_shell_runner
	mkdir conf.d empty && touch conf.d/a.conf enabled
	as_advised 'echo conf.d/*; test -e enabled && cd empty && echo entered'
	assert_equal "$output" $'conf.d/a.conf\nentered'

	mkdir .git
	SCRIPT='test -d .git' refuses '.git: the program uses it, but it is the data of version control' "${training[@]}" "${runner[@]}"
}

@test "so is a tool of the JDK that it only tests for" {
	make_shell_runner
	# shellcheck disable=SC2016
	SCRIPT='test -x "$JAVA_HOME/bin/javap"' expect 0 jvmdb image -o image --train --oci oci "${options[@]}" "${runner[@]}"
	[[ -x image/bin/javap ]]
}

@test "so is a file that the application itself only tests for" {
	mkdir -p run/tmp
	java_jar app.jar 'App=class App { public static void main(String[] a) {
		new java.io.File("old").exists(); java.nio.file.Files.exists(java.nio.file.Path.of("new")); } }'
	cd run && touch old new
	TMPDIR=$PWD/tmp refuses 'old: the program uses it' --train --oci out/oci "${options[@]}" -- -cp ../app.jar App
	assert_contains "$stderr" 'new: the program uses it'
}

# bats test_tags=slow
@test "a child of the system finds its helpers and its data where it did in training" {
	make_shell_runner
	make_outside
	mkdir -p "$outside"/{bin,libexec,modules/deep,share,empty,detour}
	# shellcheck disable=SC2016
	printf '%s\n' '#!/bin/sh' 'top=$(dirname "$(readlink -f "$0")")/..' '"$top/libexec/helper"' \
		'cd "$top/modules" && echo * deep/* && cat ../share/data' >"$outside/bin/tool"
	printf '#!/bin/sh\necho helped\n' >"$outside/libexec/helper"
	chmod +x "$outside"/{bin/tool,libexec/helper}
	echo data | tee "$outside"/{share/data,modules/a,modules/deep/b} >/dev/null
	as_advised "$outside/bin/tool; test -d $outside/empty && cat $outside/detour/../share/data"
	assert_equal "$output" $'helped\na deep deep/b\ndata\ndata'
	assert_contains "$said" "the program lists it; pass --add $outside/modules="
	assert_lacks "$said" "--add $outside/modules/deep"
}

# bats test_tags=slow
@test "the zones, character sets and name of the system that a child reads come along" {
	need_file /usr/share/zoneinfo/Asia/Tokyo
	make_shell_runner
	as_advised 'TZ=Asia/Tokyo date -d @0 +%H; echo a | iconv -f utf-8 -t ebcdic-us | tr "\201%" "x\n"; grep -c ^ID= /etc/os-release'
	assert_equal "$output" $'09\nx\n1'
}

@test "git is a program like any other" {
	need_command git
	make_shell_runner
	SCRIPT='git --version' refuses 'git: the program runs it' "${training[@]}" "${runner[@]}"
}

@test "a JVM that the application starts has the same home" {
	make_shell_runner
	# shellcheck disable=SC2016
	SCRIPT='java -XshowSettings:properties -version 2>&1 | grep -qFx "    user.home = $HOME"' \
		expect 0 jvmdb image -o image --train --oci oci "${options[@]}" "${runner[@]}"
}

# bats test_tags=slow
@test "what training leaves running is asked to end, and then killed" {
	make_shell_runner
	SCRIPT="mkfifo tmp/up; (trap ': >tmp/asked' TERM; echo >tmp/up; while :; do sleep 1; done) >/dev/null 2>&1 &
		echo \$! >tmp/pid; read -r up <tmp/up" \
		expect 0 jvmdb image -o image --train "${options[@]}" "${runner[@]}"
	[[ -e tmp/asked ]]
	eventually has_ended "$(<tmp/pid)"
}

has_ended() {
	! grep -q '^State:.[^Z]' "/proc/$1/status"
}

@test "a file in a private directory is private, and stays so" {
	make_shell_runner
	make_outside
	mkdir -m 700 "$outside/secrets" && echo made-up >"$outside/secrets/token"
	SCRIPT="cat $outside/secrets/token" refuses 'token: the program uses it, but it is not readable by everyone' "${training[@]}" "${runner[@]}"
	quick_image --no-services --add "$outside/secrets/token" "${runner[@]}"
	assert_equal "$(stat -c %a image/app/token)" 600
}
