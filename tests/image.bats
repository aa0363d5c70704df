#!/usr/bin/env bats
# jvmdb image, on small programs.
# shellcheck disable=SC2154

load helpers
load libraries
load linkage
load agent
load image
load image-small

check_moved() {
	rm -rf image 'far away'
	expect 0 jvmdb image --jdk "$jdk" --train -o image -- -Dgiven='a\b' -cp conf:build/app.jar app.Show class:lib.A
	mkdir 'far away'
	cp -R image 'far away/été'
	rm -r image
	find 'far away' -exec touch -h -d @1 {} +
	ln -s 'été/bin/app' 'far away/link'

	expect 0 'far away/link' class:lib.A resource:settings property:given property:user.dir '@ *'
	assert_equal "$stderr$output" "text-1 $here/far away/été/app/lib/a.jar"$'\nmine\na\\b\n'"$here"$'\n@ *'
	assert_contains "$(shared_classes 'far away/link' class:lib.A)" $'app.Show\n'
	assert_contains "$(shared_classes 'far away/link' class:lib.A)" $'\nlib.A'
}

@test "on every JDK, the archive works after the tree is copied and its mtimes are reset" {
	jar_of build/app.jar Show 'Class-Path: lib/a.jar'
	jar_of build/lib/a.jar A=1
	mkdir conf && echo mine >conf/settings
	each_jdk check_moved
	cmp build/app.jar 'far away/été/app/app.jar'
	assert_silent ls -A tmp

	expect 7 'far away/link' exit:7
}

@test "without --train no code of the application runs, and the archive has what main leads to" {
	jar_of app-1.0.jar Show 'Main-Class: app.Show'
	expect 0 env RAN="$here/ran" jvmdb image --json -o image -- -jar app-1.0.jar ignored
	[[ ! -e ran ]]
	assert_contains "$stderr" "does not keep the program's arguments, such as 'ignored'"
	assert_equal "$(jq -r '[.launcher, .modules[0], .archive_size > 1e6] | @tsv' <<<"$output")" $'bin/app\tjava.base\ttrue'
	assert_equal "$(jq .size <<<"$output")" "$(find image -type f -printf '%s\n' | awk '{ s += $1 } END { print s }')"
	assert_contains "$(jq -r '.libraries[].name' <<<"$output")" libc.so
	assert_contains "$(shared_classes image/bin/app)" app.Show

	expect 0 image/bin/app word 200<app-1.0.jar
	assert_equal "$stderr$output" word
}

@test "it brings along all that Class-Path names, and java finds the same classes as before" {
	jar_of build/app.jar Show 'Main-Class: app.Show' \
		"Class-Path: missing.jar $here/system/x.jar ../other/x.jar conf/ odd%20name.jar http://localhost/y.jar"
	jar_of system/x-1.jar A=1 "Class-Path: $here/system/missing.jar $here/build/app.jar"
	ln -s x-1.jar system/x.jar
	jar_of other/x.jar 'A=2 B=2'
	jar_of 'build/odd name.jar' 'B=3 C=3'
	mkdir build/conf && echo mine >build/conf/settings
	questions=(class:lib.{A,B,C} resource:settings)
	before=$(java -jar build/app.jar "${questions[@]}" | cut -d' ' -f1)
	quick_image -- -jar build/app.jar
	assert_contains "$stderr" "http://localhost/y.jar, which is no file"

	jar_of system/x-1.jar A=9
	jar_of system/missing.jar C=9
	expect 0 image/bin/app "${questions[@]}"
	assert_equal "$(cut -d' ' -f1 <<<"$output")" "$before"
	assert_equal "$(grep -c " $here/image/app/" <<<"$output")" 3
	unzip -tq image/app/app.jar
}

@test "a wildcard keeps the order that it had" {
	jar_of lib/app.jar Show
	for i in {1..9}; do
		jar_of "lib/$i.jar" "A=$i"
	done
	quick_image -- -cp 'lib/*:nowhere.jar' app.Show
	assert_contains "$stderr" "nowhere.jar: No such file or directory; left out"
	assert_equal "$(image/bin/app property:java.class.path | sed "s|$here/image/app/||g")" \
		"$(java -cp 'lib/*' app.Show property:java.class.path)"
}

@test "it finds the modules, of a fat jar's own jars too, and takes more" {
	compile_java inner 'Log=class Log { java.util.logging.Level level; }'
	mkdir -p BOOT-INF/lib && (cd inner && zip -q ../BOOT-INF/lib/inner.jar Log.class)
	jar_of fat.jar Show 'Main-Class: app.Show'
	zip -q0r fat.jar BOOT-INF
	quick_image --no-services --add-modules jdk.net,jdk.zipfs -- --add-opens java.xml/javax.xml=ALL-UNNAMED -jar fat.jar
	assert_contains "$output" $'modules\tjava.base,java.logging,java.xml,jdk.net,jdk.zipfs\n'
	expect 0 image/bin/app word
	assert_equal "$stderr$output" word
}

@test "by default it has the services and what an operator needs, and the user can take each away" {
	modules() {
		rm -rf image
		quick_image "$@" -- -cp app.jar App
		echo ",$(sed -n 's/^modules\t//p' <<<"$output"),"
	}
	java_jar app.jar 'App=class App { public static void main(String[] a) { System.out.printf("%tB%n", 86400000L); } }'
	all=$(modules)
	for module in java.instrument jdk.{charsets,localedata,zipfs,naming.dns,jfr,management.{jfr,agent},jdwp.agent,jcmd}; do
		assert_contains "$all" ",$module,"
	done
	assert_lacks "$all" ,java.desktop,
	assert_lacks "$all" ,jdk.compiler,
	[[ -x image/bin/jcmd ]]

	fewer=$(modules --exclude-modules jdk.jfr,jdk.localedata)
	assert_equal "$(tr , '\n' <<<"$all" | grep -vxFf <(tr , '\n' <<<"$fewer") | xargs)" 'jdk.jfr jdk.localedata jdk.management.jfr'
	assert_equal "$(modules --no-services --include-locales de)" ,java.base,jdk.localedata,
	assert_equal "$(JAVA_TOOL_OPTIONS=-Duser.language=de image/bin/app 2>/dev/null)" Januar
	assert_lacks "$(JAVA_TOOL_OPTIONS=-Duser.language=fr image/bin/app 2>/dev/null)" janvier
}

@test "the jars and classes in a directory count, wherever they are in it" {
	compile_java war/WEB-INF/classes 'Page=package p; class Page { java.util.prefs.Preferences p; }'
	compile_java inner 'Log=class Log { java.sql.Date date; }'
	mkdir war/WEB-INF/lib && (cd inner && zip -q ../war/WEB-INF/lib/inner.jar Log.class)
	jar_of app.jar Show 'Main-Class: app.Show'
	quick_image --no-services --add war -- -jar app.jar
	assert_contains "$output" java.prefs,java.sql,
	assert_equal "$(jvmdb depends --modules --no-services war)" java.base,java.prefs,java.sql
}

# bats test_tags=slow
@test "jmods are linked in, with what they require and no more" {
	compile_java base 'module-info=module base { exports b; requires java.sql; }' \
		'B=package b; public class B { public static Object it = new java.sql.Timestamp(7).getTime() + " " + new Error().getStackTrace()[0]; }'
	compile_java unused 'module-info=module unused { requires java.desktop; }'
	mkdir mods libs && echo native >libs/libbase.so
	jmod create --class-path base --libs libs mods/base.jmod
	jmod create --class-path unused mods/unused.jmod
	echo 'module app { requires base; }' >module-info.java
	echo 'package a; public class M { public static void main(String[] a) { System.out.println(b.B.it); } }' >M.java
	javac -J-XX:TieredStopAtLevel=1 --release 11 -p mods -d app module-info.java M.java
	(cd app && zip -qr ../mods/app.jar .)
	expect 0 jvmdb image --train --no-services -o image -- -p mods -m app/a.M
	assert_lacks "$output" unused
	assert_equal "$(image/bin/app) $(<image/lib/libbase.so) $(ls image/app)" '7 base/b.B.<clinit>(B.java:1) native app.jar'
}

@test "a JDK for another machine is never given this one's launcher" {
	[[ -d ${JVMDB_TEST_FOREIGN:-} ]] || missing "JVMDB_TEST_FOREIGN, a root with the JDK of s390x under usr/lib/jvm"
	foreign=$(echo "$JVMDB_TEST_FOREIGN"/usr/lib/jvm/java-[0-9][0-9]-*s390x)
	jar_of app.jar Show 'Main-Class: app.Show'
	refuses "machine and C library" --jdk "$foreign" --no-archive -- -jar app.jar
	refuses "machine and C library" --no-services --no-archive --jlink-options "-p '$foreign/jmods'" -- -jar app.jar
}

@test "a module path comes along, automatic modules too" {
	jar_of mods/some-lib-1.0.jar A=1
	echo 'module app { requires some.lib; requires java.prefs; }' >module-info.java
	javac -J-XX:TieredStopAtLevel=1 --release 11 -nowarn -p mods -d mods/app module-info.java \
		"$BATS_TEST_DIRNAME/programs/image/Show.java"
	expect 0 jvmdb image -o image -- -p mods -m app/app.Show
	assert_contains "$output" java.prefs
	assert_contains "$stderr" "only the JDK's classes are archived"
	rm -r mods && mv image moved
	assert_equal "$(CLASSPATH=/ moved/bin/app class:lib.A property:java.class.path)" "text-1 $here/moved/app/some-lib-1.0.jar"
	assert_contains "$(shared_classes moved/bin/app)" java.lang.Object
}

@test "of ext directories it takes just the jars and JNI libraries that are needed" {
	link_real_libraries
	compile_programs "$PWD/natives" Natives.java
	include=$(test_jdks | head -n 1)/include
	cc -shared -fPIC -I "$include" -I "$include/linux" -DVARIANT=1 -o ext/libnatives.so "$BATS_TEST_DIRNAME/programs/natives.c"
	jar_of ext/a.jar A=1
	jvmdb index ext
	compile_java classes 'Query=public class Query { public static void main(String[] a) throws Exception {
		var rows = java.sql.DriverManager.getConnection("jdbc:sqlite::memory:").createStatement().executeQuery("select 6 * 7");
		System.out.println(rows.getInt(1) + " " + Class.forName("lib.A").getConstructor().newInstance()); } }'
	jar_of query.jar A=2 'Main-Class: Query'
	zip -qj query.jar classes/Query.class

	quick_image -- -Djava.ext.dirs=ext -jar query.jar
	assert_equal "$(image/bin/app 2>/dev/null)" "42 text-1"
	[[ -f image/lib/libsqlitejdbc.so && ! -e image/lib/libnatives.so && ! -e image/app/guava.jar ]]
	assert_contains "$output" libsqlite3.so
}

@test "a library that only the agent would load is loaded all the same" {
	mkdir ext
	echo 'int Java_p_Native_answer(void) { extern int helper(void); return helper(); }' >native.c
	cc -shared -fPIC -Wl,-soname,libhelper.so.1 -o ext/libhelper.so.1 -x c - <<<'int helper(void) { return 42; }'
	cc -shared -fPIC -o ext/libnative.so native.c ext/libhelper.so.1
	jvmdb index ext
	compile_java classes 'Native=package p; class Native { static native int answer();
		public static void main(String[] a) { System.out.println(answer()); } }'
	quick_image -- -Djava.ext.dirs=ext -cp classes p.Native
	rm -r ext classes
	assert_equal "$(image/bin/app 2>/dev/null)" 42
}

# bats test_tags=slow
@test "an option that only jlink has gets the stock linker" {
	jar_of app.jar Show 'Main-Class: app.Show'
	expect 0 jvmdb image --verbose --no-archive --jlink-options '--order-resources=**.class --no-man-pages' -o image -- -jar app.jar
	assert_contains "$stderr" "--order-resources=**.class: --native does not take"
	assert_equal "$(image/bin/app word)" word
}

@test "--tar writes the same layer wherever and whenever it is made" {
	jar_of app.jar Show 'Main-Class: app.Show'
	options=(--no-archive)
	for jdk in $(test_jdks); do
		(($(jdk_version "$jdk") != 21)) || options=(--jdk "$jdk")
	done
	jvmdb image "${options[@]}" --tar first.tar -o image -- -jar app.jar
	mkdir other && cp app.jar other
	(cd other && umask 077 && jvmdb image "${options[@]}" --tar ../second.tar -o 'longer name' -- -jar app.jar)
	cmp first.tar second.tar
	assert_equal "$(tar -tvf first.tar --numeric-owner --utc | awk '{ print $2, $4 }' | sort -u)" '0/0 1980-01-02'
	tar -xf first.tar
	diff -r --no-dereference opt/app image

	SOURCE_DATE_EPOCH=86400 jvmdb image "${options[@]}" --update --prefix /srv/my/ --tar third.tar.zst -o image -- -jar app.jar
	assert_contains "$(tar -tvf third.tar.zst --utc srv/my/bin/app)" '1970-01-02'
}

@test "what it cannot do, it says, and it leaves nothing" {
	jar_of app.jar Show 'Main-Class: app.Show'
	refuses "nothing.jar: No such file" -- -jar nothing.jar
	refuses "has no class path" -- app.Show
	refuses "a compiled main class" -- Show.java
	refuses "a.jar: No such file" -- -javaagent:a.jar -jar app.jar
	refuses "module nothing not found" --add-modules nothing -- -jar app.jar
	refuses "choose another with --name" --name java -- -jar app.jar
	refuses "not the name of a file" --name ../x -- -jar app.jar
	refuses "pass --no-archive" -- -Xshare:off -jar app.jar
	refuses "the training run exited with 3" --train -- -jar app.jar exit:3
	refuses "no/where.tar: cannot write" --no-archive --tar no/where.tar -- -jar app.jar
	refuses "pass it with --train-option" --train -- -Dspring.context.exit=onRefresh -jar app.jar
	refuses "every run would then make an archive" -- -XX:ArchiveClassesAtExit=a.jsa -jar app.jar
	refuses "would lack the agent libmine.so" --no-services --no-archive -- -agentlib:mine=a -jar app.jar
	refuses "write its options in the command" -- -XX:Flags=flags -jar app.jar
	refuses "not a module that this JDK can do without" --exclude-modules java.bse -- -jar app.jar
	refuses "the program uses java.sql, which requires it" --add-modules java.sql --exclude-modules java.xml -- -jar app.jar
	refuses "cannot be inside the image" --tar out/image -- -jar app.jar
	jar_of signed.jar Show 'Main-Class: app.Show' "Class-Path: $here/app.jar"
	mkdir META-INF && touch META-INF/KEY.SF && zip -q signed.jar META-INF/KEY.SF
	refuses "signed.jar: it is signed" -- -jar signed.jar

	mkdir mine && echo precious >mine/file
	expect 2 jvmdb image --update -o mine -- -jar app.jar
	assert_contains "$stderr" "mine: already exists"
	assert_equal "$(ls -A mine)" file
}

# bats test_tags=slow
@test "a main class that is not there is found out before it exits" {
	jar_of app.jar Show 'Main-Class: app.Other'
	expect 2 jvmdb image -o image -- -jar app.jar
	assert_contains "$stderr" "the new image does not start"
	[[ ! -e image ]]
}

@test "image.mk makes the image again only when a jar's content has changed" {
	need_command bmake
	cat >Makefile <<-EOF
		JVMDB_IMAGE_ARGS = -cp . -jar app.jar
		JVMDB_IMAGE_DIR = it's an image
		JVMDB_IMAGE_TAR = a layer.tar
		JVMDB_IMAGE_FLAGS = --no-archive --jlink-options ''
		include $JVMDB_PREFIX/share/jvmdb/image.mk
	EOF
	for make in make bmake; do
		jar_of app.jar 'Show A=1' 'Main-Class: app.Show'
		expect 0 "$make"
		before=$(stamp_of "it's an image/lib/modules" 'a layer.tar')
		touch app.jar
		# What a killed update leaves of the image that it replaced goes too.
		mkdir ".it's an image.tmp-abc123"
		expect 0 "$make"
		[[ ! -e ".it's an image.tmp-abc123" ]]
		assert_equal "$(stamp_of "it's an image/lib/modules" 'a layer.tar')" "$before"
		jar_of app.jar 'Show A=2' 'Main-Class: app.Show'
		expect 0 "$make"
		assert_contains "$("it's an image/bin/app" class:lib.A)" text-2
		expect 0 "$make" clean
		assert_silent find . -name '*image*' -o -name '*layer*'
	done
}

# bats test_tags=slow
@test "cds dump works for a jpackage image, which has no bin/java" {
	for jdk in $(test_jdks) ''; do
		[[ ! -x $jdk/bin/jpackage ]] || break
	done
	[[ -n $jdk ]] || missing "a JDK with jpackage"
	jar_of in/app.jar Show 'Main-Class: app.Show'
	# shellcheck disable=SC2016
	jvmdb jpackage --jdk "$jdk" --type app-image -n show -i in --main-jar app.jar --add-modules java.base \
		--java-options '-XX:SharedArchiveFile=$APPDIR/app.jsa'
	[[ ! -e show/lib/runtime/bin/java ]]
	expect 0 jvmdb cds dump --jdk show/lib/runtime -o show/lib/app/app.jsa -- -jar show/lib/app/app.jar word
	assert_equal "$output" word
	assert_contains "$(shared_classes show/bin/show)" app.Show
}

# bats test_tags=slow
@test "a class that names a superclass to which it has no access does not stop the dump" {
	compile_java . 'Hidden=package a; class Hidden { public static class Key { } }' 'Open=package a; public class Open extends Hidden { }' \
		'Main=package b; public class Main { static class Sub extends a.Open { Object key = new Key(), text = ""; }
		public static void main(String[] a) { new Sub(); } }'
	zip -qr app.jar a b
	need_release 21
	expect 0 jvmdb image --jdk "$jdk" --no-services --name app -o image -- -cp app.jar b.Main
	assert_contains "$stderr" "Sub stops this JDK's dump"
	assert_contains "$(shared_classes image/bin/app)" b.Main
}
