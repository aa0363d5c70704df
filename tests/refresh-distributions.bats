#!/usr/bin/env bats
# refresh on the layouts and the package managers of other distributions, and what a user types.
# shellcheck disable=SC2154

load helpers
load libraries
load jmods
load roots
load refresh

found() {
	jvmdb find --root r "$@" | cut -f 3 | sed 's,.*/r/,/,; s,^r/,/,' | xargs
}

@test "the distribution's directories are indexed with their subdirectories, which rank last" {
	mkdir -p r/usr/{share,lib}/java/0
	make_jar r/usr/share/java/0/lib.jar p/A.class=other p/Deep.class p/Both.class
	make_jar r/usr/lib/java/both.jar p/Both.class
	mkdir r/opt/lib/below && make_jar r/opt/lib/below/c.jar p/C.class
	configure '[classdb]' 'directory = /opt/lib'
	refresh
	assert_equal "$(found p.Deep p.A p.Both)" '/usr/share/java/0/lib.jar /usr/share/java/a.jar /usr/lib/java/both.jar'
	expect 1 jvmdb find --root r p.C

	# Nor does make undo it.
	before=$(snapshot)
	jvmdb index r/usr/share/java
	refresh
	assert_equal "$(snapshot)" "$before"
	rm r/usr/share/java/0/lib.jar
	refresh
	expect 1 jvmdb find --root r p.Deep
}

@test "a subdirectory that is secret, or that others can change, stays out of the index" {
	for mode in 700 777; do
		mkdir -m "$mode" "r/usr/share/java/$mode"
		make_jar "r/usr/share/java/$mode/x.jar" p/Secret.class
	done
	refresh
	expect 1 jvmdb find --root r p.Secret
}

@test "a file that is reached through several links is one provider" {
	mkdir -p r/usr/share/java/{own,user} r/usr/lib/java/jna
	make_jar r/usr/share/java/own/own.jar p/Own.class
	make_jar r/usr/lib/java/jna/jna.jar p/Jna.class
	make_jar r/usr/lib/java/top.jar p/Top.class
	ln -s ../own/own.jar ../a.jar /usr/lib/java/jna/jna.jar r/usr/share/java/user
	ln -s ../../lib/java/top.jar r/usr/share/java
	refresh
	assert_equal "$(found --all p.Own p.A p.Jna p.Top)" \
		'/usr/share/java/own/own.jar /usr/share/java/a.jar /usr/lib/java/jna/jna.jar /usr/share/java/top.jar'
	ln -sf /usr/lib/java/top.jar r/usr/share/java
	refresh
	assert_equal "$(found --all p.Top)" /usr/share/java/top.jar
}

@test "[classdb] asks for --recursive and --nested, and takes back only what it asked for" {
	mkdir r/opt/lib/below && make_jar r/opt/lib/below/c.jar p/C.class
	make_jar in.jar p/In.class && zip -q r/opt/lib/app.war in.jar
	configure '[classdb]' 'recursive = /opt/lib/' 'nested = /opt/lib'
	refresh
	jvmdb index r/opt/lib
	assert_equal "$(found p.C p.In)" '/opt/lib/below/c.jar /opt/lib/app.war!/in.jar'

	jvmdb index --recursive r/opt/lib
	configure '[classdb]' 'directory = /opt/lib'
	refresh
	assert_equal "$(found p.C p.In)" /opt/lib/below/c.jar
}

@test "a path that leads to nothing is told of, by refresh and by status" {
	tiny_jdk r/opt/jdk
	while IFS='|' read -r section line said; do
		configure "[$section]" "$line"
		expect 0 jvmdb refresh --root r
		assert_equal "$stderr" "jvmdb: warning: /etc/jvmdb/jvmdb.conf: $line $said"
		assert_contains "$(jvmdb status --root r 2>&1)" $'skipped\tconfig\t/etc/jvmdb/jvmdb.conf\t'"$line $said"
	done <<-'END'
		classdb|directory = /opt/lob|names nothing
		classdb|directory = /opt/lib:/usr/share/java|names nothing; give each path a line of its own
		classdb|directory = /opt/lib /usr/share/java|names nothing; give each path a line of its own
		classdb|recursive = /opt/*|names nothing; this key takes no pattern
		jmods|jdk = /opt/jkd|names nothing
		jmods|strip = /opt/jdk|matches no JDK; one outside /usr/lib/jvm needs 'jdk =' too
		jmods|restore = /usr/lib/jvm/jdk-*|matches no JDK
		cds|enable = /opt/java-*|matches no JDK
		cds|enable = /opt|matches no JDK; name the directory that has lib/modules
		cds|enable = /opt/jdk/bin/jlink|matches no JDK; name the directory that has lib/modules
		jmods|jdk = /opt/lib|matches no JDK; name the directory that has lib/modules
		cds|exclude-program = /opt/jdk/release|names no jar; for a script, give the name that 'jvmdb cds list' shows
		application a|class-path = /opt/lib/c.jar|names nothing
		application a|class-path = /opt/lib/b.jar /usr/share/java/a.jar|names nothing; put a colon between two jars
	END

	configure '[classdb]' 'directory = /opt/lob' 'directory =' '[cds]' 'exclude-program = /opt/lib/b.jar'
	drop_in later.conf '[classdb]' 'directory = /opt/plugins' '[cds]' 'enable = /usr/lib64/jvm/*'
	refresh
}

@test "so are a drop-in that is not read, and a limit that lacks its unit" {
	touch r/etc/jvmdb/conf.d/{local.cfg,README,old.conf.dpkg-old,old.conf~}
	configure '[cds]' 'cache-limit = 500'
	expect 0 jvmdb refresh --root r
	assert_equal "$stderr" "jvmdb: warning: /etc/jvmdb/conf.d/local.cfg: it is not read, since its name does not end in .conf
jvmdb: warning: cache-limit: 500 bytes hold no archive; give a unit, as in 500M"
}

# A JDK as a package has it that was stripped when it was built.
stripped_jdk() {
	tiny_jdk "$jdk"
	jvmdb jmods strip "$jdk"
	drop_in jmods.conf '[jmods]' 'restore = /usr/lib/jvm/small'
}

@test "[jmods] restore keeps the jmods there, follows an update of one library, and takes them away" {
	stripped_jdk
	assert_contains "$(<"$jdk/jmods.README")" 'jvmdb jmods run'
	assert_contains "$(<"$jdk/jmods.README")" 'restore = '
	configure '[jmods]' 'strip = /usr/lib/jvm/*'
	refresh
	same_jmods "$jdk/jmods" "$tiny_jmods"
	before=$(snapshot)
	refresh
	assert_equal "$(snapshot)" "$before"

	tiny_jdk new
	mkdir -p lib && echo mended | tee lib/libtool.so >new/lib/libtool.so
	tail -c +5 new/jmods/tiny.tool.jmod >tool.zip
	zip -q tool.zip lib/libtool.so
	printf 'JM\1\0' | cat - tool.zip >new/jmods/tiny.tool.jmod
	jvmdb jmods strip new
	cp new/lib/{libtool.so,jmod_resources} "$jdk/lib"
	expect 0 jvmdb refresh --root r
	assert_equal "$(jmod_cat "$jdk/jmods/tiny.tool.jmod" lib/libtool.so)" mended

	configure
	rm r/usr/share/jvmdb/conf.d/jmods.conf
	refresh
	[[ ! -e $jdk/jmods && -f $jdk/lib/jmod_resources ]]
}

@test "restored jmods go with their JDK in one refresh, whoever restored them" {
	for by_hand in '' yes; do
		stripped_jdk
		find "$jdk" ! -type d -print0 >files
		if [[ $by_hand ]]; then
			jvmdb jmods restore "$jdk"
		else
			refresh
		fi
		xargs -0 rm r/usr/share/jvmdb/conf.d/jmods.conf <files
		find "$jdk" -depth -type d -empty -delete
		[[ -f $jdk/jmods/java.base.jmod ]]
		refresh
		[[ ! -e $jdk ]]
	done
}

@test "a JDK that refresh strips tells of it, until it has its jmods back" {
	tiny_jdk "$jdk"
	configure '[jmods]' 'strip = /usr/lib/jvm/*'
	refresh
	assert_contains "$(<"$jdk/jmods.README.local")" 'jvmdb jmods run'
	drop_in jmods.conf '[jmods]' 'restore = /usr/lib/jvm/*'
	refresh
	diff -r "$jdk/jmods" "$tiny_jmods"
	[[ ! -e $jdk/jmods.README.local ]]
}

# apk runs the triggers before it writes its database.
apk_add() {
	mkdir -p r/lib/apk/db
	: >r/lib/apk/db/installed
	(cd r && find "${jdk#r/}" ! -type d | sort) >files
	expect 0 jvmdb refresh --hook --root r
	{ echo P:openjdk && sed -E 's,(.*)/(.*),F:\1\nR:\2,' files; } >r/lib/apk/db/installed
}

assert_apk_del_leaves_nothing() {
	(cd r && xargs -d '\n' rm -f <../files && find "${jdk#r/}" -depth -type d -empty -delete)
	[[ ! -e $jdk ]]
	expect 0 jvmdb refresh --hook --root r
	assert_silent find r -name '*jmod_resources*'
}

@test "apk: the record is kept outside the JDK, and serves a strip" {
	tiny_jdk "$jdk"
	configure '[jmods]' 'strip = /usr/lib/jvm/*'
	apk_add
	[[ ! -e $jdk/jmods && -f r/var/lib/jvmdb/small.jmod_resources ]]
	jvmdb jmods restore -o out "$jdk"
	same_jmods out "$tiny_jmods"
	refresh --remove
	diff -r "$jdk/jmods" "$tiny_jmods"
	refresh
	assert_apk_del_leaves_nothing
}

# bats test_tags=slow
@test "apk: what would put files in a JDK is declined, and what is there already is taken out" {
	small_jdk "$jdk"
	(cd r && find "${jdk#r/}" ! -type d | sort) >own
	configure '[jmods]' 'strip = /usr/lib/jvm/*' 'wrap = /usr/lib/jvm/*' '[cds]' 'enable = /usr/lib/jvm/*'
	refresh
	[[ -f $jdk/lib/jmod_resources && -d $jdk/lib/jvmdb && ! -e $jdk/jmods ]]
	apk_add
	assert_equal "$(cd r && find "${jdk#r/}" ! -type d | sort)" "$(<own)"
	expect 0 jvmdb status --root r
	assert_contains "$output" $'skipped\tjmods\t/usr/lib/jvm/small\tit cannot be stripped and wrapped: apk'
	assert_contains "$output" $'skipped\tcds\t/usr/lib/jvm/small\tit cannot be enabled: apk'
	for command in 'jmods '{record,strip,restore,wrap} 'cds enable'; do
		# shellcheck disable=SC2086
		expect 2 jvmdb $command --root r "$jdk"
		assert_contains "$stderr" 'apk could not remove'
	done
	cp own files
	assert_apk_del_leaves_nothing
}

@test "apk: the only record of a JDK that it never had outlives a move of that JDK" {
	tiny_jdk "$jdk"
	mkdir -p r/lib/apk/db && : >r/lib/apk/db/installed
	configure '[jmods]' 'strip = /usr/lib/jvm/*'
	refresh
	mv "$jdk" away
	expect 0 jvmdb refresh --root r
	mv away "$jdk"
	jvmdb jmods restore -o out "$jdk"
	same_jmods out "$tiny_jmods"
}

# bats test_tags=slow
@test "a diversion names its package, and a local one is given that, even after a kill" {
	need_command dpkg-divert
	small_jdk "$jdk"
	rm -r "$jdk/jmods"
	mkdir -p r/var/lib/dpkg/{info,updates}
	touch r/var/lib/dpkg/{status,diversions}
	list=${jdk#r}/lib/jvm.cfg
	echo "$list" >r/var/lib/dpkg/info/jdk.list
	configure '[cds]' 'enable = /usr/lib/jvm/*'
	for damage in '' '3s/.*/:/' d; do
		sed -i "$damage" r/var/lib/dpkg/diversions
		refresh
		assert_equal "$(dpkg-divert --root r --listpackage "$list")" jvmdb
	done
	sed -i '3s/.*/:/' r/var/lib/dpkg/diversions
	refresh --remove
	assert_silent dpkg-divert --root r --list
}

# bats test_tags=slow
@test "OpenJ9 is left alone" {
	small_jdk "$jdk"
	mkdir "$jdk/lib/j9vm"
	before=$(find "$jdk" -printf '%p %s\n')
	configure '[jmods]' 'strip = /usr/lib/jvm/*' '[cds]' 'enable = /usr/lib/jvm/*'
	refresh
	assert_equal "$(find "$jdk" -printf '%p %s\n')" "$before"
	assert_equal "$(jvmdb status --root r | grep -c '^skipped.*OpenJ9')" 2

	rmdir "$jdk/lib/j9vm"
	echo 'JVM_VARIANT="Openj9"' >>"$jdk/release"
	export XDG_CACHE_HOME=$PWD/cache
	expect 0 env JVMDB_CDS_VERBOSE=1 jvmdb java --jdk "$jdk" -version
	assert_contains "$stderr" OpenJ9
	for command in 'cds dump -o a.jsa' 'image -o image'; do
		# shellcheck disable=SC2086
		expect 2 jvmdb $command --jdk "$jdk" -- -cp r/opt/lib/b.jar p.B
		assert_contains "$stderr" OpenJ9
	done
	expect 125 jvmdb jlink --jdk "$jdk" --native --add-modules java.base --output image
	assert_contains "$stderr" OpenJ9
}
