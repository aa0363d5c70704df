# Makes and enters roots of Debian, for fresh-roots and long/unstable.
# shellcheck shell=bash

die() {
	echo "${0##*/}: $*" >&2
	exit 1
}

need_root_and_mmdebstrap() {
	((EUID == 0)) || die "needs root, to mount and to change user"
	command -v mmdebstrap >/dev/null || die "needs mmdebstrap; run ./bootstrap install-deps roots"
}

# make_root SUITE ROOT [OPTION...]: makes a root that has nothing but apt. It reaches the mirror as this
# machine does: by its proxy, and with its view of dates.
make_root() {
	local settings
	mapfile -t settings < <(apt-config dump | grep -Ei '^Acquire::(https?::Proxy|Check-Valid-Until|Check-Date)')
	unshare --mount --propagation private \
		mmdebstrap --mode=root --variant=apt "${settings[@]/#/--aptopt=}" "${@:3}" "$1" "$2" &&
		printf '127.0.0.1 localhost %s\n' "$HOSTNAME" >"$2/etc/hosts"
}

# enter_root ROOT DOWNLOADS COMMAND...: runs it in ROOT, where apt keeps its packages in DOWNLOADS.
# No mount or process outlives it, so the root is safe to remove.
# It is moved onto /, because a mere chroot is refused the user namespaces that some tests want.
enter_root() {
	mkdir -p "$2/partial"
	# shellcheck disable=SC2016
	unshare --mount --propagation private --pid --fork --kill-child bash -ec '
		mount --bind "$1" "$1" && cd "$1"
		mount --bind "$2" var/cache/apt/archives
		mount --rbind /dev dev
		mount --rbind /sys sys
		mount -t proc proc proc
		mount --move . /
		chroot . env -i PATH=/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8 "${@:3}" || exit' \
		- "$@" </dev/null
}
