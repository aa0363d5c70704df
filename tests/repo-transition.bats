#!/usr/bin/env bats
# jvmdb transition, on a repository and on a machine, with the JVM as the judge.
# shellcheck disable=SC2016,SC2034,SC2154

load helpers
load libraries
load linkage
load repo
load transition

@test "a lost class breaks those that use it, whatever other copy there is" {
	put_library 2 kept.jar
	package new lib 2 dep
	breaks 'app lib.Gone'
	throws NoClassDefFoundError -jar root/usr/share/app/app.jar
	assert_equal "$output" $'app\t1 broken\tNoClassDefFoundError\tlib.Gone\tis not found'
}

@test "an upload that changes nothing, or only the names behind its links, breaks nothing" {
	for version in 1 2; do
		put_library $version lib.jar
		package new lib 2 dep
		breaks ''
		runs_app
	done
	put fresh /usr/share/java/fresh.jar calm.jar
	package new fresh 1 lib
	breaks ''
}

@test "a link that goes breaks a Class-Path, and a jar that goes or is damaged breaks all its users" {
	put lib /usr/share/java/lib-1.jar lib.jar
	package new lib 2 dep
	breaks 'app lib.Gone'
	throws NoClassDefFoundError -jar root/usr/share/app/app.jar
	package new lib 2 dep
	breaks 'app lib.Gone,calm lib.Kept'
	put_library 1 <(head -c 100 lib.jar)
	package new lib 2 dep
	breaks 'app lib.Gone,calm lib.Kept,lib lib-1.jar'
}

@test "a jar that is split, or moves to another package, is judged with all that is uploaded" {
	cp kept.jar leading.jar
	add_entries leading.jar 'META-INF/MANIFEST.MF=Class-Path: more.jar\n'
	put_library 2 leading.jar
	put more /usr/share/java/more.jar gone.jar
	package new lib 2 dep more
	package new more 2
	breaks ''
	runs_app

	put_library 2 kept.jar
	put lib /usr/share/java/more.jar gone.jar
	package new lib 2 dep
	breaks 'app lib.Gone'
	throws NoClassDefFoundError -jar root/usr/share/app/app.jar

	for dependency in core dep; do
		put core /usr/share/java/lib-2.jar lib.jar
		put core /usr/share/java/lib.jar '->lib-2.jar'
		package new core 2
		package new lib 2 dep $dependency
		if [[ $dependency == core ]]; then breaks ''; else breaks 'app lib.Gone,calm lib.Kept'; fi
	done
	dpkg --root=root --purge core
	throws NoClassDefFoundError -jar root/usr/share/app/app.jar
}

@test "what the new jar newly needs, and what the new package no longer depends on, count" {
	put_library 2 needy.jar
	package new lib 2 dep
	breaks 'app dep.Dep'
	throws NoClassDefFoundError -jar root/usr/share/app/app.jar
	add_entries needy.jar 'META-INF/MANIFEST.MF=Class-Path: dep.jar\n'
	put_library 2 needy.jar
	package new lib 2 dep
	breaks ''
	runs_app
	put_library 1 lib.jar
	package new lib 2
	breaks 'far dep.Dep'
	assert_contains "$output" 'needs a dependency on dep'
}

@test "what a library's Class-Path no longer leads to is missed by the programs that need it" {
	rm pool/far_*
	cp needy.jar leading.jar
	add_entries leading.jar 'META-INF/MANIFEST.MF=Class-Path: dep.jar\n'
	put_library 1 leading.jar
	package pool lib 1 dep
	put_library 2 needy.jar
	package new lib 2 dep
	breaks 'app dep.Dep'
	throws NoClassDefFoundError -jar root/usr/share/app/app.jar
	put_library 1 leading.jar
	package new lib 2
	breaks 'lib dep.Dep'
	assert_contains "$output" 'needs a dependency on dep'
}

@test "a class that moves to a new jar brings no news with it" {
	rm pool/*
	put dep /usr/share/java/dep.jar dep.jar
	package pool dep 1
	put_library 1 needy.jar
	package pool lib 1
	cp needy.jar half.jar
	zip -qd half.jar lib/Gone.class
	put_library 1 gone.jar
	put lib /usr/share/java/half.jar half.jar
	package new lib 2
	breaks ''
}

@test "jars that are merged break nothing" {
	put_library 1 lib.jar
	put lib /usr/share/java/lib-api.jar kept.jar
	package pool lib 1 dep
	put indirect /usr/share/indirect/calm.jar calm.jar
	package pool indirect 1 calm
	put_library 2 lib.jar
	put lib /usr/share/java/lib-api.jar '->lib.jar'
	package new lib 2 dep
	breaks ''
	runs_app
}

@test "a class whose parent is undeclared is judged all the same" {
	rm pool/*
	compiled=lib.jar:dep.jar java_jar child.jar 'Child=class Child extends dep.Dep { public static void main(String[] a) { new lib.Gone(); } }'
	put child /usr/share/java/child.jar child.jar
	package pool child 1 lib
	put dep /usr/share/java/dep.jar dep.jar
	package pool dep 1
	put_library 1 lib.jar
	package pool lib 1
	put_library 2 kept.jar
	package new lib 2
	breaks 'child lib.Gone'
	throws NoClassDefFoundError -cp 'root/usr/share/java/*' Child
}

@test "a user that does not declare the library gets what the new one depends on along with it" {
	rm pool/{app,far,bundle}_*
	put calm /usr/share/calm/calm.jar calm.jar
	package pool calm 1
	put_library 2 needy.jar
	package new lib 2 dep
	breaks ''

	put_library 2 gone.jar
	put tools /usr/share/java/tools.jar kept.jar
	package new lib 2 dep
	package new tools 2 lib
	breaks 'calm lib.Kept'
	assert_contains "$output" 'needs a dependency on tools'
}

@test "an upload that does not link by itself is named, and so is a JNI library's user" {
	put_library 1 kept.jar
	package pool lib 1 dep
	put fresh /usr/share/java/fresh.jar app.jar
	package new fresh 1 lib
	breaks 'fresh lib.Gone'

	put native /usr/share/java/native.jar native.jar
	package pool native 1 jni
	put_jni 1 bound.so
	package pool jni 1
	put_jni 2 bound.so
	package new jni 2
	breaks ''
	put rival /usr/lib/jni/librival.so bound.so
	package pool rival 1
	put_jni 2 unbound.so
	package new jni 2
	breaks 'native N.f()V'
}

@test "an upload that newly needs a library which is nowhere is named, though it has no user" {
	compiled=dep.jar java_jar two.jar 'Two=class Two { dep.Dep d = new dep.Dep(); }'
	rm pool/dep_*
	put far /usr/share/far/far.jar calm.jar
	package pool far 1 lib
	put far /usr/share/far/far.jar far.jar
	package new far 2 lib dep
	breaks 'far dep.Dep'
	throws NoClassDefFoundError -cp 'root/usr/share/far/far.jar:root/usr/share/java/*' Far

	cp far.jar marked.jar
	add_entries marked.jar 'META-INF/maven/g/far/pom.xml=<project><dependencies><dependency><artifactId>dep</artifactId>
		<optional>true</optional></dependency></dependencies></project>'
	put far /usr/share/far/far.jar marked.jar
	package new far 2 lib
	breaks ''

	put far /usr/share/far/far.jar far.jar
	package pool far 1 lib
	merge_jars both.jar far.jar two.jar
	put far /usr/share/far/far.jar both.jar
	package new far 2 lib
	breaks ''
}

@test "and so is one whose jar comes with a package that has lost its JNI library" {
	put native /usr/share/java/native.jar native.jar
	package pool native 1 jni
	put_jni 1 bound.so
	package pool jni 1
	put_loader 'System.loadLibrary("n"); f()'
	package new native 2 jni
	package new jni 2
	breaks 'native N.f()V'
	throws UnsatisfiedLinkError -Djava.library.path=root/usr/lib/jni -cp root/usr/share/java/native.jar N
}

put_jni() {
	put jni "/usr/lib/jni/libn$1.so" "$2"
	put jni /usr/lib/jni/libn.so "->libn$1.so"
}

@test "a JNI library that loses its name, or is no longer depended on, breaks its user" {
	put native /usr/share/java/native.jar native.jar
	package pool native 1 jni
	put_jni 1 bound.so
	package pool jni 1
	put jni /usr/lib/jni/libother.so bound.so
	package new jni 2
	breaks 'native N.f()V'
	assert_contains "$output" 'has lost its name'
	throws UnsatisfiedLinkError -Djava.library.path=root/usr/lib/jni -cp root/usr/share/java/native.jar N
	put native /usr/share/java/native.jar native.jar
	package new native 2
	breaks 'native N.f()V'
	assert_contains "$output" 'no longer leads to'
}

# put_loader CODE: the jar of the package native loads its library so.
put_loader() {
	java_jar loader.jar "N=class N { static native void f(); public static void main(String[] a) { $1; } }"
	put native /usr/share/java/native.jar loader.jar
}

@test "a new jar must load its JNI library by a name that the library has" {
	local run=(-Djava.library.path=root/usr/lib/jni -cp root/usr/share/java/native.jar N)
	put native /usr/share/java/native.jar native.jar
	package pool native 1 jni
	put_jni 1 bound.so
	package pool jni 1
	put_loader 'Runtime.getRuntime().loadLibrary("n1")'
	package new native 2 jni
	breaks ''
	java "${run[@]}"

	for with_library in false true; do
		put_loader 'System.loadLibrary("n2")'
		package new native 2 jni
		! $with_library || { put_jni 3 bound.so && package new jni 2; }
		breaks 'native N.f()V'
		assert_contains "$output" 'no longer loads by its name'
		throws UnsatisfiedLinkError "${run[@]}"
	done

	put_loader 'System.loadLibrary("n" + (a.length + 2))'
	package new native 2 jni
	breaks 'native N.f()V'
	assert_contains "$output" 'is not uploaded with the jar'
	throws UnsatisfiedLinkError "${run[@]}"
	put_loader 'System.loadLibrary("n" + (a.length + 2))'
	package new native 2 jni
	put jni /usr/lib/jni/libn2.so bound.so
	package new jni 2
	breaks ''
	java "${run[@]}"
}

@test "a jar that only a Class-Path names, and the file of a service, are missed too" {
	make_jar data.jar text=found
	java_jar reader.jar 'Reader=class Reader { public static void main(String[] a) { Reader.class.getResource("/text").getPath(); } }'
	add_entries reader.jar 'META-INF/MANIFEST.MF=Main-Class: Reader\nClass-Path: data.jar\n'
	put reader /usr/share/java/reader.jar reader.jar
	package pool reader 1 data
	put data /usr/share/java/data.jar data.jar
	package pool data 1
	put data /usr/share/java/renamed.jar data.jar
	package new data 2
	breaks 'reader data.jar'
	throws NullPointerException -jar root/usr/share/java/reader.jar

	cp lib.jar listed.jar
	add_entries listed.jar META-INF/services/java.lang.Object=lib.Kept
	put_library 1 listed.jar
	package pool lib 1 dep
	put_library 2 lib.jar
	package new lib 2 dep
	breaks 'lib lib.Kept'
	assert_contains "$output" 'is no longer listed as a provider'
}

@test "a class that is only renumbered, and a new dependency that the pom has as optional, are no news" {
	local kept='Kept=package lib; public class Kept { public static void f() { %s if (Boolean.getBoolean("x")) new Object() { void g() { %s; } }.g(); } }'
	# shellcheck disable=SC2059
	for version in 1 2; do
		java_jar "v$version.jar" "$(printf "$kept" "$( ((version == 1)) || echo 'new Object() {};')" 'new Gone().n++')" \
			'Gone=package lib; public class Gone { int n; }'
		unzip -qo gone.jar lib/Gone.class
		zip -q "v$version.jar" lib/Gone.class
	done
	put_library 1 v1.jar
	package pool lib 1 dep
	put_library 2 v2.jar
	package new lib 2 dep
	breaks ''

	put_library 1 lib.jar
	package pool lib 1 dep
	# shellcheck disable=SC2059
	compiled=dep.jar java_jar v3.jar "$(printf "$kept" '' 'new dep.Dep()')" 'Gone=package lib; public class Gone {}'
	for name in '<artifactId>dep</artifactId>' '<groupId>dep</groupId><artifactId>core</artifactId>'; do
		add_entries v3.jar "META-INF/maven/g/lib/pom.xml=<project><dependencies><dependency>$name
			<optional>true</optional></dependency></dependencies></project>"
		put_library 2 v3.jar
		package new lib 2 dep
		breaks ''
	done
	runs_app
}

@test "nor is one that the new jar tests for by name" {
	compiled=dep.jar java_jar v2.jar 'Gone=package lib; public class Gone {}' \
		'Kept=package lib; public class Kept { public static void f() { try { Class.forName("dep.Dep"); new dep.Dep(); } catch (ClassNotFoundException e) {} } }'
	put_library 2 v2.jar
	package new lib 2 dep
	breaks ''
	runs_app
}

@test "a program that is started with java -jar needs what it newly uses on its Class-Path" {
	compiled=dep.jar java_jar v2.jar 'App=class App { public static void main(String[] a) { new dep.Dep(); } }'
	add_entries v2.jar 'META-INF/MANIFEST.MF=Main-Class: App\nClass-Path: ../java/lib.jar\n'
	for format in rpm deb; do
		put_script app /usr/bin/app 'exec java -jar /usr/share/app/app.jar'
		put app /usr/share/app/app.jar v2.jar
		package new app 2-1 lib dep
	done
	jvmdb repo index -o packages.db pool
	expect 1 jvmdb transition --repo packages.db new/*.rpm
	breaks 'app dep.Dep'
	throws NoClassDefFoundError -jar root/usr/share/app/app.jar
}

@test "an upload that was indexed along with the repository is refused" {
	put_library 2 kept.jar
	package pool/incoming lib 2 dep
	jvmdb repo index pool
	expect 2 jvmdb transition --repo pool pool/incoming
	assert_contains "$stderr" 'is in the repository already'
	package pool/incoming later 1
	expect 2 jvmdb transition --repo pool pool/incoming
	assert_contains "$stderr" 'lib_2_all.deb: is in the repository already'
}

@test "a package of the repository that could not be read is told of" {
	truncate -s -100 pool/app_1_all.deb
	jvmdb repo index pool
	expect 0 jvmdb transition --repo pool --remove bundle
	assert_contains "$stderr" 'app_1_all.deb: is not judged, since it could not be indexed'
}

@test "every format can be uploaded" {
	need_command rpmbuild
	for format in rpm pacman apk; do
		put_library 1 lib.jar
		package $format lib 1-1
		put calm /usr/share/calm/calm.jar calm.jar
		package $format calm 1-1 'lib>=1'
		jvmdb repo index $format
		put_library 2 gone.jar
		package "new-$format" lib 2-1
		expect 1 jvmdb transition --repo $format "new-$format"/*
		assert_equal "$(columns 1,4)" 'calm lib.Kept'
	done
}

@test "the details, JSON, known findings, the page, and uploads that cannot be read" {
	put 'o<b>&d' /usr/share/odd/'<script>.jar' calm.jar
	format=pacman package pool 'o<b>&d' 1-1 lib
	jvmdb repo index pool
	package new lib 2 dep
	expect 1 jvmdb transition --repo pool --details --html page.html new
	assert_equal "$(columns 1-4,6)" 'app broken /usr/share/app/app.jar App lib.Gone,app broken /usr/share/app/app.jar App lib.Kept,calm broken /usr/share/calm/calm.jar Calm lib.Kept,o<b>&d broken /usr/share/odd/<script>.jar Calm lib.Kept'
	assert_contains "$(<page.html)" '<h3 id="package-calm">'
	assert_contains "$(<page.html)" '<a href="#package-o_3cb_3e_26d">o&#60;b&#62;&#38;d</a>'
	assert_contains "$(<page.html)" '<small>/usr/share/odd/&#60;script&#62;.jar'
	assert_silent sh -c 'grep -E "<script|src=|href=\"[^#]|url\(" page.html || :'
	assert_equal "$(jvmdb transition --repo pool --json new | jq -r '.[] | "\(.package) \(.broken)"' | xargs)" 'app 2 calm 1 o<b>&d 1'

	printf '\xef\xbb\xbf app: broken lib.*\r\n\r\n' >known
	expect 1 jvmdb transition --repo pool --ignore known new
	assert_equal "$(columns 1)" 'calm,o<b>&d'
	jvmdb transition --repo pool --print-ignore new >known
	assert_silent jvmdb transition --repo pool --ignore known --html page.html new
	assert_contains "$(<page.html)" 'No package would newly break'

	head -c -100 new/lib_2_all.deb >cut.deb
	mkdir empty tmp
	for upload in cut.deb lib.jar missing.deb empty; do
		expect 2 env TMPDIR="$PWD/tmp" jvmdb transition --repo pool $upload
		assert_contains "$stderr" "$upload: "
	done
	assert_silent ls -A tmp
	expect 2 jvmdb transition --repo pool
}
