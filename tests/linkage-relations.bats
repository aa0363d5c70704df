#!/usr/bin/env bats
# depends --relations: what a package has to declare for its jars.
# shellcheck disable=SC2016,SC2034,SC2154

load helpers
load libraries
load linkage

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	BATS_TEST_TMPDIR=$PWD
	java_jar one.jar 'One=package one; public class One { public static void f() {} }' \
		'Note=package one; @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) public @interface Note {}'
	java_jar two.jar 'Two=package two; public class Two { public static void f() {} }'
	library=$compiled
	java_jar app.jar 'App=class App { public static void main(String[] a) { one.One.f(); two.Two.f(); } }'
	echo "$library" >compiled
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cp "$BATS_FILE_TMPDIR"/*.jar .
	compiled=$(<"$BATS_FILE_TMPDIR/compiled")
	java=root/usr/share/java
	mkdir -p "$java"
	cp one.jar "$java/one-1.0.jar"
	cp two.jar "$java"
	installed root libone 'Version: 1:1.0-2' /usr/share/java/one-1.0.jar
	installed root libtwo 'Version: 2' /usr/share/java/two.jar
	jvmdb index "$java"
}

# relations_are 'RELATION PACKAGE,...' ARGUMENT...
relations_are() {
	expect 0 jvmdb depends --root root --relations "${@:2}"
	assert_equal "$(grep -v ^java <<<"$output" | cut -f 1,2 | tr '\t' ' ' | paste -sd ,)" "$1"
}

pom() {
	printf '<?xml version="1.0"?>\r\n<project xmlns="x"><!-- <dependencies> -->\r\n<dependencies>'
	printf '<dependency>\r\n <groupId>g.h</groupId> <version>1</version> %s </dependency>' "$@"
	echo '</dependencies><build><dependencies><dependency><artifactId>two</artifactId><optional>true</optional>
		</dependency></dependencies></build></project>'
}

@test "it prints each library with its package's version, and the runtime" {
	expect 0 jvmdb depends --root root --relations app.jar
	assert_equal "$(brief)" 'depends libone 1:1.0-2 root/usr/share/java/one-1.0.jar,depends libtwo 2 root/usr/share/java/two.jar,java 11 headless'
	java_jar window.jar 'W=class W extends javax.swing.JFrame {}'
	unzip -q window.jar W.class
	overwrite W.class 7 '\x41'
	mkdir -p META-INF/versions/11
	cp W.class META-INF/versions/11
	echo 'Multi-Release: true' >META-INF/MANIFEST.MF
	zip -qr window.jar META-INF
	assert_equal "$(jvmdb depends --root root --relations --json window.jar | jq -c .)" '[{"relation":"java","release":11,"graphical":true}]'
	zip -q app.jar W.class
	assert_contains "$(jvmdb depends --root root --relations app.jar)" $'java\t21\tgraphical'
}

@test "only the build dependencies and what they depend on provide, whatever else is installed" {
	cp one.jar "$java/a-copy.jar"
	cp one.jar "$java/local.jar"
	installed root copy 'Version: 1' /usr/share/java/a-copy.jar
	installed root tool 'Depends: copy, libtwo'
	installed root hint 'Suggests: libtwo'
	installed root virtual $'Provides: one-api\nDepends: libone'
	jvmdb index "$java"
	add_entries app.jar 'META-INF/MANIFEST.MF=Class-Path: /usr/share/java/local.jar /usr/share/java/two.jar\n'
	relations_are 'depends copy,depends libtwo' --from tool app.jar
	relations_are 'depends libone,depends libtwo' --from tool --from 'gone | libone | copy' app.jar
	relations_are 'depends libone' --from one-api --from hint app.jar
	assert_equal "$stderr" "jvmdb: warning: $(pwd -P)/app.jar: nothing provides two.Two, which App uses"
	relations_are 'depends -' --from gone --with one.jar app.jar
}

@test "a build tool that bundles a library does not stand in for it" {
	merge_jars "$java/tool.jar" one.jar two.jar
	installed root tool 'Version: 1' /usr/share/java/tool.jar
	installed root helper 'Depends: libone, libtwo'
	jvmdb index "$java"
	relations_are 'depends libone,depends libtwo' --from tool --from helper app.jar
	relations_are 'depends tool' --from tool app.jar
}

@test "what a pom, an OSGi header or a module marks as optional is suggested" {
	for mark in '<artifactId>one</artifactId><optional> true </optional>' '<scope>provided</scope><artifactId>one</artifactId>'; do
		pom "$mark" >pom.xml
		relations_are 'suggests libone,depends libtwo' --pom app.jar=pom.xml app.jar
		cp app.jar marked.jar
		add_entries marked.jar "META-INF/maven/g/app/pom.xml=$(<pom.xml)"
		relations_are 'suggests libone,depends libtwo' marked.jar
		relations_are 'depends libone,depends libtwo' marked.jar app.jar
	done
	add_entries "$java/two.jar" 'META-INF/MANIFEST.MF=Bundle-SymbolicName: org.two;singleton:=true\nAutomatic-Module-Name: org.two\n'
	jvmdb index "$java"
	for header in 'Import-Package: one;version="[1,2)",x;two;version="[1,2)";resol\n ution:="optional"' \
		'DynamicImport-Package: *,two' 'Require-Bundle: org.two;resolution:=optional'; do
		cp app.jar marked.jar
		add_entries marked.jar "META-INF/MANIFEST.MF=$header\n"
		relations_are 'depends libone,suggests libtwo' marked.jar
	done
	echo 'module app { requires one; requires static org.two; }' >module-info.java
	javac -J-XX:TieredStopAtLevel=1 --release 11 -p "$java" module-info.java
	zip -q app.jar module-info.class
	relations_are 'depends libone,suggests libtwo' app.jar
}

@test "a pom chooses the provider, and adds what no class names" {
	mkdir -p root/usr/share/maven-repo/g/h/first/1
	cp one.jar root/usr/share/maven-repo/g/h/first/1/first-1.jar
	installed root libfirst '' /usr/share/maven-repo/g/h/first/1/first-1.jar
	java_jar calm.jar 'Calm=class Calm { one.One o; }'
	pom '<artifactId>first</artifactId>' '<artifactId>two</artifactId><scope>runtime</scope>' >pom.xml
	relations_are 'depends libtwo,depends libfirst' --from libone --from libtwo --from libfirst --pom calm.jar=pom.xml calm.jar
	pom '<artifactId>two</artifactId><scope>test</scope>' >pom.xml
	relations_are 'depends libone' --pom calm.jar=pom.xml calm.jar
	# A jar of the same build comes before an installed version of it.
	cp two.jar two-3.jar
	pom '<artifactId>two</artifactId>' >pom.xml
	relations_are 'depends libone,depends -' --pom app.jar=pom.xml --with two-3.jar app.jar
	cp two.jar second.jar
	add_entries second.jar 'META-INF/maven/g/two/pom.xml=<project/>'
	relations_are 'depends libone,depends -' --pom app.jar=pom.xml --with second.jar app.jar
	expect 2 jvmdb depends --root root --relations --pom other.jar=pom.xml calm.jar
	expect 2 jvmdb depends --root root --relations --pom calm.jar=missing calm.jar
}

@test "what is used only under a guard, or in an annotation, is suggested, and the JVM does without it" {
	java_jar guarded.jar 'Main=@one.Note class Main { public static void main(String[] a) {
			try { one.One.f(); } catch (NoClassDefFoundError e) {} Extra.go(); } }' \
		'Extra=class Extra { static void go() { try { new Helper().go(); } catch (NoClassDefFoundError e) {} } }' \
		'Helper=class Helper { void go() { Deep.go(); } }' 'Deep=class Deep extends two.Two { static void go() {} }'
	relations_are 'suggests libone,suggests libtwo' guarded.jar
	java -XX:TieredStopAtLevel=1 -cp guarded.jar Main
	java_jar other.jar 'Other=class Other { public static void main(String[] a) { Deep.go(); } }'
	merge_jars both.jar guarded.jar other.jar
	relations_are 'suggests libone,depends libtwo' both.jar
	throws NoClassDefFoundError -cp both.jar Other
}

@test "a main class that catches the error around its own program is no guard" {
	java_jar tool.jar 'Main=class Main { public static void main(String[] a) {
			try { Work.go(); } catch (Throwable e) { e.printStackTrace(); System.exit(1); } } }' \
		'Work=class Work { static void go() { two.Two.f(); } }'
	relations_are 'depends libtwo' tool.jar
	throws NoClassDefFoundError -cp tool.jar Main
}

@test "the host of a jar's plug-ins is suggested, unless other code uses it too" {
	java_jar "$java/ant.jar" 'Task=package org.apache.tools.ant; public class Task {}' \
		'Project=package org.apache.tools.ant; public class Project {}'
	installed root ant '' /usr/share/java/ant.jar
	jvmdb index "$java"
	compiled=$PWD/$java/ant.jar:$PWD/one.jar
	java_jar tool.jar 'Main=class Main { public static void main(String[] a) {} }' \
		'Base=package task; public class Base extends org.apache.tools.ant.Task {}' \
		'Run=package task; public class Run extends Base { void run() { Helper.go(); one.One.f(); } }' \
		'Helper=package task; public class Helper { public static void go() { new org.apache.tools.ant.Project(); } }'
	relations_are 'suggests ant,depends libone' tool.jar
	java -XX:TieredStopAtLevel=1 -cp tool.jar Main
	compiled=$PWD/tool.jar java_jar other.jar 'Other=class Other { public static void main(String[] a) { task.Helper.go(); } }'
	merge_jars both.jar tool.jar other.jar
	relations_are 'depends ant,depends libone' both.jar
	throws NoClassDefFoundError -cp both.jar Other
}
