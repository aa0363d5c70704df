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

search="grep -lF ${class//.//} ${jars[*]}"
read -r grep build same < <(seconds 25 -p true "$search" -p "rm -f classes.db" "jvmdb index ." \
	-p true "jvmdb index .")
ratio "build the whole database / grep" "$build" "$grep" 0.6
ratio "index when nothing changed / grep" "$same" "$grep" 0.25
enter_scratch spread
spread_corpus .
read -r grep build < <(seconds 25 -p true "grep -lF ${class//.//} $(echo */*.jar)" \
	-p "rm -f classes.db" "jvmdb index --recursive .")
ratio "build it from $(find . -mindepth 1 -type d | wc -l) subdirectories / grep" "$build" "$grep" 0.6
cd "$ext"
read -r grep find start nothing < <(turn=10 seconds 15 "$search" "jvmdb find --path . $class" \
	"jvmdb --version" true)
ratio "find / grep" "$find" "$grep" 0.02
ratio "jvmdb --version, which only loads the libraries / grep" "$start" "$grep"
ratio "true / grep" "$nothing" "$grep"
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
read -r once tenfold < <(seconds 7 -p "rm -f classes.db" "jvmdb index ." \
	-p "rm -f $large/classes.db" "jvmdb index $large")
ratio "build, ten times the corpus / once" "$tenfold" "$once" 12
ratio "peak megabytes, ten times the corpus / once" \
	"$(peak_megabytes jvmdb index --force "$large")" "$memory" 12
read -r once tenfold < <(turn=10 seconds 40 "jvmdb find --path "{"$ext","$large"}" $class")
ratio "find, ten times the corpus / once" "$tenfold" "$once" 1.1
