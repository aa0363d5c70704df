# The agent and jvmdb classpath, with the corpus as the ext directory.
# shellcheck shell=bash
source "$(dirname "$0")/lib.sh"
source "$(dirname "$0")/corpus.sh"

programs=$(realpath "$(dirname "$0")/../tests/programs")
ext=$(corpus)
jvmdb index "$ext"
mkdir -p "$JVMDB_BENCH/agent"
cd "$JVMDB_BENCH/agent"
export JVMDB_PATH=$ext
agent="java -agentpath:$JVMDB_PREFIX/lib/jvmdb/libjvmdb-agent.so=path=$ext"

jars_of() {
	jvmdb find "$@" | cut -f3 | paste -sd :
}

exact=$(jars_of com.google.gson.Gson com.google.common.collect.ImmutableMap org.h2.Driver)
javac -cp "$exact" -d app "$programs"/{Probe,Shuffle,Store}.java
echo "  $(java -version 2>&1 | head -n 1); CPU seconds"

small='Probe class:com.google.gson.Gson class:no.such.Class'
read -r ours hand < <(cpu_seconds 150 "$agent -cp app $small" \
	"java -cp app:$(jars_of com.google.gson.Gson) $small")
ratio "one class and one miss: agent / exact class path" "$ours" "$hand" 1.08
read -r ours all < <(cpu_seconds 9 "$agent -cp app $small" "java -cp app:$ext/* $small")
ratio "one class and one miss: agent / dir/*" "$ours" "$all" 0.15

# DriverManager would load every driver of the corpus, which the exact class path does not have.
store='Store jdbc:h2:mem: org.h2.Driver'
read -r ours hand all < <(cpu_seconds 21 "$agent -cp app $store" "java -cp app:$exact $store" \
	"java -cp app:$ext/* $store")
ratio "H2, gson and guava: agent / exact class path" "$ours" "$hand" 1.08
ratio "H2, gson and guava: agent / dir/*" "$ours" "$all" 0.4

jar cf store.jar -C app Store.class
read -r jdeps ours fewer < <(cpu_seconds 7 "jdeps -R -s --multi-release base -cp $ext/* store.jar" \
	"jvmdb classpath store.jar" "jvmdb classpath --no-services store.jar")
ratio "classpath / jdeps -R" "$ours" "$jdeps" 0.04
ratio "classpath --no-services / jdeps -R" "$fewer" "$jdeps" 0.03

# Not a matter of speed, but it needs the corpus: does each class come from its winner?
jvmdb find '*' | awk -F '\t' '$2 == "jar" && $1 ~ /^[[:alnum:]_$]+(\.[[:alnum:]_$]+)+$/' >winners
shuf -n 4000 --random-source=winners winners | cut -f1 >names
java -cp "$(LC_ALL=C && printf '%s:' "$ext"/*.jar)app" Shuffle names 1 >plain
for seed in 1 2; do
	$agent -cp app Shuffle names "$seed" | awk -F '\t' -v seed="$seed" '
		FILENAME == "winners" { winner[$1] = $3; next }
		FILENAME == "plain" { loads[$1] = $2 != "FAILED"; next }
		$2 == "FAILED" { lost += loads[$1]; next }
		{ loaded++; wrong += $2 != "JDK" && $2 != winner[$1] }
		END {
			printf "  order %d: %d of %d classes load, %d from another jar; ", seed, loaded, FNR, wrong
			printf "%d fail that load from the full class path\n", lost
		}' winners plain -
done
