# Stand-in .debs, and the real dpkg on ./root. Their scripts run on the host, with DPKG_ROOT set.
# shellcheck shell=bash

home=usr/lib/jvm/tiny

# make_deb TREE DPKG-DEB-OPTION...: makes TREE.deb. TREE is NAME, or NAME-VERSION. It
# depends on $depends, if that is set.
make_deb() {
	local version=1
	[[ $1 != *-* ]] || version=${1##*-}
	mkdir -p "$1/DEBIAN"
	(cd "$1" && find . -path ./DEBIAN -prune -o -type f -printf '%P\0' | sort -z | xargs -r0 md5sum) \
		>"$1/DEBIAN/md5sums"
	printf '%s\n' "Package: ${1%-*}" "Version: $version" 'Architecture: all' 'Installed-Size: 99999' \
		'Maintainer: Nobody <nobody@example.org>' 'Description: part of a JDK' ${depends:+"Depends: $depends"} \
		>"$1/DEBIAN/control"
	dpkg-deb --root-owner-group "${@:2}" -b "$1" "$1.deb" >/dev/null
}

# split_jdk [-VERSION]: splits the JDK in jre/$home as Debian does.
split_jdk() {
	local jre=jre${1:-} jdk=jdk${1:-}
	mkdir -p "$jdk/$home/bin" "$jre/etc"
	mv "$jre/$home"/{jmods,include} "$jdk/$home"
	mv "$jre/$home/bin/jlink" "$jdk/$home/bin"
	mv "$jre/$home/conf" "$jre/etc/tiny"
	ln -s /etc/tiny "$jre/$home/conf"
}

# make_hooks_deb VERSION: a package jvmdb that has only its hooks. They find jvmdb on PATH.
make_hooks_deb() {
	mkdir -p "jvmdb-$1/DEBIAN" "jvmdb-$1/usr/share/jvmdb/conf.d"
	cp "$BATS_TEST_DIRNAME"/../share/dpkg/* "jvmdb-$1/DEBIAN"
	sed -i /@MULTIARCH@/d "jvmdb-$1/DEBIAN/triggers"
	make_deb "jvmdb-$1" -Znone
}

# $dpkg_prefix, if set, is a command that runs dpkg.
root_dpkg() {
	mkdir -p root/var/lib/dpkg/{updates,info}
	PATH=$PATH:/usr/sbin:/sbin "${dpkg_prefix[@]}" dpkg --root="$PWD/root" --log=/dev/null \
		--force-not-root --force-script-chrootless --force-unsafe-io "$@"
}
