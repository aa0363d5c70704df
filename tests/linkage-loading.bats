#!/usr/bin/env bats
# linkcheck on a class path, ext directories and a module path, with java as the judge.
# shellcheck disable=SC2016,SC2154

load helpers
load libraries
load linkage

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir ext
}

MAIN='public static void main(String[] a) throws Exception'

@test "the first jar wins in an ext directory, and a Class-Path comes right after its jar" {
	java_jar ext/log-1.jar 'L=package log; public class L {}'
	java_jar ext/log-2.jar 'L=package log; public class L { public static void f() {} }'
	java_jar app.jar "M=public class M { $MAIN { log.L.f(); } }"
	jvmdb index ext
	expect 1 jvmdb linkcheck --path ext app.jar
	assert_equal "$(brief 4,7)" 'NoSuchMethodError log-1.jar'
	assert_silent jvmdb linkcheck --path ext --with ext/log-2.jar app.jar
	expect 0 jvmdb linkcheck --path ext ext/log-2.jar
	assert_contains "$stderr" '1 of its classes are not checked'
	echo log-2.jar >ext/classes.prefer
	jvmdb index ext
	assert_silent jvmdb linkcheck --path ext app.jar

	make_jar first.jar 'META-INF/MANIFEST.MF=Class-Path: ext/log-1.jar app.jar\n'
	throws NoSuchMethodError -cp first.jar:ext/log-2.jar M
	expect 1 jvmdb linkcheck --path first.jar:ext/log-2.jar
	assert_silent jvmdb linkcheck --path ext/log-2.jar:first.jar
}

@test "an upgrade is judged for java -jar too, through libraries that the program does not name" {
	java_jar ext/helper.jar 'H=package io; public class H {}'
	java_jar new.jar 'Lib=package lib; public class Lib { Object h = new io.H(); }'
	java_jar ext/lib.jar 'Lib=package lib; public class Lib {}'
	java_jar ext/middle.jar 'Middle=package middle; public class Middle { Object o = new lib.Lib(); }'
	java_jar ext/app.jar "M=public class M { $MAIN { new middle.Middle(); } }"
	add_entries ext/app.jar 'META-INF/MANIFEST.MF=Main-Class: M\nClass-Path: middle.jar lib.jar\n'
	jvmdb index ext
	expect 1 jvmdb linkcheck --path ext --replace ext/lib.jar=new.jar
	assert_equal "$(brief 1,2,5,7)" 'broken app.jar io.H helper.jar'
	throws NoClassDefFoundError -cp new.jar:ext/app.jar M
	add_entries new.jar 'META-INF/MANIFEST.MF=Class-Path: helper.jar\n'
	assert_silent jvmdb linkcheck --path ext --replace ext/lib.jar=new.jar
}

@test "a library that the new jar tests for is not needed, unless it is used with no test too" {
	local has='Tests=package lib; class Tests { static boolean has() { try { Class.forName("log.impl.Binder"); return true; } catch (ClassNotFoundException e) { return false; } } }'
	java_jar log.jar 'Log=package log; public class Log {}'
	java_jar old.jar 'L=package lib; public class L { public static void f() {} }' 'K=package lib; public class K {}'
	java_jar app.jar "M=public class M { $MAIN { lib.L.f(); new lib.K(); } }"
	java_jar asks.jar "$has" 'K=package lib; public class K {}' \
		'L=package lib; public class L { public static void f() { if (Tests.has()) new Bridge(); } }' 'Bridge=package lib; public class Bridge extends log.Log {}'
	java_jar picks.jar 'K=package lib; public class K { static Sink chosen = Sink.PLAIN; }' \
		'Sink=package lib; interface Sink { Sink PLAIN = () -> {}, LOG = new LogSink(); void put(); }' \
		'LogSink=package lib; class LogSink implements Sink { public void put() { new log.Log(); } }' \
		'Pick=package lib; class Pick { static Sink one() { try { Class.forName("old.log.Log"); return Sink.LOG; } catch (ClassNotFoundException e) { return Sink.PLAIN; } } }' \
		'L=package lib; public class L { public static void f() { Pick.one().put(); } }'
	cp asks.jar core.jar
	cp asks.jar apart.jar
	zip -qd core.jar 'lib/[KLB]*'
	zip -qd apart.jar lib/Tests.class
	for jar in asks.jar apart.jar picks.jar; do
		java -XX:TieredStopAtLevel=1 -cp app.jar:$jar:core.jar M
		assert_silent jvmdb linkcheck --path app.jar:old.jar:core.jar --replace old.jar=$jar app.jar
	done
	java_jar needs.jar "$has" 'K=package lib; public class K { Object o = new log.Log(); }' \
		'L=package lib; public class L { public static void f() { if (Tests.has()) new log.Log(); } }'
	throws NoClassDefFoundError -cp app.jar:needs.jar M
	expect 1 jvmdb linkcheck --path app.jar:old.jar --replace old.jar=needs.jar app.jar
	assert_equal "$(brief 1,3,5)" 'broken lib.K log.Log'

	# The shortest way to Bridge passes the test, and a longer one does not.
	java_jar detour.jar "$has" 'K=package lib; public class K { Object o = new Detour(); }' \
		'Detour=package lib; class Detour { Object o = new Bridge(); }' 'Bridge=package lib; class Bridge { Object o = new log.Log(); }' \
		'L=package lib; public class L { public static void f() { if (Tests.has()) new Bridge(); } }'
	throws NoClassDefFoundError -cp app.jar:detour.jar M
	expect 1 jvmdb linkcheck --path app.jar:old.jar --replace old.jar=detour.jar app.jar
	assert_equal "$(brief 1,3,5)" 'broken lib.Bridge log.Log'
}

@test "a library that the main class leads to is not optional, unless the code or its pom says so" {
	java_jar dep.jar 'D=package dep; public class D {}' 'Extra=package extra; public class Extra {}'
	java_jar lib.jar 'L=package lib; public class L { Object o = new dep.D(); }' "Tool=package lib; public class Tool { $MAIN { new Spare(); } }" \
		'Spare=package lib; class Spare { Object o = new extra.Extra(); }'
	add_entries lib.jar 'META-INF/MANIFEST.MF=Main-Class: lib.Tool\n'
	java_jar app.jar "M=public class M { $MAIN { new lib.L(); } }"
	java_jar careful.jar "M=public class M { $MAIN { try { Class.forName(\"dep.D\"); new lib.L(); } catch (ClassNotFoundException e) {} } }"
	for jar in app.jar careful.jar; do
		add_entries $jar 'META-INF/MANIFEST.MF=Main-Class: M\nClass-Path: lib.jar\n'
	done
	throws NoClassDefFoundError -jar app.jar
	for arguments in app.jar app.jar:lib.jar 'lib.jar app.jar'; do
		# shellcheck disable=SC2086
		expect 1 jvmdb linkcheck --path $arguments
		output=$(grep ^broken <<<"$output")
		assert_equal "$(brief 2,3,5)" 'app.jar lib.L dep.D'
	done
	java -XX:TieredStopAtLevel=1 -jar careful.jar
	expect 0 jvmdb linkcheck --path careful.jar
	expect 1 jvmdb linkcheck --path careful.jar --replace careful.jar=app.jar
	add_entries lib.jar 'META-INF/maven/g/lib/pom.xml=<project><dependencies><dependency>
		<artifactId>dep</artifactId><optional>true</optional></dependency></dependencies></project>'
	expect 0 jvmdb linkcheck --path app.jar
}

@test "a user loses what only the old jar's Class-Path led to" {
	java_jar helper.jar 'H=package io; public class H {}'
	java_jar new.jar 'Lib=package lib; public class Lib {}'
	java_jar app.jar 'App=class App { Object o = new io.H(); }'
	cp new.jar lib.jar
	add_entries lib.jar 'META-INF/MANIFEST.MF=Class-Path: helper.jar\n'
	expect 1 jvmdb linkcheck --path app.jar:lib.jar --replace lib.jar=new.jar
	assert_equal "$(brief 1,2,5)" 'broken app.jar io.H'
}

@test "a method that is not implemented is broken once any jar of the path calls it" {
	java_jar old.jar 'P=package api; public interface P {}'
	java_jar impl.jar 'K=package impl; public class K implements api.P { public static api.P make() { return new K(); } }'
	java_jar quiet.jar 'M=class M {}'
	java_jar api.jar 'P=package api; public interface P { void g(); }'
	java_jar app.jar "M=public class M { $MAIN { impl.K.make().g(); } }"
	java_jar maker.jar 'N=class N { { api.P p = new impl.K(); p.g(); } }'
	throws AbstractMethodError -cp app.jar:impl.jar:api.jar M
	assert_silent jvmdb linkcheck --path quiet.jar:impl.jar:api.jar
	for jar in '' impl.jar; do
		expect 1 jvmdb linkcheck --path app.jar:impl.jar:api.jar $jar
		assert_equal "$(brief 1-5)" 'broken impl.jar impl.K AbstractMethodError api.P.g()V'
	done
	expect 1 jvmdb linkcheck --path impl.jar:api.jar maker.jar
	assert_equal "$(brief 2,5,7)" 'maker.jar impl.K.g()V impl.jar'
	expect 1 jvmdb linkcheck --path quiet.jar:impl.jar:api.jar --replace quiet.jar=app.jar
	assert_equal "$(brief 2,4)" 'impl.jar AbstractMethodError'
	assert_silent jvmdb linkcheck --path app.jar:impl.jar:api.jar --replace app.jar=maker.jar impl.jar
}

@test "a package may not be split over jars with a seal, or with different signers" {
	java_jar u.jar 'U=package p; public class U {}'
	java_jar t.jar 'T=package p; public class T {}'
	java_jar app.jar "M=public class M { $MAIN { new p.T(); new p.U(); } }"
	cp u.jar sealed.jar
	add_entries sealed.jar 'META-INF/MANIFEST.MF=Sealed: false\n\nName: q/\nSealed: false\n\nName: p/\nSealed: true\n'
	throws 'sealing violation' -cp app.jar:t.jar:sealed.jar M
	expect 1 jvmdb linkcheck --path t.jar:sealed.jar
	assert_equal "$(brief 2,4,5)" 'sealed.jar SecurityException p,t.jar SecurityException p'
	expect 1 jvmdb linkcheck --path t.jar:u.jar --replace u.jar=sealed.jar app.jar
	add_entries sealed.jar 'META-INF/MANIFEST.MF=Sealed: true\n\nName: p/\nSealed: false\n'
	assert_silent jvmdb linkcheck --path app.jar:t.jar:sealed.jar

	for name in one two; do
		keytool -J-XX:TieredStopAtLevel=1 -genkeypair -keyalg EC -keystore keys -storepass secret -alias $name -dname CN=$name
	done 2>/dev/null
	sign() {
		jarsigner -J-XX:TieredStopAtLevel=1 -keystore keys -storepass secret -signedjar "$2-$1" "$1" "$2" >/dev/null
	}
	sign t.jar one && sign u.jar one && sign u.jar two
	java -cp app.jar:one-t.jar:one-u.jar M
	assert_silent jvmdb linkcheck --path app.jar:one-t.jar:one-u.jar
	for other in u.jar two-u.jar; do
		throws 'signer information does not match' -cp app.jar:one-t.jar:$other M
		expect 1 jvmdb linkcheck --path one-t.jar:$other app.jar
		assert_contains "$output" 'different signers'
	done
}

@test "no class loads from a signed jar whose main attributes have changed" {
	java_jar lib.jar 'T=package p; public class T {}'
	java_jar app.jar "M=public class M { $MAIN { new p.T(); } }"
	keytool -J-XX:TieredStopAtLevel=1 -genkeypair -keyalg EC -keystore keys -storepass secret -alias one -dname CN=one 2>/dev/null
	# edit SCRIPT: edited.jar is signed.jar, with a manifest that sed has changed.
	edit() {
		cp signed.jar edited.jar
		unzip -qo signed.jar META-INF/MANIFEST.MF
		sed -i "$1" META-INF/MANIFEST.MF
		zip -q edited.jar META-INF/MANIFEST.MF
	}
	for digest in SHA-256 SHA-384 SHA-512; do
		jarsigner -J-XX:TieredStopAtLevel=1 -keystore keys -storepass secret -digestalg $digest -signedjar signed.jar lib.jar one >/dev/null
		edit '$ a Name: q/\r\nTitle: more\r\n\r'
		java -XX:TieredStopAtLevel=1 -cp app.jar:edited.jar M
		assert_silent jvmdb linkcheck --path app.jar:edited.jar
		edit '1 a Title: more\r'
		throws 'digest for Manifest main attributes' -cp app.jar:edited.jar M
		expect 1 jvmdb linkcheck --path edited.jar app.jar
		assert_equal "$(brief 1,3-5)" 'broken M SecurityException p.T'
	done
	expect 1 jvmdb linkcheck --path app.jar:signed.jar --replace signed.jar=edited.jar
	assert_contains "$(brief 1,3-5)" 'broken M SecurityException p.T'
	zip -qd edited.jar META-INF/ONE.EC
	java -XX:TieredStopAtLevel=1 -cp app.jar:edited.jar M
	assert_silent jvmdb linkcheck --path app.jar:edited.jar
}

@test "a class that was changed or added after signing fails as it does in java" {
	java_jar lib.jar 'T=package p; public class T {}' 'U=package p; public class U {}'
	java_jar more.jar 'U=package p; public class U { int n; }' 'V=package p; public class V {}' 'W=package q; public class W {}'
	java_jar app.jar "M=public class M { $MAIN { new p.T(); new p.U(); } }" "N=public class N { $MAIN { new p.T(); new p.V(); } }"
	unzip -q more.jar -d more
	keytool -J-XX:TieredStopAtLevel=1 -genkeypair -keyalg EC -keystore keys -storepass secret -alias one -dname CN=one 2>/dev/null
	echo jdk.jar.disabledAlgorithms= >policy
	judge=(-XX:TieredStopAtLevel=1 -Djava.security.properties=policy -cp app.jar:edited.jar)
	# edited.jar is signed.jar, with the files named from more.jar.
	update() {
		cp signed.jar edited.jar
		(cd more && zip -q ../edited.jar "$@")
	}
	for digest in SHA-1 SHA-256; do
		jarsigner -J-XX:TieredStopAtLevel=1 -keystore keys -storepass secret -digestalg $digest -signedjar signed.jar lib.jar one >/dev/null
		update q/W.class
		java "${judge[@]}" M
		assert_silent jvmdb linkcheck --path edited.jar

		update p/U.class
		throws 'digest error for p/U.class' "${judge[@]}" M
		expect 1 jvmdb linkcheck --path edited.jar
		assert_equal "$(brief 1,3-5)" 'broken p.U SecurityException p.U'
		expect 1 jvmdb linkcheck --path app.jar:signed.jar --replace signed.jar=edited.jar app.jar
		assert_equal "$(brief 1,3-5)" 'broken M SecurityException p.U'

		update p/V.class
		throws 'signer information does not match' "${judge[@]}" N
		expect 1 jvmdb linkcheck --path edited.jar app.jar
		assert_equal "$(brief 1,3-5)" 'broken N SecurityException p'

		for script in '/^Name: p.U/ a Title: more\r' '/^Name: p.U/,+2 d' '$ a Name: p/U.class\r\nTitle: more\r\n\r'; do
			mkdir -p more/META-INF
			unzip -p signed.jar META-INF/MANIFEST.MF | sed "$script" >more/META-INF/MANIFEST.MF
			update META-INF/MANIFEST.MF
			throws 'signature file ' "${judge[@]}" M
			expect 1 jvmdb linkcheck --path edited.jar app.jar
			assert_contains "$(brief 1,3-5)" 'broken M SecurityException p.T'
		done
	done
}

@test "so does a signed jar with a changed resource, a new section for a package, or another's signature" {
	java_jar app.jar "M=package p; public class M { $MAIN { try { M.class.getResourceAsStream(\"text\").readAllBytes(); } catch (java.io.IOException e) {} } }"
	add_entries app.jar p/text=one
	for algorithm in EC RSA; do
		keytool -J-XX:TieredStopAtLevel=1 -genkeypair -keyalg $algorithm -keystore keys -storepass secret -alias $algorithm -dname CN=one 2>/dev/null
		jarsigner -J-XX:TieredStopAtLevel=1 -keystore keys -storepass secret -sigfile A -signedjar $algorithm.jar app.jar $algorithm >/dev/null
		add_entries app.jar p/more=
	done
	java -XX:TieredStopAtLevel=1 -cp EC.jar p.M
	assert_silent jvmdb linkcheck --path EC.jar
	# edit ENTRY SCRIPT: edited.jar is EC.jar, with an entry that sed has changed.
	edit() {
		cp EC.jar edited.jar
		unzip -qo EC.jar "$1"
		sed -i "$2" "$1"
		zip -q edited.jar "$1"
	}
	fails_with() {
		throws "$1" -cp edited.jar p.M
		expect 1 jvmdb linkcheck --path EC.jar --replace EC.jar=edited.jar
		expect 1 jvmdb linkcheck --path edited.jar
		assert_equal "$(brief 1,4,5)" "broken SecurityException $2"
	}
	edit p/text s/one/two/
	fails_with 'digest error for p/text' p.text
	edit META-INF/MANIFEST.MF '$ a Name: p/\r\nTitle: more\r\n\r'
	fails_with 'Untrusted manifest entry' p
	edit META-INF/A.SF '1 a Title: more\r'
	fails_with 'cannot verify signature block' p.M
	rm edited.jar
	merge_jars edited.jar EC.jar RSA.jar
	fails_with 'cannot verify signature block' p.M
}

# signed.jar passes, until its signature file changes.
fails_once_edited() {
	assert_silent jvmdb linkcheck --path signed.jar
	unzip -qo signed.jar META-INF/A.SF
	sed -i '1 a Title: more\r' META-INF/A.SF
	zip -q signed.jar META-INF/A.SF
	throws 'cannot verify signature block' -cp signed.jar M
	expect 1 jvmdb linkcheck --path signed.jar
	assert_equal "$(brief 1,4,5)" 'broken SecurityException M'
}

@test "a signature file that has changed is found with the key, where an older tool has signed it" {
	jdk=$(jdk_of 11)
	[[ -n $jdk ]] || missing "JDK 11"
	java_jar app.jar "M=public class M { $MAIN {} }"
	for key in RSA:2048 DSA:2048 EC:256 EC:384 EC:521; do
		"$jdk/bin/keytool" -J-XX:TieredStopAtLevel=1 -genkeypair -keyalg "${key%:*}" -keysize "${key#*:}" \
			-keystore keys -storepass secret -alias "$key" -dname CN=one 2>/dev/null
		"$jdk/bin/jarsigner" -J-XX:TieredStopAtLevel=1 -keystore keys -storepass secret -sigfile A -signedjar signed.jar app.jar "$key" >/dev/null
		fails_once_edited
	done
}

@test "so is a change under SHA-3, and under the newer kinds of signature" {
	(($(jdk_version "$(dirname "$(dirname "$(realpath "$(command -v java)")")")") >= 17)) || missing "java 17 or later, for EdDSA"
	java_jar app.jar "M=public class M { $MAIN {} }"
	java_jar other.jar "M=public class M { int n; $MAIN {} }"
	unzip -q other.jar M.class
	for kind in Ed448:SHA3-224 Ed25519:SHA3-256 RSASSA-PSS:SHA3-384 EC:SHA3-512; do
		keytool -J-XX:TieredStopAtLevel=1 -genkeypair -keyalg "${kind%:*}" -keystore keys -storepass secret -alias "$kind" -dname CN=one 2>/dev/null
		jarsigner -J-XX:TieredStopAtLevel=1 -keystore keys -storepass secret -digestalg "${kind#*:}" -sigfile A -signedjar signed.jar app.jar "$kind" >/dev/null
		assert_silent jvmdb linkcheck --path signed.jar
		unzip -qo signed.jar META-INF/A.SF
		sed -i '1 a Title: more\r' META-INF/A.SF
		for entry in M.class META-INF/A.SF; do
			cp signed.jar edited.jar
			zip -q edited.jar $entry
			throws SecurityException -cp edited.jar M
			expect 1 jvmdb linkcheck --path edited.jar
			assert_equal "$(brief 1,4,5)" 'broken SecurityException M'
		done
	done
}

@test "so is a change to a file that a newer kind of key has signed directly" {
	(($(jdk_version "$(dirname "$(dirname "$(realpath "$(command -v java)")")")") >= 17)) || missing "java 17 or later, for EdDSA"
	java_jar app.jar "M=public class M { $MAIN {} }"
	for kind in Ed448 Ed25519 RSASSA-PSS RSASSA-PSS:SHA-224 RSASSA-PSS:SHA-512; do
		keytool -J-XX:TieredStopAtLevel=1 -genkeypair -keyalg "${kind%:*}" -keystore keys -storepass secret -alias "$kind" -dname CN=one 2>/dev/null
		jarsigner -J-XX:TieredStopAtLevel=1 -keystore keys -storepass secret -sigfile A -signedjar signed.jar app.jar "$kind" >/dev/null
		java -XX:TieredStopAtLevel=1 "$BATS_TEST_DIRNAME/programs/SignDirectly.java" signed.jar keys secret "$kind"
		assert_contains "$(jarsigner -J-XX:TieredStopAtLevel=1 -verify signed.jar)" 'jar verified'
		fails_once_edited
	done
}

@test "a signed resource is compared though it is larger than any class" {
	java_jar app.jar "M=public class M { $MAIN { try { M.class.getResourceAsStream(\"big\").readAllBytes(); } catch (java.io.IOException e) {} } }"
	truncate -s 65M big
	zip -q1 app.jar big
	keytool -J-XX:TieredStopAtLevel=1 -genkeypair -keyalg EC -keystore keys -storepass secret -alias one -dname CN=one 2>/dev/null
	jarsigner -keystore keys -storepass secret app.jar one >/dev/null
	assert_silent jvmdb linkcheck --path app.jar
	echo more >>big
	zip -q1 app.jar big
	throws 'digest error for big' -cp app.jar M
	expect 1 jvmdb linkcheck --path app.jar
	assert_equal "$(brief 1,4,5)" 'broken SecurityException big'
}

@test "a jar of the path may end with a slash, as it may for java" {
	java_jar lib.jar 'T=package p; public class T {}'
	java_jar app.jar "M=public class M { $MAIN { new p.T(); } }"
	java -XX:TieredStopAtLevel=1 -cp app.jar:lib.jar/ M
	assert_silent jvmdb linkcheck --path app.jar:lib.jar/
}

@test "a provider must be there, and must fit if ServiceLoader asks for it" {
	java_jar app.jar 'S=package p; public interface S {}' 'Odd=package p; public class Odd implements S { Odd(int n) {} }'
	java_jar user.jar 'U=class U { Object o = java.util.ServiceLoader.load(p.S.class); }'
	add_entries app.jar 'META-INF/services/p.S=p.Gone' 'META-INF/services/absent.S=p.Gone'
	expect 1 jvmdb linkcheck --path app.jar
	assert_equal "$(brief 1,3-5)" 'broken p.S ServiceConfigurationError p.Gone'
	for line in p.Odd p.S,p.Odd '\xef\xbb\xbfp.Odd' java.lang.String; do
		add_entries app.jar "META-INF/services/p.S=$line"
		assert_silent jvmdb linkcheck --path app.jar
		expect 1 jvmdb linkcheck --path app.jar:user.jar
	done
}

@test "the launcher needs the main class, and the types of its public methods" {
	java_jar gone.jar 'Gone=package opt; public class Gone {}'
	java_jar app.jar "Base=public class Base { $MAIN {} void hidden(opt.Gone g) {} }" \
		'M=public class M extends Base { public opt.Gone get() { return null; } }'
	add_entries app.jar 'META-INF/MANIFEST.MF=Main-Class: Base\n'
	java -jar app.jar
	assert_silent jvmdb linkcheck --path app.jar
	for class in M Nowhere; do
		add_entries app.jar "META-INF/MANIFEST.MF=Main-Class: $class\n"
		throws Error -jar app.jar
		expect 1 jvmdb linkcheck --path app.jar
		assert_equal "$(brief 1,3,4)" "broken $class NoClassDefFoundError"
	done
	add_entries app.jar 'META-INF/MANIFEST.MF=Main-Class: java.lang.Object\n'
	throws 'Main method not found' -jar app.jar
	expect 1 jvmdb linkcheck --path app.jar
}

@test "what the JDK has removed, hides or does not resolve is broken, unless an option says otherwise" {
	echo 'class A { Object o = jdk.incubator.vector.IntVector.class, p = jdk.internal.misc.VM.class; }' >A.java
	javac -J-XX:TieredStopAtLevel=1 --add-modules jdk.incubator.vector --add-exports java.base/jdk.internal.misc=ALL-UNNAMED \
		-d app A.java 2>/dev/null
	echo 'class B { Object o = new java.security.acl.NotOwnerException(), p = javax.xml.bind.JAXB.class; }' >B.java
	javac -J-XX:TieredStopAtLevel=1 -nowarn --release 8 -d old B.java 2>/dev/null
	make_jar empty.jar a
	expect 1 jvmdb linkcheck --path empty.jar old
	assert_equal "$(brief 1,5)" 'broken java.security.acl.NotOwnerException,broken javax.xml.bind.JAXB'
	expect 1 jvmdb linkcheck --path empty.jar app
	assert_equal "$(brief 4,6)" \
		'NoClassDefFoundError is in a module that is not resolved,IllegalAccessError is in a package that the JDK does not export'
	for option in --add-exports=java.base/jdk.internal.misc{,=ALL-UNNAMED} --add-opens=java.base/jdk.internal.misc=m,ALL-UNNAMED; do
		assert_silent jvmdb linkcheck --path empty.jar --add-modules jdk.incubator.vector "$option" app
	done
	expect 1 jvmdb linkcheck --path empty.jar --add-modules jdk.incubator.vector --add-opens java.sql/jdk.internal.misc app
	assert_contains "$stderr" 'the module has no such package'
	expect 2 jvmdb linkcheck --path empty.jar --add-exports java.base app
	expect 2 jvmdb linkcheck --path empty.jar --add-modules nowhere app
}

@test "JDK 11 leaves open only the packages of Java 8, and has another error for a broken nest" {
	jdk=$(jdk_of 11)
	[[ -n $jdk ]] || missing "JDK 11"
	echo 'class A { Object o = sun.nio.ch.DirectBuffer.class, p = jdk.internal.misc.VM.class; }' >A.java
	"$jdk/bin/javac" -J-XX:TieredStopAtLevel=1 --add-exports=java.base/{sun.nio.ch,jdk.internal.misc}=ALL-UNNAMED -d app A.java
	compile_java app "O=public class O { private static int x; public static class I { $MAIN { x++; } } }"
	compile_java app 'O=public class O { private static int x; }'
	assert_contains "$("$jdk/bin/java" -cp app 'O$I' 2>&1)" IncompatibleClassChangeError
	expect 1 jvmdb linkcheck --jdk "$jdk" app
	assert_equal "$(brief 4,5)" 'IncompatibleClassChangeError O.x:I,IllegalAccessError jdk.internal.misc.VM'
}

@test "a method of the JDK that only throws is told of, unless that is caught" {
	need_jdks 11 25
	java_jar app.jar "M=public class M { $MAIN { System.setSecurityManager(null); new Thread().stop(); } }" \
		'N=class N { { try { new Thread().stop(); } catch (UnsupportedOperationException e) {} } }' 2>/dev/null
	assert_contains "$("$new/bin/java" -cp app.jar M 2>&1)" UnsupportedOperationException
	expect 1 jvmdb linkcheck --jdk "$new" --path app.jar
	assert_equal "$(brief 1,3,5)" \
		'throws M java.lang.System.setSecurityManager(Ljava/lang/SecurityManager;)V,throws M java.lang.Thread.stop()V'
	assert_silent jvmdb linkcheck --jdk "$old" --path app.jar
	java_jar app.jar 'P=class P { { java.security.Policy.setPolicy(null); java.security.AccessController.checkPermission(null); } }'
	expect 1 jvmdb linkcheck --jdk "$new" --path app.jar
	assert_equal "$(brief 1,4)" 'throws SecurityException,throws UnsupportedOperationException'

	java_jar app.jar "M=public class M { $MAIN { new SecurityManager().checkExit(0); } }" \
		'Guarded=class Guarded { { SecurityManager m = System.getSecurityManager(); if (m != null) m.checkExit(0); } }' \
		'Own=class Own extends SecurityManager { public void checkExit(int n) { super.checkExit(n); } }' 2>/dev/null
	assert_contains "$("$new/bin/java" -cp app.jar M 2>&1)" SecurityException
	expect 1 jvmdb linkcheck --jdk "$new" --path app.jar
	assert_equal "$(brief 1,3,5)" 'throws M java.lang.SecurityManager.checkExit(I)V'
}

@test "so is a security manager that one class makes and another asks" {
	need_jdks 11 25
	# made_by TYPE OBJECT FINDING
	made_by() {
		java_jar app.jar "M=public class M { $MAIN { Maker.make().checkExit(0); } }" "Maker=class Maker { static $1 make() { return $2; } }" \
			'Own=class Own extends SecurityManager {}' \
			'Stack=class Stack extends SecurityManager { static Object callers = new Stack().callers(); Object callers() { return super.getClassContext(); } }' 2>/dev/null
		assert_contains "$("$new/bin/java" -cp app.jar M 2>&1)" SecurityException
		expect 1 jvmdb linkcheck --jdk "$new" --path app.jar
		assert_equal "$(brief 1,3,5)" "throws $3"
		assert_silent jvmdb linkcheck --jdk "$old" --path app.jar
	}
	made_by SecurityManager 'new SecurityManager()' 'Maker java.lang.SecurityManager'
	made_by SecurityManager 'new Own()' 'Maker Own'
	made_by Own 'new Own()' 'M Own.checkExit(I)V'
}

# module_jar JAR CLASSES DECLARATION: the jar of CLASSES, with that descriptor.
module_jar() {
	rm -rf module
	unzip -q "$2" -d module
	echo "$3" >module-info.java
	javac -J-XX:TieredStopAtLevel=1 -nowarn -p all -d module module-info.java
	(cd module && zip -qr - . | cat) >"$1"
}

@test "an added module shares no package with the JDK's default modules" {
	echo 'package javax.transaction.xa; public class Own {}' >Own.java
	javac -J-XX:TieredStopAtLevel=1 --limit-modules java.base -d classes Own.java
	(cd classes && zip -qr ../jta.jar .)
	throws ResolutionException -p jta.jar --add-modules jta -version
	expect 1 jvmdb linkcheck -p jta.jar --add-modules jta
	assert_equal "$(brief 1,4,5)" 'broken ResolutionException javax.transaction.xa'
}

@test "a module needs what it requires, may use what it reads, and shares no package" {
	mkdir all mods
	java_jar lib.jar 'L=package lib; public class L {}'
	java_jar app.jar "M=package app; public class M { $MAIN { new lib.L(); } }"
	module_jar all/lib.jar lib.jar 'module lib { exports lib; }'
	module_jar mods/app.jar app.jar 'module app { requires lib; }'
	assert_silent jvmdb linkcheck -p mods:all
	assert_silent jvmdb linkcheck -p mods:lib.jar
	throws FindException -p mods -m app/app.M
	expect 1 jvmdb linkcheck -p mods
	assert_equal "$(brief 1,3-5)" 'broken module-info FindException lib,absent app.M NoClassDefFoundError lib.L'

	cp lib.jar twin.jar
	throws ResolutionException -p mods:lib.jar:twin.jar -m app/app.M
	expect 1 jvmdb linkcheck -p mods:lib.jar:twin.jar
	assert_equal "$(brief 2,4,5)" 'twin.jar ResolutionException lib'
	module_jar twin.jar lib.jar 'module twin {}'
	throws LayerInstantiationException -p mods:all:twin.jar --add-modules twin -m app/app.M
	expect 1 jvmdb linkcheck -p mods:all:twin.jar
	assert_equal "$(brief 4,5)" 'LayerInstantiationException lib'
	assert_silent jvmdb linkcheck -p mods:all:twin.jar --add-modules app

	module_jar mods/app.jar app.jar 'module app {}'
	throws IllegalAccessError -p mods:all --add-modules lib -m app/app.M
	expect 1 jvmdb linkcheck -p mods:all
	assert_equal "$(brief 4,6)" 'IllegalAccessError is in a module that this one does not read'
	assert_silent jvmdb linkcheck -p mods:all --add-reads app=lib
	throws IllegalAccessError -p mods -cp lib.jar -m app/app.M
	expect 1 jvmdb linkcheck -p mods --path lib.jar
}
