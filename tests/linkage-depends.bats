#!/usr/bin/env bats
# jvmdb depends.
# shellcheck disable=SC2016,SC2154

load helpers
load libraries
load linkage

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir ext
}

@test "it gives direct providers and JNI libraries, and --reverse their users" {
	java_jar ext/deep.jar 'Deep=package deep; public class Deep {}'
	java_jar ext/lib.jar 'Lib=package lib; public class Lib { Object o = new deep.Deep(); }'
	java_jar ext/app.jar 'App=package app; class App { lib.Lib l; org.w3c.dom.Node n; native void f(); }'
	make_jar ext/dom.jar org/w3c/dom/Node.class
	make_library ext/libapp.so Java_app_App_f
	jvmdb index ext
	export JVMDB_PATH=ext
	expect 0 jvmdb depends ext/app.jar
	assert_equal "$stderr$(brief)" lib.jar,libapp.so
	expect 0 jvmdb depends --why ext/app.jar ext/lib.jar
	assert_equal "$(brief)" 'deep.jar deep.Deep lib.Lib,libapp.so app.App app.App'
	expect 0 jvmdb depends --json ext/app.jar
	assert_equal "$(jq -c 'map(.kind)' <<<"$output")" '["jar","jni"]'
	expect 0 jvmdb depends --reverse ext/deep.jar
	assert_equal "$(brief)" lib.jar
	expect 0 jvmdb depends --reverse ext/libapp.so
	assert_equal "$(brief)" app.jar
	assert_silent jvmdb depends --reverse ext/dom.jar

	mkdir -p BOOT-INF/lib
	unzip -q ext/app.jar -d BOOT-INF/classes
	cp ext/lib.jar BOOT-INF/lib
	zip -qr fat.jar BOOT-INF
	expect 0 jvmdb depends fat.jar
	assert_equal "$(brief)" deep.jar,libapp.so
	expect 0 jvmdb depends BOOT-INF/classes
	assert_equal "$(brief)" lib.jar,libapp.so
}

# chooses WANTED: among the jars of ext, for app.jar, and with no doubt.
chooses() {
	jvmdb index ext
	expect 0 jvmdb depends --path ext app.jar
	assert_equal "$stderr$(brief)" "$1"
}

@test "the right provider is in Class-Path, preferred, chosen, has the members, or is no bundle" {
	java_jar old.jar 'A=package lib; public class A {}'
	java_jar other.jar 'B=package other; public class B {}'
	java_jar new.jar 'A=package lib; public class A { public static void added() {} }'
	java_jar app.jar 'App=class App extends lib.A { { added(); } }'
	java_jar both.jar 'Both=class Both { lib.A a; other.B b; }'

	cp old.jar ext/a-old.jar
	cp new.jar ext/z-new.jar
	chooses z-new.jar
	merge_jars ext/b-bundle.jar new.jar other.jar
	chooses z-new.jar
	expect 0 jvmdb depends --path ext both.jar
	assert_equal "$stderr$(brief)" b-bundle.jar
	expect 0 jvmdb depends --reverse --path ext:app.jar ext/a-old.jar
	assert_equal "$(brief)" app.jar
	assert_silent jvmdb depends --reverse --path ext:app.jar ext/z-new.jar
	cp app.jar ext/own.jar
	add_entries ext/own.jar 'META-INF/MANIFEST.MF=Class-Path: z-new.jar\n'
	jvmdb index ext
	expect 0 jvmdb depends --reverse --path ext ext/z-new.jar
	assert_equal "$(brief)" own.jar

	echo a-old.jar >ext/classes.prefer
	chooses a-old.jar
	add_entries app.jar 'META-INF/MANIFEST.MF=Class-Path: gone.jar ./ext/../new.jar\r\n'
	chooses new.jar
}

@test "a member that a parent in a third jar could have counts, and jars of one release stay together" {
	java_jar ext/api.jar 'Bind=package api; public interface Bind {}'
	java_jar ext/cat10-core-10.jar 'Context=package cat; public interface Context extends api.Bind { Integer get(); }'
	java_jar ext/cat9-core-9.jar 'Context=package cat; public interface Context extends api.Bind { String get(); }'
	java_jar ext/cat10-net-10.jar 'Net=package a; public class Net { int ten; }'
	java_jar ext/cat9-net-9.jar 'Net=package a; public class Net { int nine; }'
	java_jar app.jar 'Valve=class Valve { a.Net n; Object f(cat.Context c) { return c.get(); } }'
	chooses cat9-core-9.jar,cat9-net-9.jar
}

@test "a choice with no reason is said to be ambiguous, unless the jars are equal" {
	java_jar ext/a.jar 'A=package lib; public class A { int one; }'
	java_jar app.jar 'App=class App { Object o = new lib.A(); }'
	cp ext/a.jar ext/copy.jar
	chooses a.jar
	java_jar ext/b.jar 'A=package lib; public class A { int two; }'
	jvmdb index ext
	expect 0 jvmdb depends --json --path ext app.jar
	assert_contains "$stderr" "lib.A is ambiguous: took $(pwd -P)/ext/a.jar, though $(pwd -P)/ext/b.jar would do too"
	assert_equal "$(jq -r '.[].ambiguous[]' <<<"$output")" "$(pwd -P)/ext/b.jar"
	assert_silent jvmdb linkcheck --path ext app.jar
	expect 0 jvmdb depends --path ext --with ext/b.jar app.jar
	assert_equal "$stderr$(brief)" b.jar
}

@test "--packages gives each package once, and a Class-Path stays inside the root" {
	java=root/usr/share/java
	java_jar $java/a.jar 'A=public class A {}'
	java_jar $java/local.jar 'L=public class L {}'
	java_jar root/opt/private.jar 'P=public class P {}'
	java_jar $java/app.jar 'App=class App { A a; L l; P p; }'
	add_entries $java/app.jar 'META-INF/MANIFEST.MF=Class-Path: /opt/private.jar\n'
	owned_by dpkg root liba-java /usr/share/java/a.jar
	owned_by dpkg root private /opt/private.jar
	owned_by dpkg root app /usr/share/java/app.jar
	jvmdb index $java
	expect 0 jvmdb depends --root root --packages $java/app.jar
	assert_equal "$(brief)" liba-java,private
	assert_contains "$stderr" "local.jar: no package owns it"
	expect 0 jvmdb depends --root root --packages --reverse /usr/share/java/a.jar
	assert_equal "$output" app
}

@test "a damaged class is a warning, and a bad jar or a stale database exits 2" {
	java_jar ext/lib.jar 'Lib=public class Lib {}'
	java_jar app.jar 'App=class App { Lib l; }'
	add_entries app.jar 'Bad.class=\xca\xfe\xba\xbe\0\0\0\x37\xff\xff\x01'
	jvmdb index ext
	export JVMDB_PATH=ext
	expect 0 jvmdb depends app.jar
	assert_equal "$(brief)" lib.jar
	assert_contains "$stderr" "app.jar: Bad.class: the class file is truncated or corrupt"
	expect 2 jvmdb depends --strict app.jar
	echo junk >bad.jar
	for options in '' --modules --reverse; do
		expect 2 jvmdb depends $options bad.jar
		assert_contains "$stderr" "bad.jar: not a zip file"
	done
	add_entries ext/lib.jar more
	expect 2 jvmdb depends app.jar
	assert_contains "$stderr" "lib.jar: changed since it was indexed"
}

@test "--modules follows generics, versions, nested jars, Class-Path and module-info, and not what is missing" {
	java_jar gone.jar 'Gone=public class Gone {}'
	java_jar in.jar 'In=class In { java.util.logging.Level l; }'
	java_jar named.jar 'Named=class Named { java.util.prefs.Preferences p; }'
	java_jar lib.jar 'Lib=public class Lib { java.rmi.Remote r; }' 'Unused=class Unused { java.awt.Point p; }'
	java_jar app.jar 'App=class App<LEFT extends Gone> { java.util.List<java.sql.Date> l; Gone g; Lib lib; }'
	compile_java META-INF/versions/11 'V=class V { javax.script.Bindings b; }'
	compile_java META-INF/versions/99 'V=class V { java.awt.Point p; }'
	compile_java . 'module-info=module m { requires java.naming; requires static java.desktop; }'
	printf 'Multi-Release: true\nClass-Path: named.jar\n' >META-INF/MANIFEST.MF
	zip -qr app.jar in.jar META-INF module-info.class
	expect 0 jvmdb depends --modules --no-services app.jar
	assert_equal "$stderr$output" java.base,java.logging,java.naming,java.prefs,java.scripting,java.sql
	expect 0 jvmdb depends --modules --why --path lib.jar app.jar
	assert_contains "$(brief)" 'java.rmi lib.jar Lib uses java.rmi.Remote,'
	assert_lacks "$output" java.desktop
}

# bats test_tags=slow
@test "--modules has all that jdeps gives for the distribution's jars" {
	for jar in /usr/share/java/{gson,guava,h2,xerial-sqlite-jdbc}.jar; do
		need_file "$jar"
		ours=,$(jvmdb depends --modules --no-services "$jar"),
		theirs=$(jdeps -J-XX:TieredStopAtLevel=1 --ignore-missing-deps --multi-release base -s "$jar")
		assert_contains "$theirs" java.base
		while read -r module; do
			assert_contains "$ours" ",$module,"
		done < <(grep -oE '(^| )(java|jdk)\.[a-z.]+$' <<<"$theirs")
	done
}

services() {
	java_jar app.jar 'App=import java.nio.file.*; public class App { public static void main(String[] a) throws Exception {
		java.security.KeyPairGenerator.getInstance("EC");
		java.nio.charset.Charset.forName("x-MacGreek");
		System.out.println(java.text.NumberFormat.getInstance(java.util.Locale.GERMANY).format(1.5));
		FileSystems.newFileSystem(Paths.get("app.jar"), (ClassLoader) null).close();
		Class.forName("com.sun.jndi.dns.DnsContextFactory");
		System.out.println(java.lang.management.ManagementFactory.getOperatingSystemMXBean().getClass()); } }'
}

@test "--modules adds those that are only looked for, and --why explains each" {
	services
	expect 0 jvmdb depends --modules --no-services app.jar
	assert_equal "$output" java.base,java.management
	expect 0 jvmdb depends --modules --why app.jar
	assert_contains "$(brief)" 'jdk.zipfs - - provides java.base with java.nio.file.spi.FileSystemProvider'
	assert_equal "$(jvmdb depends --modules --json app.jar | jq -r '.[] | select(.service | not).module' | xargs)" \
		'java.base java.management'
	java_jar plain.jar 'Plain=class Plain { }'
	expect 0 jvmdb depends --modules --exclude-modules java.xml,jdk.zipfs plain.jar
	assert_contains "$output" ,jdk.charsets,
	assert_contains "$output" ,jdk.localedata,
	[[ ! $output =~ xml|zipfs|compiler|desktop ]]
	java_jar tool.jar 'Tool=class Tool { Object o = javax.tools.ToolProvider.getSystemJavaCompiler(); }'
	assert_contains "$(jvmdb depends --modules tool.jar)" ,jdk.compiler,
	java_jar engine.jar 'Engine=abstract class Engine implements javax.script.ScriptEngineFactory { }'
	expect 0 jvmdb depends --modules engine.jar
	assert_contains "$output" ,java.net.http,
	assert_contains "$output" ,jdk.jshell,
	java_jar reader.jar 'Reader=class Reader { Object o = java.nio.file.FileSystems.getFileSystem(java.net.URI.create("jrt:/")); }'
	assert_contains "$(jvmdb depends --modules reader.jar)" ,jdk.jshell,
	java_jar url.jar 'Url=class Url { boolean is(String url) { return url.startsWith("jrt:"); } }'
	assert_lacks "$(jvmdb depends --modules url.jar)" jdk.compiler
}

# bats test_tags=slow
@test "an image of those modules runs the program as the whole JDK does" {
	[[ -n $(jmod_jdks) ]] || missing "a JDK with jmods"
	services
	for jdk in $(jmod_jdks | sed -n '1p;$p'); do
		rm -rf image
		"$jdk/bin/jlink" -J-XX:TieredStopAtLevel=1 --output image \
			--add-modules "$(jvmdb depends --modules --jdk "$jdk" app.jar)"
		expect 0 image/bin/java -cp app.jar App
		assert_equal "$output" "$("$jdk/bin/java" -cp app.jar App)"
	done
}

@test "--reverse finds a user that only a Class-Path leads to" {
	java_jar deep.jar 'Deep=package deep; public class Deep {}'
	java_jar lib.jar 'Lib=package lib; public class Lib { Object o = new deep.Deep(); }'
	java_jar app.jar 'App=package app; class App { lib.Lib l; }'
	add_entries app.jar 'META-INF/MANIFEST.MF=Class-Path: lib.jar\n'
	expect 0 jvmdb depends --path app.jar:deep.jar --reverse deep.jar
	assert_equal "$(brief)" lib.jar
}
