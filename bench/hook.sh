# The hook on Debian 13's JDK 25, whose jmods hold 763 MB of debug information, against dpkg itself.
# shellcheck shell=bash
source "$(dirname "$0")/lib.sh"

((EUID == 0)) || { echo "  skipped: it needs root, for a Debian 13 to install in" && exit; }
root=$JVMDB_BENCH/trixie package=openjdk-25-jdk-headless
jdk=$root/usr/lib/jvm/java-25-openjdk-$(dpkg --print-architecture)
inside="unshare --mount-proc=$root/proc chroot $root"

if [[ ! -f $root/jdk.deb ]]; then
	rm -rf --one-file-system "$root"
	# The later build in trixie-security has no debug information.
	# shellcheck disable=SC2016
	unshare --mount mmdebstrap --quiet --variant=apt --include=openjdk-25-jre-headless \
		--customize-hook='chroot "$1" sh -c "apt-get download -qq '$package' && mv openjdk-*.deb jdk.deb"' \
		trixie "$root" "deb http://deb.debian.org/debian trixie main" >"$JVMDB_BENCH/trixie.log" 2>&1
fi
echo "  $package, $(($(stat -c %s "$root/jdk.deb") / 1000000)) MB; wall seconds"

read -r dpkg hook < <(seconds 5 -p "$inside dpkg --purge $package" "$inside dpkg --install /jdk.deb" \
	-p "rm -f $jdk/lib/jmod_resources" "jvmdb refresh --hook --root $root")
ratio "the hook / dpkg --install" "$hook" "$dpkg" 2
ratio "what the hook writes, in MB / 3" "$(stat -c %s "$jdk/lib/jmod_resources")e-6" 3 1
rm "$jdk/lib/jmod_resources"
ratio "its peak memory with mapped files, in MB / 256" "$(peak_megabytes jvmdb refresh --hook --root "$root")" 256 1
