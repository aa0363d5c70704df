# The small programs and the steps that most suites of jvmdb image share.
# shellcheck shell=bash
# shellcheck disable=SC2154

options=(--no-services --no-archive --name app --jlink-options '')

setup_file() {
	local name sources=()
	cd "$BATS_FILE_TMPDIR" || return
	compile_programs "$PWD/show" image/Show.java
	for name in A B C; do
		sources+=("$name=package lib; public class $name { public String toString() { return \"text-1\"; } }")
	done
	compile_java lib "${sources[@]}"
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	here=$(pwd -P)
	mkdir tmp
	export TMPDIR=$here/tmp LC_ALL=C.UTF-8
}

teardown() {
	rm -rf "${BATS_TEST_TMPDIR:?}"/*
}

# jar_of JAR 'CLASS...' [MANIFEST-LINE]...: Show is the program, and A=2 is lib.A with the text text-2.
jar_of() {
	local work=$BATS_TEST_TMPDIR/work class jar
	jar=$(realpath -m "$1")
	rm -rf "$work" "$jar" && mkdir -p "$work"/{lib,META-INF} "${jar%/*}"
	printf '%s\r\n' 'Manifest-Version: 1.0' "${@:3}" | fold -b -w 70 | sed '/^[A-Za-z-]*: /!s/^/ /' >"$work/META-INF/MANIFEST.MF"
	for class in $2; do
		case $class in
		Show) cp -r "$BATS_FILE_TMPDIR/show/." "$work" ;;
		*) sed "s/text-1/text-${class#*=}/" "$BATS_FILE_TMPDIR/lib/lib/${class%=*}.class" >"$work/lib/${class%=*}.class" ;;
		esac
	done
	(cd "$work" && zip -qr0X "$jar" .)
}

# It makes no archive, which is most of the time.
quick_image() {
	expect 0 jvmdb image --no-archive --jlink-options '' --name app -o image "$@"
}

# run_oci OPTION... -- ARG...: makes an OCI image, and runs it on a root that it can write.
run_oci() {
	need_command umoci
	((EUID == 0)) || missing "root, for an empty root"
	rm -rf "$here"/{oci,image,bundle}
	expect 0 jvmdb image "${options[@]}" --oci "$here/oci" -o "$here/image" "$@"
	umoci unpack --image "$here/oci:latest" "$here/bundle"
	ROOT_MODE=rw expect 0 in_bundle "$here/bundle"
}

# refuses TEXT OPTION... -- ARG...
refuses() {
	mkdir -p out
	expect 2 jvmdb image -o out/image "${@:2}"
	assert_contains "$stderr" "$1"
	assert_silent find out tmp -mindepth 1
}

# need_release NUMBER: sets $jdk to one of that release.
need_release() {
	for jdk in $(test_releases); do
		(($(jdk_version "$jdk") != $1)) || return 0
	done
	missing "JDK $1"
}
