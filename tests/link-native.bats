#!/usr/bin/env bats
# jvmdb jlink --native. The stock jlink is the judge.
# shellcheck disable=SC2154

load helpers
load libraries
load jmods

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	need_stock
}

teardown() {
	rm -rf "${BATS_TEST_TMPDIR:?}"/*
}

native() {
	jvmdb jlink --jdk "$stock" --native "$@"
}

# module NAME DIRECTIVES [CLASS]...: compiles mods/NAME, with empty classes, against the others there.
module() {
	local class
	rm -rf src && mkdir -p src mods
	echo "module $1 { $2 }" >src/module-info.java
	for class in "${@:3}"; do
		echo "package ${class%.*}; public class ${class##*.} { public static void main(String[] a) {
			System.out.println(java.util.List.of(a)); } }" >"src/${class##*.}.java"
	done
	"$stock/bin/javac" -J-XX:TieredStopAtLevel=1 -nowarn -p mods -d "mods/$1" src/*.java
}

# pack NAME [JAR-OPTION]...: turns mods/NAME into a jar.
pack() {
	mv "mods/$1" "$1.classes"
	"$stock/bin/jar" -J-XX:TieredStopAtLevel=1 --create --file "mods/$1.jar" "${@:2}" -C "$1.classes" .
}

# fails TEXT ARG...: the link fails with a message that has TEXT, and leaves nothing.
fails() {
	mkdir -p out
	expect 125 native "${@:2}" --output out/image
	assert_contains "$stderr" "$1"
	assert_silent ls -A out
}

both_fail() {
	fails "$@"
	run ! "$stock/bin/jlink" -J-XX:TieredStopAtLevel=1 "${@:2}" --output theirs
}

# bats test_tags=slow
@test "random modules and options give jlink's image on every JDK, stripped or not" {
	local pairs
	stripped_copy "$stock" stripped
	mapfile -t pairs < <(test_jdks | grep -vxF "$stock" | sampled 1)
	pairs+=("$stock=$PWD/stripped")
	"$BATS_TEST_DIRNAME/linker/run" work "${JVMDB_TEST_SEED:-2}" "${JVMDB_LINK_CASES:-1}" "${pairs[@]}" >log ||
		fail "$(<log)"
	assert_contains "$(<log)" same
}

# bats test_tags=slow
@test "--include-locales keeps what jlink keeps" {
	local jdks
	mapfile -t jdks < <(test_jdks | sampled 1)
	"$BATS_TEST_DIRNAME/linker/run" --locales work "${JVMDB_TEST_SEED:-2}" "${JVMDB_LINK_CASES:-1}" "${jdks[@]}" >log ||
		fail "$(<log)"
	assert_contains "$(<log)" same
}

@test "options as Dockerfiles spell them do what the plain ones do" {
	native --add-modules java.logging --compress=2 --no-man-pages --strip-debug --output plain
	expect 0 native -J-Xmx1g -c --add-modules -J-Djlink.debug=true java.logging --exclude-jmod-section man --vm all \
		--strip-java-debug-attributes --strip-native-debug-symbols exclude-debuginfo-files -v --output spelled
	assert_equal "${lines[1]}" "java.logging file://$(realpath "$stock")/jmods/java.logging.jmod"
	assert_contains "$output" '  java.logging provides jdk.internal.logger.DefaultLoggerFinder used by java.base'
	ln -s "$stock" default
	expect 0 native -p ./default/jmods/ --add-modules java.logging -c zip-6 --no-man-pages -G -v --output level
	assert_equal "${lines[0]}" "java.base file://$(pwd -P)/./default/jmods/java.base.jmod"
	assert_equal "$(snapshot spelled)" "$(snapshot plain)"
	assert_equal "$(snapshot level)" "$(snapshot plain)"
}

@test "--vm leaves one JVM, to which the names of the others lead" {
	native --add-modules java.base --output jdk
	cp -R jdk/lib/server jdk/lib/client
	printf '# A comment\n-server KNOWN\n-client KNOWN\n' >jdk/lib/jvm.cfg
	stock=jdk native --add-modules java.base --vm client --output image
	[[ ! -e image/lib/server ]]
	assert_equal "$(<image/lib/jvm.cfg)" $'# A comment\n-client KNOWN\n-server ALIASED_TO -client'
	expect 0 image/bin/java -server -version
}

@test "a link to a directory of the JDK's own is followed, and one into the system's files is not" {
	native --add-modules java.base,jdk.jlink --no-man-pages --output jdk
	jvmdb jlink --jdk jdk --native --add-modules java.base --output before
	mkdir -p system/{etc,licenses,man/man1,fonts/dejavu}
	touch system/man/man1/{ls,java}.1.gz system/fonts/dejavu/Sans.ttf
	ln -s "$PWD/system/man" jdk/man
	ln -s ../../system/fonts/dejavu jdk/lib/fonts
	for move in conf:etc/java legal:licenses/java lib/security/cacerts:etc/cacerts; do
		mv "jdk/${move%:*}" "system/${move#*:}"
		ln -s "$PWD/system/${move#*:}" "jdk/${move%:*}"
	done
	expect 0 jvmdb jlink --jdk jdk --native --add-modules java.base --output native
	assert_contains "$stderr" "jdk/man: a link to a directory that is not the JDK's own; left out"
	assert_equal "$(snapshot native)" "$(snapshot before)"
	expect 0 jvmdb jlink --jdk jdk --add-modules java.base --output stock
	assert_equal "$(cd stock && find . | sort)" "$(cd before && find . | sort)"

	mkdir links && ln -s "$PWD"/jdk/* links
	expect 0 jvmdb jlink --jdk links --native --add-modules java.base --output third
	assert_equal "$(snapshot third)" "$(snapshot before)"
}

@test "every file and directory is on the disk before the image has its name" {
	need_command strace
	ASAN_OPTIONS=detect_leaks=0 strace -f -y -qq -o calls -e trace=fsync,renameat2 \
		jvmdb jlink --jdk "$stock" --native --add-modules java.logging --output image
	assert_equal "$(sed -En '/renameat2/q; s|.*fsync.*/\.image\.tmp-[^/]*/[^/>]*(.*)>.*|image\1|p' calls | sort)" \
		"$(find image ! -type l | sort)"
}

@test "it starts no program and writes no jmod, and the same inputs give the same bytes" {
	need_command strace
	stripped_copy "$stock" jdk
	options=(--native --add-modules java.logging --strip-debug --compress zip-3)
	ASAN_OPTIONS=detect_leaks=0 strace -f -qq -o calls -e trace=execve,openat env -i \
		ASAN_OPTIONS=detect_leaks=0 "$(command -v jvmdb)" jlink --jdk jdk "${options[@]}" --output first
	assert_equal "$(grep -c 'execve(' calls)" 2
	assert_lacks "$(<calls)" '.jmod"'

	(umask 077 && taskset -c 0 jvmdb jlink --jdk "$PWD/jdk" "${options[@]}" --output 'some where/second/')
	assert_equal "$(snapshot 'some where/second')" "$(snapshot first)"
	native "${options[@]:1}" --output from-jmods
	assert_equal "$(snapshot from-jmods)" "$(snapshot first)"
}

# bats test_tags=slow
@test "an image for a big-endian machine starts under qemu" {
	[[ -d ${JVMDB_TEST_FOREIGN:-} ]] ||
		missing "JVMDB_TEST_FOREIGN, a root with the JDK of s390x under usr/lib/jvm"
	need_command qemu-s390x
	cp -al "$JVMDB_TEST_FOREIGN" root 2>/dev/null || cp -a "$JVMDB_TEST_FOREIGN/." root
	target=$(dirname "$(find root/usr/lib/jvm -name jmods)")
	jvmdb jmods strip --root root "$target"
	compile_java classes 'Order=class Order { public static void main(String[] a) {
		System.out.println(java.nio.ByteOrder.nativeOrder().toString().concat(java.sql.JDBCType.ROWID.name())); } }'

	expect 0 env -u JAVA_HOME PATH="$JVMDB_PREFIX/bin" jvmdb jlink --target "$target" --root root --native \
		--add-modules java.sql --strip-debug --compress 2 --output image
	expect 0 qemu-s390x -L root image/bin/java -Xint -XX:+UseSerialGC -Xmx64m -cp classes Order
	assert_equal "$output" BIG_ENDIANROWID
	expect 125 jvmdb jlink --target "$target" --root root --native --add-modules java.base \
		--generate-cds-archive --output other
	assert_contains "$stderr" "--generate-cds-archive: the image's java"
	[[ ! -e other ]]
}

@test "a module path that names a JDK's jmods links that JDK, even once they are gone" {
	stripped_copy "$stock" jdk
	module app 'requires java.logging;' p.Main
	expect 0 env JAVA_HOME=/nonexistent jvmdb jlink --native -p "mods:jdk/jmods/" --add-modules app \
		--launcher 'my app=app/p.Main' --output "it's here"
	expect 0 "it's here/bin/my app" 'a  b' '*'
	assert_equal "$output" '[a  b, *]'

	mkdir loose
	cp "$stock/jmods/java.base.jmod" loose
	fails "--native needs the whole JDK that this is of, as --target JDK" -p loose --add-modules java.base
}

@test "--installed takes the files as they are, and without it a changed one is refused" {
	stripped_copy "$stock" jdk
	edit jdk/lib/libnet.so
	stock=jdk fails "lib/libnet.so: changed since" --add-modules java.base
	assert_contains "$stderr" "pass --installed"
	expect 0 jvmdb jlink --jdk jdk --installed --native --add-modules java.base --output image
	cmp {jdk,image}/lib/libnet.so

	cp -R "$stock/jmods" jdk
	expect 0 jvmdb jlink --jdk jdk --installed --native --add-modules java.base --output second
	cmp {jdk,second}/lib/libnet.so
}

# bats test_tags=slow
@test "what jlink cannot resolve, it cannot either, and it says why" {
	module a 'exports p;' p.A
	module b 'requires a;' q.B
	both_fail "module nothing not found" --add-modules nothing
	both_fail "module a not found, required by b" -p mods/b --add-modules b

	mkdir mods/b/p && cp mods/a/p/A.class mods/b/p
	both_fail "module b contains package p, and module a exports it to b" -p mods --add-modules b
	rm -r mods/b/p

	module c 'exports r;' r.C
	module d 'requires a; requires c;'
	module c 'exports p;' p.C
	both_fail "modules a and c both export package p to module d" -p mods --add-modules d

	mv mods/b b && module b '' && module a 'requires b;' && rm -r mods/b && mv b mods
	both_fail "in a cycle: a -> b -> a" -p mods --add-modules a

	make_jar mods/some-thing-1.2.jar x/A.class
	both_fail "mods/some-thing-1.2.jar: automatic module some.thing" -p mods --add-modules some.thing

	cp -r mods/c mods/c2
	both_fail "two versions of module c: c and c2" -p mods --add-modules c
	rm -r mods/c2 mods/c/p
	both_fail "mods/c: package p is in module-info.class, but the module has nothing of it" -p mods --add-modules c
}

# bats test_tags=slow
@test "a module that is not the one that was hashed is refused, and so is a signed jar" {
	module a 'exports p;' p.A
	module b 'requires a;' q.B
	pack b
	pack a --module-path mods --hash-modules b
	expect 0 native -p mods --add-modules b --output image

	mkdir q META-INF && touch q/more.txt META-INF/KEY.SF
	zip -q mods/b.jar q/more.txt
	both_fail "mods/b.jar: the hash of module b differs from the one recorded in a" -p mods --add-modules b
	zip -q mods/a.jar META-INF/KEY.SF
	both_fail "mods/a.jar: a signed jar" -p mods --add-modules a
	expect 0 native -p mods --add-modules a --ignore-signing-information --output signed
	assert_contains "$stderr" "mods/a.jar: signed, but"
	assert_contains "$("$stock/bin/jimage" list signed/lib/modules)" META-INF/KEY.SF

	mkdir jdks && cp "$stock/jmods/java.logging.jmod" jdks
	mkdir -p classes/java/util/logging && touch classes/java/util/logging/more.txt
	rezip jdks/java.logging.jmod classes/java/util/logging/more.txt
	both_fail "the hash of module java.logging differs from the one recorded in java.base" \
		-p jdks --add-modules java.logging
}

@test "any other option points to the stock route, and a mistake is named" {
	for option in --order-resources=a --compress=1 --compress=2:filter=a -J-javaagent:a.jar -J--patch-module=a=b \
		--strip-native-debug-symbols=keep-debuginfo-files '--include-locales=en;q=0.5' '--exclude-files=regex:(?i)a'; do
		fails "leave out --native" --add-modules jdk.localedata "$option"
	done
	fails "--include-locales needs jdk.localedata" --add-modules java.base --include-locales en
	fails "'en_US' is no language tag" --add-modules jdk.localedata --include-locales en_US
	fails "has no such locale" --add-modules jdk.localedata --include-locales xx
	fails "--vm minimal: the JDK has no such JVM" --add-modules java.base --vm minimal
	fails "--vm needs a value" --add-modules java.base --vm=
	fails "/java.base/module-info.class must stay" --add-modules java.base '--exclude-resources=**-info.class'
	fails "--add-modules"
	fails "java.sql: not an option" --add-modules java.base java.sql
	fails "--launcher x=java.base: module java.base has no main class" --add-modules java.base --launcher x=java.base
	fails "write NAME=MODULE" --add-modules java.base --launcher ../x=java.base/java.lang.Object
	fails "bin/java would come from both" --add-modules java.base --launcher java=java.base/java.lang.Object
	fails "nowhere: No such file" --add-modules java.base --release-info nowhere

	mkdir image && echo mine >image/file
	expect 125 native --add-modules java.base --output image
	assert_contains "$stderr" "image: already exists"
	assert_equal "$(ls -A image)" file
}

@test "a JDK whose internals it does not know is declined" {
	native --add-modules java.base --output jdk
	cp jdk/lib/modules original
	sed -i 's/hasSplitPackages/hasOtherPackages/g' jdk/lib/modules
	stock=jdk fails "does not know the internals of this JDK (jdk/internal/module/SystemModules: hasOtherPackages()Z)" \
		--add-modules java.base
	sed 's/hashForModule/hashOfAModule/g' original >jdk/lib/modules
	stock=jdk fails "ModuleHashes\$Builder: hashForModule" --add-modules java.base
	cp original jdk/lib/modules
	overwrite jdk/lib/modules 4 '\2'
	stock=jdk fails "leave out --native" --add-modules java.base
}

@test "files of options as people save them give the same image" {
	printf 'A=1\nB = two \\\n  words\n' >info
	printf '**.md\n**/bin/keytool\n' >patterns
	printf -- '--add-modules java.base\n--release-info info\n--exclude-files=@patterns\n' >options
	native @options --output plain
	[[ ! -e plain/bin/keytool ]]
	assert_contains "$(<plain/release)" $'A=1\nB=two words\n'

	for file in info patterns options; do
		{ printf '\xef\xbb\xbf' && sed 's/^/ /; s/$/\r/' "$file" && printf '\r\n  \r\n'; } >saved
		mv saved "$file"
	done
	native @options --output saved
	assert_equal "$(snapshot saved)" "$(snapshot plain)"
	printf '\xff\xfeA\0=\0001\0' >info
	fails "info: not text in UTF-8" @options
}

@test "a name in a module never leaves the image" {
	module a '' p.A
	mkdir -p classes lib && cp -r mods/a/. classes && touch lib/escape
	zip -qr a.zip classes lib
	{ printf 'JM\1\0' && sed 's|lib/escape|../escaped|g' a.zip; } >a.jmod
	fails "a.jmod: '../escaped' cannot be an entry of a jmod" -p a.jmod --add-modules a
	head -c 200 a.jmod >b.jmod
	fails "b.jmod: " -p b.jmod --add-modules a
}
