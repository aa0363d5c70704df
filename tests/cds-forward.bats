#!/usr/bin/env bats
# The forwarding libjvm: java gets the user's words as they are, and runs whatever becomes of jvmdb.

load helpers
load cds

@test "the library needs only the C library, and exports the three functions of the launcher" {
	need_command readelf nm
	library=$JVMDB_PREFIX/libexec/jvmdb/forward/libjvm.so
	assert_equal "$(nm -D --defined-only "$library" | cut -d' ' -f3 | xargs)" \
		"JNI_CreateJavaVM JNI_GetCreatedJavaVMs JNI_GetDefaultJavaVMInitArgs"
	assert_equal "$(readelf -d "$library" | awk '/NEEDED/ && !/ld-linux/ { print $NF }')" "[libc.so.6]"
}

@test "java gets the words as they were given, with one more after any -server" {
	wrapped_jdk <<<'printf "[%s]" "$@"'
	ours="[-XXaltjvm=$(realpath "$JVMDB_PREFIX")/libexec/jvmdb/forward]"
	given() {
		expect 0 jvmdb java "${@:2}"
		assert_equal "$output$stderr" "$1"
	}
	given "${ours}[@missing][][Foo][-server]" @missing '' Foo -server
	given "[-ea][-server]${ours}[Foo]" -ea -server Foo
	given "[-XXaltjvm=other][Foo]" -XXaltjvm=other Foo
	JVMDB_CDS=off given "[Foo]" Foo
}

hides_its_options() {
	pack dir1/Foo.jar one '' Late.class
	echo "-server -Dpassword=swordfish -cp $both" >arguments
	for _ in recording sharing; do
		expect 0 jvmdb java @arguments Late options
		assert_equal "${lines[0]}" "[-Dpassword=swordfish]"
		assert_lacks "${lines[1]}" swordfish
		jvmdb cds wait
	done
	assert_equal "$(archives | wc -l)" 1
}

@test "the program sees none of the added options, and ps none of an argument file" {
	hides_its_options
	jvmdb cds clean
	JVMDB_CDS=dynamic hides_its_options
}

@test "a command from a pipe runs with no archive, and one that no argument could hold gets its own" {
	prepare -cp "$both" Foo
	logged jvmdb java -- @<(echo "-cp $both Foo")
	assert_not_shared Foo
	echo "-cp $both$(printf ':missing/%0200d.jar' {1..1000})" >arguments
	launch @arguments Foo
	assert_shared Foo
}

@test "a launcher that sets LD_LIBRARY_PATH sets it as it would without the library" {
	mkdir -p other/lib/server
	touch other/lib/server/libjvm.so
	LD_LIBRARY_PATH=$PWD/other/lib/server launch -cp "$both" Foo env LD_LIBRARY_PATH
	assert_contains "$output" "env $jdk/lib/server:"
}

@test "a program may be started with its streams closed" {
	for _ in recording sharing; do
		jvmdb java -Xlog:class+load:file=loaded:none:filecount=0 -cp "$both" Foo <&- >&- 2>&-
		jvmdb cds wait
	done
	assert_equal "$(archives | wc -l)" 1
}

@test "java runs when the library or its helper is missing, damaged or silent" {
	mkdir copy
	cp -a "$JVMDB_PREFIX"/{bin,libexec} copy
	PATH=$PWD/copy/bin:$PATH
	forward=copy/libexec/jvmdb/forward
	for script in 'kill -SEGV $$' 'cat >/dev/null; printf "oFoo\0" >&0' 'exit 0'; do
		rm "$forward/jvmdb-launch"
		printf '#!/bin/sh\nulimit -c 0\n%s\n' "$script" >"$forward/jvmdb-launch"
		chmod +x "$forward/jvmdb-launch"
		launch -cp "$both" Foo
	done
	rm "$forward/jvmdb-launch"
	launch -cp "$both" Foo
	[[ ! -e cache ]]

	for size in 5000 0; do
		truncate -s "$size" "$forward/libjvmdb-forward.so"
		launch -cp "$both" Foo
	done
	rm -r "$forward"
	launch -cp "$both" Foo
	assert_contains "$(jvmdb cds list)" "libjvm.so: cannot be loaded"
}

@test "a mode that is not known is named, and gives no archive" {
	JVMDB_CDS=sometimes expect 0 jvmdb java -cp "$both" Foo
	assert_contains "$stderr" "JVMDB_CDS is sometimes"
	[[ ! -e cache ]]
}
