#!/usr/bin/env bats
# What a packaged jar sees, in linkcheck, depends, find and conflicts.
# shellcheck disable=SC2016,SC2034,SC2086,SC2154

load helpers
load libraries
load linkage

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	BATS_TEST_TMPDIR=$PWD
	java_jar less.jar 'Kept=package lib; public class Kept {}'
	java_jar lib.jar 'Kept=package lib; public class Kept { public static void f() {} }' 'Gone=package lib; public class Gone {}'
	java_jar other.jar 'X=package other; public class X {}'
	java_jar app.jar 'App=package app; class App { public static void main(String[] a) { lib.Kept.f(); new lib.Gone(); } }'
	merge_jars bundle.jar lib.jar other.jar
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cp "$BATS_FILE_TMPDIR"/*.jar .
	java=root/usr/share/java
	mkdir -p $java root/usr/share/app
	cp lib.jar $java
	cp bundle.jar $java/a-bundle.jar
	cp app.jar root/usr/share/app
}

# machine RELATION: the application has it.
machine() {
	rm -f root/var/lib/dpkg/status
	installed root liblib-java 'Provides: virtual (= 1)' /usr/share/java/lib.jar
	installed root bundle '' /usr/share/java/a-bundle.jar
	installed root middle 'Depends: liblib-java'
	installed root hint 'Suggests: liblib-java'
	installed root app "$1" /usr/share/app/app.jar
	jvmdb index $java
}

@test "a jar sees what its package depends on or suggests, and what those depend on" {
	for relation in 'Depends: liblib-java:any (>= 1)' $'Depends: libc6,\n gone | liblib-java' 'Suggests: liblib-java' \
		'Recommends: virtual' 'Pre-Depends: middle'; do
		machine "$relation"
		assert_silent jvmdb linkcheck --root root
		expect 0 jvmdb depends --root root --packages /usr/share/app/app.jar
		assert_equal "$stderr$output" liblib-java
	done
	machine 'Depends: bundle'
	expect 0 jvmdb depends --root root --packages /usr/share/app/app.jar
	assert_equal "$output" bundle
}

@test "a class that only another package has is undeclared, once, with the package to add" {
	machine 'Depends: hint'
	expect 1 jvmdb linkcheck --root root --packages
	assert_equal "$(brief 1,4-8)" \
		"undeclared NoClassDefFoundError lib.Gone needs a dependency on liblib-java $java/lib.jar app"
	expect 1 jvmdb linkcheck --root root --json /usr/share/app/app.jar
	assert_equal "$(jq -r '.[].needs' <<<"$output")" liblib-java

	mkdir -p root/usr/share/maven-repo/lib
	mv $java/lib.jar root/usr/share/maven-repo/lib
	rm $java/a-bundle.jar
	jvmdb index $java
	installed root liblib-java '' /usr/share/maven-repo/lib/lib.jar
	for jar in '' /usr/share/app/app.jar; do
		expect 1 jvmdb linkcheck --root root $jar
		assert_equal "$(brief 1,6)" 'undeclared needs a dependency on liblib-java'
	done
}

@test "a bundle outside those packages hides no break, now or after an upgrade" {
	machine 'Depends: liblib-java'
	expected='broken lib.Gone is not found,broken lib.Kept.f()V is not found'
	expect 1 jvmdb linkcheck --root root --replace /usr/share/java/lib.jar=less.jar
	assert_equal "$(brief 1,5,6)" "$expected"
	cp less.jar $java/lib.jar
	jvmdb index $java
	expect 1 jvmdb linkcheck --root root
	assert_equal "$(brief 1,5,6)" "$expected"
}

@test "an upgrade hurts who uses the old jar undeclared, and not who has a copy of it" {
	machine ''
	expect 1 jvmdb linkcheck --root root --replace /usr/share/java/lib.jar=less.jar
	assert_equal "$(brief 1,8)" 'broken app,broken app'
	cp lib.jar root/usr/share/app/copy.jar
	installed root app '' /usr/share/app/{app,copy}.jar
	assert_silent jvmdb linkcheck --root root --replace /usr/share/java/lib.jar=less.jar
}

@test "--replace tells what the new jar needs and a user cannot reach, if the user leads to it" {
	compiled=$PWD/other.jar
	java_jar needy.jar 'Kept=package lib; public class Kept { public static void f() { new other.X(); } }' \
		'Gone=package lib; public class Gone {}'
	java_jar optional.jar 'Kept=package lib; public class Kept { public static void f() {} }' \
		'Gone=package lib; public class Gone {}' 'More=package lib; class More extends other.X {}'
	cp other.jar $java
	rm $java/a-bundle.jar
	machine 'Depends: liblib-java'
	installed root libother-java '' /usr/share/java/other.jar
	expect 1 jvmdb linkcheck --root root --replace /usr/share/java/lib.jar=needy.jar
	assert_equal "$(brief 1,2,5)" 'broken root/usr/share/app/app.jar other.X,undeclared needy.jar other.X'
	assert_contains "$output" 'it is in libother-java'
	assert_silent jvmdb linkcheck --root root --replace /usr/share/java/lib.jar=optional.jar /usr/share/app/app.jar
	java_jar needier.jar 'Kept=package lib; public class Kept { public static void f() { new other.X().hashCode(); Object o = other.X.class; } }' \
		'Gone=package lib; public class Gone {}'
	assert_silent jvmdb linkcheck --path needy.jar --replace needy.jar=needier.jar app.jar

	installed root app 'Depends: libother-java' /usr/share/app/app.jar
	assert_silent jvmdb linkcheck --root root --replace /usr/share/java/lib.jar=needy.jar /usr/share/app/app.jar
	add_entries root/usr/share/app/app.jar 'META-INF/MANIFEST.MF=Class-Path: /usr/share/java/lib.jar\n'
	expect 1 jvmdb linkcheck --root root --replace /usr/share/java/lib.jar=needy.jar /usr/share/app/app.jar
	assert_contains "$output" 'is not on this class path'
}

@test "jars that are replaced together are judged as they would be once installed" {
	java_jar other.jar 'X=package other; public class X {}' 'Y=package other; public class Y {}'
	java_jar needy.jar 'Kept=package lib; public class Kept { public static void f() { new other.X(); new other.Y(); } }' \
		'Gone=package lib; public class Gone {}'
	cp other.jar $java
	rm $java/a-bundle.jar
	machine 'Depends: liblib-java'
	installed root libother-java '' /usr/share/java/other.jar
	add_entries other.jar version=2
	together=(--root root --replace /usr/share/java/lib.jar=needy.jar --replace /usr/share/java/other.jar=other.jar)
	expect 1 jvmdb linkcheck "${together[@]}"
	assert_equal "$(brief 1,2,5)" 'broken root/usr/share/app/app.jar other.X,undeclared needy.jar other.X'
	assert_lacks "$output" 'is not found'

	# The old jar reached the other through its Class-Path, and the new one has only the dependency.
	cp needy.jar $java/lib.jar
	add_entries $java/lib.jar 'META-INF/MANIFEST.MF=Class-Path: other.jar\n'
	installed root liblib-java 'Depends: libother-java' /usr/share/java/lib.jar
	jvmdb index $java
	assert_silent jvmdb linkcheck "${together[@]}"
}

@test "a guess between two declared jars is told of only if it changes the findings" {
	java_jar $java/a-bundle.jar 'Kept=package lib; public class Kept { public static void f() {} int n; }' \
		'Gone=package lib; public class Gone {}'
	mv $java/a-bundle.jar $java/twin.jar
	machine 'Depends: liblib-java, twin'
	installed root twin '' /usr/share/java/twin.jar
	expect 0 jvmdb linkcheck --root root
	assert_equal "$stderr$output" ''
	java_jar $java/twin.jar 'Kept=package lib; public class Kept { public void f() {} }' 'Gone=package lib; public class Gone {}'
	jvmdb index $java
	expect 0 jvmdb linkcheck --root root
	assert_contains "$stderr" 'twin.jar would give other findings'
}

@test "a jar that no package owns sees the databases, unless it is a program with a Class-Path" {
	machine ''
	assert_silent jvmdb linkcheck --root root app.jar
	add_entries app.jar 'META-INF/MANIFEST.MF=Main-Class: app.App\nClass-Path: other.jar\n'
	expect 1 jvmdb linkcheck --root root app.jar
	assert_equal "$(brief 1,6)" 'undeclared needs a dependency on liblib-java'

	compiled=$PWD/other.jar
	java_jar user.jar 'U=class U { Object o = new other.X(); }'
	rm $java/a-bundle.jar
	cp other.jar root/usr/share/app/app.jar
	jvmdb index $java
	expect 1 jvmdb linkcheck --root root user.jar
	assert_equal "$(brief 1,6)" 'undeclared needs a dependency on app'
}

@test "a library that goes missing is not optional, if it was known to be there" {
	rm $java/a-bundle.jar
	machine 'Depends: liblib-java'
	jvmdb linkcheck --root root --print-ignore >known
	rm $java/lib.jar
	jvmdb index $java
	expect 0 jvmdb linkcheck --root root
	expect 1 jvmdb linkcheck --root root --ignore known
	jvmdb linkcheck --root root --print-ignore >known
	assert_equal "$(<known)" $'no-optional\napp: absent lib.*'
	assert_silent jvmdb linkcheck --root root --ignore known

	add_entries root/usr/share/app/app.jar 'META-INF/MANIFEST.MF=Class-Path: ../java/lib.jar\n'
	expect 1 jvmdb linkcheck --root root
	head -c 100 lib.jar >$java/lib.jar
	expect 1 jvmdb linkcheck --root root --path /usr/share/app/app.jar
}

@test "a program whose Class-Path names a dependency in the wrong place does not get it" {
	compiled=$PWD/lib.jar
	java_jar root/usr/share/app/app.jar 'M=class M { public static void main(String[] a) { new lib.Kept(); } }'
	add_entries root/usr/share/app/app.jar 'META-INF/MANIFEST.MF=Main-Class: M\nClass-Path: lib.jar\n'
	machine 'Depends: liblib-java'
	throws NoClassDefFoundError -jar root/usr/share/app/app.jar
	expect 1 jvmdb linkcheck --root root
	assert_equal "$(brief 1,6)" 'broken is in a jar that the Class-Path names wrongly'
}

@test "a program that a command starts with java -jar has only its Class-Path" {
	compiled=$PWD/lib.jar:$PWD/other.jar
	java_jar root/usr/share/app/app-1.jar 'M=class M { public static void main(String[] a) { new Helper(); } }' \
		'Helper=class Helper { Object o = new lib.Kept(); }' 'Task=public class Task extends other.X {}'
	add_entries root/usr/share/app/app-1.jar 'META-INF/MANIFEST.MF=Main-Class: M\n'
	ln -sf app-1.jar root/usr/share/app/app.jar
	cp other.jar $java
	installed root liblib-java '' /usr/share/java/{lib,other}.jar
	installed root libapp-java 'Depends: liblib-java' /usr/share/app/app{,-1}.jar
	installed root app 'Depends: libapp-java' /usr/bin/app
	mkdir root/usr/bin
	throws NoClassDefFoundError -jar root/usr/share/app/app.jar
	for script in 'exec java -jar /usr/share/app/app.jar "$@"' 'run_jar app' 'find_jar_classpath app; run_java M' \
		'java -Xbootclasspath/a:/usr/share/java/other.jar -jar app.jar' 'V=1; export JAR="$HOME/app-${V}.jar"\r\njava -jar $OPTIONS -Xss1m \\\r\n "$JAR"\r'; do
		printf '#!/bin/sh\n%b\n' "$script" >root/usr/bin/app
		expect 1 jvmdb linkcheck --root root
		assert_equal "$(brief 1,3,5)" 'broken Helper lib.Kept'
	done
	for script in 'java -cp "$CP" M # not -jar app.jar' 'java -jar other.jar app.jar' \
		'java -Xbootclasspath/a:/usr/share/java/lib.jar -jar app.jar' 'java -Xbootclasspath/a:$MORE -jar app.jar'; do
		printf '#!/bin/sh\n%s\n' "$script" >root/usr/bin/app
		assert_silent jvmdb linkcheck --root root
	done
	ln -sf ../share/app/app.jar root/usr/bin/app
	expect 1 jvmdb linkcheck --root root /usr/share/app/app.jar
	add_entries root/usr/share/app/app-1.jar 'META-INF/MANIFEST.MF=Main-Class: M\nClass-Path: ../java/lib.jar\n'
	java -XX:TieredStopAtLevel=1 -jar root/usr/share/app/app.jar
	assert_silent jvmdb linkcheck --root root
}

@test "a handler in a class does not guard what the verifier needs for that class" {
	compiled=$PWD/lib.jar
	java_jar root/usr/share/app/app.jar 'M=class M { public static void main(String[] a) { new Reader(); } }' 'Mine=class Mine extends lib.Kept {}' \
		'Reader=class Reader { lib.Kept kept; void read() { try { lib.Kept.f(); kept = new Mine(); } catch (NoClassDefFoundError e) {} } }'
	add_entries root/usr/share/app/app.jar 'META-INF/MANIFEST.MF=Main-Class: M\n'
	machine 'Depends: liblib-java'
	installed root command 'Depends: app' /usr/bin/app
	mkdir root/usr/bin
	ln -s ../share/app/app.jar root/usr/bin/app
	throws NoClassDefFoundError -jar root/usr/share/app/app.jar
	expect 1 jvmdb linkcheck --root root
	assert_equal "$(brief 1,3,5)" 'broken Reader lib.Kept'
}

@test "a new jar need not declare what its pom has as optional" {
	compiled=$PWD/other.jar
	java_jar bridge.jar 'Bridge=package lib; public class Bridge extends other.X {}'
	merge_jars new.jar lib.jar bridge.jar
	machine 'Depends: liblib-java'
	expect 1 jvmdb linkcheck --root root --replace /usr/share/java/lib.jar=new.jar
	assert_equal "$(brief 1,5)" 'undeclared other.X'
	add_entries new.jar 'META-INF/maven/g/lib/pom.xml=<project><dependencies><dependency><groupId>other</groupId>
		<artifactId>core</artifactId><optional>true</optional></dependency></dependencies></project>'
	expect 0 jvmdb linkcheck --root root --replace /usr/share/java/lib.jar=new.jar
	assert_equal "$(brief 1,5)" 'absent other.X'
}

@test "a package's own bundle neither stands in for a library that it depends on, nor hides its upgrade" {
	machine 'Depends: liblib-java'
	installed root bundle ''
	installed root app '' /usr/share/app/app.jar /usr/share/java/a-bundle.jar
	expect 0 jvmdb depends --root root --packages /usr/share/app/app.jar
	assert_equal "$output" liblib-java
	expect 1 jvmdb linkcheck --root root --replace /usr/share/java/lib.jar=less.jar /usr/share/app/app.jar
	assert_equal "$(brief 5)" 'lib.Gone,lib.Kept.f()V'
}

@test "packages need no database, for their JNI libraries either" {
	mkdir -p root/usr/lib/jni
	java_jar root/usr/share/app/app.jar 'N=class N { native void f(); native void lost(); }'
	make_library root/usr/lib/jni/libn.so Java_N_f
	installed root app '' /usr/share/app/app.jar /usr/lib/jni/libn.so
	expect 1 jvmdb linkcheck --root root
	assert_equal "$(brief 1,5)" 'broken N.lost()V'
}

@test "pacman and apk declare dependencies too" {
	jvmdb index $java
	owned_by pacman root lib /usr/share/java/lib.jar
	owned_by pacman root app /usr/share/app/app.jar
	printf '%s\n' %NAME% lib '' %PROVIDES% virtual=1 >root/var/lib/pacman/local/lib-1:2.0-3/desc
	printf '%s\n' %NAME% app '' >root/var/lib/pacman/local/app-1:2.0-3/desc
	expect 1 jvmdb linkcheck --root root
	printf '%s\n' %OPTDEPENDS% 'virtual: for this and that' >>root/var/lib/pacman/local/app-1:2.0-3/desc
	assert_silent jvmdb linkcheck --root root

	rm -r root/var
	owned_by apk root lib /usr/share/java/lib.jar
	owned_by apk root app /usr/share/app/app.jar
	expect 1 jvmdb linkcheck --root root
	sed -i '/^P:app/a D:musl lib>=1' root/lib/apk/db/installed
	assert_silent jvmdb linkcheck --root root
}

@test "and so does rpm" {
	need_command rpm rpmbuild
	((EUID == 0)) || missing "root, for rpm --root"
	jvmdb index $java
	# enter NAME RELATION PATH
	enter() {
		printf '%s\n' "Name: $1" 'Version: 1' 'Release: 1' 'Summary: s' 'License: MIT' 'BuildArch: noarch' 'AutoReqProv: no' "$2" \
			%description d %install "install -D $PWD/root$3 %{buildroot}$3" %files "$3" >p.spec
		rpmbuild --quiet -bb -D "_topdir $PWD/rpm" -D '__os_install_post :' p.spec
		rpm --root "$PWD/root" --dbpath /var/lib/rpm --upgrade --force --justdb --nodeps "rpm/RPMS/noarch/$1-1-1.noarch.rpm"
	}
	enter lib 'Provides: mvn(a:lib)' /usr/share/java/lib.jar
	enter app '' /usr/share/app/app.jar
	expect 1 jvmdb linkcheck --root root
	assert_contains "$output" 'needs a dependency on lib'
	for relation in 'Requires: mvn(a:lib)' 'Recommends: (gone >= 2 or mvn(a:lib))' 'Requires: /usr/share/java/lib.jar'; do
		enter app "$relation" /usr/share/app/app.jar
		assert_silent jvmdb linkcheck --root root
	done
}

@test "find --package and depends --reverse see private jars, and name the library before the bundle" {
	machine 'Depends: liblib-java'
	expect 0 jvmdb find --root root lib.Kept
	assert_equal "$(brief 3)" $java/a-bundle.jar
	expect 0 jvmdb find --root root --package lib.Kept app/App.class 'app.*'
	assert_equal "$(brief 4)" liblib-java,app,app
	expect 0 jvmdb find --root root --package --all lib.Kept
	assert_equal "$(brief 4)" liblib-java,bundle
	expect 0 jvmdb depends --root root --reverse --packages /usr/share/java/lib.jar
	assert_equal "$output" app
	assert_silent jvmdb depends --root root --reverse /usr/share/java/a-bundle.jar
}

@test "a summary has one line for a package, in linkcheck and in conflicts" {
	cp less.jar $java/lib.jar
	machine 'Depends: liblib-java'
	expect 1 jvmdb linkcheck --root root --summary
	assert_equal "$(brief)" 'app 2 broken NoClassDefFoundError lib.Gone is not found'
	expect 1 jvmdb linkcheck --root root --summary --json
	assert_equal "$(jq -c '.[] | [.package, .broken, .absent]' <<<"$output")" '["app",2,0]'
	expect 1 jvmdb conflicts --root root --summary
	assert_equal "$(brief)" 'liblib-java 1 bundle'
	expect 1 jvmdb conflicts --root root --summary --json
	assert_equal "$(jq -c . <<<"$output")" '[{"package":"liblib-java","hidden":1,"by":["bundle"]}]'
	expect 1 jvmdb conflicts --root root --packages
	assert_equal "$(brief)" "$java/a-bundle.jar [bundle] hides $java/lib.jar [liblib-java] (jar, 1 class), lib.Kept"
}

@test "--print-ignore writes what --ignore takes, and a new finding still fails" {
	machine ''
	jvmdb linkcheck --root root --print-ignore >known
	assert_equal "$(<known)" $'no-optional\napp: undeclared liblib-java'
	assert_silent jvmdb linkcheck --root root --ignore known
	cp less.jar $java/lib.jar
	machine 'Depends: liblib-java'
	expect 1 jvmdb linkcheck --root root --ignore known --verbose
	assert_contains "$stderr" 'known:2: matches no finding'
	jvmdb linkcheck --root root --ignore known --print-ignore >newer
	assert_silent jvmdb linkcheck --root root --ignore known --ignore newer

	for lines in broken 'app.jar : *Error lib.*  # why\r\n' '\xef\xbb\xbf# known\r\n\r\n\t/usr/share/*: broken * app.A?p'; do
		printf %b "$lines" >known
		assert_silent jvmdb linkcheck --root root --ignore known
	done
	for lines in 'other: broken' 'NoSuchMethodError' 'broken lib.Gone' 'broken * lib.*'; do
		echo "$lines" >known
		expect 1 jvmdb linkcheck --root root --ignore known
	done
	printf '\napp NoSuchMethodError\n' >known
	expect 2 jvmdb linkcheck --root root --ignore known
	assert_contains "$stderr" "known:2: 'app' is no error or verdict"
}
