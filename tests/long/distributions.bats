#!/usr/bin/env bats
# The recipes of docs/jdk-packager.md and rpm's generator, under today's package managers. It runs in the
# root that tests/long/unstable makes.
# shellcheck disable=SC2154,SC2030,SC2031

shopt -s extglob

load ../helpers
load ../libraries
load ../linkage
load ../managers
load ../recipes
load ../roots
load splits

# Between them, these have a file in every part of every split.
modules=java.desktop,jdk.jconsole,jdk.hotspot.agent,jdk.compiler

# The JDK that each release is made of. The third is another build in the same directory.
jdk_of() {
	echo "/usr/lib/jvm/java-$(($1 < 3 ? 21 : 26))-openjdk-$(dpkg --print-architecture)"
}

# Makes the image that each JDK's own build would leave, what its jlink links, and jvmdb's packages.
setup_file() {
	[[ -n ${JVMDB_OPENJDK:-} ]] || return 0
	cd "$BATS_FILE_TMPDIR" || return
	for release in 2 3; do
		jdk=$(jdk_of "$release")
		"$jdk/bin/jlink" --module-path "$jdk/jmods" --add-modules ALL-MODULE-PATH --generate-cds-archive \
			--keep-packaged-modules "image-$release/jmods" --output "image-$release"
		"$jdk/bin/jlink" --add-modules "$modules" --output "linked-$release"
	done
	ln -s image-2 image-1
	ln -s linked-2 linked-1

	recipes=$source_top/share
	for manager in dpkg rpm pacman; do
		copy_product jvmdb-1
		install -D -t jvmdb-1/usr/bin "$recipes/debhelper/dh_jvmdb"
		install -D -t jvmdb-1/usr/lib/rpm "$recipes"/rpm/{brp-jvmdb,jvmdb.req}
		install -D -m 644 -t jvmdb-1/usr/lib/rpm/macros.d "$recipes/rpm/macros.jvmdb"
		install -D -m 644 -t jvmdb-1/usr/lib/rpm/fileattrs "$recipes/rpm/jvmdb.attr"
		pack jvmdb 1
	done
	# This stands for the base system. The triggers require a shell, and zypper insists on a C library.
	printf '%s\n' 'Name: shell' 'Version: 1' 'Release: 1' 'Summary: test' 'License: MIT' 'Provides: /bin/sh glibc' \
		%description %files >shell.spec
	HOME=$PWD rpmbuild --quiet -bb -D "_rpmdir $PWD" -D '_rpmfilename shell.rpm' shell.spec
}

setup() {
	[[ -n ${JVMDB_OPENJDK:-} ]] || skip "needs the root of tests/long/unstable"
	cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
	stop_system
}

# Starts a new system, which has no JDK and the database of $manager alone.
new_system() {
	stop_system
	rm -rf "$BATS_TEST_TMPDIR"/system{,.ready}
	start_system
	in_system rm -rf /var/lib/{dpkg,rpm,pacman}
	in_system mkdir -p /etc/jvmdb /etc/rpm /usr/share/java /usr/lib/jvm
	case $manager in
	# The packages are made here, and have no signature.
	dnf5 | zypper) in_system sh -c 'echo "%_pkgverify_level digest" >/etc/rpm/macros && rpmdb --initdb' ;;
	pacman) in_system sh -c 'mkdir /var/lib/pacman && pacman --database --check' ;;
	esac
}

# use LAYOUT MANAGER: makes a repository for each release, once.
use() {
	local release
	layout=$1 manager=$2 home=/usr/lib/jvm/java-openjdk repositories=$BATS_FILE_TMPDIR/$1
	[[ $layout != suse ]] || home=/usr/lib64/jvm/java-openjdk
	[[ ! -e $repositories/done ]] || return 0
	new_system
	in_system tar -xf "$BATS_FILE_TMPDIR/jvmdb-1.pacman" -C / usr
	rm -rf "$repositories"
	for release in 1 2 3; do
		mkdir -p "$repositories/$release"
		cd "$repositories/$release" || return
		"build_$layout" "$BATS_FILE_TMPDIR/image-$release/" "$release"
		rm -r parts
	done
	cd "$BATS_TEST_TMPDIR" || return
	touch "$repositories/done"
}

# from RELEASE install|sync|remove PACKAGE...: one transaction. sync moves all that is installed to that
# release, up or down. jvmdb must have nothing to say.
from() {
	local url=file://$repositories/$1 verb=$2
	local -A dnf5=([install]=install [sync]=distro-sync [remove]=remove)
	local -A zypper=([install]=install [sync]=dist-upgrade [remove]=remove)
	local -A pacman=([install]=-Syy [sync]=-Syyuu [remove]=-Rc)
	echo "$manager, release $*"
	case $manager in
	dnf5)
		transact dnf5 -y --releasever=1 --no-gpgchecks --setopt=clean_requirements_on_remove=0 \
			--repofrompath="release$1,$url" "${dnf5[$verb]}" "${@:3}"
		;;
	zypper)
		mkdir -p "repos.$1"
		printf '%s\n' "[release$1]" "baseurl=$url" gpgcheck=0 >"repos.$1/local.repo"
		transact zypper --non-interactive --reposd-dir "$PWD/repos.$1" "${zypper[$verb]}" "${@:3}"
		;;
	pacman)
		printf '%s\n' '[options]' 'Architecture = auto' 'SigLevel = Never' '[packages]' "Server = $url" >pacman.conf
		transact pacman --noconfirm --config pacman.conf "${pacman[$verb]}" "${@:3}"
		;;
	esac
	! grep -E '(^|>>> )jvmdb: ' <<<"$output"
}

# links_as IMAGE: the installed jlink makes the very image that the JDK's made before it was packaged.
links_as() {
	in_system "$home/bin/jlink" --add-modules "$modules" --output /linked
	in_system diff -r /linked "$1"
	in_system rm -r /linked
}

has_jmods_of() {
	in_system diff -r -x .jvmdb-stamp "$home/jmods" "$1/jmods"
}

files_are_as_packaged() {
	if [[ $manager == pacman ]]; then
		in_system pacman --config pacman.conf -Qkk "$@"
	else
		in_system rpm --verify "$@"
	fi
}

# check RELEASE PACKAGE: what a system that has PACKAGE of that release can do.
check() {
	assert_equal "$(in_system "$home/bin/java" -Xinternalversion)" "$("$(jdk_of "$1")/bin/java" -Xinternalversion)"
	[[ $2 == *@(devel|jmods|jdk-openjdk) ]] || return 0
	files_are_as_packaged "$2"
	if (($1 == 1)) && [[ $2 == *devel ]]; then
		run ! links_as "$BATS_FILE_TMPDIR/linked-$1/"
		return
	fi
	links_as "$BATS_FILE_TMPDIR/linked-$1/"
	if (($1 == 1)) || [[ $2 == *jmods || -n ${restored:-} ]]; then
		has_jmods_of "$BATS_FILE_TMPDIR/image-$1"
	else
		in_system test ! -e "$home/jmods" -a -s "$home/jmods.README"
	fi
}

leaves_no_trace() {
	from 3 remove "$@"
	in_system test ! -e "$home" || fail "$(in_system find "$home")"
}

# lives RUNTIME PACKAGE...: each PACKAGE goes from today's packaging to the recipe's, then to another build,
# and then away with the package RUNTIME.
lives() {
	local package release
	for package in "${@:2}"; do
		new_system
		from 1 install "$package"
		check 1 "$package"
		for release in 2 3; do
			from "$release" sync
			check "$release" "$package"
		done
		[[ $package == *@(devel|jmods|jdk-openjdk) ]] || in_system test ! -e /usr/bin/jvmdb
		leaves_no_trace "$1"
	done
}

# jmods_come_and_go RUNTIME JDK JMODS
jmods_come_and_go() {
	new_system
	from 2 install "$2"
	check 2 "$2"
	from 2 install "$3"
	check 2 "$3"
	from 2 remove "$3"
	check 2 "$2"
	from 2 install "$3"
	leaves_no_trace "$1" jvmdb
}

# lives_with_settings RUNTIME PACKAGE...
lives_with_settings() {
	local package release restored=yes
	for package in "${@:2}"; do
		new_system
		printf '%s\n' '[cds]' "enable = ${home%/*}/*" '[jmods]' "restore = ${home%/*}/*" |
			in_system tee /etc/jvmdb/jvmdb.conf
		from 2 install jvmdb "$package"
		for release in 2 3; do
			((release == 2)) || from "$release" sync
			in_system test -d "$home/lib/jvmdb"
			check "$release" "$package"
		done
		leaves_no_trace "$1"
	done
}

# takes_over RUNTIME JDK [JMODS]: the package's record and wrappers replace those that refresh had made,
# and stay when the administrator no longer asks for any.
takes_over() {
	new_system
	printf '%s\n' '[jmods]' {strip,wrap}" = $home" | in_system tee /etc/jvmdb/jvmdb.conf
	from 1 install jvmdb "${@:2}"
	in_system test ! -e "$home/jmods/java.base.jmod"
	from 2 sync
	(($# < 3)) || from 2 remove "$3"
	in_system rm /etc/jvmdb/jvmdb.conf
	in_system jvmdb refresh
	check 2 "$2"
	leaves_no_trace "$1"
}

# goes_back JMODS: the real jmods of the older package must outlive the drop-in that they replace.
goes_back() {
	new_system
	from 2 install "$1"
	from 1 sync
	check 1 "$1"
}

@test "RHEL under dnf5: each subset is installed, upgraded and removed" {
	use rhel dnf5
	lives openjdk-headless openjdk{-headless,,-devel,-jmods}
}

@test "RHEL under dnf5: -jmods comes and goes, and can be downgraded to the real jmods" {
	use rhel dnf5
	jmods_come_and_go openjdk-{headless,devel,jmods}
	goes_back openjdk-jmods
}

@test "RHEL under dnf5: an enabled JDK whose jmods are restored leaves no trace" {
	use rhel dnf5
	lives_with_settings openjdk-headless openjdk-{headless,devel}
}

@test "RHEL under dnf5: the packages take over from an administrator who had the JDK stripped" {
	use rhel dnf5
	takes_over openjdk-{headless,devel,jmods}
}

@test "openSUSE under zypper: each subset is installed, upgraded and removed" {
	use suse zypper
	lives openjdk-headless openjdk{-headless,,-devel,-jmods}
}

@test "openSUSE under zypper: -jmods comes and goes, and can be downgraded to the real jmods" {
	use suse zypper
	jmods_come_and_go openjdk-{headless,devel,jmods}
	goes_back openjdk-jmods
}

@test "openSUSE under zypper: an enabled JDK whose jmods are restored leaves no trace" {
	use suse zypper
	lives_with_settings openjdk-headless openjdk-{headless,devel}
}

@test "Arch under pacman: each subset is installed, upgraded and removed" {
	use arch pacman
	lives jre-openjdk-headless jre-openjdk{-headless,} jdk-openjdk
}

@test "Arch under pacman: -jmods comes and goes" {
	use arch pacman
	jmods_come_and_go jre-openjdk-headless jdk-openjdk{,-jmods}
}

@test "Arch under pacman: an enabled JDK whose jmods are restored leaves no trace" {
	use arch pacman
	lives_with_settings jre-openjdk-headless jre-openjdk-headless jdk-openjdk
}

@test "Arch under pacman: the packages take over from an administrator who had the JDK stripped" {
	use arch pacman
	takes_over jre-openjdk-headless jdk-openjdk
}

@test "Alpine's trees link without -jmods, and with it" {
	use alpine none
	for release in 2 3; do
		new_system
		in_system tar -xf "$BATS_FILE_TMPDIR/jvmdb-1.pacman" -C / usr
		in_system cp -a "$repositories/$release"/openjdk-{jre-headless,jre,jdk}/usr /
		in_system test ! -e "$home/jmods"
		links_as "$BATS_FILE_TMPDIR/linked-$release"
		in_system cp -a "$repositories/$release/openjdk-jmods/usr" /
		has_jmods_of "$BATS_FILE_TMPDIR/image-$release"
		links_as "$BATS_FILE_TMPDIR/linked-$release"
	done
}

@test "Debian's own rules package its JDK with no jmods, and the result upgrades it and links" {
	home=$(jdk_of 3)
	start_system whole
	in_system dpkg --install "$BATS_FILE_TMPDIR/jvmdb-1.dpkg"
	mkdir source && cd source
	tar -xf "$JVMDB_OPENJDK"/*.debian.tar.*
	for package in "$JVMDB_OPENJDK"/*.deb; do
		dpkg-deb --extract "$package" "debian/$(dpkg-deb --field "$package" Package)"
	done
	# The other packages are large and have no part in a link, so they stay empty.
	dh_listpackages | xargs -I @ mkdir -p debian/@
	# binary-arch installs these again.
	rm -r debian/*-jre-headless/usr/share/doc/*/*
	sh -ec "$(walk_through jdk-packager Debian)"
	# The trees stand for the targets build and install.
	in_system DEB_BUILD_OPTIONS=nocheck DPKG_DEB_COMPRESSOR_TYPE=none \
		make -f debian/rules -o build -o install packaging-files binary-arch
	cd ..
	assert_contains "$(dpkg-deb --field ./*-jdk-headless_*.deb Depends)" jvmdb
	assert_lacks "$(dpkg-deb --field ./*-jre-headless_*.deb Depends)" jvmdb
	assert_lacks "$(dpkg-deb --contents ./*-jdk-headless_*.deb)" .jmod
	echo "# -jdk-headless: $(dpkg-deb --field "$JVMDB_OPENJDK"/*-jdk-headless_*.deb Installed-Size) kB installed," \
		"and now $(dpkg-deb --field ./*-jdk-headless_*.deb Installed-Size)" >&3

	transact dpkg --install ./*-{jre,jdk}{,-headless}_*.deb
	in_system test ! -e "$home/jmods" -a -s "$home/jmods.README"
	assert_silent in_system dpkg --verify openjdk-26-{jre,jdk}{,-headless}
	links_as "$BATS_FILE_TMPDIR/linked-3"
	transact dpkg --purge openjdk-26-{jre,jdk}
	links_as "$BATS_FILE_TMPDIR/linked-3"
	mkdir empty
	in_system "$home/bin/jpackage" --type app-image --dest /packaged --name jar --module-path empty \
		--module jdk.jartool/sun.tools.jar.Main
	assert_contains "$(in_system /packaged/jar/bin/jar --version)" 'jar 26'

	walk_through jdk-packager Debian 2 |
		install -D -m 644 /dev/stdin openjdk-26-jmods-1/usr/share/jvmdb/conf.d/openjdk-26-jmods.conf
	manager=dpkg pack openjdk-26-jmods 1
	transact dpkg --install openjdk-26-jmods-1.dpkg
	has_jmods_of "$BATS_FILE_TMPDIR/image-3"
	transact dpkg --purge openjdk-26-{jmods,jdk-headless,jre-headless}
	in_system test ! -e "$home"
}

@test "dnf5 resolves what the generator asks for under rpm 6, which fails the build when it cannot tell" {
	manager=dnf5 repositories=$PWD
	new_system
	jars_that_depend rpm
	in_system rpm --install "$BATS_FILE_TMPDIR"/{jvmdb-1,shell}.rpm {libbase-java,libmore-java,stray}-1.rpm
	check_generated_requirements
	mv built 1
	cp libbase-java-1.rpm java-headless-11.rpm 1
	createrepo_c --quiet 1
	check_generator_failures

	new_system
	from 1 install app
	assert_equal "$(in_system rpm -qa --qf '%{NAME}\n' | sort | xargs)" 'app app-lib app-odd java-headless libbase-java'
}
