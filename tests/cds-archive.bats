#!/usr/bin/env bats
# Archives for plain java: cds dump, classlist, check, info and rebind.

load helpers
load cds

# refused CAUSE ARG...: app.jsa does not suit the command.
refused() {
	local cause=$1
	shift
	expect 1 jvmdb cds check app.jsa -- "$@"
	assert_contains "$stderr" "$cause"
}

# dumps_and_rebinds KIND
dumps_and_rebinds() {
	local long place
	expect 0 jvmdb cds dump "--$1" -o app.jsa -- -cp "$both" Foo
	assert_equal "$(jvmdb cds info --json app.jsa | jq -r '[.kind, .jdk, .main, .jars[].path] | join(" ")')" \
		"$1 $version Foo $PWD/dir1/Foo.jar $PWD/dir2/Bar.jar"
	with_archive app.jsa -cp "$both" Foo
	assert_shared Foo Bar
	expect 0 jvmdb cds check --plain app.jsa -- -cp "$both" Foo
	assert_equal "$output$stderr" ""

	long=$(long_directory)
	mkdir -p "$long"
	cp dir1/Foo.jar dir2/Bar.jar "$long"
	mv dir1/Foo.jar dir2/Bar.jar .
	touch -d 2001-01-01 Foo.jar
	for place in "$PWD/$long" "$PWD"; do
		expect 1 jvmdb cds check --plain app.jsa -- -cp "$place/Foo.jar:$place/Bar.jar" Foo
		expect 0 jvmdb cds rebind app.jsa -cp "$place/Foo.jar:$place/Bar.jar"
		expect 0 jvmdb cds check --plain app.jsa -- -cp "$place/Foo.jar:$place/Bar.jar" Foo
		with_archive app.jsa -cp "$place/Foo.jar:$place/Bar.jar" Foo
		assert_shared Foo Bar
		assert_contains "$output" "Foo file:$place/Foo.jar"$'\n'"Bar file:$place/Bar.jar"
	done

	swap Bar.jar Bar.class
	refused "Bar.jar: its content differs" -cp Foo.jar:Bar.jar Foo
	expect 2 jvmdb cds rebind app.jsa -cp Foo.jar:Bar.jar
}

@test "plain java accepts a static archive, and again once it is rebound" {
	dumps_and_rebinds static
}

@test "and a dynamic one" {
	dumps_and_rebinds dynamic
}

# bats test_tags=slow
@test "and a static one on every JDK" {
	on_other_jdks 11 dumps_and_rebinds static
}

# bats test_tags=slow
@test "and a dynamic one on every JDK that has them" {
	on_other_releases 17 dumps_and_rebinds dynamic
}

# bats test_tags=slow
@test "and an AOT cache" {
	on_movable_aot dumps_and_rebinds aot
}

@test "check names the cause, and neither it, info nor rebind starts a JVM" {
	expect 0 jvmdb cds dump -o app.jsa -- -cp "$both" Foo
	wrapped_jdk <<<"touch '$PWD/started'"
	cp dir1/Foo.jar dir2/Bar.jar .
	cp Bar.jar Bxx.jar
	pack other/Bar.jar one '' Bar.class Plugin.class

	refused "a name differs: jar 2 of the class path is Bxx.jar, and the archive has Bar.jar" -cp Foo.jar:Bxx.jar Foo
	refused "the order differs" -cp Bar.jar:Foo.jar Foo
	refused "Bar.jar is missing from the class path" -cp Foo.jar Foo
	refused "other/Bar.jar: its content differs: the size is" -cp Foo.jar:other/Bar.jar Foo
	refused "$PWD/other, which is not a plain jar" -cp "other:$both" Foo
	refused "dumped without -XX:+UseZGC" -XX:+UseZGC -cp "$both" Foo
	refused "dumped without -Xmx40g" -Xmx40g -cp "$both" Foo
	refused "the option -Xbootclasspath/a" -Xbootclasspath/a:x -cp "$both" Foo
	refused "-Xshare:off" -Xshare:off -cp "$both" Foo
	expect 0 jvmdb cds check app.jsa -- -Xmx1g -XX:SharedArchiveFile=app.jsa -cp "$both:Bxx.jar" Foo

	expect 0 jvmdb cds check app.jsa -- -cp Foo.jar:Bar.jar Foo
	assert_contains "$stderr" "plain java needs 'jvmdb cds rebind'"
	touch -d 2001-01-01 dir2/Bar.jar
	expect 1 jvmdb cds check --plain --json app.jsa -- -cp "$both" Foo
	assert_equal "$(jq -r '[.usable, .needs_rebind, .cause] | join(" ")' <<<"$output")" \
		"false true $PWD/dir2/Bar.jar: its mtime has changed"

	cp app.jsa before.jsa
	for path in Foo.jar:Bxx.jar Bar.jar:Foo.jar Foo.jar; do
		expect 2 jvmdb cds rebind app.jsa -cp "$path"
	done
	expect 2 jvmdb cds rebind -o Bxx.jar app.jsa -cp Foo.jar:Bar.jar
	cmp Bxx.jar Bar.jar
	expect 0 jvmdb cds rebind --any-mtime -o new.jsa app.jsa -- -cp Foo.jar:Bar.jar Foo
	cmp app.jsa before.jsa
	[[ ! -e started ]]
	touch -d 2002-02-02 Foo.jar
	with_archive new.jsa -cp Foo.jar:Bar.jar Foo
	assert_shared Foo Bar

	before=$(stat -c '%i %y' new.jsa*)
	expect 0 jvmdb cds rebind --any-mtime new.jsa -cp Foo.jar:Bar.jar
	assert_equal "$(stat -c '%i %y' new.jsa*)" "$before"
}

@test "a damaged archive is refused, and a failed or cut-off rebind loses nothing" {
	expect 0 jvmdb cds dump -o app.jsa -- -cp "$both" Foo
	cp app.jsa good.jsa
	cp app.jsa.jvmdb good.jsa.jvmdb
	damaged() {
		refused "$1" -cp "$both" Foo
		expect 2 jvmdb cds info app.jsa
		expect 2 jvmdb cds rebind -o new.jsa app.jsa -cp "$both"
		assert_contains "$stderr" "$1"
		[[ ! -e new.jsa ]]
		cp good.jsa app.jsa
		cp good.jsa.jvmdb app.jsa.jvmdb
	}
	truncate -s 3M app.jsa
	damaged "app.jsa: damaged: the file is truncated"
	overwrite app.jsa 100000 damage
	damaged "region 0 fails its CRC"
	overwrite app.jsa 700 damage
	damaged "its header fails its CRC"
	# No CRC covers the format's number, so a guessed layout may fit. Then the record tells.
	overwrite app.jsa 8 c
	damaged "app.jsa: "
	overwrite app.jsa 8 c
	overwrite app.jsa 700 damage
	damaged "has format 99"
	echo text >app.jsa
	damaged "not a CDS archive"
	overwrite app.jsa.jvmdb 9000 damage
	damaged "app.jsa.jvmdb: damaged"
	cp "$jdk/lib/server/classes.jsa" app.jsa
	damaged "not the archive that its record describes"

	cp dir1/Foo.jar dir2/Bar.jar .
	expect 2 bash -c 'trap "" XFSZ; ulimit -f 1000; jvmdb cds rebind app.jsa -cp Foo.jar:Bar.jar'
	cmp app.jsa good.jsa
	cmp app.jsa.jvmdb good.jsa.jvmdb
	# A crash between the two renames leaves the new record with the old archive.
	expect 0 jvmdb cds rebind app.jsa -cp Foo.jar:Bar.jar
	cp good.jsa app.jsa
	expect 0 jvmdb cds check --plain app.jsa -- -cp "$both" Foo
}

@test "an archive that plain java made is read by its header, and is not rebound" {
	"$jdk/bin/java" -XX:ArchiveClassesAtExit=app.jsa -cp "$both" Foo >/dev/null
	expect 0 jvmdb cds info app.jsa
	assert_contains "$output" $'kind\tdynamic'
	assert_contains "$output" "$("$jdk/bin/java" -Xinternalversion | cut -c-200)"
	assert_contains "$output" $'jar\tBar.jar'
	expect 0 jvmdb cds check app.jsa -- -cp "$both" Foo
	assert_contains "$stderr" "content was not checked"
	refused "has dir1/Foo.jar where the command has $PWD/dir2/Bar.jar" -cp dir2/Bar.jar:dir1/Foo.jar Foo
	expect 2 jvmdb cds rebind app.jsa -cp "$both"
	assert_contains "$stderr" "has no record"
}

@test "a layer's recorded base CRCs are compared with the present base's" {
	copied_jdk
	expect 0 jvmdb cds dump --dynamic -o app.jsa -- -cp "$both" Foo
	base() {
		jvmdb cds info --json "$1" | jq -c ".$2"
	}
	assert_equal "$(base app.jsa base_state)" '"matches"'
	assert_equal "$(base app.jsa base_recorded)" "$(base jdk/lib/server/classes.jsa crcs)"
	recorded=$(base app.jsa base_recorded)

	change_base
	refused "the base archive has changed: $jdk/lib/server/classes.jsa: its header CRC is" -cp "$both" Foo
	assert_equal "$(base app.jsa base_recorded)" "$recorded"
	assert_equal "$(base app.jsa base_present)" "$(base jdk/lib/server/classes.jsa crcs)"
	echo >>jdk/lib/server/libjvm.so
	refused "the JDK differs" -cp "$both" Foo
	expect 2 jvmdb cds rebind --jdk jdk app.jsa -cp "$both"
}

dumps_without_running() {
	printf '\xef\xbb\xbf# saved on Windows\r\n\r\n  Foo \r\nBar.class\r\ngone.Class\r\njava.util.Stack' >list
	expect 0 jvmdb cds dump --class-list list -o app.jsa -- -cp "$both" Foo
	assert_equal "$output$stderr" ""
	with_archive app.jsa -cp "$both" Foo
	assert_shared Foo Bar
}

@test "a dump from a class list runs no application code" {
	dumps_without_running
	printf 'Foo\nnot a class\n' >list
	expect 2 jvmdb cds dump --class-list list -o app.jsa -- -cp "$both" Foo
	assert_contains "$stderr" "list:2: not a line of a class list"
	truncate -s 65M list
	expect 2 jvmdb cds dump --class-list list -o app.jsa -- -cp "$both" Foo
	assert_contains "$stderr" "list: File too large"
}

uses_shipped_list() {
	expect 0 jvmdb cds dump --class-list ../usual/shipped -o app.jsa -- -cp "$both" Foo
	with_archive app.jsa -cp "$both" Foo
	assert_shared Foo Bar
}

# bats test_tags=slow
@test "a list made on one JDK serves every other, and one with a dangling id still serves" {
	expect 0 jvmdb cds classlist -o shipped -- -cp "$both" Foo
	echo 'Plugin id: 9 super: 8 source: gone.jar' >>shipped
	on_other_releases 11 uses_shipped_list
}

@test "with no run and no list, the classes reachable from main are archived" {
	pack dir2/Bar.jar one '' Bar.class Plugin.class
	expect 0 jvmdb cds classlist --no-run -o list -- -cp "$both" Foo
	assert_equal "$output$(grep -xE 'Foo|Bar|Plugin|java/net/URL' list | xargs)" "Bar Foo java/net/URL"
	expect 0 jvmdb cds dump -o app.jsa -- -cp "$both"
	assert_equal "$output$stderr" ""
	with_archive app.jsa -cp "$both" Foo
	assert_shared Foo Bar
	expect 2 jvmdb cds dump --no-run -o app.jsa -- -cp "$both" Missing
	assert_contains "$stderr" "Missing is in none of the jars"
}

rebinds_manifests() {
	pack app/Foo.jar one "Main-Class: Foo\nClass-Path: gone.jar lib/Mid.jar conf/" Foo.class
	pack app/lib/Mid.jar one "Class-Path: $PWD/dir2/Bar.jar" Agent.class
	mkdir app/conf
	touch app/conf/settings
	expect 0 jvmdb cds dump -o app.jsa -- -jar app/Foo.jar
	mkdir -p "stage$PWD"
	mv app "stage$PWD/the image"
	expect 0 jvmdb cds rebind --root stage app.jsa -- -jar "stage$PWD/the image/Foo.jar"
	mv "stage$PWD/the image" .
	with_archive app.jsa -jar "$PWD/the image/Foo.jar"
	assert_shared Foo Bar
	assert_contains "$output" "Foo file:$PWD/the%20image/Foo.jar"
}

@test "an archive with absolute Class-Path entries is bound in a staging root for plain java" {
	rebinds_manifests
}

# bats test_tags=slow
@test "Class-Path entries are rebound on every JDK" {
	on_other_releases 11 rebinds_manifests
}

@test "a dump that cannot be made says why, and keeps the old archive" {
	echo old >app.jsa
	fails() {
		expect 2 jvmdb cds dump "${@:2}" </dev/null
		assert_contains "$stderr" "$1"
		assert_equal "$(cat app.jsa) $(find . -maxdepth 1 -name '*app*' | wc -l)" "old 1"
	}
	fails "the training run exited with 3" -o app.jsa -- -cp "$both" Foo exit 3
	fails "needs a training run" --dynamic --no-run -o app.jsa -- -cp "$both" Foo
	fails "exclude each other" --static --aot -o app.jsa -- -cp "$both" Foo
	fails "give one of -o" -- -cp "$both" Foo
	fails "leave -Xshare:on out" -o app.jsa -- -Xshare:on -cp "$both" Foo
	fails "comes before a jar" --dynamic -o app.jsa -- -cp "dir1:$both" Foo
	fails "a jar, which an archive is not to replace" -o dir1/Foo.jar -- -cp "$both" Foo
	fails "nowhere/app.jsa: cannot write" -o nowhere/app.jsa -- -cp "$both" Foo
	fails "--class-path lacks its value" -o app.jsa -- -cp
	expect 0 jvmdb cds classlist --any-status -o list -- -cp "$both" Foo exit 3 </dev/null
	grep -qx Bar list
}

# agrees_on_flags KIND: whatever java makes of an archive under other options, check says the same.
agrees_on_flags() {
	local option java check insist=(-Xshare:on -XX:SharedArchiveFile=app.jsa)
	[[ $1 != aot ]] || insist=(-XX:AOTMode=on -XX:AOTCache=app.jsa)
	jvmdb cds dump "--$1" --no-run -o app.jsa -- -cp "$both" Foo
	for option in -XX:+UseSerialGC -XX:+UseParallelGC -XX:+UseZGC -XX:MaxRAMPercentage=20 -Xmx{1,40}g \
		-XX:{+,-}UseCompressedOops -XX:{+,-}CompactStrings -XX:ObjectAlignmentInBytes={8,16} \
		-XX:+UnlockDiagnosticVMOptions --add-modules=java.sql --add-opens=java.base/java.lang=ALL-UNNAMED \
		--enable-preview -Xss2m; do
		"$jdk/bin/java" "$option" -version &>/dev/null || continue
		java=0 check=0
		"$jdk/bin/java" "${insist[@]}" "$option" -cp "$both" Foo &>/dev/null || java=$?
		jvmdb cds check --plain app.jsa -- "$option" -cp "$both" Foo || check=$?
		assert_equal "$option $check" "$option $java"
	done
}

# bats test_tags=slow,long
@test "check --plain agrees with java about options" {
	agrees_on_flags static
	on_other_releases 11 agrees_on_flags static
}

# bats test_tags=slow,long
@test "and about those of an AOT cache" {
	on_other_releases 25 agrees_on_flags aot
}

@test "check names a jar outside the tree that is shipped" {
	pack app/Foo.jar one "Main-Class: Foo\nClass-Path: $PWD/dir2/Bar.jar" Foo.class
	expect 0 jvmdb cds dump --no-run -o app/app.jsa -- -jar app/Foo.jar
	expect 0 jvmdb cds check --plain app/app.jsa -- -jar app/Foo.jar
	assert_contains "$stderr" "$PWD/dir2/Bar.jar, which is outside $PWD/app"
	expect 1 jvmdb cds check --tree app app/app.jsa -- -jar app/Foo.jar
	assert_contains "$stderr" "$PWD/dir2/Bar.jar, which is outside $PWD/app"
	expect 0 jvmdb cds check --tree . app/app.jsa -- -jar app/Foo.jar
	assert_equal "$stderr" ""
}

@test "a record of version 1 serves check, info and rebind, by its jars' directories" {
	need_command sqlite3
	expect 0 jvmdb cds dump --no-run -o app.jsa -- -cp "$both" Foo
	cp dir1/Foo.jar dir2/Bar.jar .
	LC_ALL=C sed -i s/one/two/ Bar.jar
	refused "the same size, but another digest" -cp Foo.jar:Bar.jar Foo

	cp dir2/Bar.jar .
	sqlite3 app.jsa.jvmdb 'DROP TABLE content; PRAGMA user_version = 1'
	"$JVMDB_BUILD/tests/programs/reseal" app.jsa.jvmdb
	assert_contains "$(jvmdb cds info app.jsa)" Bar.jar
	expect 0 jvmdb cds rebind app.jsa -cp Foo.jar:Bar.jar
	expect 0 jvmdb cds check --plain app.jsa -- -cp Foo.jar:Bar.jar Foo
	swap Bar.jar Bar.class
	refused "the same size, but another digest" -cp Foo.jar:Bar.jar Foo
}

@test "the fields of a layout that is in no table are found in the file" {
	[[ -n ${JVMDB_TEST_INTERIM_JDK:-} ]] || missing "a JDK 22, 23 or 24 in JVMDB_TEST_INTERIM_JDK"
	for kind in static dynamic; do
		enter "$kind" "$(jdk_version "$JVMDB_TEST_INTERIM_JDK")" "$JVMDB_TEST_INTERIM_JDK"
		dumps_and_rebinds "$kind"
	done
}

@test "a class list with no known class is refused, and one with none of the jars' is told of" {
	printf 'Fo\njava/lang/Objekt\n' >list
	expect 2 jvmdb cds dump --class-list list -o app.jsa -- -cp "$both"
	assert_contains "$stderr" "list: names no class of these jars or of the JDK"
	[[ ! -e app.jsa ]]
	echo java/lang/Object >>list
	expect 0 jvmdb cds dump --class-list list -o app.jsa -- -cp "$both"
	assert_contains "$stderr" "list: names no class of these jars, so only"
}

keeps_code_sources() {
	local way
	mkdir moved
	for way in --no-run --any-status; do
		expect 0 jvmdb cds dump --aot "$way" -o app.aot -- -cp "$both" Foo
		assert_equal "$(jvmdb cds info --json app.aot | jq -r .kind)" aot
		with_archive app.aot -cp "$both" Foo
		assert_shared Foo Bar
		assert_contains "$output" "Bar file:$PWD/dir2/Bar.jar"
		cp dir1/Foo.jar dir2/Bar.jar moved
		if ((version > 25)); then
			expect 1 jvmdb cds check app.aot -- -cp moved/Foo.jar:moved/Bar.jar
			expect 2 jvmdb cds rebind app.aot -cp moved/Foo.jar:moved/Bar.jar
			assert_contains "$stderr" "keeps the places of jars"
			continue
		fi
		jvmdb cds rebind app.aot -cp moved/Foo.jar:moved/Bar.jar
		with_archive app.aot -cp moved/Foo.jar:moved/Bar.jar Foo
		assert_contains "$output" "Bar file:$PWD/moved/Bar.jar"
	done
}

# bats test_tags=slow
@test "an AOT cache gives each class its own jar as its CodeSource, or is not rebound" {
	if ((version >= 25)); then
		keeps_code_sources
	else
		on_other_releases 25 keeps_code_sources
	fi
}
