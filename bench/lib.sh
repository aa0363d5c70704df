# What the benchmarks share. bench/run puts the staged install on PATH, and sets JVMDB_PREFIX and
# JVMDB_BENCH, a directory that is kept between runs.
# shellcheck shell=bash
set -euo pipefail

# in_turns ROUNDS FILTER ARGUMENT...: the median, for each command among hyperfine's ARGUMENTs, of what
# the jq FILTER takes from a result. Commands run with no shell, and in turns, so that all meet the
# same load. A turn is $turn runs.
in_turns() {
	local rounds=$1 filter=$2
	for (( ; rounds > 0; rounds--)); do
		hyperfine --shell=none --style=none --output=pipe --runs="${turn:-1}" "${@:3}" \
			--export-json "$JVMDB_BENCH/last.json" 2>"$JVMDB_BENCH/last.log" </dev/null ||
			{ cat "$JVMDB_BENCH/last.log" >&2 && return 1; }
		cat "$JVMDB_BENCH/last.json"
	done | jq -rs "map(.results) | transpose | map(map($filter) | sort | .[length / 2 | floor]) | @tsv"
}

# seconds ROUNDS ARGUMENT...: wall time.
seconds() {
	in_turns "$1" '.times[]' "${@:2}"
}

# cpu_seconds ROUNDS ARGUMENT...: user and system time.
cpu_seconds() {
	in_turns "$1" '.user + .system' "${@:2}"
}

# peak_megabytes COMMAND...: the largest resident set, mapped files included.
peak_megabytes() {
	command time -f %M -o "$JVMDB_BENCH/last.time" "$@" >/dev/null
	awk '{ print $1 / 1024 }' "$JVMDB_BENCH/last.time"
}

# ratio LABEL OURS PEER [GOAL]: prints one row, and whether OURS / PEER is within the goal.
ratio() {
	awk -v label="$1" -v ours="$2" -v peer="$3" -v goal="${4:-}" 'BEGIN {
		printf "  %-56s %10.4g / %-10.4g = %7.3gx", label, ours, peer, ours / peer
		print goal == "" ? "" : "  goal " goal "x " (ours > 0 && ours / peer <= goal ? "met" : "MISSED")
	}'
}

# enter_scratch NAME: an empty directory, which goes when the benchmark ends.
enter_scratch() {
	work=$JVMDB_BENCH/$1
	rm -rf "$work"
	mkdir "$work"
	cd "$work"
	trap 'rm -rf "$work"' EXIT
}

# The JDK of javac.
default_jdk() {
	dirname "$(dirname "$(realpath "$(command -v javac)")")"
}

copy_jdk() {
	local part
	rm -rf "$2"
	mkdir "$2"
	for part in bin conf include jmods legal lib man release; do
		[[ ! -e $1/$part ]] || cp -a "$1/$part" "$2"
	done
}

version() {
	"$1/bin/java" -Xinternalversion | sed -E 's/.* JRE \(([0-9.]+).*/\1/;q'
}

# own_megabytes COMMAND...: the most memory seen in the process, apart from mapped files.
own_megabytes() {
	local peak=0 key value
	"$@" >/dev/null &
	while [[ -e /proc/$! ]]; do
		while read -r key value _; do
			[[ $key != RssAnon: ]] || ((value <= peak)) || peak=$value
		done 2>/dev/null <"/proc/$!/status" || :
		sleep 0.005
	done
	wait $!
	echo $((peak / 1024))
}

# link_seconds ROUNDS COMMAND...
link_seconds() {
	local commands=("${@:2}")
	seconds "$1" --prepare "rm -rf image" "${commands[@]/%/ --output image}"
}
