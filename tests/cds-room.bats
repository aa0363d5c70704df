#!/usr/bin/env bats
# A dump never competes with the program. Control groups are only ever files in a mock tree.

load helpers
load cds

need_root() {
	((EUID == 0)) || missing "root, for namespaces"
}

# stays_pending WHY: and `cds wait` then makes the archive.
stays_pending() {
	await_helpers
	assert_contains "$(jvmdb cds list | cut -f 2,5)" "pending	"
	assert_contains "$(jvmdb cds list)" "$1"
	assert_silent archives
	jvmdb cds wait
	kind_is static
	jvmdb cds clean
}

# in_mock_group COMMAND...: ./groups is its tree of control groups.
in_mock_group() {
	# shellcheck disable=SC2016
	unshare -m sh -c 'mount --bind groups /sys/fs/cgroup && exec "$@"' - "$@"
}

# limit VERSION-2-FILE VERSION-1-FILE VALUE: whichever of them this machine's kernel has us look for.
limit() {
	mkdir -p "groups/${2%/*}"
	echo "$3" | tee "groups/$1" >"groups/$2"
}

@test "under a tight limit on memory or tasks, the dump is left for cds wait" {
	need_root
	limit memory.max memory/memory.limit_in_bytes $((200 << 20))
	in_mock_group jvmdb java -cp "$both" Foo
	stays_pending "200 MB of memory were left"

	rm -r groups
	limit pids.max pids/pids.max 100
	in_mock_group jvmdb java -cp "$both" Foo
	stays_pending "100 more tasks were allowed"

	prlimit --nproc=250 jvmdb java -cp "$both" Foo
	stays_pending "more tasks were allowed"

	limit pids.max pids/pids.max 5000
	in_mock_group jvmdb java -cp "$both" Foo
	eventually kind_is static
}

@test "a run that has few tasks left is not recorded, since that takes a thread" {
	need_root
	limit pids.max pids/pids.max 40
	in_mock_group jvmdb java -cp "$both" Foo
	jvmdb cds wait
	assert_contains "$(jvmdb cds list)" "no thread to spare"
	assert_silent archives
}

# wrap_dumps SCRIPT: the JDK runs that in place of each dump.
wrap_dumps() {
	wrapped_jdk <<-EOF
		if [[ \$1 == @* && ! -e \$here/mended ]] && grep -q Xshare:dump "\${1#@}"; then $1; fi
		exec "\$real" "\$@"
	EOF
}

is_idle() {
	await_helpers
	[[ $(jvmdb cds list) != *'being dumped'* ]]
}

@test "a dump is low, apart, holds no pipe or directory, and makes way when room runs out" {
	need_root
	# shellcheck disable=SC2016
	wrap_dumps 'echo $PPID >"$here/worker"; exec sleep 4444'
	limit pids.max pids/pids.max 5000
	mkdir place
	(cd place && ln -s ../groups . && in_mock_group jvmdb java -cp ../dir1/Foo.jar:../dir2/Bar.jar Foo | cat)
	eventually test -s worker
	read -ra fields <"/proc/$(<worker)/stat"
	((fields[18] >= 19 || fields[18] == $(nice) + 10))
	[[ ${fields[5]} != "$(cut -d' ' -f6 /proc/$$/stat)" ]]
	assert_equal "$(readlink "/proc/$(<worker)/cwd") $(<"/proc/$(<worker)/oom_score_adj")" "/ 1000"
	assert_silent find "/proc/$(<worker)/fd" -lname 'pipe:*' -ignore_readdir_race

	limit pids.current pids/pids.current 4990
	eventually is_idle
	run -1 pgrep -f '^sleep 4444$'
	touch mended
	stays_pending "was killed"
}

@test "dumps that are killed are given up after three, until cds wait is run" {
	# shellcheck disable=SC2016
	wrap_dumps 'echo >>"$here/dumps"; (($(wc -l <"$here/dumps") % 2)) || kill -KILL $PPID; kill -KILL $$'
	for _ in {1..5}; do
		launch -cp "$both" Foo
		eventually is_idle
	done
	assert_equal "$(wc -l <dumps)" 3
	expect 0 jvmdb cds wait
	assert_contains "$stderr" "Foo: its dump was killed, and stays pending"
	touch mended
	stays_pending "was killed"
}

@test "a dump that fails under the program's own ulimit is left for cds wait" {
	wrap_dumps 'exit 1'
	prlimit --cpu=1000 jvmdb java -cp "$both" Foo
	eventually is_idle
	touch mended
	stays_pending ulimit
}

@test "a pending dump follows the jars to where the last run had them" {
	mkdir first second
	cp dir?/*.jar first
	cp dir?/*.jar second
	for place in first second; do
		(cd "$place" && prlimit --nproc=250 jvmdb java -cp Foo.jar:Bar.jar Foo)
		await_helpers
		rm -rf first
	done
	jvmdb cds wait
	launch -cp "$both" Foo
	assert_shared Foo Bar
}

@test "a container that ends with its program, or that collects no orphan, starts no dump" {
	need_root
	for _ in 1 2; do
		unshare -pf --mount-proc jvmdb java -cp "$both" Foo
	done
	stays_pending "the container ended with the program"

	# shellcheck disable=SC2016
	unshare -pf --mount-proc sh -c 'mkfifo idle; (sleep 0.5; "$@"; : >idle) & exec cat idle' - jvmdb java -cp "$both" Foo
	stays_pending zombie
}

has_no_child() {
	! pgrep -P "$1"
}

# bats test_tags=slow
@test "a program that is a container's first process is left no zombie" {
	need_root
	pack_server
	serve unshare -pf --kill-child --mount-proc jvmdb java -Xmx64m -cp "$both" Server await
	eventually kind_is static
	eventually has_no_child "$(pgrep -P "$pid")"
	release
}
