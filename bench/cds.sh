# Start-up on an enabled copy of a JDK, against a plain copy and HotSpot's own automatic archive.
# It takes one JDK each of 17, 21 and 25, from /usr/lib/jvm and JVMDB_TEST_JDKS.
# shellcheck shell=bash
source "$(dirname "$0")/lib.sh"

rounds=${JVMDB_BENCH_ROUNDS:-9}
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
	'javac -d classes Hello.java'
)

geometric_mean() {
	printf '%s\n' "$@" | awk '{ sum += log($1) } END { print exp(sum / NR) }'
}

# Enough runs for a program to be seen again, recorded, and found to have nothing more to teach.
warm_up() {
	for _ in 1 2 3 4; do
		eval "$1" >last.log 2>&1 </dev/null || return
		jvmdb cds wait
	done
}

measure_apps() {
	local app name times plain=() warm=() automatic=() commands
	for app in "${apps[@]}"; do
		name=${app%% *}
		commands=("$ours $app" "$theirs $app")
		if ((version >= 19)); then
			commands+=("$theirs 'JAVA_TOOL_OPTIONS=-XX:+AutoCreateSharedArchive \
				-XX:SharedArchiveFile=$version-$name.jsa' $app")
		fi
		if ! warm_up "${commands[0]} && ${commands[2]:-:}"; then
			echo "  $name does not run on $version, and is left out"
			continue
		fi
		read -ra times < <(seconds "$rounds" "${commands[@]}")
		warm+=("${times[0]}") plain+=("${times[1]}") automatic+=("${times[2]:-1}")
		ratio "$version: $name, warm / plain java" "${times[0]}" "${times[1]}" 0.90
	done
	ratio "$version: geometric mean of ${#warm[@]} / plain java" "$(geometric_mean "${warm[@]}")" \
		"$(geometric_mean "${plain[@]}")" "$( ((version < 25)) && echo 0.68 || echo 0.60)"
	((version < 19)) || ratio "$version: the same / -XX:+AutoCreateSharedArchive" \
		"$(geometric_mean "${warm[@]}")" "$(geometric_mean "${automatic[@]}")" 0.95
}

# Each run starts with a cache that has seen the program once. Removing it afterwards also spares
# the next run a dump in the background, which may still add a file meanwhile.
measure_recording() {
	local times
	rm -rf seen
	eval "$ours XDG_CACHE_HOME=$work/seen ${apps[0]}" >last.log
	read -ra times < <(seconds $((3 * rounds)) --prepare "cp -a seen first" \
		--cleanup "sh -c 'until rm -rf first; do :; done'" \
		"$ours XDG_CACHE_HOME=$work/first ${apps[0]}" "$theirs ${apps[0]}")
	ratio "$version: clojure, a recording run / plain java" "${times[@]}" 1.05
}

measure_overhead() {
	local archive times declined=-XX:+UseSignalChaining
	local -x XDG_CACHE_HOME=$work/hello-$version
	warm_up "enabled/bin/java -cp $fifty Hello"
	archive=$work/hello-$version.jsa
	jvmdb cds rebind -o "$archive" --any-mtime "$(jvmdb cds list | cut -f1 | grep '\.jsa$')" -cp "$fifty"
	read -ra times < <(seconds $((20 * rounds)) "enabled/bin/java -cp $fifty Hello" \
		"plain/bin/java -Xshare:on -XX:SharedArchiveFile=$archive -cp $fifty Hello")
	ratio "$version: hello with 50 jars / the same archive by hand" "${times[@]}" 1.04
	read -ra times < <(seconds $((20 * rounds)) {enabled,plain}"/bin/java $declined -cp $fifty Hello")
	ratio "$version: the same with no archive / plain java" "${times[@]}" 1.03
}

# Links are followed, so that nothing leads to the machine's own files. Some lead nowhere.
copy_jdk() {
	rm -rf "$1"
	mkdir "$1"
	cp -RL --preserve=mode,timestamps "$jdk"/{bin,conf,lib,release} "$1" 2>/dev/null || :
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
for version in ${JVMDB_BENCH_RELEASES:-17 21 25}; do
	for jdk in /usr/lib/jvm/* "${extra[@]}" ''; do
		if [[ -x $jdk/bin/javac ]] && grep -qs "^JAVA_VERSION=\"${version}[.\"]" "$jdk/release"; then
			break
		fi
	done
	if [[ -z $jdk ]]; then
		echo "  no JDK $version"
		continue
	fi
	copy_jdk plain
	copy_jdk enabled
	jvmdb cds enable enabled
	theirs="env JAVA_HOME=$work/plain 'PATH=$work/plain/bin:$PATH'"
	ours="env JAVA_HOME=$work/enabled 'PATH=$work/enabled/bin:$PATH'"
	[[ -n ${fifty:-} ]] || make_fifty
	measure_apps
	measure_recording
	measure_overhead
done
