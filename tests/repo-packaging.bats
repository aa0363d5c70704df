#!/usr/bin/env bats
# jvmdb transition, for what packages do beside their jars: links, scripts and replacing one another.
# shellcheck disable=SC2016,SC2034,SC2154

load helpers
load libraries
load linkage
load repo
load transition

# put_launchers: two packages that run calm.jar, one from a directory of links and one by a script.
put_launchers() {
	rm pool/{app,far}_*
	put linked /usr/share/linked/lib/calm.jar '->../../calm/calm.jar'
	put linked /usr/share/linked/lib/lib.jar '->../../java/lib-1.jar'
	package pool linked 1 calm
	printf '%s\n' '#!/bin/sh' 'J=/usr/share/java' 'exec java -cp "/usr/share/scripted/main.jar:$J/lib.jar" Calm' >script
	put scripted /usr/bin/scripted script
	put scripted /usr/share/scripted/main.jar calm.jar
	package pool scripted 1 lib
	linked=(-cp 'root/usr/share/linked/lib/*' Calm)
	scripted=(-cp root/usr/share/scripted/main.jar:root/usr/share/java/lib.jar Calm)
}

@test "a package's links and scripts make a class path, which gets no jar that they do not name" {
	put_launchers
	put_library 1 needy.jar
	package new lib 2 dep
	breaks 'linked dep.Dep,scripted dep.Dep'
	throws NoClassDefFoundError "${linked[@]}"
	throws NoClassDefFoundError "${scripted[@]}"
	add_entries needy.jar 'META-INF/MANIFEST.MF=Class-Path: /usr/share/java/dep.jar dep.jar\n'
	put_library 1 needy.jar
	package new lib 2 dep
	breaks ''
	java "${linked[@]}"
	java "${scripted[@]}"

	put_library 1 gone.jar
	put more /usr/share/java/more.jar kept.jar
	package new lib 2 more
	package new more 2
	breaks 'linked lib.Kept,scripted lib.Kept'
	assert_contains "$output" 'is in a jar that is not on this class path'
	throws NoClassDefFoundError "${linked[@]}"
	throws NoClassDefFoundError "${scripted[@]}"
	java -cp 'root/usr/share/calm/calm.jar:root/usr/share/java/lib.jar:root/usr/share/java/more.jar' Calm
}

# upload_scripted JAR CLASS_PATH
upload_scripted() {
	printf '#!/bin/sh\nexec java -cp /usr/share/scripted/main.jar:%s Calm\n' "$2" >script
	put scripted /usr/bin/scripted script
	put scripted /usr/share/scripted/main.jar "$1"
	package new scripted 2 lib dep
}

@test "that goes for an upload's own too" {
	put_launchers
	compiled=dep.jar:lib.jar java_jar v2.jar 'Calm=class Calm { public static void main(String[] a) { lib.Kept.f(); new dep.Dep(); } }'
	upload_scripted v2.jar /usr/share/java/lib.jar
	breaks 'scripted dep.Dep'
	throws NoClassDefFoundError "${scripted[@]}"
	upload_scripted v2.jar /usr/share/java/lib.jar:/usr/share/java/dep.jar
	breaks ''
	upload_scripted v2.jar /usr/share/java/dep.jar
	breaks 'scripted lib.Kept'
	upload_scripted calm.jar /usr/share/java/dep.jar
	breaks 'scripted lib.Kept'

	# It gets dep.jar from a host already.
	upload_scripted v2.jar /usr/share/java/lib.jar
	mv new/scripted_2_all.deb pool/scripted_1_all.deb
	compiled=dep.jar java_jar more.jar 'More=class More extends dep.Dep { String f() { return super.toString(); } }'
	merge_jars v3.jar v2.jar more.jar
	upload_scripted v3.jar /usr/share/java/lib.jar
	breaks ''

	put linked /usr/share/linked/lib/calm.jar '->../../calm/calm.jar'
	put linked /usr/share/linked/lib/lib.jar '->../../java/lib-2.jar'
	package new linked 2 calm
	breaks 'linked lib.Kept'
	throws NoClassDefFoundError "${linked[@]}"
	put fresh /usr/share/fresh/lib.jar '->../java/lib-2.jar'
	package new fresh 1 lib
	breaks 'fresh lib.jar'
}

@test "each script has its own class path, and its main class must stay on that" {
	rm pool/{app,far,calm}_*
	compiled=dep.jar java_jar main.jar 'Main=package tool; public class Main { public static void main(String[] a) { new dep.Dep(); } }'
	cp main.jar leading.jar
	add_entries leading.jar 'META-INF/MANIFEST.MF=Class-Path: dep.jar\n'
	put_library 1 leading.jar
	package pool lib 1 dep
	put_script tool /usr/bin/full 'find_jars lib dep' 'run_java tool.Main'
	put_script tool /usr/bin/tool 'find_jars lib' 'if locate_jar other; then' '  find_jars dep' 'fi' 'run_java tool.Main'
	package pool tool 1 lib
	put_library 2 main.jar
	package new lib 2 dep
	breaks 'tool dep.Dep'
	throws NoClassDefFoundError -cp root/usr/share/java/lib.jar tool.Main

	put_library 2 kept.jar
	put lib /usr/share/java/moved.jar leading.jar
	package new lib 2 dep
	breaks 'tool tool.Main'
	assert_contains "$output" 'is named by a script, and is not on its class path'
}

@test "an upload's script or link loses a jar that it renames, or no longer depends on" {
	put_launchers
	put_script scripted /usr/bin/scripted 'exec java -cp /usr/share/scripted/main.jar:/usr/share/java/lib.jar Calm'
	put scripted /usr/share/scripted/other.jar calm.jar
	package new scripted 2 lib
	breaks 'scripted main.jar'
	for name in tool renamed; do
		put_script tool /usr/bin/tool 'exec java -cp /usr/share/java/tool.jar lib.Kept'
		put tool /usr/share/java/$name.jar kept.jar
		put tool /usr/share/ant/lib/tool.jar "->../../java/$name.jar"
		package "$([[ $name == tool ]] && echo pool || echo new)" tool "${#name}"
	done
	breaks 'tool tool.jar'
	put linked /usr/share/linked/lib/calm.jar '->../../calm/calm.jar'
	package new linked 2
	breaks 'linked calm.jar'
	assert_contains "$output" 'is in a package that is not depended on'
}

@test "a file in /etc and a unit of systemd name jars too" {
	rm pool/{app,far,calm}_*
	printf 'main is a.B\r\nload /usr/share/java/lib-1.jar\r\n' >configuration
	put configured /etc/configured/jars.conf configuration
	package pool configured 1 lib
	echo 'ExecStart=/usr/bin/java -cp /usr/share/java/lib-1.jar lib.Kept' >unit
	put service /usr/lib/systemd/system/a.service unit
	package pool service 1 lib
	put_library 2 lib.jar
	package new lib 2 dep
	breaks 'configured lib-1.jar,service lib-1.jar'
}

@test "and they lose a jar that is renamed" {
	put_launchers
	put_library 2 lib.jar
	package new lib 2 dep
	breaks 'linked lib.Kept'
	throws NoClassDefFoundError "${linked[@]}"
	java "${scripted[@]}"
	put lib /usr/share/java/lib-1.jar lib.jar
	package new lib 2 dep
	breaks 'scripted lib.jar'
	throws NoClassDefFoundError "${scripted[@]}"

	for line in 'find_jars dep \\\n lib' 'CLASSPATH=$(build-classpath dep lib)'; do
		printf '#!/bin/sh\n%b\n' "$line" >script
		put scripted /usr/bin/scripted script
		package pool scripted 1 lib
		put lib /usr/share/java/lib-1.jar lib.jar
		package new lib 2 dep
		breaks 'scripted lib.jar'
	done
}

@test "a package that is removed takes its jars along" {
	install_debs root pool/*.deb
	jvmdb repo index pool
	for system in --repo=pool --root=root; do
		expect 1 jvmdb transition $system --remove lib --html page.html
		assert_equal "$(columns 1,4)" 'app lib.Gone,calm lib.Kept,far dep.Dep'
		assert_silent jvmdb transition $system --remove bundle --remove far
		expect 2 jvmdb transition $system --remove lob
		assert_contains "$stderr" 'lob: there is no such package'
	done
	assert_contains "$(<page.html)" 'lib removed'
	package new lib 2
	expect 2 jvmdb transition --repo pool --remove lib new
}

@test "so does one that an upload makes obsolete, as dpkg has it" {
	fields=$'Provides: lib\nConflicts: lib (<< 2)\nReplaces: lib (<< 2)'
	put successor /usr/share/java/successor.jar lib.jar
	package new successor 2 dep
	breaks 'app lib.Gone'
	throws NoClassDefFoundError -jar root/usr/share/app/app.jar
	put successor /usr/share/java/lib.jar lib.jar
	package new successor 2 dep
	breaks ''
	runs_app

	for fields in $'Breaks: lib (<< 1)\nReplaces: lib (<< 1)' 'Replaces: lib' 'Provides: lib'; do
		package new successor 2
		breaks ''
		runs_app
	done

	fields=$'Conflicts: lib\nReplaces: lib'
	package pool rival 1
	package new rival 2
	jvmdb repo index pool
	assert_silent jvmdb transition --repo pool new
}

@test "each format has its own words for that" {
	need_command rpmbuild
	while IFS=' ' read -r format status text; do
		put_library 1 lib.jar
		package "$format" lib 1-1
		put calm /usr/share/calm/calm.jar calm.jar
		package "$format" calm 1-1 lib
		jvmdb repo index "$format"
		fields=${text//;/$'\n'} package new successor 2-1
		expect "$status" jvmdb transition --repo "$format" new
		rm -r new
	done <<-'EOF'
		rpm 1 Obsoletes: lib <= 1
		rpm 0 Obsoletes: lib < 1-1
		rpm 0 Conflicts: lib
		pacman 1 replaces = lib
		pacman 1 conflict = lib<2;provides = lib=2
		pacman 0 conflict = lib>1;provides = lib
		apk 1 depend = !lib;provides = lib=2-r1
		apk 0 replaces = lib
	EOF
}

@test "a link that a script has update-alternatives make is there, in each format" {
	need_command rpmbuild
	for format in deb rpm pacman apk; do
		put lib /usr/share/java/lib-1.jar lib.jar
		script='# Not --install /usr/share/java/lib.jar lib /usr/share/java/none.jar 9
			update-alternatives --install /usr/bin/lib lib /usr/share/lib/run 1 \
				--slave "/usr/share/java/lib.jar" lib.jar /usr/share/java/lib-1.jar' package $format lib 1-1
		put app /usr/share/app/app.jar app.jar
		package $format app 1-1 lib
		jvmdb repo index $format
		assert_silent jvmdb linkcheck --repo $format --no-optional
		put lib /usr/share/java/lib-1.jar lib.jar
		package "new-$format" lib 2-1
		expect 1 jvmdb transition --repo $format "new-$format"
		assert_equal "$(columns 1,4)" 'app lib.Gone'
	done
}

@test "a new package need not depend on the host of its plug-ins" {
	java_jar ant.jar 'Task=package org.apache.tools.ant; public class Task {}'
	put ant /usr/share/java/ant.jar ant.jar
	package pool ant 1
	for main in '' 'public static void main(String[] a) {}'; do
		compiled=ant.jar java_jar tool.jar "Run=public class Run extends org.apache.tools.ant.Task { $main }"
		put tool /usr/share/java/tool.jar tool.jar
		package new tool 1
		breaks "${main:+tool org.apache.tools.ant.Task}"
	done
	throws NoClassDefFoundError -cp tool.jar Run
}
