# jvmdb refresh on a scratch root with the corpus and a copy of a JDK, against one grep over the jars.
# shellcheck shell=bash
source "$(dirname "$0")/lib.sh"
source "$(dirname "$0")/corpus.sh"

root=$JVMDB_BENCH/system
jdk=$(dirname "$(dirname "$(realpath "$(command -v javac)")")")
rm -rf "$root"
mkdir -p "$root"/usr/{share,lib/jvm}
spread_corpus "$root/usr/share/java"
# Distributions leave some links dangling.
cp -RL "$jdk" "$root/usr/lib/jvm/jdk" 2>/dev/null || :
cd "$root/usr/share/java"
jvmdb refresh --root "$root"
[[ -f $root/usr/lib/jvm/jdk/lib/jmod_resources ]]
jars=(*/*.jar)
echo "  ${#jars[@]} jars and a JDK with its jmods; wall seconds"

read -r grep same new < <(seconds 25 -p true "grep -lF com/google/gson/Gson ${jars[*]}" \
	-p true "jvmdb refresh --hook --root $root" \
	-p "sh -c 'rm -f new.jar && jvmdb index . && cp libgson-java/gson.jar new.jar'" "jvmdb refresh --hook --root $root")
ratio "refresh when nothing changed / grep" "$same" "$grep" 0.3
ratio "refresh after one new jar / grep" "$new" "$grep" 1.5
