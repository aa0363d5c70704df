# What the benchmarks share. bench/run puts the staged install on PATH, and sets JVMDB_PREFIX and
# JVMDB_BENCH, a directory that is kept between runs.
# shellcheck shell=bash
set -euo pipefail

# seconds RUNS COMMAND [HYPERFINE-OPTION...]: the median wall time. COMMAND runs without a shell.
seconds() {
	local runs=$1 command=$2
	shift 2
	hyperfine --shell=none --style=none --output=pipe --warmup=1 --runs="$runs" "$@" \
		--export-json "$JVMDB_BENCH/last.json" "$command" 2>"$JVMDB_BENCH/last.log" ||
		{ cat "$JVMDB_BENCH/last.log" >&2 && return 1; }
	jq '.results[0].median' "$JVMDB_BENCH/last.json"
}

# cpu_seconds RUNS COMMAND...: the mean user and system time of each, in turns so that all meet the
# same load.
cpu_seconds() {
	local runs=$1 command
	shift
	for ((; runs > 0; runs -= 3)); do
		for command; do
			seconds 3 "$command" >/dev/null || return
			jq -j '.results[0] | .user + .system, " "' "$JVMDB_BENCH/last.json"
		done
		echo
	done | awk '{ for (i = 1; i <= NF; i++) sum[i] += $i }
		END { for (i = 1; i <= NF; i++) printf "%s ", sum[i] / NR; print "" }'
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
		print goal == "" ? "" : "  goal " goal "x " (ours / peer <= goal ? "met" : "MISSED")
	}'
}
