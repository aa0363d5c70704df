#!/usr/bin/env bats
# jvmdb transition --new-jdk, with the JVM as the judge.
# shellcheck disable=SC2016,SC2034,SC2154

load helpers
load libraries
load linkage
load repo
load transition

@test "a new JDK breaks those that use what it has lost, and only those" {
	need_jdks 17 21
	java_jar compiler.jar 'C=class C { public static void main(String[] a) { Compiler.disable(); } }' 2>/dev/null
	put compiler /usr/share/java/compiler.jar compiler.jar
	package pool compiler 1
	put broken /usr/share/java/broken.jar app.jar
	package pool broken 1
	install_debs root pool/*.deb
	jvmdb repo index pool
	for system in --repo=pool --root=root; do
		expect 1 jvmdb transition $system --jdk "$old" --new-jdk "$new"
		assert_equal "$(columns 1,3,4)" 'compiler NoClassDefFoundError java.lang.Compiler'
		assert_silent jvmdb transition $system --jdk "$new" --new-jdk "$new"
	done
	"$old/bin/java" -cp compiler.jar C
	PATH=$new/bin:$PATH throws NoClassDefFoundError -cp compiler.jar C
}

@test "a method that threw unless an option was set, and now always does, is news" {
	need_jdks 21 25
	java_jar guard.jar 'G=class G { public static void main(String[] a) { System.setSecurityManager(new SecurityManager()); } }' 2>/dev/null
	put guard /usr/share/java/guard.jar guard.jar
	package pool guard 1
	jvmdb repo index pool
	expect 1 jvmdb transition --repo pool --jdk "$old" --new-jdk "$new"
	assert_equal "$(columns 1,2,5)" 'guard 1 throws always throws'
	"$old/bin/java" -Djava.security.manager=allow -cp guard.jar G 2>/dev/null
	PATH=$new/bin:$PATH throws UnsupportedOperationException -cp guard.jar G
}

@test "whatever module the new JDK lacks is missed, as JavaFX may be" {
	jdk=$(test_jdks | head -n 1)
	"$jdk/bin/jlink" --add-modules java.base --output small
	java_jar names.jar 'Names=class Names { public static void main(String[] a) { new javax.naming.CompositeName(); } }'
	put names /usr/share/java/names.jar names.jar
	package pool names 1
	jvmdb repo index pool
	expect 1 jvmdb transition --repo pool --jdk "$jdk" --new-jdk small
	assert_equal "$(columns 1,4)" 'names javax.naming.CompositeName'
	"$jdk/bin/java" -cp names.jar Names
	PATH=$PWD/small/bin:$PATH throws NoClassDefFoundError -cp names.jar Names
}

@test "for a JDK it also names packages that accept a runtime too old for their classes" {
	need_command rpmbuild
	jdk=$(test_jdks | head -n 1)
	while read -r format name dependency; do
		put "$name" "/usr/share/java/$name.jar" dep.jar
		package "runtimes-$format" "$name" 1-1 "$dependency"
	done <<-'EOF'
		deb old-a default-jre-headless | java8-runtime-headless
		deb old-b default-jre>=2:1.9
		deb old-c openjdk-17-jre | openjdk-8-jre
		deb fine-a default-jre-headless
		deb fine-b java11-runtime | java17-runtime
		deb fine-c java8-runtime, openjdk-17-jre
		deb fine-d libjava8-java
		rpm old-d java-headless>=1:1.8.0
		rpm old-e (java-1.8.0-openjdk or java-21-openjdk)
		rpm fine-e java-headless>=1:11
		pacman old-f java-runtime>=8
		pacman fine-f jre11-openjdk
		apk old-g openjdk8-jre-base
	EOF
	jvmdb repo index -o runtimes.db runtimes-*
	expect 1 jvmdb transition --repo runtimes.db --jdk "$jdk" --new-jdk "$jdk"
	assert_equal "$(columns 1)" old-a,old-b,old-c,old-d,old-e,old-f,old-g
	assert_contains "$output" $'old-b\t1 broken\tUnsupportedClassVersionError\tdep.Dep\tneeds Java 11, and its package accepts Java 9'
	install_debs root runtimes-deb/*.deb
	expect 1 jvmdb transition --root root --jdk "$jdk" --new-jdk "$jdk"
	assert_equal "$(columns 1)" old-a,old-b,old-c
}
