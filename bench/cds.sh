# Start-up through `jvmdb java`, against plain java and HotSpot's own automatic archive.
# It takes one JDK each of 17, 21 and 25, from /usr/lib/jvm and JVMDB_TEST_JDKS.
# shellcheck shell=bash
source "$(dirname "$0")/lib.sh"

rounds=${JVMDB_BENCH_ROUNDS:-9}
shim=$(jvmdb cds shim)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset JVMDB_CDS CLASSPATH JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS
export XDG_CACHE_HOME=$work/cache JVMDB_SYSTEM_CACHE=$work/none

cat >Hello.java <<'EOF'
public class Hello {
	public static void main(String[] arguments) {
		System.out.println("hello");
	}
}
EOF
echo '<project><modelVersion>4.0.0</modelVersion><groupId>g</groupId>
<artifactId>a</artifactId><version>1</version></project>' >pom.xml
cat >checks.xml <<'EOF'
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN" "configuration_1_3.dtd">
<module name="Checker"><module name="TreeWalker"><module name="UnusedImports"/></module></module>
EOF
cat >page.pdf <<'EOF'
%PDF-1.4
1 0 obj
<</Type/Catalog/Pages 2 0 R>>
endobj
2 0 obj
<</Type/Pages/Kids[3 0 R]/Count 1>>
endobj
3 0 obj
<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]>>
endobj
trailer
<</Root 1 0 R/Size 4>>
%%EOF
EOF

apps=(
	'clojure -e 1'
	'checkstyle -c checks.xml Hello.java'
	'pdftk page.pdf cat output copy.pdf'
	'groovy -e 1'
	'mvn --offline --quiet -Dmaven.repo.local=repository validate'
	'java -m jdk.compiler/com.sun.tools.javac.Main -d classes Hello.java'
)

geometric_mean() {
	printf '%s\n' "$@" | awk '{ sum += log($1) } END { print exp(sum / NR) }'
}

measure_apps() {
	local app name times plain=() warm=() automatic=() commands
	for app in "${apps[@]}"; do
		name=${app%% *} name=${name/java/javac}
		commands=("$ours $app" "$theirs $app")
		if ((version >= 19)); then
			commands+=("$theirs 'JAVA_TOOL_OPTIONS=-XX:+AutoCreateSharedArchive \
				-XX:SharedArchiveFile=$version-$name.jsa' $app")
		fi
		if ! eval "${commands[0]} && ${commands[2]:-:}" >last.log 2>&1 </dev/null; then
			echo "  $name does not run on $version, and is left out"
			continue
		fi
		jvmdb cds wait
		read -ra times < <(seconds "$rounds" "${commands[@]}")
		warm+=("${times[0]}") plain+=("${times[1]}") automatic+=("${times[2]:-1}")
		ratio "$version: $name, warm / plain java" "${times[0]}" "${times[1]}" \
			"$([[ $name != clojure ]] || echo 0.62)"
	done
	ratio "$version: geometric mean of ${#warm[@]} / plain java" \
		"$(geometric_mean "${warm[@]}")" "$(geometric_mean "${plain[@]}")" 0.73
	((version < 19)) || ratio "$version: the same / -XX:+AutoCreateSharedArchive" \
		"$(geometric_mean "${warm[@]}")" "$(geometric_mean "${automatic[@]}")" 0.95
}

# Removing the cache after each run also spares the next one a dump in the background.
measure_first_run() {
	local times
	read -ra times < <(seconds $((3 * rounds)) --cleanup "rm -rf $work/first" \
		"$ours XDG_CACHE_HOME=$work/first ${apps[0]}" "$theirs ${apps[0]}")
	ratio "$version: clojure, first run / plain java" "${times[@]}" 1.08
}

measure_overhead() {
	local archive times
	local -x XDG_CACHE_HOME=$work/hello-$version
	jvmdb java --jdk "$jdk" -cp "$fifty" Hello >/dev/null
	jvmdb cds wait
	archive=$(jvmdb cds list | cut -f1 | grep '\.jsa$')
	read -ra times < <(seconds $((15 * rounds)) "jvmdb java --jdk $jdk -cp $fifty Hello" \
		"$jdk/bin/java -Xshare:on -XX:SharedArchiveFile=$archive -cp $fifty Hello")
	ratio "$version: hello with 50 jars / the same archive by hand" "${times[@]}" 1.10
}

# Hello, and 49 of the distribution's jars, taken evenly from those that lead to no others.
make_fifty() {
	local jar
	"$jdk/bin/javac" --release 11 -d hello Hello.java
	"$jdk/bin/jar" cf hello.jar -C hello .
	for jar in /usr/share/java/*.jar; do
		[[ -L $jar || $(unzip -p "$jar" 'META-INF/*' 2>&1 | tr -d '\0') =~ Class-Path|JarIndex ]] || echo "$jar"
	done >jars
	fifty=$work/hello.jar:$(awk -v n="$(wc -l <jars)" 'int(NR * 49 / n) > int((NR - 1) * 49 / n)' jars | paste -sd:)
}

echo "  wall seconds"
IFS=: read -ra extra <<<"${JVMDB_TEST_JDKS:-}"
for version in 17 21 25; do
	for jdk in /usr/lib/jvm/* "${extra[@]}" ''; do
		if [[ -x $jdk/bin/javac ]] && grep -qs "^JAVA_VERSION=\"${version}[.\"]" "$jdk/release"; then
			break
		fi
	done
	if [[ -z $jdk ]]; then
		echo "  no JDK $version"
		continue
	fi
	theirs="env JAVA_HOME=$jdk 'PATH=$jdk/bin:$PATH'"
	ours="env JAVA_HOME=$shim 'PATH=$shim/bin:$jdk/bin:$PATH'"
	[[ -n ${fifty:-} ]] || make_fifty
	measure_apps
	measure_first_run
	measure_overhead
done
