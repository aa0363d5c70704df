#!/usr/bin/env bats
# jvmdb removes only what it made, whoever else writes in the same directory.

load helpers
load libraries
load roots

setup() {
	((EUID == 0)) || missing "root, to give files to another user"
	cd "$BATS_TEST_TMPDIR" || return
	small_jdk jdk
	mkdir -m 1777 common
	compile_java . 'A=class A { public static void main(String[] a) { System.out.println("ran"); } }'
	zip -q app.jar A.class
	link=(jvmdb jlink --jdk jdk --native --add-modules java.base --output)
	image=(jvmdb image --jdk jdk --no-archive)
	application=(-- -cp app.jar A)
}

# held_at CALL PATTERN COMMAND...: starts it as $pid, with that call delayed, and returns once a
# file matches PATTERN. The second call is delayed too, since an image first renames its runtime.
held_at() {
	need_command strace
	ASAN_OPTIONS=detect_leaks=0 strace -o /dev/null -e "trace=$1" -e "inject=$1:delay_enter=2s:when=1..2" \
		"${@:3}" >said 2>&1 3>&- &
	pid=$!
	eventually compgen -G "$2"
}

# survives_appearing COMMAND...: common/out gets a file while the command makes that tree.
survives_appearing() {
	held_at renameat2 'common/.out.tmp-*' "$@"
	mkdir -p common/out
	echo mine >common/out/notes
	if wait "$pid"; then fail "it claims success"; fi
	assert_equal "$(<common/out/notes) $(ls -A common)" "mine out"
	rm -r common/out
}

@test "an output directory that appears while it is being made stays, and the command fails" {
	survives_appearing "${link[@]}" common/out
	assert_contains "$(<said)" "common/out: already exists"
	survives_appearing "${image[@]}" -o common/out "${application[@]}"
	survives_appearing "${image[@]}" --update -o common/out "${application[@]}"
	survives_appearing jvmdb jmods view jdk common/out
}

@test "a jmod that appears during a restore is neither replaced nor removed" {
	jvmdb jmods strip jdk
	mkdir out
	held_at renameat2 'out/.jmods.tmp-*' jvmdb jmods restore -o out jdk
	echo mine >out/java.base.jmod
	if wait "$pid"; then fail "it claims success"; fi
	assert_equal "$(cat out/*)" mine
}

@test "a view that gains a file at the last moment is put back" {
	jvmdb jmods view jdk common/out
	held_at renameat2 'common/.out.tmp-*/new/jmods/java.base.jmod' jvmdb jmods view jdk common/out
	sleep 1
	echo mine >common/out/notes
	wait "$pid" || :
	assert_equal "$(<common/out/notes) $(ls -A common)" "mine out"
}

@test "what only looks like a temporary stays, and a killed writer's goes, but not what is mounted in it" {
	mkdir -p common/.out.tmp-{theirs,backup,killed/new/deep} precious
	touch common/.out.tmp-{theirs,backup,killed/new/deep}/file common/.out.tmp-others precious/file
	ln -s "$PWD/precious" common/.out.tmp-killed/new/link
	chmod 1711 common/.out.tmp-{theirs,killed}
	chown -R 65534 common/.out.tmp-{theirs,others}
	unshare -m sh -c 'mount --bind precious common/.out.tmp-killed/new/deep && exec "$@"' - \
		"${link[@]}" common/out || :
	"${link[@]}" common/out
	assert_equal "$(find common precious -path common/out -prune -o -type f -print | sort | xargs)" \
		"common/.out.tmp-backup/file common/.out.tmp-others common/.out.tmp-theirs/file precious/file"
}

@test "another user's lock holds nothing up, and their link or image is not taken for ours" {
	touch common/.out.lock
	mkfifo common/.out.lock-1
	ln -s "$PWD/elsewhere" common/.out.lock-2
	mkdir elsewhere
	ln -s "$PWD/elsewhere" common/view
	chown -h 65534 common/.out.lock* common/view
	timeout 60 flock common/.out.lock "${image[@]}" -o common/out "${application[@]}"
	assert_equal "$(cd common && echo .out.*)" ".out.lock .out.lock-1 .out.lock-2"

	expect 2 jvmdb jmods view jdk common/view
	assert_silent ls -A elsewhere
	chown -R 65534 common/out
	expect 2 "${image[@]}" --update --name other -o common/out "${application[@]}"
	assert_contains "$stderr" "it is another user's"
	assert_equal "$(common/out/bin/A)" ran
}

@test "a temporary whose name another user swaps is still the one that is written and removed" {
	mkdir -m 777 open
	mkdir -p precious/new
	touch precious/new/file
	held_at fchmodat 'open/.out.tmp-*/new' "${link[@]}" open/out
	temporary=$(echo open/.out.tmp-*)
	mv "$temporary" open/moved
	ln -s "$PWD/precious" "$temporary"
	wait "$pid"
	assert_equal "$(find precious -type f)" precious/new/file
	open/out/bin/java -version

	jvmdb image --jdk jdk -o open/image "${application[@]}"
	assert_equal "$(open/image/bin/A)" ran
	jvmdb cds dump --jdk jdk -o open/app.jsa "${application[@]}"
}

@test "disable leaves a file that somebody has put beside the library" {
	jvmdb cds enable jdk
	touch jdk/lib/jvmdb/notes
	jvmdb cds disable jdk
	assert_equal "$(ls -A jdk/lib/jvmdb)" notes
}
