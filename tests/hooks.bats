#!/usr/bin/env bats
# The hooks, with the real dpkg, rpm and pacman in a throw-away system.
# bats file_tags=slow

load helpers
load libraries
load roots
load managers

setup() {
	need_command dpkg-deb rpmbuild pacman
	cd "$BATS_TEST_TMPDIR" || return
	# shellcheck disable=SC2034
	manager=${BATS_TEST_DESCRIPTION%%:*} jdk=/usr/lib/jvm/small
	start_system
	prepare_manager
	for version in 1 2; do
		copy_product "jvmdb-$version"
		pack jvmdb "$version"
	done
}

teardown() {
	stop_system
}

# pack_file NAME VERSION PATH MAKER ARG...: a package of one file, which MAKER makes.
pack_file() {
	mkdir -p "$1-$2${3%/*}"
	"$4" "$1-$2$3" "${@:5}"
	pack "$1" "$2"
}

quietly() {
	"$@"
	assert_lacks "$output" 'jvmdb: '
}

finds() {
	local found status=0 expected=0
	[[ -n $1 ]] || expected='[12]' # no class, or no database
	found=$(in_system jvmdb find 'p.*' 2>/dev/null) || status=$?
	[[ $status =~ ^$expected$ ]] || fail "find exited with $status"
	assert_equal "$(cut -f1 <<<"$found" | paste -sd ' ')" "$1"
}

# find_in 'DIRECTORY...' TEST...: find, in those of the system's directories that exist.
find_in() {
	# shellcheck disable=SC2016
	in_system sh -ec 'tops=$1; shift; for top in $tops; do [ ! -e "$top" ] || find "$top" "$@"; done' sh "$@"
}

nothing_is_left() {
	assert_silent find_in "$(echo /usr/share/{java,jvmdb,plugins} /usr/lib/j{ni,vm} /var/{cache,lib}/jvmdb)" \
		\( -path '/var/*' -o -name '.*' -o -name classes.db -o -name 'jmod_resources*' \)
}

libraries() {
	pack_file early 1 /usr/share/java/early.jar make_jar p/Early.class
	pack_file lib 1 /usr/share/java/lib.jar make_jar p/One.class
	pack_file lib 2 /usr/share/java/lib.jar make_jar p/Two.class
	pack_file jni 1 /usr/lib/jni/libjni.so make_library Java_p_Native_f
	pack_file jni 2 /usr/lib/jni/libjni.so make_library Java_p_Newer_f
	pack_file bad 1 /usr/share/java/bad.jar touch
	mkdir -p host-1/usr/share/jvmdb/conf.d
	printf '[classdb]\ndirectory = /usr/share/plugins/lib\n' >host-1/usr/share/jvmdb/conf.d/host.conf
	pack_file host 1 /usr/share/plugins/lib/own.jar make_jar p/Private.class

	quietly install_packages early-1
	quietly install_packages jvmdb-1 lib-1
	finds 'p.Early p.One'
	quietly install_packages jni-1 host-1
	finds 'p.Early p.Native p.One p.Private'
	quietly install_packages jvmdb-2 lib-2
	quietly install_packages jni-2
	finds 'p.Early p.Newer p.Private p.Two'
	quietly purge_packages jni
	quietly purge_packages host
	finds 'p.Early p.Two'
	in_system test ! -e /usr/share/plugins/lib

	install_packages bad-1
	assert_contains "$output" "bad.jar: the file is empty"
	quietly purge_packages bad lib
	finds p.Early

	in_system sh -c 'rm /usr/share/java/classes.db &&
		mount --bind -o ro /usr/share/java /usr/share/java'
	install_packages jni-1
	assert_contains "$output" "Read-only file system"
	finds p.Native
	in_system umount /usr/share/java

	quietly purge_packages jvmdb
	nothing_is_left
}

@test "dpkg: jars and JNI libraries before, with and after jvmdb" {
	libraries
}

@test "rpm: jars and JNI libraries before, with and after jvmdb" {
	libraries
}

@test "pacman: jars and JNI libraries before, with and after jvmdb" {
	libraries
}

pack_application() {
	compile_java "classes$1" "Main=class Main { public static void main(String[] a) { System.out.println($1); } }"
	mkdir -p "app-$1"/usr/share/{java,jvmdb/conf.d}
	zip -qj "app-$1/usr/share/java/app.jar" "classes$1/Main.class"
	printf '%s\n' '[application app]' 'class-path = /usr/share/java/app.jar' "jdk = $jdk" \
		>"app-$1/usr/share/jvmdb/conf.d/app.conf"
	pack app "$1"
}

# shares VERSION: any user's run takes the class from the one archive that there is.
shares() {
	eventually in_system test ! -e /var/lib/jvmdb/.dumps.lock
	run -0 in_system setpriv --reuid=4242 --regid=4242 --clear-groups \
		jvmdb java --jdk "$jdk" -Xlog:class+load -cp /usr/share/java/app.jar Main
	assert_contains "$output" $'Main source: shared objects file'
	grep -qx "$1" <<<"$output"
	assert_equal "$(in_system find /var/cache/jvmdb -name '*.jsa' -user root | wc -l)" 1
}

jdk_and_application() {
	small_jdk "jdk-1$jdk"
	small_jdk "jdk-2$jdk" java.logging
	originals=$(cd "jdk-2$jdk/jmods" && md5sum ./*)
	for version in 1 2; do
		pack jdk "$version"
		pack_application "$version"
	done

	quietly install_packages jvmdb-1 app-1
	run -1 in_system jvmdb status
	assert_contains "$output" $'pending\tcds\tapp'
	quietly install_packages jdk-1
	in_system test -f "$jdk/lib/jmod_resources$([[ $manager != pacman ]] || echo .local)" -a -f "$jdk/jmods/java.base.jmod"
	shares 1
	quietly install_packages app-2
	shares 2

	in_system sh -c "mkdir /etc/jvmdb && printf '[jmods]\nstrip = $jdk\nwrap = $jdk\n' >/etc/jvmdb/jvmdb.conf"
	quietly install_packages jdk-2
	shares 2
	in_system test ! -e "$jdk/jmods"
	in_system "$jdk/bin/jlink" --add-modules java.logging --output /image
	assert_contains "$(in_system /image/bin/java --list-modules)" java.logging
	run -0 in_system jvmdb status

	quietly purge_packages jvmdb
	assert_equal "$(in_system sh -c "cd $jdk/jmods && md5sum ./*")" "$originals"
	assert_equal "$(in_system head -c 4 "$jdk/bin/jlink")" $'\x7fELF'
	nothing_is_left

	quietly install_packages jvmdb-1
	in_system test ! -e "$jdk/jmods"
	purge_packages app jdk
	assert_silent find_in "$jdk /var/cache/jvmdb" ! -type d ! -name CACHEDIR.TAG
}

@test "dpkg: a JDK and an application" {
	jdk_and_application
	in_system test ! -e "$jdk"
}

@test "rpm: a JDK and an application" {
	jdk_and_application
}

# bats test_tags=long
@test "pacman: a JDK and an application" {
	jdk_and_application
}

ships_its_own_record() {
	small_jdk "jdk-1$jdk"
	small_jdk "jdk-2$jdk" java.logging
	jvmdb jmods strip "jdk-2$jdk"
	jvmdb jmods wrap --root jdk-2 "jdk-2$jdk"
	record=$(md5sum <"jdk-2$jdk/lib/jmod_resources")
	pack jdk 1
	pack jdk 2
	in_system sh -c "mkdir /etc/jvmdb && printf '[jmods]\nwrap = $jdk\n' >/etc/jvmdb/jvmdb.conf"
	quietly install_packages jvmdb-1 jdk-1
	in_system jvmdb jmods verify "$jdk"
	in_system "$jdk/bin/jlink" --version
	quietly install_packages jdk-2
	expect 0 in_system find "$jdk" -name '*.local'
	assert_equal "$output" ""
	run -0 in_system jvmdb status

	quietly purge_packages jvmdb
	assert_equal "$(in_system cat "$jdk/lib/jmod_resources" | md5sum)" "$record"
	in_system test -f "$jdk/bin/.jlink.stock"
}

@test "dpkg: a JDK package brings a record and wrappers where the hook has left its own" {
	ships_its_own_record
}

@test "rpm: a JDK package brings a record and wrappers where the hook has left its own" {
	ships_its_own_record
}

@test "pacman: a JDK package brings a record and wrappers where the hook has left its own" {
	ships_its_own_record
}

@test "dpkg: without a chroot, the hook stays inside DPKG_ROOT" {
	pack_file lib 1 /usr/share/java/lib.jar make_jar p/One.class
	in_system dpkg --install jvmdb-1.dpkg
	mkdir -p other/var/lib/dpkg
	for package in jvmdb-1 lib-1; do
		quietly transact dpkg --root "$PWD/other" --force-script-chrootless --install "$package.dpkg"
	done
	jvmdb find --path other/usr/share/java p.One
	in_system test ! -e /var/lib/jvmdb
	quietly transact dpkg --root "$PWD/other" --force-script-chrootless --purge jvmdb
	assert_silent find other -name classes.db -o -name jvmdb
}

@test "dpkg: apk's scripts, called as apk calls them, never fail" {
	in_system dpkg --install jvmdb-1.dpkg
	in_system mkdir /usr/share/java
	make_jar lib.jar p/One.class
	in_system cp lib.jar /usr/share/java
	cp "$recipes"/apk/* .
	quietly transact ./jvmdb.trigger /usr/share/java
	finds p.One
	quietly transact ./jvmdb.pre-deinstall 1
	in_system test ! -e /usr/share/java/classes.db
	in_system sh -c 'mkdir /etc/jvmdb && echo junk >/etc/jvmdb/jvmdb.conf'
	transact ./jvmdb.trigger /usr/share/java
	assert_contains "$output" jvmdb.conf:1
}

is_enabled() {
	run -0 in_system JVMDB_CDS_VERBOSE=1 "$jdk/bin/java" -version
	assert_equal "$(grep -c '^jvmdb: ' <<<"$output")" "$1"
}

enables() {
	for version in 1 2; do
		small_jdk "jdk-$version$jdk"
		rm -r "jdk-$version$jdk/jmods"
		echo "# version $version" >>"jdk-$version$jdk/lib/jvm.cfg"
		[[ $manager != dpkg ]] || (cd "jdk-$version" && find usr -type f -exec md5sum {} + >../sums &&
			install -D ../sums DEBIAN/md5sums)
		pack jdk "$version"
	done
	install -D -m 644 -t auto-1/usr/share/jvmdb/conf.d "$BATS_TEST_DIRNAME/../share/auto.conf"
	pack auto 1

	quietly install_packages jvmdb-1 jdk-1
	is_enabled 0
	quietly install_packages auto-1
	is_enabled 1
	quietly install_packages jvmdb-2 jdk-2
	is_enabled 1
	run -0 in_system jvmdb status
	assert_contains "$output" $'current\tcds\t'"$jdk"$'\tenabled'
	[[ $manager != dpkg ]] || assert_silent in_system dpkg --verify jdk

	quietly purge_packages auto
	is_enabled 0
	assert_equal "$(in_system tail -n 1 "$jdk/lib/jvm.cfg")" "# version 2"
	in_system test ! -e "$jdk/lib/jvmdb"

	in_system jvmdb cds enable "$jdk"
	in_system jvmdb refresh
	is_enabled 1
	quietly purge_packages jvmdb
	is_enabled 0
	nothing_is_left

	quietly install_packages jvmdb-1 auto-1
	purge_packages jdk
	in_system test ! -e "$jdk"
}

@test "dpkg: jvmdb-auto enables a JDK, follows its upgrade, and comes off" {
	enables
	assert_lacks "$(in_system dpkg-divert --list)" "$jdk"
}

@test "rpm: jvmdb-auto enables a JDK, follows its upgrade, and comes off" {
	enables
}
