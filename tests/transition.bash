# What the suites of jvmdb transition share: a small repository, and the judging of uploads to it.
# shellcheck shell=bash disable=SC2034,SC2154

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	BATS_TEST_TMPDIR=$PWD
	java_jar dep.jar 'Dep=package dep; public class Dep {}'
	java_jar needy.jar 'Kept=package lib; public class Kept { public static void f() { new dep.Dep(); } }' 'Gone=package lib; public class Gone {}'
	java_jar kept.jar 'Kept=package lib; public class Kept { public static void f() {} }'
	java_jar gone.jar 'Gone=package lib; public class Gone {}'
	merge_jars lib.jar kept.jar gone.jar
	java_jar app.jar 'App=class App { public static void main(String[] a) { lib.Kept.f(); new lib.Gone(); } }'
	java_jar calm.jar 'Calm=class Calm { public static void main(String[] a) { lib.Kept.f(); } }'
	java_jar far.jar 'Far=class Far { public static void main(String[] a) { new dep.Dep(); } }'
	java_jar native.jar 'N=class N { static native void f(); public static void main(String[] a) { System.loadLibrary("n"); } }'
	make_library bound.so Java_N_f Java_N_g
	make_library unbound.so Java_N_g
}

# app has a Class-Path, calm and far have only their dependencies, and bundle has a copy of the library.
setup() {
	need_command dpkg
	cd "$BATS_TEST_TMPDIR" || return
	cp "$BATS_FILE_TMPDIR"/*.{jar,so} .
	add_entries app.jar "META-INF/MANIFEST.MF=Main-Class: App\nClass-Path: ../java/lib.jar\n"
	put dep /usr/share/java/dep.jar dep.jar
	package pool dep 1
	put_library 1 lib.jar
	package pool lib 1 dep
	put bundle /usr/share/java/a-bundle.jar lib.jar
	package pool bundle 1
	for name in app calm far; do
		put $name "/usr/share/$name/$name.jar" $name.jar
		package pool $name 1 lib
	done
}

put_library() {
	put lib "/usr/share/java/lib-$1.jar" "$2"
	put lib /usr/share/java/lib.jar "->lib-$1.jar"
}

# breaks 'PACKAGE TARGET,...': the uploads in new/ do, in a repository and on a machine alike.
# A script that cannot be followed is SCRIPT@, without its digest.
breaks() {
	rm -rf root
	install_debs root pool/*.deb
	jvmdb repo index -o packages.db pool
	for system in --repo=packages.db --root=root; do
		expect $((${#1} > 0)) jvmdb transition $system new/*.deb
		assert_equal "$(columns 1,4 | sed -E 's/@[0-9a-f]{8}/@/g')" "$1"
	done
	install_debs root new/*.deb
	rm -r new
}

runs_app() {
	java -XX:TieredStopAtLevel=1 -jar root/usr/share/app/app.jar
}

# put_script PACKAGE PATH LINE...
put_script() {
	printf '%s\n' '#!/bin/sh' "${@:3}" >script
	chmod +x script
	put "$1" "$2" script
}

# put_tool LINE...: a package tool, whose script says ROOT before each path. Its jar uses both classes of lib.
put_tool() {
	rm -f pool/{app,far,calm,bundle}_*
	put_script tool "${place:-/usr/bin/tool}" "${@//ROOT/}"
	printf '%s\n' '#!/bin/bash' "${@//ROOT/$PWD/root}" >judge
	put tool /usr/share/java/tool-1.jar "${jar:-$BATS_FILE_TMPDIR/app.jar}"
	put tool /usr/share/java/tool.jar '->tool-1.jar'
}

# fails TEXT: that script does, given the array arguments, with TEXT in what it prints.
fails() {
	if bash judge "${arguments[@]}" >said 2>&1; then return 1; fi
	assert_contains "$(<said)" "$1"
}

# The class lib.Gone moves to a jar of its own.
upload_split() {
	put_library 1 kept.jar
	put lib /usr/share/java/gone.jar gone.jar
	package new lib 2 dep
}
