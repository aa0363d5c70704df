#!/usr/bin/env bats
# The classes that shared libraries provide.
# shellcheck disable=SC2016

load helpers
load libraries

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

@test "JNI names are decoded, with their escapes and overloads" {
	make_library liba.so Java_Top_f Java_p_under_1score_f Java_p_Out_00024In_f \
		Java_p_Over_f__ILjava_lang_String_2 Java_p_Lead__1f Java_p_Gr_000fc_f \
		Java_p__0d835_0dc00_f Java_p_None_f__ JNI_OnLoad Java_ Java_nomethod
	jvmdb index .
	assert_equal "$(names)" $'Top\np.Grü\np.Lead\np.None\np.Out$In\np.Over\np.under_score\np.𝐀'
}

@test "gcj's class symbols are decoded" {
	make_library liba.so '_ZN4java4lang6Object6class$E' '_ZN1p7delete$1C6class$E' \
		'_ZN1p8Gr__Ufc_6class$E' '_ZN1p3Not7class$$E' _ZN1p3Not6methodEv
	jvmdb index .
	assert_equal "$(jvmdb list . | cut -f1,2)" $'java.lang.Object\tgcj\np.Grü\tgcj\np.delete.C\tgcj'
}

@test "any ELF class and byte order" {
	for tools in s390x-linux-gnu- powerpc-linux-gnu-; do
		need_command "${tools}as"
		make_library "$tools" "lib$tools.so" "Java_${tools%%-*}_C_f"
	done
	jvmdb index --strict .
	assert_equal "$(names)" $'powerpc.C\ns390x.C'
}

@test "only defined exports count, and the library is never loaded" {
	cat >a.c <<-'EOF'
		#include <stdio.h>
		void Java_p_Undefined_f(void);
		void Java_p_Real_f(void) { Java_p_Undefined_f(); }
		__attribute__((visibility("hidden"))) void Java_p_Hidden_f(void) {}
		__attribute__((constructor)) static void loaded(void) { fopen("loaded", "w"); }
	EOF
	echo 'V1 { global: *; };' >versions
	cc -shared -fPIC -s -Wl,--version-script=versions -o liba.so.1.0 a.c
	jvmdb index .
	assert_equal "$(names)" p.Real
	[[ ! -e loaded ]]
}

@test "a library without section headers" {
	make_library liba.so Java_p_A_f
	overwrite liba.so 40 '\0\0\0\0\0\0\0\0'
	overwrite liba.so 60 '\0\0\0\0'
	jvmdb index --strict .
	assert_equal "$(names)" p.A
}

@test "jaotc's libraries provide what was compiled, not what was referenced" {
	jaotc=$(test_jdks | while read -r jdk; do ls "$jdk/bin/jaotc" 2>/dev/null; done | head -n 1)
	[[ -n $jaotc ]] || missing "a JDK 11 with jaotc in JVMDB_TEST_JDKS"
	compile_java classes 'A=package p; public class A { Object f() { return new B(); } }' \
		'B=package p; class B {}'
	(cd classes && "$jaotc" --output ../liba.so p.A)
	assert_contains "$(nm -D liba.so)" 'Lp/B;'
	jvmdb index .
	assert_equal "$(jvmdb list .)" "$(row p.A aot liba.so)"
}

@test "a class list beside a library counts, however it was saved" {
	make_library liba.so JNI_OnLoad
	for text in 'p.A\np.B$C\n' '\xef\xbb\xbf# registered\r\n\r\n  p/A \t\r\np/B$C.class'; do
		printf %b "$text" >liba.so.classes
		expect 1 jvmdb index --check .
		jvmdb index --strict .
		assert_equal "$(jvmdb list .)" "$(row p.A jni liba.so && row 'p.B$C' jni liba.so)"
	done
	rm liba.so.classes
	jvmdb index .
	assert_silent jvmdb list .
}

@test "a bad class list is named, with its line" {
	make_library liba.so JNI_OnLoad
	printf 'p.A\np.B p.C\n' >liba.so.classes
	expect 2 jvmdb index --strict .
	assert_contains "$stderr" "liba.so.classes:2: expected one class name"
	echo p.A | iconv -t UTF-16 >liba.so.classes
	expect 2 jvmdb index --strict .
	assert_contains "$stderr" "liba.so.classes is not UTF-8"
}

@test "the distribution's JNI libraries provide the classes that nm shows" {
	for name in libsqlitejdbc.so liblz4-java.so libsnappyjava.so; do
		need_file "$(jni_directory)/$name"
		ln -s "$(jni_directory)/$name" .
	done
	jvmdb index --strict .
	assert_equal "$(names)" "$(nm -D --defined-only ./*.so | grep -o 'Java_.*' |
		sed -E 's/^Java_//; s/_1/#/g; s/__.*//; s/_[^_]*$//; y/_#/._/' | LC_ALL=C sort -u)"
}
