# What the jmods suites share. They only ever change copies.
# shellcheck shell=bash

# Sets $stock to JVMDB_TEST_STOCK, or to the first JDK that has jmods, and jpackage if any has.
need_stock() {
	local home
	stock=${JVMDB_TEST_STOCK:-}
	[[ -z $stock ]] || return 0
	while read -r home; do
		if [[ -z $stock || (! -x $stock/bin/jpackage && -x $home/bin/jpackage) ]]; then
			stock=$home
		fi
	done < <(jmod_jdks)
	[[ -n $stock ]] || missing "a JDK with jmods"
}

# copy_jdk FROM TO: links are followed, so that nothing in the copy leads to the machine's files.
copy_jdk() {
	local part
	mkdir -p "$2"
	for part in bin conf include jmods legal lib man release; do
		# Distributions leave some links dangling.
		[[ ! -e $1/$part ]] || cp -RL --preserve=mode "$1/$part" "$2" 2>/dev/null || :
	done
	[[ -f $2/lib/modules ]]
}

# stripped_copy HOME TO: the work is done once for all suites, and TO has hard links to its result.
stripped_copy() {
	local shared=$BATS_SUITE_TMPDIR/stripped${1//\//-}
	if [[ ! -d $shared ]]; then
		copy_jdk "$1" "$shared.new"
		expect 0 jvmdb jmods strip "$shared.new"
		mv "$shared.new" "$shared"
	fi
	cp -al "$shared" "$2"
	[[ ! -e $2/jmods ]]
}

# edit FILE [TEXT]: appends to a file without touching its other hard links.
edit() {
	{ cat "$1" && echo "${2:-# edited}"; } >"$1.new"
	chmod --reference="$1" "$1.new"
	mv "$1.new" "$1"
}

same_jmods() {
	diff -r -x .jvmdb-stamp "$1" "$2"
}

# The names, sizes and checksums of the entries of each jmod in a directory.
jmod_entries() {
	local file
	for file in "$1"/*.jmod; do
		echo "${file##*/}"
		unzip -v "$file" 2>/dev/null | awk '$7 ~ /^[0-9a-f]+$/ && NF >= 8 { print $8, $1, $7 }'
	done
}

# jmod_cat FILE ENTRY: unzip warns of the four bytes before the archive.
jmod_cat() {
	unzip -p "$1" "$2" 2>/dev/null || (($? == 1))
}

# rezip JMOD ZIP-ARGUMENT...: changes a jmod with Info-ZIP, whose headers are not the JDK's.
rezip() {
	tail -c +5 "$1" >work.zip
	zip -q work.zip "${@:2}"
	{ printf 'JM\1\0' && cat work.zip; } >"$1"
}

# Every name under a directory, with its type, mode, link target and content.
snapshot() {
	(set -o pipefail && cd "$1" && find . -printf '%p %y %m %l\n' | sort && find . -type f -exec md5sum {} + | sort)
}

# A JDK of a few kilobytes, which cannot run. The stock tools make its jmods and its image.
make_tiny_jmods() {
	local top=$1 fast=(-J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC) module i
	mkdir -p "$top"/{jmods,src/java.base/java/lang,src/tiny.tool/tool/inner}
	mkdir -p "$top"/java.base/{lib/{server,security},conf,legal,include,bin,man/man1}
	mkdir -p "$top"/tiny.tool/{lib,conf,legal,include,bin,man/man1}
	cd "$top" || return

	echo 'module java.base { exports java.lang; }' >src/java.base/module-info.java
	echo 'package java.lang; public class Object { }' >src/java.base/java/lang/Object.java
	echo 'module tiny.tool { }' >src/tiny.tool/module-info.java
	for i in A B C; do
		echo "package tool; public class $i { long n = 1L << 40; tool.inner.D d; }" \
			>"src/tiny.tool/tool/$i.java"
	done
	echo 'package tool.inner; public class D { }' >src/tiny.tool/tool/inner/D.java
	"$stock/bin/javac" "${fast[@]}" --system none --module-source-path src -d classes \
		-m java.base,tiny.tool
	# From JDK 26 on, jlink takes only a java.base that names its own build.
	"$stock/bin/jimage" extract --dir classes --include /java.base/jdk/internal/misc/resources/release.txt \
		"$stock/lib/modules"

	seq 1 20000 >java.base/lib/server/libjvm.so
	seq 5 9000 >java.base/lib/libjava.so
	echo 'trusted' >java.base/lib/security/cacerts
	echo 'policy=strict' >java.base/conf/net.properties
	echo 'int jni;' >java.base/include/jni.h
	echo '.TH JAVA 1' >java.base/man/man1/java.1
	printf '#!/bin/sh\n' >java.base/bin/java
	seq 7 3000 >tiny.tool/lib/libtool.so
	seq 9 4000 >tiny.tool/lib/libawt_xawt.so
	echo 'level=INFO' >"tiny.tool/conf/it's a \$(name).properties"
	# shellcheck disable=SC2016
	printf '#!/bin/sh\necho stock "$@"\n' >tiny.tool/bin/jlink
	for module in tiny.tool java.base; do
		echo 'Licensed to all.' >"$module/legal/LICENSE"
		local hash=()
		[[ $module != java.base ]] || hash=(--module-path jmods --hash-modules '.*')
		"$stock/bin/jmod" "${fast[@]}" create --class-path "classes/$module" --libs "$module/lib" \
			--config "$module/conf" --legal-notices "$module/legal" --cmds "$module/bin" \
			--header-files "$module/include" --man-pages "$module/man" "${hash[@]}" \
			--module-version "$(jdk_version "$stock")" --target-platform linux-amd64 \
			"jmods/$module.jmod"
	done
}

# What makes the stock jlink accept a java.base with one class.
tiny_link=(--disable-plugin generate-jli-classes --disable-plugin system-modules)

# tiny_jdk TO [JLINK-OPTION...]: it also sets $tiny_jmods to the original jmods.
tiny_jdk() {
	local top=$BATS_SUITE_TMPDIR/tiny to=$1 image
	shift
	need_stock
	need_command unzip
	[[ -d $top ]] || { (make_tiny_jmods "$top.new") && mv "$top.new" "$top"; }
	tiny_jmods=$top/jmods
	image=$top/image${*// /}
	[[ -d $image ]] || "$stock/bin/jlink" -J-XX:TieredStopAtLevel=1 "${tiny_link[@]}" "$@" \
		-p "$tiny_jmods" --add-modules tiny.tool --output "$image"
	mkdir -p "$(dirname "$to")"
	cp -a "$image" "$to"
	chmod -R u+w "$to"
	cp -a "$tiny_jmods" "$to/jmods"
	# As a packager's strip would.
	sed -i '100,200d' "$to/lib/server/libjvm.so"
}

# Compiles the module app, which needs java.sql, into ./mods/app.jar. HOME is the JDK.
make_app() {
	mkdir -p src/app mods
	echo 'module app { requires java.sql; }' >src/module-info.java
	echo 'package app; public class Main { public static void main(String[] a) {
		System.out.println("app " + java.sql.Types.INTEGER); } }' >src/app/Main.java
	"$1/bin/javac" -J-XX:TieredStopAtLevel=1 -d classes src/module-info.java src/app/Main.java
	"$1/bin/jar" --create --file mods/app.jar --main-class app.Main -C classes .
}
