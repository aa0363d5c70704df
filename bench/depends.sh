# depends and linkcheck on the corpus, and how the generated dependencies agree with the declared ones.
# shellcheck shell=bash
source "$(dirname "$0")/lib.sh"
source "$(dirname "$0")/corpus.sh"

ext=$(corpus)
jvmdb index "$ext"
mkdir -p "$JVMDB_BENCH/depends"
cd "$JVMDB_BENCH/depends"
export JVMDB_PATH=$ext
app=$(realpath /usr/share/java/checkstyle.jar)
jdeps='jdeps --multi-release base --ignore-missing-deps'
echo "  $(java -version 2>&1 | head -n 1); seconds"

read -r theirs ours < <(seconds 5 "$jdeps -s -cp $ext/* $app" "jvmdb depends $app")
ratio "checkstyle: depends / jdeps" "$ours" "$theirs" 0.03
libraries=$(jvmdb classpath --no-services "$app")
read -r theirs ours < <(seconds 5 "$jdeps --print-module-deps -cp $libraries $app" \
	"jvmdb depends --modules $app")
ratio "checkstyle: depends --modules / jdeps" "$ours" "$theirs" 0.03

cp "$ext/guava.jar" new.jar
zip -qd new.jar 'com/google/common/base/Preconditions*'
# jdeps stops at a jar that is a module and lacks what it requires.
mapfile -t jars < <(grep -L module-info.class "$ext"/*.jar)
printf '%s\n' '#!/bin/sh' "exec $jdeps -s ${jars[*]}" | install /dev/stdin jdeps-all
theirs=$(seconds 1 ./jdeps-all)
read -r reverse replace < <(seconds 5 --ignore-failure "jvmdb depends --reverse $ext/guava.jar" \
	"jvmdb linkcheck --replace $ext/guava.jar=new.jar")
ratio "guava: depends --reverse / jdeps of ${#jars[@]} jars" "$reverse" "$theirs" 0.05
ratio "guava: linkcheck --replace / the same" "$replace" "$theirs" 0.05

# A root with dpkg's lists, and at first no status, so that what is declared decides nothing.
# Only packages of the corpus that have libraries count, on either side.
root=$JVMDB_BENCH/corpus/root
mkdir -p "$root/var/lib/dpkg/info"
: >declared
: >status
rm -f "$root/var/lib/dpkg/status"
for deb in "$JVMDB_BENCH"/corpus/debs/*.deb; do
	package=$(dpkg-deb -f "$deb" Package)
	[[ -f $root/var/lib/dpkg/info/$package.list ]] ||
		dpkg-deb --fsys-tarfile "$deb" | tar -t | sed 's/^\.//' >"$root/var/lib/dpkg/info/$package.list"
	{ dpkg-deb -f "$deb" && echo; } >>status
	dpkg-deb -f "$deb" Depends | tr '|,' '\n' | awk -v package="$package" 'NF { print package, $1 }' >>declared
done
jvmdb refresh --root "$root" 2>/dev/null
grep -lE '\.jar$|/jni/' "$root"/var/lib/dpkg/info/*.list | sed 's,.*/,,; s/\.list$//' >packages
while read -r package; do
	mapfile -t jars < <(sed -n "s,.*\.jar$,$root&,p" "$root/var/lib/dpkg/info/$package.list" |
		xargs -rd '\n' sh -c 'find "$@" -type f' -)
	((${#jars[@]} == 0)) || jvmdb depends --root "$root" --packages "${jars[@]}" 2>/dev/null | sed "s/^/$package /"
done <packages | sort >generated
awk 'FILENAME == "packages" { known[$1]; next } $1 in known && $2 in known' packages declared | sort -u >expected
comm -23 generated expected >undeclared
comm -13 generated expected >unused
awk -v both="$(comm -12 generated expected | wc -l)" -v ours="$(wc -l <generated)" -v theirs="$(wc -l <expected)" \
	'BEGIN { printf "  %d of %d generated dependencies are declared (precision %.2f), of %d declared (recall %.2f)\n",
		both, ours, both / ours, theirs, both / theirs }'
echo "  The disagreements are in $PWD/undeclared and unused."

cp status "$root/var/lib/dpkg"
thousands=$(find "$root/usr" -type f -name '*.jar' | awk 'END { print NR / 1000 }')
ratio "linkcheck of the system: seconds / thousands of jars" \
	"$(seconds 3 --ignore-failure "jvmdb linkcheck --root $root")" "$thousands" 6
# shellcheck disable=SC2016
ratio "the same: peak MB / thousands of jars" \
	"$(peak_megabytes sh -c 'jvmdb linkcheck --root "$0" 2>&1 || [ $? = 1 ]' "$root")" "$thousands" 500
