#!/usr/bin/env bats
# A run waits for nothing that hangs, and depends on nothing in the cache.

load helpers
load cds

# What hangs here does so for far longer than this.
promptly() {
	expect 0 timeout 15 "$@"
}

# Makes ./copy, an installation whose helper never answers.
install_hanging_helper() {
	mkdir copy
	cp -a "$JVMDB_PREFIX"/{bin,libexec} copy
	rm copy/libexec/jvmdb/forward/jvmdb-launch
	printf '#!/bin/sh\nexec sleep 4343\n' >copy/libexec/jvmdb/forward/jvmdb-launch
	chmod +x copy/libexec/jvmdb/forward/jvmdb-launch
}

@test "a helper that hangs is not waited for, and is not left behind" {
	install_hanging_helper
	pack_server
	touch options
	JVMDB_CDS_VERBOSE=1 promptly copy/bin/jvmdb java -XX:VMOptionsFile=options -cp "$both" Server children
	assert_equal "${lines[0]}/$stderr" "children 0/jvmdb: no archive: jvmdb has not answered in time"
	run -1 pgrep -f '^sleep 4343$'
}

has_no_hanging_helper() {
	! pgrep -f '^sleep 4343$'
}

@test "nor does it outlive a program that is killed while it waits" {
	install_hanging_helper
	copy/bin/jvmdb java -Djava.ext.dirs= -cp "$both" Foo 3>&- &
	pid=$!
	eventually pgrep -f '^sleep 4343$'
	kill -KILL "$pid"
	eventually has_no_hanging_helper
}

# with_dead_home COMMAND...: ./home is a mount whose server never answers.
with_dead_home() {
	# shellcheck disable=SC2016
	unshare -m bash -c 'exec 7<>/dev/fuse && mount -i -t fuse -o fd=7,rootmode=40000,user_id=0,group_id=0 dead home &&
		HOME=$PWD/home XDG_CACHE_HOME= timeout 15 "$@" 7>&-' - "$@"
}

@test "a home that does not answer holds up no start, even one with ext directories, and keeps no helper" {
	((EUID == 0)) || missing "root, to mount"
	need_file /dev/fuse
	mkdir home
	expect 0 with_dead_home jvmdb java -cp "$both" Foo
	assert_equal "${lines[0]}$stderr" "value one"
	expect 0 with_dead_home jvmdb java -Djava.ext.dirs= -cp "$both" Foo
	expect 0 with_dead_home jvmdb java -XXaltjvm=server -cp "$both" Foo

	pack_server
	expect 0 with_dead_home jvmdb java -cp "$both" Server children
	assert_equal "${lines[0]}" "children 0"
	expect 2 with_dead_home jvmdb cds list
	assert_contains "$output" "the directory of the cache does not answer"
}

@test "while nothing can be written in the cache, a run gets its archive and ends" {
	prepare -cp "$both" Foo
	exec 5<cache/jvmdb/CACHEDIR.TAG
	flock 5
	promptly jvmdb java -Xlog:class+load::none -cp "$both" Foo 5<&-
	assert_contains "$output" "Bar source: shared"
	exec 5<&-
}

# On a slow disk the writer is the helper of the run's own start. The shell adopts the orphans.
@test "a recording that has to wait for a writer outlasts its run, and is dumped with no other step" {
	((EUID == 0)) || missing "root, for a process namespace"
	launch -Xshare:off -cp "$both" Foo
	await_helpers
	expect 0 timeout -s KILL 100 unshare -pf --kill-child --mount-proc bash -c 'flock -o cache/jvmdb/CACHEDIR.TAG "$@"
		until compgen -G "cache/jvmdb/*.jsa"; do sleep 0.1; done; jvmdb cds wait' - jvmdb java -cp "$both" Foo
	launch -cp "$both" Foo
	assert_shared Foo Bar
}

# bats test_tags=slow
@test "but it does not wait for ever" {
	launch -Xshare:off -cp "$both" Foo
	await_helpers
	exec 5<cache/jvmdb/CACHEDIR.TAG
	flock 5
	promptly jvmdb java -cp "$both" Foo 5<&-
	promptly flock cache/jvmdb true
	exec 5<&-
	assert_equal "$(archives)" ""
}

# bats test_tags=slow
@test "jars that take too long to read are read in the background, and then get their archive" {
	truncate -s 1100M huge.jar
	cat dir2/Bar.jar >>huge.jar
	JVMDB_CDS_VERBOSE=1 expect 0 jvmdb java -cp huge.jar:dir1/Foo.jar Foo
	assert_contains "$stderr" "goes on in the background"
	jvmdb cds wait
	prepare -cp huge.jar:dir1/Foo.jar Foo
	launch -cp huge.jar:dir1/Foo.jar Foo
	assert_shared Foo Bar
}

# bats test_tags=slow
@test "a run that is starved of the processor still gets its archive" {
	need_command taskset
	prepare -cp "$both" Foo
	cpu=$(taskset -cp $$ | grep -o '[0-9]*$')
	taskset -c "$cpu" timeout 100 sh -c 'while :; do :; done' 3>&- &
	JVMDB_CDS_VERBOSE=1 run --separate-stderr taskset -c "$cpu" nice -n 19 jvmdb java --dry-run -cp "$both" Foo
	kill $!
	assert_contains "$stderr" "using $PWD/cache"
}

@test "a cache that is removed as a recorded run starts, or while it runs, changes no output" {
	mkfifo hold
	for mode in static dynamic; do
		JVMDB_CDS=$mode jvmdb java -Xlog:gc:file=hold::filecount=0 -cp "$both" Foo >said 2>&1 3>&- &
		pid=$!
		eventually compgen -G 'cache/jvmdb/*.recording'
		rm -r cache
		cat hold >/dev/null
		release
		assert_equal "$output" "$("$jdk/bin/java" -cp "$both" Foo)"
		[[ ! -e cache ]]
	done
}

@test "a cache that fills up while a run is recorded changes no output" {
	((EUID == 0)) || missing "root, to mount"
	pack_server
	mkdir cache
	# shellcheck disable=SC2016
	serve unshare -m sh -c 'mount -t tmpfs -o size=300m,mode=700 none cache && exec "$@"' - \
		jvmdb java -cp "$both" Server await plugin
	run ! fallocate -l 300M "/proc/$pid/root$PWD/cache/more"
	run ! dd if=/dev/zero of="/proc/$pid/root$PWD/cache/more" bs=1M
	release
	assert_equal "$output" $'plugin one\n'"one file:$PWD/dir2/Bar.jar"
}

# The bytes of the files in memory that the process holds.
recorded_bytes() {
	find "/proc/$pid/fd" -lname '/memfd:*' -exec stat -Lc '%i %s' {} + | sort -u | awk '{ sum += $2 } END { print sum + 0 }'
}

is_recorded_no_more() {
	(($(recorded_bytes) == 0))
}

# bats test_tags=slow
@test "a recording is bounded, and ends once no more classes are loaded" {
	pack_server
	JVMDB_CDS_LIMIT=1M serve jvmdb java -cp "$both" Server generate await
	(($(recorded_bytes) < 1 << 20))
	release

	jvmdb cds wait
	jvmdb cds clean
	serve jvmdb java -cp "$both" Server await children
	(($(recorded_bytes) > 0))
	assert_contains "$(jvmdb cds list)" "a run is being recorded"
	jvmdb cds wait
	is_recorded_no_more
	assert_equal "$(stat -c %a "$(archives)")" 444
	release
	assert_contains "$output" "children 0"
}

# calls_of COMMAND...: the system calls of java's own process, and of its children up to their exec.
# A tracer has the kernel restart some of them. HotSpot itself sends signal 0 to each JVM that has
# left a file of counters in /tmp, so that call depends on what else has run on the machine.
calls_of() {
	rm -f trace.*
	strace -ff -o trace "$@" >/dev/null
	find . -maxdepth 1 -name 'trace.*' | while read -r file; do
		if grep -q "^execve(\"$jdk/bin/java\".*Server" "$file" || ! grep -q '^execve(' "$file"; then
			cat "$file"
		else
			sed '/^execve(/q' "$file"
		fi
	done | sed -n '/^restart_syscall/d; /^kill([0-9]*, 0)/d; s/^\([a-z0-9_]*\)(.*/\1/p' | sort -u
}

@test "the program's own process makes no system call that java and a ProcessBuilder do not" {
	need_command strace
	[[ -z ${JVMDB_SANITIZED:-} ]] || export ASAN_OPTIONS=detect_leaks=0
	pack_server
	library=-XXaltjvm=$JVMDB_PREFIX/libexec/jvmdb/forward
	for mechanism in POSIX_SPAWN VFORK; do
		calls_of "$jdk/bin/java" "-Djdk.lang.Process.launchMechanism=$mechanism" -cp "$both" Server spawn
	done | sort -u >plain
	# A tracer can make the helper late. Such a run is judged too, and then tried again.
	for _ in recording sharing; do
		for _ in {1..20}; do
			# Under that limit no dump is started, whose calls would count too.
			calls_of prlimit --nproc=200 "$jdk/bin/java" "$library" -cp "$both" Server >ours
			assert_contains "$(<ours)" pipe2
			assert_silent comm -13 plain ours
			jvmdb cds wait
			! kind_is static || break
		done
		kind_is static
	done

	install_hanging_helper
	calls_of "$jdk/bin/java" "-XXaltjvm=$PWD/copy/libexec/jvmdb/forward" -cp "$both" Server >ours
	grep -q 'killed by SIGKILL' trace.*
	assert_silent comm -13 plain ours
}
