#!/usr/bin/env bats
# Runs each libFuzzer target from seeds that it makes, and on the inputs in fuzz/found that once
# broke it. The pass is short and seeded unless JVMDB_FUZZ_SECONDS is set.
# bats file_tags=slow

load helpers
load libraries
load linkage
load jmods
load repo

setup_file() {
	local top=$BATS_TEST_DIRNAME/.. libraries
	have_command clang || return 0
	cd "$BATS_FILE_TMPDIR" || return
	read -ra libraries < <(pkg-config --libs sqlite3 libelf zlib libdeflate libzstd libxxhash nettle hogweed gmp libarchive)
	mkdir objects
	# A short pass takes less time than the optimiser would.
	local -x level=-O0
	[[ -z ${JVMDB_FUZZ_SECONDS:-} ]] || level=-O1
	# shellcheck disable=SC2016
	find "$top"/src/{base,format,java,jdk,classdb,jmods,link,linkage,repo,cds,system} "$top/tests/fuzz" \
		-name repack -prune -o -name '*.c' -print |
		awk '{ print; print "objects/" NR ".o" }' | tr '\n' '\0' |
		xargs -0 -n 2 -P "$(nproc)" sh -c '
			clang -std=c11 -g "$level" -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all \
				-include "$JVMDB_BUILD/config.h" -iquote "$0/src" -c "$1" -o "$2" \
				$(printf -- "-DJVMDB_%sDIR=\"/\" " BIN LIB LIBEXEC DATA LOCALSTATE)' "$top"
	clang -fsanitize=fuzzer,address,undefined -o fuzz objects/*.o "${libraries[@]}"
}

setup() {
	need_command clang
	cd "$BATS_TEST_TMPDIR" || return
	mkdir seeds
}

# fuzz TARGET RUNS
fuzz() {
	local found=$BATS_TEST_DIRNAME/fuzz/found/$1 budget=(-seed=1 "-runs=$2")
	[[ -z ${JVMDB_TEST_SAMPLE:-} ]] || budget=(-seed=1 "-runs=$(($2 / 8))")
	[[ -z ${JVMDB_FUZZ_SECONDS:-} ]] || budget=("-max_total_time=$JVMDB_FUZZ_SECONDS")
	[[ ! -d $found ]] || cp "$found"/* seeds
	JVMDB_FUZZ=$1 "$BATS_FILE_TMPDIR/fuzz" "${budget[@]}" -timeout=20 -rss_limit_mb=3000 \
		"-artifact_prefix=$JVMDB_BUILD/$1-" seeds >log 2>&1 || fail "$(grep -v '^#[0-9]' log | tail -n 60)"
	echo "# $1: $(grep DONE log)" >&3
}

@test "zip" {
	make_jar seeds/plain p/A.class=aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 'META-INF/MANIFEST.MF=Multi-Release: true\n' \
		META-INF/versions/11/p/A.class
	touch A.class
	zip -q -fz seeds/wide.zip A.class
	{ printf 'JM\1\0' && cat seeds/plain; } >seeds/jmod
	cp seeds/plain in.jar
	zip -q0 seeds/nested.zip in.jar
	fuzz zip 30000
}

@test "elf" {
	for tools in s390x-linux-gnu- powerpc-linux-gnu-; do
		need_command "${tools}as"
		# shellcheck disable=SC2016
		make_library "$tools" "seeds/$tools" Java_p_A_f '_ZN1p1A6class$E' A.header 'Lp/A;'
		cp "seeds/$tools" "seeds/$tools-bare"
	done
	cc -g -shared -x c -o seeds/debug - <<<'int f(void) { return 1; }'
	overwrite seeds/s390x-linux-gnu--bare 40 '\0\0\0\0\0\0\0\0'
	overwrite seeds/s390x-linux-gnu--bare 60 '\0\0\0\0'
	fuzz elf 10000
}

@test "manifest" {
	printf 'Manifest-Version: 1.0\r\nClass-Path: a.jar\r\n  b.jar\r\n\r\nName: x\r\n' >seeds/a
	fuzz manifest 50000
}

@test "keystore" {
	printf '\xfe\xed\xfe\xed\0\0\0\2\0\0\0\2\0\0\0\2\0\1a12345678\0\1X\0\0\0\1c\0\0\0\1' >seeds/jks
	printf '\x30\x81\x0c\2\1\0\x30\3\6\1a\4\2ab' >seeds/der
	printf -- '-----BEGIN EC PRIVATE KEY-----\nProc-Type: 4\n\n%064d\n' 0 >seeds/pem
	fuzz keystore 50000
}

@test "class" {
	tiny_jdk jdk
	jmod_cat jdk/jmods/java.base.jmod classes/module-info.class >seeds/module-info
	compile_java seeds 'A=@Deprecated(since = "1") class A { long n = 1L << 40; Runnable r = () -> {};
		void f(@Deprecated A[] a) {} @interface B { Class<?>[] c() default { A.class }; } }'
	fuzz class 30000
}

@test "linkage" {
	compile_java classes 'A=class A extends B implements I { native void n(); Runnable r = this::n;
		B f(long n, A[] a) throws Exception { try { switch ((int) n) { case 1: case 2: case 3: return a[0];
			case 900: "".getBytes("x"); } } catch (NoSuchFieldError e) { super.g(); }
			return n > 0 ? new A() : new C(); } }' 'B=class B { protected void g() {} }' \
		'C=class C extends A { I i = new A(); }' 'I=interface I { default void h() {} }'
	mv classes/A.class seeds
	ln -s ../input classes/A.class
	ln -s "$(test_jdks | head -n 1)" jdk
	fuzz linkage 1500
}

@test "strip" {
	echo '@Deprecated(since = "n") class A<T> { long n = 1L << 40; T f(T given) { Runnable r = () -> {}; return given; } }' >A.java
	javac -J-XX:TieredStopAtLevel=1 -g -parameters -d seeds A.java
	fuzz strip 30000
}

@test "module" {
	tiny_jdk jdk
	cp "$JVMDB_PREFIX/share/jvmdb/jmods-files.list" rules
	mkdir -p src/p
	echo 'module app { requires static java.sql; exports p to java.base; opens p; uses Runnable;
		provides Runnable with p.A; }' >src/module-info.java
	echo 'package p; public class A implements Runnable { public void run() {} }' >src/p/A.java
	javac -J-XX:TieredStopAtLevel=1 --release 11 -d app src/module-info.java src/p/A.java
	mv app/module-info.class seeds
	jmod_cat jdk/jmods/java.base.jmod classes/module-info.class >seeds/base
	ln -s ../input app/module-info.class
	make_jar seeds/jar META-INF/services/p.S=x 'META-INF/MANIFEST.MF=Multi-Release: true\n' META-INF/versions/9/p/A.class
	cp "$tiny_jmods/tiny.tool.jmod" seeds
	ln -s input input.jar && ln -s input input.jmod
	fuzz module 5000
}

@test "image-names" {
	printf '%s\n' a/B.class a/b/.c a.b/c META-INF/x a/B top. >seeds/a
	fuzz image-names 10000
}

@test "link-options" {
	printf '%s\n' '# c' "a = b \\" ' c' 'k\ :\u0041' >seeds/properties
	printf '%s' '**.md,glob:/a/[!b-c]?,regex:/j\.\w+/(a|b)*[^/]' >seeds/patterns
	printf '%s' 'add:A=https://b:C=d' >seeds/add
	fuzz link-options 10000
}

@test "locales" {
	printf '%s' 'en-US, ja,*-IN,zh-Hant-*,' >seeds/list
	printf '%s' 'no-NO-NY' >seeds/tag
	echo 'import java.util.*; class T { static Map<Object, Object> parentLocalesMap, singleEquivMap, regionVariantEquivMap;
		static { parentLocalesMap.put(Locale.ROOT, new String[] { "", "zh-Hant" }); singleEquivMap.put("he", "iw");
		parentLocalesMap.put("no", new String[] { "nb", "nn" }); regionVariantEquivMap.put("-de", "-dd"); } }' >T.java
	javac -J-XX:TieredStopAtLevel=1 -d seeds T.java
	fuzz locales 20000
}

@test "symbol" {
	printf %s Java_p_Gr_000fc_1x_f__I >seeds/jni
	# shellcheck disable=SC2016
	printf %s '_ZN1p7delete$8Gr__Ufc_6class$E' >seeds/gcj
	printf %s 'Lp/Foo;' >seeds/aot
	fuzz symbol 50000
}

@test "jimage" {
	for option in --compress={0,1,2} --endian=big; do
		tiny_jdk "jdk$option" "$option"
		cp "jdk$option/lib/modules" "seeds/$option"
	done
	fuzz jimage 20000
}

@test "runtime-link" {
	printf '6|0|%0128d|lib/libjava.so\n3|1|legal/java.base/LICENSE|legal/x/LICENSE\n' 0 >seeds/files
	printf '\0\0\xab\xba\0\0\0\1\0\3\0\0\0\6/m/a.x\0\0\0\2hi' >seeds/diff
	fuzz runtime-link 50000
}

@test "command" {
	printf '%s\n' '-cp "a b:*" # comment' "-Xmx1g --add-opens 'm/p=ALL\\" "  -UNNAMED' -p mods" \
		'-XX:+UseZGC -javaagent:a.jar -Xshare:off Main @input' >seeds/class
	echo '--disable-@files -Djava.class.path=x -jar a.jar @@b' >seeds/jar
	echo '@input --module=m/p.Main' >seeds/module
	fuzz command 20000
}

@test "script" {
	# shellcheck disable=SC2016
	printf '%s\n' '#!/bin/sh' 'V=1; J="$D/a-${V}.jar" # c' "java -jar -Xss1m \\" ' "$J"' 'run_jar b' \
		'CP=$(build-classpath a/b c):/usr/share/java/d/e.jar' >seeds/a
	cat >seeds/b <<-'EOF'
		#!/bin/sh
		set -eu
		cd /usr/share/a
		for j in lib/*.jar b.jar; do P=${P:+$P:}$j; done
		if [ -z "${O:-}" ]; then O='-Xmx1g -Da=b'; elif test "$O" = x; then exit 1; else export O; fi
		[ -n "$P" ] && CLASSPATH=$P exec java $O --add-opens m/p=ALL-UNNAMED p.Main "$@" || exit
	EOF
	printf '%s\n' '. /usr/lib/java-wrappers/java-wrappers.sh' 'find_java_runtime java8' 'find_jars a b' 'run_java p.Main' >seeds/c
	printf '%s\n' '. /usr/share/java-utils/java-functions' 'MAIN_CLASS=p.Main' 'set_jvm' 'set_classpath a/b' 'run' >seeds/d
	fuzz script 50000
}

@test "class-list" {
	printf '%s\n' 'p/Main id: 1' 'q.B id: 2 super: 1 source: a.jar' '@lambda-proxy p/Main run ()V' \
		'@cp p/Main 1 2' 'p.C source: file:/a.jar' '# comment' \
		' klass: 0x1 super: 0x2 loader: [a ClassLoaders] bytes: 9 checksum: 1f' >seeds/a
	fuzz class-list 20000
}

@test "class-database" {
	mkdir ext
	make_jar ext/a.jar p/A.class=a p/b.txt
	make_jar ext/b.jar p/A.class=b
	make_library ext/liba.so Java_p_A_f
	jvmdb index -o seeds/a.db ext
	echo b.jar >ext/classes.prefer
	jvmdb index --nested -o seeds/b.db ext
	gcj-dbtool -f seeds/a.db ext/a.jar /a.so
	fuzz class-database 3000
}

@test "jmod-record" {
	tiny_jdk jdk
	cp "$JVMDB_PREFIX/share/jvmdb/jmods-files.list" rules
	mkdir lib
	head -c 5000000 /dev/zero >lib/libtool.debuginfo
	rezip jdk/jmods/tiny.tool.jmod lib/libtool.debuginfo
	for option in --lean --no-debug --verbose; do
		jvmdb jmods record "$option" jdk
		mv jdk/lib/jmod_resources "seeds/$option"
	done
	ln -s ../../input jdk/lib/jmod_resources
	fuzz jmod-record 3000
}

# dump JDK ARCHIVE OPTION...
dump() {
	[[ -f a.jar ]] || { compile_java . 'A=class A { public static void main(String[] a) {} }' && zip -q a.jar A.class; }
	jvmdb cds dump --jdk "$1" -o "$2" "${@:3}" -- -cp a.jar A
}

@test "cds-record" {
	echo A >list
	dump "$(test_jdks | head -n 1)" a.jsa --class-list list
	mv a.jsa.jvmdb seeds
	ln -s input archive.jvmdb
	fuzz cds-record 3000
}

@test "archive" {
	mkdir archives
	echo A >list
	for jdk in $(test_jdks); do
		version=$(jdk_version "$jdk") options=(--dynamic)
		[[ ! -e archives/$version ]] || continue
		((version > 11)) && [[ -e $jdk/lib/server/classes.jsa ]] || options=(--class-list list)
		dump "$jdk" "archives/$version" "${options[@]}"
		rm "archives/$version.jvmdb"
	done
	for i in {0..3}; do
		printf "\\$i%b" '\40\10\21\7' >"seeds/$i"
	done
	fuzz archive 500
}

@test "config" {
	mkdir -p etc/jvmdb
	ln -s /input etc/jvmdb/jvmdb.conf
	printf '%s\n' '[cds]' 'time-limit = 5 ; x' '[application a]' 'class-path = /a:/b/' 'option = -x' \
		'jdk = /j' 'enabled = no' '[classdb]' 'directory =' >seeds/a
	fuzz config 10000
}

# A jar with some of everything that a skeleton holds. Its broken providers lead to a search for callers,
# in the jar and in a small module of the JDK. A service of java.base would take a second at each run.
varied_jar() {
	java_jar a.jar 'A=class A extends B implements Runnable { native void n() throws Exception; class I {} String s = "javax.a.B";
		public void run() { try { new B().f(this::run); } catch (NoClassDefFoundError e) {} } }' 'B=class B { void f(Runnable r) {} }'
	add_entries a.jar 'META-INF/MANIFEST.MF=Main-Class: A\nClass-Path: b.jar\n' META-INF/services/B=A \
		META-INF/services/javax.script.ScriptEngineFactory=A
	cp a.jar in.jar
	zip -q0 a.jar in.jar
}

@test "package" {
	need_command dpkg-deb
	need_command rpmbuild
	varied_jar
	make_library liba.so Java_A_n
	# shellcheck disable=SC2034
	for format in deb rpm pacman apk; do
		put a /usr/share/java/a.jar a.jar
		put a /usr/share/java/b.jar '->../java/a.jar'
		put a /usr/lib/jni/liba.so liba.so
		script='update-alternatives --install /usr/share/java/c.jar c /usr/share/java/a.jar 1' \
			compression=none payload=w0.ufdio package seeds a 1:1-1 'java-runtime>=8' '?b'
	done
	zstd -qd --rm seeds/*.zst
	tar -xzf "$BATS_TEST_DIRNAME/data/packages-1.tar.gz"
	cp packages-1/*.rpm seeds
	fuzz package 4000
}

@test "version" {
	echo -n '1:1.0~rc1+x-1.fc2 1.0^a_p1-r2' >seeds/a
	fuzz version 100000
}

@test "marks" {
	echo '<?xml?><project><!-- a --><dependencies><dependency><artifactId>a</artifactId><scope>provided</scope><b/>
		<![CDATA[x]]></dependency></dependencies></project>' >seeds/pom
	echo -n 'a.b;c;version="[1,2)";resolution:=optional,d' >seeds/osgi
	fuzz marks 50000
}

@test "skeleton" {
	need_command dpkg-deb
	varied_jar
	put a /a.jar a.jar
	package pool a 1
	jvmdb repo index pool
	sqlite3 pool/packages.db "SELECT writefile((id >> 32) || '.zst', bytes) FROM section" >/dev/null
	zstd -qd 1.zst 2.zst
	size=$(stat -c %s 1)
	{ printf '%b' "$(printf '\\x%02x' $((size >> 8)) $((size & 255)))" && cat 1 2; } >seeds/a
	ln -s "$(test_jdks | head -n 1)" jdk
	fuzz skeleton 1500
}

@test "repository" {
	tar -xzf "$BATS_TEST_DIRNAME/data/packages-1.tar.gz"
	cp packages-1/packages.db seeds
	fuzz repository 3000
}
