#!/usr/bin/env bats
# Jars of every shape, against what the JDK reads from them.

load helpers
load libraries

setup() {
	need_command jar zip
	cd "$BATS_TEST_TMPDIR" || return
	mkdir ext
}

# Indexes ext/, and compares the names of its one file with those that the JDK lists.
same_as_jdk() {
	local theirs
	theirs=$(jar -J-Dfile.encoding=UTF-8 -J-Dstdout.encoding=UTF-8 -tf ext/"$1" |
		sed -E '/\/$/d; /^META-INF\//b; /\.class$/{s/\.class$//; y,/,.,}' | LC_ALL=C sort -u)
	[[ -n $theirs ]]
	expect 0 jvmdb index --strict ext
	assert_equal "$(cd ext && names)" "$theirs"
	rm ext/"$1"
}

@test "a prefix, a trailer and a long comment" {
	make_jar plain.jar p/A.class p/b.txt
	{ echo '#!/bin/sh' && cat plain.jar; } >ext/prefix.jar
	same_as_jdk prefix.jar
	{ cat plain.jar && echo trailer; } >ext/trailer.jar
	same_as_jdk trailer.jar
	{ head -c -2 plain.jar && printf '\xff\xff' && head -c 65535 /dev/zero | tr '\0' P; } >ext/comment.jar
	same_as_jdk comment.jar
}

@test "zip64, forced and with more than 65535 entries" {
	mkdir -p p
	touch p/A.class
	zip -q -fz ext/forced.jar p/A.class
	same_as_jdk forced.jar
	cat >Many.java <<-'EOF'
		class Many { public static void main(String[] a) throws Exception {
			try (var z = new java.util.zip.ZipOutputStream(new java.io.BufferedOutputStream(System.out))) {
				for (int i = 0; i < 70000; i++) z.putNextEntry(new java.util.zip.ZipEntry("p/C" + i + ".class"));
		} } }
	EOF
	java Many.java >ext/many.jar
	same_as_jdk many.jar
}

@test "repeated entries, and names that are not ASCII" {
	make_jar twice.jar p/A.class=1 p/B.class=2 'p/Grüße.class' '資源/😀.txt'
	LC_ALL=C sed 's,p/B\.class,p/A.class,g' twice.jar >ext/twice.jar
	same_as_jdk twice.jar
}

@test "a signed jar" {
	make_jar ext/signed.jar p/A.class
	keytool -genkeypair -keyalg EC -keystore keys -storepass secret -alias a -dname CN=a 2>/dev/null
	jarsigner -keystore keys -storepass secret ext/signed.jar a
	same_as_jdk signed.jar
}

@test "what the JDK refuses is refused, with the cause" {
	make_jar ext/latin.jar $'p/Gr\xfc.class'
	seq 1000 >text
	zip -q -Z bzip2 ext/bzip2.jar text
	zip -q -P secret ext/locked.jar text
	expect 0 jvmdb index ext
	assert_contains "$stderr" "latin.jar: the name of entry p/Gr\xfc.class is not UTF-8"
	assert_contains "$stderr" "bzip2.jar: entry text has compression method 12"
	assert_contains "$stderr" "locked.jar: entry text is encrypted"
	assert_silent jvmdb list ext
}

@test "versioned classes count only in a multi-release jar" {
	for manifest in 'Multi-Release: true\r\n' 'multi-release: TRUE\n' 'Multi-Release: tr\n ue\n'; do
		make_jar ext/a.jar "META-INF/MANIFEST.MF=$manifest" META-INF/versions/11/p/New.class
		jvmdb index ext
		assert_equal "$(jvmdb find --path ext p.New)" "$(row p.New jar ext/a.jar)"
	done
	make_jar ext/a.jar 'META-INF/MANIFEST.MF=A: b\n\nName: x\nMulti-Release: true\n' \
		META-INF/versions/11/p/New.class
	jvmdb index ext
	expect 1 jvmdb find --path ext p.New
	expect 0 jvmdb find --path ext META-INF/versions/11/p/New.class
}

@test "a library with a jar appended is both, and a cut one is reported" {
	make_jar a.jar p/A.class
	make_library liba.so Java_p_A_f
	cat liba.so a.jar >ext/libboth.so
	head -c -30 ext/libboth.so >ext/libcut.so
	expect 0 jvmdb index ext
	assert_contains "$stderr" "libcut.so: truncated"
	assert_equal "$(jvmdb list ext)" "$(row p.A jar ext/libboth.so && row p.A jni ext/libboth.so)"
}

@test "the distribution's jars" {
	for name in gson guava h2; do
		need_file "/usr/share/java/$name.jar"
		ln -s "/usr/share/java/$name.jar" ext/
		jvmdb index ext
		assert_equal "$(cd ext && names | grep -vx module-info)" "$(jar tf "ext/$name.jar" |
			sed -E '/\/$/d; /^module-info/d; /^META-INF\//b; /\.class$/{s/\.class$//; y,/,.,}' |
			LC_ALL=C sort -u)"
		rm "ext/$name.jar"
	done
}
