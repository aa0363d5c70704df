#!/usr/bin/env bats
# jvmdb transition, for what a package declares: its libraries, its runtime and its resources.
# shellcheck disable=SC2016,SC2034,SC2154

load helpers
load libraries
load linkage
load repo
load transition

start='java -cp ROOT/usr/share/java/tool.jar:ROOT/usr/share/java/lib.jar App'

# lacks PACKAGE: dpkg lets the root do without it.
lacks() {
	PATH=$PATH:/usr/sbin:/sbin dpkg --root=root --log=/dev/null --force-not-root --purge "$1"
}

@test "a dependency that becomes optional, or one of several, counts as dropped" {
	package pool other 1
	put_tool "$start"
	package pool tool 1 lib
	for fields in 'Suggests: lib' 'Recommends: lib' 'Depends: other | lib'; do
		put_tool "$start"
		package new tool 2
		breaks 'tool lib.jar'
		lacks lib
		fails lib/Kept
	done
	put_tool "$start"
	fields='Depends: lib | of-another-release' package new tool 2
	breaks ''
}

@test "and so does that on a JNI library" {
	put jni /usr/lib/jni/libn.so bound.so
	package pool jni 1
	for dependency in jni '?jni'; do
		put user /usr/share/java/native.jar native.jar
		if [[ $dependency == jni ]]; then package pool user 1 jni; else package new user 2 "$dependency"; fi
	done
	breaks 'user N.f()V'
	lacks jni
	throws UnsatisfiedLinkError -Djava.library.path=root/usr/lib/jni -cp root/usr/share/java/native.jar N
}

@test "a new program does not pass if its main class leads to a library that it only suggests" {
	put_tool "$start"
	package new tool 1 '?lib'
	breaks 'tool lib.Kept'
	lacks lib
	fails lib/Kept
	compiled=lib.jar java_jar careful.jar 'App=class App { public static void main(String[] a) {
		try { lib.Kept.f(); } catch (NoClassDefFoundError e) {} } }'
	jar=careful.jar put_tool "$start"
	package new tool 1 '?lib'
	breaks ''
	lacks lib
	bash judge
}

@test "a script needs a runtime, which a library may bring" {
	package pool default-jre-headless 1
	package pool launcher 1 default-jre-headless
	put_tool "$start"
	package pool tool 1 lib default-jre-headless
	for dependency in launcher dep; do
		put_tool "$start"
		package new tool 2 lib $dependency
		breaks "$([[ $dependency == launcher ]] || echo 'tool java')"
	done
	lacks launcher
	lacks default-jre-headless
}

@test "an upload's classes have to suit the oldest runtime that it accepts" {
	java_jar modern.jar 'Modern=class Modern { public static void main(String[] a) {} }'
	put tool /usr/share/java/tool.jar modern.jar
	package pool tool 1 java11-runtime
	for runtime in java17-runtime java8-runtime; do
		put tool /usr/share/java/tool.jar modern.jar
		package new tool 2 $runtime
		breaks "$([[ $runtime == java17-runtime ]] || echo 'tool Modern')"
	done
	put tool /usr/share/java/tool.jar modern.jar
	package pool tool 2 java8-runtime
	rm pool/tool_1_*
	put tool /usr/share/java/tool.jar modern.jar
	package new tool 3 java8-runtime
	breaks ''
}

@test "a jar that newly uses previews is named" {
	echo 'class Early { public static void main(String[] a) {} }' >Early.java
	javac -J-XX:TieredStopAtLevel=1 Early.java
	zip -q plain.jar Early.class
	overwrite Early.class 4 '\xff\xff'
	zip -q early.jar Early.class
	put tool /usr/share/java/tool.jar plain.jar
	package pool tool 1
	put tool /usr/share/java/tool.jar early.jar
	package new tool 2
	breaks 'tool Early'
	throws UnsupportedClassVersionError -cp early.jar Early
}

@test "and so is one that keeps its versioned classes, and is no longer Multi-Release" {
	compile_java META-INF/versions/9 'Which=class Which { public static void main(String[] a) {} }'
	java_jar plain.jar 'Which=class Which { public static void main(String[] a) { throw new InternalError(); } }'
	zip -qr plain.jar META-INF
	cp plain.jar multi.jar
	add_entries multi.jar 'META-INF/MANIFEST.MF=Multi-Release: true\n'
	put tool /usr/share/java/tool.jar multi.jar
	package pool tool 1
	java -cp multi.jar Which
	put tool /usr/share/java/tool.jar plain.jar
	package new tool 2
	breaks 'tool Which'
	throws InternalError -cp plain.jar Which
}

# upload_texts JAR: it takes the place of tool.jar, and data.jar goes beside it.
upload_texts() {
	put tool /usr/share/java/tool.jar "$1"
	put tool /usr/share/java/data.jar data.jar
	package new tool 2
}

@test "a jar has to keep its resources within reach, even if it drops classes too" {
	java_jar less.jar 'Texts=package t; class Texts { public static void main(String[] a) { java.util.ResourceBundle.getBundle("t.words"); } }'
	java_jar bare.jar 'Old=package t; class Old {}'
	merge_jars code.jar less.jar bare.jar
	make_jar data.jar t/words.properties=a=b t/zoo.png=x
	cp code.jar whole.jar
	for entry in LICENSE=x t/package.html=x t/zoo.png=x t/words.properties=a=b; do add_entries whole.jar $entry; done
	put tool /usr/share/java/tool.jar whole.jar
	package pool tool 1
	for jar in code.jar less.jar; do
		upload_texts $jar
		breaks 'tool t/zoo.png'
		throws MissingResourceException -cp root/usr/share/java/tool.jar t.Texts
		add_entries $jar 'META-INF/MANIFEST.MF=Class-Path: data.jar\n'
		upload_texts $jar
		breaks ''
		java -cp root/usr/share/java/tool.jar t.Texts
	done
}

@test "a file in META-INF is a resource too, unless it only describes its jar" {
	java_jar code.jar 'Reader=class Reader { public static void main(String[] a) throws Exception { Reader.class.getResourceAsStream(a[0]).read(); } }'
	make_jar data.jar other=x
	for name in META-INF/{spring.handlers,maven/plugin.xml,maven/g/a/pom.properties} help/overview.html; do
		cp code.jar whole.jar
		add_entries whole.jar "$name=x"
		cp whole.jar plain.jar
		add_entries whole.jar META-INF/{LICENSE.txt,DEPENDENCIES,KEY.RSA}=x 'META-INF/maven/g/a/pom.xml=<project/>'
		put tool /usr/share/java/tool.jar whole.jar
		package pool tool 1
		upload_texts plain.jar
		breaks ''
		java -cp root/usr/share/java/tool.jar Reader "$name"
		upload_texts code.jar
		breaks "tool $name"
		throws NullPointerException -cp root/usr/share/java/tool.jar Reader "$name"
	done
}
