#!/usr/bin/env bats
# jmods repack and jmods.mk.
# shellcheck disable=SC2154

load helpers
load jmods
load debs

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir tmp
	export TMPDIR=$PWD/tmp
}

# installs_and_verifies DEB JMODS
installs_and_verifies() {
	expect 0 root_dpkg -i jre.deb "$1"
	expect 0 root_dpkg --verify
	assert_equal "$output" ""
	[[ ! -e root/$home/jmods ]]
	expect 0 jvmdb jmods restore --root root -o out root/"$home"
	same_jmods out "$2"
}

@test "a tarball keeps its modes, owners, links, order and compression" {
	need_command xz zstd bzip2
	tiny_jdk top/jdk
	long=top/jdk/$(printf 'long%.0s' {1..40})-ü
	echo data >"$long"
	chmod 4750 "$long"
	ln top/jdk/release top/jdk/release-too
	ln -s /etc/passwd top/jdk/absolute
	chmod 555 top/jdk/bin
	for kind in gnu:tar.gz pax:tar.xz gnu:tar.zst gnu:tar.bz2 pax:tar; do
		in=in.${kind#*:}
		tar -C top --format="${kind%:*}" --owner=duke:1234 --group=java:99 -caf "$in" jdk
		expect 0 jvmdb jmods repack "$in" out
		assert_equal "$output$stderr" ""
		[[ $in == *.tar ]] || cmp -n 2 "$in" out
		assert_equal "$(tar --full-time -tvf out | grep -v -e jmod_resources -e jmods.README | tr -s ' ')" \
			"$(tar --full-time -tvf "$in" | grep -v /jmods/ | tr -s ' ')"
		[[ $(tar -tvf out jdk/lib/jmod_resources) == '-rw-r--r-- duke/java '* ]]
		[[ $(tar -tvf out jdk/jmods.README) == '-rw-r--r-- duke/java '* ]]
		jvmdb jmods repack "$in" again
		cmp out again
	done
	chmod 755 top/jdk/bin
	tar -xf out
	chmod 755 jdk/bin
	jvmdb jmods restore jdk
	same_jmods jdk/jmods "$tiny_jmods"
	assert_silent ls -A tmp
}

@test "a package can be repacked in place, and twice" {
	tiny_jdk jdk
	ln jdk/jmods/tiny.tool.jmod jdk/zz-kept.jmod
	tar -C jdk --sort=name -czf jdk.tgz .
	expect 0 jvmdb jmods repack --lean jdk.tgz jdk.tgz
	assert_lacks "$(tar -tf jdk.tgz)" jmods/
	tar -xOf jdk.tgz ./zz-kept.jmod | cmp - "$tiny_jmods/tiny.tool.jmod"
	expect 0 jvmdb jmods repack jdk.tgz twice.tgz
	assert_equal "$(tar -tvf twice.tgz)" "$(tar -tvf jdk.tgz)"
}

@test "a repacked .deb installs, verifies, and has the right size" {
	need_command dpkg dpkg-deb ar
	tiny_jdk jre/"$home"
	split_jdk
	make_deb jre
	for compression in gzip zstd none xz; do
		make_deb jdk -Z$compression
		expect 0 jvmdb jmods repack --with jre.deb jdk.deb new.deb
		assert_equal "$(ar t new.deb)" "$(ar t jdk.deb)"
		dpkg-deb -R new.deb $compression
		(cd $compression && md5sum --quiet -c DEBIAN/md5sums)
	done
	assert_equal "$(cut -c35- xz/DEBIAN/md5sums | sort)" "$(cd xz && find usr -type f | sort)"
	rm -r xz/DEBIAN
	assert_equal "$(dpkg-deb -f new.deb Installed-Size)" "$(find xz -printf '%y %s\n' |
		awk '{ size += $1 == "d" ? 1 : int(($2 + 1023) / 1024) } END { print size }')"
	installs_and_verifies new.deb "$tiny_jmods"
	expect 0 root_dpkg --purge jdk jre
	[[ ! -e root/$home ]]

	expect 2 jvmdb jmods repack jdk.deb alone.deb
	assert_contains "$stderr" "jdk.deb: $home"
	assert_contains "$stderr" --with
	[[ ! -e alone.deb ]]
}

# bats test_tags=slow
@test "a real JDK's .deb installs and verifies" {
	need_command dpkg dpkg-deb
	need_stock
	copy_jdk "$stock" jre/"$home"
	split_jdk
	make_deb jre -Znone
	make_deb jdk -Znone
	expect 0 jvmdb jmods repack --with jre.deb jdk.deb new.deb
	(($(stat -c %s new.deb) < $(stat -c %s jdk.deb) / 20))
	installs_and_verifies new.deb "$stock/jmods"
}

@test "a bad package is refused, and the old output stays" {
	tiny_jdk jdk
	tar -czf good.tgz jdk
	head -c 20000 good.tgz >truncated.tgz
	echo 'just text, and more than eight bytes' >text
	tar -czf other.tgz text
	tar -cf dots.tar jdk text --transform 's|^text|../../../escaped|' 2>/dev/null
	ln -s "$PWD" link
	tar -cf through.tar jdk link text --transform 's|^text|link/escaped|'
	: >empty
	echo old >out
	for bad in truncated.tgz text other.tgz dots.tar through.tar empty nowhere jdk; do
		expect 2 jvmdb jmods repack $bad out
		assert_contains "$stderr" "jvmdb: $bad: "
		assert_equal "$(cat out)" old
	done
	assert_silent find . -name escaped -o -name '.out*'
	assert_silent ls -A tmp

	mkfifo fifo
	expect 2 jvmdb jmods repack good.tgz fifo
	[[ -p fifo ]]
}

@test "the main program does not load libarchive" {
	need_command readelf
	assert_lacks "$(readelf -d "$(command -v jvmdb)")" libarchive
}

@test "jmods.mk strips staging trees and repacks, under both makes" {
	need_command bmake dpkg-deb
	for make in make bmake; do
		mkdir "$BATS_TEST_TMPDIR/$make"
		cd "$BATS_TEST_TMPDIR/$make"
		tiny_jdk jre/"$home"
		split_jdk
		make_deb jre
		make_deb jdk
		mv jdk "it's a jdk"
		cat >Makefile <<-END
			JVMDB_JDK_HOME = it's a jdk/$home
			JVMDB_TREES = jre
			JVMDB_PACKAGE = jdk.deb
			JVMDB_WITH = jre.deb
			include $JVMDB_PREFIX/share/jvmdb/jmods.mk
			first:
			$(printf '\t')@echo first
			binary: jmods-strip
		END
		expect 0 $make -s
		assert_equal "$output" first
		expect 0 $make -s binary
		[[ ! -e "it's a jdk/$home/jmods" ]]
		expect 0 $make -s jmods-verify jmods-repack jmods-restore
		same_jmods "it's a jdk/$home/jmods" "$tiny_jmods"
		assert_contains "$(dpkg-deb -c jdk.deb)" lib/jmod_resources
		expect 0 $make -s jmods-wrap JVMDB_ROOT="it's a jdk"
		assert_contains "$(cat "it's a jdk/$home/bin/jlink")" jvmdb

		run ! $make -s jmods-strip JVMDB_JDK_HOME=
		assert_contains "$output" "set JVMDB_JDK_HOME"
	done
}

is_wrapper() {
	grep -qx '# A jvmdb wrapper.' "$1"
}

@test "--wrap gives a .deb that wraps its own jlink and another's jpackage, and lets go of both" {
	tiny_jdk jre/"$home"
	install -m 755 jre/"$home"/bin/{jlink,jpackage}
	split_jdk
	mkdir jdk/DEBIAN
	printf '#!/bin/sh -e\nexit 0\n' | install /dev/stdin jdk/DEBIAN/postinst
	make_deb jre
	depends=$'jre,\n jre (= 1)' make_deb jdk
	make_hooks_deb 1
	expect 0 jvmdb jmods repack --wrap --with jre.deb jdk.deb small.deb
	assert_equal "$(dpkg-deb -f small.deb Depends)" 'jre, jre (= 1), jvmdb'
	expect 0 jvmdb jmods repack --wrap --with jre.deb small.deb again.deb
	cmp small.deb again.deb

	root_dpkg -i jvmdb-1.deb
	installs_and_verifies small.deb "$tiny_jmods"
	for change in '-i jre.deb' '-i small.deb'; do
		# shellcheck disable=SC2086
		root_dpkg $change
		for tool in jlink jpackage; do
			is_wrapper root/"$home"/bin/$tool
			[[ -x root/$home/bin/$tool && -x root/$home/bin/.$tool.stock ]]
			cmp root/"$home"/bin/.$tool.stock jre/"$home"/bin/jpackage
		done
	done
	for change in '-i jdk.deb' '--purge jdk'; do
		root_dpkg -i small.deb
		# shellcheck disable=SC2086
		root_dpkg $change
		cmp {root,jre}/"$home"/bin/jpackage
		expect 0 find root/"$home"/bin -name '.*'
		assert_equal "$output$(cat root/var/lib/dpkg/diversions)" ""
	done
}

@test "--wrap wraps a tarball, and a package that has a launcher but no jmods" {
	tiny_jdk jre/"$home"
	cp -a jre whole
	tar -cf whole.tar whole
	expect 0 jvmdb jmods repack --wrap whole.tar whole.tar
	tar -xf whole.tar
	is_wrapper whole/"$home"/bin/jlink
	cmp whole/"$home"/bin/.jlink.stock jre/"$home"/bin/jlink

	cp jre/"$home"/bin/{jlink,jpackage}
	split_jdk
	make_deb jre
	expect 0 jvmdb jmods repack --wrap jre.deb wrapped.deb
	assert_equal "$(dpkg-deb -f wrapped.deb Depends)" jvmdb
	dpkg-deb -x wrapped.deb wrapped
	is_wrapper wrapped/"$home"/bin/jpackage
}
