#!/usr/bin/env bats
# The files that a program uses, and that its image must not lack.
# shellcheck disable=SC2154

load helpers
load libraries
load linkage
load agent
load image
load image-small

# Prints what $stderr says of each file, with no $here in it.
lacks() {
	sed -n "s,$here/,,g; s/^jvmdb: \(.*; pass\)/\1/p" <<<"$stderr"
}

check_beside() {
	refuses "the image would lack" --jdk "$jdk" --train "${options[@]}" -- -jar q/jars/app.jar beside:{plugins/a,plugins/b,../etc/c,none}
	assert_equal "$(lacks)" "q/jars/plugins/a: the program uses it; pass --add q/jars/plugins=app/plugins
q/etc/c: the program uses it; pass --add q/etc=etc"
}

# bats test_tags=slow
@test "a file that training misses near the jar stops the build, if the original has it" {
	jar_of q/jars/app.jar Show 'Main-Class: app.Show'
	mkdir q/{jars/plugins,etc} && touch q/{jars/plugins/{a,b},jars/made,etc/c}
	each_jdk check_beside
	refuses "plugins=app/plugins" --train "${options[@]}" -- -cp q/etc:q/jars/app.jar app.Show beside:plugins
	refuses "plugins=app/plugins" --train "${options[@]}" -- -p q/jars/app.jar -m app/app.Show beside:plugins
	expect 0 jvmdb image --train "${options[@]}" --add q/etc=etc --exclude q/jars/plugins -o image -- \
		-jar q/jars/app.jar beside:{plugins/a,../etc/c,made} create:made
	assert_equal "$(image/bin/app beside:{plugins/a,../etc/c,made} | xargs)" 'false true false'
}

@test "a directory that training lists near the jar must come whole, unless the rest is excluded" {
	jar_of q/app.jar Show 'Main-Class: app.Show' && jar_of q/app-contrib.jar A=1
	touch q/{README,.hidden}
	refuses "$here/q: the program lists it, and may want app-contrib.jar;" --train "${options[@]}" -- -jar q/app.jar list:.
	expect 0 jvmdb image --train "${options[@]}" --add q/app-contrib.jar --exclude q -o image -- -jar q/app.jar list:.
	assert_equal "$(image/bin/app list:.)" 2
}

@test "a link is not excluded with the directory that it leads into" {
	jar_of q/app.jar Show 'Main-Class: app.Show' && jar_of shared/a.jar A=1
	ln -s ../shared/a.jar q/a.jar
	refuses "--add $here/q/a.jar=app/a.jar" --train "${options[@]}" --exclude shared -- -jar q/app.jar beside:a.jar
	expect 0 jvmdb image --train "${options[@]}" --exclude q/a.jar -o image -- -jar q/app.jar beside:a.jar
}

check_jdk_files() {
	rm -rf image
	command=(--jdk "$jdk" --train "${options[@]}" --jlink-options=--no-header-files)
	refuses "pass --add $jdk/include=include" "${command[@]}" -- -jar app.jar jdk:include/jni.h
	expect 0 jvmdb image "${command[@]}" --add "$jdk/include=include" -o image -- -jar app.jar jdk:include/jni.h 'tool:javap -version'
	assert_equal "$(image/bin/app jdk:include/jni.h 'tool:javap -version' | xargs)" \
		"$(stat -Lc %s "$jdk/include/jni.h") $("$jdk/bin/javap" -version)"
}

# bats test_tags=slow
@test "an image must have the files of the JDK that training reads, and gets the tools that it starts" {
	jar_of app.jar Show 'Main-Class: app.Show'
	each_jdk check_jdk_files
}

@test "a distribution keeps its layout, and its settings do not stay behind unasked" {
	jar_of q/lib/app.jar Show && jar_of q/lib/ext/a.jar A=1
	mkdir q/{bin,config} && touch q/config/c
	command=(-- -cp q/lib/app.jar:q/lib/ext/a.jar app.Show)
	refuses "which may read $here/q/config" "${options[@]}" "${command[@]}"
	refuses "q/config=app/config" --train "${options[@]}" "${command[@]}" beside:../config/c
	(cd q && echo config/c >list && expect 2 jvmdb image --train "${options[@]}" -o ../image -- -cp lib/app.jar app.Show follow:list &&
		assert_equal "$(lacks)" "q/config/c: the program uses it; pass --add q/config=app/config")
	quick_image --no-services --add q/config "${command[@]}"
	assert_equal "$(image/bin/app beside:../{lib/app.jar,lib/ext/a.jar,config/c} | xargs)" 'true true true'
}

@test "an OCI image must have what training reads and runs, but for the inputs that its arguments name" {
	jar_of target/app.jar Show 'Main-Class: app.Show'
	mkdir -p work/{conf,data} && cd work
	echo one >conf/a && echo two >data/b && echo three >word && chmod 600 word
	printf '%s\n' conf/a data/b word /etc/nsswitch.conf /usr/include/errno.h >list.txt
	command=(-- -jar ../target/app.jar follow:list.txt 'run:seq 4 4' run:uname)
	expect 0 jvmdb image --train "${options[@]}" -o ../tree "${command[@]}"
	assert_contains "$output" $'data\t/usr/include/errno.h'
	assert_contains "$output" $'data\t'"$(type -P seq)"
	assert_lacks "$output" conf/a
	expect 2 jvmdb image --train "${options[@]}" --oci ../oci -o ../image "${command[@]}"
	seq=$(type -P seq)
	assert_equal "$(lacks)" "work/conf/a: the program uses it; pass --add work/conf=app/conf
work/data/b: the program uses it; pass --add work/data=app/data
work/word: the program uses it, but it is not readable by everyone; pass --exclude work/word, unless it is to ship at app/word
/usr/include/errno.h: the program uses it; pass --add /usr/include/errno.h=/usr/include/errno.h
$seq: the program runs it; pass --add $seq=$seq"

	echo data/b >settings
	expect 2 jvmdb image --train "${options[@]}" --oci ../oci -o ../image -- -jar ../target/app.jar database:settings
	assert_contains "$stderr" "data/b: the program uses it"
	echo state >data/c && echo data/c >settings
	expect 2 jvmdb image --train "${options[@]}" --oci ../oci -o ../image -- -jar ../target/app.jar update:settings
	assert_contains "$stderr" "data/c: the program uses it"
	rm data/c

	added=(--add conf/a --add data=app/data --add word --add /usr/include/errno.h=/usr/include/ --add "$seq=$seq")
	expect 2 jvmdb image "${options[@]}" --oci ../oci -o ../image --cmd follow:list.txt "${command[@]}"
	assert_contains "$stderr" "list.txt=app/list.txt"
	run_oci --train "${added[@]}" --add list.txt --cmd follow:list.txt --cmd 'run:seq 4 4' "${command[@]}"
	assert_equal "$output" "$(cat conf/a data/b word ../bundle/rootfs/etc/nsswitch.conf /usr/include/errno.h && echo 4)"
}

@test "an absolute path in a text file or in --cmd must lead somewhere in an OCI image" {
	jar_of app.jar Show 'Main-Class: app.Show'
	touch key list && echo "<key file='$here/key' other='$here/none'/>" >settings.xml
	refuses "$here/key: app/settings.xml names it" --oci oci --add settings.xml --cmd "$here/list" -- -jar app.jar
	assert_contains "$stderr" "$here/list: --cmd names it"
	assert_lacks "$stderr" none
	outside=$(mktemp -d /var/tmp/site.XXXXXX) && chmod 755 "$outside"
	echo "root=file://$outside, shell=/bin/sh, page=http://host$outside/" >site.conf && echo "read $here/key" >old.log
	run jvmdb image --oci oci -o image --add site.conf --add old.log -- -jar app.jar
	rmdir "$outside"
	assert_equal "${lines[0]}" "jvmdb: $outside: app/site.conf names it; pass --add $outside=$outside"
	assert_contains "${lines[1]}" "in 1 place;"
	echo 'bundles=/usr/share/java/*.jar documents=/usr/share/doc' >paths.conf
	refuses "/usr/share/java: app/paths.conf names it" --oci oci --add paths.conf -- -jar app.jar
	assert_contains "$stderr" "in 1 place;"
	quick_image --no-services --add paths.conf -- -jar app.jar
	assert_contains "$output" $'data\t/usr/share/java'
	refuses "an absolute place takes --oci" --add key=/etc/key -- -jar app.jar
	refuses "is not where a container has mounts" --oci oci --add key=/tmp/key -- -jar app.jar
	refuses "has a /etc/passwd of its own" "${options[@]}" --oci oci --add key=/etc/passwd -- -jar app.jar
}

# bats test_tags=slow
@test "an OCI image starts in the copy of the working directory, and can write where training has" {
	jar_of target/app.jar Show 'Main-Class: app.Show'
	mkdir -p work/{logs,gc,conf} && cd work && echo old >conf/state
	writes=(write:logs/a.log mkdir:new write:new/b write:conf/state)
	command=(-- -Xlog:gc:file=gc/gc.log -jar ../target/app.jar)
	run_oci --train --add conf "${writes[@]/#/--cmd=}" "${command[@]}" "${writes[@]}"
	assert_equal "$(cd ../image/app && find . -mindepth 1 ! -name app.jar -printf '%P\n' | sort | xargs) $(<../image/app/conf/state)" \
		'conf conf/state gc logs old'

	expect 2 jvmdb image -o ../other --add . -- -jar ../target/app.jar
	assert_contains "$stderr" "4 files would ship by accident"
	assert_contains "$stderr" "logs/a.log: was written by an earlier training run"
	rm -r new gc/* && echo mine >conf/state && echo conf/state >list
	run_oci --train --add . --exclude logs --cmd=write:logs/b --cmd follow:list --cmd property:user.dir "${command[@]}" write:logs/b
	assert_equal "$output" $'mine\n/opt/app/app/work'
}

@test "a directory that an earlier training run made is not taken for the application's" {
	jar_of app.jar Show 'Main-Class: app.Show'
	mkdir site && cd site && echo store/data >list
	expect 0 jvmdb image --train "${options[@]}" --oci ../first -o ../tree -- -jar ../app.jar mkdir:store write:store/data
	command=(--train "${options[@]}" --oci ../oci -o ../image)
	expect 2 jvmdb image "${command[@]}" -- -jar ../app.jar follow:list
	assert_contains "$stderr" "an earlier training run made $here/site/store; move that away"
	expect 0 jvmdb image "${command[@]}" --exclude store -- -jar ../app.jar follow:list write:store/more
	assert_equal "$(ls ../image/app)" app.jar
}

@test "what --cmd names is no test input, even if it is a mere word" {
	jar_of app.jar Show 'Main-Class: app.Show'
	mkdir -p site/conf && cd site && touch conf/{a,b}
	command=(--oci oci --cmd conf --cmd /usr/include --cmd /tmp --cmd none)
	expect 2 jvmdb image "${options[@]}" "${command[@]}" -o image -- -jar ../app.jar
	assert_equal "$(lacks)" "site/conf: the program uses it; pass --add site/conf=app/conf
/usr/include: --cmd names it; pass --add /usr/include=/usr/include"
	expect 2 jvmdb image --train "${options[@]}" --oci oci --cmd conf --add conf/a=app/conf/a -o image -- -jar ../app.jar conf follow:conf/b
	assert_equal "$(lacks)" "site/conf/b: the program uses it; pass --add site/conf/b=app/conf/b"
}

@test "what a started program reads must be there too, and from the root every path is absolute" {
	jar_of app.jar Show 'Main-Class: app.Show'
	printf '#!/bin/sh\ncat /usr/include/errno.h >/dev/null\n' >script && chmod +x script
	for directory in "$here" /; do
		cd "$directory"
		expect 2 jvmdb image --train "${options[@]}" --add "$here/script" --oci "$here/oci" -o "$here/image" -- -jar "$here/app.jar" "run:$here/script"
		assert_equal "$(lacks)" '/usr/include/errno.h: the program uses it; pass --add /usr/include/errno.h=/usr/include/errno.h'
	done
}

@test "a directory that training writes into by its absolute path must be added, or left to a volume" {
	jar_of app.jar Show 'Main-Class: app.Show'
	outside=$(mktemp -d /var/tmp/logs.XXXXXX) && chmod 755 "$outside" && echo "$outside/log" >where
	command=(--train "${options[@]}" --oci oci -o image)
	run jvmdb image "${command[@]}" -- -jar app.jar update:where
	rm "$outside/log"
	first=${lines[0]}
	run jvmdb image "${command[@]}" --exclude "$outside" -- -jar app.jar update:where
	rm -r "$outside"
	assert_contains "$first" "$outside: the program writes there; pass --exclude $outside"
	assert_equal "$status" 0
}

# bats test_tags=slow
@test "the training of an OCI image has the home that its user will have" {
	jar_of app.jar Show 'Main-Class: app.Show'
	mkdir -p home/.config/app site && cd site
	export HOME=$here/home CACHED=/usr/include/errno.h
	echo mine >"$HOME/.config/app/settings" && touch "$HOME/.warm"
	command=(-- -jar ../app.jar user:.config/app/settings cache:.warm cache:.cold)
	expect 2 jvmdb image --train "${options[@]}" --oci oci -o image "${command[@]}"
	assert_equal "$(lacks)" "home/.config/app/settings: the program uses it; pass --add home/.config/app/settings=/home/app/.config/app/settings
$CACHED: the program uses it; pass --add $CACHED=$CACHED"

	run_oci --train --exclude "$CACHED" --add "$HOME/.config/app/settings=/home/app/.config/app/settings" \
		--cmd user:.config/app/settings --cmd user:.warm --cmd zone: --cmd write:/home/app/.config/app/state "${command[@]}"
	assert_equal "$output" $'mine\nnone\n'"$(env -u TZ java -jar ../app.jar zone:)"
	expect 0 jvmdb image --train "${options[@]}" --exclude "$CACHED" --exclude "$HOME/.config" --oci oci -o image "${command[@]}"
	assert_equal "${stderr_lines[0]}" mine
	assert_equal "$(cd "$HOME" && find . -type f -o -type l | sort | xargs)" './.config/app/settings ./.warm'
}

@test "a store in the home is proposed whole, and a lack is told in place of the failure that it causes" {
	java_jar app.jar 'App=class App { public static void main(String[] a) throws Exception {
		for (String name : a) new java.io.FileReader(System.getProperty("user.home") + "/.store/all/" + name + "/1").close(); } }'
	mkdir -p home/.store/all/{a,b} site && cd site
	export HOME=$here/home
	touch "$HOME"/.store/all/{a,b}/1
	expect 2 jvmdb image --train "${options[@]}" --oci oci -o image -- -cp ../app.jar App a b
	assert_contains "$stderr" "--add $HOME/.store/all=/home/app/.store/all would bring it all"
	assert_lacks "$stderr" --any-status
	run_oci --train --add "$HOME/.store/all/a/1=/home/app/.store/all/a/1" --add "$HOME/.store/all=/home/app/.store/all" \
		--cmd a --cmd b -- -cp ../app.jar App a b
}

@test "additions that keep their paths may lie in each other, and java can tell their times" {
	java_jar app.jar 'App=class App { public static void main(String[] a) {
		System.out.println(new java.io.File(a[0]).lastModified() > 0); } }'
	inner=/usr/include/linux/byteorder
	run_oci --add "$inner=$inner" --add "$inner/big_endian.h=$inner/" --cmd "$inner/big_endian.h" -- -cp app.jar App
	assert_equal "$output" true
}

@test "a link that the program resolves before it reads must be there too" {
	jar_of app.jar Show 'Main-Class: app.Show'
	mkdir -p site/v1 && cd site && echo one >v1/a && ln -s v1 current && ln -s v1/a file
	echo current:a >first && echo file: >second
	expect 2 jvmdb image --train "${options[@]}" --oci oci --add v1=app/v1 -o image -- -jar ../app.jar resolve:{first,second}
	assert_equal "$(lacks)" "site/v1: the program uses it; pass --add site/current=app/current
site/v1/a: the program uses it; pass --add site/file=app/file"
}

# bats test_tags=slow
@test "the java that an OCI image starts is its own, and a tree needs the system's" {
	jar_of app.jar Show 'Main-Class: app.Show'
	java=$(type -P java)
	expect 0 jvmdb image --train "${options[@]}" -o tree -- -jar app.jar 'run:java -version'
	assert_contains "$output" $'data\t'"$java"
	refuses "$java: the program runs it; have it take java from PATH" --train "${options[@]}" --oci oci -- -jar app.jar "run:$java -version"
	need_release 25
	run_oci --jdk "$jdk" --train --cmd 'run:java --version' -- -jar app.jar 'run:java -version'
	assert_contains "$output" 'openjdk 25'
}

@test "a file that a class names in a directory of its package's name must be there" {
	need_file /usr/share/doc
	java_jar app.jar 'App=package org.Doc; class App { String a = "/usr/share/doc/", b = "/usr/share/java", c = "/etc/doc/none"; }'
	refuses "/usr/share/doc/: a class names it; pass --add /usr/share/doc=/usr/share/doc" "${options[@]}" --oci oci -- -cp app.jar org.Doc.App
	assert_contains "$stderr" "in 1 place;"
	quick_image --no-services -- -cp app.jar org.Doc.App
	assert_contains "$output" $'data\t/usr/share/doc'
}

@test "a launcher in bin may want the jars of lib, and a jar's name may end with a slash" {
	java_jar start.jar 'Start=class Start { public static void main(String[] a) { new java.net.URLClassLoader(new java.net.URL[0]); } }'
	jar_of q/lib/a.jar A=1 && mkdir q/bin && mv start.jar q/bin
	refuses "may want $here/q/lib/a.jar; bring what it loads with --add $here/q," "${options[@]}" -- -cp q/bin/start.jar Start
	jar_of app.jar Show
	quick_image --no-services -- -cp app.jar/:q/lib/a.jar/ app.Show
	assert_equal "$(image/bin/app class:lib.A)" "text-1 $here/image/app/q/lib/a.jar"
}
