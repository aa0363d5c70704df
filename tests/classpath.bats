#!/usr/bin/env bats
# jvmdb classpath.

load helpers
load libraries
load agent

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	compile_java classes \
		'Main=@Tag(Kind.class) @Dropped public class Main { Field[] field; java.util.List<Generic> list;
			org.w3c.dom.Node node;
			public static void main(String[] a) {
				java.util.ServiceLoader.load(Service.class).forEach(System.out::println); }
			Object never() { return new Absent(); } }' \
		'Tag=@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)
			@interface Tag { Class<?> value(); }' \
		'Dropped=@interface Dropped {}' 'Service=public interface Service {}' \
		'Provider=public class Provider extends Base implements Service {
			public String toString() { return "provided"; } }' \
		'Base=class Base {}' 'Kind=class Kind {}' 'Field=class Field {}' 'Generic=class Generic {}' \
		'Absent=class Absent {}'
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir ext
	make_jar ext/Provider.jar 'META-INF/services/Service=# a comment\r\n Provider # another\r\n'
	make_jar ext/dom.jar org/w3c/dom/Node.class
	for class in Base Dropped Field Generic Kind Main Provider Service Tag; do
		zip -qj "ext/$class.jar" "$BATS_FILE_TMPDIR/classes/$class.class"
	done
	jvmdb index ext
	export JVMDB_PATH=ext
}

# The output without its directories and ".jar".
brief() {
	sed -E "s,$(pwd -P)/(ext/)?,,g; s/\\.jar//g" <<<"$output"
}

@test "it follows constants, descriptors, kept annotations and services, and the result runs" {
	expect 0 jvmdb classpath Main
	assert_equal "$(brief)" Base:Field:Kind:Main:Provider:Service:Tag
	assert_equal "$(java -cp "$output" Main)" provided
	expect 0 jvmdb classpath --no-services Main.class
	assert_equal "$(brief)" Field:Kind:Main:Service:Tag
}

@test "a jar that is given comes first, and hides the path's classes" {
	zip -qj app.jar "$BATS_FILE_TMPDIR"/classes/{Main,Tag}.class
	expect 0 jvmdb classpath app.jar
	assert_equal "$(brief)" app:Base:Field:Kind:Provider:Service
	expect 0 jvmdb classpath ext/Provider.jar
	assert_equal "$(brief)" Provider:Base:Service
}

@test "only the winner is taken, and a version that the JDK cannot see does not win" {
	cp ext/Base.jar ext/later.jar
	make_jar ext/0.jar 'META-INF/MANIFEST.MF=Multi-Release: true\n' META-INF/versions/99/Base.class
	jvmdb index ext
	expect 0 jvmdb classpath Base
	assert_equal "$(brief)" Base
}

@test "--why, --missing, --dot and --json" {
	expect 0 jvmdb classpath --why Main
	assert_contains "$(brief)" $'Base\tBase\tProvider\nField\tField\tMain\n'
	assert_contains "$(brief)" $'Main\tMain\t-\nProvider\tMETA-INF/services/Service\tService\n'
	expect 1 jvmdb classpath --missing Main
	assert_equal "$output" $'Absent\tMain'
	expect 0 jvmdb classpath --missing Provider
	expect 0 jvmdb classpath --json Main
	assert_equal "$(jq -c '[(.jars | length), .missing]' <<<"$output")" \
		'[7,[{"class":"Absent","needed_by":"Main"}]]'

	need_command dot
	mv ext/Base.jar 'ext/"B\.jar'
	jvmdb index ext
	expect 0 jvmdb classpath --dot Provider
	assert_equal "$(dot -Tjson <<<"$output" | jq -c '[(.objects | length), (.edges | length)]')" '[3,3]'
}

@test "an unknown class exits 1; a bad jar or a stale database exits 2" {
	expect 1 jvmdb classpath Absent
	assert_equal "$output$stderr" "jvmdb: Absent: not found"
	expect 2 jvmdb classpath absent.jar
	cp ext/Kind.jar ext/Base.jar
	expect 2 jvmdb classpath Main
	assert_contains "$stderr" "Base.jar: changed since it was indexed; run make"
}

@test "a corrupt class is a warning" {
	make_jar ext/Base.jar Base.class=junk
	jvmdb index ext
	expect 0 jvmdb classpath Provider
	assert_contains "$stderr" "Base.jar: Base.class: not a class file"
}

@test "the class path of a JDBC program on the distribution's jars runs" {
	link_real_libraries
	compile_programs "$PWD/app" -cp "$(printf '%s:' "$PWD"/ext/*.jar)" Store.java
	zip -qj store.jar app/Store.class
	expect 0 jvmdb classpath store.jar
	assert_equal "$(brief)" store:gson:guava:h2:sqlite-jdbc
	assert_equal "$(java -cp "$output" Store jdbc:h2:mem:)" '{"answer":42}'
}
