# What the agent's suites share.
# shellcheck shell=bash

# each_jdk FUNCTION: runs it with one JDK of each version in $jdk, or when quick with the first.
each_jdk() {
	local homes
	mapfile -t homes < <(test_releases | sampled 2)
	((${#homes[@]} > 0)) || missing "a JDK"
	for jdk in "${homes[@]}"; do
		version=$(jdk_version "$jdk")
		echo "on $jdk"
		"$1" </dev/null
		[[ -z ${JVMDB_TEST_QUICK:-} ]] || break
	done
}

# A sanitized agent needs the sanitizer first in the JVM, whose own faults and leaks are none of ours.
sanitizer_settings() {
	[[ -z ${JVMDB_SANITIZED:-} ]] || printf '%s\n' "LD_PRELOAD=$(cc -print-file-name=libasan.so)" \
		ASAN_OPTIONS=handle_segv=0:handle_sigfpe=0:handle_sigbus=0:detect_leaks=0
}

# For a test that has the agent loaded in some other way than by agent_java.
preload_sanitizer() {
	local setting
	while read -r setting; do
		export "${setting?}"
	done < <(sanitizer_settings)
}

# agent_java PATH ARG...: java with the agent, and with JNI checked.
agent_java() {
	local options=(-Xcheck:jni -Xshare:auto -XX:TieredStopAtLevel=1) preload
	((version < 24)) || [[ $* == *native-access* ]] || options+=(--enable-native-access=ALL-UNNAMED)
	mapfile -t preload < <(sanitizer_settings)
	env LC_ALL=C.UTF-8 "${preload[@]}" "$jdk/bin/java" "${options[@]}" \
		"-agentpath:$JVMDB_PREFIX/lib/jvmdb/libjvmdb-agent.so=path=$1" "${@:2}"
}

# compile_programs DIRECTORY [JAVAC-OPTION...] NAME.java...: those of tests/programs.
compile_programs() {
	(cd "$BATS_TEST_DIRNAME/programs" &&
		quick_javac --release 11 -encoding UTF-8 -nowarn -d "$@")
}

# Links the distribution's libraries into ./ext, and indexes it.
link_real_libraries() {
	local file
	mkdir -p ext
	for file in /usr/share/java/{gson,guava,h2,lz4-java,snappy-java,sqlite-jdbc}.jar \
		"$(jni_directory)"/lib{lz4-java,snappyjava,sqlitejdbc}.so; do
		need_file "$file"
		ln -s "$file" ext/
	done
	jvmdb index ext
}
