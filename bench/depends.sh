# depends and linkcheck on the corpus.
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
theirs=$(jdeps_of_corpus "$ext")
read -r reverse replace < <(seconds 5 --ignore-failure "jvmdb depends --reverse $ext/guava.jar" \
	"jvmdb linkcheck --replace $ext/guava.jar=new.jar")
ratio "guava: depends --reverse / jdeps of the corpus" "$reverse" "$theirs" 0.05
ratio "guava: linkcheck --replace / the same" "$replace" "$theirs" 0.05

# A root with dpkg's lists, in which nothing has been run.
root=$JVMDB_BENCH/corpus/root
mkdir -p "$root/var/lib/dpkg/info"
for deb in "$JVMDB_BENCH"/corpus/debs/*.deb; do
	package=$(dpkg-deb -f "$deb" Package)
	[[ -f $root/var/lib/dpkg/info/$package.list ]] ||
		dpkg-deb --fsys-tarfile "$deb" | tar -t | sed 's/^\.//' >"$root/var/lib/dpkg/info/$package.list"
	dpkg-deb -f "$deb" && echo
done >"$root/var/lib/dpkg/status"
jvmdb refresh --root "$root" 2>/dev/null
thousands=$(find "$root/usr" -type f -name '*.jar' | awk 'END { print NR / 1000 }')
ratio "linkcheck of the system: seconds / thousands of jars" \
	"$(seconds 3 --ignore-failure "jvmdb linkcheck --root $root")" "$thousands" 6
# shellcheck disable=SC2016
ratio "the same: peak MB / thousands of jars" \
	"$(peak_megabytes sh -c 'jvmdb linkcheck --root "$0" 2>&1 || [ $? = 1 ]' "$root")" "$thousands" 500
