# Builds the jars and shared libraries that the class database suites index.
# shellcheck shell=bash

# The directory of the distribution's JNI libraries.
jni_directory() {
	echo "/usr/lib/$(cc -print-multiarch)/jni"
}

# make_jar JAR NAME[=CONTENT]...: a zip of these entries. The content is printf's %b.
make_jar() {
	local jar entry name work
	jar=$(realpath -m -- "$1") work=$(mktemp -d -p "$BATS_RUN_TMPDIR")
	shift
	for entry; do
		name=${entry%%=*}
		mkdir -p -- "$work/$(dirname -- "$name")"
		printf %b "${entry#*=}" >"$work/$name"
	done
	find "$work" -exec touch -d 2020-01-01 {} +
	(cd "$work" && zip -qX -nw - -- "${@%%=*}" | cat) >"$jar"
}

# make_library [TRIPLET-] FILE SYMBOL...: a shared library that exports these as functions.
make_library() {
	local tools='' symbol work
	[[ $1 != *-gnu- ]] || { tools=$1 && shift; }
	work=$(mktemp -d -p "$BATS_RUN_TMPDIR")
	for symbol in "${@:2}"; do
		printf '.text\n.globl "%s"\n.type "%s", @function\n"%s": .long 0\n' "$symbol" "$symbol" "$symbol"
	done | "${tools}as" --noexecstack -o "$work/a.o"
	"${tools}ld" -shared -o "$1" "$work/a.o" 2>/dev/null
}

# compile_java DIRECTORY CLASS=SOURCE...: class files that any JDK from 11 runs.
compile_java() {
	local out=$1 entry work
	work=$(mktemp -d -p "$BATS_RUN_TMPDIR")
	for entry in "${@:2}"; do
		printf '%s\n' "${entry#*=}" >"$work/${entry%%=*}.java"
	done
	quick_javac --release 11 -encoding UTF-8 -d "$out" "$work"/*.java
}

# overwrite FILE OFFSET BYTES: changes bytes in place and keeps the mtime. BYTES is printf's %b.
overwrite() {
	local stamp
	stamp=$(stat -c %y -- "$1")
	printf %b "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
	touch -d "$stamp" -- "$1"
}

# row NAME KIND FILE: a line as find prints it, for a file of the current directory.
row() {
	printf '%s\t%s\t%s\n' "$1" "$2" "$(pwd -P)/$3"
}

# The names in the database of the current directory, one a line.
names() {
	jvmdb list . | cut -f1
}

# What would show that a file was written again.
stamp_of() {
	stat -c '%i %y' -- "$@"
}
