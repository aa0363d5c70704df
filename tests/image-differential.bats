#!/usr/bin/env bats
# Generated programs print the same in an image as on the whole JDK. JVMDB_IMAGE_CASES says how many
# each JDK gets, and JVMDB_IMAGE_SEED which comes first.
# shellcheck disable=SC2154
# bats file_tags=slow

load helpers
load libraries
load agent

PROBES=(Locales Charsets Xml Tls Jmx Signed Services Naming)

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	compile_programs "$PWD/probes" image/Probes.java
	compile_java lib 'Provider=package lib; public class Provider implements java.util.function.Supplier<String> {
		public String get() { return "provided"; } }'
	mkdir -p lib/META-INF/services && echo lib.Provider >lib/META-INF/services/java.util.function.Supplier
	printf 'Implementation-Version: 7\nImplementation-Title: lib\n' >lib/META-INF/MANIFEST.MF
	(cd lib && zip -qr ../lib.jar .) && cp lib.jar unsigned.jar
	# JDK 11.0.8 cannot read the PKCS #12 of a later one.
	keytool -genkeypair -storetype JKS -keypass password -keystore keys -storepass password -keyalg EC -dname CN=test
	jarsigner -keystore keys -storepass password lib.jar mykey >/dev/null
	seed=${JVMDB_IMAGE_SEED:-1}
}

teardown() {
	rm -rf "${BATS_TEST_TMPDIR:?}"/*
}

# pick NAME WORD...: sets NAME to one of the words. A subshell would have numbers of its own.
pick() {
	local words=("${@:2}")
	printf -v "$1" %s "${words[RANDOM % ${#words[@]}]}"
}

# Leaves a program in ./case, and java's arguments for it in $command. Two seeds in a row have every probe.
generate() {
	local i calls='' layout half
	RANDOM=$(((seed + 1) / 2))
	half=$((seed % 2 ? RANDOM : ~RANDOM))
	RANDOM=$seed
	rm -rf case && mkdir -p case/classes/probe
	for i in "${!PROBES[@]}"; do
		((half >> i & 1)) || continue
		calls+="Probes.show(${PROBES[i]}.run(random)); "
		cp "probes/probe/${PROBES[i]}".class case/classes/probe
	done
	echo "package probe; public class Main { public static void main(String[] a) throws Exception {
		var random = new java.util.Random(Long.parseLong(a[0])); $calls System.out.println(\"end\"); } }" >Main.java
	javac -J-XX:TieredStopAtLevel=1 --release 11 -cp probes -d case/classes Main.java
	cp probes/probe/Probes.class case/classes/probe && cp keys case/classes && cp lib.jar case
	mkdir case/classes/META-INF case/conf && touch case/conf/settings
	printf 'Main-Class: probe.Main\nClass-Path: lib.jar\n' >case/classes/META-INF/MANIFEST.MF
	(cd case/classes && zip -qr ../probe.jar .)
	pick layout '-jar case/probe.jar' '-cp case/conf:case/lib.jar:case/probe.jar probe.Main' \
		'-p case/lib.jar:case/probe.jar --add-modules java.naming,java.management,java.xml -m probe'
	# Plain java loses its elliptic curves if it checks a signature before its modules are resolved.
	[[ $layout != -p* ]] || cp unsigned.jar case/lib.jar
	read -ra command <<<"$layout"
}

check_cases() {
	local command how country last=$((seed + ${JVMDB_IMAGE_CASES:-2}))
	for (( ; seed < last; seed++)); do
		generate
		pick how --no-archive --train --train --update
		echo "seed $seed: $how ${command[*]}"
		rm -rf image moved
		expect 0 jvmdb image --jdk "$jdk" --name app "$how" -o image -- "${command[@]}" "$seed"
		mv image moved
		for country in en_US de_DE; do
			local -x JAVA_TOOL_OPTIONS="-Duser.language=${country%_*} -Duser.country=${country#*_}"
			expect 0 "$jdk/bin/java" "${command[@]}" "$seed${#country}"
			assert_contains "$output" end
			assert_equal "$(moved/bin/app "$seed${#country}" 2>&1)" "$stderr"$'\n'"$output"
		done
		unset JAVA_TOOL_OPTIONS
	done
}

@test "generated programs print the same in an image as on the whole JDK" {
	each_jdk check_cases
}
