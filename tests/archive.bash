# The Java packages of a release of Debian, for the long runs and the benchmarks.
# shellcheck shell=bash

# fetch_java_packages SUITE DIRECTORY: downloads Packages.xz and Sources.xz, and into pool/ each package
# that has a jar or a JNI library outside its documentation, or is in the section java. What is there
# already is kept.
fetch_java_packages() {
	local mirror=${JVMDB_MIRROR:-http://deb.debian.org/debian} file
	mkdir -p "$2"
	for file in binary-amd64/Packages.xz source/Sources.xz Contents-{all,amd64}.gz; do
		[[ -f $2/${file##*/} ]] ||
			curl -fsS --remove-on-error -o "$2/${file##*/}" "$mirror/dists/$1/main/$file" || return
	done
	zgrep -hE '(\.jar|/jni/.*\.so) ' "$2"/Contents-*.gz | grep -v ^usr/share/doc/ | awk '{ print $NF }' |
		tr , '\n' | sed 's,.*/,,' | sort -u >"$2/names"
	xzcat "$2/Packages.xz" | awk '
		FILENAME != "-" { wanted[$1]; next }
		$1 == "Package:" { name = $2 }
		$0 == "Section: java" && name !~ /-(doc|dbg)$/ { wanted[name] }
		$1 == "Filename:" && name in wanted { print $2 }' "$2/names" - |
		while read -r file; do
			[[ -f $2/$file ]] || printf 'url="%s"\noutput="%s"\n' "$mirror/$file" "$2/$file"
		done >"$2/wanted"
	[[ ! -s $2/wanted ]] || curl -fsS --no-progress-meter --remove-on-error --create-dirs --parallel --parallel-max 4 --config "$2/wanted"
}
