# dpkg, rpm and pacman behind one interface. $manager names the one in use.
# shellcheck shell=bash

recipes=$BATS_TEST_DIRNAME/../share

# pack NAME VERSION: makes the package NAME-VERSION of the directory of that name, and removes that.
# The package jvmdb gets the hooks.
pack() {
	"pack_$manager" "$1" "$2" "$PWD/$1-$2" >/dev/null
	rm -r "$1-$2"
}

pack_dpkg() {
	mkdir -p "$3/DEBIAN"
	printf '%s\n' "Package: $1" "Version: $2" 'Architecture: all' 'Maintainer: none' \
		'Description: test' >"$3/DEBIAN/control"
	if [[ $1 == jvmdb ]]; then
		cp "$recipes"/dpkg/* "$3/DEBIAN"
		sed -i "s/@MULTIARCH@/$(cc -print-multiarch)/" "$3/DEBIAN/triggers"
	fi
	dpkg-deb -Znone --build "$3" "$3.dpkg"
}

pack_rpm() {
	{
		printf '%s\n' "Name: $1" "Version: $2" 'Release: 1' 'Summary: test' 'License: MIT' \
			'AutoReqProv: no' '%description' '%install' "cp -a $3/. %{buildroot}"
		[[ $1 != jvmdb ]] || cat "$recipes/rpm/triggers"
		echo %files
		find "$3" -mindepth 4 -type d -printf '%%dir "/%P"\n' -o ! -type d -printf '"/%P"\n'
		find "$3" -maxdepth 3 ! -type d -printf '"/%P"\n'
		find "$3" -maxdepth 3 -type d \( -name jvmdb -o -name plugins \) -printf '%%dir "/%P"\n'
	} >"$3.spec"
	HOME=$PWD rpmbuild --quiet -bb -D '__os_install_post %nil' -D '_build_id_links none' \
		-D '_binary_payload w0.ufdio' -D "_rpmdir $PWD" -D "_rpmfilename $1-$2.rpm" "$3.spec"
}

pack_pacman() {
	printf '%s\n' "pkgname = $1" "pkgver = $2-1" 'arch = any' >"$3/.PKGINFO"
	[[ $1 != jvmdb ]] || install -D -m 644 -t "$3/usr/share/libalpm/hooks" "$recipes"/pacman/*
	tar -cf "$3.pacman" -C "$3" .PKGINFO usr
}

# These run in the throw-away system. Each must succeed, and leaves all it said in $output.

install_packages() {
	case $manager in
	dpkg) transact dpkg --install "${@/%/.dpkg}" ;;
	rpm) transact rpm --upgrade --nodeps "${@/%/.rpm}" ;;
	pacman) transact pacman --upgrade --noconfirm "${@/%/.pacman}" ;;
	esac
}

purge_packages() {
	case $manager in
	dpkg) transact dpkg --remove "$@" && in_system dpkg --purge "$@" >/dev/null 2>&1 ;;
	rpm) transact rpm --erase --nodeps "$@" ;;
	pacman) transact pacman --remove --noconfirm "$@" ;;
	esac
}

transact() {
	run -0 in_system "$@"
}

prepare_manager() {
	in_system mkdir -p /var/lib/pacman
	[[ $manager != rpm ]] || in_system sh -c 'echo "%_dbpath /var/lib/rpm" >/root/.rpmmacros'
}
