#!/usr/bin/env bats
# The utilities and the shared libraries of the system that an application uses.
# shellcheck disable=SC2154

load helpers
load libraries
load linkage
load agent
load image
load image-small

jna=/usr/share/java/jna.jar

# Prints the utilities that the report in $output has.
utilities() {
	sed -n 's,^data\t/usr/bin/,,p' <<<"$output" | xargs
}

@test "an image has the utilities that the code which starts a process names, and no others" {
	java_jar words.jar 'Words=package words; class Words { String a = "date", b = "/bin/stty size"; }'
	java_jar app.jar 'Commands=package app; class Commands { static String line() { return "echo a | tr a b"; } }' \
		'App=package app; class App { public static void main(String[] a) throws Exception {
			new ProcessBuilder("sh", "-c", Commands.line()).inheritIO().start().waitFor(); } }'
	quick_image --no-services -- -cp words.jar words.Words
	assert_equal "$(utilities)" ''
	run_oci -- -cp app.jar:words.jar app.App
	assert_equal "$output" b

	for _ in made kept; do
		quick_image --no-services --update --exclude /bin/tr -- -cp app.jar:words.jar app.App
		assert_equal "$(utilities)" 'echo sh stty'
	done
}

@test "an image has the interpreter of a script that comes along, and what that or training runs" {
	jar_of app.jar Show 'Main-Class: app.Show'
	printf '#! /bin/sh\nbasename /a/b\n' >script && chmod +x script
	run_oci --add script --cmd run:./script -- -jar app.jar
	assert_equal "$output" b
	run_oci --train --cmd 'run:/bin/expr 1 + 2' -- -jar app.jar 'run:expr 1'
	assert_equal "$output" 3
	printf '#!/bin/sh\necho mine\n' >mine && chmod +x mine
	run_oci --add mine=/bin/sh2 --add mine=/bin/basename --add script --cmd run:./script --cmd run:/bin/sh2 -- -jar app.jar
	assert_equal "$output" $'mine\nmine'
}

# bats test_tags=slow
@test "an image has a library that a class opens by name, or that training has opened and closed" {
	need_file "$jna"
	body='{ public static void main(String[] a) { var library = com.sun.jna.NativeLibrary.getInstance(NAME);
		System.out.println(library.getFunction("crypt").invokeString(new Object[] { "a", "ab" }, false));
		library.close(); Runtime.getRuntime().halt(0); } }'
	compiled=$jna java_jar named/a.jar "Named=class Named ${body/NAME/\"crypt\"}"
	compiled=$jna java_jar given/a.jar "Given=class Given ${body/NAME/a[0]}"
	run_oci -- -cp "named/a.jar:$jna" Named
	assert_equal "$output" "$(java -cp "named/a.jar:$jna" Named)"
	run_oci --train --cmd libcrypt.so.1 -- -cp "given/a.jar:$jna" Given libcrypt.so.1
	assert_equal "$output" "$(java -cp "given/a.jar:$jna" Given libcrypt.so.1)"

	cp "$(realpath "$(cc -print-file-name=libcrypt.so.1)")" libown.so
	compiled=$jna java_jar read/a.jar "Read=class Read ${body/NAME/System.getenv(\"LIBRARY\")}"
	LIBRARY=$here/libown.so refuses "libown.so: the program uses it" --train --oci out/oci "${options[@]}" -- -cp "read/a.jar:$jna" Read
}

@test "the report has the distribution's JNI library for a jar that has none of its own" {
	need_file /usr/share/java/xerial-sqlite-jdbc.jar
	jar_of app.jar Show
	quick_image --no-services -- -cp app.jar:/usr/share/java/xerial-sqlite-jdbc.jar app.Show
	assert_contains "$output" /jni/libsqlitejdbc.so
	assert_contains "$output" libsqlite3.so
}

# bats test_tags=slow
@test "a program that reads the JDK's classes as files finds those of the incubator too" {
	need_release 17
	java_jar app.jar 'App=import java.nio.file.*; class App { public static void main(String[] a) {
		System.out.println(Files.exists(FileSystems.getFileSystem(java.net.URI.create("jrt:/")).getPath("/modules/jdk.incubator.vector"))); } }'
	quick_image --jdk "$jdk" -- -cp app.jar App
	assert_equal "$stderr" ''
	assert_equal "$(image/bin/app 2>&1)" true
}

@test "a program that loads classes by names that it is given has all of the API but the tools" {
	java_jar fixed.jar 'App=class App { Object o = Class.forName("lib.A"); App() throws Exception { } }'
	quick_image -- -cp fixed.jar App
	assert_lacks "$output" java.sql
	rm -r image && jar_of app.jar Show
	quick_image -- -cp app.jar app.Show
	assert_lacks "$output" jdk.compiler
	assert_equal "$(image/bin/app load:java.{sql.Date,net.http.HttpClient} | xargs)" 'class java.sql.Date class java.net.http.HttpClient'
}
