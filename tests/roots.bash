# Throw-away systems, and small JDKs to install in them.
# shellcheck shell=bash

# small_jdk DIRECTORY [MODULE]: a JDK with jlink, javac and jmods. Another MODULE makes another build.
small_jdk() {
	local made=$BATS_SUITE_TMPDIR/small-jdk-${2:-} jdk
	if [[ ! -d $made ]]; then
		jdk=$(test_jdks | while read -r jdk; do [[ ! -d $jdk/jmods ]] || echo "$jdk"; done | head -n 1)
		[[ -n $jdk ]] || missing "a JDK with jmods"
		"$jdk/bin/jlink" -J-XX:TieredStopAtLevel=1 --add-modules "jdk.jlink${2:+,$2}" \
			--keep-packaged-modules "$made/jmods" --output "$made"
	fi
	mkdir -p "$(dirname "$1")"
	cp -a "$made" "$1"
}

# Starts a system for in_system: this one under an overlay in memory, less its jars and JDKs unless
# $1 is "whole". It shares only the tests' scratch directory.
start_system() {
	((EUID == 0)) || missing "root, for a throw-away system"
	need_command mount unshare nsenter
	system=$BATS_TEST_TMPDIR/system
	mkdir "$system"
	# shellcheck disable=SC2016
	unshare --mount --propagation private bash -ec '
		mount -t tmpfs none "$1" && cd "$1" && mkdir upper work root
		mount -t overlay -o lowerdir=/,upperdir=upper,workdir=work none root
		for shared in /dev /proc "$2"; do
			mkdir -p "root$shared" && mount --rbind "$shared" "root$shared"
		done
		[[ $3 == whole ]] || rm -rf root/usr/{share/java,lib/jvm,lib/jni,lib/*/jni}
		echo ready && exec sleep infinity' - "$system" "$BATS_RUN_TMPDIR" "${1:-}" \
		>"$system.ready" 3>&- &
	system_process=$!
	while [[ ! -s $system.ready ]]; do
		if ! kill -0 "$system_process" 2>/dev/null; then
			# There is nothing left for stop_system to kill.
			system_process=
			missing "mount namespaces and overlayfs"
		fi
		sleep 0.05
	done
	chmod a+x "$BATS_RUN_TMPDIR"
}

stop_system() {
	[[ -z ${system_process:-} ]] || kill "$system_process"
}

# Entering a mount namespace alone would leave a chroot that the tests are run in.
in_system() {
	nsenter --target "${system_process:?}" --mount --root --wd chroot "$system/root" \
		env -i --chdir "$PWD" PATH=/usr/sbin:/usr/bin HOME=/root DEBIAN_FRONTEND=noninteractive "$@"
}

# copy_product TREE: puts the programs and their data under TREE/usr.
copy_product() {
	mkdir -p "$1"/usr/share/jvmdb/conf.d
	cp -a "$JVMDB_PREFIX"/{bin,libexec} "$1/usr"
	cp -a "$JVMDB_PREFIX/share/jvmdb" "$1/usr/share"
}
