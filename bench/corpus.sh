# The corpus: every jar and JNI library of the Debian packages in corpus-packages.txt.
# shellcheck shell=bash

# Prints the path of an ext directory that holds each distinct file once. The first call downloads
# the packages and unpacks them, and installs nothing.
corpus() {
	local top=$JVMDB_BENCH/corpus list package sum file name
	local -A seen=()

	if [[ ! -d $top/ext ]]; then
		list=$(realpath "$(dirname "${BASH_SOURCE[0]}")/corpus-packages.txt")
		mkdir -p "$top"/{debs,root,new}
		(cd "$top/debs" && xargs apt-get download -qq <"$list") >&2 || return
		for package in "$top"/debs/*.deb; do
			dpkg-deb -x "$package" "$top/root"
		done
		while read -r sum file; do
			[[ -z ${seen[$sum]:-} ]] || continue
			seen[$sum]=1 name=${file##*/}
			[[ ! -e $top/new/$name ]] || name=${sum:0:8}-$name
			ln -f "$file" "$top/new/$name"
		done < <(find "$top/root" -type f \( -name '*.jar' -o -name '*.so' -o -name '*.so.*' \) \
			-exec md5sum {} + | LC_ALL=C sort -k 2)
		mv "$top/new" "$top/ext"
	fi
	echo "$top/ext"
}

# spread_corpus DIRECTORY: links the corpus into it as Fedora would have it, with a subdirectory for
# each package. The start of a file's name stands for that.
spread_corpus() {
	local file name
	for file in "$(corpus)"/*.{jar,so,so.*}; do
		name=${file##*/}
		mkdir -p "$1/lib${name%%[-._0-9]*}-java"
		ln -f "$file" "$1/lib${name%%[-._0-9]*}-java"
	done
}

# jdeps_of_corpus DIRECTORY: the seconds that jdeps takes for its jars. It would stop at a jar that is a
# module and lacks what it requires, so those are left out.
jdeps_of_corpus() {
	printf '%s\n' '#!/bin/sh' "exec jdeps --multi-release base --ignore-missing-deps -s $(grep -L module-info.class "$1"/*.jar | xargs)" |
		install /dev/stdin jdeps-all
	seconds 1 ./jdeps-all
}
