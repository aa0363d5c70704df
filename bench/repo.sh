# repo index on the corpus's packages, and the queries on its database.
# shellcheck shell=bash
source "$(dirname "$0")/lib.sh"
source "$(dirname "$0")/corpus.sh"

ext=$(corpus)
enter_scratch repo
mkdir pool
ln "$JVMDB_BENCH"/corpus/debs/*.deb pool
guava=$(echo pool/libguava-java_*.deb)
echo "  $(find pool -name '*.deb' | wc -l) packages; seconds"

# The next guava lacks a class, and is compressed as dpkg-deb does by default.
dpkg-deb -R "$guava" new
zip -qd "$(realpath new/usr/share/java/guava.jar)" 'com/google/common/base/Preconditions*'
sed -i 's/^Version: .*/Version: 99-1/' new/DEBIAN/control
dpkg-deb --build new new.deb >/dev/null
sleep 3

printf '%s\n' '#!/bin/sh' "ls pool/*.deb | xargs -P $(nproc) -n 1 dpkg-deb --fsys-tarfile >/dev/null" | install /dev/stdin unpack-all
read -r theirs first < <(seconds 3 --prepare 'rm -rf packages.db .packages.db.work' ./unpack-all 'jvmdb repo index -o packages.db pool')
ratio "repo index / dpkg-deb on all cores" "$first" "$theirs" 1.5
ratio "the same after one new package / the first run" \
	"$(seconds 3 --prepare 'jvmdb repo index -o packages.db pool' 'jvmdb repo index -o packages.db pool new.deb')" "$first" 0.1
jvmdb repo index -o packages.db pool
ratio "the database / the packages, MB" "$(du -m --apparent-size packages.db | cut -f 1)" "$(du -sm --apparent-size pool | cut -f 1)" 0.2

read -r reverse transition upload < <(seconds 7 --ignore-failure 'jvmdb depends --reverse --repo packages.db /usr/share/java/guava.jar' \
	'jvmdb transition --repo packages.db new.deb' 'dpkg-deb --fsys-tarfile new.deb')
theirs=$(jdeps_of_corpus "$ext")
ratio "guava: transition / jdeps of the corpus" "$transition" "$theirs" 0.02
ratio "guava: dpkg-deb of the upload alone / the same" "$upload" "$theirs"
ratio "guava: depends --reverse --repo / the same" "$reverse" "$theirs" 0.005
