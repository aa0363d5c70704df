# What every suite loads. tests/run puts the staged install's bin/ on PATH, and sets JVMDB_BUILD,
# JVMDB_STAGE (the DESTDIR) and JVMDB_PREFIX (the prefix inside it).
#
# JVMDB_TEST_QUICK=1, as in the run under sanitizers, leaves out tests that follow the line
# "# bats test_tags=slow". JVMDB_SANITIZED=1 says that the build has them. JVMDB_TEST_SAMPLE=1, as in
# CI, leaves out the few that are also tagged "long".
# shellcheck shell=bash

bats_require_minimum_version 1.8.0

fail() {
	printf '%s\n' "$@" >&2
	return 1
}

# tests/run has made the archive. A javac of another JDK, or a run of bats by hand, does without it.
quick_javac() {
	javac -J-XX:{TieredStopAtLevel=1,+UseSerialGC} ${JVMDB_JAVAC_ARCHIVE:+"-J-XX:SharedArchiveFile=$JVMDB_JAVAC_ARCHIVE"} \
		'-J-Xlog:cds*=off' "$@"
}

# Skips the test, or fails it under CI, which installs all that the tests need.
missing() {
	[[ -z ${CI:-} ]] || fail "CI lacks $1"
	skip "needs $1"
}

# bats 1.8 takes a skip in setup_file for a failure. So that returns early if this fails, and setup
# calls need_command.
have_command() {
	local name
	for name; do
		command -v "$name" >/dev/null || return
	done
}

need_command() {
	local name
	for name; do
		command -v "$name" >/dev/null || missing "the command $name"
	done
}

need_file() {
	local name
	for name; do
		[[ -e $name ]] || missing "the file $name"
	done
}

# expect STATUS COMMAND...: leaves stdout in $output and stderr in $stderr.
expect() {
	local wanted=$1
	shift
	run --separate-stderr "$@"
	((status == wanted)) || fail "$*: exit $status, not $wanted" "$output" "$stderr"
}

# Waits up to two minutes for a command to succeed.
eventually() {
	local deadline=$((SECONDS + 120))
	until "$@" >/dev/null 2>&1; do
		((SECONDS < deadline)) || fail "it never came to pass: $*"
		sleep 0.1
	done
}

assert_equal() {
	[[ $1 == "$2" ]] || fail "got:" "$1" "expected:" "$2"
}

# assert_silent COMMAND...: it succeeds and prints no result, which a crash does not pass for.
assert_silent() {
	local said
	said=$("$@") || fail "exit $? from: $*" || return
	assert_equal "$said" ""
}

assert_contains() {
	[[ $1 == *"$2"* ]] || fail "got:" "$1" "which lacks:" "$2"
}

assert_lacks() {
	[[ $1 != *"$2"* ]] || fail "got:" "$1" "which should not have:" "$2"
}

# The JDKs under /usr/lib/jvm and in the colon-separated JVMDB_TEST_JDKS, one a line. With
# JVMDB_TEST_ONLY_JDK, there is only that one.
test_jdks() {
	local home homes
	IFS=: read -ra homes <<<"${JVMDB_TEST_JDKS:-}"
	homes+=(/usr/lib/jvm/*)
	[[ -z ${JVMDB_TEST_ONLY_JDK:-} ]] || homes=("$JVMDB_TEST_ONLY_JDK")
	for home in "${homes[@]}"; do
		if [[ -x $home/bin/javac ]]; then
			realpath "$home"
		fi
	done | sort -u
}

# The test JDKs that have jmods, one a line.
jmod_jdks() {
	local home
	while read -r home; do
		[[ ! -f $home/jmods/java.base.jmod ]] || echo "$home"
	done < <(test_jdks)
}

# sampled COUNT: passes on a list of JDKs. With JVMDB_TEST_SAMPLE=1 it keeps only COUNT of them. The
# test's name and the seed choose which, so that the tests between them still reach every JDK.
sampled() {
	local lines first
	mapfile -t lines
	if [[ -n ${JVMDB_TEST_SAMPLE:-} ]] && ((${#lines[@]} > $1)); then
		read -r first _ < <(cksum <<<"$BATS_TEST_DESCRIPTION${JVMDB_TEST_SEED:-}")
		first=$((first % ${#lines[@]})) lines+=("${lines[@]}")
		lines=("${lines[@]:first:$1}")
	fi
	((${#lines[@]} == 0)) || printf '%s\n' "${lines[@]}"
}

# One of the test JDKs for each feature version, one a line.
test_releases() {
	local home
	while read -r home; do
		echo "$(jdk_version "$home") $home"
	done < <(test_jdks) | sort -unk1,1 | cut -d ' ' -f 2-
}

# The feature version of the JDK at $1: 17, say.
jdk_version() {
	"$1/bin/java" -Xinternalversion | sed -E 's/.* JRE \(([0-9]+).*/\1/;q'
}

# Runs a command with no privileges. The test's directory is made reachable for it.
unprivileged() {
	if ((EUID == 0)); then
		chmod a+x "$BATS_RUN_TMPDIR"
		setpriv --reuid=65534 --regid=65534 --clear-groups "$@"
	else
		"$@"
	fi
}
