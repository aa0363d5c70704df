#!/usr/bin/env bats
# dpkg is killed at each step of a transaction, and refresh runs. No jmods may be lost, and a purge
# must still leave nothing. It tries one step in JVMDB_TRANSACTION_STRIDE, which 1 makes all.
# shellcheck disable=SC2154
# bats file_tags=slow

load helpers
load jmods
load debs

setup() {
	need_command dpkg-deb strace zip
	cd "$BATS_TEST_TMPDIR" || return
	for version in 1 2; do
		tiny_jdk "jre-$version/$home"
		# The second build has another VM, so neither's record is of any use to the other.
		mkdir -p lib/server
		seq "$version" 20000 >lib/server/libjvm.so
		rezip "jre-$version/$home/jmods/java.base.jmod" lib/server/libjvm.so
		seq "$version" 19000 >"jre-$version/$home/lib/server/libjvm.so"
		jmod_entries "jre-$version/$home/jmods" >"entries-$version"
		split_jdk "-$version"
		make_deb "jre-$version" -Znone
		depends="jre (= $version)" make_deb "jdk-$version" -Znone
		make_hooks_deb "$version"
	done
	mkdir -p root/etc/jvmdb
	printf '[jmods]\nstrip = /usr/lib/jvm/*\nwrap = /usr/lib/jvm/*\n' >root/etc/jvmdb/jvmdb.conf
}

die() {
	echo "killed at $point: $1"
	cat said
	exit 1
}

# Prints "FLAG STATE VERSION", as dpkg has it.
state_of() {
	dpkg-query --root="$PWD/root" -W -f '${db:Status-Eflag} ${db:Status-Status} ${Version}' "$1" 2>/dev/null || :
}

has_jmods() {
	rm -rf restored
	jvmdb jmods restore --root root --stored -o restored "root/$home" >>said 2>&1 &&
		[[ $(jmod_entries restored) == "$(<"entries-$1")" ]]
}

# As an administrator would: only what dpkg has not yet unpacked is installed again.
finish_installing() {
	local package left=()
	for package; do
		package=${package%.deb}
		[[ $(state_of "${package%-*}") =~ ^ok\ (unpacked|half-configured|installed|triggers-.*)\ ${package##*-}$ ]] ||
			left+=("$package.deb")
	done
	((${#left[@]} == 0)) || root_dpkg --unpack "${left[@]}"
	root_dpkg --configure -a
}

check_point() {
	local version
	# Once its prerm has run, jvmdb is as good as gone.
	if [[ $1 == --install || $(state_of jvmdb) =~ ^ok\ (installed|triggers) ]]; then
		jvmdb refresh --root root >>said 2>&1 || :
	fi
	for version in 1 2; do
		if [[ $(state_of jdk) == "ok installed $version" && $(state_of jre) == "ok installed $version" ]]; then
			has_jmods "$version" || die "the jmods of the installed JDK cannot be had"
		fi
	done

	if [[ $1 == --install ]]; then
		finish_installing "${@:2}" >>said 2>&1 || die "it cannot be finished"
	else
		root_dpkg --force-remove-reinstreq "$@" >>said 2>&1 || die "it cannot be finished"
	fi
	version=$(state_of jdk)
	[[ $version != 'ok installed '* ]] || has_jmods "${version##* }" || die "the jmods are lost"

	root_dpkg --purge "${purge_first[@]}" >>said 2>&1 || die "the purge failed"
	[[ $(state_of jdk) != 'ok installed '* ]] || has_jmods "${version##* }" || die "the purge lost the jmods"
	root_dpkg --configure -a >>said 2>&1 || die "the triggers failed"
	stray=$(find root -name '.j*' -o -name '..j*' -o -name 'jmod_resources*')
	[[ -z $stray ]] || die "the purge left $stray"
}

# sweep DPKG-ARGUMENT...
sweep() {
	mv root before
	# bats traces each command of a test, which takes longer than the commands do.
	(
		trap - DEBUG
		points=0
		for calls in rename,renameat,renameat2 unlink,unlinkat,rmdir; do
			for ((n = 1; ; n += ${JVMDB_TRANSACTION_STRIDE:-9}, points++)); do
				point="$calls $n"
				rm -rf root
				cp -a before root
				dpkg_prefix=(strace -qq -o trace -e "trace=$calls" -e "inject=$calls:signal=KILL:when=$n")
				{ root_dpkg "$@" >said 2>&1 || :; } 2>/dev/null
				# shellcheck disable=SC2034 # root_dpkg reads it.
				dpkg_prefix=()
				check_point "$@"
				grep -q 'killed by' trace || break
			done
		done
		echo "# $points points" >&3
		((points > 1))
	)
}

@test "installing a JDK" {
	root_dpkg --install jvmdb-1.deb
	purge_first=(jdk jre)
	sweep --install jre-1.deb jdk-1.deb
}

@test "upgrading a JDK, its jmods first" {
	root_dpkg --install jvmdb-1.deb jre-1.deb jdk-1.deb
	[[ ! -e root/$home/jmods ]]
	purge_first=(jdk)
	sweep --install jdk-2.deb jre-2.deb
}

@test "upgrading a JDK, its image first" {
	root_dpkg --install jvmdb-1.deb jre-1.deb jdk-1.deb
	purge_first=(jvmdb)
	sweep --install jre-2.deb jdk-2.deb
}

@test "removing a JDK's jmods" {
	root_dpkg --install jvmdb-1.deb jre-1.deb jdk-1.deb
	purge_first=(jdk)
	sweep --remove jdk
}

@test "purging a JDK" {
	root_dpkg --install jvmdb-1.deb jre-1.deb jdk-1.deb
	purge_first=(jdk jre)
	sweep --purge jdk jre
}

@test "installing jvmdb" {
	root_dpkg --install jre-1.deb jdk-1.deb
	purge_first=(jvmdb)
	sweep --install jvmdb-1.deb
}

@test "upgrading jvmdb" {
	root_dpkg --install jvmdb-1.deb jre-1.deb jdk-1.deb
	purge_first=(jvmdb)
	sweep --install jvmdb-2.deb
}

@test "removing jvmdb" {
	root_dpkg --install jvmdb-1.deb jre-1.deb jdk-1.deb
	purge_first=(jvmdb)
	sweep --remove jvmdb
}

@test "purging jvmdb" {
	root_dpkg --install jvmdb-1.deb jre-1.deb jdk-1.deb
	purge_first=(jvmdb)
	sweep --purge jvmdb
}
