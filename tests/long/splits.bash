# Packages of a real JDK, split as each distribution splits its own, with and without the manual's recipe.
# Each function takes a JDK's image and a release, and works in the current directory. Release 1 is as
# the distribution has it today, and later ones follow the recipe.
# shellcheck shell=bash disable=SC2154,SC2016

# recipe RELEASE HEADING [N]
recipe() {
	(($1 == 1)) || walk_through jdk-packager "${@:2}"
}

# package_of LAYOUT FILE: which part of the JDK has that file.
package_of() {
	case $1:$2 in
	*:jmods/*) echo jmods ;;
	*:lib/lib@(awt_xawt|jawt|splashscreen).so | @(arch|alpine):lib/libjsound.so) echo jre ;;
	alpine:lib/lib@(fontmanager|javajpeg|lcms).so) echo jre ;;
	alpine:man/*) echo doc ;;
	*:bin/@(java|keytool|rmiregistry) | rhel:bin/jcmd | @(suse|arch|alpine):bin/jfr) echo headless ;;
	*:bin/* | *:include/* | *:lib/ct.sym | suse:lib/lib@(attach|saproc).so) echo devel ;;
	*) echo headless ;;
	esac
}

# lay_out LAYOUT IMAGE: makes the tree of each part under parts/, with the JDK at $home.
lay_out() {
	local file part jdk=parts/headless$home
	while read -r file; do
		part=parts/$(package_of "$1" "$file")$home
		mkdir -p "$part"
		(part=$PWD/$part && cd "$2" && cp -a --parents "$file" "$part")
	done < <(find "$2" ! -type d -printf '%P\n')

	[[ $1 == alpine ]] || rm -rf "$jdk/man"
	ln -sf /etc/ssl/certs/java/cacerts "$jdk/lib/security/cacerts"
	case $1 in
	rhel) move_out conf /etc/java/openjdk/conf && move_out lib/security /etc/java/openjdk/lib/security ;;
	suse) rm -r "$jdk"/{legal,lib/security/cacerts} && ln -s "${home##*/}" "${jdk%/*}/jre-openjdk" ;;
	arch) move_out conf /etc/java-openjdk && move_out legal /usr/share/licenses/java-openjdk &&
		ln -s /usr/share/man "$jdk/man" ;;
	alpine) ln -s . "$jdk/jre" ;;
	esac
}

move_out() {
	mkdir -p "parts/headless${2%/*}"
	mv "parts/headless$home/$1" "parts/headless$2"
	ln -s "$2" "parts/headless$home/$1"
}

# Every file is listed by name, so rpmbuild fails on one that the recipe leaves out.
rpm_files() {
	find "parts/$1" \( -path "parts/$1$home*" -o -path "parts/$1/etc/java*" -o ! -type d \) \
		\( -type d -printf '%%dir ' -o -path '*/legal/*' -printf '%%license ' -o -true \) -printf '/%P\n'
}

# spec_lines RELEASE SECTION: what the recipe adds to that section, or with none to the preamble.
spec_lines() {
	recipe "$1" 'RHEL, Fedora and openSUSE' |
		awk -v wanted="${2:-}" '/^%(package|files) / { section = $0; next } section == wanted'
}

rpm_subpackage() {
	printf '%s\n' "%package $2" 'Summary: test' 'AutoReqProv: no' ${3:+"Requires: $3 = %{version}-%{release}"}
	spec_lines "$1" "%package $2"
	echo "%description $2"
}

build_rpms() {
	lay_out "$layout" "$1"
	{
		printf '%s\n' "%global _jvmdir ${home%/*}" "%global sdkdir ${home##*/}" 'Name: openjdk' 'Version: 1' \
			"Release: $2" 'Summary: test' 'License: GPL-2.0-only' 'AutoReqProv: no' \
			'Requires: openjdk-headless = %{version}-%{release}'
		spec_lines "$2"
		echo %description
		rpm_subpackage "$2" headless
		rpm_subpackage "$2" devel openjdk
		rpm_subpackage "$2" jmods openjdk-devel
		printf '%s\n' %install "cp -a $PWD/parts/*/* %{buildroot}"
		echo %files && rpm_files jre
		echo %files headless && rpm_files headless
		echo %files devel && rpm_files devel && spec_lines "$2" '%files devel'
		echo %files jmods && spec_lines "$2" '%files jmods'
		(($2 > 1)) || rpm_files jmods
	} >openjdk.spec
	in_system rpmbuild --quiet -bb --nodeps -D "_rpmdir $PWD" -D '_rpmfilename %%{NAME}.rpm' \
		-D '_binary_payload w0.ufdio' openjdk.spec
	cp "$BATS_FILE_TMPDIR"/{jvmdb-1,shell}.rpm .
	createrepo_c --quiet .
}

build_rhel() {
	build_rpms "$@"
}

build_suse() {
	build_rpms "$@"
}

# Arch has makepkg strip the binaries, and make a package of their debug information.
build_arch() {
	lay_out arch "$1"
	cat >PKGBUILD <<-EOF
		pkgbase=java-openjdk pkgver=1 pkgrel=$2
		pkgname=(jre-openjdk-headless jre-openjdk jdk-openjdk jdk-openjdk-jmods)
		arch=("\$CARCH")
		options=(strip debug)
		_jvmdir=$home
		package_jre-openjdk-headless() {
		cp -a "\$startdir"/parts/headless/* "\$pkgdir"
		}
		package_jre-openjdk() {
		depends=("jre-openjdk-headless=1-$2")
		cp -a "\$startdir"/parts/jre/* "\$pkgdir"
		}
		package_jdk-openjdk() {
		depends=("jre-openjdk=1-$2")
		cp -a "\$startdir"/parts/{devel,jmods}/* "\$pkgdir"
		$(recipe "$2" Arch)
		}
		package_jdk-openjdk-jmods() {
		depends=("jdk-openjdk=1-$2")
		$(recipe "$2" Arch 2)
		}
	EOF
	chown -R nobody .
	in_system PKGEXT=.pkg.tar setpriv --reuid=nobody --regid=nogroup --clear-groups makepkg --nodeps
	assert_contains "$(tar -tf java-openjdk-debug-*.pkg.tar)" bin/jlink.debug
	cp "$BATS_FILE_TMPDIR/jvmdb-1.pacman" jvmdb-1-1-any.pkg.tar
	repo-add --quiet packages.db.tar ./*.pkg.tar
	rm -r pkg
}

# This stands in for abuild, which has each split function make its tree, and then strips its binaries.
build_alpine() {
	lay_out alpine "$1"
	mv parts/headless openjdk-jre-headless && mv parts/jre openjdk-jre
	mv parts/devel openjdk-jdk && mv parts/jmods openjdk-jmods
	in_system _java_home="$home" pkgname=openjdk pkgdir="$PWD/openjdk" sh -euc '
		stripbin() {
			case " $options " in *" !strip "*) return ;; esac
			find "$subpkgdir" -type f \( -name "*.so" -o -path "*/bin/*" \) -exec strip {} +
		}
		for part in jre jre-headless jdk; do
			subpkgdir=$pkgdir-$part options=
			[ $part != jdk ] || eval "$1"
			stripbin
		done' - "$(recipe "$2" Alpine)"
}
