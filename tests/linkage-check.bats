#!/usr/bin/env bats
# jvmdb linkcheck.
# shellcheck disable=SC2016,SC2154

load helpers
load libraries
load linkage

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir ext
}

# changes JDK ARGUMENT...: runs the generator in a directory of its own.
changes() (
	cd "$(mktemp -d -p .)" && "$1/bin/javac" -J-XX:TieredStopAtLevel=1 -d judge "$BATS_TEST_DIRNAME"/linkage/*.java &&
		"$1/bin/java" -XX:TieredStopAtLevel=1 -Xlog:disable -cp judge Changes "${@:2}"
)

# bats test_tags=slow
@test "over generated changes to a library, it reports a break exactly when the JVM throws" {
	for jdk in $(test_releases | sampled 1); do
		changes "$jdk" "$(jdk_version "$jdk")" "${JVMDB_LINK_CHANGES:-10}"
	done
}

# bats test_tags=slow
@test "and so it does for the classes of the Kotlin, Scala and Groovy compilers" {
	need_command kotlinc scalac groovyc
	jdk=$(dirname "$(dirname "$(realpath "$(command -v javac)")")")
	for language in kotlinc:kotlin-stdlib scalac:scala-library groovyc:groovy-all; do
		need_file "/usr/share/java/${language#*:}.jar"
		changes "$jdk" 1 "${JVMDB_LINK_CHANGES:-0}" "${language%:*}" "/usr/share/java/${language#*:}.jar"
	done
}

@test "what is broken is apart from what is absent, and from what is caught or never called" {
	java_jar optional.jar 'Opt=package opt; public class Opt {}'
	java_jar old.jar 'A=package lib; public interface A { static void f() {} }' 'B=package lib; public class B {}'
	java_jar ext/mild.jar 'Mild=class Mild implements lib.A { Object o = new opt.Opt();
		void g() { try { lib.A.f(); } catch (NoSuchMethodError e) {} } }'
	java_jar app.jar 'App=class App { Object o = new lib.B(); { lib.A.f(); } }'
	java_jar ext/lib.jar 'A=package lib; public interface A { void added(); }'
	jvmdb index ext
	export JVMDB_PATH=ext
	expect 0 jvmdb linkcheck
	assert_equal "$(brief)" 'absent mild.jar Mild NoClassDefFoundError opt.Opt is not found -'
	expect 1 jvmdb linkcheck --no-optional
	expect 0 jvmdb linkcheck --all
	assert_equal "$(brief 1,4)" 'absent NoClassDefFoundError,possible AbstractMethodError,possible NoSuchMethodError'
	expect 1 jvmdb linkcheck app.jar
	assert_equal "$(brief 1,4-7)" \
		'broken NoSuchMethodError lib.A.f()V is not found lib.jar,broken NoClassDefFoundError lib.B is not found -'
	expect 1 jvmdb linkcheck --json app.jar
	assert_equal "$(jq -c '.[0] | [.verdict, .class, .error]' <<<"$output")" '["broken","App","NoSuchMethodError"]'
	add_entries ext/mild.jar 'META-INF/MANIFEST.MF=Main-Class: Mild\n'
	jvmdb index ext
	expect 1 jvmdb linkcheck
}

@test "on a class path the first jar wins, even over a jar's own class" {
	java_jar old.jar 'A=public class A {}'
	java_jar app.jar 'A=public class A { static void f() {} }' 'App=class App { { A.f(); } }'
	assert_silent jvmdb linkcheck --path app.jar:old.jar
	expect 1 jvmdb linkcheck --path old.jar:app.jar
	assert_equal "$(brief 2,5,7)" 'app.jar A.f()V old.jar'
}

@test "native methods need a symbol, in a library of the path or of the jar" {
	java_jar app.jar 'N=package p; class N { native void short_name(); native void f(int[] n); native void lost(); }'
	make_library ext/libn.so Java_p_N_short_1name Java_p_N_f___3I
	make_library whole.so Java_p_N_short_1name Java_p_N_f Java_p_N_lost
	expect 0 jvmdb linkcheck --path app.jar
	assert_equal "$(brief 1,4 | tr , '\n' | uniq -c | xargs)" '3 absent UnsatisfiedLinkError'
	expect 1 jvmdb linkcheck --path app.jar:ext/libn.so
	assert_equal "$(brief 1,5-7)" 'broken p.N.lost()V has no symbol libn.so'
	expect 1 jvmdb linkcheck --path app.jar:whole.so --replace whole.so=ext/libn.so
	assert_equal "$(brief 1,5)" 'broken p.N.lost()V'
	make_library registers.so Java_p_N_short_1name Java_p_N_f JNI_OnLoad
	expect 0 jvmdb linkcheck --path app.jar:registers.so
	assert_contains "$output" "unless its library registers one"
	zip -q app.jar whole.so
	assert_silent jvmdb linkcheck --path app.jar
}

@test "a class that is too new, damaged or its own parent is broken, and so is what uses it" {
	java_jar lib.jar 'New=public class New {}' 'Ab=class Ab extends Cd {}' 'Cd=class Cd extends Ef {}' 'Ef=class Ef {}'
	java_jar app.jar 'App=class App { Object o = new New(); }'
	unzip -q lib.jar -d lib
	overwrite lib/New.class 7 '\x70'
	sed -i s/Ef/Ab/g lib/Cd.class
	head -c 40 lib/Ab.class >lib/Cut.class
	expect 1 jvmdb linkcheck --path app.jar:lib
	assert_equal "$(brief 3,4)" "$(printf '%s\n' 'App UnsupportedClassVersionError' 'Ab ClassCircularityError' \
		'Cd ClassCircularityError' 'Cut ClassFormatError' 'New UnsupportedClassVersionError' | paste -sd ,)"
	assert_contains "$stderr" "Cut.class: the class file is truncated or corrupt"
	expect 2 jvmdb linkcheck --strict --path app.jar:lib
}

@test "the JDK decides: its members, its closed packages and its sealed classes" {
	old=$(for jdk in $(test_jdks); do (($(jdk_version "$jdk") > 11)) || echo "$jdk"; done | head -n 1)
	[[ -n $old ]] || missing "JDK 11"
	printf '%s\n' 'class A { Object o = java.util.HexFormat.of(); Object p = java.util.stream.Stream.of().toList(); }' \
		'class B { Object o = sun.nio.ch.DirectBuffer.class; }' 'class S {}' 'class C extends S {}' >A.java
	javac -J-XX:TieredStopAtLevel=1 -nowarn -source 11 -target 11 --add-exports java.base/sun.nio.ch=ALL-UNNAMED -d app A.java
	(cd app && zip -q ../app.jar [ABC].class)
	echo 'sealed class S {} final class T extends S {}' >S.java
	javac -J-XX:TieredStopAtLevel=1 -d lib S.java
	expect 1 jvmdb linkcheck --jdk "$old" --path app.jar:app app.jar
	assert_equal "$(brief 3,4)" 'A NoClassDefFoundError,A NoSuchMethodError'
	expect 1 jvmdb linkcheck --path app.jar:lib app.jar
	assert_equal "$(brief 3,4)" 'C IncompatibleClassChangeError,B IllegalAccessError'
	add_entries app.jar 'META-INF/MANIFEST.MF=Add-Exports: java.base/sun.net java.base/sun.nio.ch\n'
	assert_silent jvmdb linkcheck --path app.jar:app app.jar
}

@test "--replace gives only what is new, by jar and package, through subclasses and past a bundle's copy" {
	java=root/usr/share/java
	java_jar gone.jar 'Gone=package lib; public class Gone {}'
	java_jar $java/lib=1.jar 'A=package lib; public class A { public void f() {} }'
	java_jar $java/middle.jar 'M=package middle; public class M extends lib.A {}'
	java_jar $java/app.jar 'App=class App { { new middle.M().f(); new lib.Gone(); } }'
	java_jar other.jar 'X=package other; public class X {}'
	merge_jars $java/bundle.jar $java/lib=1.jar other.jar
	java_jar new.jar 'A=package lib; public class A {}'
	java_jar good.jar 'A=package lib; public class A { public void f() {} public void more() {} }'
	owned_by dpkg root app-java /usr/share/java/app.jar
	jvmdb index $java
	expect 1 jvmdb linkcheck --root root --replace $java/lib=1.jar=new.jar
	assert_equal "$(brief 1,2,5,8)" "broken $java/app.jar middle.M.f()V app-java"
	assert_silent jvmdb linkcheck --root root --replace $java/lib=1.jar=good.jar
	for wrong in new.jar $java/app.jar=nowhere.jar; do
		expect 2 jvmdb linkcheck --root root --replace "$wrong"
	done
}

@test "extdir.mk has a target for it" {
	need_command bmake
	java_jar ext/lib.jar 'A=public class A { static void f() {} }'
	java_jar ext/app.jar 'App=class App { { A.f(); } }'
	java_jar new.jar 'A=public class A {}'
	echo "include $JVMDB_PREFIX/share/jvmdb/extdir.mk" >ext/Makefile
	for make in make bmake; do
		assert_silent "$make" -s -C ext extdir-linkcheck
		run ! "$make" -s -C ext extdir-linkcheck JVMDB_LINKCHECKFLAGS='--replace lib.jar=../new.jar'
		assert_contains "$output" NoSuchMethodError
	done
}

@test "the distribution's jars are not said to be broken" {
	for jar in /usr/share/java/{gson,guava,xerial-sqlite-jdbc}.jar; do
		need_file "$jar"
		jvmdb linkcheck --path "$jar"
	done
}
