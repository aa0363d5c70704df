#!/usr/bin/env bats
# With the packages gone, --repo answers as a root does in which dpkg has installed them.
# shellcheck disable=SC2016,SC2034,SC2154

load helpers
load libraries
load linkage
load repo

make_jars() {
	java_jar old.jar 'Kept=package lib; public class Kept { public static void f() {} public static int n; protected void p() {} }' \
		'Gone=package lib; public class Gone {}' 'Task=package lib; public interface Task { void a(); }' \
		'Native=package lib; public class Native { public static native void bound(); public static native void unbound(); }'
	java_jar extra.jar 'Extra=package extra; public class Extra { java.util.List<java.sql.Date> dates; String s = "javax.naming.Name"; }'
	java_jar private.jar 'Secret=package secret; public class Secret {}'
	java_jar never.jar 'Never=package lib; public class Never {}'
	java_jar app.jar 'App=package app; public class App implements lib.Task { private int own; class Inner { int i = own; }
			public void a() {} public static void main(String[] a) throws java.io.IOException { lib.Kept.f(); lib.Kept.n++;
			new extra.Extra(); new secret.Secret(); "".getBytes("UTF-8"); lib.Task t = () -> {};
			try { new lib.Gone(); new lib.Never(); } catch (NoClassDefFoundError e) {} sun.misc.Unsafe.class.getName(); } }'
	java_jar lib.jar 'Kept=package lib; public class Kept { void f() {} }' 'Task=package lib; public interface Task { void a(); void b(); }' \
		'Caller=package lib; public class Caller { void c(Task t) { t.b(); } }' \
		'Native=package lib; public class Native { public static native void bound(); public static native void unbound(); }'
	add_entries app.jar 'META-INF/MANIFEST.MF=Main-Class: app.App\nClass-Path: lib/lib.jar /usr/share/java/nowhere.jar\n' \
		'META-INF/services/lib.Task=app.App\napp.Missing\n' app/Damaged.class=nonsense log4j2.xml=app
	add_entries lib.jar log4j2.xml=lib
	merge_jars bundle.jar old.jar extra.jar
	make_library libl.so.1 Java_lib_Native_bound

	mkdir -p versions/META-INF/versions/11 war/WEB-INF/{classes,lib}
	unzip -q app.jar 'app/App*' -d versions/META-INF/versions/11
	echo 'Multi-Release: true' >versions/META-INF/MANIFEST.MF
	(cd versions && zip -qr ../versions.jar .)
	unzip -q app.jar 'app/App*' -d war/WEB-INF/classes
	cp extra.jar war/WEB-INF/lib
	echo nonsense >war/WEB-INF/lib/bad.jar
	(cd war && zip -qr ../fat.jar .)

	cp old.jar signed.jar
	add_entries signed.jar note=signed
	keytool -J-XX:TieredStopAtLevel=1 -genkeypair -keystore keys -storepass secret -alias a -keyalg RSA -dname CN=a 2>/dev/null
	jarsigner -J-XX:TieredStopAtLevel=1 -keystore keys -storepass secret signed.jar a >/dev/null
	add_entries signed.jar note=changed
	unzip -qo lib.jar lib/Kept.class
	zip -q signed.jar lib/Kept.class
}

setup_file() {
	have_command dpkg || return 0
	cd "$BATS_FILE_TMPDIR" || return
	BATS_TEST_TMPDIR=$PWD
	make_jars
	put liblib /usr/share/java/lib-2.jar lib.jar
	put liblib /usr/share/java/lib.jar '->lib-2.jar'
	put liblib /usr/share/maven-repo/lib/2/lib-2.jar '->../../../java/lib-2.jar'
	package pool liblib 2 '?libl-jni'
	put libl-jni /usr/lib/libl.so.1 libl.so.1
	put libl-jni /usr/lib/jni/libl.so '->../libl.so.1'
	package pool libl-jni 2
	put bundle /usr/share/bundle/bundle.jar bundle.jar
	put bundle /usr/share/java/a-bundle.jar '->/usr/share/bundle/bundle.jar'
	package pool bundle 1
	put extra /usr/share/java/extra/extra.jar extra.jar
	put extra /usr/share/java/signed.jar signed.jar
	package pool extra 1
	put secret /opt/secret/private.jar private.jar
	package pool secret 1
	package pool middle 1 extra
	put app /usr/share/app/app.jar app.jar
	put app /usr/share/app/lib '->../java'
	printf '#!/bin/sh\nexec java -jar /usr/share/app/app.jar\n' >script
	put app /usr/bin/app script
	package pool app 1 liblib middle
	put others /usr/share/others/fat.jar fat.jar
	put others /usr/share/others/versions.jar versions.jar
	package pool others 1 bundle '?secret'
	install_debs root pool/*.deb
	jvmdb repo index -o packages.db pool
	rm -r pool
}

setup() {
	need_command dpkg
	cd "$BATS_FILE_TMPDIR" || return
}

# agree STATUS ARGUMENT...: both say the same, on both streams, and that is not nothing.
agree() {
	local machine repository
	expect "$1" jvmdb "$2" --root root "${@:3}"
	machine=$(printf '%s\n' "$output" && sort <<<"$stderr")
	machine=${machine//"$(pwd -P)/root"}
	[[ -n $machine ]]
	expect "$1" jvmdb "$2" --repo packages.db "${@:3}"
	repository=$(printf '%s\n' "$output" && sort <<<"$stderr")
	diff <(echo "$machine") <(echo "$repository")
}

@test "find" {
	for options in '' --all --package '--all --package' '--all --package --json'; do
		# shellcheck disable=SC2086
		agree 0 find $options '*'
	done
	agree 1 find secret.Secret
	agree 0 find --package secret.Secret lib/Kept.class
	assert_contains "$output" $'secret.Secret\tjar\t/opt/secret/private.jar\tsecret'
	agree 0 find --bytes --all lib/Kept.class
}

@test "conflicts" {
	for options in '' --packages --summary '--resources --packages --json'; do
		# shellcheck disable=SC2086
		agree 1 conflicts $options
	done
}

@test "depends" {
	for jar in /usr/share/{app/app,others/fat,others/versions,java/lib}.jar app.jar; do
		agree 0 depends --why --packages "$jar"
		agree 0 depends --relations --json "$jar"
		agree 0 depends --modules --why "$jar"
	done
	agree 0 depends --json /usr/share/app/app.jar /usr/share/java/lib.jar --with /opt/secret/private.jar
	for library in /usr/share/java/{lib,a-bundle,extra/extra}.jar /usr/lib/jni/libl.so; do
		agree 0 depends --reverse --why --packages "$library"
	done
}

@test "linkcheck, on every JDK" {
	for jdk in $(test_releases); do
		agree 1 linkcheck --all --packages --jdk "$jdk"
		for error in IllegalAccessError NoSuchFieldError AbstractMethodError UnsatisfiedLinkError ClassFormatError \
			ServiceConfigurationError 'was changed after it was signed' undeclared possible 'fat.jar!/WEB-INF/classes'; do
			assert_contains "$output" "$error"
		done
	done
	agree 1 linkcheck --summary --json
	agree 0 linkcheck --print-ignore
	agree 0 linkcheck --all /usr/share/others/fat.jar
	for jar in /usr/share/{app/app,java/signed}.jar app.jar; do
		agree 1 linkcheck --all "$jar"
	done
	agree 1 linkcheck --replace /usr/share/bundle/bundle.jar=lib.jar
	agree 1 linkcheck --replace /usr/share/java/lib.jar=extra.jar /usr/share/app/app.jar
}

@test "nothing of this machine is taken for the repository's" {
	cd "$BATS_TEST_TMPDIR"
	cp "$BATS_FILE_TMPDIR"/{app,extra}.jar .
	add_entries app.jar "META-INF/MANIFEST.MF=Class-Path: $PWD/extra.jar ../../../../../../../..$PWD/extra.jar\n"
	put app /usr/share/app/app.jar app.jar
	package pool app 1
	jvmdb repo index pool
	expect 0 env JVMDB_PATH="$PWD/extra.jar" jvmdb depends --repo pool /usr/share/app/app.jar
	assert_equal "$output" ''
}

@test "packages that cannot be installed together are each judged, with the users that depend on them" {
	cd "$BATS_TEST_TMPDIR"
	put lib1 /usr/share/java/lib.jar "$BATS_FILE_TMPDIR/old.jar"
	package pool lib1 1
	put lib2 /usr/share/java/lib.jar "$BATS_FILE_TMPDIR/lib.jar"
	package pool lib2 1
	for n in 1 2; do
		put "app$n" "/usr/share/app$n/app.jar" "$BATS_FILE_TMPDIR/app.jar"
		put "app$n" "/usr/share/app$n/lib" '->../java'
		package pool "app$n" 1 "lib$n"
	done
	jvmdb repo index pool
	assert_equal "$(jvmdb find --repo pool --all --package lib.Kept | cut -f 3- | xargs)" \
		'/usr/share/java/lib.jar lib1 /usr/share/java/lib2=lib.jar lib2'
	assert_equal "$(jvmdb linkcheck --repo pool --packages 2>/dev/null | grep -F lib.Kept.f | cut -f 8)" app2
	assert_equal "$(jvmdb depends --repo pool --packages --why /usr/share/app2/app.jar | cut -f 2,4 | xargs)" 'lib.Gone lib1 lib.Kept lib2'
}

# bats test_tags=slow
@test "the same holds for the real jars of this machine" {
	cd "$BATS_TEST_TMPDIR"
	for name in guava gson h2 checkstyle picocli antlr4-runtime commons-beanutils commons-logging; do
		need_file "/usr/share/java/$name.jar"
		put "$name" "/usr/share/java/$name.jar" "/usr/share/java/$name.jar"
		compression=none package pool "$name" 1 guava picocli
	done
	install_debs root pool/*.deb
	jvmdb repo index -o packages.db pool
	agree 1 linkcheck --all --packages
	agree 0 depends --reverse --why /usr/share/java/guava.jar
	agree 0 depends --relations --why /usr/share/java/{h2,checkstyle}.jar
	agree 0 depends --modules /usr/share/java/{h2,checkstyle}.jar
}
