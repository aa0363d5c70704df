#!/usr/bin/env bats
# libjvmdb, through its installed header and pkg-config file.
# shellcheck disable=SC2016

load helpers
load libraries

setup_file() {
	local words
	read -ra words < <(PKG_CONFIG_SYSROOT_DIR=$JVMDB_STAGE PKG_CONFIG_PATH=$JVMDB_PREFIX/lib/pkgconfig \
		pkg-config --keep-system-cflags --keep-system-libs --cflags --libs libjvmdb)
	cc -pthread ${JVMDB_SANITIZED:+-fsanitize=address} -o "$BATS_FILE_TMPDIR/client" \
		"$BATS_TEST_DIRNAME/programs/client.c" "${words[@]}" -Wl,-rpath,"$JVMDB_PREFIX/lib"
	PATH=$BATS_FILE_TMPDIR:$PATH
}

# noisy_library FILE SYMBOL: it says when it is opened, and SYMBOL holds its name.
noisy_library() {
	cc -shared -fPIC -x c -o "$1" - <<-EOF
		#include <stdio.h>
		const char $2[] = "$1";
		void Java_p_Both_f(void) {}
		__attribute__((constructor)) static void opened(void) { puts("opened $1"); }
	EOF
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir one two
	noisy_library one/liba.so '_ZN1p1A6class$E'
	noisy_library two/libb.so '_ZN1p1B6class$E'
	make_jar two/c.jar p/C.class p/Both.class
	jvmdb index one two
}

@test "resolving opens no library, and follows the path" {
	expect 0 client one:absent:two resolve p.A p/B p.C p.Both p.None
	assert_equal "${output//$(pwd -P)\//}" \
		$'p.A 4 one/liba.so\np/B 4 two/libb.so\np.C 1 two/c.jar\np.Both 1 two/c.jar\np.None 0 -'
	JVMDB_PATH=two expect 0 client '' resolve p.A
	assert_equal "$output" 'p.A 0 -'
}

@test "a miss opens nothing, and a hit opens one library once" {
	expect 0 client one:two load p.None p.C p.B p.B
	assert_equal "$output" $'p.None 0 -\np.C 0 -\nopened two/libb.so\np.B 4 two/libb.so\np.B 4 two/libb.so'
	assert_equal "$stderr" ""
	expect 0 client one:two load p.Both p.A
	assert_equal "$output" $'opened one/liba.so\np.Both 2 handle\np.A 4 one/liba.so'
}

@test "a library that has changed is not opened" {
	cp two/libb.so one/liba.so
	expect 0 client one load p.A
	[[ $output =~ ^p\.A\ -[0-9]+\ -$ ]]
	assert_contains "$stderr" "liba.so: changed since it was indexed; run make"
}

@test "a damaged database is an error that names it" {
	truncate -s 5000 one/classes.db
	expect 2 client one resolve p.A
	assert_contains "$stderr" "logged: one/classes.db: damaged"
}

@test "it exports the versioned interface and nothing else" {
	assert_equal "$(nm -D --defined-only "$JVMDB_PREFIX/lib/libjvmdb.so.1" | awk '$2 != "A" { print $3 }')" \
		"$(printf 'jvmdb_%s@@JVMDB_1\n' close load open resolve)"
}
