#!/usr/bin/env bats
# An enabled JDK. Each test enables a copy.

load helpers
load cds
load roots

tree_of() {
	(cd "$1" && find . -printf '%p %y %m %l\n' -type f -printf '%p %s %T@\n' | sort)
}

own_jdk() {
	stock=$jdk
	copied_jdk
}

enabled_jdk() {
	own_jdk
	jvmdb cds enable jdk
}

# started ARG...: the copy's own java, which must print just what the original's does.
started() {
	local plain
	expect 0 "$stock/bin/java" "$@"
	plain=$output$'\n--\n'$stderr
	logged jdk/bin/java -- "$@"
	assert_equal "$output"$'\n--\n'"$stderr" "$plain"
	jvmdb cds wait
}

comes_and_goes() {
	own_jdk
	before=$(tree_of jdk)
	jvmdb cds enable jdk
	jvmdb cds enable jdk

	started -cp "$both" Foo
	assert_equal "$(jvmdb cds list | cut -f 2,5,6)" $'seen\tit has been run only once\tFoo'
	started -cp "$both" Foo
	started -server -cp "$both" Foo -server
	assert_shared Foo
	logged jvmdb java -- -cp "$both" Foo
	assert_shared Foo
	JVMDB_CDS=off started -cp "$both" Foo
	assert_not_shared Foo
	JVMDB_CDS_VERBOSE=1 expect 0 jdk/bin/jar --version
	assert_contains "$stderr" "until the program is run again"
	assert_equal "$(jvmdb cds list | grep seen | cut -f 6)" jar

	jvmdb cds disable jdk
	jvmdb cds disable jdk
	assert_equal "$(tree_of jdk)" "$before"
}

@test "a program gets its archive once it is seen again, and disable leaves no trace" {
	comes_and_goes
}

# bats test_tags=slow
@test "and so it does on every JDK, those that link from their own image too" {
	on_other_jdks 11 comes_and_goes
}

@test "a run whose argfile is a pipe gets no archive, since it could not start over" {
	enabled_jdk
	echo "-cp $both" >options
	started @options Foo
	started @options Foo
	started @options Foo
	assert_shared Foo
	logged jdk/bin/java -- @/dev/fd/5 Foo 5< <(cat options)
	assert_not_shared Foo
	JDK_JAVA_OPTIONS='-Dx "@/dev/fd/5"' logged jdk/bin/java -- Foo 5< <(cat options)
	assert_not_shared Foo
}

@test "one-off JVMs cause no dump and no note, and those of a package's script not even a cache" {
	enabled_jdk
	DPKG_MAINTSCRIPT_PACKAGE=p started -cp "$both" Foo
	[[ ! -e cache ]]
	for fork in 1 2 3; do
		pack "fork$fork.jar" one "Main-Class: Foo\nClass-Path: dir1/Foo.jar dir2/Bar.jar" Plugin.class
		started -jar "fork$fork.jar"
		started -XX:+UseSignalChaining -jar "fork$fork.jar"
	done
	assert_equal "$(cache_files cache | sed 's/.*\.//')" seen
}

@test "it just runs with no home, a cache that cannot be written, bad settings or another's rights" {
	enabled_jdk
	for _ in 1 2; do
		XDG_CACHE_HOME='' HOME=/nonexistent started -cp "$both" Foo
		XDG_CACHE_HOME=/proc/none started -cp "$both" Foo
		JVMDB_CDS=sometimes started -cp "$both" Foo
	done
	((EUID == 0)) || missing "root, for a set-uid context"
	# The launcher would not find its own libraries there. The loader aborts if it has to drop TMPDIR.
	loader=$(readelf -l jdk/bin/java | sed -n 's/.*interpreter: \(.*\)]/\1/p')
	JVMDB_CDS_VERBOSE=1 expect 0 env -u TMPDIR setpriv --egid=4242 --clear-groups \
		"$loader" --library-path "$jdk/lib" "$jdk/bin/java" -cp "$both" Foo
	assert_equal "$stderr" ""
	[[ ! -e cache ]]
	JVMDB_CDS_LIMIT=much started -cp "$both" Foo
}

@test "java runs, and says nothing, with jvmdb damaged, of another version or gone" {
	mkdir copy
	cp -a "$JVMDB_PREFIX"/{bin,libexec} copy
	own_jdk
	copy/bin/jvmdb cds enable jdk
	truncate -s 30000 copy/bin/jvmdb
	started -cp "$both" Foo
	printf '#!/bin/sh\necho a library is missing >&2; exit 127\n' >copy/bin/jvmdb
	started -cp "$both" Foo
	printf '#!/bin/sh\nexec sleep 1000\n' >copy/bin/jvmdb
	JVMDB_CDS=off timeout 10 jdk/bin/java -cp "$both" Foo
	rm -r copy
	started -cp "$both" Foo
}

@test "a damaged library is not put into a JDK, and what is no JDK of its own is refused" {
	mkdir copy
	cp -a "$JVMDB_PREFIX"/{bin,libexec} copy
	own_jdk
	before=$(tree_of jdk)
	truncate -s -100 copy/libexec/jvmdb/forward/libjvmdb-forward.so
	expect 2 copy/bin/jvmdb cds enable jdk
	assert_contains "$stderr" "libjvmdb-forward.so: missing or damaged"

	wrapped_jdk <<<''
	expect 2 jvmdb cds enable wrapped
	assert_contains "$stderr" "its lib is a link"
	for verb in enable disable; do
		expect 2 jvmdb cds "$verb" dir1
		assert_contains "$stderr" "dir1: not a JDK"
	done
	assert_equal "$(tree_of jdk)" "$before"
	printf -- '-zero KNOWN\n-server KNOWN\n' >jdk/lib/jvm.cfg
	expect 2 jvmdb cds enable jdk
	assert_contains "$stderr" "the VM is -zero"
}

@test "a jvm.cfg that is a link stays one, and neither an upgrade's nor a person's changes are lost" {
	own_jdk
	mv jdk/lib/jvm.cfg conffile
	ln -s "$PWD/conffile" jdk/lib/jvm.cfg
	jvmdb cds enable jdk
	assert_lacks "$(<conffile)" jvmdb
	echo '-mine IGNORE' >>jdk/lib/jvm.cfg
	expect 0 jvmdb cds disable jdk
	assert_contains "$stderr" "is kept as lib/jvm.cfg.edited"
	assert_contains "$(<jdk/lib/jvm.cfg.edited)" -mine
	assert_equal "$(readlink jdk/lib/jvm.cfg)" "$PWD/conffile"

	jvmdb cds enable jdk
	echo '-server KNOWN' >jdk/lib/jvm.cfg
	jvmdb cds enable jdk
	jvmdb cds disable jdk
	assert_equal "$(<jdk/lib/jvm.cfg)" '-server KNOWN'
}

@test "it understands -Djava.ext.dirs, with archives off too" {
	[[ -z ${JVMDB_SANITIZED:-} ]] || skip "java does not load an agent that has a sanitizer"
	enabled_jdk
	jvmdb index dir2
	for mode in auto off; do
		JVMDB_CDS=$mode expect 0 jdk/bin/java -Djava.ext.dirs=dir2 -cp dir1/Foo.jar Foo
		assert_contains "$output" "Bar file:$PWD/dir2/Bar.jar"
	done
}

is_stock() {
	cmp "$1/lib/jvm.cfg" stock.cfg
	assert_silent find "$1"/{bin,lib}/ -name '*jvmdb*' -o -name '.jvm.cfg*' -o -path '*/bin/libjli.so'
}

# bats test_tags=slow
@test "it reaches no record, view or linked image" {
	small_jdk small
	cp small/lib/jvm.cfg stock.cfg
	jvmdb jmods record small
	mv small/lib/jmod_resources stock.record
	jvmdb cds enable small
	jvmdb jmods strip small
	cmp small/lib/jmod_resources stock.record

	for _ in new again; do
		jvmdb jmods view small view
		is_stock view
	done
	view/bin/jlink --add-modules java.base --output with-record
	is_stock with-record
	rm small/lib/jmod_resources
	jvmdb jlink --jdk small --add-modules java.base --output with-none
	is_stock with-none
}

# bats test_tags=slow
@test "the stock jlink of a JDK built with JEP 493 goes on working" {
	for home in $(test_jdks) ''; do
		[[ -d $home/jmods ]] || break
	done
	[[ -n $home ]] && "$home/bin/jlink" --help | grep -q 'run-time image enabled' ||
		skip "needs a JDK built with JEP 493"
	cp -a "$home" linkable
	cp linkable/lib/jvm.cfg stock.cfg
	jvmdb cds enable linkable
	JVMDB_CDS_VERBOSE=1 expect 0 linkable/bin/jlink --add-modules java.base --output image
	assert_contains "$stderr" "jvmdb: no archive is made until"
	is_stock image
}
