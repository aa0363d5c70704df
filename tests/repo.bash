# What the suites of repositories share: packages of each format, made with no package manager's checks.
# shellcheck shell=bash

# put PACKAGE PATH FILE: gives the next version of the package that file. A FILE of ->TEXT makes a link.
put() {
	mkdir -p "trees/$1$(dirname "$2")"
	if [[ $3 == '->'* ]]; then
		ln -s "${3#->}" "trees/$1$2"
	else
		cp "$3" "trees/$1$2"
	fi
}

# package DIRECTORY NAME VERSION [DEPENDENCY]...: packs what was put, as $format says: deb, rpm, pacman or apk.
# A dependency is NAME or NAME>=VERSION, and ?NAME is only suggested.
# $fields has more lines for the description, and $script runs after the installation.
package() {
	local tree=$PWD/trees/$2
	mkdir -p "$1" "$tree/usr/share/doc"
	# dpkg forgets a package that has no file of its own.
	touch "$tree/usr/share/doc/$2"
	"package_${format:-deb}" "$(realpath "$1")" "$2" "$3" "$tree" "${@:4}" >/dev/null
	rm -r "$tree"
}

# relations DEPENDS SUGGESTS DEPENDENCY...: a line for each, after one of those two starts.
relations() {
	local name
	for name in "${@:3}"; do
		[[ $name == \?* ]] && echo "$2${name#\?}" || echo "$1$name"
	done
}

package_deb() {
	mkdir "$4/DEBIAN"
	{
		printf '%s\n' "Package: $2" "Version: $3" "Architecture: ${architecture:-all}" 'Maintainer: none' 'Description: test' ${fields:+"$fields"}
		relations 'Depends ' 'Suggests ' "${@:5}" | sed -E 's/>=(.*)/ (>= \1)/' |
			awk '{ field = $1; $1 = ""; list[field] = list[field] (field in list && list[field] ? ",\n" : "") $0 }
				END { for (field in list) print field ":" list[field] }'
	} >"$4/DEBIAN/control"
	[[ -z ${script:-} ]] || printf '#!/bin/sh\n%s\n' "$script" | install /dev/stdin "$4/DEBIAN/postinst"
	dpkg-deb "-Z${compression:-gzip}" --build "$4" "$1/$2_${3#*:}_${architecture:-all}.deb"
}

package_rpm() {
	local version=${3#*:} epoch=0
	[[ $3 != *:* ]] || epoch=${3%%:*}
	{
		printf '%s\n' "Name: $2" "Epoch: $epoch" "Version: ${version%-*}" "Release: ${version##*-}" 'Summary: test' \
			'License: MIT' 'BuildArch: noarch' 'AutoReqProv: no' "${fields:-}"
		relations 'Requires: ' 'Suggests: ' "${@:5}" | sed 's/>=/ >= /'
		printf '%s\n' %description %install "cp -a $4/. %{buildroot}" ${script:+%post "$script"} %files
		find "$4" ! -type d -printf '"/%P"\n'
	} >"$4.spec"
	HOME=$PWD rpmbuild --quiet -bb -D '__os_install_post %nil' -D '_build_id_links none' \
		-D '_binaries_in_noarch_packages_terminate_build 0' -D "_binary_payload ${payload:-w1.zstdio}" \
		-D "_rpmdir $1" -D "_rpmfilename $2-$version.noarch.rpm" "$4.spec" 2>/dev/null
}

package_pacman() {
	{ printf '%s\n' "pkgname = $2" "pkgver = $3" 'arch = any' "${fields:-}" && relations 'depend = ' 'optdepend = ' "${@:5}"; } >"$4/.PKGINFO"
	printf 'post_install() {\n%s\n}\n' "${script:-:}" >"$4/.INSTALL"
	tar --zstd -cf "$1/$2-$3-any.pkg.tar.zst" -C "$4" .INSTALL .PKGINFO usr
}

# The signature and the description are tar archives with no end, each in a gzip stream of its own.
package_apk() {
	{ printf '%s\n' '# test' "pkgname = $2" "pkgver = $3" 'arch = noarch' "${fields:-}" && relations 'depend = ' 'depend = ' "${@:5}"; } >"$4/.PKGINFO"
	printf '#!/bin/sh\n%s\n' "${script:-}" >"$4/.post-install"
	echo signature >"$4/.SIGN.RSA.key.pub"
	{
		tar -b 1 -c -C "$4" .SIGN.RSA.key.pub | head -c -1024 | gzip
		tar -b 1 -c -C "$4" .PKGINFO .post-install | head -c -1024 | gzip
		tar --format=pax -cz -C "$4" usr
	} >"$1/$2-$3.apk"
}

# install_debs ROOT DEB...: has dpkg install them, and jvmdb index them.
install_debs() {
	mkdir -p "$1"/var/lib/dpkg/{info,updates}
	touch "$1/var/lib/dpkg/status"
	PATH=$PATH:/usr/sbin:/sbin dpkg --root="$1" --log=/dev/null --force-not-root,depends,architecture,overwrite --install "${@:2}" >/dev/null 2>&1
	jvmdb refresh --root "$1" >/dev/null
}

# versions_in DATABASE: the packages that count, as NAME=VERSION on one line.
versions_in() {
	sqlite3 "$1" "SELECT name || '=' || version FROM package WHERE links IS NOT NULL" | xargs
}

# columns LIST: those of $output, on one line.
# shellcheck disable=SC2154
columns() {
	cut -f "$1" <<<"$output" | tr '\t' ' ' | paste -sd ,
}
