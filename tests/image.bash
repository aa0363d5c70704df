# What the suites of jvmdb image share.
# shellcheck shell=bash

# shared_classes LAUNCHER ARG...: runs it, and prints the classes that came from the archive.
shared_classes() {
	JAVA_TOOL_OPTIONS="-Xlog:class+load:file=$BATS_TEST_TMPDIR/loaded:none" "$@" >/dev/null 2>&1 </dev/null
	sed -n 's/ source: shared objects file$//p' "$BATS_TEST_TMPDIR/loaded"
	rm -f "$BATS_TEST_TMPDIR"/loaded*
}

# make_root IMAGE REPORT: ./root gets the image as /image, and the libraries of its JSON report.
make_root() {
	local path
	((EUID == 0)) || missing "root, for an empty root"
	need_command jq unshare
	mkdir -p root/{proc,tmp}
	cp -R "$1" root/image
	find root/image -exec touch -h -d 2001-01-01 {} +
	jq -r '.libraries[].path // empty' "$2" | while read -r path; do
		install -D "$path" "root$path"
	done
}

in_root() {
	unshare --mount --pid --fork --root=root --mount-proc=/proc "$@"
}

# in_bundle BUNDLE ARG...: starts what umoci has unpacked as its config.json says, on a root that is
# read-only unless $ROOT_MODE is rw.
# The file $BUNDLE_PID gets the number of a process that takes it along when it is killed.
in_bundle() (
	local root=$1/rootfs words user
	user=$(jq -r '.process.user | "\(.uid):\(.gid)"' "$1/config.json")
	mapfile -t words < <(jq -r '.process | .cwd, .env[], .args[]' "$1/config.json")
	echo "$BASHPID" >"${BUNDLE_PID:-/dev/null}"
	# shellcheck disable=SC2016
	exec unshare --mount --uts --pid --fork --kill-child bash -ec '
		mount --bind -o "${ROOT_MODE:-ro}" "$0" "$0" && mount -t proc proc "$0/proc" && mount -t tmpfs tmp "$0/tmp"
		mount -t tmpfs dev "$0/dev" && echo localhost >/proc/sys/kernel/hostname
		cp -a /dev/{null,zero,random,urandom} "$0/dev"
		user=$1 directory=$2 && shift 2
		while [[ $1 != /* ]]; do variables+=("$1") && shift; done
		env -i "${variables[@]}" JVMDB_CDS_VERBOSE="${JVMDB_CDS_VERBOSE:-}" "$(command -v unshare)" \
			--root="$0" --wd="$directory" --setuid="${user%:*}" --setgid="${user#*:}" "$@"
		exit' \
		"$root" "$user" "${words[@]}" "${@:2}"
)
