#!/usr/bin/env bats
# jvmdb java -Djava.ext.dirs=P
# A sanitized agent cannot be loaded into a JVM that jvmdb starts.
# bats file_tags=slow

load helpers
load libraries
load agent

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export XDG_CACHE_HOME=$PWD/cache
	mkdir 'my ext'
	for value in ext app; do
		compile_java "$value" "Dup=class Dup { static String value() { return \"$value\"; } }" \
			'Main=public class Main { public static void main(String[] a) { System.out.println(Dup.value() + a[0]); } }'
	done
	zip -qj 'my ext/dup.jar' ext/Dup.class
	jar cfe app.jar Main -C app .
	jvmdb index 'my ext'
}

wins_with_cds_on() {
	local java=(jvmdb java --jdk "$jdk")
	assert_equal "$("${java[@]}" -jar app.jar !)" app!
	jvmdb cds wait
	assert_contains "$("${java[@]}" -Xlog:class+load -jar app.jar !)" 'Dup source: shared objects file'

	echo '"-Djava.ext.dirs=absent:my ext"' >arguments
	expect 0 "${java[@]}" -Djava.ext.dirs=overridden @arguments -jar app.jar -Djava.ext.dirs=kept
	assert_equal "$output$stderr" ext-Djava.ext.dirs=kept
	JVMDB_CDS=off expect 0 "${java[@]}" -Xshare:off '-Djava.ext.dirs=my ext' -cp app Main !
	assert_equal "$output$stderr" ext!
}

@test "the ext directory wins, even where an archive has the class path's copy" {
	each_jdk wins_with_cds_on
}

@test "an empty value names no directory" {
	assert_equal "$(JVMDB_CDS=off jvmdb java -Djava.ext.dirs= -cp app Main !)" app!
}

@test "with no agent installed, the jars go on the class path" {
	mkdir bin
	cp "$JVMDB_PREFIX/bin/jvmdb" bin
	for main in '-jar app.jar' '-cp app Main'; do
		# shellcheck disable=SC2086
		JVMDB_CDS=off expect 0 bin/jvmdb java '-Djava.ext.dirs=my ext' $main !
		assert_equal "$output" ext!
		assert_contains "$stderr" "all ext jars go on the class path"
	done
}
