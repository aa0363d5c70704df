#!/usr/bin/env bats
# The dumps of refresh, in a throw-away system.
# bats file_tags=slow

load helpers
load libraries
load roots
load refresh

# A JDK whose java says who runs it, and then hangs.
spy_on_dump() {
	small_jdk system-files/usr/lib/jvm/small
	copy_product system-files
	rm -r system-files/usr/lib/jvm/small/jmods
	cc -x c -o system-files/usr/lib/jvm/small/bin/java - <<-'EOF'
		#include <stdio.h>
		#include <stdlib.h>
		int main(void) { return system("{ id -u; env; } >>/tmp/spied; exec sleep 4242"); }
	EOF
	in_system cp -a system-files/usr r/etc r/opt /
}

@test "a dump has no privileges, none of the caller's environment, and a time limit" {
	start_system
	configure '[cds]' 'time-limit = 2' '[application app]' 'class-path = /opt/lib/b.jar' \
		'jdk = /usr/lib/jvm/small'
	spy_on_dump
	expect 2 in_system env JAVA_TOOL_OPTIONS=-Dsecret jvmdb refresh
	assert_contains "$stderr" "the dump took over 2 s"
	assert_equal "$(in_system head -n 1 /tmp/spied)" 65520
	assert_lacks "$(in_system cat /tmp/spied)" secret
	run -1 pgrep -f '^sleep 4242$'
	expect 0 in_system ls -A /var/cache/jvmdb
	[[ ${output//CACHEDIR.TAG/} =~ ^[[:space:]]*[0-9a-f-]+\.failed[[:space:]]*$ ]]

	in_system rm /usr/lib/jvm/small/lib/jvm.cfg
	expect 0 in_system jvmdb refresh
	expect 1 in_system jvmdb status
	assert_contains "$output" "not configured yet"
}

# declare_applications COUNT SETTING...: each has a jar of its own.
declare_applications() {
	local n
	configure '[cds]' "${@:2}"
	for ((n = 1; n <= $1; n++)); do
		compile_java "classes$n" "Main=class Main { static int n = $n; public static void main(String[] a) {} }"
		zip -qj "r/opt/lib/app$n.jar" "classes$n/Main.class"
		printf '%s\n' "[application app$n]" "class-path = /opt/lib/app$n.jar" 'jdk = /usr/lib/jvm/small' \
			>>r/etc/jvmdb/jvmdb.conf
	done
}

dumps_tried() {
	in_system grep -cx 65520 /tmp/spied
}

@test "a hook does not wait for dumps, nor for those of an earlier one, and removal ends them" {
	start_system
	declare_applications 3 'time-limit = 600'
	spy_on_dump
	for _ in 1 2; do
		expect 0 in_system timeout 60 jvmdb refresh --hook
		assert_equal "$output$stderr" ""
	done
	eventually pgrep -f '^sleep 4242$'
	assert_equal "$(dumps_tried)" 1

	expect 0 in_system timeout 60 jvmdb refresh --remove
	run -1 pgrep -f '^sleep 4242$'
	in_system test ! -e /var/cache/jvmdb -a ! -e /var/lib/jvmdb
}

@test "a dump that has failed is tried again only once something has changed" {
	start_system
	declare_applications 1 'time-limit = 1'
	spy_on_dump
	expect 2 in_system jvmdb refresh
	run --separate-stderr in_system jvmdb refresh --hook
	assert_equal "$output$stderr" ""
	expect 2 in_system jvmdb status
	assert_contains "$output" $'failed\tcds\tapp1\tno archive was made; it still runs without: the dump took over 1 s'
	assert_equal "$(dumps_tried)" 1

	in_system sed -i 's/time-limit = 1/time-limit = 2/' /etc/jvmdb/jvmdb.conf
	expect 2 in_system jvmdb refresh
	assert_equal "$(dumps_tried)" 2
	expect 0 in_system find /var/cache/jvmdb -type f ! -name CACHEDIR.TAG
	assert_equal "${#lines[@]}" 1
}

install_real_jdk() {
	small_jdk system-files/usr/lib/jvm/small
	rm -r system-files/usr/lib/jvm/small/jmods
	copy_product system-files
	in_system cp -a system-files/usr r/etc r/opt /
}

cache_files() {
	in_system find /var/cache/jvmdb /var/lib/jvmdb -printf '%p %i %T@ %C@\n'
}

@test "the background dumps every application, and status then writes nothing" {
	start_system
	declare_applications 3
	install_real_jdk
	expect 0 in_system jvmdb refresh --hook
	eventually in_system jvmdb status
	eventually in_system test ! -e /var/lib/jvmdb/.dumps.lock

	# As after an image was copied, long ago.
	in_system sh -c 'cd /var/cache && cp -r jvmdb copy && rm -r jvmdb && mv copy jvmdb && touch -d @1 jvmdb/*'
	before=$(cache_files)
	expect 0 in_system jvmdb status --json
	assert_equal "$(jq -c '[.findings[] | select(.job == "cds") | .state]' <<<"$output")" '["current","current","current"]'
	(($(jq .cost_bytes <<<"$output") > 3000000))
	expect 0 in_system jvmdb refresh --dry-run
	assert_equal "$(cache_files)" "$before"
}

@test "the cache stays within its cache-limit, and no archive is dumped only to evict another" {
	start_system
	declare_applications 1
	install_real_jdk
	expect 0 in_system jvmdb refresh
	size=$(in_system sh -c 'stat -c %s /var/cache/jvmdb/*.jsa')
	declare_applications 2 "cache-limit = $((size * 3 / 2048)).5K"
	in_system cp -a r/etc r/opt /
	expect 2 in_system jvmdb refresh
	assert_contains "$stderr" "is full; raise cache-limit"
	expect 2 in_system jvmdb status
	assert_contains "$output" $'current\tcds\tapp1'

	in_system sed -i 's/cache-limit = .*/cache-limit = 1.5 G/' /etc/jvmdb/jvmdb.conf
	expect 0 in_system jvmdb refresh
	expect 0 in_system jvmdb status
}
