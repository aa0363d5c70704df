# What the suites of depends and linkcheck share.
# shellcheck shell=bash

# java_jar JAR CLASS=SOURCE...: compiles against the classes of every earlier call, the latest first.
java_jar() {
	local out
	out=$(mktemp -d -p "$BATS_TEST_TMPDIR")
	CLASSPATH=${compiled:-} compile_java "$out" "${@:2}"
	compiled=$out${compiled:+:$compiled}
	mkdir -p "$(dirname "$1")"
	(cd "$out" && zip -qrX - . | cat) >"$1"
}

# add_entries JAR NAME[=CONTENT]...: as make_jar, to a jar that exists.
add_entries() {
	local work
	work=$(mktemp -d -p "$BATS_TEST_TMPDIR")
	make_jar "$work/more.zip" "${@:2}"
	unzip -q "$work/more.zip" -d "$work/more"
	(jar=$(realpath "$1") && cd "$work/more" && zip -qr "$jar" .)
}

# merge_jars OUT JAR...
merge_jars() {
	local work jar
	work=$(mktemp -d -p "$BATS_TEST_TMPDIR")
	for jar in "${@:2}"; do
		unzip -qo "$jar" -d "$work"
	done
	(cd "$work" && zip -qrX - . | cat) >"$1"
}

# The output on one line, without the test's directories.
# shellcheck disable=SC2154
brief() {
	sed -E "s,$(pwd -P)/(ext/)?,,g" <<<"$output" | cut -f "${1:-1-}" | tr '\t' ' ' | paste -sd ,
}

# owned_by MANAGER ROOT PACKAGE PATH: enters a file in the lists of a system that has no programs.
owned_by() {
	case $1 in
	dpkg) install -D -m 644 <(printf '%s\n' /. /usr "$4") "$2/var/lib/dpkg/info/$3:amd64.list" ;;
	pacman) install -D -m 644 <(printf '%s\n' %FILES% usr/ "${4#/}") "$2/var/lib/pacman/local/$3-1:2.0-3/files" ;;
	apk)
		mkdir -p "$2/lib/apk/db"
		printf '%s\n' "P:$3" V:1 "F:$(dirname "${4#/}")" "R:${4##*/}" '' >>"$2/lib/apk/db/installed"
		;;
	esac
}

# installed ROOT PACKAGE 'FIELD: VALUE' PATH...: enters a package, with one relation, in dpkg's files.
installed() {
	install -D -m 644 <(printf '%s\n' /. "${@:4}") "$1/var/lib/dpkg/info/$2.list"
	printf 'Package: %s\nStatus: install ok installed\n%s\n\n' "$2" "${3:-Section: java}" >>"$1/var/lib/dpkg/status"
}

# throws ERROR ARGUMENT...: java does, with these arguments.
throws() {
	local said
	said=$(java -XX:TieredStopAtLevel=1 "${@:2}" 2>&1) || :
	assert_contains "$said" "$1"
}

# jdk_of RELEASE
jdk_of() {
	local jdk
	for jdk in $(test_releases); do
		[[ $(jdk_version "$jdk") != "$1" ]] || { echo "$jdk" && return; }
	done
}

# need_jdks OLD NEW: sets $old and $new to the JDKs of those releases.
need_jdks() {
	old=$(jdk_of "$1") new=$(jdk_of "$2")
	[[ -n $old && -n $new ]] || missing "JDKs $1 and $2"
}
