#!/usr/bin/env bats
# Who gets archives, where, and what the cache must not hold.

load helpers
load cds
load roots

teardown() {
	jvmdb cds wait 2>/dev/null || :
	stop_system
}

# Starts a system with this jvmdb and a user called ann, who has a group of her own.
start_with_user() {
	start_system whole
	copy_product system-files
	in_system cp -a system-files/usr /
	in_system useradd --create-home --user-group ann
	in_system mkdir -p /etc/jvmdb/conf.d
}

as_ann() {
	in_system setpriv --reuid=ann --regid=ann --init-groups env HOME=/home/ann "JAVA_HOME=$jdk" JVMDB_CDS_VERBOSE=1 "$@"
}

# ann_is_told TEXT: by both commands.
ann_is_told() {
	run as_ann jvmdb cds list
	assert_contains "$output" $'-\tdeclined\t0\t-\t'"$1"
	run as_ann jvmdb status
	assert_contains "$output" $'skipped\tcds\tthis user\t'"$1"
}

ann_has_an_archive() {
	expect 0 as_ann jvmdb java -cp "$both" Foo
	assert_contains "$stderr" "using /home/ann/.cache/jvmdb/"
}

# bats test_tags=slow
@test "a user with umask 002 gets archives for as long as nobody else is in her group" {
	start_with_user
	as_ann sh -c 'umask 002 && chmod 775 ~ && mkdir -p ~/.cache/other && jvmdb java "$@" && jvmdb cds wait' - -cp "$both" Foo
	ann_has_an_archive
	assert_lacks "$(as_ann jvmdb status)" "this user"

	for other in 'useradd -G ann bob' 'useradd -N -g ann bob'; do
		# shellcheck disable=SC2086
		in_system $other
		expect 0 as_ann jvmdb java -cp "$both" Foo
		assert_lacks "$stderr" using
		ann_is_told "no archive is made: /home/ann/.cache: others can write it"
		in_system userdel bob
	done
}

configure() {
	printf '%s\r\n' '[cds]' "$@" | in_system tee /etc/jvmdb/conf.d/local.conf >/dev/null
}

# bats test_tags=slow
@test "a user or a group that the configuration names and the system lacks is told of" {
	start_with_user
	configure 'exclude-user = ann anne @ann @wheeel 4242 x*' 'user = nobdy'
	run in_system jvmdb status
	assert_equal "$(grep $'^skipped\tconfig' <<<"$output" | cut -f 4)" "exclude-user = anne names no user
exclude-user = @wheeel names no group
user = nobdy names no user"
}

# bats test_tags=slow
@test "the configuration leaves out users, groups and programs, and says so" {
	start_with_user
	as_ann jvmdb java -cp "$both" Foo
	as_ann jvmdb cds wait
	for user in 'an?' @ann "$(in_system id -u ann)"; do
		configure "exclude-user = backup,  www-data $user"
		expect 0 as_ann jvmdb java -cp "$both" Foo
		assert_equal "$stderr" "jvmdb: no archive: the configuration has exclude-user = $user"
		ann_is_told "no archive is used: the configuration has exclude-user = $user"
	done

	pack 'my app/tool-1.2.jar' one "Main-Class: Foo\nClass-Path: ../dir2/Bar.jar" Foo.class
	for program in tool 'F*' 'tool-*.jar' "$PWD/my app/*"; do
		configure "exclude-program = other $program, /other/x.jar"
		expect 0 as_ann jvmdb java -jar 'my app/tool-1.2.jar'
		assert_contains "$(as_ann jvmdb cds list)" "tool: no archive: the configuration has exclude-program = $program"
	done
	ann_has_an_archive

	in_system chmod 600 /etc/jvmdb/conf.d/local.conf
	ann_is_told "no archive is used: /etc/jvmdb/conf.d/local.conf: Permission denied"
	run in_system jvmdb status
	assert_contains "$output" $'other users\tthey cannot read /etc/jvmdb/conf.d/local.conf'

	in_system chmod 644 /etc/jvmdb/conf.d/local.conf
	configure 'exclude-users = ann'
	ann_is_told "no archive is used: /etc/jvmdb/conf.d/local.conf:2: [cds] has no key 'exclude-users'"
}

# told TEXT COMMAND...: `cds list` says that, when it is run under the command.
told() {
	expect 0 "${@:2}" jvmdb cds list --json
	assert_contains "$(jq -r '.[] | select(.file == "-") | .cause' <<<"$output")" "$1"
}

@test "cds list says why the caller gets nothing, and makes no cache to find out" {
	assert_silent jvmdb cds list
	told "no archive is used: JVMDB_CDS is off" env JVMDB_CDS=off
	told "no archive is used: 'ulimit -n' is below" prlimit --nofile=500
	told "no archive is made: there is no cache without a HOME" env -u XDG_CACHE_HOME HOME=/nonexistent
	told "no archive is made: JVMDB_CDS_LIMIT" env JVMDB_CDS_LIMIT=0
	mkdir -m 777 open
	told "no archive is made: $PWD/open: others can write it" env "XDG_CACHE_HOME=$PWD/open/cache"
	[[ ! -e cache && ! -e open/cache ]]
}

@test "a service gets its archives in its CACHE_DIRECTORY, which backups pass over" {
	mkdir service
	export CACHE_DIRECTORY=$PWD/service:$PWD/second
	prepare -cp "$both" Foo
	launch -cp "$both" Foo
	assert_shared Foo
	[[ ! -e cache ]]
	assert_equal "$(tar -c --exclude-caches service | tar -t | xargs)" "service/ service/jvmdb/ service/jvmdb/CACHEDIR.TAG"
}

@test "no value of an option or a variable reaches the cache, but for those that a dump needs" {
	pack agent.jar one 'Premain-Class: Agent' Agent.class
	export TOKEN=hunter2
	for option in -javaagent:agent.jar=key=hunter2 -agentlib:hunter2 -XX:Secret=hunter2 -Xbootclasspath/a:hunter2 \
		-XX:VMOptionsFile=hunter2 -XX:SharedArchiveFile=hunter2 -Djava.security.manager=hunter2; do
		run jvmdb java "$option" -cp "$both" Foo hunter2
		assert_contains "$(jvmdb cds list)" declined
		run -1 grep -r hunter2 cache
	done
	for mode in static dynamic; do
		JVMDB_CDS=$mode JAVA_TOOL_OPTIONS=-Dkey=hunter2 prlimit --nproc=250 jvmdb java -XX:OnError=hunter2 -cp "$both" Foo hunter2
		await_helpers
		assert_contains "$(jvmdb cds list)" pending
		run -1 grep -r hunter2 cache
		jvmdb cds wait
		kind_is "$mode"
		run -1 grep -r hunter2 cache
		jvmdb cds clean
	done
}

@test "nothing is dumped into the system's cache from a jar that another user can write or swap" {
	((EUID == 0)) || missing "root, to give files away"
	mkdir -m 777 open
	ln -s ../dir2/Bar.jar open/Bar.jar
	expect 2 jvmdb cds dump --system --no-run -- -cp dir1/Foo.jar:open/Bar.jar Foo
	assert_contains "$stderr" "$PWD/open/Bar.jar: another user can change it or the way there, so its classes must not go"
	for file in dir2/Bar.jar dir2; do
		chown 65534 "$file"
		expect 2 jvmdb cds dump --system --no-run -- -cp "$both" Foo
		assert_contains "$stderr" "$PWD/dir2/Bar.jar: another user can change it"
		chown 0 "$file"
	done
	assert_silent cache_files system
}

# bats test_tags=slow
@test "nor does refresh do that for an application that is declared" {
	start_with_user
	in_system install -o ann -m 644 dir1/Foo.jar /opt/Foo.jar
	configure '[application foo]' 'jar = /opt/Foo.jar' "jdk = $jdk" '[jmods]' 'record = no' '[classdb]' 'directory ='
	expect 0 in_system jvmdb refresh
	assert_contains "$(in_system jvmdb status)" $'skipped\tcds\tfoo\t/opt/Foo.jar: another user can change it'
	in_system test ! -e /var/cache/jvmdb
}
