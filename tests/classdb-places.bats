#!/usr/bin/env bats
# What a query can search: trees, nested jars, class paths and JDKs; preferences; packages.
# shellcheck disable=SC2016,SC2154

load helpers
load libraries
load linkage

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir ext
}

@test "--recursive covers a tree, but no hidden directory and no link to one" {
	mkdir -p ext/{org/a/1.0,.cache} outside
	make_jar ext/org/a/1.0/a.jar p/A.class
	make_jar ext/.cache/b.jar p/B.class
	make_jar outside/c.jar p/C.class
	ln -s ../outside ext/link
	ln -s . ext/loop
	jvmdb index --recursive ext
	assert_equal "$(jvmdb list ext)" "$(row p.A jar ext/org/a/1.0/a.jar)"
	jvmdb index --recursive --check ext
	make_jar ext/org/d.jar p/D.class
	expect 1 jvmdb index --recursive --check ext
	assert_contains "$stderr" "org/d.jar is new"
}

@test "a database remembers --recursive, even while there is no subdirectory" {
	mkdir -p ext
	jvmdb index --recursive ext
	mkdir ext/below && make_jar ext/below/a.jar p/A.class
	jvmdb index --force ext
	expect 0 jvmdb find --path ext p.A
	expect 2 jvmdb index --recursive --no-recursive ext
	jvmdb index --no-recursive ext
	expect 1 jvmdb find --path ext p.A
}

@test "a line of classes.prefer that matches no file is told of once in each run" {
	mkdir -p ext && make_jar ext/new.jar p/A.class
	jvmdb index ext
	echo New.jar >ext/classes.prefer
	for option in -- --check --force; do
		expect 0 jvmdb index "$option" ext
		assert_equal "$stderr" "jvmdb: warning: ext/classes.prefer: no file matches New.jar"
	done
}

fat_ear() {
	mkdir -p WEB-INF/lib
	make_jar WEB-INF/lib/in.jar p/A.class=inner p/Inner.class
	make_jar app.war WEB-INF/classes/p/Own.class WEB-INF/classes/log4j2.xml
	zip -q app.war WEB-INF/lib/in.jar
	zip -q0 ext/all.ear app.war
}

@test "--nested finds jars and class folders inside others, behind the jars that are not nested" {
	fat_ear
	make_jar ext/z.jar p/A.class=outer
	jvmdb index --nested ext
	expect 0 jvmdb find --path ext --all p.A p.Own log4j2.xml
	assert_equal "$(brief 3)" \
		'z.jar,all.ear!/app.war!/WEB-INF/lib/in.jar,all.ear!/app.war!/WEB-INF/classes,all.ear!/app.war!/WEB-INF/classes'
	stamp=$(stamp_of ext/classes.db)
	jvmdb index --nested ext
	assert_equal "$(stamp_of ext/classes.db)" "$stamp"
	jvmdb index ext
	assert_equal "$(stamp_of ext/classes.db)" "$stamp"
	expect 1 jvmdb index --check --no-nested ext
	jvmdb index --no-nested ext
	expect 1 jvmdb find --path ext p.Inner
	assert_equal "$(sqlite3 ext/classes.db 'PRAGMA user_version')" 1
}

@test "a nested jar that is bad or too deep is named, and the rest is indexed" {
	make_jar 0.jar p/Deep.class
	for depth in 1 2 3 4 5; do
		make_jar "$depth.jar" "p/At$depth.class"
		zip -q "$depth.jar" "$((depth - 1)).jar"
	done
	add_entries 5.jar bad.jar=junk
	mv 5.jar ext
	expect 0 jvmdb index --nested ext
	assert_contains "$stderr" '1.jar!/0.jar: it is nested more than 4 deep'
	assert_contains "$stderr" '5.jar!/bad.jar: not a zip file'
	jvmdb find --path ext p.At1
	expect 2 jvmdb index --nested --force --strict ext
}

two_versions() {
	java_jar ext/b-2.jar 'V=public class V { public static void main(String[] a) { System.out.print(2); } }'
	java_jar ext/a.jar 'V=public class V { public static void main(String[] a) { System.out.print(1); } }'
	ln -s b-2.jar ext/link.jar
}

@test "classes.prefer decides for find, by name, link or glob, however it was saved" {
	two_versions
	for text in 'b-2.jar\n' '\xef\xbb\xbf# why\r\n\r\n  link.jar \r\n' 'b*\na.jar' "$(pwd -P)/ext/b-2.jar"; do
		printf %b "$text" >ext/classes.prefer
		expect 0 jvmdb index ext
		assert_equal "$stderr$(jvmdb find --path ext V)" "$(row V jar ext/b-2.jar)"
	done
	printf 'a.jar\nmistake.jar\n' >ext/classes.prefer
	expect 1 jvmdb index --check ext
	expect 0 jvmdb index ext
	assert_contains "$stderr" "classes.prefer: no file matches mistake.jar"
	assert_equal "$(jvmdb find --path ext V)" "$(row V jar ext/a.jar)"
	printf 'b\0' >ext/classes.prefer
	expect 2 jvmdb index --strict ext
	assert_contains "$stderr" "classes.prefer: it is not UTF-8"
}

@test "the agent follows a preference, with an archive or a stale database too, and sees nothing nested" {
	[[ -z ${JVMDB_SANITIZED:-} ]] || skip "java does not load a sanitized agent"
	need_file "$JVMDB_PREFIX/lib/jvmdb/libjvmdb-agent.so"
	export XDG_CACHE_HOME=$PWD/cache
	two_versions
	java_jar in.jar 'W=public class W { public static void main(String[] a) {} }'
	zip -q ext/fat.jar in.jar
	make_jar empty.jar nothing
	echo link.jar >ext/classes.prefer
	jvmdb index --nested ext
	for _ in cold warm; do
		expect 0 jvmdb java -Djava.ext.dirs=ext -cp empty.jar V
		assert_equal "$output$stderr" 2
		jvmdb cds wait
	done
	JVMDB_CDS=off expect 1 jvmdb java -Djava.ext.dirs=ext W
	assert_contains "$stderr" ClassNotFoundException
	expect 1 jvmdb classpath --path ext W
	make_jar ext/new.jar p/New.class
	JVMDB_CDS=off expect 0 jvmdb java -Djava.ext.dirs=ext V
	assert_equal "$output" 2
}

@test "a class path needs no database, and keeps its order" {
	mkdir -p classes/p lib
	make_jar z.jar p/A.class=1 log4j2.xml=1 META-INF/MANIFEST.MF=1 META-INF/services/s=1
	make_jar lib/a.jar p/A.class=2 log4j2.xml=2 META-INF/MANIFEST.MF=2 META-INF/services/s=2 p/B.class
	echo 3 >classes/p/A.class
	expect 0 jvmdb find --all --path 'z.jar:classes:lib/*:z.jar' p.A
	assert_equal "$(brief 3)" z.jar,classes,lib/a.jar
	expect 1 jvmdb conflicts --path z.jar:lib/a.jar
	assert_equal "$(brief)" 'z.jar hides lib/a.jar (jar, 1 class), p.A'
	expect 1 jvmdb conflicts --resources --path lib/a.jar:z.jar
	assert_equal "$(brief)" 'lib/a.jar hides z.jar (jar, 1 class), p.A,lib/a.jar hides z.jar (jar, 1 resource), log4j2.xml'
	expect 1 jvmdb conflicts --resources --json --path lib/a.jar:z.jar
	assert_equal "$(jq -c '.[1].resources' <<<"$output")" '["log4j2.xml"]'
	assert_silent find . -name '*.db'
	echo junk >bad.jar
	expect 2 jvmdb find --path bad.jar p.A
	assert_contains "$stderr" "bad.jar: not a zip file"
}

@test "--jdk finds the JDK's classes, with their modules, ahead of any jar's" {
	make_jar ext/dom.jar org/w3c/dom/Node.class
	jvmdb index ext
	for jdk in $(test_jdks); do
		expect 0 jvmdb find --path ext --jdk "$jdk" org.w3c.dom.Node
		assert_equal "$output" $'org.w3c.dom.Node\tjdk\t'"$jdk/lib/modules!/java.xml"
	done
	assert_equal "$(jvmdb find --json --path ext --jdk "$jdk" 'java.sql.Driv?r' | jq -r '.[].module')" java.sql
}

@test "--package names the owner under dpkg, pacman and apk, inside a root" {
	for manager in dpkg pacman apk; do
		mkdir -p "$manager"/usr/share/{java,real}
		make_jar "$manager/usr/share/java/a.jar" p/A.class
		make_jar "$manager/usr/share/java/local.jar" p/L.class
		make_jar "$manager/usr/share/real/b.jar" p/B.class
		ln -s /usr/share/real/b.jar "$manager/usr/share/java/b.jar"
		owned_by "$manager" "$manager" lib-a-java /usr/share/java/a.jar
		owned_by "$manager" "$manager" b /usr/share/real/b.jar
		jvmdb refresh --root "$manager"
		expect 0 jvmdb find --root "$manager" --package p.A p.B p.L
		assert_equal "$(brief 1,4)" 'p.A lib-a-java,p.B b,p.L -'
	done
	expect 0 jvmdb find --root apk --path /usr/share/java --package --json p.A p.L
	assert_equal "$(jq -c 'map(.package)' <<<"$output")" '["lib-a-java",null]'
}

@test "and under rpm, and on this system" {
	need_command rpm rpmbuild dpkg-query
	need_file /usr/share/java/gson.jar
	assert_equal "$(jvmdb find --package --path /usr/share/java/gson.jar com.google.gson.Gson | cut -f4)" \
		"$(dpkg-query -S /usr/share/java/gson.jar | cut -d: -f1)"
	((EUID == 0)) || missing "root, for rpm --root"
	load managers
	mkdir -p lib-1/usr/share/java root
	make_jar 'lib-1/usr/share/java/a b.jar' p/A.class
	manager=rpm pack lib 1
	rpm --root "$PWD/root" --dbpath /var/lib/rpm --install lib-1.rpm
	make_jar root/usr/share/java/local.jar p/L.class
	jvmdb index root/usr/share/java
	expect 0 jvmdb find --root root --package p.A p.L
	assert_equal "$(brief 4)" lib,-
}
