# Indexing and look-up, against one grep over the same jars.
# shellcheck shell=bash
source "$(dirname "$0")/lib.sh"
source "$(dirname "$0")/corpus.sh"

class=com.google.gson.Gson
ext=$(corpus)
cd "$ext"
jars=(*.jar)
libraries=(*.so *.so.*)
echo "  ${#jars[@]} jars and ${#libraries[@]} libraries; wall seconds"

grep=$(seconds 15 "grep -lF ${class//.//} ${jars[*]}")
build=$(seconds 15 "jvmdb index ." --prepare "rm -f classes.db")
ratio "build the whole database / grep" "$build" "$grep" 1.0
ratio "index when nothing changed / grep" "$(seconds 30 "jvmdb index .")" "$grep" 0.25
find=$(seconds 300 "jvmdb find --path . $class")
ratio "find / grep" "$find" "$grep" 0.02
memory=$(peak_megabytes jvmdb index --force .)
ratio "peak megabytes of a build / 100" "$memory" 100 1

# Hard links count as files of their own, so this has ten times the files and the rows.
large=$JVMDB_BENCH/corpus/tenfold
if [[ ! -d $large ]]; then
	for copy in {0..9}; do
		mkdir -p "$large.new/$copy"
		ln -f "${jars[@]}" "${libraries[@]}" "$large.new/$copy"
		for file in "$large.new/$copy"/*; do
			mv "$file" "$large.new/$copy-${file##*/}"
		done
		rmdir "$large.new/$copy"
	done
	mv "$large.new" "$large"
fi
cd "$large"
ratio "build, ten times the corpus / once" \
	"$(seconds 5 "jvmdb index ." --prepare "rm -f classes.db")" "$build" 12
ratio "peak megabytes, ten times the corpus / once" \
	"$(peak_megabytes jvmdb index --force .)" "$memory" 12
ratio "find, ten times the corpus / once" "$(seconds 300 "jvmdb find --path . $class")" "$find" 1.1
