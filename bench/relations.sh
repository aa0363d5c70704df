# How the relations that dh_jvmdb would generate agree with those that Debian's maintainers declare,
# over all the Java packages of $JVMDB_SUITE, by default trixie.
# shellcheck shell=bash
source "$(dirname "$0")/lib.sh"
source "$(dirname "$0")/../tests/archive.bash"

archive=$JVMDB_BENCH/archive/${JVMDB_SUITE:-trixie}
fetch_java_packages "${JVMDB_SUITE:-trixie}" "$archive"
jvmdb repo index "$archive"
mkdir -p "$JVMDB_BENCH/relations"
cd "$JVMDB_BENCH/relations"

# The libraries that dh_jvmdb looks at.
sqlite3 -separator $'\t' "$archive/packages.db" "SELECT name, path FROM library JOIN package ON package.id = package
	WHERE contents != 0 AND path NOT GLOB '/usr/lib/jvm/*' AND path NOT GLOB '/usr/share/doc/*'
	AND (path GLOB '*.jar' OR path GLOB '*/jni/*')" >libraries

# A file of arguments for each package: its source's build dependencies and other libraries, and its jars.
rm -rf arguments
mkdir arguments
xzcat "$archive/Sources.xz" | awk -F '\t' -v RS='' '
	FILENAME == "libraries" { for (i = split($0, rows, "\n"); i > 0; i--) { split(rows[i], row, "\t"); files[row[1]] = row[2] "\n" files[row[1]] }; next }
	{
		gsub(/\n /, " ")
		from = ""
		for (i = split($0, lines, "\n"); i > 0; i--) {
			if (sub(/^Binary: /, "", lines[i])) count = split(lines[i], binaries, ", *")
			if (!sub(/^Build-Depends(-Indep|-Arch)?: /, "", lines[i])) continue
			gsub(/\([^)]*\)|\[[^]]*\]|<[^>]*>|:[a-z]+| /, "", lines[i])
			gsub(/,/, "\n--from=", lines[i])
			from = from "--from=" lines[i] "\n"
		}
		for (i = 1; i <= count; i++) {
			if (!(binaries[i] in files) || files[binaries[i]] !~ /\.jar\n/) continue
			out = "arguments/" binaries[i]
			printf "%s", from >out
			for (j = 1; j <= count; j++)
				for (k = binaries[j] in files ? split(files[binaries[j]], paths, "\n") - 1 : 0; k > 0; k--)
					print (i == j && paths[k] ~ /\.jar$/ ? "" : "--with=") paths[k] >out
			close(out)
		}
	}' libraries -

# Debian has a jar's pom beside a link to it.
mkdir -p poms
xzcat "$archive/Packages.xz" | awk '$1 == "Package:" { name = $2 } $1 == "Filename:" { print name, $2 }' |
	while read -r package file; do
		[[ -f arguments/$package ]] || continue
		if [[ ! -d poms/$package ]]; then
			mkdir "poms/$package"
			dpkg-deb --fsys-tarfile "$archive/$file" |
				tar -x -C "poms/$package" --wildcards './usr/share/maven-repo/*' 2>/dev/null || :
		fi
		find "$PWD/poms/$package" -name '*.pom' | while read -r pom; do
			jar=$(realpath -m "${pom%.pom}.jar")
			jar=${jar#"$PWD/poms/$package"}
			! grep -qxF "$jar" "arguments/$package" || echo "--pom=$jar=$pom" >>"arguments/$package"
		done
	done

# shellcheck disable=SC2016
find arguments -type f -printf '%f\n' | xargs -P "$(nproc)" -n 1 bash -o pipefail -c \
	'xargs -d "\n" -s 1000000 jvmdb depends --relations --why --repo "$0" <"arguments/$1" 2>"arguments/$1.log" | sed "s/^/$1\t/" >"arguments/$1.out"' \
	"$archive"
cat arguments/*.out >generated
: >undeclared
: >unused

# What is declared is Depends and Pre-Depends, on packages that have libraries. What is pulled in
# is all that those depend on in turn.
xzcat "$archive/Packages.xz" | awk -F '\t' '
	function reach(top, name,    parts, i) {
		if ((top, name) in reached) return
		reached[top, name]
		for (i = split(depends[name] " " providers[name], parts, " "); i > 0; i--) reach(top, parts[i])
	}
	FILENAME == "libraries" { has_library[$1]; next }
	FILENAME == "generated" { judged[$1]; if ($2 != "java" && $1 != $3) { named[$1, $3]; if ($2 == "depends" && !(($1, $3) in ours)) ours[$1, $3] = $6 " " $7 }; next }
	sub(/^Package: /, "") { package = $0 }
	sub(/^(Pre-)?Depends: /, "") { gsub(/\([^)]*\)|:[a-z]+| /, ""); clauses[package] = clauses[package] "," $0; gsub(/[,|]/, " "); depends[package] = depends[package] " " $0 }
	sub(/^(Recommends|Suggests): /, "") { gsub(/\([^)]*\)|:[a-z]+| /, ""); gsub(/[,|]/, " "); suggests[package] = suggests[package] " " $0 }
	sub(/^Provides: /, "") { gsub(/\([^)]*\)| /, ""); for (i = split($0, names, ","); i > 0; i--) providers[names[i]] = providers[names[i]] " " package }
	END {
		for (package in judged) {
			reach(package, package)
			reach(package "?", package)
			for (i = split(suggests[package], names, " "); i > 0; i--) reach(package "?", names[i])
			for (i = split(clauses[package], list, ","); i > 1; i--) {
				is_java = is_found = is_needed = 0
				for (j = split(list[i], names, "|"); j > 0; j--) { is_java += names[j] in has_library; is_found += (package, names[j]) in named; is_needed += (package, names[j]) in ours }
				declared += is_java > 0
				recalled += is_java && is_found
				demoted += is_java && is_found && !is_needed
				if (is_java && !is_found) print package, list[i] >"unused"
			}
		}
		for (pair in ours) {
			generated++
			split(pair, names, SUBSEP)
			weakly += (names[1] "?", names[2]) in reached
			if (pair in reached) agreed++; else print names[1], names[2], ours[pair] >"undeclared"
		}
		printf "  %d packages\n", length(judged)
		printf "  %d of %d generated Depends are declared or pulled in: %.3f, goal 0.90 %s\n", agreed, generated, agreed / generated, (agreed >= 0.90 * generated ? "met" : "MISSED")
		printf "  %d if Recommends and Suggests count as declared: %.3f\n", weakly, weakly / generated
		printf "  %d of %d declared ones are among our Depends and Suggests: %.3f, goal 0.85 %s\n", recalled, declared, recalled / declared, (recalled >= 0.85 * declared ? "met" : "MISSED")
		printf "  %d of those are only among our Suggests\n", demoted
	}' libraries generated -
echo "  The disagreements are in $PWD/undeclared and unused."
